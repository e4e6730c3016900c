"""Read a deck: a Markdown file with a title, and a slide under each ``##`` heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from oddsbook.errors import UserError
from oddsbook.running.blocks import Block, read_blocks
from oddsbook.running.page import chapter_number
from oddsbook.teaching.files import read_text

MOST_SLIDES = 200
# Each directive, with the options that it takes.
DIRECTIVES = {
    "figure": set(),
    "interactive": set(),
    "output": {"rows", "columns", "index", "lines", "picture"},
    "code": {"lines"},
    "step": set(),
    "answer": set(),
    "notes": set(),
}
_CONTAINERS = ("step", "answer", "notes")


@dataclass
class Slide:
    """A heading, the blocks that the room sees, and those of the speaker's notes."""

    heading: Block
    shown: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    minutes: float = 0

    def has(self, kind: str) -> bool:
        """Say whether the room sees a directive of that kind."""
        return any(block.kind == kind for top in self.shown for block in top.walk())


@dataclass(frozen=True)
class Deck:
    """The slides in the file at `path`, of which the first is the title slide."""

    path: Path
    chapter: int
    slides: list[Slide]

    def fault(self, line: int, problem: str) -> UserError:
        """Make the error for a problem on a line."""
        return UserError(f"{self.path}:{line}: {problem}")


def bundled_decks(root: Path) -> dict[int, Path]:
    """Give the place of each of a book's decks, by its chapter's number."""
    paths = sorted(root.glob("slides/*.md"))
    return {number: path for path in paths if (number := chapter_number(path.name))}


def read_deck(path: Path) -> Deck:
    """Read a deck, whose file name starts with its chapter's number."""
    blocks = read_blocks(read_text(path, most_megabytes=1, save_as="UTF-8"), str(path))
    if (chapter := chapter_number(path.name)) is None:
        raise UserError(
            f"A deck's file name starts with its chapter's number and a hyphen. Rename {path}, "
            f"as in 04-{path.name} for chapter 4."
        )
    deck = Deck(path, chapter, [])
    _refuse_stray_comments(deck, blocks)
    for block in blocks:
        if block.kind in ("comment", "front-matter"):
            continue
        if not deck.slides and block.level != 1:
            raise deck.fault(block.line, "a deck starts with its title, as a # heading")
        if block.level in (1, 2):
            deck.slides.append(Slide(block))
        else:
            _check(deck, block)
            _add(deck, block)
    if not 1 <= len(deck.slides) <= MOST_SLIDES:
        raise deck.fault(1, f"a deck has from 1 to {MOST_SLIDES} slides, not {len(deck.slides)}")
    for slide in deck.slides:
        if slide.has("interactive") and len(slide.shown) > 1:
            raise deck.fault(slide.heading.line, "an interactive figure needs a slide to itself")
    return deck


def _refuse_stray_comments(deck: Deck, blocks: Sequence[Block]) -> None:
    """Catch a per cent sign that has wrapped to the start of a line."""
    for before, block in pairwise(blocks):
        follows_text = before.kind == "prose" and block.line == before.line + len(
            before.source.split("\n")
        )
        if follows_text and block.source.startswith("%"):
            problem = "% starts a comment. Join it to the line above, or put a blank line between"
            raise deck.fault(block.line, problem)
    for block in blocks:
        _refuse_stray_comments(deck, block.children)


def _check(deck: Deck, top: Block) -> None:
    unclosed = []  # reported last, since a heading that one has swallowed says more
    for block in top.walk():
        if block.kind in ("prose", "comment") or block.level > 2:
            continue
        if block.kind == "heading" or (block.kind in ("notes", "interactive") and block is not top):
            problem = f"this is inside the {{{top.kind}}} of line {top.line}. Close that first"
            raise deck.fault(block.line, problem)
        if not re.search(r"\n *(```+|:::+|~~~+)\Z", block.source):
            problem = (
                f"{{{block.kind}}} is never closed. Each directive ends with a line of backticks, "
                "and one that holds another starts and ends with four"
            )
            unclosed.append(deck.fault(block.line, problem))
        if block.kind not in DIRECTIVES:
            known = ", ".join(DIRECTIVES)
            raise deck.fault(block.line, f"a deck has no {{{block.kind}}}. It may use {known}")
        if unknown := block.options.keys() - DIRECTIVES[block.kind]:
            raise deck.fault(block.line, f"{{{block.kind}}} has no option :{min(unknown)}:")
        if block.kind not in _CONTAINERS and block.children:
            problem = f"{{{block.kind}}} holds no text. Close it with a line of three backticks"
            raise deck.fault(block.line, problem)
        if block.kind in ("step", "answer") and block.argument:
            raise deck.fault(block.line, f"the text of {{{block.kind}}} starts on the next line")
    if unclosed:
        raise unclosed[0]


def _add(deck: Deck, block: Block) -> None:
    slide = deck.slides[-1]
    if block.kind != "notes":
        slide.shown.append(block)
    elif re.fullmatch(r"(\d{1,3}(\.\d+)?)?", block.argument):
        slide.notes += block.children
        slide.minutes += float(block.argument or 0)
    else:
        raise deck.fault(block.line, "only a number of minutes, such as 2 or 1.5, follows {notes}")
