"""Each platform's own rules, applied to an export, give the verdicts of the book's marking."""

from types import SimpleNamespace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from helpers.marking import Interval, Mistake, Number, confusable_mistake, mark
from helpers.marking.slips import USUAL
from oddsbook.exporting.canvas_answers import canvas_objection
from oddsbook.exporting.canvas_qti import canvas_quiz
from oddsbook.exporting.moodle_xml import moodle_bank
from oddsbook.exporting.numerals import bands_text, model_number
from oddsbook.exporting.pools import Pool
from oddsbook.exporting.report_notes import ExportNotes
from oddsbook.exporting.stand_alone import StandAlone
from oddsbook.teaching.problem_set import bundled_quizzes, bundled_sets, load_set
from tests.exporting import agreement
from tests.exporting.bank_readers import (
    canvas_accepts,
    moodle_marks,
    read_canvas,
    read_moodle,
    words,
)
from tests.exporting.exported import AWKWARD, awkward, banks_of

SET = load_set(str(AWKWARD))


def exported(scheme):
    """One question with this scheme, as each platform reads it, with the notes for Canvas."""
    question = SET.questions[0]
    pools = [Pool(SET, question, [StandAlone(question, scheme, "Task", [], False, "", {}, {})])]
    ((moodle,),) = read_moodle(moodle_bank(pools, "Title", ExportNotes())).values()
    if canvas_objection(scheme):
        return SimpleNamespace(moodle=moodle, canvas=None)
    quiz = read_canvas(canvas_quiz(pools, "Title", notes := ExportNotes()))
    return SimpleNamespace(moodle=moodle, canvas=quiz.groups[0][2][0], notes=str(notes.lines()))


@pytest.mark.parametrize("name", ["awkward", *bundled_sets(), *bundled_quizzes()])
def test_every_set_is_marked_as_the_book_marks_it(name):
    banks = awkward() if name == "awkward" else banks_of(name)
    for pool, *groups in zip(banks.pools, banks.moodle, banks.canvas, strict=True):
        for variant, moodle, canvas in zip(pool.distinct, *groups, strict=True):
            scheme = variant.scheme
            assert moodle.points == canvas.points == pool.question.points
            if scheme.type == "number":
                agreement.check_moodle_number(moodle, scheme)
                agreement.check_canvas_number(canvas, scheme)
            elif scheme.type == "interval":
                agreement.check_moodle_interval(moodle, scheme)
                agreement.check_canvas_interval(canvas, scheme)
            elif scheme.type == "written":
                assert (moodle.kind, canvas.kind) == ("essay", "essay_question")
                for point in map(agreement.bare, scheme.points):
                    assert point in agreement.bare(words(moodle.for_marker))
                    assert point in agreement.bare(words(canvas.afterwards))
                    assert point not in agreement.bare(words(moodle.task + canvas.task))
            else:
                source = "\n".join(cell.text for cell in pool.question.part.shown)
                for question in (moodle, canvas):
                    assert sorted(share for _, share, _ in question.options)[-2:] == [0, 1]
                    if "{eval}" not in source[source.index("- **a.**") :]:
                        agreement.check_choice(question, scheme, source)


sizes = st.builds(lambda m, e: m * 10.0**e, st.integers(1000, 9999), st.integers(-8, 1))
rules = st.one_of(
    st.just({}),
    st.just({"exact": True}),
    st.builds(dict, decimals=st.integers(0, 6)),
    st.builds(dict, tolerance=st.sampled_from([0.0, 1e-5, 0.003, 0.5])),
)


@settings(max_examples=80)
@given(sizes, st.booleans(), st.sampled_from(list(USUAL)), rules, st.floats(1.04, 1.5))
def test_any_number_is_marked_alike(size, negative, kind, rule, ratio):
    value = -size if negative else size
    # These two overlap, so that the nearer must be named.
    near = [Mistake(f"m{i}", value * ratio * (1 + i / 80), f"Slip {i}.") for i in (0, 1)]
    assume(kind != "log_odds" or size < 20)
    scheme = Number(value, kind, near, also=[value * 0.8], **rule)
    assume(not confusable_mistake(scheme))
    questions = exported(scheme)
    agreement.check_moodle_number(questions.moodle, scheme)
    if questions.canvas:
        agreement.check_canvas_number(questions.canvas, scheme)
    else:
        assert size < 0.05  # four decimals are enough for anything larger
    # A marker who follows the printed key gives the points only for what we accept.
    key = f"{model_number(scheme)} {bands_text(scheme.accepted, scheme.decimals)}"
    printed = [w.strip(",") for w in key.split() if w.strip(",")[-1].isdigit()]
    assert all(mark(scheme, float(w.replace("−", "-"))).status == "right" for w in printed)


@given(sizes, st.floats(1.2, 4), st.floats(0.7, 0.999), st.floats(1.001, 1.3))
def test_any_interval_is_marked_alike(low, ratio, lower, higher):
    wide = Mistake("wide", (low * lower, low * ratio * higher), "Too wide.")
    scheme = Interval((low, low * ratio), "number", [wide])
    assume(not confusable_mistake(scheme))
    questions = exported(scheme)
    agreement.check_moodle_interval(questions.moodle, scheme)
    if questions.canvas:
        agreement.check_canvas_interval(questions.canvas, scheme)


def test_canvas_takes_a_small_answer_at_four_decimals_and_says_so():
    questions = exported(Number(0.000432, "difference"))
    assert canvas_accepts(questions.canvas, 0.000432) and "four decimals" in questions.notes
    assert not canvas_accepts(questions.canvas, 0.0005)
    assert "four decimals" not in exported(Number(0.0432, "difference")).notes
    assert "four decimals" not in exported(Number(0.04321, "difference", decimals=4)).notes


def test_canvas_does_not_get_a_mistake_that_rounds_to_the_answer():
    scheme = Number(0.00041, "number", [Mistake("near", 0.00044, "Too large.")])
    assert not confusable_mistake(scheme) and "four decimals" in canvas_objection(scheme)


def test_canvas_asks_for_the_limit_that_a_mistake_gets_wrong():
    def limits(*wrong):
        mistakes = [Mistake(str(pair), pair, "No.") for pair in wrong]
        return exported(Interval((1.234, 3.456), "number", mistakes))

    assert "upper limit" in limits((1.234, 3.9)).canvas.task
    assert "lower limit" in limits((0.9, 3.456)).canvas.task
    narrowed = limits((1.234, 3.9), (0.9, 3.47))
    assert "margin is less than ours" in narrowed.notes
    accepted = [x for x in (3.44, 3.456, 3.46, 3.47, 3.5) if canvas_accepts(narrowed.canvas, x)]
    assert accepted == [3.456, 3.46]
    assert limits((1.234, 3.9), (0.9, 3.456)).canvas is None


def test_moodle_shows_a_short_right_answer_and_advises_on_any_other():
    question = exported(Number(2 / 3)).moodle
    assert question.blanks[0][0][:2] == ("0.6667", 1)
    assert "close" in moodle_marks(question, 0.68)[1][0]
    assert "which quantity" in moodle_marks(question, 55)[1][0]
