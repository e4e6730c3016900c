"""Draw one student's version of a set, solve it, and check that it is fit to hand out.

The set's code runs here, in this process: a kernel for each student would take seconds.
"""

import ast
import contextlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from helpers.datasets import load
from helpers.marking import (
    AUTHORS_NAMES,
    Answer,
    Interval,
    Scheme,
    confusable_mistake,
    form,
    mark,
    read_answer,
)
from oddsbook.errors import UserError
from oddsbook.running.evaluation import as_text
from oddsbook.running.inline import fill_roles
from oddsbook.teaching.given import given_code
from oddsbook.teaching.problem_set import Cell, Part, ProblemSet, Question
from oddsbook.teaching.set_code import Names, Unfit, quietly, run_cell

MOST_DRAWS = 200

_MARKING_NAMES = AUTHORS_NAMES | {"Interval": Interval}
_load_once = cache(load)


@dataclass(frozen=True)
class Solved:
    """A question with one student's numbers in its text, their answer and their mark scheme."""

    question: Question
    shown: list[Cell]
    solution: list[Cell]
    answer: Answer
    scheme: Scheme


@dataclass(frozen=True)
class Variant:
    """One student's set. `given` is the code that defines their data and numbers.

    `texts` are the passages that they are shown with those numbers filled in.
    """

    title: str
    given: str
    shown: list[Cell]
    solution: list[Cell]
    questions: list[Solved]
    texts: list[str]


def draw_variant(problem_set: ProblemSet, seed: int) -> Variant:
    """Draw until the questions can all be answered. The same seed gives the same variant."""
    reasons: Counter[str] = Counter()
    for attempt in range(MOST_DRAWS):
        try:
            with quietly():
                given = _draw(problem_set, np.random.default_rng([seed, attempt]))
                return _solve(problem_set, given, choosy=True)
        except Unfit as reason:
            reasons[str(reason)] += 1
        except UserError as error:
            raise UserError(f"{problem_set.path}, {error}") from None
    raise UserError(
        f"{problem_set.path}: none of {MOST_DRAWS} draws could be handed out. "
        f"Most often, {reasons.most_common(1)[0][0]}"
    )


def solve_given(problem_set: ProblemSet, given: str) -> Variant:
    """Solve a set on data that have been handed out, so that it is too late to reject them."""
    try:
        with quietly():
            return _solve(problem_set, given, choosy=False)
    except (Unfit, UserError) as error:
        raise UserError(f"{problem_set.path}, {error}") from None


def unsolved(
    problem_set: ProblemSet, given: str, personal: list[Cell], schemes: dict[int, Scheme]
) -> Variant:
    """Give a variant with no solutions, and with these cells in place of the personal passages."""
    filled = dict(zip(problem_set.personal_cells, personal, strict=True))

    def shown(part: Part) -> list[Cell]:
        return [filled.get(cell, cell) for cell in part.shown]

    questions = [Solved(q, shown(q.part), [], "", schemes[q.number]) for q in problem_set.questions]
    opening = problem_set.opening
    return Variant(opening.title, given, shown(opening), [], questions, [c.text for c in personal])


def _draw(problem_set: ProblemSet, rng: np.random.Generator) -> str:
    opening = problem_set.opening
    assert opening.recipe

    def sample(data: str | pd.DataFrame, n: int) -> pd.DataFrame:
        table = _load_once(data) if isinstance(data, str) else data
        return table.sample(int(n), random_state=rng).reset_index(drop=True)

    tools = {"rng": rng, "sample": sample, "load": lambda name: _load_once(name).copy()}
    values = run_cell(
        opening.recipe, {**tools, "np": np, "pd": pd, "here": problem_set.path.parent}
    )
    try:
        return given_code(values, problem_set.drawn_as)
    except TypeError as error:
        raise UserError(f"line {opening.recipe.line}: {error}.") from None


def _solve(problem_set: ProblemSet, given: str, *, choosy: bool) -> Variant:
    opening = problem_set.opening
    student: Names = {}
    exec(given, student)
    if choosy:
        _refuse_empty_levels(student)

    # What students read is filled in from what they have, so that it cannot hold a result.
    shown = _work_through(opening.shown, student)
    solver = _copy(student)
    solution = _work_through(opening.solution, solver)
    solved = [_solve_question(q, student, solver, choosy) for q in problem_set.questions]
    filled = [*shown, *(cell for item in solved for cell in item.shown)]
    pairs = zip(problem_set.shown_cells, filled, strict=True)
    texts = [cell.text for written, cell in pairs if written.is_personal]
    return Variant(opening.title, given, shown, solution, solved, texts)


def _solve_question(question: Question, student: Names, solver: Names, choosy: bool) -> Solved:
    part = question.part
    assert part.recipe
    shown = _work_through(part.shown, _copy(student))
    # No question sees another's names, so any choice of questions can be set.
    names = _copy(solver)
    names.pop("answer", None)
    starter = [cell for cell in part.shown if cell.is_code]
    solution = _work_through([*starter, *part.solution], names)[len(starter) :]
    where = f"line {part.recipe.line}: question {question.number}"
    if "answer" not in names:
        raise UserError(f"{where} needs a solution that sets `answer`.")
    scheme = run_cell(
        part.recipe if choosy else _without_asserts(part.recipe), names | _MARKING_NAMES
    )
    if not isinstance(scheme, Scheme):
        raise UserError(
            f"{where} needs a marking cell that ends with Number, Interval, Choice or Open."
        )
    if choosy and (mistake := confusable_mistake(scheme)):
        raise Unfit(f"{where} had the mistake {mistake!r} too close to another value.")
    try:
        answer = read_answer(names["answer"], form(scheme))
    except ValueError as error:
        raise UserError(f"{where} has a solution that cannot be recorded. {error}") from None
    if scheme.type != "written" and mark(scheme, answer).status != "right":
        raise UserError(f"{where} has a solution, {answer!r}, that its own marking calls wrong.")
    return Solved(question, shown, solution, answer, scheme)


def _without_asserts(cell: Cell) -> Cell:
    """Blank a marking cell's assert statements, which only choose among draws."""
    lines = cell.text.split("\n")
    with contextlib.suppress(SyntaxError):  # running the cell reports it, with its line
        for node in ast.parse(cell.text).body:
            if isinstance(node, ast.Assert):
                for place in range(node.lineno - 1, node.end_lineno or node.lineno):
                    lines[place] = ""
    return replace(cell, text="\n".join(lines))


def _copy(names: Names) -> Names:
    return {name: v.copy() if isinstance(v, pd.DataFrame) else v for name, v in names.items()}


def _refuse_empty_levels(values: Names) -> None:
    for table in values.values():
        if isinstance(table, pd.DataFrame):
            for name, column in table.select_dtypes("category").items():
                if column.nunique() < len(column.cat.categories):
                    raise Unfit(f"a level of {name!r} had no rows.")


def _work_through(cells: list[Cell], names: Names) -> list[Cell]:
    """Run the code cells, and fill in the ``{eval}`` roles of the prose between them."""

    def fill(role: str, content: str, line: int) -> str | None:
        return (
            as_text(run_cell(Cell(content, line, is_code=True), names)) if role == "eval" else None
        )

    done = []
    for cell in cells:
        if not cell.is_code:
            cell = replace(cell, text=fill_roles(cell.text, cell.line, fill, everywhere=True))
        elif not cell.is_exhibit:
            run_cell(cell, names)
        done.append(cell)
    return done
