"""Publish each chapter's deck with the website, and link to it from the chapter."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from oddsbook.errors import UserError
from oddsbook.running.page import chapter_number
from oddsbook.site.sources import runs_of
from oddsbook.slides.deck import bundled_decks, read_deck
from oddsbook.slides.layout import write_deck

FOLDER = "slides"
logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> None:
    """Write the decks, and give ``templates/page-actions.html`` their addresses."""
    app.connect("html-page-context", _offer_deck)
    app.connect("build-finished", _publish_decks)


def _deck_of(app: Sphinx, page: str) -> Path | None:
    return bundled_decks(Path(app.srcdir)).get(chapter_number(page) or 0)


def _offer_deck(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if deck := _deck_of(app, page):
        context["book_slides"] = f"{FOLDER}/{deck.stem}.html"


def _publish_decks(app: Sphinx, error: Exception | None) -> None:
    if error or app.statuscode or app.builder.format != "html":
        return
    folder = Path(app.outdir) / FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    for path in filter(None, (_deck_of(app, page) for page in sorted(app.env.found_docs))):
        folder.mkdir(exist_ok=True)
        try:
            write_deck(read_deck(path), runs_of(app), folder)
        except UserError as fault:
            logger.error("%s", fault)
            app.statuscode = 1
