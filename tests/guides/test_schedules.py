"""Each route of the instructor's guide can be taught in its order, with the work that it names."""

import re

import pytest

from oddsbook.teaching.problem_set import load_set
from tests.real_book import BOOK

CHAPTERS = {page.chapter: page for page in map(BOOK.page, BOOK.names()) if page.chapter}
ROUTES = ["Social science", "Epidemiology", "A classical course"]


def weeks_of(route):
    """Yield each week's cells, with the chapters that it starts and all those read by its end."""
    section = BOOK.page("instructors-guide").source.split(f"### {route}\n")[1].split("\n#")[0]
    read = []
    for cells in re.findall(r"^\| \d+ \|(.*)\|(.*)\|(.*)\|$", section, re.MULTILINE):
        new = [int(number) for number in re.findall(r"(\d+)\. [A-Z]", cells[0])]
        read = read + new
        yield new, read, *cells[1:]


def needed_by(chapter):
    """Give the chapters in the first sentence of "You need". The rest is about single sections."""
    sentence = re.search(r"You need:(.*?)\.\s+[A-Z\[]", CHAPTERS[chapter].source, re.DOTALL)[1]
    return {int(number) for number in re.findall(r"\]\((\d\d)-", sentence)}


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_takes_fourteen_weeks_and_reads_what_a_chapter_needs_first(route):
    weeks = list(weeks_of(route))
    assert len(weeks) == 14
    order = weeks[-1][1]
    assert {c: needed_by(c) - set(order[:i]) for i, c in enumerate(order)} == {
        c: set() for c in order
    }


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_quotes_exercises_of_the_chapter_in_hand(route):
    for new, read, in_class, _ in weeks_of(route):
        text = "".join(CHAPTERS[chapter].source for chapter in new or read[-1:])
        for title in re.findall('"(.*?)"', in_class):
            assert f"{{exercise-start}} {title}\n" in text


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_sets_questions_only_on_chapters_already_read(route):
    for _, read, _, hand_out in weeks_of(route):
        for name, first, last in re.findall(r"`(ps\d+)(?: --questions (\d+)-(\d+))?`", hand_out):
            questions = load_set(name).questions
            assert int(last or 0) <= len(questions)
            chosen = questions[int(first) - 1 : int(last)] if first else questions
            assert {question.chapter for question in chosen} <= set(read), hand_out
