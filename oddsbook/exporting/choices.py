"""Take a choice's options out of its task, and see whether they may be shuffled."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import replace

from markdown_it.tree import SyntaxTreeNode

from oddsbook.errors import UserError
from oddsbook.exporting.safe_html import PROSE
from oddsbook.teaching.problem_set import Cell

_OPTION = re.compile(r" *[-*+] +\*\*\(?(\w+)[.)]\*\*\s+([^\n]*)(.*)", re.DOTALL)
_CODE_OR_MATHS = re.compile(r"\\.|(`+).+?\1|\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
# "@" stands for any of the letters. "The answer is a ratio" names no option, and nor does "a bit".
_REFERENCE = r"""
      \*\(?@[.)]?\*
    | (?<!\w)\(@\)
    | \b(?:option|choice|answer|statement)s?\s+(?:is\s+)?["'“‘]?
      (?:(?!a\s)@\b|a\s+(?:and|or|nor|is|has|was|would)\b)
    | \b@,?\s+(?:and|or|nor)\s+(?!a\s)@\b
    | \b(?:all|any|both|either|neither|none|one|two)\s+of\s+the\s+(?:above|below|preceding)
    | \b(?:first|second|third|fourth|fifth|last|previous|next)\s+(?:\w+\s+)?(?:option|answer)s?\b
    | \b(?:option|choice|answer)s?\s+(?:above|below)\s*[.,;]
"""


def split_options(cells: list[Cell], letters: list[str]) -> tuple[list[Cell], dict[str, str]]:
    """Give the task without its list of options, and each option's Markdown by its letter.

    A task whose options are not a list of ``**a.** Text`` comes back whole, with no options.
    """
    for place, cell in reversed(list(enumerate(cells))):
        if cell.is_code:
            continue
        lines = cell.text.split("\n")
        for node in reversed(SyntaxTreeNode(PROSE.parse(cell.text)).children):
            if node.type != "bullet_list":
                continue
            items = [_OPTION.fullmatch("\n".join(lines[_span(item)])) for item in node.children]
            options = {m[1]: (m[2] + textwrap.dedent(m[3])).strip() for m in items if m}
            if all(items) and options.keys() > set(letters):
                extra = min(options.keys() - letters)
                raise UserError(f"it lists an option {extra}, which its Choice must name too.")
            if len(items) == len(letters) and sorted(options) == sorted(letters):
                lines[_span(node)] = [""]
                rest = replace(cell, text="\n".join(lines))
                return [*cells[:place], rest, *cells[place + 1 :]], options
    return cells, {}


def refers_to_options(texts: Iterable[str], letters: list[str]) -> bool:
    """Say whether any of these texts names an option by its letter or by its place."""
    letter = f"(?:{'|'.join(map(re.escape, letters))})"
    reference = re.compile(_REFERENCE.replace("@", letter), re.VERBOSE | re.IGNORECASE)
    return any(reference.search(_CODE_OR_MATHS.sub("_", text)) for text in texts)


def _span(node: SyntaxTreeNode) -> slice:
    return slice(*node.map or (0, 0))
