"""Catch what a question's exhibit prints and draws, for a notebook or for an export."""

import base64
import contextlib
import html
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest import mock

import matplotlib as mpl
import matplotlib.pyplot as plt

from helpers.errors import DataError


@dataclass(frozen=True)
class Exhibit:
    """What the cell printed, and the figure that it drew, if any, with its description."""

    text: str
    png: bytes | None
    alt: str


def show_exhibit(program: str) -> None:
    """Show an exhibit in a notebook. `program` sees none of your variables, and changes none."""
    from IPython.display import display

    exhibit = catch_exhibit(lambda names: exec(program, names))
    if exhibit.text:
        print(exhibit.text)
    if exhibit.png:
        source = f"data:image/png;base64,{base64.b64encode(exhibit.png).decode()}"
        picture = f'<img alt="{html.escape(exhibit.alt)}" src="{source}">'
        display({"text/html": picture, "text/plain": exhibit.alt}, raw=True)


def catch_exhibit(run: Callable[[dict[str, Any]], object]) -> Exhibit:
    """Call `run` with an empty namespace, and leave matplotlib's figures and settings as they were.

    Examples
    --------
    >>> catch_exhibit(lambda names: print("odds ratio 1.8"))
    Exhibit(text='odds ratio 1.8', png=None, alt='')
    """
    # A notebook's first figure turns on the showing of figures, which rc_context would undo.
    plt.close(plt.figure())
    earlier = set(plt.get_fignums())
    names: dict[str, Any] = {}
    with (
        mpl.rc_context(),
        mock.patch.object(plt, "show"),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        try:
            run(names)
            png = _picture(sorted(set(plt.get_fignums()) - earlier))
        finally:
            for number in set(plt.get_fignums()) - earlier:
                plt.close(number)
    text, alt = printed.getvalue().rstrip().lstrip("\n"), names.get("alt")
    if png is None:
        if not text:
            raise DataError("the exhibit shows nothing. Use print, or draw a figure with pyplot.")
        return Exhibit(text, None, "")
    if not isinstance(alt, str) or not alt.strip():
        raise DataError('the exhibit draws a figure, so it must describe it: alt = "...".')
    return Exhibit(text, png, " ".join(alt.split()))


def _picture(figures: list[int]) -> bytes | None:
    if not figures:
        return None
    if len(figures) > 1:
        raise DataError(f"the exhibit draws {len(figures)} figures. Give each a cell of its own.")
    png = io.BytesIO()
    try:
        plt.figure(figures[0]).savefig(png, format="png", bbox_inches="tight")
    except ValueError as error:  # such as a label with faulty maths
        raise DataError(f"the exhibit has a figure that cannot be drawn. {error}") from None
    return png.getvalue()
