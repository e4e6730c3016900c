"""`oddsbook assign`: each student's own copy, one notebook that holds them all, and the key."""

import secrets
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from helpers.errors import listing
from helpers.marking import NumericalScheme, mark
from oddsbook.errors import UserError
from oddsbook.teaching import key
from oddsbook.teaching.enrolment import enrol
from oddsbook.teaching.exhibits import try_exhibits
from oddsbook.teaching.files import digest, write_whole
from oddsbook.teaching.issued import Issued
from oddsbook.teaching.key import Assignment, Copy, Item
from oddsbook.teaching.problem_set import ProblemSet, load_set, set_path, set_source
from oddsbook.teaching.reading import find_reading
from oddsbook.teaching.roster import Student, read_roster
from oddsbook.teaching.selection import read_specs
from oddsbook.teaching.variant import draw_variant, solve_given


def assign(
    specs: list[str],
    roster_path: Path,
    folder: Path,
    questions: str | None = None,
    id_column: str | None = None,
    title: str | None = None,
) -> str:
    """Write the files that `folder` still lacks for the students in a roster, and report."""
    (set_name, questions), *others = read_specs(specs, questions)
    if others or title:
        raise UserError("An assignment holds one set, under its own title.")
    roster = read_roster(roster_path, id_column)
    if not key.assignment_path(folder).exists():
        _start_key(load_set(set_name).only(questions), folder)
    issued = Issued(folder, set_path(set_name))
    notes = [*roster.notes, *_compare_with_issued(issued, questions)]

    earlier = {copy.student.id: copy for copy in key.load_copies(folder)}
    students = enrol(roster.students, [copy.student for copy in earlier.values()])
    copies = [
        _complete(issued, replace(earlier[student.id], student=student))
        if student.id in earlier
        else _issue(issued, student)
        for student in tqdm(students, "Assigning", unit="student", disable=None, leave=False)
    ]
    register = key.load_register(folder)
    changed = {s.id: s for s in students if s.id in earlier and s != earlier[s.id].student}
    columns = roster.grade_columns or register.grade_columns
    register = replace(register, students=register.students | changed, grade_columns=columns)
    key.save_register(folder, register)
    notes += [*_changes(students, earlier), *issued.publish()]

    new = sum(student.id not in earlier for student in students)
    kept = f"; {len(earlier):,} earlier left as they were" if earlier else ""
    lines = [
        f"{issued.assignment.title}: {new:,} new {'copy' if new == 1 else 'copies'}{kept}.",
        f"The ids come from the roster's column {roster.id_column!r}.",
        *notes,
    ]
    if (share := classmate_share(copies, issued.assignment.items)) is not None:
        lines.append(f"A classmate's numbers would earn {share:.1%} of the points for numbers.")
    if any(student.id == student.cell("Identifier") for student in students):
        lines.append("Students do not know their participant numbers, so give out that zip.")
    elif not earlier:
        lines.append(f"Post {folder / 'class.ipynb'} for the whole class.")
    elif new or changed:
        lines.append(f"Post {folder / 'class.ipynb'} again. Work in the earlier one still counts.")
    lines.append(f"Keep {folder / 'key'} private, and back it up: grading needs it.")
    return "\n".join(lines)


def classmate_share(copies: list[Copy], items: list[Item], neighbours: int = 20) -> float | None:
    """Find the share of the points for numbers earned by handing in a neighbour's answers."""
    earned = possible = 0.0
    for place, copy in enumerate(copies):
        for other in copies[place + 1 : place + 1 + neighbours]:
            for item in items:
                mine, theirs = copy.schemes[item.number], other.schemes[item.number]
                if isinstance(theirs, NumericalScheme):
                    possible += item.points
                    earned += item.points * (mark(mine, theirs.value).status == "right")
    return earned / possible if possible else None


