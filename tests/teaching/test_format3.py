"""Several sets issued in format 3 still work. Never regenerate the files in version3/.

The assignment is `small.md:2 short.md twin.md:1,3`, whose first and last sets share all their
names. Its notebook is class.ipynb as a kernel ran it, less the packed copy of `helpers`.
"""

import json
import shutil
from pathlib import Path

import pytest

from oddsbook.teaching import key
from oddsbook.teaching.assign import assign
from oddsbook.teaching.grade import grade
from tests.teaching.classroom import class_copies_in, read_rows


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("version3"), tmp_path / "midterm"))


def test_the_key_and_receipts_give_the_same_marks(folder):
    # The student gives the probability for the odds in q2. The key to q5 was corrected.
    grade(folder, [folder / "submissions"])
    (row,) = read_rows(folder / "gradebook.csv")
    assert [row[f"q{number}"] for number in range(1, 6)] == ["1", "0", "2", "2", "1"]


def test_a_late_student_gets_the_same_names_and_the_corrected_key(folder):
    (folder / "late.csv").write_text("id\n900\n")
    assign(["small.md", "short.md", "twin.md"], folder / "late.csv", folder)
    issued, now = (
        class_copies_in(json.loads((place / "class.ipynb").read_bytes()))
        for place in (folder / "submissions", folder)
    )
    assert issued.find("00117") == now.find("00117")
    exec(now.find("900")[1]["given"], names := {})
    schemes = key.load_copies(folder)[-1].schemes
    assert schemes[1].value == names["dose_part1"] * names["weight_part1"]
    assert schemes[5].value == names["dose_part3"] / names["weight_part3"]
