"""Write pools as a Moodle question bank, with a category for each question."""

import base64
import re
from html import escape
from xml.etree.ElementTree import Element

from helpers.marking import ChoiceScheme, IntervalScheme, NumberScheme
from helpers.marking.wording import WORDS
from oddsbook.exporting.moodle_answers import limit_answers, number_answers
from oddsbook.exporting.pools import Pool
from oddsbook.exporting.report_notes import ExportNotes, counted
from oddsbook.exporting.safe_html import file_link, line_html, list_html, with_addresses
from oddsbook.exporting.stand_alone import StandAlone
from oddsbook.exporting.xml_writing import add, xml_bytes

SETUP = "Before you start"
_TYPES = {"number": "numerical", "interval": "cloze", "choice": "multichoice", "written": "essay"}
_LONGEST_NAME = 200  # Moodle keeps 255 characters


def moodle_bank(pools: list[Pool], title: str, notes: ExportNotes) -> bytes:
    """Give the XML file."""
    quiz = Element("quiz")
    # Moodle keeps a question's files with that question, so the one large file goes in just once.
    library = {k: v for pool in pools for each in pool.variants for k, v in each.library.items()}
    if library:
        _category(quiz, title, f"0. {SETUP}")
        setup = add(quiz, "question", type="description")
        add(setup, "name/text", SETUP)
        words = f"<p><strong>{SETUP}</strong></p><p>Some questions ask for one of these files.</p>"
        _html(setup, "questiontext", words + list_html(list(map(file_link, library))), library)
        notes.add(None, f'Put "{SETUP}" first in the quiz. It has a file that questions need.')
    for place, pool in enumerate(pools, start=1):
        name = f"{place:0{len(str(len(pools)))}}. {pool.question.part.title[:_LONGEST_NAME]}"
        _category(quiz, title, f"{name} ({counted(pool.question.points, 'point')})")
        for number, variant in enumerate(pool.distinct, start=1):
            _question(quiz, f"{name}, variant {number}", variant)
            if variant.scheme.type == "interval":
                notes.add(
                    pool, "Moodle marks an interval's limits apart, so one right limit earns half."
                )
    return xml_bytes(quiz)


def _category(quiz: Element, *names: str) -> None:
    escaped = (f" {_plain(name).replace('/', '//')} " for name in names)
    # Two slashes stand for one, so a space keeps such a pair from the slash that divides names.
    path = "/".join(re.sub("^ (?!/)|(?<!/) $", "", name) for name in escaped)
    add(add(quiz, "question", type="category"), "category/text", f"$course$/top/{path}")


def _plain(name: str) -> str:
    """Keep a name whole, where Moodle would strip whatever looks like a tag."""
    return re.sub(r"<(?=\S)", "< ", name)[:250]


def _question(quiz: Element, name: str, variant: StandAlone) -> None:
    scheme, task = variant.scheme, variant.for_platform
    for file in variant.library:
        task = task.replace(file_link(file), f"{file} (from <em>{SETUP}</em>, in this quiz)")
    if isinstance(scheme, IntervalScheme):
        low, high = (_blank(scheme, side) for side in (0, 1))
        # Only the two blanks may have a brace, with which an embedded question begins.
        task = f"{task.replace('{', '&#123;')}<p>Lower limit: {low}</p><p>Upper limit: {high}</p>"
    question = add(quiz, "question", type=_TYPES[scheme.type])
    add(question, "name/text", _plain(name))
    _html(question, "questiontext", task, variant.files)
    _html(question, "generalfeedback", variant.worked)
    add(question, "defaultgrade", f"{variant.question.points:g}")
    if isinstance(scheme, NumberScheme):
        for centre, tolerance, is_right, message in number_answers(scheme):
            answer = _answer(question, _number(centre), is_right, line_html(message))
            add(answer, "tolerance", _number(tolerance))
        add(_answer(question, "*", False, f"{WORDS['wrong']} {WORDS['far']}"), "tolerance", 0)
    elif isinstance(scheme, ChoiceScheme):
        add(question, "single", "true")
        add(question, "shuffleanswers", str(not variant.keeps_order).lower())
        add(question, "answernumbering", "none")
        for option in variant.options:
            advice = f"{WORDS['wrong']} {option.why_not}"
            is_right = option.why_not is None
            text = option.lettered if variant.keeps_order else option.html
            answer = _answer(question, text, is_right, WORDS["right"] if is_right else advice)
            answer.set("format", "html")
    elif scheme.type == "written":
        add(question, "responseformat", "editor")
        add(question, "responsefieldlines", 10)
        _html(question, "graderinfo", variant.rubric)


def _answer(question: Element, text: str, is_right: bool, feedback: str) -> Element:
    answer = add(question, "answer", fraction="100" if is_right else "0")
    add(answer, "text", text)
    _html(answer, "feedback", feedback)
    return answer


def _blank(scheme: IntervalScheme, side: int) -> str:
    """Write one limit in the syntax of an embedded answer."""
    answers = (
        f"{'=' if is_right else '%0%'}{_number(centre)}:{_number(tolerance)}#{_embedded(message)}"
        for centre, tolerance, is_right, message in limit_answers(scheme, side)
    )
    return f"{{1:NUMERICAL:{'~'.join(answers)}}}"


def _embedded(message: str) -> str:
    """Hide what would end an embedded answer. Moodle decodes the entities once, and unescapes."""
    html = re.sub(r"(?<=\\)[}#]", lambda match: f"&#{ord(match[0])};", line_html(message))
    return re.sub(r"[{}~\\]", lambda match: f"&#{ord(match[0])};", escape(html))


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _html(parent: Element, tag: str, html: str, files: dict[str, bytes] | None = None) -> None:
    field = add(parent, tag, format="html")
    add(field, "text", with_addresses(html, lambda name: f"@@PLUGINFILE@@/{name}"))
    for name, content in (files or {}).items():
        text = base64.b64encode(content).decode()
        add(field, "file", text, name=name, path="/", encoding="base64")
