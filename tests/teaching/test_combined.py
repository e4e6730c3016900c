"""Several sets in one assignment, from the command to the marks."""

import json
import re

import nbformat
import pytest

from oddsbook.cli import main
from oddsbook.errors import UserError
from oddsbook.teaching import key
from oddsbook.teaching.amend import correct, credit, drop
from oddsbook.teaching.assign import assign
from oddsbook.teaching.nbgrader_export import export
from oddsbook.teaching.selection import choose_sets
from oddsbook.teaching.term import term
from tests.colab.kernel import run_on_colab
from tests.teaching.classroom import (
    SHORT,
    SMALL,
    Classroom,
    answer_cell,
    cell_with,
    contents,
    read_rows,
)

WRONG_KEY = ("answer = dose / weight", "answer = weight / dose")


@pytest.fixture
def specs(tmp_path):
    """Questions 1-2 are small's 1-2, 3-4 are the quiz, and 5-6 are 1 and 3 of a twin of small."""
    (tmp_path / "twin.md").write_text(SMALL.read_text().replace(*WRONG_KEY))
    return [f"{SMALL}:1-2", str(SHORT), f"{tmp_path / 'twin.md'}:1,3"]


@pytest.fixture
def exam(tmp_path, specs):
    return Classroom(tmp_path, specs, "id\n007\n012\n", title="Midterm *1*")


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def test_a_student_works_backwards_through_the_class_notebook_and_the_key_is_corrected(exam):
    notebook = exam.class_notebook("007")
    table, figure = (c for c in notebook["cells"] if "show_exhibit(" in "".join(c["source"]))
    work = {
        6: "answer = dose_part3 / weight_part3",
        5: "share = patients_part3['recovered'].mean()\nanswer = share / (1 - share)",
        4: f"answer = {exam.right_answers('007')[4]!r}",
        3: f"counts = hidden_slope = fig = 'mine'\nanswer = {exam.right_answers('007')[3]}",
        2: "answer = dose_part1 * weight_part1",
        1: "share = patients_part1['recovered'].mean()\nanswer = share / (1 - share)",
    }
    answers = [
        answer_cell(notebook, n) | {"source": f"{code}\nhomework.record({n}, answer)"}
        for n, code in work.items()
    ]
    afterwards = (
        "import matplotlib.pyplot as plt\n"
        "assert (counts, fig, student) == ('mine', 'mine', '007')\n"
        "assert not {'patients', 'dose', 'weight', 'dose_part2', 'alt'} & set(globals())\n"
        "assert plt.rcParams['axes.spines.top']\nplt.plot([1, 2]);"
    )
    last = answers[0] | {"id": "last", "source": afterwards}
    notebook["cells"] = [*notebook["cells"][:4], *answers, table, figure, last]
    saved = run_on_colab(notebook)
    (printed,), (picture,), (own_plot,) = (cell.outputs for cell in saved.cells[-3:])
    recovered, ill = map(int, re.findall(r"\d+", printed.text))
    assert exam.right_answers("007")[3] == pytest.approx(recovered / ill)
    assert picture.data["text/html"].startswith('<img alt="The &quot;log odds&quot; go from 0 to')
    assert "image/png" in own_plot.data

    exam.hand_in("a.ipynb", saved)
    row = exam.grade()["007"]
    assert [row[f"q{number}"] for number in range(1, 7)] == ["2", "1", "1", "2", "2", "0"]
    report = correct(exam.folder, str(SMALL), "6")
    assert "Question 6: the key has changed for 2 of 2" in report
    assert exam.grade()["007"]["score"] == "9"
    assert "answer = dose_part3 / weight_part3" in sources(exam.solution("007"))


def test_the_text_names_the_variables_that_a_student_has(exam):
    assert "1-2 are small:1,2; 3-4 are short:1,2; 5-6 are twin:1,3" in exam.report
    nbformat.validate(nbformat.read(exam.folder / "class.ipynb", 4))
    texts = sources(exam.blank("007"))
    assert [text.splitlines()[0] for text in texts if text.startswith(("# M", "# P", "## Q"))] == [
        r"# Midterm \*1\*",
        "# Part 1 of 3. A small set",
        "## Question 1. The odds (2 points)",
        "## Question 2. The dose (1 point)",
        "# Part 2 of 3. A short quiz",
        "## Question 3. Read a table (1 point)",
        "## Question 4. Read a figure (2 points)",
        "# Part 3 of 3. A small set",
        "## Question 5. The odds (2 points)",
        "## Question 6. The dose per kilogram (1 point)",
    ]
    assert "What is `dose_part3` over `weight_part3`?" in texts
    assert [t for t in texts if "Your patients" in t] == [
        f"Your patients are in `patients_part{part}`." for part in (1, 3)
    ]
    assert "The clinic is invented." not in texts
    box = exam.class_copies().find("007")[1]
    assert box["names"] == [f"{n}_part{p}" for p in (1, 3) for n in ("dose", "weight", "patients")]
    assert box["texts"]["2.1"] in texts and box["given"] in texts
    exec(box["given"], values := {})
    assert not values["patients_part1"].equals(values["patients_part3"])


