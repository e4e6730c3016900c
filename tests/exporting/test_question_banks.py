"""What an exported question shows, carries and keeps back."""

import re
import subprocess
import sys

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from helpers.marking import mark
from oddsbook.errors import UserError
from oddsbook.exporting.choices import refers_to_options, split_options
from oddsbook.exporting.safe_html import prose_html
from oddsbook.teaching.problem_set import Cell, bundled_sets
from oddsbook.teaching.set_code import quietly
from tests.exporting.bank_readers import canvas_accepts, moodle_marks, read_canvas, words
from tests.exporting.exported import awkward, banks_of

TICKETS, LINE, LETTERS, SMALL, INTERVAL, WRITTEN, PLANTS = range(7)


@pytest.fixture(params=["moodle", "canvas"])
def bank(request):
    return getattr(awkward(), request.param)


def listings(markup):
    return [pre.get_text() for pre in BeautifulSoup(markup, "html.parser").select("pre")]


def test_an_authors_text_stays_text(bank):
    question = bank[TICKETS][0]
    page = BeautifulSoup(question.task, "html.parser")
    assert not page.select("script, b, a[href]")
    text = words(question.task)
    assert text.startswith("Tickets <b>& prizes</b> Tickets cost $5, or $$ to some.")
    assert '<script>alert("x")</script> The sign says ]]> & a<b]]>, and \\(p < 1\\).' in text
    assert not any("$$" in piece for piece in page.strings)  # which MathJax would take for maths
    assert page.select("code")[-1].text.startswith("\\href")
    assert "\\(\\displaystyle \\text{odds} = \\frac{p}{1 - p}\\)" in text
    assert [cell.text for cell in page.select("th")] == ["Tickets", "Winners"]


def test_a_message_stays_text():
    banks = awkward()
    tickets, interval = (banks.pools[place].distinct[0].scheme for place in (TICKETS, INTERVAL))
    _, (said,) = moodle_marks(banks.moodle[TICKETS][0], tickets.mistakes[0].value)
    for markup in (said, banks.canvas[TICKETS][0].if_wrong):
        assert "That counts <i>losers</i> ]]> & no more." in words(markup)
    question = banks.moodle[INTERVAL][0]
    assert len(question.blanks) == 2 and "{1:NUMERICAL:=3}" in words(question.task)
    _, (said, _) = moodle_marks(question, *interval.mistakes[0].value)
    assert words(said) == "Not quite. Use \\(\\{31\\}\\) ~ once, #1 & not <b>twice</b>."


def test_an_exhibit_shows_its_output_and_not_its_code(bank):
    question = bank[LINE][0]
    (printed,) = listings(question.task)
    assert re.fullmatch(r"<slope> +0\.00\d+", printed)
    picture = BeautifulSoup(question.task, "html.parser").img
    assert picture["alt"] == 'A line that rises, "slowly" <up>.'
    assert [content[:4] for content in question.files.values()] == [b"\x89PNG"]
    assert "It falls" not in question.task


def test_a_calculator_question_has_no_opening_data_or_code(bank):
    question = bank[TICKETS][0]
    assert not question.files and not listings(question.task + question.afterwards)
    assert "plants" not in question.task


def test_the_working_waits_for_the_answer(bank):
    for place, secret in ((TICKETS, "Dividing winners"), (WRITTEN, "compare successes")):
        assert secret in bank[place][0].afterwards and secret not in bank[place][0].task


def test_repeats_are_left_out_and_the_rest_differ(bank):
    assert [len(bank[place]) for place in (LETTERS, WRITTEN, SMALL, PLANTS)] == [1, 1, 3, 3]
    assert len({question.task for question in bank[SMALL]}) == 3


def test_options_are_shuffled_unless_the_text_refers_to_them(bank):
    assert [words(text) for text, _, _ in bank[LETTERS][0].options] == [
        "a. Two.",
        "b. A half.",
        "c. Both of the above.",
    ]
    assert len({tuple(question.options) for question in bank[LINE]}) > 1
    assert awkward().moodle[LINE][0].shuffled and not awkward().moodle[LETTERS][0].shuffled
    assert awkward().quiz.settings["shuffle_answers"] == "false"
    assert banks_of("ps1").quiz.settings["shuffle_answers"] == "true"


@pytest.mark.parametrize(
    ("text", "refers"),
    [
        ("So the answer is **c**.", True),
        ("As (b) says.", True),
        ("Option A is the risk.", True),
        ("The answer is d.", True),
        ("Both a and b.", True),
        ("None of the above.", True),
        ("The last two options differ.", True),
        ("The answer is a ratio, or a difference.", False),
        ("Cells $a$ and $b$, or `c` and `d`, give exp(b).", False),
        ("Their first choice was the bus, in the table above.", False),
    ],
)
def test_references_to_options_are_found(text, refers):
    assert refers_to_options([text], list("abcd")) == refers


def test_options_in_another_form_stay_in_the_task():
    cells = [Cell("Is it (a) odds, or (b) a risk?\n\n- **Hint.** Think.", 1, is_code=False)]
    assert split_options(cells, ["a", "b"]) == (cells, {})


def test_moodle_has_a_category_for_each_question_and_one_copy_of_the_helpers():
    first, second, *others = awkward().categories.items()
    assert first[0] == ("Odds & ends: p < 1/2", "0. Before you start")
    assert second[0][1] == "1. Tickets < b>& prizes< /b> (2 points)" and len(others) == 6
    (library,) = first[1][0].files
    assert f"{library} (from Before you start" in words(awkward().moodle[PLANTS][0].task)


