"""Estimates with their intervals, one under another."""

import textwrap
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from helpers.errors import DataError
from helpers.plots.categories import category_colour
from helpers.plots.theme import COLOURS, GUIDE, MARKERS, axes, literal, require_columns
from helpers.publishing.choices import model_table
from helpers.publishing.table import ModelTable

# The columns that can say what a row of a table of estimates is about.
_NAMING_COLUMNS = ["term", "variable", "contrast", "group", "outcome"]
_FOREST_TEXT: dict[str, Any] = {"fontsize": 10, "parse_math": False}


def intervals(
    table: pd.DataFrame,
    reference: float | None = None,
    log: bool = False,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw each row's estimate and confidence interval, one under another.

    Parameters
    ----------
    table : DataFrame
        Any table with `estimate`, `low` and `high`, such as ``fit.odds_ratios()``. Rows are named
        by `term`, `variable`, `contrast`, `group` and `outcome` or, without those, by the index.
    reference : float, optional
        Where to draw a line for "no effect": 0 for differences, 1 for ratios.
    log : bool
        Use a log scale, on which a ratio and its reciprocal are equally far from 1.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Examples
    --------
    >>> from helpers import fit_logit, load
    >>> fit = fit_logit("death ~ defendant_white + victim_white", load("death_penalty"))
    >>> intervals(fit.odds_ratios(), reference=1, log=True).get_xscale()
    'log'
    """
    require_columns(table, ["estimate", "low", "high"], "fit.odds_ratios or a table like it")
    if log and ((table["estimate"] <= 0) | (table["low"] < 0)).any():
        raise DataError("A log scale is for ratios, but this table has values of zero or less.")
    ax = axes(ax, height=max(1.8, 0.9 + 0.42 * len(table)))
    rows = np.arange(len(table))
    _estimates(ax, table, rows, log, COLOURS["blue"], "o")
    _scale(ax, reference, log)
    ax.set_yticks(rows, _row_names(table), parse_math=False)
    ax.set(xlabel="Estimate (log scale)" if log else "Estimate", ylim=(len(table) - 0.5, -0.5))
    return ax


def forest(table: ModelTable | Any, *, ax: Axes | None = None) -> Axes:
    """Draw a table's estimates as a forest plot, with its labels, reference rows and numbers.

    Intercepts, thresholds and the columns of a spline are left out, since they compare nobody.

    Parameters
    ----------
    table : ModelTable or Fit
        From `model_table`, which chooses the measure, the variables and the labels. Several models
        or outcomes get a marker each. A fit by itself gives its odds ratios.
    ax : Axes, optional
        Where to draw. By default, a new figure that is large enough for the text.

    Examples
    --------
    >>> from helpers import fit_logit, load
    >>> ax = forest(fit_logit("worked ~ wife_college + age", load("mroz")))
    >>> [label.get_text().strip() for label in ax.get_yticklabels()]
    ['Wife college', 'no', 'yes', 'Age']
    """
    if not isinstance(table, ModelTable):
        table = model_table(table, "odds_ratios")
    names, points = _forest_rows(table)
    if points.empty:
        raise DataError("This table has no comparison to draw. Try show='marginal_effects'.")
    bottom, is_ratio = points["y"].max() + 0.7, table.measure.is_ratio
    note = textwrap.wrap(table.product_note, 44)
    if ax is None:
        letters = max(len(line) for _, text, _ in names for line in text.splitlines())
        width = max(6, 2.2 + 0.075 * (letters + points["text"].str.len().max()))
        size = (width, 0.9 + 0.22 * (bottom + len(table.columns) + len(note)))
        ax = plt.subplots(figsize=size, layout="constrained")[1]
    keys = []
    for j, rows in points.dropna(subset="estimate").groupby("column"):
        look = category_colour(j), MARKERS[j % len(MARKERS)]
        keys.append((_estimates(ax, rows, rows["y"].to_numpy(), is_ratio, *look), table.columns[j]))
    references = points["y"][points["estimate"].isna()]
    hollow: dict[str, Any] = {"color": COLOURS["grey"], "markerfacecolor": "white", "zorder": 3}
    ax.plot([int(is_ratio)] * len(references), references, "o", **hollow)
    _scale(ax, int(is_ratio), is_ratio)
    _write_names(ax, names)
    numbers = ax.secondary_yaxis("right")
    numbers.set_yticks(points["y"].tolist(), points["text"].tolist(), **_FOREST_TEXT)
    for side in (ax, numbers):
        side.tick_params(axis="y", length=0)
        side.spines[["left", "right", "top"]].set_visible(False)
    title = (
        table.measure.axis + f"\nwith {table.level * 100:g}% interval" + is_ratio * ", log scale"
    )
    ax.set_xlabel("\n".join([title, "", *note]).rstrip(), fontsize=10)
    ax.tick_params(axis="x", labelsize=10)
    ax.set_ylim(bottom, -0.7)
    if len(table.columns) > 1:
        lines, labels = [line for line, _ in keys], [literal(name) for _, name in keys]
        ax.legend(
            lines, labels, loc="lower left", bbox_to_anchor=(0, 1), fontsize=10, frameon=False
        )
    return ax


def _forest_rows(table: ModelTable) -> tuple[list[tuple[float, str, str]], pd.DataFrame]:
    """Give each name its height and weight, and each estimate or reference a line of its own."""
    names, points, y = [], [], 0.0
    for line in table.lines(comparisons_only=True):
        cells = line.cells
        if cells and all(cell.is_reference for cell in cells.values()):
            cells = dict([next(iter(cells.items()))])
        indent = "    " * (line.depth == 2)
        text = textwrap.fill(line.label, 30, initial_indent=indent, subsequent_indent=indent)
        extra = max(text.count("\n") + 1 - max(len(cells), 1), 0)
        height = max(len(cells), 1) + extra
        y += 0.3 * (line.depth < 2 and y > 0)
        weight = "bold" if line.depth == 0 else "normal"
        names.append((y + (height - 1) / 2, text, weight))
        for place, (column, cell) in enumerate(cells.items()):
            words = " ".join(table.words(cell))
            points.append(
                (y + extra / 2 + place, column, cell.estimate, cell.low, cell.high, words)
            )
        y += height + 0.25 * (len(cells) > 1)
    return names, pd.DataFrame(points, columns=["y", "column", "estimate", "low", "high", "text"])


def _write_names(ax: Axes, names: list[tuple[float, str, str]]) -> None:
    """Use tick labels, for which a layout leaves room, but line up their left ends."""
    places, texts, weights = zip(*names, strict=True)
    ax.set_yticks(places, texts, ha="left", **_FOREST_TEXT)
    labels = ax.get_yticklabels()
    for label, weight in zip(labels, weights, strict=True):
        label.set_fontweight(weight)
    widest = max(label.get_window_extent().width for label in labels) * 72 / ax.figure.dpi
    ax.tick_params(axis="y", pad=widest + 8)


def _estimates(
    ax: Axes, table: pd.DataFrame, rows: np.ndarray, log: bool, colour: str, marker: str
) -> Line2D:
    """Draw points and intervals. One without a limit runs to the edge and ends in an arrowhead."""
    if log:
        ax.set_xscale("log")
    (line,) = ax.plot(table["estimate"], rows, marker, color=colour, zorder=3)
    ends = table[["low", "high"]].to_numpy(dtype=float)
    unlimited = np.isinf(ends) | (log & (ends == 0))
    estimates = table[["estimate"]].to_numpy(dtype=float)
    ax.hlines(rows, *np.where(unlimited, estimates, ends).T, color=colour, linestyle="-")
    arrow = {"arrowstyle": "->", "color": colour, "linewidth": 2, "shrinkA": 0}
    for row, side in np.argwhere(unlimited):
        start, edge = (estimates[row, 0], rows[row]), (side, rows[row])
        ax.annotate("", edge, start, ax.get_yaxis_transform(), "data", arrowprops=arrow)
    return line


def _scale(ax: Axes, reference: float | None, log: bool) -> None:
    if reference is not None:
        ax.axvline(reference, **GUIDE)
    ax.grid(False, axis="y")
    if log:
        _plain_log_ticks(ax)
    else:  # long row names leave little room for ticks
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _row_names(table: pd.DataFrame) -> list[str]:
    present = [column for column in _NAMING_COLUMNS if column in table]
    telling = [column for column in present if table[column].nunique() > 1]
    if not telling and (len(table) > 1 or not present):
        return [str(label) for label in table.index]
    parts = table[telling or present[:1]].to_numpy()
    return [", ".join(str(part) for part in row if part != "slope") for row in parts]


def _plain_log_ticks(ax: Axes) -> None:
    """Mark a log axis with numbers such as 0.5, 1 and 2, not with powers of ten."""
    low, high = ax.get_xlim()
    if high / low < 6:
        ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    else:
        ax.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if high / low < 500 else (1,), numticks=8)
        )
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_locator(NullLocator())
