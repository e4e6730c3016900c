"""Run an exhibit: a cell whose printed output or figure is part of a question."""

import io
from dataclasses import dataclass

import matplotlib
import matplotlib.pyplot as plt

from oddsbook.errors import UserError
from oddsbook.teaching.problem_set import Cell, ProblemSet
from oddsbook.teaching.set_code import Names, Unfit, quietly, run_cell


@dataclass(frozen=True)
class Exhibit:
    """What the cell printed, and the figure that it drew, if any, with its description."""

    text: str
    png: bytes | None
    alt: str


def run_exhibit(cell: Cell, given_code: str) -> Exhibit:
    """Run an exhibit on one variant's drawn values. An error starts with its line in the set."""
    names: Names = {}
    exec(given_code, names)
    names.pop("alt", None)
    with quietly() as printed, matplotlib.rc_context():
        earlier = set(plt.get_fignums())
        try:
            run_cell(cell, names)
        except Unfit as error:
            raise UserError(str(error)) from None
        figures = sorted(set(plt.get_fignums()) - earlier)
        text, alt = printed.getvalue().rstrip().lstrip("\n"), names.get("alt")
        where = f"line {cell.line}: the exhibit"
        if not figures:
            if not text:
                raise UserError(f"{where} shows nothing. Use print, or draw a figure with pyplot.")
            return Exhibit(text, None, "")
        if len(figures) > 1:
            raise UserError(f"{where} draws {len(figures)} figures. Give each a cell of its own.")
        if not isinstance(alt, str) or not alt.strip():
            raise UserError(f'{where} draws a figure, so it must describe it: alt = "...".')
        png = io.BytesIO()
        try:
            plt.figure(figures[0]).savefig(png, format="png", bbox_inches="tight")
        except ValueError as error:  # such as a label with faulty maths
            raise UserError(f"{where} has a figure that cannot be drawn. {error}") from None
        return Exhibit(text, png.getvalue(), " ".join(alt.split()))


def try_exhibits(problem_set: ProblemSet, given_code: str) -> None:
    """Run each of a set's exhibits, so that a fault shows before anything is handed out."""
    for cell in problem_set.shown_cells:
        if cell.is_exhibit:
            try:
                run_exhibit(cell, given_code)
            except UserError as error:
                raise UserError(f"{problem_set.path}, {error}") from None
