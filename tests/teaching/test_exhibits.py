"""The two things that a quiz adds to a set: questions for a calculator, and exhibits."""

import json

import matplotlib
import matplotlib.pyplot as plt
import pytest

from oddsbook.errors import UserError
from oddsbook.teaching.exhibits import Exhibit, run_exhibit
from oddsbook.teaching.problem_set import Cell, load_set, parse_set
from oddsbook.teaching.variant import draw_variant
from tests.teaching.classroom import SHORT, SMALL, Classroom

GIVEN = "counts = [12, 70]\nhidden_slope = -4"
TABLE, FIGURE = (cell for cell in load_set(str(SHORT)).shown_cells if cell.is_exhibit)


def test_a_question_needs_a_computer_unless_it_says_otherwise():
    text = SHORT.read_text().replace("needs: calculator", "needs: computer", 1)
    assert [q.needs_computer for q in parse_set(text, SHORT).questions] == [True, False]
    assert all(question.needs_computer for question in load_set(str(SMALL)).questions)


def test_an_exhibit_gives_what_it_prints_or_draws_and_leaves_the_settings():
    assert run_exhibit(TABLE, GIVEN) == Exhibit("  recovered 12\nstayed ill 70", None, "")
    with matplotlib.rc_context({"font.size": 7}):
        figure = run_exhibit(FIGURE, GIVEN)
        assert matplotlib.rcParams["font.size"] == 7 and not plt.get_fignums()
    assert figure.png.startswith(b"\x89PNG") and figure.png != run_exhibit(FIGURE, f"{GIVEN}0").png
    assert (figure.text, figure.alt) == ("", 'The "log odds" go from 0 to -4.')


def test_drawing_runs_no_exhibit():
    quiz = parse_set(SHORT.read_text().replace("use_theme()", "1 / 0"), SHORT)
    exhibit = draw_variant(quiz, 0).questions[1].shown[0]
    assert exhibit.is_exhibit and "1 / 0" in exhibit.text


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("plt.plot(counts)", "line 40: .*must describe it"),
        ("plt.figure(); plt.figure(); alt = 'Two.'", "line 40: .*draws 2 figures"),
        ("counts", "line 40: .*shows nothing. Use print"),
        ("plt.title('$x^$'); alt = 'Maths.'", "line 40: .*cannot be drawn"),
        ("print(answer)", "line 41: NameError"),
        ("assert not counts", "line 41: AssertionError"),
    ],
)
def test_a_faulty_exhibit_is_named_by_its_line(code, cause):
    cell = Cell(f"import matplotlib.pyplot as plt\n{code}", 40, is_code=True, is_exhibit=True)
    with pytest.raises(UserError, match=cause):
        run_exhibit(cell, GIVEN)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("needs: calculator", "needs: pencil", "line 20: .*calculator or computer"),
        (":tags: [exhibit]\n", "", "line 31: .*cannot show code"),
        ("from helpers import odds", ":tags: [exhibit]\nprint(1)", "line 17: .*in a question"),
        ("answer = odds(", ":tags: [exhibit]\nanswer = odds(", "line 41: .*above its solution"),
        ("alt = ", "description = ", "line 57: .*must describe it"),
    ],
)
def test_a_faulty_quiz_is_refused_before_anything_is_written(tmp_path, old, new, cause):
    (path := tmp_path / "mine.md").write_text(SHORT.read_text().replace(old, new, 1))
    with pytest.raises(UserError, match=f"mine.md, {cause}"):
        Classroom(tmp_path, path)
    assert not (tmp_path / "out").exists()


def test_a_quizs_notebooks_speak_of_no_data_and_hold_only_the_values_on_show(tmp_path):
    room = Classroom(tmp_path, f"{SHORT}:1", "id\n007\n")
    box = room.class_copies().find("007")[1]
    assert box["names"] == []
    for notebook in (room.blank("007"), room.class_notebook()):
        text = json.dumps([notebook, box])
        assert "use a calculator" in text and "The clinic is invented" in text
        assert "gives you your data" not in text and "as many of your own" not in text
        assert "counts = [" in text and "hidden_slope" not in text and "dose =" not in text
    assert "hidden_slope" in json.dumps(room.solution("007"))