def test_values_of_questions_that_were_not_chosen_stay_in_the_key(tmp_path):
    room = Classroom(tmp_path, [f"{SHORT}:1", f"{SMALL}:1"], "id\n007\n")
    assert room.class_copies().find("007")[1]["names"] == ["patients"]
    assert "weight" not in json.dumps(room.blank("007")["cells"][4:])
    assert key.load_assignment(room.folder).title == "Questions from short and small"


def test_each_opening_shows_its_own_numbers(tmp_path):
    for name in "ab":
        text = SMALL.read_text().replace("Your patients", f"{name} {{eval}}`dose`")
        (tmp_path / f"{name}.md").write_text(text)
    room = Classroom(tmp_path, [f"{tmp_path / name}.md:1" for name in "ab"], "id\n007\n")
    box = room.class_copies().find("007")[1]
    exec(box["given"], values := {})
    assert box["texts"]["0.2"] == f"b {values['dose_part2']} are in `patients_part2`."
    shows = [text.split(" #")[0] for text in sources(room.class_notebook()) if ".show(" in text]
    assert shows[-2:] == ["homework.show(0) ", "homework.show(0, part=2) "]


def test_late_students_credits_drops_and_the_term(exam, tmp_path):
    correct(exam.folder, str(SMALL), "6")
    blank = exam.blank("007")
    (exam.folder / "students" / "007.ipynb").unlink()
    (tmp_path / "twin.md").unlink()
    exam.assign("id\n007\n012\n900\n")
    exec(exam.class_copies().find("900")[1]["given"], values := {})
    assert exam.right_answers("900")[6] == values["dose_part3"] / values["weight_part3"]
    assert exam.blank("007") == blank

    credit(exam.folder, "5")
    drop(exam.folder, ["012"])
    exam.hand_in("a.ipynb", exam.answered("900", q5=99, q2=1))
    notebook = exam.answered("007", {1: exam.right_answers("007")[1]})
    cell_with(notebook, "`patients_part3`")["source"] = "My notes on this part's data."
    exam.hand_in("b.ipynb", notebook)
    assert "text cell" not in exam.grade()["007"]["notes"]
    term([exam.folder], tmp_path / "term.csv")
    rows = read_rows(tmp_path / "term.csv")
    assert [(r["id"], r["total"], r["max_total"]) for r in rows] == [
        ("007", "4", "9"),
        ("900", "8", "9"),
    ]


def test_a_request_that_does_not_fit_the_key_changes_nothing(exam, specs):
    before, roster = contents(exam.folder), exam.root / "roster.csv"
    for attempt, cause in [
        (lambda: assign(specs[::-1], roster, exam.folder), "holds small short twin"),
        (lambda: assign([f"{SMALL}:1", *specs[1:]], roster, exam.folder), "1,2 of small"),
        (lambda: assign(specs, roster, exam.folder, title="Final"), "Leave out --title"),
        (lambda: correct(exam.folder, str(SMALL), "2,6"), "different sets.*5-6 are twin:1,3"),
        (lambda: correct(exam.folder, str(SMALL), "3"), "question 1 is not the task.*3-4 are"),
        (lambda: credit(exam.folder, "7"), "questions 1 to 6"),
    ]:
        with pytest.raises(UserError, match=cause):
            attempt()
    assert contents(exam.folder) == before


def test_a_variable_inside_a_string_is_refused_with_a_remedy_that_works(tmp_path):
    def assigned(code):
        (tmp_path / "mine.md").write_text(SMALL.read_text().replace("dose * weight", code))
        roster = tmp_path / "roster.csv"
        roster.write_text("id\n007\n")
        return assign([f"{tmp_path / 'mine.md'}:2", f"{SHORT}:1"], roster, tmp_path / "out")

    with pytest.raises(UserError, match="line 53: NameError.*\n.*also uses dose.*f-string"):
        assigned("eval('dose') * weight")
    assert "1 new copy" in assigned("eval(f'{dose}') * weight")


def test_one_set_keeps_its_numbers_and_format_under_another_title(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id\n007\n")
    main(["assign", f"{SMALL}:2,4", "--title", "Week 3", f"--roster={roster}", f"--out={tmp_path}"])
    stored = json.loads(key.assignment_path(tmp_path).read_bytes())
    assert list(stored) == ["version", "name", "title", "secret", "source", "items"]
    assert (stored["version"], stored["name"], stored["title"]) == (2, "small", "Week 3")
    assert [item["number"] for item in stored["items"]] == [2, 4]


def test_an_nbgrader_export_passes_its_own_tests_and_hides_the_quizs_values(
    tmp_path, specs, capsys
):
    export(choose_sets([f"{SHORT}:1", specs[0], specs[2]]), path := tmp_path / "exam.ipynb")
    cells = nbformat.read(path, 4).cells
    ids = [cell.metadata.nbgrader.grade_id for cell in cells if "nbgrader" in cell.metadata]
    assert [each for each in ids if "test" not in each] == [
        *("data", "q1", "shared-2", "q2", "q3", "shared-3", "q4", "q5")
    ]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    exec(code, {})
    assert code.count("assert _verdict") == 5 and "stayed ill" in capsys.readouterr().out
    assert "dose_part1" not in code and "hidden_slope" not in code
