"""The committed notebooks are current, and each check of that can fail.

nbval compares the outputs of code cells. It passes a notebook that was never run, and does not
read prose, so the checks here cover those.
"""

import re
import subprocess
import sys

import nbformat
import pytest

from oddsbook.notebooks.convert import convert, fingerprint
from oddsbook.notebooks.generate import is_current, regenerate
from oddsbook.running.book import Book
from oddsbook.running.cache import RunCache
from tests.real_book import BOOK

REMEDY = "run: oddsbook notebooks"


def read(book, name):
    return nbformat.read(book.notebook_path(name), as_version=4)


def assert_was_run(notebook):
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), f"not run from the top; {REMEDY}"


def assert_made_from_its_page(book, name):
    made_from = read(book, name).metadata.oddsbook.source
    assert made_from == fingerprint(book, name), f"older than its page; {REMEDY}"


def assert_files_are_current(runs, name):
    fresh = convert(runs.book, runs.run(name))
    assert not fresh.faults + fresh.dangling, "\n".join(fresh.faults + fresh.dangling)
    committed = [cell.source for cell in read(runs.book, name).cells]
    assert committed == [cell.source for cell in fresh.student.cells], f"stale text; {REMEDY}"
    # A picture's bytes vary with the machine, so the notebook's outputs are left to nbval.
    for path, text in fresh.files.items():
        if path.suffix != ".ipynb":
            assert is_current(runs.book.root / path, text), f"{path} is stale; {REMEDY}"


def test_pages_and_notebooks_pair_up():
    assert sorted(path.stem for path in BOOK.root.glob("notebooks/*.ipynb")) == BOOK.names()


@pytest.mark.parametrize("name", BOOK.names())
def test_notebook_was_run_from_its_page(name):
    assert_was_run(read(BOOK, name))
    assert_made_from_its_page(BOOK, name)


@pytest.mark.parametrize("name", BOOK.names())
def test_notebook_holds_no_markup_and_nothing_that_switches_nbval_off(name):
    for cell in read(BOOK, name).cells:
        # The instructor's guide lists the source of a problem set, markup and all.
        text = re.sub(r"^````text$.*?^````$", "", cell.source, flags=re.M | re.S)
        assert not re.search(r"\{(eval|cite\S*|numref)\}`|^(```|:::)\{|NBVAL_", text, re.M)
        assert "tags" not in cell.metadata


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in BOOK.names()]
)
def test_page_runs_with_right_solutions_and_the_numbers_in_its_notebook(runs, name):
    assert_files_are_current(runs, name)


@pytest.fixture
def small_book(make_book, tmp_path):
    """A book whose one page prints a number from a data file, and quotes it."""
    data = tmp_path / "value.txt"
    data.write_text("0.57")
    code = f"value = open({str(data)!r}).read()\nprint(value)"
    book = make_book({"a": f"# A\n\n```{{code-cell}}\n{code}\n```\n\nIt is {{eval}}`value`.\n"})
    regenerate([], None, book.root)
    return book


def test_nbval_catches_a_planted_wrong_output(small_book):
    path = small_book.notebook_path("a")

    def nbval():
        command = [sys.executable, "-m", "pytest", "--nbval", "-c", "pyproject.toml", path]
        return subprocess.run(command, cwd=BOOK.root, capture_output=True, text=True).stdout

    assert "2 passed" in nbval()  # the cell that fetches the book, and the page's own
    path.write_text(path.read_text().replace("0.57", "0.58"))
    assert "Cell outputs differ" in nbval()


def test_a_notebook_that_was_never_run_is_caught(small_book):
    notebook = read(small_book, "a")
    assert_was_run(notebook)
    last = [cell for cell in notebook.cells if cell.cell_type == "code"][-1]
    last.update(execution_count=None, outputs=[])
    with pytest.raises(AssertionError, match="not run"):
        assert_was_run(notebook)


def test_a_notebook_older_than_its_page_is_caught(small_book):
    assert_made_from_its_page(small_book, "a")
    with (small_book.root / "chapters" / "a.md").open("a") as page:
        page.write("\nAn afterthought.\n")
    with pytest.raises(AssertionError, match="older than its page"):
        assert_made_from_its_page(Book(small_book.root), "a")


def test_a_number_in_the_prose_that_the_data_have_outdated_is_caught(small_book, tmp_path):
    assert_files_are_current(RunCache(small_book, small_book.root / "_build"), "a")
    (tmp_path / "value.txt").write_text("0.61")
    with pytest.raises(AssertionError, match="stale text"):
        assert_files_are_current(RunCache(small_book, tmp_path), "a")
