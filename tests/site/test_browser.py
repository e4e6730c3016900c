"""The real site in a real browser."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.axe import OPTIONS, QUICK_AXE, load_axe
from tests.browsers import DESKTOP, PHONE, Visit

SCROLLBAR = 15  # pixels that a real window loses, and a headless one does not
BAD_MATHS = """() => [...document.querySelectorAll(".math")]
    .filter(math => !math.querySelector("mjx-container") || math.querySelector("mjx-merror")
        || parseFloat(getComputedStyle(math).textIndent) < 0)  // would cut off a leading minus
    .map(math => math.textContent)"""
# What sticks out of the window, unless it is inside something made to scroll.
OFF_SCREEN = """() => [...document.querySelectorAll("html, .bd-article-container, article")]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className || "html")"""
# Any listing or output that scrolls, and any cell of code that fits only by wrapping a line.
TOO_WIDE = """() => {
    for (const code of document.querySelectorAll(".cell_input pre")) code.style.whiteSpace = "pre";
    return [...document.querySelectorAll("article :is(pre, .highlight, .output)")]
        .filter(box => box.scrollWidth > box.clientWidth + 1)
        .map(box => box.textContent.split("\\n").sort((a, b) => b.length - a.length)[0]);
}"""
# A figure that is cut off, or that a phone shrinks more than one of six inches at 128 dots each.
UNREADABLE = """() => [...document.querySelectorAll("article figure img:not(.front-page *)")]
    .filter(image => image.naturalWidth > 6.2 * 128 || image.getBoundingClientRect().left
        < (image.closest(".text_html")?.getBoundingClientRect().left ?? 0) - 1)
    .map(image => image.alt)"""
EVERY_RESULT = """async options => {
    const found = await axe.run(options);
    return JSON.stringify(["passes", "incomplete", "violations"].map(
        kind => found[kind].map(rule => [kind, rule.id, rule.nodes])));
}"""


@pytest.fixture
def visit(browser, site_url):
    with Visit(browser, site_url, DESKTOP | {"width": DESKTOP["width"] - SCROLLBAR}) as tab:
        yield tab


def test_a_page_works_in_light_and_dark_and_on_a_phone(visit, page_path):
    page = visit.open(page_path)
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    found = {"maths": page.evaluate(BAD_MATHS), "light": visit.violations()}
    found["too wide for a laptop"] = page.evaluate(TOO_WIDE)

    # Only the colours differ in the dark, and only the layout on a phone.
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html[data-theme=dark]")
    found["dark"] = visit.violations(runOnly=["color-contrast", "link-in-text-block"], rules={})

    page.set_viewport_size(PHONE)
    page.wait_for_timeout(600)  # the theme waits for resizing to stop, then marks what scrolls
    found["sideways"] = page.evaluate(OFF_SCREEN)
    found["figure on a phone"] = page.evaluate(UNREADABLE)
    phone_rules = ["scrollable-region-focusable", "button-name", "link-name"]
    found["phone"] = visit.violations(runOnly=phone_rules, rules={})
    found["requests and scripts"] = visit.problems
    faults = [f"{kind}: {fault}" for kind, faults in found.items() for fault in faults]
    assert not faults, "\n".join(faults)


def test_the_checks_find_planted_faults(visit):
    page = visit.open("chapters/02-the-logit-and-its-inverse.html")
    page.set_viewport_size(PHONE)
    page.evaluate(
        r"""async () => {
        document.querySelector("article").insertAdjacentHTML("afterbegin",
            `<p style="color: #ddd; width: 600px">Faint and wide</p>
             <p class="math">\\(\\nosuchcommand\\)</p>
             <div class="cell_input"><pre>${"long ".repeat(20)}</pre></div>`);
        document.querySelector("figure img").style.marginLeft = "-50px";
        setTimeout(() => { throw new Error("planted"); });
        await MathJax.typesetPromise();
    }"""
    )
    assert len(page.evaluate(BAD_MATHS)) == 1
    assert page.evaluate(OFF_SCREEN)
    assert "long " * 20 in page.evaluate(TOO_WIDE)
    assert len(page.evaluate(UNREADABLE)) == 1
    assert visit.violations(runOnly=["color-contrast"], rules={})
    assert visit.problems == ["script error: planted"]


def test_a_request_outside_the_site_is_noted_and_stopped(browser, site_url):
    with Visit(browser, f"{site_url}chapters/") as visit:
        assert visit.page.goto(f"{site_url}chapters/data.html").ok
        assert f"another host: {site_url}_static/colours.css" in str(visit.problems)
        assert visit.page.evaluate("typeof markAnswer") == "undefined"


def test_quick_axe_gives_plain_axes_results_and_colours(browser, site_url):
    def results(script):
        with Visit(browser, site_url) as visit:
            page = visit.open("chapters/logs-and-exponents.html")
            # The results quote the page, and the theme rewrites this element on a timer.
            page.locator(".pst-async-banner-revealer[style*=auto]").wait_for(state="attached")
            page.evaluate(
                """() => {
                const [first, second] = document.querySelectorAll("article section");
                first.replaceChildren(second);
                second.insertAdjacentHTML("beforeend",
                    `<p style="color: rgb(0 0 0 / 40%); background: oklch(0.9 0.1 90)">Faint
                     <b style="opacity: 0.5; color: #c00; text-shadow: 0 0 2px #00f">red</b></p>`);
            }"""
            )
            load_axe(page, script)
            return page.evaluate(EVERY_RESULT, {"rules": OPTIONS["rules"], "preload": False})

    plain = results(AXE_SCRIPT)
    assert '"violations","color-contrast"' in plain and plain.count("contrastRatio") > 50
    assert results(QUICK_AXE) == plain


def test_the_menus_open_on_a_phone(visit):
    visit.page.set_viewport_size(PHONE)
    page = visit.open("index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open] a", has_text="Probability and odds").click(timeout=20_000)
    page.wait_for_url("**/01-probability-and-odds.html")
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open] a", has_text="Exercises").click(timeout=20_000)
    assert page.url.endswith("#exercises")
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#exercises > h2")).to_be_in_viewport()


@pytest.mark.parametrize("width", [320, PHONE["width"]])
def test_every_button_of_the_header_is_within_reach_on_a_phone(visit, width):
    visit.page.set_viewport_size(PHONE | {"width": width})
    page = visit.open("chapters/01-probability-and-odds.html")
    # The two that appear once _config.yml names a repository.
    page.locator(".page-actions").evaluate(
        """actions => actions.insertAdjacentHTML("beforeend",
            `<a href="#"><i class="fa-solid fa-play"></i> Colab</a>
             <a href="#" aria-label="Repository"><i class="fa-solid fa-code-branch"></i></a>`)"""
    )
    buttons = page.locator(".bd-header-article :is(a, button):visible").all()
    assert len(buttons) == 8
    for button in buttons:
        expect(button).to_be_in_viewport(ratio=1)


def test_nothing_floats_over_the_sliders_on_a_phone(visit):
    visit.page.set_viewport_size(PHONE)
    page = visit.open("chapters/09-multinomial-logit.html")
    frame = page.locator(".interactive iframe")
    frame.evaluate("frame => frame.scrollIntoView({behavior: 'instant'})")
    page.mouse.wheel(0, -5)  # the theme's "Back to top" came out on scrolling up
    page.wait_for_timeout(500)
    on_top = frame.evaluate(
        """frame => Array.from({length: 55}, (_, i) => 100 + 10 * i)
            .map(y => document.elementFromPoint(innerWidth / 2, y).tagName)"""
    )
    assert set(on_top) == {"IFRAME"}


def test_a_solution_unfolds_by_keyboard(visit):
    page = visit.open("chapters/01-probability-and-odds.html")
    solution = page.locator("details.solution").first
    expect(solution.locator("p").last).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(solution.locator("p").last).to_be_visible()


def test_numbers_in_a_regression_table_stand_apart(visit):
    page = visit.open("chapters/03-fitting-a-logistic-regression.html")
    paddings = page.locator(".cell_output td").evaluate_all(
        "cells => cells.map(cell => parseFloat(getComputedStyle(cell).paddingLeft))"
    )
    assert min(paddings) >= 6
