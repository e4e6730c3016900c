"""`oddsbook export`: check what is asked for, draw it, write it and report."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from oddsbook.errors import UserError
from oddsbook.exporting.canvas_answers import canvas_objection
from oddsbook.exporting.canvas_qti import canvas_quiz
from oddsbook.exporting.destination import check_free, write_together
from oddsbook.exporting.exam_pages import ExamHeading
from oddsbook.exporting.formats import FORMATS, check_ending
from oddsbook.exporting.moodle_xml import moodle_bank
from oddsbook.exporting.pools import Pool, check_count, draw_pools, leaving_out
from oddsbook.exporting.report_notes import ExportNotes, counted, question_names
from oddsbook.extras import require_extra
from oddsbook.teaching import nbgrader_export
from oddsbook.teaching.handout import title_of
from oddsbook.teaching.problem_set import ProblemSet, set_path


def export_sets(
    sets: list[ProblemSet],
    form: str,
    out: Path,
    variants: int | None = None,
    title: str | None = None,
    force: bool = False,
    rng: random.Random | None = None,
    instructions: str = "",
) -> str:
    """Write an export in one of the `FORMATS`, and say what was written."""
    check_ending(form, out)
    if instructions and form != "paper":
        raise UserError("--instructions is for --format paper. Type them into the platform's quiz.")
    if form == "nbgrader":
        return _nbgrader(sets, out, variants, title, force)
    variants = FORMATS[form].variants if variants is None else variants
    check_count(sets, variants)
    # The sets are public, so a seed that could be guessed would publish the answers.
    rng = rng or random.SystemRandom()
    title = title_of(sets, title)
    if form == "paper":
        return _paper(sets, out, variants, ExamHeading(title, instructions), force, rng)
    check_free([out], force)
    pools = draw_pools(sets, variants, rng, canvas_objection if form == "canvas" else None)
    notes = _notes_on_text(pools)
    content = (canvas_quiz if form == "canvas" else moodle_bank)(pools, title, notes)
    write_together({out: content}, force)
    written = sum(len(pool.distinct) for pool in pools)
    repeats = "" if written == variants * len(pools) else ", since repeats are left out"
    summary = (
        f"Wrote {out} ({len(content) / 1e6:.1f} MB): {_worth(pools)}, with "
        f"{counted(written, 'variant')} in all{repeats}. It holds the answers, so keep it private."
    )
    return "\n".join([summary, *notes.lines()])


def _nbgrader(
    sets: list[ProblemSet], out: Path, variants: int | None, title: str | None, force: bool
) -> str:
    if variants is not None:
        raise UserError(
            "An nbgrader notebook holds one variant, for the whole class. Leave out --variants, "
            "or choose --format moodle, canvas or paper."
        )
    check_free([out], force)
    with TemporaryDirectory() as folder:
        draft = Path(folder) / "source.ipynb"
        report = nbgrader_export.export(sets, draft, title)
        write_together({out: draft.read_bytes()}, force)
    return report.replace(str(draft), str(out))


def _paper(
    sets: list[ProblemSet],
    out: Path,
    variants: int,
    heading: ExamHeading,
    force: bool,
    rng: random.Random,
) -> str:
    _refuse_computers(sets)
    key_path = out.with_stem(f"{out.stem}-key")
    check_free([out, key_path], force)
    require_extra("book")
    from oddsbook.exporting.paper import print_exam
    from oddsbook.printing import find_chromium, open_chromium

    chromium = find_chromium()
    pools = draw_pools(sets, variants, rng)
    with open_chromium(chromium, "the exam") as browser:
        exam, key, pages = print_exam(browser, pools, heading, rng)
    write_together({key_path: key, out: exam}, force)
    first, *others = pages
    codes = f"versions {first} to {others[-1]}" if others else f"version {first}"
    lengths = " or ".join(map(str, sorted(set(pages.values()))))
    minutes = sum(pool.question.minutes for pool in pools)
    lines = [
        f"Wrote {out}: {codes}, of {lengths} pages. {_worth(pools)}, about {minutes:g} minutes.",
        f"Wrote {key_path}. Keep it: no later run will draw these numbers again.",
    ]
    return "\n".join(lines + _notes_on_text(pools).lines())


def _refuse_computers(sets: list[ProblemSet]) -> None:
    lines = []
    for each in sets:
        if pools := [Pool(each, q) for q in each.questions if q.needs_computer]:
            lines.append(f"- {question_names(pools)}. {leaving_out(each, pools)}")
    if lines:
        raise UserError(
            "These questions need a computer, so they cannot go on paper.\n"
            + "\n".join(lines)
            + "\nThe chapters' quizzes, such as quiz3, need only a calculator. In a set of your "
            "own, mark such a question with the line '- needs: calculator'."
        )


def _notes_on_text(pools: list[Pool]) -> ExportNotes:
    notes = ExportNotes()
    for pool in pools:
        if any(variant.keeps_order for variant in pool.variants):
            notes.add(
                pool, "The options keep their order, since the text uses their letters or places."
            )
        own = pool.problem_set
        is_told = own.opening.shown and set_path(own.name) != own.path  # ours say nothing needed
        if is_told and not pool.question.needs_computer:
            notes.add(pool, "The set's opening text is left out of a question for a calculator.")
    return notes


def _worth(pools: list[Pool]) -> str:
    points = sum(pool.question.points for pool in pools)
    return f"{counted(len(pools), 'question')} for {counted(points, 'point')}"
