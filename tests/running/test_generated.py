"""The text that is generated for the book's pages."""

import pytest

import helpers
from helpers import datasets
from oddsbook.errors import UserError
from oddsbook.running.docstrings import entry
from oddsbook.running.generated import expand
from tests.real_book import BOOK


def test_the_data_page_has_every_data_set():
    lines = expand("<!-- generated: data -->", BOOK).splitlines()
    assert [line[3:] for line in lines if line.startswith("## ")] == datasets.names()


def test_the_reference_has_every_public_name():
    text = expand("<!-- generated: helpers -->", BOOK)
    names = {*helpers.__all__, "Fit.predict", "plots.use_theme"} - {"plots"}
    assert [name for name in names if f"# `{name}`\n" not in text] == []
    assert "# `simulation." in text and "# `remedies." in text
    assert " at 0x" not in text  # the repr of something that has no description


def test_an_unknown_marker_is_an_error():
    with pytest.raises(UserError, match="names none of data, helpers"):
        expand("<!-- generated: date -->", BOOK)


def test_a_docstring_becomes_markdown():
    def halve(x: float, *, times: int = 1) -> float:
        """Halve a number.

        Parameters
        ----------
        x : float
            The number, which
            may be negative.

        Examples
        --------
        >>> halve(3)
        1.5
        """
        return x / 2**times

    assert list(entry("halve", halve)) == [
        "### `halve`",
        "```python\nhalve(x, *, times=1)\n```",
        "Halve a number.",
        "*Parameters*",
        "- `x` (float): The number, which may be negative.",
        "*Examples*",
        "```pycon\n>>> halve(3)\n1.5\n```",
    ]
