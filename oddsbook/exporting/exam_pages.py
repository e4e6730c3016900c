"""The HTML of an exam and of its key. `templates/sheets.js` deals it out onto pages."""

import base64
import math
import random
from dataclasses import dataclass
from string import ascii_lowercase

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from helpers.marking import IntervalScheme, NumberScheme
from oddsbook.exporting.numerals import bands_text, model_number, value_text
from oddsbook.exporting.pools import Pool
from oddsbook.exporting.report_notes import counted
from oddsbook.exporting.safe_html import line_html, with_addresses
from oddsbook.exporting.stand_alone import (
    DIGITS,
    PROPORTIONS,
    Option,
    StandAlone,
)
from oddsbook.running.inline import true_minus

_CODE_LETTERS = "ACDEFHJKMNPRTVWXY3479"  # none that is easily taken for another


@dataclass(frozen=True)
class ExamHeading:
    """The instructor's own words at the top of an exam."""

    title: str
    instructions: str = ""


@dataclass(frozen=True)
class ExamQuestion:
    """A question as one version of the exam prints it."""

    source: str
    variant: StandAlone

    @property
    def task(self) -> str:
        """The task, with its pictures inside it."""
        files = self.variant.files
        return with_addresses(
            self.variant.task,
            lambda name: f"data:image/png;base64,{base64.b64encode(files[name]).decode()}",
        )

    @property
    def options(self) -> dict[str, Option]:
        """The options, by the letters that they have in this version."""
        options = self.variant.options
        if self.variant.keeps_order or len(options) > len(ascii_lowercase):
            return {option.letter: option for option in options}
        return dict(zip(ascii_lowercase, options, strict=False))

    @property
    def room(self) -> int:
        """The least height for working, in millimetres. It grows with the time allowed."""
        minutes = self.variant.question.minutes
        if self.variant.options:
            return round(min(30, 4 * max(0, minutes - 2)))
        return round(min(80, 14 + 6 * minutes))

    @property
    def lines(self) -> int:
        """The number of ruled lines for a written answer."""
        return min(16, 3 + math.ceil(self.variant.question.minutes))

    @property
    def answer(self) -> str:
        """The right answer, in brief."""
        scheme = self.variant.scheme
        if isinstance(scheme, NumberScheme):
            return true_minus(model_number(scheme))
        if isinstance(scheme, IntervalScheme):
            return value_text(scheme.value)
        return next((k for k, v in self.options.items() if v.why_not is None), "See the rubric")

    @property
    def accepted(self) -> str:
        """The numbers that earn the points."""
        scheme = self.variant.scheme
        if isinstance(scheme, NumberScheme):
            return bands_text(scheme.accepted, scheme.decimals)
        if isinstance(scheme, IntervalScheme):
            methods = (
                f"lower {bands_text(low)}, with upper {bands_text(high)}"
                for low, high in scheme.accepted
            )
            return "; or ".join(methods)
        return ""


def exam_versions(pools: list[Pool], rng: random.Random) -> dict[str, list[ExamQuestion]]:
    """Give each version's questions by its code, whose first part no other run will have."""
    run = "".join(rng.choices(_CODE_LETTERS, k=6))
    return {
        f"{run}-{place + 1}": [ExamQuestion(pool.name, pool.variants[place]) for pool in pools]
        for place in range(len(pools[0].variants))
    }


def exam_html(
    template: str, versions: dict[str, list[ExamQuestion]], heading: ExamHeading, mathjax: str
) -> str:
    """Fill in ``exam.html`` or ``exam-key.html``. `mathjax` is the address of that script."""
    questions = [each.variant.question for each in next(iter(versions.values()))]
    return _TEMPLATES.get_template(template).render(
        versions=versions,
        title=heading.title,
        instructions=heading.instructions,
        mathjax=mathjax,
        points=sum(question.points for question in questions),
        minutes=sum(question.minutes for question in questions),
        advice=f"{PROPORTIONS} {DIGITS}",
    )


_TEMPLATES = Environment(
    loader=PackageLoader("oddsbook.exporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "line": lambda text: Markup(line_html(text)),
    "value": value_text,
    "counted": counted,
}
