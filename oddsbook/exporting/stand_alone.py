"""Make a solved question into one that stands alone, as every format needs it."""

import io
import random
from dataclasses import dataclass

import matplotlib
from PIL import Image

from helpers.marking import ChoiceScheme, IntervalScheme, NumberScheme, Scheme, form
from oddsbook.errors import UserError
from oddsbook.exporting.choices import refers_to_options, split_options
from oddsbook.exporting.safe_html import (
    file_link,
    line_html,
    list_html,
    listing_html,
    phrase_html,
    picture_html,
    prose_html,
)
from oddsbook.exporting.starter_kit import StarterKit, starter_kit
from oddsbook.teaching.exhibits import run_exhibit
from oddsbook.teaching.files import digest
from oddsbook.teaching.problem_set import Cell, ProblemSet, Question
from oddsbook.teaching.variant import Solved, Variant

PROPORTIONS = "Give a probability, or a difference of two, as a proportion (0.25, not 25)."
DIGITS = "Unless you are told how to round, keep at least four significant digits."
_PIXELS_PER_INCH = 88  # a little under life size, so that a figure's words match the text's


@dataclass(frozen=True)
class Option:
    """One option of a choice, with its letter in the set. `why_not` is None for the right one."""

    letter: str
    html: str
    why_not: str | None

    @property
    def lettered(self) -> str:
        """The text after its letter, for a question that refers to the letters."""
        return f"<strong>{line_html(self.letter)}.</strong> {self.html}"


@dataclass(frozen=True)
class StandAlone:
    """One variant of a question, in HTML. A student may see `task` and the options' text.

    `files` are the task's own pictures and data, and `library` is what it shares with other
    questions. Options are in the order in which to show them, which `keeps_order` forbids changing.
    """

    question: Question
    scheme: Scheme
    task: str
    options: list[Option]
    keeps_order: bool
    worked: str
    files: dict[str, bytes]
    library: dict[str, bytes]

    @property
    def for_platform(self) -> str:
        """The task under its title, with the instructions that a notebook gives at its start."""
        advice = []
        if isinstance(scheme := self.scheme, NumberScheme | IntervalScheme):
            if scheme.kind in ("probability", "difference"):
                advice.append(PROPORTIONS)
            if scheme.kind != "count" and getattr(scheme, "decimals", None) is None:
                advice.append(DIGITS)
        title = f"<p><strong>{line_html(self.question.part.title)}</strong></p>\n"
        return title + self.task + (f"<p><em>{' '.join(advice)}</em></p>\n" if advice else "")

    @property
    def rubric(self) -> str:
        """The points that a written answer should make, if that is what is asked for."""
        points = getattr(self.scheme, "points", ())
        items = list_html([line_html(point) for point in points])
        return f"<p><strong>Rubric</strong></p>{items}" if points else ""


def stand_alone(
    problem_set: ProblemSet, variant: Variant, item: Solved, rng: random.Random
) -> StandAlone:
    """Gather all that a question shows. `rng` shuffles its options."""
    try:
        return _stand_alone(problem_set, variant, item, rng)
    except UserError as error:
        raise UserError(f"{problem_set.path}, question {item.question.number}: {error}") from None


def _stand_alone(
    problem_set: ProblemSet, variant: Variant, item: Solved, rng: random.Random
) -> StandAlone:
    question, shown = item.question, item.shown
    options: list[Option] = []
    keeps_order = False
    if isinstance(item.scheme, ChoiceScheme):
        shown, options, keeps_order = _options(item, item.scheme)
        if not keeps_order:
            rng.shuffle(options)

    files: dict[str, bytes] = {}
    task = "".join(_cell_html(cell, variant.given, files) for cell in shown)
    solution = [cell for cell in item.solution if question.needs_computer or not cell.is_code]
    worked = "".join(_cell_html(cell, variant.given, files) for cell in solution)
    library: dict[str, bytes] = {}
    if question.needs_computer:
        kit = starter_kit(problem_set, question, variant.given)
        opening = "".join(prose_html(cell.text) for cell in variant.shown if not cell.is_code)
        task = f"{opening}{_kit_html(kit)}<hr>\n{task}"
        worked = (listing_html(kit.shared) if kit.shared else "") + worked
        files, library = files | kit.tables, kit.library
    prose = " ".join(word for cell in solution if not cell.is_code for word in cell.text.split())
    if item.scheme.type == "written" and str(item.answer) not in prose:
        worked += f"<p><strong>A model answer.</strong> {line_html(str(item.answer))}</p>\n"
    return StandAlone(question, item.scheme, task, options, keeps_order, worked, files, library)


def _options(item: Solved, scheme: ChoiceScheme) -> tuple[list[Cell], list[Option], bool]:
    letters = list(form(scheme))
    shown, listed = split_options(item.shown, letters)
    prose = [cell.text for cell in shown + item.solution if not cell.is_code]
    keeps_order = (
        not listed
        or any("{eval}`answer`" in cell.text for cell in item.question.part.solution)
        or refers_to_options([*prose, *listed.values(), *scheme.wrong.values()], letters)
    )
    options = [
        Option(letter, phrase_html(text), line_html(why) if why is not None else None)
        for letter, text in (listed or dict.fromkeys(letters, "")).items()
        for why in [scheme.wrong.get(letter)]
    ]
    return shown, options, keeps_order


def _cell_html(cell: Cell, given: str, files: dict[str, bytes]) -> str:
    if not cell.is_exhibit:
        return listing_html(cell.text) if cell.is_code else prose_html(cell.text)
    with matplotlib.rc_context({"savefig.dpi": 192}):  # sharp in print and on dense screens
        exhibit = run_exhibit(cell, given)
    html = listing_html(exhibit.text) if exhibit.text else ""
    if exhibit.png:
        name = f"figure-{digest(exhibit.png.hex())}.png"
        files[name] = exhibit.png
        picture = Image.open(io.BytesIO(exhibit.png))
        inches = picture.width / picture.info["dpi"][0]
        html += picture_html(name, exhibit.alt, round(inches * _PIXELS_PER_INCH))
    return html


def _kit_html(kit: StarterKit) -> str:
    words = [
        "This question needs only the data below, which may differ from other questions' data."
        if kit.tables
        else "This question needs no data."
    ]
    if not kit.code:
        return f"<p>{words[0]}</p>\n"
    if links := [file_link(name) for name in kit.tables | kit.library]:
        *others, last = links
        words.append(
            f"Download {', '.join(others)}{' and ' if others else ''}{last}, and put "
            f"{'them' if others else 'it'} beside your notebook (in Colab, under <em>Files</em>)."
        )
    return f"<p>{' '.join([*words, 'Start from this code.'])}</p>\n{listing_html(kit.code)}"
