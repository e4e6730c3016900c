"""Reading a problem set: one Markdown file that yields the questions, solutions and marking.

The instructor's guide describes the layout. This module only divides the text; `variant` runs it.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from oddsbook.errors import UserError
from oddsbook.paths import book_root
from oddsbook.running.blocks import Block, read_blocks
from oddsbook.teaching.files import read_text
from oddsbook.teaching.set_prose import prose_of, starts_solution, without_comments

_SETTING = re.compile(r"\s*[-*] +(\w+): *(.*)\n?")
_SETTINGS = ("points", "minutes", "chapter", "section", "objective", "needs")


@dataclass(frozen=True)
class Cell:
    """A stretch of prose or of code, and the line of the file on which it starts.

    An exhibit is code whose output is part of a question. Drawing and solving do not run it.
    """

    text: str
    line: int
    is_code: bool
    is_exhibit: bool = False

    @property
    def is_personal(self) -> bool:
        """Whether it is prose that takes a student's own numbers."""
        return not self.is_code and "{eval}`" in self.text


@dataclass
class Part:
    """The opening of a set, or one question: what students see and what only the key holds.

    `recipe` is the cell that nobody sees: the opening's draw, or a question's marking.
    """

    title: str
    line: int
    shown: list[Cell] = field(default_factory=list)
    solution: list[Cell] = field(default_factory=list)
    recipe: Cell | None = None


@dataclass(frozen=True)
class Question:
    """A part with its number in the whole set, its worth, and the section that teaches it.

    One that needs no computer stands alone, without the opening or its data.
    """

    part: Part
    number: int
    points: float
    minutes: float
    chapter: int | None
    section: str | None
    objective: str | None
    needs_computer: bool = True


@dataclass(frozen=True)
class ProblemSet:
    """A set as read from `path`, whose text was `source`.

    `drawn_as` gives the new name of each variable that its other cells have had renamed.
    """

    path: Path
    source: str
    opening: Part
    questions: list[Question]
    drawn_as: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The file's name without its ending, such as ``ps1``."""
        return self.path.stem

    @property
    def shown_cells(self) -> list[Cell]:
        """All that students see, in order."""
        return [*self.opening.shown, *(cell for q in self.questions for cell in q.part.shown)]

    @property
    def personal_cells(self) -> dict[Cell, tuple[int, int]]:
        """The passages among those that differ from student to student.

        Each has its question's number, or 0 in the opening, and its place there from 1.
        """
        parts = {0: self.opening} | {question.number: question.part for question in self.questions}
        return {
            cell: (number, place)
            for number, part in parts.items()
            for place, cell in enumerate((c for c in part.shown if c.is_personal), start=1)
        }

    def mended_by(self, mended: "ProblemSet", numbers: list[int]) -> "ProblemSet":
        """Take the solutions and marking of some questions from another text of this set."""

        def words(cells: list[Cell]) -> list[str]:
            return " ".join(cell.text for cell in cells).split()

        def shared(opening: Part) -> list[Cell]:
            return [cell for cell in opening.shown + opening.solution if cell.is_code]

        # Changed shared work is repeated within these questions, and so reaches no others.
        is_same = words(shared(mended.opening)) == words(shared(self.opening))
        first = [] if is_same else shared(mended.opening)
        parts = {question.number: question.part for question in mended.questions}
        questions = []
        for question in self.questions:
            if question.number in numbers:
                new = parts.get(question.number)
                if new is None or words(new.shown) != words(question.part.shown):
                    raise UserError(
                        f"In {mended.path}, question {question.number} is not the task that "
                        "students were given. Change only its solution and marking, or else give "
                        "everyone its points with `oddsbook credit`."
                    )
                part = replace(question.part, solution=first + new.solution, recipe=new.recipe)
                question = replace(question, part=part)
            questions.append(question)
        return replace(self, questions=questions)

    def only(self, numbers: str | None) -> "ProblemSet":
        """Keep the questions in a list such as ``1,3-5``. They keep their numbers."""
        if numbers is None:
            return self
        kept = read_numbers(numbers, self.name, len(self.questions))
        return replace(self, questions=[q for q in self.questions if q.number in kept])


def read_numbers(numbers: str, name: str, count: int) -> list[int]:
    """Read a list such as ``1,3-5``, of questions in something that has `count` of them."""
    kept: set[int] = set()
    for item in numbers.split(","):
        span = re.fullmatch(r"\s*q?(\d{1,4})(?:\s*-\s*q?(\d{1,4}))?\s*", item)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last <= count:
            fault = (
                f"Cannot use {item.strip()!r}." if item.strip() else "Put no spaces in the list."
            )
            raise UserError(
                f"Questions are given as a list such as 1,3-5, and {name} has "
                f"questions 1 to {count}. {fault}"
            )
        kept.update(range(first, last + 1))
    return sorted(kept)


def set_path(name_or_path: str) -> Path:
    """Give the place of a bundled set, or else take the name for a path."""
    return (bundled_sets() | bundled_quizzes()).get(name_or_path, Path(name_or_path))


def set_source(path: Path) -> str:
    """Read a set's text."""
    if not path.is_file():
        raise UserError(
            f"There is no problem set {str(path)!r}. "
            f"Give one of {', '.join(bundled_sets())}, a chapter's quiz from quiz1 to "
            f"quiz{len(bundled_quizzes())}, or the path of your own."
        )
    return read_text(path, most_megabytes=5, save_as="UTF-8")


def load_set(name_or_path: str) -> ProblemSet:
    """Read a bundled set, by its name, or the file at a path."""
    path = set_path(name_or_path)
    return parse_set(set_source(path), path)


