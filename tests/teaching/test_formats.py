"""An assignment issued in format 1 still works. Never regenerate the files in version1/."""

import json
import re
import shutil
from pathlib import Path

import pytest

from helpers.marking import authoring, slips
from oddsbook.errors import UserError
from oddsbook.teaching.amend import correct
from oddsbook.teaching.assign import assign
from oddsbook.teaching.grade import grade
from tests.teaching.classroom import contents, read_rows


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("version1"), tmp_path / "quiz"))


def graded(folder):
    grade(folder, [folder / "submissions"])
    columns = ["status", "score", "q1", "q2", "q3", "q4", "q5"]
    return {row["id"]: [row[c] for c in columns] for row in read_rows(folder / "gradebook.csv")}


# 007 rounds q1 to two digits and is 0.8% out on q3. 012 gives the probability for the odds, is 2%
# out on q2, and records NaN and the wrong letter.
EXPECTED = {
    "007": ["marked", "7.5", "2", "1", "1", "1", "2.5"],
    "012": ["marked", "0", "0", "0", "0", "0", ""],
    "345": ["missing", "", "", "", "", "", ""],
}


def test_a_version_1_key_receipts_and_marks_are_graded(folder):
    assert graded(folder) == EXPECTED
    assert "Give the number of patients." in (folder / "feedback" / "007.html").read_text("utf-8")


@pytest.mark.parametrize("drift", [0, 0.5])
def test_marks_and_named_mistakes_come_from_the_key_alone(folder, monkeypatch, drift):
    monkeypatch.setattr(authoring, "DRIFT", drift)
    monkeypatch.setitem(slips.USUAL, "odds", [])
    monkeypatch.setattr("oddsbook.paths._PACKAGE", folder / "no book here" / "oddsbook")
    assert graded(folder) == EXPECTED
    page = (folder / "feedback" / "012.html").read_text("utf-8")
    assert "That looks like the probability" in page and 'id="reread-1"' in page


def test_a_version_1_copy_still_runs_and_records(folder):
    notebook, names = json.loads((folder / "students" / "345.ipynb").read_bytes()), {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    receipt = names["homework"].receipt(2, names["dose"] * names["weight"])
    handed_in = {"cells": [{"outputs": [{"data": receipt}]}]}
    (folder / "submissions" / "late.ipynb").write_text(json.dumps(handed_in))
    assert graded(folder)["345"][:2] == ["marked", "1"]


def test_a_late_student_can_join_a_version_1_assignment(folder):
    before = contents(folder)
    (folder / "late.csv").write_text("id,name\n900,Dev Specimen\n")
    assign(["quiz.md"], folder / "late.csv", folder)
    assert before.items() <= contents(folder).items()
    shutil.copy(folder / "key" / "900.ipynb", folder / "submissions")
    assert graded(folder) == EXPECTED | {"900": ["marked", "5", "2", "1", "1", "1", ""]}


def test_a_version_1_student_whose_data_are_lost_holds_nobody_else_up(folder):
    stored = folder / "key" / "assignment.json"  # as if a new library drew other numbers
    stored.write_text(stored.read_text().replace("(110, 990)", "(1100, 9900)"))
    (folder / "late.csv").write_text("id,name\n900,Dev Specimen\n")
    report = assign(["quiz.md"], folder / "late.csv", folder)
    assert re.findall("'(.*)' is not in class.ipynb", report) == ["007", "012"]
    shutil.copy(folder / "submissions" / "007.ipynb", folder / "students")
    assert "'007' is not" not in assign(["quiz.md"], folder / "late.csv", folder)


def test_a_version_1_key_can_be_corrected(folder):
    source = json.loads((folder / "key" / "assignment.json").read_bytes())["source"]
    (folder / "mended.md").write_text(source.replace("= dose * weight", "= 2 * dose * weight"))
    correct(folder, str(folder / "mended.md"), "2")
    assert graded(folder)["007"] == ["marked", "6.5", "2", "0", "1", "1", "2.5"]


@pytest.mark.parametrize("name", ["assignment.json", "answers/012.json"])
@pytest.mark.parametrize(
    ("text", "cause"), [('{"version": 99}', "format 99.*Upgrade oddsbook"), ("{", "damaged")]
)
def test_a_newer_or_damaged_key_is_refused(folder, name, text, cause):
    (folder / "key" / name).write_text(text)
    with pytest.raises(UserError, match=cause):
        graded(folder)
    assert not (folder / "gradebook.csv").exists()
