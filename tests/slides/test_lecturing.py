"""A deck in use: steps, sliders, the speaker's view, a slide that is too full, and the PDF."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from oddsbook.cli import main
from oddsbook.slides import command
from tests.slides.projector import Projector

IS_SEEN = "e => e.checkVisibility({opacityProperty: true, visibilityProperty: true})"
LECTURE = """\
## Which is larger?

```{step}
Think of $p/(1-p)$.
```

```{answer}
The odds.
```

```{notes} 3
Take a vote on $p$.
```

## Sliders

```{interactive} odds-ratio
```

## Last

```{figure} fig-line
```
"""


def test_a_lecture_can_be_given_by_keyboard(write, each_browser):
    with Projector(each_browser, write(LECTURE)) as projector:
        page = projector.page
        for hidden in ("Which is larger?", "Think of", "The odds."):
            words = page.locator(".slides").get_by_text(hidden).element_handle()
            assert not words.evaluate(IS_SEEN)
            page.keyboard.press("Space")
            page.wait_for_function(IS_SEEN, arg=words)
        page.keyboard.press("Space")
        figure = page.frame_locator("iframe")
        before = figure.locator("#readout").inner_text()
        figure.get_by_label("Odds ratio", exact=True).press("ArrowRight")
        expect(figure.locator("#readout")).not_to_have_text(before)
        page.keyboard.press("PageDown")  # as a clicker sends, while the slider has the focus
        expect(page.locator("section.present h2")).to_have_text("Last")
        assert projector.faults() == []


def test_the_speaker_sees_the_notes_and_the_room_does_not(write, browser):
    with Projector(browser, write(LECTURE)) as projector:
        page = projector.page
        page.keyboard.press("Space")
        assert projector.violations() == []
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        # The speaker's copy starts from its address, and a message to it may come too early.
        address = opened.value.locator("#current-slide iframe").get_attribute("src")
        assert address.partition("#")[2].split("/")[:2] == page.url.partition("#")[2].split("/")[:2]
        notes = opened.value.locator(".speaker-controls-notes")
        expect(notes).to_contain_text("3 min, until minute 3")
        expect(notes).to_contain_text("Take a vote on .")
        expect(notes.locator("svg")).to_be_visible()
        expect(page.get_by_text("Take a vote")).to_be_hidden()


@pytest.fixture
def planted(write, browser):
    slides = [
        "- A line\n" * 16,
        "- A line\n" * 99,
        "$$" + "x + " * 32 + "y$$",
        r"$\nope$",
        r"\beta",
    ]
    slides.append("```{step}\n" + "- A line\n" * 12 + "```")
    with Projector(browser, write("".join(f"## A\n\n{text}\n\n" for text in slides))) as projector:
        yield projector


def test_a_full_slide_is_shrunk_to_fit_and_the_checks_find_planted_faults(planted):
    planted.page.evaluate(
        """async () => {
        document.querySelector("h1").after(new Image());
        await fetch(location.href + ".css").catch(() => {});
    }"""
    )
    *found, request = planted.faults()
    kinds = {" ".join(fault.split()[:5]) for fault in found if fault.startswith("slide")}
    assert kinds == {
        "slide 1: a picture has",
        "slide 1: a picture is",
        "slide 2: fits only at",
        "slide 3: fits only at",
        "slide 3: LI does not",
        "slide 4: fits only at",
        "slide 5: bad maths: Undefined",
        "slide 7: fits only at",
        "slide 6: raw markup: \\beta",
    }
    assert ".css" in request
    assert int(planted.page.locator(".sheet").last.get_attribute("data-shrunk")) >= 75


def test_the_pdf_has_a_page_for_each_slide_and_a_second_for_an_answer(
    write, sample_runs, chromium, monkeypatch, tmp_path
):
    monkeypatch.setattr(command, "RunCache", lambda *_: sample_runs)
    source = write(LECTURE + "## Full\n\n" + "- A line\n" * 20 + "- The end").with_suffix(".md")
    with ThreadPoolExecutor() as pool:  # this module's browser holds this thread's event loop
        arguments = ["slides", str(source), "--out", str(tmp_path / "out"), "--pdf"]
        assert pool.submit(main, arguments).result() == 0
    pages = PdfReader(tmp_path / "out" / "04-mine.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert ["Think of" in text for text in texts] == [False, True, True, False, False, False]
    assert ["The odds." in text for text in texts] == [False, False, True, False, False, False]
    assert [len(page.images) for page in pages[3:5]] == [1, 1]
    assert "The end" in texts[-1]
    assert "vote" not in "".join(texts)
