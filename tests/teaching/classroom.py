"""An assignment in a temporary folder, and the things that students and instructors do to it."""

import ast
import csv
import json
import re
from pathlib import Path

from helpers.class_copies import ClassCopies
from helpers.homework import VERSION, Homework
from helpers.marking import form
from oddsbook.teaching import key
from oddsbook.teaching.assign import assign
from oddsbook.teaching.files import file_stem
from oddsbook.teaching.grade import grade

SMALL = Path(__file__).with_name("small.md")
SHORT = Path(__file__).with_name("short.md")
ROSTERS = Path(__file__).with_name("rosters")
ROSTER = "id,name\n007,Ada Example\n012,Ben Sample\n345,Chloé Placeholder\n"


class Classroom:
    def __init__(self, root, problem_set=SMALL, roster=ROSTER, **options):
        self.root, self.problem_set = root, str(problem_set)
        self.specs = problem_set if isinstance(problem_set, list) else [self.problem_set]
        self.folder, self.inbox = root / "out", root / "inbox"
        self.inbox.mkdir(parents=True)
        self.report = self.assign(roster, **options)

    def assign(self, roster, **options):
        (self.root / "roster.csv").write_text(roster, encoding="utf-8")
        report = assign(self.specs, self.root / "roster.csv", self.folder, **options)
        self.copies = {copy.student.id: copy for copy in key.load_copies(self.folder)}
        return report

    def copy(self, student):
        return self.copies[student]

    def blank(self, student):
        return json.loads((self.folder / "students" / f"{file_stem(student)}.ipynb").read_bytes())

    def class_notebook(self, typed=None):
        """The notebook for everyone, with an id typed in."""
        notebook = json.loads((self.folder / "class.ipynb").read_bytes())
        if typed is not None:
            cell = cell_with(notebook, 'student = "..."')
            cell["source"] = "".join(cell["source"]).replace("...", typed, 1)
        return notebook

    def class_copies(self):
        return class_copies_in(self.class_notebook())

    def solution(self, student):
        return json.loads((self.folder / "key" / f"{file_stem(student)}.ipynb").read_bytes())

    def right_answers(self, student):
        return {
            number: getattr(scheme, "value", getattr(scheme, "right", f"The words of {student}."))
            for number, scheme in self.copy(student).schemes.items()
        }

    def answered(self, student, answers=None, **changes):
        """The student's notebook as saved after running it. `q1=...` changes one answer."""
        copy, notebook = self.copy(student), self.blank(student)
        answers = self.right_answers(student) if answers is None else answers
        answers = answers | {int(name[1:]): value for name, value in changes.items()}
        homework = Homework(
            copy.code, {n: form(s) for n, s in copy.schemes.items()}, version=VERSION
        )
        for number, answer in answers.items():
            cell = answer_cell(notebook, number)
            cell["source"] = f"answer = {answer!r}\nhomework.record({number}, answer)"
            data = homework.receipt(number, answer)
            cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
        return notebook

    def hand_in(self, name, content):
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def grade(self, *sources, **options):
        self.report = grade(self.folder, list(sources) or [self.inbox], **options)
        return {row["id"]: row for row in read_rows(self.folder / "gradebook.csv")}

    def feedback(self, student):
        return (self.folder / "feedback" / f"{file_stem(student)}.html").read_text("utf-8")


def answer_cell(notebook, number):
    return cell_with(notebook, f"homework.record({number},")


def class_copies_in(notebook):
    """What a class's notebook holds, without unpacking its helpers into this process."""
    call = ast.parse("".join(cell_with(notebook, "ClassCopies(")["source"])).body[-1].value
    return ClassCopies(*map(ast.literal_eval, call.args), version=VERSION)


def cell_with(notebook, text):
    return next(cell for cell in notebook["cells"] if text in "".join(cell["source"]))


def recorded_at(notebook, time):
    """The same notebook, with every answer recorded at `time`."""
    return json.loads(re.sub(r'(\\"time\\": )[\d.]+', rf"\g<1>{time}", json.dumps(notebook)))


def read_rows(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