def _start_key(problem_set: ProblemSet, folder: Path) -> None:
    if any(any(folder.glob(each)) for each in ("class.ipynb", "students/*.ipynb", "key/[!.]*")):
        raise UserError(
            f"{folder} holds notebooks but no key/assignment.json, so new answers would not match "
            "them. Restore the key from your backup, or choose another folder."
        )
    items = []
    for question in problem_set.questions:
        reading = None
        if question.chapter is not None and question.section:
            try:
                reading = find_reading(question.chapter, question.section)
            except UserError as error:
                raise UserError(f"{problem_set.path}, line {question.part.line}: {error}") from None
        items.append(Item(question.number, question.part.title, question.points, reading))
    # A fault in the set should show before the key fixes its text for good.
    try_exhibits(problem_set, draw_variant(problem_set, seed=0).given)
    title, secret = problem_set.opening.title, secrets.token_hex(32)
    key.save_assignment(
        folder, Assignment(problem_set.name, title, secret, problem_set.source, items)
    )


def _compare_with_issued(issued: Issued, questions: str | None) -> list[str]:
    """Check a request against the key, from which a late student gets what the others got."""
    folder, assignment, path = issued.folder, issued.assignment, issued.whole.path
    if path.stem != assignment.name:
        raise UserError(f"{folder} holds {assignment.name}. Give {path.stem} a folder of its own.")
    numbers = [item.number for item in assignment.items]
    if questions and [q.number for q in issued.whole.only(questions).questions] != numbers:
        listed = ",".join(map(str, numbers))
        raise UserError(f"{folder} holds questions {listed}. Other questions need a new folder.")
    known = [assignment.source, *(each.source for each in key.load_corrections(folder))]
    if not path.is_file() or set_source(path) in known:
        return []
    return [
        f"{path} has changed since it was first assigned here. The earlier text was used, so that "
        "everyone has the same questions. To mend the key, use `oddsbook correct`; to set other "
        "questions, choose a new folder."
    ]


def _issue(issued: Issued, student: Student) -> Copy:
    variant = draw_variant(issued.problem_set, issued.assignment.seed(student.id))
    schemes = {item.question.number: item.scheme for item in variant.questions}
    copy = Copy(student, issued.assignment.copy_code(student.id), digest(variant.given), schemes)
    # The key comes first: an interruption must not leave a copy that cannot be marked.
    key.save_dealt(issued.folder, student, variant.dealt)
    key.save_copy(issued.folder, copy)
    for solved in (True, False):
        if not (path := issued.path(copy, solved=solved)).exists():
            write_whole(path, issued.notebook(variant, copy, solved=solved))
    return copy


def _complete(issued: Issued, copy: Copy) -> Copy:
    """Write again whichever of a student's two notebooks is missing."""
    if not (path := issued.path(copy, solved=False)).exists():
        write_whole(path, issued.blank(copy, issued.dealt(copy)))
    if not (path := issued.path(copy, solved=True)).exists():
        variant = solve_given(issued.problem_set, issued.dealt(copy).given)
        write_whole(path, issued.notebook(variant, copy, solved=True))
    return copy


def _changes(students: list[Student], earlier: dict[str, Copy]) -> list[str]:
    """Say how a roster differs from the class so far, in ways that need the instructor's eye."""
    notes = []
    for student in (student for student in students if student.id in earlier):
        copy = earlier[student.id]
        if copy.student.name and student.name != copy.student.name:
            notes.append(f"{student.id} is now {student.name!r}, not {copy.student.name!r}.")
        if copy.dropped:
            notes.append(f"{student.id} stays dropped. `oddsbook drop --undo` takes them back.")
    listed = {student.id for student in students}
    absent = [each for each, copy in earlier.items() if each not in listed and not copy.dropped]
    if absent and len(absent) < len(earlier):  # else the roster is only of the newcomers
        notes.append(
            f"Not in this roster, but still in the class: {listing(absent)}. "
            "If they have left, use `oddsbook drop`."
        )
    return notes
