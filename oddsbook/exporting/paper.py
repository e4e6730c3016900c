"""Print the versions of an exam as one PDF, and their keys as another."""

import random

from playwright.sync_api import Browser

from oddsbook.errors import UserError
from oddsbook.exporting.exam_pages import ExamHeading, exam_html, exam_versions
from oddsbook.exporting.pools import Pool
from oddsbook.printing import mathjax_folder, page_to_print


def print_exam(
    browser: Browser, pools: list[Pool], heading: ExamHeading, rng: random.Random
) -> tuple[bytes, bytes, dict[str, int]]:
    """Give the exam, its key, and the number of pages of each version by its code."""
    versions = exam_versions(pools, rng)
    mathjax = (mathjax_folder() / "es5" / "tex-chtml-full.js").as_uri()
    exam, pages = _print(browser, exam_html("exam.html", versions, heading, mathjax))
    key, _ = _print(browser, exam_html("exam-key.html", versions, heading, mathjax))
    return exam, key, pages


def _print(browser: Browser, html: str) -> tuple[bytes, dict[str, int]]:
    with page_to_print(browser, html) as page:
        layout = page.evaluate("dealOntoSheets()")
        if layout["faults"]:
            raise UserError(" ".join(dict.fromkeys(layout["faults"])))
        pdf = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)
        return pdf, layout["pages"]
