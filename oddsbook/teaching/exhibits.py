"""Run an exhibit: a cell whose printed output or figure is part of a question."""

from helpers.errors import DataError
from helpers.exhibits import Exhibit, catch_exhibit
from oddsbook.errors import UserError
from oddsbook.teaching.problem_set import Cell, ProblemSet
from oddsbook.teaching.set_code import Names, Unfit, quietly, run_cell

__all__ = ["Exhibit", "run_exhibit", "try_exhibits"]


def run_exhibit(cell: Cell, given_code: str) -> Exhibit:
    """Run an exhibit on one variant's drawn values. An error starts with its line in the set."""

    def run(names: Names) -> None:
        exec(given_code, names)
        run_cell(cell, names)

    try:
        with quietly():
            return catch_exhibit(run)
    except Unfit as error:
        raise UserError(str(error)) from None
    except DataError as error:
        raise UserError(f"line {cell.line}: {error}") from None


def try_exhibits(problem_set: ProblemSet, given_code: str) -> None:
    """Run each of a set's exhibits, so that a fault shows before anything is handed out."""
    for cell in problem_set.shown_cells:
        if cell.is_exhibit:
            try:
                run_exhibit(cell, given_code)
            except UserError as error:
                raise UserError(f"{problem_set.path}, {error}") from None
