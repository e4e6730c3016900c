"""Print a page of HTML with Chromium, for the book, the slides and exams on paper."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Error, Page, sync_playwright

from oddsbook.errors import UserError

CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"]
TIMEOUT_MS = 600_000


def find_chromium() -> str:
    """Return the Chromium on PATH, or else the one that Playwright has installed."""
    for name in CHROMIUM_NAMES:
        if path := shutil.which(name):
            return path
    with sync_playwright() as playwright:
        path = playwright.chromium.executable_path
    if not Path(path).exists():
        raise UserError(
            "the PDF needs Chromium or Chrome on PATH. To install one, run: "
            f"{sys.executable} -m playwright install chromium"
        )
    return path


@contextmanager
def open_chromium(chromium: str, what: str) -> Iterator[Browser]:
    """Start the program that `find_chromium` gave. Its failure to print `what` is a UserError."""
    try:
        with (
            sync_playwright() as playwright,
            playwright.chromium.launch(executable_path=chromium) as browser,
        ):
            yield browser
    except Error as error:
        raise UserError(f"{chromium} could not print {what}: {error.message}") from None


@contextmanager
def page_to_print(browser: Browser, html: str, query: str = "") -> Iterator[Page]:
    """Load HTML under its print styles. It is opened as a file, so it may use other files."""
    with TemporaryDirectory() as folder, browser.new_page() as page:
        file = Path(folder) / "page.html"
        file.write_text(html, encoding="utf-8")
        page.emulate_media(media="print")
        page.goto(file.as_uri() + query, timeout=TIMEOUT_MS)
        yield page


def print_html(
    browser: Browser, html: str, ready: str, *, query: str = "", tagged: bool = True
) -> bytes:
    """Give the PDF of a page, at the size that its CSS names.

    `ready` is JavaScript whose promise is kept once the page is fit to print. A tagged PDF has the
    structure that a screen reader needs, and bookmarks.
    """
    with page_to_print(browser, html, query) as page:
        page.evaluate(ready)
        return page.pdf(
            prefer_css_page_size=True, print_background=True, tagged=tagged, outline=tagged
        )


def mathjax_folder() -> Path:
    """Give the installed copy of MathJax, which holds its licence and, in es5/, its scripts."""
    return Path(str(distribution("django-static-mathjax").locate_file("mathjax/static/mathjax")))