def solve(question, folder, monkeypatch):
    """Do what the question says with its files, and then run its worked answer."""
    for name, content in question.files.items():
        (folder / name).write_bytes(content)
    monkeypatch.chdir(folder)
    code = "\n".join(listings(question.task + question.afterwards))
    with quietly():  # the attached helpers would replace those under test
        exec(re.sub("import book_helpers_.*", "", code), names := {})
    return names


def test_a_question_carries_only_its_own_data_with_their_types(bank, tmp_path, monkeypatch):
    tables = [[name for name in each.files if name.endswith(".csv")] for each in bank[PLANTS]]
    assert all(len(names) == 1 and names[0].startswith("plants-") for names in tables)
    assert len({names[0] for names in tables}) == 3
    question = bank[PLANTS][0]
    assert "The data frame plants is your own" in words(question.task)
    assert "may differ from other questions" in words(question.task)
    names = solve(question, tmp_path, monkeypatch)
    assert names["plants"]["size"].dtype == pd.CategoricalDtype(
        ["small", "NA", "large, très"], ordered=True
    )
    assert not {"spare", "extra", "twice", "wins"} & set(names)
    assert names["answer"] == awkward().pools[PLANTS].distinct[0].scheme.value


@pytest.mark.parametrize("name", bundled_sets())
def test_the_attached_data_give_the_right_answer(name, tmp_path_factory, monkeypatch):
    banks = banks_of(name)
    for pool, (question,) in zip(banks.pools, banks.moodle, strict=True):
        if pool.question.needs_computer:
            answer = solve(question, tmp_path_factory.mktemp("files"), monkeypatch)["answer"]
            verdict = mark(pool.variants[0].scheme, answer)
            assert verdict.status in ("right", "open"), pool.name


def test_a_student_gets_the_helpers_from_the_attached_file(tmp_path):
    question = awkward().canvas[PLANTS][0]
    for name, content in question.files.items():
        (tmp_path / name).write_bytes(content)
    code = [*listings(question.task + question.afterwards), "print(answer)"]
    code.append("print(odds.__code__.co_filename)")
    (tmp_path / "work.py").write_text("\n".join(code), encoding="utf-8")
    run = subprocess.run([sys.executable, "work.py"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    answer, source = run.stdout.splitlines()
    assert canvas_accepts(question, float(answer))
    assert re.search(r"[0-9a-f]{12}.helpers.scales\.py$", source)


def test_the_structure_is_that_of_text2qti(tmp_path):
    ours = awkward()
    (exact, margin), *_ = ours.canvas[TICKETS][0].ranges
    (tmp_path / "line.png").write_bytes(next(iter(ours.canvas[LINE][0].files.values())))
    choices = "".join(
        f"{'*' if share else ''}{letter}) {words(text)}\n" + ("" if share else "... No.\n")
        for letter, (text, share, _) in zip("abcd", ours.canvas[LINE][0].options, strict=True)
    )
    questions = {
        TICKETS: f"1. The odds?\n... Divide.\n- No.\n= {float(exact)} +- {float(margin)}\n",
        LINE: f"1. ![A line]({tmp_path / 'line.png'})\n... A rise.\n{choices}",
        WRITTEN: "1. Say what odds are.\n... A quotient.\n____\n",
    }
    source = "Quiz title: Odds\nshuffle answers: false\n\n" + "\n".join(
        f"GROUP\npick: 1\npoints per question: {ours.pools[place].question.points:g}\n\n"
        f"{text}\nEND_GROUP\n"
        for place, text in questions.items()
    )
    theirs = read_canvas(QTI(Quiz(source, config=Config())).zip_bytes())

    assert ours.quiz.outline <= theirs.outline
    left_out = {path for path in theirs.outline - ours.quiz.outline if "questestinterop" in path}
    assert all("xmlns:xsi" in path or "xsi:schemaLocation" in path for path in left_out)
    assert ours.quiz.settings.keys() <= theirs.settings.keys()
    for place, (drawn, points, (other,)) in zip(questions, theirs.groups, strict=True):
        own = ours.canvas[place][0]
        assert (drawn, points, other.kind) == (*ours.quiz.groups[place][:2], own.kind)
        assert [option[1] for option in other.options] == [option[1] for option in own.options]
        assert list(other.files.values()) == list(own.files.values())
        for pair, own_pair in zip(other.ranges, own.ranges, strict=False):
            assert list(map(float, pair)) == pytest.approx(list(map(float, own_pair)), abs=1e-4)


def test_prices_are_not_maths_and_a_bar_in_maths_ends_no_cell():
    html = prose_html("It costs $5 and $10.\n\n| What | Value |\n|---|---|\n| $P(y|x)$ | 0.37 |")
    assert "It costs $5 and $10." in html
    assert re.findall(r"<td[^>]*>(.*?)</td>", html) == [r"\(P(y\vert{}x)\)", "0.37"]


def test_an_option_that_the_marking_lacks_is_refused():
    task = Cell("Which?\n\n- **a.** One\n- **b.** Two\n- **c.** Three", 1, is_code=False)
    with pytest.raises(UserError, match="an option c"):
        split_options([task], ["a", "b"])
