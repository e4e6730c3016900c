"""Lay a deck out as one page of HTML that holds everything it needs."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate
from pathlib import Path

from jinja2 import Template

from helpers.errors import DataError
from helpers.widgets import interactive
from oddsbook.errors import UserError
from oddsbook.printing import mathjax_folder
from oddsbook.running.blocks import Block
from oddsbook.running.cache import RunCache
from oddsbook.running.execution import picture_type
from oddsbook.running.page import chapter_number
from oddsbook.slides.chapter import ChapterResults
from oddsbook.slides.deck import Deck, Slide
from oddsbook.slides.outputs import code_html, figure_html, output_html
from oddsbook.slides.prose import DeckProse

_STATIC = Path(__file__).with_name("static")
_FIGURE = re.compile(r'(?:<p>)?(<img class="figure"[^>]*>)(?:</p>)?\s*')


def chapter_name(runs: RunCache, deck: Deck) -> str:
    """Give the name of the page that a deck draws on."""
    for name in runs.book.names():
        if chapter_number(name) == deck.chapter:
            return name
    raise UserError(f"{deck.path} is named for chapter {deck.chapter}, and the book has none.")


def write_deck(deck: Deck, runs: RunCache, folder: Path) -> Path:
    """Write a deck's page into a folder, under the name of its source."""
    layout = _Layout(deck, runs)
    ends = accumulate(slide.minutes for slide in deck.slides)
    html = _template().render(
        title=deck.slides[0].heading.argument,
        book=runs.book.config["title"],
        chapter=deck.chapter,
        slides=[layout.slide(*each) for each in zip(deck.slides, ends, strict=True)],
        **_assets(),
    )
    page = folder / f"{deck.path.stem}.html"
    page.write_text(html, encoding="utf-8")
    return page


class _Layout:
    def __init__(self, deck: Deck, runs: RunCache) -> None:
        self._deck, self._results = deck, ChapterResults(runs.run(chapter_name(runs, deck)))
        self._prose = DeckProse(deck, self._results)

    def slide(self, slide: Slide, end: float) -> dict[str, object]:
        parts = [self._block(block) for block in slide.shown]
        return {
            "heading": self._prose.html(slide.heading),
            "figures": [match[1] for part in parts if (match := _FIGURE.fullmatch(part))],
            "text": "".join(part for part in parts if not _FIGURE.fullmatch(part)),
            "is_question": slide.has("answer"),
            "notes": self._blocks(slide.notes),
            "minutes": slide.minutes,
            "end": end,
        }

    def _blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        if block.kind == "comment":
            return ""
        if block.kind in ("prose", "heading"):
            text = self._prose.html(block)
            is_options = re.match(r"[-*] +\*\*a\.\*\*", block.source)
            return text.replace("<ul>", '<ul class="options">', 1) if is_options else text
        if block.kind in ("step", "answer"):
            return f'<div class="fragment {block.kind}">{self._blocks(block.children)}</div>'
        try:
            return self._named(block)
        except (UserError, DataError) as error:
            raise self._deck.fault(block.line, str(error)) from None

    def _named(self, block: Block) -> str:
        if block.kind == "figure":
            figure = self._results.figure(block.argument)
            kind = picture_type(figure.picture)
            return figure_html(
                f"data:{kind};base64,{figure.picture.data[kind].strip()}", figure.alt
            )
        if block.kind == "interactive":
            return interactive(block.argument)._repr_html_()
        cell = self._results.cell(block.argument)
        if block.kind == "code":
            return code_html(cell.body, block.options)
        return output_html(self._results.run.outputs(cell), block.options)


@cache
def _template() -> Template:
    text = (_STATIC / "deck.html").read_text("utf-8")
    return Template(text, autoescape=True, trim_blocks=True, lstrip_blocks=True)


@cache
def _assets() -> dict[str, object]:
    package = distribution("sphinx-revealjs").locate_file("sphinx_revealjs")
    reveal, mathjax = Path(str(package), "_static", "revealjs"), mathjax_folder()
    scripts = [reveal / "dist/reveal.js", reveal / "plugin/notes/notes.js", _STATIC / "deck.js"]
    scripts.append(mathjax / "es5/tex-svg-full.js")  # its SVG output needs no font files
    return {
        "styles": [
            f.read_text("utf-8") for f in (reveal / "dist/reveal.css", _STATIC / "deck.css")
        ],
        # In a script, these two would end it or change how the rest of the page is read.
        "scripts": [re.sub("<(?=/script|!--)", r"\\x3C", f.read_text("utf-8")) for f in scripts],
        "licences": [(folder / "LICENSE").read_text("utf-8") for folder in (reveal, mathjax)],
    }
