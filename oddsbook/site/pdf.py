"""``oddsbook pdf``: print the whole book with Chromium."""

import io
import sys
from pathlib import Path

from playwright.sync_api import Browser
from pypdf import PdfReader

from oddsbook.errors import UserError
from oddsbook.paths import book_root
from oddsbook.printing import find_chromium, open_chromium, print_html
from oddsbook.site.build import build_book, work_folder
from oddsbook.site.printed import PrintedBook

_READY = "prepareForPrint()"


def write_pdf(out: Path | None = None) -> Path:
    """Bring the site up to date and print it to ``out``, by default ``reading-the-odds.pdf``."""
    out = out or Path("reading-the-odds.pdf")
    if out.is_dir() or out.suffix.lower() != ".pdf":
        raise UserError(f"--out needs the name of a file that ends in .pdf, which {out} is not")
    chromium = find_chromium()
    out.parent.mkdir(parents=True, exist_ok=True)
    book = PrintedBook(book_root(), build_book(book_root(), work_folder()))
    with open_chromium(chromium, "the book") as browser:
        pdf = print_book(book, browser)
    partial = out.with_name(f"{out.name}.partial")
    partial.write_bytes(pdf)
    partial.replace(out)
    print(f"Wrote {out} ({len(PdfReader(out).pages)} pages)")
    return out


def print_book(book: PrintedBook, browser: Browser) -> bytes:
    """Print twice: first to learn on which page each chapter and solution falls."""
    print("[1/2] Laying out the pages", file=sys.stderr, flush=True)
    draft = PdfReader(io.BytesIO(print_html(browser, book.html({}), _READY, tagged=False)))
    page_numbers = {
        name.removeprefix("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    print("[2/2] Printing", file=sys.stderr, flush=True)
    return print_html(browser, book.html(page_numbers), _READY)
