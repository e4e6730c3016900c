"""An assignment issued in format 2 still works. Never regenerate the files in version2/.

Its two notebooks are class.ipynb as a kernel ran it, less the packed copy of `helpers`.
"""

import json
import shutil
from pathlib import Path

import pytest

from oddsbook.teaching import key
from oddsbook.teaching.amend import drop
from oddsbook.teaching.assign import assign
from oddsbook.teaching.grade import grade
from tests.teaching.classroom import class_copies_in, read_rows


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("version2"), tmp_path / "quiz"))


def graded(folder, *sources):
    grade(folder, list(sources))
    columns = ["name", "score", "q1", "q2", "q3", "q4", "q5", "late"]
    return {row["id"]: [row[c] for c in columns] for row in read_rows(folder / "gradebook.csv")}


# After hand-out, the key to q3 was corrected, q4 was credited, 00117 was renamed and 00337 was
# dropped. 00227 gives the probability for the odds, the old key's q3 and the wrong letter, and has
# edited q2 without running it.
EXPECTED = {
    "00117": ["Exemplar, Ada", "7.5", "2", "1", "1", "1", "2.5", ""],
    "00227": ["Müster, Zoë", "2", "0", "1", "0", "1", "0", "yes"],
}


@pytest.mark.parametrize(
    "lost",
    [[], ["ledger.json", "files.csv"], ["written.csv", "written-ann.csv", "files.csv"]],
    ids=["whole", "without the ledger", "from the ledger alone"],
)
def test_the_key_receipts_sheets_and_ledger_give_the_same_marks(folder, lost):
    for name in lost:
        (folder / name).unlink()
    sources = [] if "written.csv" in lost else [folder / "submissions"]
    assert graded(folder, *sources) == EXPECTED
    assert "Give the number." in (folder / "feedback" / "00117.html").read_text("utf-8")
    assert "q2 edited and not run again" in (folder / "gradebook.csv").read_text("utf-8")
    uploaded = read_rows(folder / "upload" / "grades.csv")
    assert {row["ID"]: row["Quiz (901)"] for row in uploaded} == {"5001": "7.5", "5002": "2"}


def test_a_late_student_can_join_and_the_others_keep_their_copies(folder):
    (folder / "late.csv").write_text("id,name\n900,Dev Specimen\n")
    assign(["quiz.md"], folder / "late.csv", folder)
    drop(folder, ["00337"], undo=True)
    first = json.loads(min(folder.glob("submissions/*.ipynb")).read_bytes())
    issued = class_copies_in(first)
    now = class_copies_in(json.loads((folder / "class.ipynb").read_bytes()))
    assert all(issued.find(each) == now.find(each) for each in ("00117", "5002", "bosample"))

    names = {}
    exec(now.find("900")[1]["given"], names)
    assert key.load_copies(folder)[-1].schemes[3].value == names["dose"] / names["weight"]
    rows = graded(folder)
    assert list(rows) == ["00117", "00227", "00337", "900"] and rows == rows | EXPECTED
