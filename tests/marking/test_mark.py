import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from helpers.marking import (
    Choice,
    Mistake,
    Number,
    Open,
    confusable_mistake,
    mark,
    scheme_from_json,
    scheme_to_json,
)


@pytest.mark.parametrize(
    ("kind", "value", "right", "wrong"),
    [
        ("probability", 428 / 753, [0.57, 0.568, 0.5684], [0.6, 0.56, 0.5, 0.58]),
        ("probability", 0.125, [0.12, 0.13], [0.1, 0.14]),
        ("probability", 0.996, [0.996], [1, 0.99]),
        ("odds", 428 / 325, [1.3, 1.32, 0.57 / 0.43], [1, 1.4, 1.35]),
        ("odds_ratio", 11.072, [11, 11.1, math.exp(2.4)], [10, 11.5]),
        ("odds_ratio", 1.04, [1.04, 1.041], [1, 1.05, 1.03]),
        ("log_odds", -0.006219, [-0.0062, -0.00622], [-0.006, -0.01, 0]),
        ("difference", 0.0, [0, 1e-16], [0.001]),
        ("count", 428, [428, 428.0], [430, 427, 428.4]),
        ("count", 23.4, [23, 23.4], [24, 20]),
        ("number", 3936.67, [3937, 3936.7], [3925, 3945, 4000]),
    ],
)
def test_sensible_rounding_is_right_and_a_coarse_guess_is_not(kind, value, right, wrong):
    answer = Number(value, kind)
    assert [mark(answer, x).status for x in right] == ["right"] * len(right)
    assert [mark(answer, x).status for x in wrong] == ["wrong"] * len(wrong)


@pytest.mark.parametrize(
    ("kind", "value", "answer", "mistake"),
    [
        ("probability", 0.75, 3, "odds-for-probability"),
        ("probability", 0.75, 1.1, "log-odds-for-probability"),
        ("probability", 0.75, 75, "percentage"),
        ("probability", 0.75, 0.25, "complement"),
        ("odds", 3, 0.75, "probability-for-odds"),
        ("odds", 3, 0.33, "odds-against"),
        ("odds", 3, 1.099, "log-odds-for-odds"),
        ("log_odds", 1.0986, -1.1, "flipped-sign"),
        ("log_odds", 1.0986, 3, "exponentiated"),
        ("log_odds", 1.0986, 0.75, "probability-for-log-odds"),
        ("log_odds", 1.0986, 0.477, "base-ten"),
        ("odds_ratio", 0.42, -0.868, "log-odds-for-odds-ratio"),
        ("odds_ratio", 0.42, 2.38, "reversed-reference"),
        ("odds_ratio", 0.42, -58, "percentage-change"),
        ("risk_ratio", 1.25, 0.8, "reversed-reference"),
        ("risk_ratio", 1.25, 25, "percentage-change"),
        ("difference", 0.206, -0.21, "flipped-sign"),
        ("difference", 0.206, 20.6, "percentage"),
    ],
)
def test_the_usual_mistakes_are_named(kind, value, answer, mistake):
    feedback = mark(Number(value, kind), answer)
    assert (feedback.status, feedback.mistake) == ("wrong", mistake)


@given(st.floats(0.01, 500), st.integers(2, 8), st.sampled_from([-1, 1]))
def test_any_correct_rounding_of_a_plain_number_is_right(size, digits, sign):
    assert mark(Number(sign * size), f"{sign * size:.{digits}g}").status == "right"


def test_a_tolerance_replaces_the_rounding_rule():
    assert mark(Number(0.95, "probability", tolerance=0.02), 0.93).status == "right"
    assert mark(Number(0.95, "probability", tolerance=0.02), 0.92).status == "wrong"
    assert mark(Number(0.5684, "probability", tolerance=0.001), 0.57).status == "wrong"


def test_a_given_mistake_takes_the_place_of_a_usual_one():
    answer = Number(0.8, "probability", [Mistake("stayed", 0.2, "That is who stayed.")])
    assert mark(answer, 0.2).message == "Not quite. That is who stayed."
    assert "complement" not in [mistake.name for mistake in answer.mistakes]


