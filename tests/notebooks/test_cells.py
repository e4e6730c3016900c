"""The code in the pages passes ruff, and a student has every name that it uses."""

import re
import subprocess
from collections import Counter

import pytest
from ruff.__main__ import find_ruff_bin

from helpers.marking import AUTHORS_NAMES
from tests.real_book import BOOK

CODE_CELL = re.compile(r"^```\{code-cell\}[^\n]*\n(.*?)^```$", re.M | re.S)
QUOTED_PAGE = re.compile(r"^(`{4,})\w*\n.*?^\1$", re.M | re.S)
# A cell may import where it needs to, and may end with a bare value in order to show it.
NORMAL_IN_A_CELL = "E402,B015,B018,I001"
OPTIONS = re.compile(r"\A(---\n.*?^---\n|(:[^\n]*\n)+)", re.M | re.S)


def ruff(code, *options):
    command = [find_ruff_bin(), "check", "-q", "--output-format=concise", *options, "-"]
    result = subprocess.run(
        command, input=code, cwd=BOOK.root, capture_output=True, encoding="utf-8"
    )
    return result.stdout + result.stderr


def style_problems(text, ignore=NORMAL_IN_A_CELL):
    """Lint a page's cells as one program whose line numbers are the page's."""
    text = QUOTED_PAGE.sub(lambda quoted: "\n" * quoted[0].count("\n"), text)
    code = ""
    for cell in CODE_CELL.finditer(text):
        body = OPTIONS.sub("", cell[1])
        first_line = text.count("\n", 0, cell.end(1) - len(body))
        code += "\n" * (first_line - code.count("\n")) + body
    used_in_prose = re.findall(r"\{eval\}`([^`]+)`", text)
    code += "".join(f"({expression})  # noqa\n" for expression in used_in_prose)
    return ruff(code, f"--ignore={ignore}", "--config", f"builtins = {list(AUTHORS_NAMES)}")


def names_a_student_lacks(page):
    """Check the visible cells alone, then with each solution in turn."""
    visible, solutions, target = [], [], None
    for block in page.blocks:
        if block.kind == "solution-start":
            solutions.append(target := list(visible))
        elif block.kind == "solution-end":
            target = None
        elif block.kind == "code-cell" and not block.tags & {"remove-cell", "marking"}:
            (visible if target is None else target).append(block.body)
    return "".join(ruff("\n".join(cells), "--select=F821") for cells in [visible, *solutions])


@pytest.mark.parametrize("name", BOOK.names())
def test_a_page_passes_ruff(name):
    assert not (problems := style_problems(BOOK.page(name).source)), problems


@pytest.mark.parametrize(
    "path", sorted(BOOK.root.glob("assignments/**/*.md")), ids=lambda p: p.stem
)
def test_a_problem_set_passes_ruff(path):
    # The draw cell is a dict(...) of names that the other cells are given, and the opening
    # imports whatever a student might want.
    ignore = f"{NORMAL_IN_A_CELL},C408,F821,F401"
    problems = style_problems(path.read_text(encoding="utf-8"), ignore)
    assert not problems, problems


@pytest.mark.parametrize("name", BOOK.names())
def test_no_cell_needs_a_hidden_cell_or_another_solution(name):
    assert not (problems := names_a_student_lacks(BOOK.page(name))), problems


def test_figure_names_are_unique():
    blocks = [block for name in BOOK.names() for block in BOOK.page(name).blocks]
    uses = Counter(block.figure["name"] for block in blocks if "name" in block.figure)
    assert [name for name, count in uses.items() if count > 1] == []


def test_planted_problems_are_caught(make_book):
    text = (
        "# A\n\n```{code-cell}\n:tags: [remove-cell]\nimport os\nhidden = 1\n```\n\n"
        "```{code-cell}\nhidden\n```\n"
    )
    assert ":5:8: F401" in style_problems(text)
    assert "`hidden`" in names_a_student_lacks(make_book({"a": text}).page("a"))
