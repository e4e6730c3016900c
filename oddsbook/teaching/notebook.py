"""Lay an edition out as a notebook: a student's copy, its worked solution, or the class's."""

import json
import re
from collections.abc import Iterable
from typing import Any

from helpers.homework import VERSION, Homework
from helpers.marking import form
from oddsbook.running.inline import escape
from oddsbook.teaching.given import given_for, given_names
from oddsbook.teaching.handout import Edition, Handout
from oddsbook.teaching.key import SOLUTION_LEAD
from oddsbook.teaching.problem_set import Cell
from oddsbook.teaching.roster import Student
from oddsbook.teaching.variant import Solved, Variant

Json = dict[str, Any]

BLANK_ANSWERS = {
    "number": "answer = ...  # a number",
    "interval": "answer = ...  # an interval: (low, high)",
    "choice": "answer = ...  # a letter, in quotes",
    "written": '# Write in place of the dots.\nanswer = r"""\n...\n"""',
}

_CLASS_START = """\
**Start here.** Type your {ids} in place of the dots in the cell that begins with `student`. Then \
run all the cells: in Colab, *Runtime → Run all*, and in JupyterLab, *Run → Run All Cells*. That \
{gives}shows the questions with your numbers in them. There is nothing to install."""

_CLASS_OPEN = """\
student = "..."  # your id, between the quotes

homework = class_copies.open(student, globals())"""

_INSTRUCTIONS = """\
**How to answer.** Your {own} are your own, so your answers will differ from your \
classmates'. Run the cells from the top{working}. Under each \
question, put your result in `answer` and run the cell. A line below it says whether the answer \
was recorded, though not whether it is right. **Only what is recorded is marked**, so save the \
notebook with its outputs before you hand it in.

Give probabilities and their differences as proportions (0.25, not 25). {rounding}"""

_WITH_CODE = {
    "own": "data and numbers",
    "working": ", and add as many of your own as you like",
}
_WITH_A_CALCULATOR = {
    "own": "numbers",
    "working": ". The questions need no code: use a calculator, or let a cell do the arithmetic",
}
_UNROUNDED = """\
Do not round: assign the number that Python computed, or else keep at least four significant \
digits."""
_ROUNDED_LAST = """\
Do not round along the way, and keep at least four significant digits unless the question asks \
for fewer."""

_PARTS = """\
Each part stands alone, with its own data and models. A name that ends in a part's number, such as \
`_part{place}`, belongs to that part."""

# The exhibit runs among names of its own, and the cell's one name begins with an underscore.
_EXHIBIT = """\
# @title Run this cell to see this question's output or figure.
from helpers import exhibits as _exhibits

_exhibits.show_exhibit({program})"""

_CLOSING = """\
## Before you hand in

Restart the kernel and run all the cells. Check that the line below counts every question, then \
save, and hand in this `.ipynb` file. From Colab, get it with *File → Download → Download \
.ipynb*."""


def personal_notebook(
    edition: Edition, student: Student, copy: str, setup: str, *, solved: bool
) -> str:
    """Write a student's notebook, blank or with the solutions. `setup` brings `helpers`."""
    forms = {item.question.number: form(item.scheme) for item in edition.questions}
    owner = _as_text(student.called)
    lead = SOLUTION_LEAD if solved else "For"
    start = (
        "from helpers.homework import Homework\n\n"
        f'homework = Homework(\n    "{copy}",\n    {forms},\n    version={VERSION},\n)'
    )
    # The code comes first as well, so that even the start of the file tells whose it is.
    heading = f"{heading_of(edition.handout)}\n\n{lead} {owner}. {size_of(edition)}"
    cells = [text_cell(heading, oddsbook={"code": copy})]
    cells += [text_cell(_instructions(edition.handout)), _folded(setup), code_cell(start)]
    cells += given_cells(edition.given if solved else edition.handout.for_students(edition.given))
    solver = Homework(copy, forms, version=VERSION) if solved else None
    return notebook_text(cells + _work_cells(edition, edition.given, solver))


def class_notebook(edition: Edition, code: str, boxes: dict[str, str], setup: str, ids: str) -> str:
    """Write the notebook for everyone. `ids` says in words what a student can type."""
    copies = (
        "from helpers.class_copies import ClassCopies\n\n"
        f'class_copies = ClassCopies(\n    "{code}",\n    {boxes},\n    version={VERSION},\n)'
    )
    handout = edition.handout
    start = _CLASS_START.format(ids=ids, gives="gives you your data, and " * handout.needs_computer)
    cells = [text_cell(f"{heading_of(handout)}\n\n{size_of(edition)}", oddsbook={"code": code})]
    cells += [text_cell(start), _folded(f"{setup}\n\n{copies}")]
    cells += [code_cell(_CLASS_OPEN), text_cell(_instructions(handout))]
    return notebook_text(cells + _work_cells(edition, given=None, solver=None))


def showing_cell(question: int, part: int) -> Cell:
    """Give the cell that stands, in the class's notebook, for a passage with personal numbers."""
    which = f"{question}, part={part}" if part > 1 else question
    code = f"homework.show({which})  # Run this cell to read the text, with your numbers."
    return Cell(code, 0, is_code=True)


