"""The instructor's guide describes what the commands do."""

import re
import shlex
import shutil
from pathlib import Path

from pypdf import PdfReader

from oddsbook.cli import main
from oddsbook.paths import book_root
from oddsbook.teaching.problem_set import load_set
from tests.teaching.classroom import Classroom, read_rows
from tests.teaching.platform_rules import write_zip

GUIDE = (book_root() / "chapters" / "instructors-guide.md").read_text("utf-8")


def test_the_example_set_can_be_assigned_and_graded(tmp_path):
    example = re.search(r"^````text\n(.*?)^````", GUIDE, re.DOTALL | re.MULTILINE)[1]
    (tmp_path / "quiz.md").write_text(example, encoding="utf-8")
    roster = (book_root() / "assignments" / "sample-roster.csv").read_text("utf-8")
    room = Classroom(tmp_path, tmp_path / "quiz.md", roster)
    assert [row["score"] for row in room.grade(room.folder / "key").values()] == ["3"] * 6
    schemes = room.copy("00117").schemes.values()
    assert [scheme.type for scheme in schemes] == ["number", "choice", "written"]


def test_every_command_of_the_walk_through_works_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for copied, name in (
        ("sample-roster.csv", "assignments/sample-roster.csv"),
        ("ps1.md", "mended.md"),
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(book_root() / "assignments" / copied, name)
    walk = GUIDE.partition("## Several sets")[0]
    first, *commands = re.findall(r"(?m)(?:^|`)oddsbook (\w+ (?:ps1|week3)[^`\n]*)", walk)
    assert main(shlex.split(first)) == 0 and len(commands) > 10

    write_zip(
        tmp_path / "submissions.zip", {"a.ipynb": Path("week3/students/00117.ipynb").read_bytes()}
    )
    Path("late").mkdir()
    shutil.copy("week3/students/00337.ipynb", "late")
    for command in commands:
        if command.startswith("term"):
            for other in ("week5", "week7"):
                shutil.copytree("week3", other)
        assert main(shlex.split(command)) == 0, command
    totals = {row["id"]: row["total"] for row in read_rows(tmp_path / "term.csv")}
    # Two untouched copies, each credited with the 2 points of question 4, in three assignments.
    assert (totals["00117"], totals["00337"]) == ("6", "6") and "00227" not in totals
    assert f"{sum(q.points for q in load_set('ps1').questions):g} for `ps1`" in GUIDE


def test_the_commands_of_the_teaching_kit_work_as_printed(tmp_path, monkeypatch, capsys, chromium):
    monkeypatch.chdir(tmp_path)
    Path("assignments").mkdir()
    shutil.copy(book_root() / "assignments" / "sample-roster.csv", "assignments")
    kit = GUIDE.partition("## Several sets")[2].partition("## Schedules")[0].replace("\\\n", "")
    for command in re.findall(r"(?m)^oddsbook (.+)", kit):
        # The last --variants counts. One version of each will do, since the rest repeat the work.
        fewer = ["--variants", "1"] if command.startswith("export") else []
        assert main(shlex.split(command) + fewer) == 0, command
    assert len(list(Path("lectures").glob("*.html"))) == 21
    written = {"take-home/class.ipynb", "quiz3.zip", "quiz3.xml", "midterm-key.pdf", "final.pdf"}
    assert {name for name in written if Path(name).is_file()} == written
    assert "You have 50 minutes. No notes." in PdfReader("midterm.pdf").pages[0].extract_text()
    midterm, final = map(int, re.findall(r"about (\d+) minutes", capsys.readouterr().out))
    assert 40 <= midterm <= 45 and 90 <= final <= 110  # for periods of 50 and 120
