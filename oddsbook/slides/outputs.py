"""A cell's code or output as HTML, cut down to the part that a slide asks for."""

import re
import textwrap
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers.errors import listing
from oddsbook.errors import UserError
from oddsbook.running.inline import true_minus
from oddsbook.slides.chapter import plain_text

Grid = list[list[str]]
_SERIES_FOOTER = re.compile(r"\n(Name: .*, )?dtype: \w+\Z")


def code_html(code: str, options: dict[str, Any]) -> str:
    """Show a cell's code."""
    code = textwrap.dedent(_lines(code, options))
    return _listing(code, highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)), "code")


def output_html(outputs: list[Any], options: dict[str, Any]) -> str:
    """Show a data frame as a table and the rest as text, unless the options choose a part."""
    if not outputs:
        raise UserError("this cell shows nothing. {code} would show its code.")
    if any("image/png" in output.get("data", {}) for output in outputs):
        raise UserError("this cell draws a figure. Name it with {figure}.")
    rich = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    page = BeautifulSoup(rich, "html.parser")
    if options.get("picture"):
        if not page.img:
            raise UserError("this cell's output holds no picture.")
        return figure_html(str(page.img["src"]), str(page.img["alt"]))
    is_cut = bool(options.keys() & {"rows", "columns", "index"})
    if is_cut and (not page.table or "lines" in options):
        raise UserError("a table takes :rows: and :columns:, and printed text takes :lines:.")
    if page.table and (is_cut or not (options or page.select(".fit"))):
        return _table_html(page.table, options)
    text = _lines(_SERIES_FOOTER.sub("", "".join(map(plain_text, outputs))), options)
    return _listing(text, escape(text), "output")


def figure_html(source: str, alt: str) -> str:
    """Show a picture as large as fits."""
    return f'<img class="figure" src="{escape(source)}" alt="{escape(alt)}">'


def _listing(text: str, html: str, kind: str) -> str:
    width = max(map(len, text.split("\n")))
    return f'<pre class="{kind}" style="--columns: {width}">{html}</pre>'


def _lines(text: str, options: dict[str, Any]) -> str:
    lines = text.rstrip().split("\n")
    span = re.fullmatch(r"(\d+)(?:-(\d+))?", str(options.get("lines", f"1-{len(lines)}")))
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
    if not 1 <= first <= last <= len(lines):
        raise UserError(f":lines: is a range such as 2-3, and here there are {len(lines)} lines.")
    return "\n".join(lines[first - 1 : last])


def _table_html(table: Tag, options: dict[str, Any]) -> str:
    head, body = _grid(table.select("thead tr")), _grid(table.select("tbody tr"))
    labels = len(table.select("tbody tr:first-child th"))
    headings = head[:-1] if len(head) > 1 and not any(head[-1][labels:]) else head
    columns = [[row[place] for row in headings] for place in range(labels, len(head[0]))]
    if headings is not head:  # pandas gives the index's name a row
        names = head.pop()[:labels]
        if name := head[-1][labels - 1]:
            head[-1][labels:] = [_titled(name, each) for each in head[-1][labels:]]
        head[-1][:labels] = names
    places = [labels + place for place in _chosen(columns, options, "columns")]
    counts_rows = [row[:labels] for row in [head[-1], *body]] == [
        [str(number)] for number in ["", *range(len(body))]
    ]
    if options.get("index", not counts_rows):
        places = [*range(labels), *places]
    rows = [body[place] for place in _chosen(body, options, "rows")]
    # A column of words is set to the left, and one of numbers to the right.
    is_word = {p: any(row[p][:1].isalpha() and row[p] != "NaN" for row in rows) for p in places}

    def line(row: list[str], tag: str) -> str:
        cells = (
            f'<{tag} class="{"word" if is_word[p] else "number"}">'
            f"{escape(true_minus(row[p]))}</{tag}>"
            for p in places
        )
        return f"<tr>{''.join(cells)}</tr>"

    top, rest = "".join(line(r, "th") for r in head), "".join(line(r, "td") for r in rows)
    return f"<table><thead>{top}</thead><tbody>{rest}</tbody></table>"


def _titled(name: str, level: str) -> str:
    """Name the variable in a heading such as 1 or yes, which says nothing alone."""
    speaks = level[:1].isalpha() and level.lower() not in ("yes", "no", "true", "false")
    return level if speaks else f"{name}: {level}"


def _grid(rows: list[Tag]) -> Grid:
    """Read a table's texts, repeating each across the rows and columns that it spans."""
    grid: Grid = [[] for _ in rows]
    for place, row in enumerate(rows):
        for cell in row.select("th, td"):
            down, across = (int(str(cell.get(span, "1"))) for span in ("rowspan", "colspan"))
            for below in grid[place : place + down]:
                below += [cell.get_text().strip()] * across
    return grid


def _chosen(texts: Grid, options: dict[str, Any], option: str) -> list[int]:
    """Find the rows or columns that an option lists, by a text in them or by position from 0."""
    wanted = options.get(option, [*range(len(texts))])
    places = []
    for each in wanted if isinstance(wanted, list) else [wanted]:
        if isinstance(each, bool):
            raise UserError(f"put words such as yes, no and True in quotes in :{option}:.")
        found = [p for p, text in enumerate(texts) if each == p or each in text]
        if not found:
            known = listing([text[0 if option == "rows" else -1] for text in texts])
            raise UserError(f"{each!r} is not among this table's {option}, which are {known}.")
        places += found
    if not places:
        raise UserError(f":{option}: lists nothing.")
    return places
