"""A deck's Markdown as HTML, with its values filled in and its own pictures embedded."""

import base64
import math
import mimetypes
import re
from html import escape
from urllib.parse import unquote

from markdown_it.token import Token

from helpers.scales import inv_logit, logit, odds
from oddsbook.errors import UserError
from oddsbook.running.blocks import Block
from oddsbook.running.evaluation import page_text
from oddsbook.running.inline import fill_roles, true_minus
from oddsbook.slides.chapter import ChapterResults
from oddsbook.slides.deck import Deck
from oddsbook.slides.outputs import figure_html
from oddsbook.teaching.authors_markdown import authors_markdown
from oddsbook.teaching.set_prose import prose_of

MOST_PICTURE_MB = 10
_CALCULATOR = {f.__name__: f for f in (math.exp, math.log, math.sqrt, odds, logit, inv_logit)}
# A value waits between two private characters while the Markdown around it is parsed.
_WAITING = re.compile("\ue000(\\d+)\ue001")
# Markup that is still there after rendering, and so was not understood.
_LEFTOVERS = {
    r"\{(eval|calc|cite:.)\}": "a role needs a backtick on each side, as in {eval}`label`.",
    r"!\[.*\]\(": "put a file name that has spaces in angle brackets: ![A map](<my map.png>).",
    r"\[\^": "a slide has no footnotes, and a link is written [words](address).",
}


class DeckProse:
    """Renders the text of one deck."""

    def __init__(self, deck: Deck, results: ChapterResults) -> None:
        self._deck, self._results = deck, results
        self._values: list[str] = []
        self._markdown = authors_markdown().enable("smartquotes")
        self._markdown.options["typographer"] = True
        for kind in ("math_inline", "math_inline_double", "math_block"):
            self._markdown.add_render_rule(kind, lambda _, tokens, i, *__: self._maths(tokens[i]))
        self._markdown.add_render_rule("image", lambda _, tokens, i, *__: self._picture(tokens[i]))

    def html(self, block: Block) -> str:
        """Render a paragraph, list, table or heading."""
        try:
            text = prose_of(block)
        except ValueError as error:
            raise UserError(f"{self._deck.path}, {error}") from None
        text = fill_roles(text, block.line, self._role, everywhere=True)
        try:
            rendered = self._markdown.render(text)
            _refuse_leftovers(block, rendered)
        except UserError as error:
            raise self._deck.fault(block.line, str(error)) from None
        return _WAITING.sub(lambda match: escape(self._values[int(match[1])]), rendered)

    def _role(self, role: str, content: str, line: int) -> str:
        try:
            if role not in ("eval", "calc"):
                raise UserError(f"a deck has no role {{{role}}}. It has eval, calc and cite.")
            value = self._results.value(content) if role == "eval" else _calculated(content)
        except UserError as error:
            raise self._deck.fault(line, str(error)) from None
        self._values.append(value)
        return f"\ue000{len(self._values) - 1}\ue001"

    def _maths(self, token: Token) -> str:
        bare = re.sub(r"\\.", "", token.content)
        if bare.count("{") != bare.count("}"):  # MathJax would not see where the maths ends
            raise UserError("a brace in this maths has no partner.")
        tex = _WAITING.sub(lambda match: _as_tex(self._values[int(match[1])]), token.content)
        if token.type == "math_inline":
            return rf'<span class="math">\({escape(tex)}\)</span>'
        return rf'<div class="math block">\[{escape(tex)}\]</div>'

    def _picture(self, token: Token) -> str:
        name = unquote(str(token.attrs["src"]))
        file, kind = self._deck.path.parent / name, mimetypes.guess_type(name)[0] or ""
        if not (kind.startswith("image/") and file.is_file()):
            raise UserError(f"{name} is not a picture beside the deck. Save it there.")
        if file.stat().st_size > MOST_PICTURE_MB * 2**20:
            raise UserError(f"{name} is larger than the limit of {MOST_PICTURE_MB} MB.")
        if not token.content.strip():
            raise UserError(f"say what the picture shows, as in ![A map of the wells]({name}).")
        data = base64.b64encode(file.read_bytes()).decode()
        return figure_html(f"data:{kind};base64,{data}", token.content)


def _refuse_leftovers(block: Block, rendered: str) -> None:
    if "hr" in block.syntax or (block.kind == "heading" and "\n" in block.source):
        raise UserError("remove this line of dashes. A ## heading starts each slide.")
    if "definition" in block.syntax:
        raise UserError(_LEFTOVERS[r"\[\^"])
    words = re.sub('(?s)<(code|pre).*?</\\1>|<(span|div) class="math.*?</\\2>', "", rendered)
    for pattern, advice in _LEFTOVERS.items():
        if re.search(pattern, words):
            raise UserError(advice)


def _calculated(expression: str) -> str:
    try:
        return true_minus(page_text(expression, dict(_CALCULATOR)))
    except Exception as error:
        raise UserError(f"{{calc}}`{expression}` failed: {error}") from None


def _as_tex(text: str) -> str:
    """Keep a per cent sign from starting a comment, and a comma from spacing a number's digits."""
    return re.sub(r"(?<=\d),(?=\d)", "{,}", re.sub(r"[%&#$_{}]", r"\\\g<0>", text))
