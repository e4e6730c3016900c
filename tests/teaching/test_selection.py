"""How a command names sets and their questions."""

import shutil
import sys

import pytest

from oddsbook.errors import UserError
from oddsbook.teaching import problem_set
from oddsbook.teaching.selection import choose_sets, read_specs
from tests.teaching.classroom import SHORT, SMALL


def chosen(*specs, questions=None):
    sets = choose_sets(list(specs), questions)
    return [(each.name, [question.number for question in each.questions]) for each in sets]


def test_sets_come_in_the_order_given_with_their_own_numbers():
    assert chosen("ps5:4,1-2", str(SHORT)) == [("ps5", [1, 2, 4]), ("short", [1, 2])]
    assert chosen("ps1", questions="q3, 5") == [("ps1", [3, 5])]


@pytest.mark.parametrize(
    ("spec", "pair"),
    [
        (r"C:\sets\mine.md", (r"C:\sets\mine.md", None)),
        (r"C:\sets\mine.md:2-3", (r"C:\sets\mine.md", "2-3")),
        ("C:mine.md", ("C:mine.md", None)),
        ("week:3/mine.md", ("week:3/mine.md", None)),
    ],
)
def test_a_colon_in_a_path_starts_no_list(spec, pair):
    assert read_specs([spec], None) == [pair]


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name cannot hold a colon")
def test_a_file_whose_name_ends_like_a_list_is_read_whole(tmp_path):
    path = shutil.copy(SHORT, tmp_path / "week:2")
    assert chosen(str(path)) == [("week:2", [1, 2])] and chosen(f"{path}:1") == [("week:2", [1])]


def test_a_quiz_has_its_name_and_ones_own_file_its_path(tmp_path, monkeypatch):
    (tmp_path / "assignments" / "quizzes").mkdir(parents=True)
    for number in (10, 2, 1):
        shutil.copy(SHORT, tmp_path / "assignments" / "quizzes" / f"quiz{number}.md")
    for name in ("quiz1.md", "quiz1", "quiz.md"):
        shutil.copy(SMALL, tmp_path / name)
    monkeypatch.setattr(problem_set, "book_root", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    assert list(problem_set.bundled_quizzes()) == ["quiz1", "quiz2", "quiz10"]
    assert not problem_set.bundled_sets()
    sizes = [len(chosen(spec)[0][1]) for spec in ("quiz1", "quiz1.md", "./quiz1", "quiz.md")]
    assert sizes == [2, 5, 5, 5]
    with pytest.raises(UserError, match="both called quiz1. Rename"):
        chosen("quiz1", "quiz1.md")


@pytest.mark.parametrize(
    ("specs", "cause"),
    [
        (["ps1", "ps11:2"], "no problem set 'ps11'"),
        (["ps1:99"], "ps1 has questions 1 to 8. Cannot use '99'"),
        (["ps1:all"], "Cannot use 'all'"),
        (["ps1:"], "Put no spaces in the list"),
    ],
)
def test_an_unknown_set_or_question_is_named(specs, cause):
    with pytest.raises(UserError, match=cause):
        chosen(*specs)


@pytest.mark.parametrize(
    ("specs", "questions", "meant"),
    [
        (["ps1", "ps2:4"], "1, 3", [("ps1", [1, 3]), ("ps2", [4])]),
        (["ps1:2"], "1", [("ps1", [2])]),
        (["ps1:2", "ps1:4-5"], None, [("ps1", [2, 4, 5])]),
    ],
)
def test_a_refusal_ends_with_a_spelling_that_works(specs, questions, meant):
    with pytest.raises(UserError, match="--questions goes with one set|named twice") as refusal:
        chosen(*specs, questions=questions)
    assert chosen(*str(refusal.value).rpartition(": ")[2].split()) == meant
