"""The answer boxes of the real site, in real browsers."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from helpers import check
from helpers.homework import RECEIPT, VERSION, Homework
from helpers.marking import ChoiceScheme, NumberScheme, form
from oddsbook.teaching import key
from oddsbook.teaching.marks import mark_file
from oddsbook.teaching.roster import Student
from oddsbook.teaching.submission import Receipt, Submission
from tests.browsers import PHONE, Visit
from tests.practice.exercises import EXERCISES, SCHEMES
from tests.real_book import BOOK

SHORT = "chapters/logs-and-exponents.html"
CHAPTER = "chapters/01-probability-and-odds.html"

# One string each way, which Playwright carries much faster than thousands of objects.
MARK = """(cases) => {
    const rules = JSON.parse(document.getElementById("marking-rules").textContent);
    const marked = JSON.parse(cases).map(([scheme, answers]) =>
        answers.map((text) => markAnswer(rules, JSON.parse(scheme), text)));
    return JSON.stringify(marked.flat());
}"""


def box(page, name):
    return page.locator(f'form[data-id="{name}"]')


def type_in(page, name, text):
    box(page, name).get_by_label("Your answer").focus()
    page.keyboard.press("Control+A")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    return box(page, name).get_by_role("status")


def test_answers_typed_by_keyboard_are_marked_and_remembered(each_browser, site_url):
    with Visit(each_browser, site_url) as visit:
        page = visit.open(SHORT)
        expect(type_in(page, "log-wage-ratio", "0,32")).to_contain_text("Exponentiate it")
        expect(type_in(page, "log-wage-ratio", "1,38")).to_have_text("Right.")
        expect(type_in(page, "log-of-a-fall", "-3/10").locator("code")).to_have_text("np.log")
        box(page, "sign-of-log").get_by_role("radio").first.focus()
        for each in ["Space", "Tab", "Enter"]:
            page.keyboard.press(each)
        expect(box(page, "sign-of-log").get_by_role("status")).to_have_text("Right.")

        page.reload()
        expect(page.locator(".exercise-progress output")).to_contain_text("2 of 3 solved")
        expect(box(page, "sign-of-log").get_by_label("a", exact=True)).to_be_checked()
        expect(box(page, "log-wage-ratio").get_by_label("Your answer")).to_have_value("1,38")
        expect(box(page, "log-wage-ratio").get_by_text("Solved")).to_be_visible()
        expect(box(page, "log-of-a-fall").get_by_role("status")).to_contain_text("shortcut")
        expect(box(page, "log-of-a-fall").get_by_text("Solved")).to_be_hidden()

        visit.open(CHAPTER)
        expect(type_in(page, "mentoring-probability", "82%")).to_have_text("Right.")
        counts = page.locator(".solved-count")
        assert sorted(counts.all_text_contents()) == ["1 of 7 solved", "2 of 3 solved"]
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_text("Forget my answers on this page").press("Enter")
        expect(box(page, "mentoring-probability").get_by_label("Your answer")).to_have_value("")
        expect(counts).to_have_text(["2 of 3 solved"])
        page.get_by_text("Forget my answers in the whole book").press("Enter")
        expect(counts).to_have_count(0)
        assert not [k for k in page.evaluate("Object.keys(localStorage)") if "exercise" in k]
        assert visit.problems == []


def test_a_written_answer_is_kept_and_solved_by_its_checklist(each_browser, site_url):
    words = "<b>Odds</b> are not `risks`."
    with Visit(each_browser, site_url, viewport=PHONE) as visit:
        page = visit.open(CHAPTER)
        written = box(page, "press-release")
        written.get_by_role("button").press("Enter")
        expect(written.get_by_role("status")).to_have_text("Give an answer first.")
        expect(written.get_by_role("group")).to_be_hidden()
        written.get_by_role("textbox").fill(words)
        page.reload()
        expect(written.get_by_role("textbox")).to_have_value(words)
        written.get_by_role("button").press("Enter")
        for _ in SCHEMES["press-release"].points:
            expect(written.get_by_text("Solved")).to_be_hidden()
            page.keyboard.press("Tab")
            page.keyboard.press("Space")
        expect(written.get_by_text("Solved")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert visit.problems == []


def test_boxes_in_use_pass_axe(browser, site_url):
    with Visit(browser, site_url) as visit:
        page = visit.open(CHAPTER)
        # The rest of the page has its own test, and would take axe far longer.
        page.evaluate(
            "document.querySelector('article')"
            ".replaceChildren(...document.querySelectorAll('.exercise-progress, .answer-box'))"
        )
        type_in(page, "mentoring-probability", "0.82")
        type_in(page, "line-prediction", "-0.278")
        box(page, "press-release").get_by_role("textbox").fill("Some words.")
        box(page, "press-release").get_by_role("button").click()
        for theme in ["light", "dark"]:
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            assert visit.violations() == []


def test_a_verdict_goes_when_its_answer_changes_and_no_storage_is_needed(browser, site_url):
    with Visit(browser, site_url) as visit:
        page = visit.open(SHORT)
        page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
        verdict = type_in(page, "log-wage-ratio", "1.38")
        expect(verdict).to_have_text("Right.")
        expect(page.locator(".exercise-progress")).to_contain_text("1 of 3 solved")
        expect(page.locator(".exercise-progress")).to_contain_text("will not keep")
        page.keyboard.type("1")
        expect(verdict).to_be_empty()


@pytest.fixture(scope="module")
def boxes(site):
    """Each exercise's box, as it stands on its page."""
    from bs4 import BeautifulSoup, SoupStrainer

    found = {}
    for name in BOOK.names():
        if BOOK.page(name).exercises:
            html = (site / "chapters" / f"{name}.html").read_text("utf-8")
            only = SoupStrainer("div", class_="answer-box")
            for each in BeautifulSoup(html, "html.parser", parse_only=only).select(".answer-box"):
                found[each.form["data-id"]] = each
    return found


