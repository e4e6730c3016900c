"""The book's own decks: each is a lecture, and every slide can be shown."""

import re

import pytest
from bs4 import BeautifulSoup

from oddsbook.running.inline import fill_roles
from oddsbook.running.page import chapter_number
from oddsbook.slides.deck import bundled_decks, read_deck
from oddsbook.slides.layout import write_deck
from tests.real_book import BOOK
from tests.slides.projector import Projector

DECKS = bundled_decks(BOOK.root)


def test_every_chapter_has_a_deck_of_its_own_name():
    assert [path.stem for path in DECKS.values()] == list(filter(chapter_number, BOOK.names()))


@pytest.mark.parametrize("chapter", DECKS)
def test_a_deck_is_a_lecture(chapter):
    slides = read_deck(DECKS[chapter]).slides
    assert 15 <= len(slides) <= 25
    assert "?" in "".join(block.source for block in slides[0].shown)
    assert 2 <= sum(slide.has("answer") for slide in slides) <= 3
    assert [slide.heading.line for slide in slides if not (slide.notes and slide.minutes)] == []
    assert 45 <= sum(slide.minutes for slide in slides) <= 60
    assert sum(slide.has("figure") for slide in slides) >= 3
    shown = {b.argument for slide in slides for b in slide.shown if b.kind == "interactive"}
    assert shown == set(re.findall(r'interactive\("(.+)"\)', BOOK.source(DECKS[chapter].stem)))


@pytest.mark.parametrize("chapter", DECKS)
def test_a_deck_types_none_of_its_chapters_results(chapter, runs):
    """Short numbers coincide by chance, so this looks for those of four digits or more."""
    run, results, long_number = runs.run(DECKS[chapter].stem), set(), r"\d*\.\d{3,}|\d+\.\d{2}%"

    def note(role, content, line):
        results.update(re.findall(long_number, run.value(line, content)) if role == "eval" else [])
        return ""

    given = set(re.findall(long_number, fill_roles(run.page.source, 1, note)))
    typed = fill_roles(DECKS[chapter].read_text("utf-8"), 1, lambda *_: "", everywhere=True)
    copied = set(re.findall(long_number, typed)) & results - given
    assert {number for number in copied if len(number.strip("0.%")) >= 3} == set()


@pytest.mark.parametrize("chapter", DECKS)
def test_every_slide_fits_with_its_maths_and_alt_text_and_asks_for_nothing(
    chapter, runs, browser, tmp_path
):
    deck = read_deck(DECKS[chapter])
    file = write_deck(deck, runs, tmp_path)
    assert len(BeautifulSoup(file.read_bytes(), "html.parser")("section")) == len(deck.slides)
    with Projector(browser, file) as projector:
        assert projector.faults() == []
