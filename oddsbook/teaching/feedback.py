"""What one student is told, as a page or as a notebook.

It is given nothing about anyone else, nor the right answers.
"""

import re
import textwrap
from dataclasses import dataclass

from oddsbook.running.inline import escape
from oddsbook.teaching.key import Assignment
from oddsbook.teaching.marks import Mark
from oddsbook.teaching.notebook import notebook_text, text_cell
from oddsbook.teaching.reading import Reading
from oddsbook.teaching.rendering import render, show_answer
from oddsbook.teaching.results import Result

# What `score_line` writes, which may come back in a worksheet that is downloaded later.
SCORE_LINE = re.compile(
    r"[\d.]+ out of [\d.]+?(, with written .*? marked)?\.(?!\d)( This .*? final\.)?"
)
_IN_DOUBT = "Your instructor has yet to confirm which file is yours."
_RUN_IT = (
    "Only recorded answers are marked. Put each answer in the answer cell under its question, "
    "restart, run all the cells from the top, and save the notebook with its outputs. Then ask "
    "your instructor whether you may hand it in again."
)
_NO_SCORE = (
    "Nothing has been marked, which is not the same as a score of zero. "
    "Please speak to your instructor."
)


@dataclass(frozen=True)
class Remark:
    """What is said about one answer. `advice` is the author's and may hold code and maths.

    `answer`, `words`, `refusal` and `comment` come from a student or a marker, and are only text.
    """

    mark: Mark
    answer: str = ""
    words: str = ""
    refusal: str = ""
    comment: str = ""
    advice: str = ""
    reading: Reading | None = None

    @property
    def points(self) -> str:
        """The points earned, out of those possible."""
        earned, most = self.mark.points, self.mark.item.points
        return "not marked yet" if earned is None else f"{earned:g} / {most:g}"


def score_line(result: Result) -> str:
    """Give the score, and say if it is not final."""
    most = sum(mark.item.points for mark in result.marks)
    line = f"{result.points():g} out of {most:g}"
    if waiting := sum(mark.item.points for mark in result.marks if mark.points is None):
        line += f", with written work worth {waiting:g} still to be marked"
    return f"{line}." if result.is_final else f"{line}. This score is not final."


def feedback_page(assignment: Assignment, result: Result, site: str) -> str:
    """Write a page that is complete in itself. Without a `site`, it quotes what it recommends."""
    remarks = _remarks(result)
    readings = list(dict.fromkeys(remark.reading for remark in remarks if remark.reading))
    return render(
        "feedback.html",
        title=assignment.title,
        student=result.copy.student,
        score=score_line(result) if result.marks else "",
        notice=_notice(result),
        remarks=remarks,
        links={
            reading: _address(site, reading) if site else f"#reread-{place}"
            for place, reading in enumerate(readings, start=1)
        },
        quoted=[] if site else readings,
    )


def feedback_notebook(assignment: Assignment, result: Result, site: str) -> str:
    """Write the same as a notebook, for Canvas, which returns it under the student's file name."""
    opening = [f"# Feedback on {escape(assignment.title)}"]
    opening += [f"For {escape(result.copy.student.called)}."]
    opening += [f"**{score_line(result)}**" if result.marks else "", escape(_notice(result))]
    parts = [opening]
    for remark in _remarks(result):
        item, reading = remark.mark.item, remark.reading
        answer = remark.answer and f"You answered **{escape(remark.answer)}**. "
        part = [f"### {item.number}. {item.title}: {remark.points}", _fenced(remark.words)]
        part += [escape(remark.refusal.replace("`", "")), answer + remark.advice]
        part += [remark.comment and f"Comment:\n\n{_fenced(remark.comment)}"]
        if reading:
            link = f"[{reading.section}](<{_address(site, reading)}>)"
            section = link if site else f"*{reading.section}*"
            part.append(f"Reread {section}, in chapter {reading.chapter}.")
        parts.append(part)
    return notebook_text([text_cell("\n\n".join(filter(None, part))) for part in parts])


def _notice(result: Result) -> str:
    if result.in_doubt:
        return _IN_DOUBT
    if not result.marks:
        return f"{result.problem} {_NO_SCORE}"
    return (
        f"{result.problem} {_RUN_IT}" if result.status in ("blank", "not run") else result.problem
    )


def _remarks(result: Result) -> list[Remark]:
    # A file that may be a classmate's is not shown.
    return [] if result.in_doubt else [_remark(mark, result) for mark in result.marks]


def _remark(mark: Mark, result: Result) -> Remark:
    if mark.borrowed:
        hidden = "This answer was recorded in another student's copy, so it is not shown."
        return Remark(mark, advice=hidden, comment=mark.message * (mark.verdict == "written"))
    # Rereading is for a question that beat the student, not for a cell that was never run.
    beaten = mark.verdict in ("wrong", "written") or (mark.verdict, result.problem) == ("blank", "")
    short = mark.points is not None and mark.points < mark.item.points
    reading = mark.item.reading if beaten and short else None
    if mark.verdict == "written":
        words = str(mark.given)
        return Remark(mark, words=words, comment=mark.message, advice=mark.caution, reading=reading)
    if mark.verdict == "malformed":
        return Remark(mark, refusal=mark.message, advice=mark.caution)
    answer = "" if mark.given is None else show_answer(mark.given)
    return Remark(mark, answer, advice=f"{mark.message} {mark.caution}".strip(), reading=reading)


def _address(site: str, reading: Reading) -> str:
    return f"{site.rstrip('/')}/{reading.address}"


def _fenced(text: str) -> str:
    """Put text in a block inside which neither Markdown, HTML nor maths is interpreted."""
    fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
    wrapped = "\n".join(textwrap.fill(line, 80) for line in text.splitlines())
    return text and f"{fence}text\n{wrapped}\n{fence}"
