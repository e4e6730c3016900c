"""A whole interval as an answer, from the receipt to the report."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.marking import Interval, Mistake, mark, scheme_from_json, scheme_to_json
from oddsbook.teaching.amend import correct
from oddsbook.teaching.nbgrader_export import export
from oddsbook.teaching.selection import choose_sets
from tests.teaching.classroom import Classroom

# For 2 events in 20, by R's prop.test(2, 20, correct = FALSE), and 0.1 ± 1.96 √(0.09 / 20).
WILSON, WALD = (0.02786648, 0.30103365), (-0.0315, 0.2315)
SHARE = Interval(WILSON, "probability", [Mistake("wald", WALD, "That is Wald's.")])
TABLE = pd.DataFrame({"estimate": [0.1], "low": WILSON[0], "high": WILSON[1]}, index=[7])

QUIZ = """\
# Quiz

```{code-cell} ipython3
:tags: [draw]
dict(mean=rng.uniform(5, 50), se=rng.uniform(1, 2))
```

## The mean

- points: 2
- minutes: 5

Give the 95% interval.

### Solution

```{code-cell} ipython3
answer = mean - 1.96 * se, mean + 1.96 * se
```

```{code-cell} ipython3
:tags: [marking]
Interval(answer, "number", [Mistake("one-error", (mean - se, mean + se), "Go further each way.")])
```
"""


@pytest.mark.parametrize(
    "answer",
    [
        WILSON,
        [0.028, 0.3],
        np.array([WILSON]),
        TABLE,
        TABLE.iloc[0],
        TABLE[["low", "high"]].to_numpy()[0],
        (TABLE["low"], TABLE["high"]),
        pd.Series(WILSON),
        "0.0279 to 0.301",
        "(0.0279, 0.301)",
        "[0,0279; 0,301]",
    ],
)
def test_an_interval_is_read_as_python_or_a_student_gives_it(answer):
    assert mark(SHARE, answer).status == "right"


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (0.1, "malformed", "two limits"),
        ((0.1, *WILSON), "malformed", "two limits"),
        (WILSON[::-1], "malformed", "lower limit first"),
        ((0.1, np.nan), "malformed", "A limit is NaN"),
        (pd.concat([TABLE, TABLE]), "malformed", "2 rows"),
        (WALD, "wrong", "Wald's"),
        ((2.79, 30.1), "wrong", "percentage"),
        ((0.699, 0.972), "wrong", "opposite outcome"),
        ((0.0279, 0.35), "wrong", "upper one"),
        ((0.05, 0.25), "wrong", "too narrow"),
        ((0.01, 0.4), "wrong", "too wide"),
        ((0.2, 0.5), "wrong", "which quantity"),
    ],
)
def test_anything_else_is_told_why(answer, status, words):
    feedback = mark(SHARE, answer)
    assert feedback.status == status and words in feedback.message


def test_a_ratios_margin_is_on_the_log_scale_and_both_limits_come_from_one_method():
    scheme = Interval((1.234, 61.72), "odds_ratio", also=[(1.5, 80)])
    assert scheme.accepts((1.25, 63)) and scheme.accepts((1.5, 80))
    assert not scheme.accepts((1.4, 61.72)) and not scheme.accepts((1.234, 80))
    assert mark(scheme, (1 / 61.72, 1 / 1.234)).mistake == "reversed-reference"


def test_a_rounding_that_a_mistake_shares_is_not_enough():
    scheme = Interval((1.212, 1.338), mistakes=[Mistake("near", (1.231, 1.319), "Too narrow.")])
    assert scheme.accepts((1.21, 1.34)) and "more digits" in mark(scheme, (1.2, 1.3)).message


@given(st.floats(-50, 50), st.floats(0.01, 50))
def test_storing_changes_nothing_and_another_level_is_wrong(centre, margin):
    scheme = Interval((centre - margin, centre + margin))
    assert scheme_from_json(scheme_to_json(scheme)) == scheme and scheme.accepts(scheme.value)
    # The irrational factor keeps the limits from being roundings of the right ones.
    assert not scheme.accepts((centre - margin / np.sqrt(1.42), centre + margin / np.sqrt(1.42)))


def test_an_interval_stored_in_format_2_keeps_its_meaning():
    stored = """{"type": "interval", "value": [1, 4], "kind": "odds_ratio",
        "accepted": [[[[1, 0.014]], [[4, 0.055]]]],
        "mistakes": [{"name": "unclustered", "value": [1.5, 2.7], "message": "Cluster.",
                      "bands": [[[1.5, 0.009]], [[2.7, 0.016]]]}]}"""
    scheme = scheme_from_json(json.loads(stored))
    assert [mark(scheme, [1.01, high]).status for high in (4.05, 4.06)] == ["right", "wrong"]
    assert mark(scheme, [1.5, 2.71]).mistake == "unclustered"


@pytest.fixture
def quiz(tmp_path):
    (tmp_path / "quiz.md").write_text(QUIZ)
    return tmp_path / "quiz.md"


def test_intervals_are_graded_reported_and_corrected(quiz):
    room = Classroom(quiz.parent, quiz)
    low, high = narrow = room.copy("012").schemes[1].mistakes[0].value
    room.hand_in("a.ipynb", room.answered("007"))
    room.hand_in("b.ipynb", room.answered("012", q1=narrow))
    room.hand_in("c.ipynb", room.answered("345", q1=7))

    def scores():
        return [row["score"] for row in room.grade().values()]

    assert scores() == ["2", "0", "0"]
    assert f"{low:.6g} to {high:.6g}" in room.feedback("012")
    assert "Go further" in room.feedback("012") and "two limits" in room.feedback("345")
    assert "Go further" in (room.folder / "report.html").read_text("utf-8")

    quiz.write_text(QUIZ.replace("1.96 * ", ""))
    correct(room.folder, str(quiz), "1", accept_both=True)
    assert scores() == ["2", "2", "0"]
    correct(room.folder, str(quiz), "1")
    assert scores() == ["0", "2", "0"]


def test_an_export_tests_an_interval(quiz):
    export(choose_sets([str(quiz)]), path := quiz.with_suffix(".ipynb"))
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if "outputs" in cell]
    code = "\n".join("".join(cell["source"]) for cell in cells)
    exec(code, {})
    with pytest.raises(AssertionError, match="Go further"):
        exec(code.replace("1.96 * ", ""), {})
