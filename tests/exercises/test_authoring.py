"""What an author of an exercise is told, and what is generated from the exercise."""

import re

import pytest

from helpers.marking import Choice, Number, Open
from oddsbook.errors import UserError
from oddsbook.exercises.answers import scheme_of, stated_answer
from oddsbook.exercises.in_kernel import marking_data
from oddsbook.exercises.objectives import objectives_table
from oddsbook.running.execution import PageRun
from oddsbook.teaching.problem_set import load_set
from tests.real_book import BOOK

EXERCISE = """
```{{exercise-start}} A title
:label: ex-{id}
{options}
```
A task.
```{{exercise-end}}
```
```{{solution-start}} ex-{id}
```
```{{solution-end}}
```
"""


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("answer", "ends with Number, Choice or Open"),
        ("Number(2 * answer)", "22.51, fails its own marking"),
        ("Number(answer, mistakes=[Mistake('wald', 22.46, 'No.')])", "'wald' gives 22.46"),
        ("Number(answer, decimals=1, mistakes=[Mistake('wald', 22.46, 'No.')])", "more decimals"),
    ],
)
def test_unfair_marking_fails_the_page(code, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        marking_data(code, {"answer": 22.51})


def test_more_decimals_tell_a_near_mistake_apart():
    code = "Number(answer, decimals=2, mistakes=[Mistake('wald', 22.46, 'No.')])"
    assert marking_data(code, {"answer": 22.51})["decimals"] == 2


def test_an_exercise_without_marking_is_refused(make_book):
    page = make_book({"01-a": "# A\n" + EXERCISE.format(id="a", options="")}).page("01-a")
    with pytest.raises(UserError, match="01-a.md:3: .* tagged marking"):
        scheme_of(page.exercises[0], PageRun(page, []))


@pytest.mark.parametrize(
    ("scheme", "stated"),
    [
        (Number(0.5956, decimals=2), "0.60"),
        (Number(-0.5, exact=True), "−0.5"),
        (Number(20, "count"), "20"),
        (Number(0.69992), "0.700"),
        (Number(3936.67), "3937"),
        (Number(1.0012, "odds_ratio"), "1.0012"),
        (Number(0.6035, tolerance=0.06), "about 0.6"),
        (Choice("b", {"a": "No."}), "b"),
    ],
)
def test_an_answer_is_stated_as_asked(scheme, stated):
    assert stated_answer(scheme) == f"**Answer: {stated}.**"
    assert stated_answer(Open("A point.")) == ""


def test_the_table_groups_exercises_by_objective(make_book):
    aims = {"a": "add", "b": "divide", "c": "add"}
    text = "".join(EXERCISE.format(id=i, options=f":objective: {aim}") for i, aim in aims.items())
    lacking = EXERCISE.format(id="d", options="")
    book = make_book({"02-a": f"# A\n{text}", "03-b": f"# B\n{lacking}"})
    assert objectives_table(book, 1, 2).splitlines()[2:] == [
        "| 2 | add | 2.1 (`a`), 2.3 (`c`) |  |",
        "| 2 | divide | 2.2 (`b`) |  |",
    ]
    with pytest.raises(UserError, match="03-b.md:3: .*objective"):
        objectives_table(book, 1, 3)


def test_the_guide_lists_every_exercise_of_a_chapter_and_every_question_of_a_set():
    guide = BOOK.page("instructors-guide").source
    rows = re.findall(r"^\| \d+ \| .*? \| (\d+\.\d+ .*?) \| (.*?) \|$", guide, re.MULTILINE)
    listed = [name for practice, _ in rows for name in re.findall("`(.*?)`", practice)]
    pages = [page for page in map(BOOK.page, BOOK.names()) if page.chapter]
    assert sorted(listed) == sorted(each.id for page in pages for each in page.exercises)
    set_questions = [
        (name, int(number))
        for _, sets in rows
        for name, numbers in re.findall(r"(ps\d+): ([\d, ]+)", sets)
        for number in numbers.split(",")
    ]
    assert sorted(set_questions) == sorted(
        (path.stem, question.number)
        for path in BOOK.root.glob("assignments/ps*.md")
        for question in load_set(str(path)).questions
    )
