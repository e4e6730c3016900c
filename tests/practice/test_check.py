"""What `check` shows, and the answers that it once marked wrongly."""

import json
import math
from pathlib import Path

import pytest

from helpers import DataError, check
from tests.practice.exercises import SCHEMES

# Every id that a released notebook has asked. Add to the list; never take from it.
RELEASED = json.loads(Path(__file__).with_name("released.json").read_bytes())


@pytest.mark.parametrize(("name", "right"), RELEASED.items())
def test_a_released_notebook_is_marked_against_the_question_that_it_asks(name, right):
    assert check(name, right).status == ("open" if right == "Some words." else "right")


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("vanishing-cut", 59.5, None),
        ("pressure-cut", 1.13, None),
        ("pressure-cut", 1.15, None),
        ("usual-errors-coverage", 0.572, None),  # the intervals that contain 0, not the truth
        ("ordinal-terrace-influence", "0.351", "terraces-only"),
        ("ordinal-terrace-influence", "0.349", "probit"),
        ("quasi-poisson-limit", 1.01, "ratio-scale"),
        ("sensitivity-at-forty", 0.705, "share-of-unvisited"),
        ("product-term-price", 0.59, None),
        ("spread-alone", 0.49, "effect-left-in"),
        ("spread-alone", 0.43, "complement"),
        ("mother-probability", 0, "income-in-dollars"),
        ("mother-probability", 1e-290, "income-in-dollars"),
        ("mother-probability", "0.070", "odds-for-probability"),
        ("ordinal-threshold", 0.526, "probit"),
        ("ordinal-probit", 1.0, "table"),
        ("college-average-effect", 0.2204, "one-group"),
        ("distance-contrast", -0.208, "averaged"),
        ("ordinal-interaction", 22.459, "wald"),
        ("ordinal-interaction", 22.358, "probit"),
        ("ordinal-interaction", 22.555, "multinomial"),
    ],
)
def test_a_wrong_answer_is_wrong_and_named_if_it_can_be(name, answer, mistake):
    feedback = check(name, answer)
    assert (feedback.status, feedback.mistake) == ("wrong", mistake)


def test_the_coefficients_of_a_printed_summary_are_precise_enough():
    assert check("any-damage", 1 / (1 + math.exp(0.2322 * 60 - 15.0429))).status == "right"


def test_a_replaced_exercise_says_so():
    for name in RELEASED.keys() - SCHEMES.keys():
        assert "newer version" in check(name, RELEASED[name]).message
    assert "newer version" not in check("vanishing-cut", 60).message


def test_the_answer_that_was_marked_is_shown_as_text():
    assert check("vanishing-cut", "119/2").message.startswith("Your answer: 59.5\nNot quite.")
    assert "&lt;b&gt;" in check("two-villages", "<b>Mine</b>")._repr_html_()


def test_the_call_that_check_mentions_shows_the_whole_solution():
    call = check("very-high-pressure", 2).message.split("`")[-2]
    shown = eval(call)._repr_markdown_()
    assert shown.startswith("**Solution 12.7.**\n\n**Answer: 1.47.**")
    assert "cutpoint_sweep(" in shown and "it goes with age" in shown
    assert "Mistake(" not in shown and "{eval}" not in shown


def test_a_blank_is_not_offered_the_solution():
    feedback = check("odds-mothers", ...)
    assert feedback.status == "unanswered" and "solution" not in feedback.message


def test_an_unknown_id_gets_the_nearest():
    with pytest.raises(DataError, match="nearest id is 'odds-mothers'"):
        check("odds_mother", 1)


def test_swapped_arguments_are_explained():
    with pytest.raises(DataError, match="comes first"):
        check(0.5, "odds-mothers")
