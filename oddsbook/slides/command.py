"""``oddsbook slides``: write decks into a folder, or list what one can name."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from oddsbook.errors import UserError
from oddsbook.paths import book_root, work_folder
from oddsbook.printing import find_chromium, open_chromium, print_html
from oddsbook.running.book import Book
from oddsbook.running.cache import RunCache
from oddsbook.site.publish import check_destination, publish
from oddsbook.slides.chapter import ChapterResults
from oddsbook.slides.deck import Deck, bundled_decks, read_deck
from oddsbook.slides.layout import chapter_name, write_deck

_RECORD = ".oddsbook-slides.json"


def write_slides(names: Sequence[str], out: Path, *, pdf: bool = False) -> str:
    """Write the decks named, or all of the book's, and report."""
    decks, runs = choose_decks(names), RunCache(Book(book_root()), work_folder())
    endings = ["html", "pdf"] if pdf else ["html"]
    files = [f"{deck.path.stem}.{ending}" for deck in decks for ending in endings]
    check_destination(out, files, _RECORD)
    chromium = find_chromium() if pdf else None
    with TemporaryDirectory() as folder:
        with runs.running({chapter_name(runs, deck) for deck in decks}):
            pages = [write_deck(deck, runs, Path(folder)) for deck in decks]
        if chromium:
            _print_beside(pages, chromium)
        publish(Path(folder), out, _RECORD, whole=False)
    if len(pages) == 1:
        return f"Wrote {' and '.join(str(out / file) for file in files)}"
    return f"Wrote {len(pages)} decks in {out}"


def list_names(names: Sequence[str]) -> str:
    """Say where a deck's source is, and what it can name."""
    if len(names) != 1:
        raise UserError("--names takes one chapter, as in: oddsbook slides 4 --names")
    [deck], runs = choose_decks(names), RunCache(Book(book_root()), work_folder())
    results = ChapterResults(runs.run(chapter_name(runs, deck)))
    return f"What {deck.path} can name:\n\n{results.listing()}"


def choose_decks(names: Sequence[str]) -> list[Deck]:
    """Read each deck that is named by its chapter's number or its path."""
    bundled = bundled_decks(book_root())
    paths: dict[str, Path] = {}
    for name in names or map(str, bundled):
        path = bundled.get(int(name)) if name.isdecimal() else Path(name)
        if path is None or not path.is_file():
            raise UserError(
                f"There is no deck {name!r}. Give a chapter's number, or the path of your own deck."
            )
        if (other := paths.setdefault(path.stem.casefold(), path)) != path:
            raise UserError(f"{other} and {path} would both be {path.stem}.html. Give only one.")
    return [read_deck(path) for path in paths.values()]


def _print_beside(pages: list[Path], chromium: str) -> None:
    with open_chromium(chromium, "the slides") as browser:
        for page in tqdm(pages, "Printing", unit="deck", disable=None, leave=False):
            printed = print_html(browser, page.read_text("utf-8"), "deckReady", query="?print-pdf")
            page.with_suffix(".pdf").write_bytes(printed)