@pytest.mark.parametrize(
    ("answer", "advice"), [(2.5, "between 0 and 1"), (0.6, "more digits"), (0.65, "close")]
)
def test_an_unrecognized_answer_still_gets_advice(answer, advice):
    assert advice in mark(Number(0.634, "probability"), answer).message


@pytest.mark.parametrize(
    "answer",
    [np.float32(-0.25), np.array(-0.25), np.array([[-0.25]]), pd.Series([-0.25], index=[7])]
    + [pd.Series([-0.25], dtype="Float64"), pd.DataFrame({"estimate": [-0.25]}), [-0.25]]
    + [
        " -0.25 ",
        "−.25",
        "-2.5e-1",
        "-0,25",
        "- 1 / 4",
        "–0,250",
        Fraction(-1, 4),
        Decimal("-0.25"),
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_a_number_may_come_in_any_wrapping(answer):
    assert mark(Number(-0.25), answer).status == "right"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (math.nan, "NaN"),
        (math.inf, "infinite"),
        pytest.param(10**400, "infinite", id="huge"),
        (True, "not True"),
        (np.True_, "not True"),
        ("about one", "one number"),
        ("1,250", "decimals or thousands"),
        ("1,2,3", "one number"),
        ("1/0", "division by zero"),
        ("1e999", "infinite"),
        pytest.param("1" * 10_001, "limit", id="long"),
        ((0, 25), "comma"),
        ("25%", "no per cent sign"),
        (pd.Series([1.0, 2.0]), "holds 2"),
        (pd.Series([], dtype=float), "holds 0"),
        (pd.Series([1.0]).mean, "function"),
        (pd.NA, "one number"),
        (1j, "one number"),
        ({"estimate": 1}, "one number"),
    ],
)
def test_an_unreadable_answer_names_the_cause(answer, cause):
    feedback = mark(Number(1), answer)
    assert feedback.status == "malformed" and cause in feedback.message


@pytest.mark.parametrize("blank", [..., None, "", " ... "])
@pytest.mark.parametrize("answer", [Number(0), Choice("a", {"b": "No."}), Open(["a point"])])
def test_a_blank_is_unanswered(answer, blank):
    assert mark(answer, blank).status == "unanswered"


def test_choices():
    choice = Choice("b", wrong={"a": "Too low.", "c": "Too high."})
    assert {mark(choice, letter).status for letter in ["b", "B", " (b) ", "b."]} == {"right"}
    assert (mark(choice, "C").mistake, mark(choice, "C").message) == ("c", "Not quite. Too high.")
    assert {mark(choice, other).status for other in ["d", "ab", 2, ["a", "b"]]} == {"malformed"}


def test_an_open_answer_shows_its_points_as_text():
    feedback = mark(Open(["says that p < 0.05 & <b>why</b>", "uses `fit.predict`"]), "My answer.")
    assert feedback.status == "open"
    assert "p &lt; 0.05 &amp; &lt;b&gt;" in feedback._repr_html_()
    assert "<code>fit.predict</code>" in feedback._repr_html_()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Number(1, "chance"), "Unknown kind"),
        (lambda: Number(math.nan), "NaN"),
        (lambda: Number(1, tolerance=-1), "tolerance"),
        (lambda: Number(1, tolerance=1, decimals=2), "only one"),
        (lambda: Number(1, decimals=0.01), "whole number"),
        (lambda: Choice("a", {"a": "No."}), "both right and wrong"),
    ],
)
def test_an_authors_slip_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_a_coarse_rounding_of_the_right_answer_is_not_called_a_mistake():
    feedback = mark(Number(0.0658, kind="probability"), 0.07)  # the odds are 0.0704
    assert (feedback.status, feedback.mistake) == ("wrong", None)
    assert "more digits" in feedback.message


