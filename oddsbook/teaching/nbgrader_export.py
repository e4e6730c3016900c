"""`oddsbook export`: one variant of some sets, as a source notebook for nbgrader."""

import secrets
from pathlib import Path
from pprint import pformat

from helpers.marking import WrittenScheme, form, scheme_to_json
from oddsbook.errors import UserError
from oddsbook.teaching.excerpts import excerpts_of
from oddsbook.teaching.files import write_whole
from oddsbook.teaching.given import given_for
from oddsbook.teaching.handout import Edition, Handout, title_of
from oddsbook.teaching.notebook import (
    Json,
    code_cell,
    given_cells,
    heading_of,
    notebook_text,
    opening_cells,
    question_cells,
    size_of,
    text_cell,
)
from oddsbook.teaching.problem_set import Cell, ProblemSet
from oddsbook.teaching.variant import Solved

_INSTRUCTIONS = """\
Under each question, replace the placeholder with your code, which must set `answer`, or with your
written answer. Give probabilities and their differences as proportions (0.25, not 25), and do not
round."""


def export(sets: list[ProblemSet], path: Path, title: str | None = None) -> str:
    """Write the notebook, and report."""
    if path.suffix != ".ipynb":
        raise UserError(f"--out names the notebook to write, such as {path / 'ps1.ipynb'}.")
    if path.exists():
        raise UserError(f"{path} exists, and may be the key to work handed out. Remove it first.")
    handout = Handout(title_of(sets, title), excerpts_of(sets), sets)
    # The sets are public, so a fixed seed would publish the answers.
    edition = handout.draw(seed=secrets.randbits(128))
    cells = [text_cell(f"{heading_of(handout)}\n\n{size_of(edition)} {_INSTRUCTIONS}")]
    for given in given_cells(handout.for_students(edition.given)):
        given["metadata"]["nbgrader"] = _role("data", locked=True)
        cells.append(given)
    for place in range(len(sets)):
        cells += _part_cells(edition, place)
    write_whole(path, notebook_text(cells))
    return f"Wrote {path}. It holds the solutions: hand out only what nbgrader generates from it."


def _part_cells(edition: Edition, place: int) -> list[Json]:
    handout, part = edition.handout, edition.parts[place]
    cells = opening_cells(edition, place, solved=False)
    # A calculator question's solution brings the values and imports that students are not given.
    unseen = [] if handout.shows_opening(handout.sets[place]) else part.shown
    shared = _code(unseen + part.solution)
    if shared and any(item.question.needs_computer for item in part.questions):
        work = f"# Work that several questions share can go here.\n{_hidden('SOLUTION', shared)}"
        name = f"shared-{place + 1}" if handout.is_combined else "shared"
        cells.append(code_cell(work, nbgrader=_role(name, solution=True)))
    for item in part.questions:
        cells += question_cells(item, edition.given)
        solution = _code(item.solution)
        if not item.question.needs_computer:
            solution = f"{shared}\n\n{solution}"
            solution = f"{given_for(edition.given, solution)}\n\n{solution}"
        if isinstance(item.scheme, WrittenScheme):
            cells += _written_cells(item, item.scheme)
        else:
            cells += _tested_cells(item, solution)
    return cells


def _tested_cells(item: Solved, solution: str) -> list[Json]:
    name, stored = f"q{item.question.number}", scheme_to_json(item.scheme)
    # The names begin with an underscore, so as not to replace the student's or the set's.
    check = (
        f"_scheme = _marking.scheme_from_json({pformat(stored, width=100, compact=True)})\n"
        "_verdict = _marking.mark(_scheme, _given)\n"
        'assert _verdict.status == "right", _verdict.message'
    )
    test = (
        "from helpers import marking as _marking\n\n"
        "# This says whether the answer is well formed. Whether it is right is tested later.\n"
        f"_given = _marking.read_answer(answer, {form(item.scheme)!r})\n"
        + _hidden("HIDDEN TESTS", check)
    )
    work = f"answer = None\n{_hidden('SOLUTION', solution)}"
    return [
        code_cell(work, nbgrader=_role(name, solution=True)),
        code_cell(test, nbgrader=_role(f"{name}-test", locked=True, points=item.question.points)),
    ]


def _written_cells(item: Solved, scheme: WrittenScheme) -> list[Json]:
    # nbgrader replaces the whole of a solution cell that has no delimiters, rubric included.
    rubric = "\n".join(f"- {point}" for point in scheme.points)
    role = _role(f"q{item.question.number}", solution=True, points=item.question.points)
    return [text_cell(f"{item.answer}\n\nRubric:\n\n{rubric}", nbgrader=role)]


def _code(cells: list[Cell]) -> str:
    return "\n\n".join(cell.text for cell in cells if cell.is_code)


def _hidden(region: str, code: str) -> str:
    return f"### BEGIN {region}\n{code}\n### END {region}"


def _role(
    name: str, *, solution: bool = False, locked: bool = False, points: float | None = None
) -> Json:
    role = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": locked}
    graded = {"grade": False} if points is None else {"grade": True, "points": points}
    return {**role, **graded, "task": False}
