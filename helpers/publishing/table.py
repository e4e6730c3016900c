"""Models side by side."""

from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path

import pandas as pd

from helpers.errors import DataError
from helpers.publishing import typesetting
from helpers.publishing.cells import Estimate, written
from helpers.publishing.entries import NO_SECTION, Entry, FitEntries
from helpers.publishing.grid import Grid, GridRow, TableLine, one_line
from helpers.publishing.naming import Name
from helpers.publishing.notes import product_note, table_notes
from helpers.publishing.word import WORD_LINE, write_word

MOST_OUTCOME_COLUMNS = 5
LABEL_ROOM = 28  # the characters of a line that the numbers leave to the labels and the gaps


class ModelTable:
    """A table from `model_table`. It shows itself in a notebook, and `plots.forest` draws it.

    Attributes
    ----------
    columns : list of str
        The models or, for one model with several equations, its outcomes.
    """

    def __init__(
        self, readers: Mapping[str, FitEntries], title: str, digits: int, p_values: bool
    ) -> None:
        first = next(iter(readers.values()))
        self.measure, self.level = first.measure, first.level
        self._title, self._digits, self._p_values = title, digits, p_values
        self._notes = table_notes(readers)
        self.product_note = next(filter(None, map(product_note, readers.values())), "")
        self._statistics = [_statistics(reader) for reader in readers.values()]
        self._entries = [(j, entry) for j, one in enumerate(readers.values()) for entry in one]
        self._entries.sort(key=lambda pair: pair[1].rank)
        self.columns = list(readers)
        sections = list(dict.fromkeys(entry.section for _, entry in self._entries))
        are_levels = all(isinstance(section.key, tuple) for section in sections)
        if len(readers) == 1 and are_levels and 1 < len(sections) <= MOST_OUTCOME_COLUMNS:
            self.columns = [section.text for section in sections]
            self._entries = [
                (sections.index(entry.section), entry._replace(section=NO_SECTION))
                for _, entry in self._entries
            ]

    def __repr__(self) -> str:
        return typesetting.plain_text(self._grid())

    def _repr_html_(self) -> str:
        return self.to_html()

    def to_frame(self) -> pd.DataFrame:
        """Give the numbers unrounded: `column, section, term, level, estimate, low, high, p`."""
        rows = [
            (self.columns[j], e.section.text, e.heading.text, e.row.text if e.row else "", *e.cell)
            for j, e in self._entries
            if not e.cell.is_reference
        ]
        return pd.DataFrame(rows, columns=["column", "section", "term", "level", *Estimate._fields])

    def to_html(self) -> str:
        """Give the table as HTML, to put inside a page."""
        return typesetting.html_fragment(self._grid())

    def to_latex(self) -> str:
        """Give the table as LaTeX, which needs the packages array, booktabs and longtable."""
        _require("pylatexenc", "pylatexenc")
        return typesetting.latex_fragment(self._grid(typesetting.LATEX_LINE))

    def save(self, path: str | Path) -> None:
        """Write the table to a .docx, .tex or .html file, replacing any of that name."""
        path = Path(path)
        if (ending := path.suffix.lower()) == ".docx":
            _require("docx", "python-docx")
            write_word(self._grid(), path)
        elif ending == ".tex":
            path.write_text(self.to_latex(), encoding="utf-8")
        elif ending == ".html":
            path.write_text(typesetting.html_page(self._grid()), encoding="utf-8")
        else:
            raise DataError(
                f"End the file's name in .docx, .tex or .html, not as in {path.name!r}."
            )

    def words(self, cell: Estimate) -> list[str]:
        """Write one cell's estimate and interval as this table does."""
        return cell.words(self._digits, is_ratio=self.measure.is_ratio)

    def lines(self, *, comparisons_only: bool = False) -> Iterator[TableLine]:
        """Go down the table, or only through the rows that compare people."""
        entries = [e for e in self._entries if e[1].kind == "comparison" or not comparisons_only]
        sections = _grouped(entries, "section")
        for section, in_section in sorted(sections, key=lambda pair: pair[0] != NO_SECTION):
            if section != NO_SECTION:
                yield TableLine(one_line(section.text), 0, {})
            for heading, in_block in _grouped(in_section, "heading"):
                rows = _grouped(in_block, "row")
                cells = {j: entry.cell for j, entry in in_block if entry.row is None}
                yield TableLine(one_line(heading.text), 1, cells)
                for row, in_row in rows:
                    if row is not None:
                        yield TableLine(one_line(row.text), 2, {j: e.cell for j, e in in_row})

    def _grid(self, room: int = WORD_LINE) -> Grid:
        lines, places = list(self.lines()), range(len(self.columns))
        words = [
            [self.words(line.cells[j]) if j in line.cells else [] for j in places] for line in lines
        ]
        width = sum(max((len(" ".join(row[j])) for row in words), default=0) for j in places)
        rows: list[GridRow] = []
        for line, parts in zip(lines, words, strict=True):
            texts = [[" ".join(part) for part in parts]]
            if width + LABEL_ROOM > room:  # each interval goes under its estimate
                texts = [["".join(part[k : k + 1]) for part in parts] for k in (0, 1)]
            if self._p_values:
                texts.append([line.cells.get(j, Estimate()).p_words() for j in places])
            top, below = texts[0], [cells for cells in texts[1:] if any(cells)]
            tied, ruled = bool(below) or not line.cells, not rows or line.depth == 0
            rows.append(GridRow(line.label, top, line.depth, ruled, tied))
            rows += [GridRow("", cells, tied=cells is not below[-1]) for cells in below]
        found = {name: text for one in self._statistics for name, text in one.items()}
        names = sorted(found, key=lambda name: "." in found[name])  # the counts come first
        for name in names:
            cells = [one.get(name, "") for one in self._statistics]
            cells += [""] * (len(places) - len(cells))
            rows.append(GridRow(name, cells, ruled=name == names[0], tied=True))
        columns, note = [one_line(name) for name in self.columns], one_line(" ".join(self._notes))
        return Grid(one_line(self._title), columns, rows, note)


def _require(module: str, package: str) -> None:
    """Name the package, since ``pip install docx`` would fetch another, which does not work."""
    if find_spec(module) is None:
        raise ImportError(f"This format needs another library. Run: %pip install {package}")


def _grouped(entries: list[tuple[int, Entry]], part: str) -> list[tuple[Name, list]]:
    """Gather the entries whose section, heading or row has the same key, in order of appearance."""
    groups: dict[object, tuple[Name, list]] = {}
    for pair in entries:
        name = getattr(pair[1], part)
        groups.setdefault(name and (name.key,), (name, []))[1].append(pair)
    return list(groups.values())


def _statistics(reader: FitEntries) -> dict[str, str]:
    (name, n), *rest = reader.facts.statistics.items()
    dropped = [("Dropped as incomplete", count)] if (count := reader.fit.design.dropped) else []
    return {
        name: written(value, 0 if isinstance(value, Integral) else 1 if abs(value) > 1 else 3)
        for name, value in [(name, n), *dropped, *rest]
    }