@pytest.mark.parametrize(
    ("scheme", "right", "wrong"),
    [
        (Number(60, exact=True), [60, 0.6 * 100, "120/2"], [59.5, 60.1, 59.999]),
        (Number(0.125, exact=True), ["1/8"], [0.12, 0.13]),
        (Number(1.1412, decimals=2), [1.14, 1.141, 1.1412], [1.13, 1.15, 1.1, 1.145, 1.135]),
        (Number(0.596, decimals=2), [0.6, 0.596], [0.59, 0.61]),
        (Number(1.1449, decimals=2), [1.14, 1.145], [1.15]),
        (Number(0.125, decimals=2), [0.12, 0.13, 0.125], [0.11, 0.14]),
        (Number(18.1, decimals=0), [18, 18.1], [17, 19, 20]),
        (Number(0.3, tolerance=0), [0.1 + 0.2], [0.3001]),
        (Number(0.4, also=[0.45]), [0.4, 0.451], [0.42]),
    ],
)
def test_exact_answers_are_exact_and_stated_decimals_count(scheme, right, wrong):
    assert [mark(scheme, x).status for x in right] == ["right"] * len(right)
    assert [mark(scheme, x).status for x in wrong] == ["wrong"] * len(wrong)


@given(st.floats(-500, 500), st.integers(0, 4), st.integers(0, 6))
def test_any_finer_rounding_is_right_and_the_next_digit_is_not(value, decimals, more):
    scheme, unit = Number(value, decimals=decimals), 10**-decimals
    assert scheme.accepts(round(value, decimals + more))
    assert not scheme.accepts(value + 1.01 * unit) and not scheme.accepts(value - 1.01 * unit)


def test_a_mistake_to_the_decimals_asked_for_is_named():
    scheme = Number(0.0658, "probability", decimals=3)
    assert mark(scheme, "0.070").mistake == "odds-for-probability"
    assert "nearest 0.001" in mark(Number(0.634, decimals=3), 0.63).message


def test_a_wide_tolerance_names_only_the_slips_that_it_can_tell():
    scheme = Number(0.73, "probability", tolerance=0.08)  # the log odds are 0.995
    assert mark(scheme, 0.99).mistake is None
    assert (mark(scheme, 70).mistake, mark(scheme, 0.31).mistake) == ("percentage", "complement")


@pytest.mark.parametrize("text", ["56.8%", "56,8 %", "57\u00a0%"])
def test_a_proportion_may_be_given_in_per_cent(text):
    assert mark(Number(0.5684, "probability"), text).status == "right"
    assert mark(Number(-0.5684, "difference"), f"−{text}").status == "right"


def test_a_rounding_that_could_be_a_mistake_asks_for_more_digits():
    rare = Number(0.0122, "probability")  # its odds are 0.01235
    assert "more digits" in mark(rare, 0.012).message
    assert mark(rare, 0.0122).status == "right"
    assert mark(rare, 0.01235).mistake == confusable_mistake(rare) == "odds-for-probability"
    assert confusable_mistake(Number(0.5, "probability")) == "complement"
    assert confusable_mistake(Number(0.3, "probability")) is None


def test_two_mistakes_that_differ_only_by_rounding_error_cannot_be_told_apart():
    twins = [Mistake("one", 0.1 + 0.2, "One."), Mistake("other", 0.3, "Other.")]
    assert confusable_mistake(Number(5, "number", twins)) in ("one", "other")


@given(st.floats(0.01, 0.99), st.sampled_from(["probability", "odds", "odds_ratio", "difference"]))
def test_in_a_scheme_fit_to_hand_out_no_rounding_turns_a_mistake_into_points(value, kind):
    scheme = Number(value, kind)
    assume(not confusable_mistake(scheme))
    for digits in (2, 3, 4, 17):
        assert mark(scheme, f"{value:.{digits}g}").status == "right"
    for mistake in scheme.mistakes:
        assert mark(scheme, mistake.value).mistake == mistake.name
        assert mark(scheme, f"{mistake.value:.2g}").status == "wrong"


@pytest.mark.parametrize(
    "scheme",
    [
        Number(np.float32(0.25), "odds", [Mistake("count", np.int64(3), "No.")], decimals=1),
        Choice("a", {"b": "No."}),
        Open("One item."),
    ],
)
def test_a_scheme_survives_json(scheme):
    assert scheme_from_json(json.loads(json.dumps(scheme_to_json(scheme)))) == scheme
