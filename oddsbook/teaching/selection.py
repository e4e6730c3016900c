"""The sets and questions that a command names, as in ``quiz1:1,3 ps2:4-6 mine.md``."""

import re
from pathlib import Path

from oddsbook.errors import UserError
from oddsbook.teaching.problem_set import ProblemSet, load_set, set_path

_LIKE_A_LIST = re.compile(r"[-,\sq\d]*")


def choose_sets(specs: list[str], questions: str | None = None) -> list[ProblemSet]:
    """Read the sets in the order given, each with only its chosen questions."""
    sets: dict[str, ProblemSet] = {}
    for name, numbers in read_specs(specs, questions):
        chosen = load_set(name).only(numbers)
        if (earlier := sets.setdefault(chosen.name, chosen)) is chosen:
            continue
        if not earlier.path.samefile(chosen.path):
            raise UserError(
                f"{earlier.path} and {chosen.path} are both called {chosen.name}. "
                "Rename one of your files, so that their questions can be told apart."
            )
        both = sorted({question.number for question in earlier.questions + chosen.questions})
        raise UserError(
            f"{chosen.name} is named twice. Name it once, with all the questions that you want "
            f"from it: {name}:{','.join(map(str, both))}"
        )
    return list(sets.values())


def read_specs(specs: list[str], questions: str | None) -> list[tuple[str, str | None]]:
    """Give each set's name or path, with its list of questions if it has one."""
    pairs = [_split(spec) for spec in specs]
    if questions is None:
        return pairs
    (name, numbers), *others = pairs
    if others or numbers is not None:
        spelling = " ".join([f"{name}:{numbers or questions.replace(' ', '')}", *specs[1:]])
        raise UserError(
            "--questions goes with one set that has no list of its own. Leave it out, and put "
            f"each set's questions after a colon, as in: {spelling}"
        )
    return [(name, questions)]


def _split(spec: str) -> tuple[str, str | None]:
    """Divide at the last colon, unless that belongs to a path, as it does after a drive letter."""
    name, _, numbers = spec.rpartition(":")
    if not name or Path(spec).is_file():
        return spec, None
    if _LIKE_A_LIST.fullmatch(numbers) or set_path(name).is_file():
        return name, numbers
    return spec, None
