"""Every quiz, on many draws: each answer by a second route, and each question fit to be read.

ODDSBOOK_COPIES=1000 tries that many draws, which is worth doing after changing a quiz.
"""

import importlib
import os
import re
from itertools import combinations
from types import SimpleNamespace

import pytest

from helpers.marking import mark
from helpers.marking.authoring import DRIFT
from oddsbook.running.page import chapter_number
from oddsbook.teaching.exhibits import try_exhibits
from oddsbook.teaching.problem_set import bundled_quizzes, load_set
from oddsbook.teaching.reading import find_reading
from oddsbook.teaching.variant import draw_variant
from tests.real_book import BOOK

DRAWS = int(os.environ.get("ODDSBOOK_COPIES", 40))
CHAPTERS = {number: name for name in BOOK.names() if (number := chapter_number(name))}
OPTION = re.compile(r"^- \*\*([a-z])\.\*\* (.*(?:\n +\S.*)*)", re.MULTILINE)
# What a drawn number can do to a sentence.
UNTIDY = re.compile(
    r"\{eval\}|np\.\w+\(|\d\.\d{9}|\b(nan|inf)\b|\de-\d|[-+−] [-−]\d|[-−]0\.0+\b(?!\.?\d)"
)
NAMES_A_LETTER = re.compile(r"\*\*[a-e]\.?\*\*|\b(option|choice|statement) \(?[b-e]\b|of the above")


@pytest.fixture(scope="module", params=bundled_quizzes(), ids=lambda name: f"{name}-draws")
def quiz(request):
    problem_set = load_set(request.param)
    variants = [draw_variant(problem_set, seed) for seed in range(DRAWS)]
    return SimpleNamespace(set=problem_set, chapter=int(request.param[4:]), variants=variants)


def prose(cells):
    return "\n\n".join(cell.text for cell in cells if not cell.is_code)


def options(item):
    return {letter: " ".join(text.split()) for letter, text in OPTION.findall(prose(item.shown))}


def feedback(scheme):
    named = [mistake.message for mistake in getattr(scheme, "mistakes", [])]
    return [*named, *getattr(scheme, "wrong", {}).values(), *getattr(scheme, "points", [])]


def test_every_chapter_has_a_quiz():
    assert list(bundled_quizzes()) == [f"quiz{number}" for number in CHAPTERS]


def test_a_second_route_gives_each_answer(quiz):
    routes = importlib.import_module(f"tests.quizzes.routes_{quiz.chapter}")
    for seed, variant in enumerate(quiz.variants):
        exec(variant.given, given := {})
        for item in (item for item in variant.questions if item.scheme.type != "written"):
            number, scheme = item.question.number, item.scheme
            route = getattr(routes, f"question_{number}")
            found = route(SimpleNamespace(**given), prose(item.shown))
            where = f"question {number} of draw {seed}, where the route gives {found!r}"
            if scheme.type == "choice":
                letters = [letter for letter, text in options(item).items() if found in text]
                assert letters == [scheme.right], where
                continue
            assert mark(scheme, found).status == "right", f"{where}, not {scheme.value}"
            if scheme.accepted[0].radius <= 1.001 * DRIFT * abs(scheme.value):
                assert found == pytest.approx(scheme.value, rel=2e-3), where


def test_a_quiz_has_the_promised_shape(quiz):
    first, page = quiz.variants[0], BOOK.page(CHAPTERS[quiz.chapter])
    kinds = [item.scheme.type for item in first.questions]
    assert kinds.count("number") >= 4 and "choice" in kinds and "interval" not in kinds
    for item in first.questions:
        question = item.question
        assert not question.needs_computer and question.chapter == quiz.chapter
        assert question.objective in {each.options["objective"] for each in page.exercises}
        assert find_reading(question.chapter, question.section).html
        assert prose(item.solution), "a printed key shows only the prose"
        if item.scheme.type == "written":
            assert len(item.scheme.points) == question.points
    assert any(cell.is_exhibit for cell in quiz.set.shown_cells)
    try_exhibits(quiz.set, first.given)


def test_each_draw_reads_well(quiz):
    for seed, variant in enumerate(quiz.variants):
        for item in variant.questions:
            where, scheme = f"question {item.question.number} of draw {seed}", item.scheme
            after = "\n".join([prose(item.solution), *feedback(scheme)])
            text = f"{prose(item.shown)}\n{after}"
            untidy = UNTIDY.search(text)
            assert not untidy, f"{where}: {text[max(0, untidy.start() - 40) : untidy.end() + 20]}"
            if scheme.type == "choice":
                listed = options(item)
                assert sorted(listed) == sorted([scheme.right, *scheme.wrong]), where
                assert len(set(listed.values())) == len(listed) >= 3, where
                assert not NAMES_A_LETTER.search(" ".join([after, *listed.values()])), where


def test_a_classmates_numbers_earn_under_a_tenth(quiz):
    earned = [
        mine.scheme.accepts(theirs.scheme.value)
        for one, other in combinations(quiz.variants[:100], 2)
        for mine, theirs in zip(one.questions, other.questions, strict=True)
        if mine.scheme.type == "number"
    ]
    assert sum(earned) / len(earned) < 0.1
