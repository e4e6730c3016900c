"""What `assign` writes, what it keeps from students, and what it never changes."""

import json
import shutil
import zipfile

import nbformat
import pandas as pd
import pytest

from oddsbook.cli import main
from oddsbook.errors import UserError
from oddsbook.teaching import assign as assign_module
from oddsbook.teaching import key
from oddsbook.teaching.given import given_code
from tests.teaching.classroom import ROSTER, ROSTERS, SMALL, Classroom, contents

LATE = ROSTER + "900,Dev Specimen\n"


def test_two_commands_lead_from_a_roster_to_a_gradebook(tmp_path, capsys):
    (tmp_path / "class.csv").write_text(ROSTER, encoding="utf-8")
    out = tmp_path / "out"
    assert main(["assign", str(SMALL), f"--roster={tmp_path / 'class.csv'}", f"--out={out}"]) == 0
    assert main(["grade", str(out), str(out / "key" / "007.ipynb")]) == 0
    assert "2 missing, 1 marked" in capsys.readouterr().out
    assert "007,Ada Example,5,8,marked" in (out / "gradebook.csv").read_text("utf-8")
    assert main(["grade", str(tmp_path), str(out)]) == 1
    assert "no key/assignment.json" in capsys.readouterr().err


def test_notebooks_are_valid_and_personal(room):
    assert sorted(contents(room.folder / "students")) == ["007.ipynb", "012.ipynb", "345.ipynb"]
    for path in room.folder.glob("*/*.ipynb"):
        nbformat.validate(nbformat.read(path, 4))
    assert len({room.copy(student).given for student in ("007", "012", "345")}) == 3


def test_a_copy_holds_no_solution_answer_or_secret(room):
    assignment = key.load_assignment(room.folder)
    copy, solution = (
        (room.folder / place / "007.ipynb").read_text("utf-8") for place in ("students", "key")
    )
    value = room.right_answers("007")[1]
    for text in ("shared_share", "Divide the recoveries", f"{value:.6g}", "got better"):
        assert text in solution and text not in copy
    never = [assignment.secret, str(assignment.seed("007")), f"{assignment.seed('007'):x}"[:12]]
    for text in (*never, "hidden_truth", "You added", "denominator", "stop at zero", "Ben Sample"):
        assert text not in copy


def test_another_secret_gives_other_numbers(tmp_path, monkeypatch):
    monkeypatch.undo()  # real secrets
    first, second = Classroom(tmp_path / "a"), Classroom(tmp_path / "b")
    assert first.copy("007").given != second.copy("007").given


def test_a_late_student_changes_nothing_else_even_if_the_set_was_edited(tmp_path):
    path = tmp_path / "small.md"
    shutil.copy(SMALL, path)
    room = Classroom(tmp_path, path)
    before = contents(room.folder)
    path.write_text(SMALL.read_text().replace("What are the odds", "EDITED"))
    report = room.assign("id,name\n900,Dev Specimen\n")
    after = contents(room.folder)
    added = {"students/900.ipynb", "key/900.ipynb", "key/answers/900.json", "key/data/900.json"}
    assert after.keys() - before.keys() == added
    assert [name for name in before if after[name] != before[name]] == ["class.ipynb"]
    assert b"What are the odds" in after["students/900.ipynb"] and "has changed" in report
    path.unlink()
    room.hand_in("late.ipynb", room.answered("900"))
    assert room.grade()["900"]["score"] == "5"


def test_a_copy_does_not_depend_on_who_else_is_in_the_roster(room, tmp_path):
    other = tmp_path / "other"
    (other / "key").mkdir(parents=True)
    shutil.copy(key.assignment_path(room.folder), other / "key")
    (tmp_path / "one.csv").write_text("id,name\n012,Ben Sample\n")
    assign_module.assign([str(SMALL)], tmp_path / "one.csv", other)
    assert contents(other)["students/012.ipynb"] == contents(room.folder)["students/012.ipynb"]


