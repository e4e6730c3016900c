"""Real nbgrader generates and autogrades an exported set."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from nbgrader.api import Gradebook

from oddsbook.errors import UserError
from oddsbook.teaching.nbgrader_export import export
from oddsbook.teaching.selection import choose_sets
from tests.teaching.classroom import SMALL


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(autouse=True)
def scripts_on_path(monkeypatch):
    """nbgrader calls alembic by name, and `make test` does not activate its environment."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def test_nbgrader_releases_no_answer_and_marks_an_export(tmp_path):
    source = tmp_path / "source" / "ps1" / "ps1.ipynb"
    export(choose_sets(["ps1"]), source)
    nbgrader(tmp_path, "generate_assignment", "ps1")
    released = (tmp_path / "release" / "ps1" / "ps1.ipynb").read_text("utf-8")
    hidden = [
        "p_young",
        "longer =",
        "accepted",
        "assert _verdict",
        "Rubric",
        "compares odds",
        "That is the",
    ]
    for text in hidden:
        assert text in source.read_text("utf-8") and text not in released

    # One student gives the solutions, but the probability for the odds in question 1.
    notebook = json.loads(source.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace(" / (1 - p_young)", "")
    for student in ("nearly", "untouched"):
        shutil.copytree(tmp_path / "release", tmp_path / "submitted" / student)
    (tmp_path / "submitted" / "nearly" / "ps1" / "ps1.ipynb").write_text(json.dumps(notebook))
    nbgrader(tmp_path, "autograde", "ps1")

    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        nearly, untouched = (book.find_submission("ps1", who) for who in ("nearly", "untouched"))
        assert (nearly.code_score, nearly.max_code_score, nearly.max_written_score) == (13, 15, 4)
        assert untouched.score == 0
    graded = json.loads((tmp_path / "autograded" / "nearly" / "ps1" / "ps1.ipynb").read_bytes())
    outputs = [output for cell in graded["cells"] for output in cell.get("outputs", [])]
    (error,) = (output["evalue"] for output in outputs if output["output_type"] == "error")
    assert "looks like the probability" in error


def test_an_exported_choice_is_tested_and_an_export_is_never_overwritten(tmp_path):
    path = tmp_path / "small.ipynb"
    export(choose_sets([str(SMALL)], "4"), path)
    test = "".join(json.loads(path.read_bytes())["cells"][-1]["source"])
    exec(test, names := {"answer": "B", "mark": 50})
    assert {k: v for k, v in names.items() if k[0] != "_"} == {"answer": "B", "mark": 50}
    with pytest.raises(AssertionError, match="Odds stop at zero"):
        exec(test, {"answer": "a"})
    with pytest.raises(UserError, match="exists"):
        export(choose_sets([str(SMALL)]), path)


def test_the_test_cell_of_a_released_export_still_reads_an_answer():
    cell = "from helpers.homework import read_answer\ngiven = read_answer(answer, 'number')"
    exec(cell, names := {"answer": "0.25"})
    assert names["given"] == 0.25
