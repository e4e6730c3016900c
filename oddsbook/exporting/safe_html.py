r"""Turn an author's Markdown into HTML that a platform or a printer can show as it is.

Raw HTML stays text. Maths is left as ``\(...\)`` for MathJax, and styles are written on the
elements, since an imported question brings no style sheet.
"""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from oddsbook.errors import UserError
from oddsbook.running.inline import true_minus
from oddsbook.teaching.authors_markdown import authors_markdown

_CELL = "border-bottom: 1px solid #999; padding: 0.2em 0.7em"
_LISTING = "background-color: #f4f4f4; color: #111; padding: 0.5em 0.7em; overflow: auto"
# MathJax looks for its delimiters within one element, so a span takes these apart.
_LIKE_A_DELIMITER = re.compile(r"\$(?=\$)|\\(?=[(\[])")
_BEYOND_MATHS = re.compile(r"\\(href|require|style|class|cssId)(?![A-Za-z])")
_ATTACHED = re.compile(r'(?<=")attached:([^"]+)')


def prose_html(markdown: str) -> str:
    """Render paragraphs, lists, tables and maths."""
    return str(PROSE.render(markdown))


def phrase_html(markdown: str) -> str:
    """Render a passage, with no paragraph around it if it is only one."""
    rendered = prose_html(markdown).strip()
    lone = re.fullmatch(r"<p>((?:(?!</p>).)*)</p>", rendered, re.DOTALL)
    return lone[1] if lone else rendered


def line_html(text: str) -> str:
    """Render the code and maths of a title, a message or a rubric. The rest stays text."""
    return str(_LINE.renderInline(text))


def listing_html(text: str) -> str:
    """Show code or printed output."""
    return f'<pre style="{_LISTING}">{escape(text.rstrip())}</pre>\n'


def list_html(items: Sequence[str]) -> str:
    """Make a list of some pieces of HTML."""
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def file_link(name: str) -> str:
    """Link to an attached file. `with_addresses` says where it is."""
    return f'<a href="attached:{name}">{name}</a>'


def picture_html(name: str, alt: str, width: int) -> str:
    """Show an attached picture."""
    return (
        f'<p><img src="attached:{name}" alt="{escape(alt)}" width="{width}" '
        'style="max-width: 100%; height: auto"></p>\n'
    )


def with_addresses(html: str, address: Callable[[str], str]) -> str:
    """Point each link to an attached file at the address that its name has in some format."""
    return _ATTACHED.sub(lambda match: address(match[1]), html)


def _text(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return _LIKE_A_DELIMITER.sub(r"<span>\g<0></span>", escape(true_minus(tokens[at].content)))


def _maths(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    token = tokens[at]
    tex = escape(token.content.strip())
    if _BEYOND_MATHS.search(tex):
        return f"<code>{tex}</code>"
    if token.type == "math_inline":
        return rf"\({tex}\)"
    # Canvas does not look for \[, so a displayed formula is an inline one on a line of its own.
    shown = rf'<span style="display: block; text-align: center">\(\displaystyle {tex}\)</span>'
    return f"<p>{shown}</p>\n" if token.block else shown


def _listing(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return listing_html(tokens[at].content)


def _cell(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    tag, alignment = tokens[at].tag, tokens[at].attrs.get("style", "text-align:left")
    scope = ' scope="col"' if tag == "th" else ""
    return f'<{tag}{scope} style="{_CELL}; {alignment}">'


def _link(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """Keep only the words of a link to another file, which would lead nowhere."""
    address = str(tokens[at].attrs["href"])
    return f'<a href="{escape(address)}">' if re.match("https?://", address) else "<a>"


def _image(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    raise UserError(
        f"it shows the picture {tokens[at].attrs['src']!r:.60}, which an export cannot carry. "
        "Draw the picture in a cell tagged exhibit."
    )


PROSE = authors_markdown()
_LINE = (
    MarkdownIt("zero")
    .enable(["backticks", "escape"])
    .use(dollarmath_plugin, allow_space=False, allow_digits=False)
)
_RULES: dict[str, Callable[..., str]] = {
    "text": _text,
    "math_inline": _maths,
    "math_inline_double": _maths,
    "math_block": _maths,
    "fence": _listing,
    "code_block": _listing,
    "table_open": lambda *_: '<table style="border-collapse: collapse; margin: 0.6em 0">\n',
    "th_open": _cell,
    "td_open": _cell,
    "link_open": _link,
    "image": _image,
}
for _name, _rule in _RULES.items():
    PROSE.add_render_rule(_name, _rule)
    _LINE.add_render_rule(_name, _rule)