def test_every_exercise_has_a_box_that_says_when_it_needs_python(boxes, site):
    assert boxes.keys() == EXERCISES.keys()
    for name, exercise in EXERCISES.items():
        link = boxes[name].select_one(".needs-python a")
        assert bool(link) == ("needs" in exercise.options)
        assert not link or (site / "chapters" / link["href"]).is_file()


def typed_number(value, digits, style):
    text = f"{value:.{digits}g}"
    styles = [
        text,
        f"{value:.{digits - 1}f}",
        text.replace(".", ","),
        f" {text.replace('-', '−')}\u00a0",
        f"{100 * value:.{digits}g} %",
        f"{8 * value:.{digits}g}/8",
    ]
    return styles[style % len(styles)]


def answers_to(scheme, digits, style, nudge):
    """Answers at and around each value and each edge that the scheme has."""
    if isinstance(scheme, NumberScheme):
        values = [scheme.value, *scheme.coarse, *(mistake.value for mistake in scheme.mistakes)]
        edges = [centre + side * radius for centre, radius in scheme.accepted for side in (-1, 1)]
        typed = [typed_number(x * (1 + nudge), digits, i) for i, x in enumerate(values, style)]
        return typed + [repr(math.nextafter(edge, edge + nudge)) for edge in edges]
    if isinstance(scheme, ChoiceScheme):
        return [*form(scheme), f" ({scheme.right.upper()}). ", "z"]
    return ["Some words."]


def graded(copy, number, text):
    """Record an answer as a student's notebook does, and grade the receipt."""
    homework = Homework(copy.code, {number: form(copy.schemes[number])}, version=VERSION)
    entry = json.loads(homework.receipt(number, text)["text/plain"].rpartition(RECEIPT)[2])
    receipt = Receipt(copy.code, number, entry["time"], entry["value"], entry.get("problem"))
    item = key.Item(number, "A question", 1, None)
    [mark] = mark_file(Submission([copy.code]), [receipt], copy, [item], {})
    return {"blank": "unanswered", "written": "open"}.get(mark.verdict, mark.verdict), mark.mistake


def test_check_grading_and_the_browser_agree(each_browser, site_url, boxes, tmp_path):
    numbers = {name: number for number, name in enumerate(SCHEMES, 1)}
    schemes = {numbers[name]: scheme for name, scheme in SCHEMES.items()}
    key.save_copy(tmp_path, key.Copy(Student("1", "Ada Example"), "copy", "", schemes))
    [copy] = key.load_copies(tmp_path)
    seen = set()

    @settings(max_examples=15)
    @given(
        digits=st.integers(1, 7),
        style=st.integers(0, 5),
        nudge=st.just(0.0) | st.floats(-0.06, 0.06),
        noise=st.lists(st.text("0123456789.,/%-−+e ab()", max_size=7), min_size=3, max_size=3),
    )
    def agree(digits, style, nudge, noise):
        answers = {n: answers_to(s, digits, style, nudge) + noise for n, s in SCHEMES.items()}
        sent = [[boxes[name].form["data-scheme"], texts] for name, texts in answers.items()]
        on_site = json.loads(page.evaluate(MARK, json.dumps(sent)))
        cases = [(name, text) for name, texts in answers.items() for text in texts]
        for (name, text), verdict in zip(cases, on_site, strict=True):
            feedback = check(name, text)
            expected = feedback.status, feedback.mistake
            assert (verdict["status"], verdict["mistake"]) == expected, (name, text)
            assert verdict["message"] in feedback.message, (name, text)
            assert graded(copy, numbers[name], text) == expected, (name, text)
            seen.add(feedback.status)

    with Visit(each_browser, site_url) as visit:
        page = visit.open(SHORT)
        agree()
    assert seen == {"right", "wrong", "unanswered", "malformed", "open"}
