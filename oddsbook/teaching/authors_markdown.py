"""The Markdown of slides and exports, read so that nothing an author wrote is silently lost."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.dollarmath import dollarmath_plugin

from oddsbook.errors import UserError

_MATHS = re.compile(r"(?<![\\\d])\$(?=\S)[^$\n]*(?<=\S)\$(?!\d)")
_BAR = re.compile(r"(?<!\\)\|")
_RULE_OF_A_TABLE = re.compile(r"(?=.*\|)[ >|:]*-[ |:-]*")


def authors_markdown() -> MarkdownIt:
    """Make a parser with tables and maths, in which HTML is text and "$5 and $10" is two prices."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.core.ruler.before("block", "bars_in_maths", _protect_bars)
    parser.core.ruler.after("block", "extra_cells", _refuse_extra_cells)
    return parser


def _protect_bars(state: StateCore) -> None:
    """Keep the bar of $P(y|x)$ from ending a table's cell."""

    def protected(passage: str) -> str:
        if not any(map(_RULE_OF_A_TABLE.fullmatch, passage.split("\n"))):
            return passage
        return _MATHS.sub(lambda maths: _BAR.sub(r"\\vert{}", maths[0]), passage)

    state.src = "\n\n".join(map(protected, state.src.split("\n\n")))


def _refuse_extra_cells(state: StateCore) -> None:
    lines, columns = state.src.split("\n"), 0
    for token in state.tokens:
        if token.type == "tr_open" and token.map:
            row = lines[token.map[0]].lstrip(" >").rstrip()
            cells = len(_BAR.split(row.removeprefix("|").removesuffix("|")))
            if cells > (columns := columns or cells):
                raise UserError(
                    f"the row {row!r} has more cells than its table's heading. "
                    "Within a cell, write a bar as \\|."
                )
        elif token.type == "table_close":
            columns = 0