def test_an_interrupted_run_leaves_whole_files_and_can_be_finished(room, monkeypatch):
    before = contents(room.folder)

    def interrupt(path, content):
        with path.open("wb") as file:
            file.write(content[:20])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pathlib.Path.write_bytes", interrupt)
        room.assign(LATE)
    assert contents(room.folder) == before
    assert "1 new copy" in room.assign(LATE)


def test_lost_notebooks_are_written_again_from_the_key_and_not_drawn_again(room):
    def cells(place):
        return [c.source for c in nbformat.read(room.folder / place / "007.ipynb", 4).cells]

    before = cells("students"), cells("key")
    for place in ("students", "key"):
        (room.folder / place / "007.ipynb").unlink()
    stored = key.assignment_path(room.folder)  # as if a new library drew other numbers
    stored.write_text(stored.read_text().replace("(110, 990)", "(1100, 9900)"))
    room.assign(ROSTER)
    assert (cells("students"), cells("key")) == before


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("id,name\n7,Ada Example\n12,Ben Sample\n", "dropped leading zeros"),
        ('id,name\nada@example.org,"Example, Ada"\n', "another column of ids"),
    ],
)
def test_a_roster_whose_ids_have_changed_gives_nobody_a_second_copy(room, roster, cause):
    before = contents(room.folder)
    with pytest.raises(UserError, match=cause):
        room.assign(roster)
    assert contents(room.folder) == before


def test_a_name_is_corrected_and_nothing_issued_changes(room):
    before = contents(room.folder)
    report = room.assign(ROSTER.replace("Ada Example", "Ada Exemplar"))
    after = contents(room.folder)
    assert [name for name in before if after[name] != before[name]] == ["key/class.json"]
    assert "007 is now 'Ada Exemplar', not 'Ada Example'" in report
    assert "is now" not in room.assign('id,name\n007,"Exemplar, Ada"\n012,\n')
    room.hand_in("a.ipynb", room.answered("007"))
    rows = room.grade()
    assert [rows[each]["name"] for each in ("007", "012")] == ["Ada Exemplar", "Ben Sample"]
    assert "Ada Exemplar" in room.feedback("007") and "Ada Example" not in room.feedback("007")


def test_a_student_who_gains_an_id_keeps_their_copy(tmp_path):
    roster = (ROSTERS / "canvas-one-without-sis.csv").read_text("utf-8")
    room = Classroom(tmp_path, roster=roster)
    assert "0 new copies" in room.assign(roster.replace("5004,,", "5004,00447,"))
    copies = room.class_copies()
    assert copies.find("00447")[0] == room.copy("cy@example.org").code
    assert room.copy("cy@example.org").student.cell("SIS User ID") == "00447"


def test_a_newcomer_whose_number_is_a_classmates_canvas_id_gets_their_own_copy(tmp_path):
    room = Classroom(tmp_path, roster=(ROSTERS / "canvas.csv").read_text("utf-8"))
    assert "1 new copy" in room.assign("id,name\n5001,Dev Specimen\n")
    assert room.class_copies().find("5001")[0] == room.copy("5001").code


def test_a_student_missing_from_a_later_roster_is_pointed_out_and_kept(room):
    assert "still in the class: '345'" in room.assign(ROSTER.rpartition("345")[0])
    assert "still in the class" not in room.assign("id,name\n900,Dev Specimen\n")
    assert len(room.copies) == 4


def test_the_right_worksheet_replaces_the_numbers_of_another_assignments(tmp_path):
    roster = (ROSTERS / "moodle-worksheet.csv").read_text("utf-8")
    room = Classroom(tmp_path, roster=roster)
    room.assign(roster.replace(" 72", " 73").replace(" 71", " 72"))
    students = [copy.student for copy in room.copies.values()]
    assert [(s.platform_id, s.aliases) for s in students] == [
        ("72", ("Participant 72",)),
        ("73", ("Participant 73",)),
    ]


def test_under_blind_marking_the_personal_notebooks_are_recommended(tmp_path):
    header = "Identifier,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)"
    room = Classroom(tmp_path, roster=f"{header}\nParticipant 71,No submission,,8.00,Yes,-\n")
    assert "give out that zip" in room.report and "Post" not in room.report
    with zipfile.ZipFile(room.folder / "upload" / "notebooks.zip") as archive:
        assert archive.namelist() == ["Participant_71_assignsubmission_file/small.ipynb"]


