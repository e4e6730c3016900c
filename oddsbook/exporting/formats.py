"""The formats of an export. The command's help reads this, so it imports nothing slow."""

from pathlib import Path
from typing import NamedTuple

from oddsbook.errors import UserError


class ExportFormat(NamedTuple):
    """A format's ending, and the number of variants that it has unless told otherwise."""

    ending: str
    variants: int


FORMATS = {
    "nbgrader": ExportFormat(".ipynb", 1),
    "moodle": ExportFormat(".xml", 20),
    "canvas": ExportFormat(".zip", 20),
    "paper": ExportFormat(".pdf", 2),
}


def check_ending(form: str, out: Path) -> None:
    """Refuse a name that does not end as the format's files do."""
    ending, given = FORMATS[form].ending, out.suffix.lower()
    if given == ending:
        return
    is_folder = out.is_dir() or not out.name
    fitting = out / f"questions{ending}" if is_folder else out.with_suffix(ending)
    meant = [name for name, other in FORMATS.items() if other.ending == given]
    other = f" For a {given} file, give --format {meant[0]}." if meant else ""
    raise UserError(f"--format {form} writes a {ending} file, such as {fitting}.{other}")
