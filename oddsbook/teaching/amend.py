"""Changes after hand-out: `oddsbook drop`, `correct` and `credit`. None deletes what was issued."""

from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from helpers.homework import id_key
from helpers.marking import IntervalScheme, NumberScheme, Scheme, form
from oddsbook.errors import UserError
from oddsbook.teaching import key
from oddsbook.teaching.files import write_whole
from oddsbook.teaching.handout import Edition
from oddsbook.teaching.issued import Issued
from oddsbook.teaching.key import Copy, Correction
from oddsbook.teaching.problem_set import load_set, read_numbers

_REGRADE = "Run `oddsbook grade` again to bring the scores up to date."


def drop(folder: Path, ids: list[str], undo: bool = False) -> str:
    """Leave students out of the class's notebook and of all results, or take them back."""
    issued = Issued(folder)
    students = {copy.student.id: copy.student for copy in key.load_copies(folder)}
    typed = key.typed_ids(students.values())
    if unknown := [each for each in ids if id_key(each) not in typed]:
        raise UserError(
            f"No student in {folder} has the id {unknown[0]!r}. "
            f"The files in {folder / 'students'} are named by the ids."
        )
    chosen = {typed[id_key(each)] for each in ids}
    register = key.load_register(folder)
    dropped = register.dropped - chosen if undo else register.dropped | chosen
    key.save_register(folder, replace(register, dropped=dropped))
    names = "; ".join(students[each].called for each in sorted(chosen))
    lines = [f"Back in the class: {names}."]
    if not undo:
        lines = [f"Dropped: {names}. Their copies and marks are kept, and --undo restores them."]
    return "\n".join([*lines, *issued.publish(), _REGRADE])


def credit(folder: Path, questions: str, undo: bool = False) -> str:
    """Give some questions' points to everyone who hands in the set, or stop doing so."""
    issued = Issued(folder)
    numbers = _numbers(issued, questions)
    register = key.load_register(folder)
    credited = register.credited - set(numbers) if undo else register.credited | set(numbers)
    key.save_register(folder, replace(register, credited=credited))
    news = "marked as usual" if undo else "full points for everyone who hands in the set"
    return "\n".join([f"{_listed(numbers)}: {news}.", *issued.handout.contents(), _REGRADE])


def correct(folder: Path, set_name: str, questions: str, accept_both: bool = False) -> str:
    """Solve some questions again on each student's own data, as a mended set solves them.

    With `accept_both`, a number or interval that earned the points before still does.
    """
    issued, mended = Issued(folder), load_set(set_name)
    numbers = _numbers(issued, questions)
    issued.handout = issued.handout.mended_by(mended, numbers)
    copies = key.load_copies(folder)
    editions = [
        _solved_again(issued, copy, mended.path)
        for copy in tqdm(copies, "Solving", unit="student", disable=None, leave=False)
    ]
    changes: dict[str, dict[int, Scheme]] = {}
    for copy, edition in zip(copies, editions, strict=True):
        for item in (item for item in edition.questions if item.question.number in numbers):
            number, earlier = item.question.number, copy.schemes[item.question.number]
            scheme = _either(number, item.scheme, earlier) if accept_both else item.scheme
            if scheme != earlier:
                changes.setdefault(copy.student.id, {})[number] = scheme
    key.save_correction(folder, Correction(mended.source, numbers, changes))
    for copy, edition in zip(copies, editions, strict=True):
        write_whole(issued.path(copy, solved=True), issued.notebook(edition, copy, solved=True))
    lines = [
        f"Question {number}: the key has changed for "
        f"{sum(number in schemes for schemes in changes.values()):,} of {len(copies):,} students."
        for number in numbers
    ]
    lines += issued.handout.contents()
    return "\n".join([*lines, f"The worked solutions in {folder / 'key'} follow it.", _REGRADE])


def _solved_again(issued: Issued, copy: Copy, path: Path) -> Edition:
    given = issued.dealt(copy).given
    try:
        edition = issued.handout.solve(given)
    except UserError as error:
        raise UserError(f"On the data of {copy.student.id!r}: {error}") from None
    for item in edition.questions:
        was, now = copy.schemes[item.question.number], item.scheme
        if was.type != now.type or (now.type == "choice" and form(was) != form(now)):
            _, written = issued.handout.origins[item.question.number]
            raise UserError(
                f"In {path}, question {written.number} takes another kind of "
                "answer than students were asked for. Keep the kind, or give everyone its points "
                "with `oddsbook credit`."
            )
    return edition


def _either(number: int, scheme: Scheme, earlier: Scheme) -> Scheme:
    if isinstance(scheme, NumberScheme) and isinstance(earlier, NumberScheme):
        return replace(scheme, accepted=tuple(dict.fromkeys(scheme.accepted + earlier.accepted)))
    if isinstance(scheme, IntervalScheme) and isinstance(earlier, IntervalScheme):
        return replace(scheme, accepted=tuple(dict.fromkeys(scheme.accepted + earlier.accepted)))
    if scheme.type == "choice":
        raise UserError(
            f"Question {number} is a choice, and only one letter can be right. Leave out "
            "--accept-both, or give everyone its points with `oddsbook credit`."
        )
    return scheme


def _numbers(issued: Issued, questions: str) -> list[int]:
    assigned = [item.number for item in issued.assignment.items]
    count = len(assigned if issued.handout.is_combined else issued.wholes[0].questions)
    numbers = read_numbers(questions, issued.assignment.name, count)
    if others := [number for number in numbers if number not in assigned]:
        raise UserError(
            f"{_listed(others)}: not assigned in {issued.folder}, which has {assigned}."
        )
    return numbers


def _listed(numbers: list[int]) -> str:
    return f"Question{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"