def parse_set(source: str, path: Path) -> ProblemSet:
    """Divide a set's text into its opening and its questions."""
    try:
        opening, *parts = _parts(read_blocks(source, str(path)))
        if not parts:
            raise ValueError("line 1: there are no questions. Each starts with a ## heading.")
        if opening.recipe is None:
            raise ValueError(f"line {opening.line}: the opening needs a code cell tagged draw.")
        questions = [_question(part, number) for number, part in enumerate(parts, start=1)]
    except ValueError as error:
        raise UserError(f"{path}, {error}") from None
    return ProblemSet(path, source, opening, questions)


def bundled_sets() -> dict[str, Path]:
    """Give the place of each problem set that comes with the book, by its name and in order."""
    return _bundled("assignments/ps*.md")


def bundled_quizzes() -> dict[str, Path]:
    """Give the place of each chapter's quiz, by its name and in order."""
    return _bundled("assignments/quizzes/quiz*.md")


def _bundled(pattern: str) -> dict[str, Path]:
    paths = sorted(book_root().glob(pattern), key=lambda path: (len(path.name), path))
    return {path.stem: path for path in paths}


def _parts(blocks: list[Block]) -> list[Part]:
    blocks = list(without_comments(blocks))
    if not blocks or blocks[0].level != 1:
        raise ValueError("line 1: a set starts with its title, as a # heading.")
    parts: list[Part] = []
    cells: list[Cell] = []  # where the next cell belongs: the last part's shown or solution
    for block in blocks:
        if block.level == 2 or not parts:
            title = re.sub(r"\A\s*#+ +| +#+\Z|\n[-= ]+\Z", "", prose_of(block))
            parts.append(Part(title, block.line))
            cells = parts[-1].shown
        elif block.kind == "code-cell":
            _add_code(block, parts, cells)
        elif starts_solution(block):
            cells = parts[-1].solution
            if block.kind != "heading":
                _add_prose(block, cells)
        else:
            _add_prose(block, cells)
    return parts


def _add_prose(block: Block, cells: list[Cell]) -> None:
    if not (text := prose_of(block)):
        return
    if not cells or cells[-1].is_code:
        cells.append(Cell(text, block.line, is_code=False))
        return
    # The gap keeps each line at its number in the file, for the sake of error messages.
    last = cells[-1]
    gap = max(2, block.line - last.line - last.text.count("\n"))
    cells[-1] = replace(last, text=last.text + "\n" * gap + text)


def _add_code(block: Block, parts: list[Part], cells: list[Cell]) -> None:
    cell = Cell(block.body.rstrip(), block.body_line, is_code=True)
    if not block.options:
        cells.append(cell)
        return
    if block.options == {"tags": ["exhibit"]}:
        if len(parts) == 1 or cells is not parts[-1].shown:
            raise ValueError(
                f"line {block.line + 1}: an exhibit belongs in a question, above its solution."
            )
        cells.append(replace(cell, is_exhibit=True))
        return
    # Any other tag is refused, since a cell tagged "solution" in good faith would be handed out.
    expected = "draw" if len(parts) == 1 else "marking"
    if block.options != {"tags": [expected]} or parts[-1].recipe:
        others = "" if len(parts) == 1 else " but exhibit"
        raise ValueError(
            f"line {block.line + 1}: one cell here may be tagged {expected}, and none anything "
            f"else{others}. What students must not see goes below a ### Solution heading."
        )
    parts[-1].recipe = cell


def _question(part: Part, number: int) -> Question:
    where = f"line {part.line}: question {number}"
    settings: dict[str, str] = {}
    if part.shown and not part.shown[0].is_code:
        first = part.shown[0]
        head, _, rest = re.sub(r"\n[ \t]*\n", "\n\n", first.text).partition("\n\n")
        settings, task = dict(_SETTING.findall(head)), rest.strip()
        line = first.line + first.text.count("\n") - task.count("\n")
        part.shown[:1] = [Cell(task, line, is_code=False)] if task else []
    if unknown := settings.keys() - _SETTINGS:
        raise ValueError(f"{where} has {min(unknown)!r}, which is not one of {_SETTINGS}.")
    for name in ("points", "minutes"):
        if not re.fullmatch(r"\d{1,3}(\.\d+)?", settings.get(name, "")) or not float(
            settings[name]
        ):
            raise ValueError(f"{where} needs a line such as '- {name}: 5' below its heading.")
    chapter, section = settings.get("chapter"), settings.get("section")
    if (chapter or section) and not (chapter and chapter.isdecimal() and section):
        raise ValueError(f"{where} needs both a chapter's number and a section's heading.")
    needs = settings.get("needs", "computer").strip()
    if needs not in ("calculator", "computer"):
        raise ValueError(f"{where} has 'needs: {needs}'. Write calculator or computer there.")
    code = [cell for cell in part.shown if cell.is_code and not cell.is_exhibit]
    if needs == "calculator" and code:
        raise ValueError(
            f"line {code[0].line}: question {number} needs only a calculator, so it cannot show "
            "code. Tag the cell exhibit to show its output, or move it below ### Solution."
        )
    if not part.shown:
        raise ValueError(f"{where} asks nothing. Leave a blank line between settings and task.")
    if not part.solution:
        raise ValueError(f"{where} needs a ### Solution heading with the solution below it.")
    if part.recipe is None:
        raise ValueError(f"{where} needs a code cell tagged marking.")
    points, minutes = float(settings["points"]), float(settings["minutes"])
    taught = int(chapter) if chapter else None, section, settings.get("objective")
    return Question(part, number, points, minutes, *taught, needs_computer=needs == "computer")