def test_a_newcomer_who_shares_an_address_is_not_taken_for_a_classmate(tmp_path):
    room = Classroom(tmp_path, roster="id,name,email\n007,Ada Example,office@example.org\n")
    assert "1 new copy" in room.assign("id,name,email\n900,Dev Specimen,office@example.org\n")


def test_a_late_id_may_not_collide_on_a_case_insensitive_disk(tmp_path):
    room = Classroom(tmp_path, roster="id,name\nab,Ada Example\n")
    with pytest.raises(UserError, match="letter case"):
        room.assign("id,name\nAB,Ben Sample\n")


def test_a_namesake_can_join(room):
    assert "1 new copy" in room.assign(ROSTER + "900,Ada Example\n")


def test_a_folder_is_not_reused_for_another_set_or_without_its_key(room):
    with pytest.raises(UserError, match="folder of its own"):
        assign_module.assign(["ps1"], room.root / "roster.csv", room.folder)
    with pytest.raises(UserError, match="need a new folder"):
        room.assign(ROSTER, questions="1")
    shutil.rmtree(room.folder / "key")
    with pytest.raises(UserError, match="Restore the key"):
        room.assign(ROSTER)


def test_some_questions_can_be_picked(tmp_path):
    room = Classroom(tmp_path, questions="2, 4-5")
    room.assign(LATE)
    assert list(room.copy("900").schemes) == [2, 4, 5]
    assert "worth 5 points. Allow about 14 minutes" in json.dumps(room.blank("900"))
    room.hand_in("x.ipynb", room.answered("900"))
    row = room.grade()["900"]
    assert (row["score"], row["max_score"], "q1" in row) == ("2", "5", False)


@pytest.mark.parametrize("numbers", ["0", "6", "3-1", "one", "", "1,"])
def test_a_bad_list_of_questions_is_refused(tmp_path, numbers):
    with pytest.raises(UserError, match="has questions 1 to 5"):
        Classroom(tmp_path, questions=numbers)


def test_ids_and_names_stay_text_and_stay_inside_the_folder(tmp_path):
    ids = ["../../up", "/etc/x", ".hidden", "C:\\x", "=1+1", "2026/CS/01", "<b>"]
    name = "=HYPERLINK(1) <script>x</script> `*[a](b)*"
    room = Classroom(tmp_path, roster="id,name\n" + "".join(f"{i},{name}\n" for i in ids))
    for place, student in enumerate(ids):
        room.hand_in(f"file{place}.ipynb", room.answered(student, q5="@SUM(1) <img src=x>"))
    rows = room.grade()
    assert {path.name for path in tmp_path.iterdir()} == {"out", "inbox", "roster.csv"}
    assert len(list((room.folder / "students").iterdir())) == len(ids)
    assert [row["score"] for row in rows.values()] == ["5"] * len(ids)
    assert rows["'=1+1"]["name"] == f"'{name}"
    assert ",'@SUM(1)" in (room.folder / "written.csv").read_text("utf-8")
    page = room.feedback("<b>")
    assert "&lt;script&gt;" in page and not any(t in page for t in ("<script", "<b>", "<img"))
    assert f"`` {name} (<b>) ``" in "".join(room.blank("<b>")["cells"][0]["source"])


def test_embedded_data_come_back_as_they_were():
    table = pd.DataFrame(
        {
            "note": ["None", "it's '''quoted''', \\n", "007"],
            "level": pd.Categorical(["NA", "b", None], ["b", "NA"], ordered=True),
            "size": pd.Categorical([2, 1, 2]),
            "x": [0.125, float("nan"), -3.5],
            "flag": [True, False, True],
        }
    )
    names = {}
    exec(given_code({"table": table, "cuts": (1, 2.5), "word": 'a"b'}), names)
    pd.testing.assert_frame_equal(names["table"], table)
    assert (names["cuts"], names["word"]) == ([1, 2.5], 'a"b')
