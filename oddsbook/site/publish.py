"""Copy a built site, or slides, into a folder that may also hold the user's own files.

The folder keeps a record of what was copied. A file is replaced or removed only if it is in that
record and has not been edited since.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from oddsbook.errors import UserError

RECORD = ".oddsbook-files.json"


def check_destination(
    out: Path, names: Iterable[str] = ("index.html",), record: str = RECORD
) -> None:
    """Refuse, before a long build, a destination that plainly will not do."""
    nearest = next(path for path in (out, *out.resolve().parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file, and --out needs a folder")
    _refuse_to_overwrite(out, dict.fromkeys(names, ""), _read_record(out / record))


def publish(site: Path, out: Path, record: str = RECORD, *, whole: bool = True) -> None:
    """Make ``out`` hold the site, leaving everything else in it alone.

    If the site is the ``whole`` of what is published, the rest of an earlier one is removed.
    """
    new = {
        file.relative_to(site).as_posix(): _digest(file)
        for file in sorted(site.rglob("*"))
        if file.is_file()
    }
    old = _read_record(out / record)
    _refuse_to_overwrite(out, new, old)
    out.mkdir(parents=True, exist_ok=True)
    # Until the copy ends a file may be in either version, and an interrupted run must know both.
    _write_record(out / record, old | set(new.items()))
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        partial = out / f"{name}.partial"
        shutil.copyfile(site / name, partial)
        partial.replace(out / name)
    kept = set() if whole else {(name, digest) for name, digest in old if name not in new}
    for name, digest in old - kept:
        file = out / name
        stale = name not in new and file.resolve().is_relative_to(out.resolve())
        if stale and file.is_file() and _digest(file) == digest:
            file.unlink()
    _write_record(out / record, kept | set(new.items()))


def _refuse_to_overwrite(out: Path, new: dict[str, str], old: set[tuple[str, str]]) -> None:
    ours = old | set(new.items())
    for name in new:
        file = out / name
        if file.is_dir() or file.exists() and (name, _digest(file)) not in ours:
            raise UserError(
                f"this would overwrite {file}, which oddsbook did not write or which has been "
                "edited since. Move it, or choose another folder with --out."
            )


def _read_record(record: Path) -> set[tuple[str, str]]:
    if not record.exists():
        return set()
    try:
        return {(name, digest) for name, digest in json.loads(record.read_bytes())}
    except (ValueError, TypeError):
        raise UserError(f"{record} is damaged. Choose another folder with --out.") from None


def _write_record(record: Path, files: set[tuple[str, str]]) -> None:
    partial = record.with_name(f"{record.name}.partial")
    partial.write_text(json.dumps(sorted(files)), encoding="utf-8")
    partial.replace(record)


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
