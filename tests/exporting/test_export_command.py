"""The command line of `oddsbook export`, and what it refuses."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from oddsbook.cli import main
from oddsbook.errors import UserError
from oddsbook.exporting import command, pools
from oddsbook.exporting.destination import write_together
from tests.exporting.bank_readers import read_canvas, read_moodle
from tests.exporting.exported import AWKWARD

TICKETS = f"{AWKWARD}:1"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in an empty folder, and give its status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*sets, options):
        status = main(["export", *sets, *options.split()])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(command, "draw_pools", lambda *_: pytest.fail("it began to draw"))


def edited(old, new):
    Path("mine.md").write_text(AWKWARD.read_text("utf-8").replace(old, new), encoding="utf-8")
    return "mine.md"


@pytest.mark.parametrize(
    ("sets", "options", "message"),
    [
        ("ps1", "--out a.xml", "such as a.ipynb. For a .xml file, give --format moodle"),
        ("ps1", "--format moodle --out a.zip", "give --format canvas"),
        ("ps1", "--format canvas --out a.PDF", "give --format paper"),
        ("ps1", "--format canvas --out .", "such as questions.zip"),
        ("ps1", "--variants 1 --out a.ipynb", "Leave out --variants"),
        ("ps1", "--format moodle --variants 0 --out a.xml", "from 1 to 100, not 0"),
        ("ps1", "--format paper --variants 101 --out a.pdf", "from 1 to 100, not 101"),
        ("ps1 ps2 ps3 ps4 ps5 ps6 ps7", "--format canvas --variants 99 --out a.zip", "variants 90"),
        ("quiz22", "--format moodle --out a.xml", "from quiz1 to quiz21"),
        ("quiz3", "--format moodle --instructions Quiet --out a.xml", "is for --format paper"),
        ("ps99", "--format moodle --out a.xml", "no problem set 'ps99'"),
        ("ps1:44", "--format moodle --out a.xml", "Cannot use '44'"),
        ("ps1:1,3 ps2:4", "--format paper --out a.pdf", "ps1 questions 1, 3. Leave ps1 out."),
    ],
)
def test_a_bad_request_is_refused_before_any_work(run, no_work, sets, options, message):
    status, said = run(*sets.split(), options=options)
    assert status == 1 and message in said
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("options", "taken"),
    [
        ("--out a.ipynb", "a.ipynb"),
        ("--format moodle --out a.xml", "a.xml"),
        ("--format canvas --out a.zip", "a.zip"),
        ("--format paper --out a.pdf", "a.pdf"),
        ("--format paper --out a.pdf", "a-key.pdf"),
    ],
)
def test_no_file_is_overwritten_unasked(run, no_work, options, taken):
    Path(taken).write_text("kept")
    status, said = run(TICKETS, options=options)
    assert status == 1 and f"{taken} exists" in said and "--force" in said
    assert {path.name: path.read_text() for path in Path().iterdir()} == {taken: "kept"}


def test_a_place_that_cannot_be_written_is_refused(run, no_work):
    Path("file").touch()
    Path("folder.xml").mkdir()
    assert "not a folder" in run(TICKETS, options="--format moodle --out file/a.xml")[1]
    assert "is a folder" in run(TICKETS, options="--format moodle --out folder.xml --force")[1]


def test_force_replaces_a_file_with_a_new_draw(run):
    drawn = []
    for _ in range(2):
        assert run(TICKETS, options="--format moodle --variants 8 --out a.xml --force")[0] == 0
        ((*questions,),) = read_moodle(Path("a.xml").read_bytes()).values()
        drawn.append([question.task for question in questions])
    assert drawn[0] != drawn[1]
    Path("a.ipynb").write_text("old")
    status, said = run(TICKETS, options="--out a.ipynb --force")
    assert status == 0 and said.startswith("Wrote a.ipynb.")
    assert json.loads(Path("a.ipynb").read_bytes())["cells"]


@pytest.mark.parametrize("before", [{}, {"key.pdf": b"old key", "exam.pdf": b"old exam"}])
def test_a_failure_leaves_no_half_of_a_pair(tmp_path, monkeypatch, before):
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    replace = Path.replace

    def as_if_open(source, target):
        if "exam.pdf" in (source.name, target.name):
            raise PermissionError
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_if_open)
    with pytest.raises(UserError, match="exam.pdf. If it is open"):
        write_together({tmp_path / "key.pdf": b"new", tmp_path / "exam.pdf": b"new"}, force=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_platforms_need_only_the_base_install(tmp_path):
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["playwright", "pypdf", "bs4", "sphinx", "filelock", "psutil"]))
from oddsbook.cli import main
for form, name in (("moodle", "a.xml"), ("canvas", "a.zip")):
    assert not main(["export", {TICKETS!r}, "--format", form, "--out", name, "--variants", "1"])
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.xml", "a.zip"]


def test_several_sets_make_one_quiz_and_its_differences_are_reported(run):
    mine = edited("\n", "\r\n")
    options = "--format canvas --variants 2 --title Midterm --out a.zip"
    status, said = run(f"{AWKWARD}:4-6", f"{mine}:1,3,5", options=options)
    quiz = read_canvas(Path("a.zip").read_bytes())
    assert status == 0 and "6 questions for 12.5 points" in said
    assert (quiz.settings["title"], quiz.settings["points_possible"]) == ("Midterm", "12.5")
    assert [points for _, points, _ in quiz.groups] == [1.5, 3, 2, 2, 1, 3]
    assert "awkward question 4: Canvas rounds answers to four decimals" in said
    assert "awkward question 5; mine question 5: Canvas takes one number" in said
    assert "awkward question 6: Canvas has no field for the marker" in said
    said = run(f"{mine}:5", options="--format moodle --variants 1 --out a.xml")[1]
    assert "mine question 5: Moodle marks an interval's limits apart" in said


def test_too_large_an_export_is_refused_after_one_draw_with_a_size_that_fits(run, monkeypatch):
    monkeypatch.setattr(pools, "MOST_MEGABYTES", 0.01)
    status, said = run(TICKETS, options="--format moodle --variants 100 --out a.xml")
    assert status == 1 and "the limit is 0.01 MB" in said
    fewer = re.search(r"--variants \d+", said)[0]
    assert run(TICKETS, options=f"--format moodle {fewer} --out a.xml")[0] == 0


def test_a_question_that_canvas_cannot_mark_is_refused_with_a_remedy(run):
    mine = edited("slope / 4", "slope / 4000")
    status, said = run(f"{mine}:1,4", options="--format canvas --out a.zip")
    assert status == 1 and "mine question 4" in said and "four decimals" in said
    spec = re.search("name the set as (.*) and give", said)[1]
    assert run(spec, options="--format canvas --variants 1 --out a.zip")[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Say what odds are.", "![A graph](graph.png)", "question 6: it shows the picture"),
        ("Say what odds are.", "word " * 4000, "the limit for Canvas is 15,000"),
        ("alt = ", "about = ", "mine.md, question 2: line"),
    ],
)
def test_a_fault_in_a_question_is_named(run, old, new, message):
    status, said = run(
        f"{edited(old, new)}:2,6", options="--format canvas --variants 1 --out a.zip"
    )
    assert status == 1 and message in said and not Path("a.zip").exists()


def test_an_author_hears_that_a_calculator_question_loses_the_opening(run):
    said = [
        run(each, options="--format moodle --variants 1 --force --out a.xml")[1]
        for each in (TICKETS, "quiz1:1")
    ]
    assert ["opening text is left out" in each for each in said] == [True, False]
