"""`check` on every exercise of the book, against answers that were worked out apart from it."""

import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from helpers import check
from helpers.marking import ChoiceScheme, NumberScheme, WrittenScheme
from oddsbook.running.page import chapter_number
from tests.practice.exercises import EXERCISES, SCHEMES
from tests.real_book import BOOK

DECIMALS = {"the nearest whole number": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
MODULES = [
    import_module(f"tests.practice.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("derivations*.py"))
]
SIMULATED = {name for module in MODULES for name in getattr(module, "SIMULATED", ())}


def derive(name):
    function = name.replace("-", "_")
    (found,) = (getattr(module, function) for module in MODULES if hasattr(module, function))
    return found()


def ids(kind):
    return [name for name, scheme in SCHEMES.items() if isinstance(scheme, kind)]


@pytest.mark.parametrize("name", [name for name in BOOK.names() if chapter_number(name)])
def test_a_chapter_has_at_least_six_exercises(name):
    assert len(BOOK.page(name).exercises) >= 6


def test_each_exercise_has_its_own_id_a_hint_and_a_stored_scheme():
    uses = Counter(exercise.id for name in BOOK.names() for exercise in BOOK.page(name).exercises)
    assert uses == Counter(list(SCHEMES))
    for exercise in EXERCISES.values():
        assert exercise.hint and exercise.hint.options["class"] == "hint dropdown", exercise.id
        assert exercise.options.keys() <= {"label", "objective", "needs"}, exercise.id
        assert exercise.options.get("needs", "python") == "python", exercise.id


@pytest.mark.parametrize("name", sorted(set(ids(NumberScheme)) - SIMULATED))
def test_a_second_route_is_right_and_the_wrong_routes_are_not(name):
    derived = derive(name)
    right, wrong = derived if isinstance(derived, tuple) else (derived, [])
    scheme = SCHEMES[name]
    assert right == pytest.approx(scheme.value, rel=1e-4)
    as_asked = ".3g" if scheme.decimals is None else f".{scheme.decimals}f"
    assert {check(name, x).status for x in (right, format(right, as_asked))} == {"right"}
    for value in wrong:
        assert {check(name, x).status for x in (value, format(value, as_asked))} == {"wrong"}, value


@pytest.mark.parametrize("name", sorted(SIMULATED))
def test_a_simulation_is_right_whatever_the_seed(name):
    expected, error = derive(name)
    assert {check(name, expected + z * error).status for z in (-3, 0, 3)} == {"right"}


@pytest.mark.parametrize("name", ids(NumberScheme))
def test_each_mistake_gets_its_own_message(name):
    scheme = SCHEMES[name]
    assert scheme.mistakes
    for mistake in scheme.mistakes:
        feedback = check(name, mistake.value)
        assert (feedback.status, feedback.mistake) == ("wrong", mistake.name)
        assert mistake.message in feedback.message
    assert len({mistake.message for mistake in scheme.mistakes}) == len(scheme.mistakes)


@pytest.mark.parametrize("name", ids(NumberScheme))
def test_the_decimals_that_count_are_those_that_the_task_asks_for(name):
    task = " ".join(" ".join(block.source for block in EXERCISES[name].task).split())
    asked = re.search(r"(the nearest whole number)|(\w+) decimal", task)
    assert SCHEMES[name].decimals == (asked and DECIMALS[asked[1] or asked[2]])


@pytest.mark.parametrize("name", ids(NumberScheme))
def test_a_solution_opens_with_an_answer_that_check_accepts(name):
    stated = re.search(r"\*\*Answer: (?:about )?(.*?)\.\*\*", repr(check(name, solution=True)))
    assert check(name, stated[1]).status == "right"


@pytest.mark.parametrize("name", ids(ChoiceScheme))
def test_a_choice_has_the_letters_of_its_task(name):
    task = "\n".join(block.source for block in EXERCISES[name].task)
    for letter in (letters := re.findall(r"^- \*\*(\w)\.\*\*", task, re.MULTILINE)):
        is_right = any(name in getattr(m, "LETTERS", {}).get(letter, "").split() for m in MODULES)
        assert check(name, letter).status == ("right" if is_right else "wrong")
    assert letters == sorted([SCHEMES[name].right, *SCHEMES[name].wrong])


@pytest.mark.parametrize("name", ids(WrittenScheme))
def test_a_written_answer_gets_its_checklist_and_has_a_model(name):
    points = SCHEMES[name].points
    assert points and all(point in check(name, "My answer.").message for point in points)
    assert "\n> " in repr(check(name, solution=True))