def exhibit_programs(handout: Handout, given: str) -> dict[str, str]:
    """Give each exhibit with a student's values, under the label that the class's notebook uses."""
    return {
        _exhibit_label(question.number, cell): _exhibit_program(cell, given)
        for problem_set in handout.sets
        for question in problem_set.questions
        for cell in question.part.shown
        if cell.is_exhibit
    }


def _exhibit_label(question: int, cell: Cell) -> str:
    return f"exhibit {question}, line {cell.line}"


def _exhibit_program(cell: Cell, given: str) -> str:
    """Put an exhibit after its own values, so that nothing a student assigns can change it."""
    return f"{given_for(given, cell.text)}\n\n{cell.text}"


def _instructions(handout: Handout) -> str:
    words = _WITH_CODE if handout.needs_computer else _WITH_A_CALCULATOR
    rounding = _ROUNDED_LAST if handout.needs_calculator else _UNROUNDED
    text = _INSTRUCTIONS.format(**words, rounding=rounding)
    for place, each in enumerate(handout.sets, start=1):
        if each.drawn_as and handout.shows_opening(each):
            return f"{text}\n\n{_PARTS.format(place=place)}"
    return text


def _work_cells(edition: Edition, given: str | None, solver: Homework | None) -> list[Json]:
    """Give the sets themselves. With a `solver` to record them, they have the solutions."""
    cells = []
    for place, part in enumerate(edition.parts):
        cells += opening_cells(edition, place, solved=bool(solver))
        cells += cells_of(part.solution if solver else [])
        for item in part.questions:
            cells += question_cells(item, given) + _answer_cells(item, solver)
    return [*cells, text_cell(_CLOSING), code_cell("homework.summary()")]


def _answer_cells(item: Solved, solver: Homework | None) -> list[Json]:
    number = item.question.number
    record = f"homework.record({number}, answer)"
    code = record if solver else f"{BLANK_ANSWERS[item.scheme.type]}\n\n{record}"
    answer = code_cell(code, oddsbook={"question": number}) | {"id": f"answer-{number}"}
    if not solver:
        return [answer]
    receipt = solver.receipt(number, item.answer)
    answer["outputs"] = [{"output_type": "display_data", "data": receipt, "metadata": {}}]
    return [*cells_of(item.solution), answer]


def heading_of(handout: Handout) -> str:
    """Give the title as a heading. A set's own title is Markdown already, and any other is text."""
    is_own = handout.title == handout.sets[0].opening.title
    return f"# {handout.title if is_own else escape(handout.title)}"


def size_of(edition: Edition) -> str:
    """Say what the set is worth and how long it takes."""
    points = sum(item.question.points for item in edition.questions)
    minutes = sum(item.question.minutes for item in edition.questions)
    return f"This set is worth {_points(points)}. Allow about {minutes:g} minutes."


def opening_cells(edition: Edition, place: int, *, solved: bool) -> list[Json]:
    """Give what comes before one set's questions."""
    handout, part = edition.handout, edition.parts[place]
    cells = cells_of(part.shown) if solved or handout.shows_opening(handout.sets[place]) else []
    if not handout.is_combined:
        return cells
    return [text_cell(f"# Part {place + 1} of {len(edition.parts)}. {_topic(part)}"), *cells]


def _topic(part: Variant) -> str:
    """Leave out the "Quiz 3:" of a title, whose number would be taken for the part's."""
    topic = re.sub(r"\A(Problem set|Quiz) \d+: +(?=\S)", "", part.title)
    return topic if topic == part.title else topic[0].upper() + topic[1:]


def question_cells(item: Solved, given: str | None) -> list[Json]:
    """Give a question's heading and task. The class's notebook has no one student's `given`."""
    question = item.question
    heading = f"## Question {question.number}. {question.part.title} ({_points(question.points)})"
    cells = [text_cell(heading)]
    for cell in item.shown:
        if cell.is_exhibit:
            boxed = f'homework.texts["{_exhibit_label(question.number, cell)}"]'
            program = boxed if given is None else repr(_exhibit_program(cell, given))
            cells.append(_folded(_EXHIBIT.format(program=program)))
        else:
            cells += cells_of([cell])
    return cells


def given_cells(given: str) -> list[Json]:
    """Give the cell of data, if there are any."""
    return [_folded(given)] if given_names(given) else []


def cells_of(cells: Iterable[Cell]) -> list[Json]:
    """Turn a set's cells into a notebook's."""
    return [(code_cell if cell.is_code else text_cell)(cell.text) for cell in cells]


def text_cell(text: str, **metadata: object) -> Json:
    """Make a Markdown cell."""
    return {"cell_type": "markdown", "metadata": metadata, "source": text}


def code_cell(code: str, **metadata: object) -> Json:
    """Make a code cell that has not been run."""
    empty: Json = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": metadata, "source": code, **empty}


def notebook_text(cells: list[Json]) -> str:
    """Give a notebook's file. nbformat would validate each cell, which costs more than solving."""
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    numbered = [
        {"id": f"cell-{place}", **cell, "source": cell["source"].splitlines(keepends=True)}
        for place, cell in enumerate(cells, start=1)
    ]
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _folded(code: str) -> Json:
    """Make a code cell that is folded away in JupyterLab, VS Code and Colab."""
    return code_cell(code, jupyter={"source_hidden": True}, cellView="form")


def _points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _as_text(text: str) -> str:
    """Put text in a code span, inside which neither Markdown, HTML nor maths is interpreted."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
