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
from oddsbook.teaching.excerpts import excerpts_of
from oddsbook.teaching.files import digest, write_whole
from oddsbook.teaching.handout import Handout, title_of
from oddsbook.teaching.issued import Issued
from oddsbook.teaching.key import Assignment, Copy, Item
from oddsbook.teaching.problem_set import ProblemSet, Question, set_path, set_source
from oddsbook.teaching.reading import Reading, find_reading
from oddsbook.teaching.roster import Student, read_roster
from oddsbook.teaching.selection import choose_sets, read_specs


def assign(
    specs: list[str],
    roster_path: Path,
    folder: Path,
    questions: str | None = None,
    id_column: str | None = None,
    title: str | None = None,
) -> str:
    """Write the files that `folder` still lacks for the students in a roster, and report."""
    asked = read_specs(specs, questions)
    roster = read_roster(roster_path, id_column)
    if not key.assignment_path(folder).exists():
        _start_key(choose_sets(specs, questions), title, folder)
    paths = [set_path(name) for name, _ in asked]
    _refuse_other_sets(folder, paths)
    issued = Issued(folder, paths)
    _refuse_other_choices(issued, [numbers for _, numbers in asked], title)
    notes = [*roster.notes, *_edited_since(issued), *issued.handout.contents()]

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


def _start_key(sets: list[ProblemSet], title: str | None, folder: Path) -> None:
    if any(any(folder.glob(each)) for each in ("class.ipynb", "students/*.ipynb", "key/[!.]*")):
        raise UserError(
            f"{folder} holds notebooks but no key/assignment.json, so new answers would not match "
            "them. Restore the key from your backup, or choose another folder."
        )
    title = title_of(sets, title)
    readings = [_reading(each, question) for each in sets for question in each.questions]
    handout = Handout(title, excerpts_of(sets), sets)
    questions = [question for each in handout.sets for question in each.questions]
    items = [
        Item(question.number, question.part.title, question.points, reading)
        for question, reading in zip(questions, readings, strict=True)
    ]
    name = folder.resolve().name if handout.is_combined else sets[0].name
    secret = secrets.token_hex(32)
    key.save_assignment(folder, Assignment(name, title, secret, handout.excerpts, items))


def _reading(problem_set: ProblemSet, question: Question) -> Reading | None:
    if question.chapter is None or not question.section:
        return None
    try:
        return find_reading(question.chapter, question.section)
    except UserError as error:
        raise UserError(f"{problem_set.path}, line {question.part.line}: {error}") from None


def _refuse_other_sets(folder: Path, paths: list[Path]) -> None:
    held = [each.name for each in key.load_assignment(folder).sets]
    if (asked := [path.stem for path in paths]) != held:
        raise UserError(
            f"{folder} holds {' '.join(held)}. Name the same to add students to it, or give "
            f"{' '.join(asked)} a folder of its own."
        )


def _refuse_other_choices(issued: Issued, lists: list[str | None], title: str | None) -> None:
    """Check a request against the key, from which a late student gets what the others got."""
    folder, assignment = issued.folder, issued.assignment
    for whole, excerpt, numbers in zip(issued.wholes, assignment.sets, lists, strict=True):
        if numbers and [q.number for q in whole.only(numbers).questions] != excerpt.questions:
            listed = ",".join(map(str, excerpt.questions))
            of = f" of {excerpt.name}" if issued.handout.is_combined else ""
            raise UserError(
                f"{folder} holds questions {listed}{of}. Other questions need a new folder."
            )
    if title is not None and title_of(issued.wholes, title) != assignment.title:
        raise UserError(
            f"{folder} was handed out as {assignment.title!r}. Leave out --title, or choose a new "
            "folder."
        )


def _edited_since(issued: Issued) -> list[str]:
    known = [each.source for each in issued.wholes]
    known += [each.source for each in key.load_corrections(issued.folder)]
    return [
        f"{path} has changed since it was first assigned here. The earlier text was used, so that "
        "everyone has the same questions. To mend the key, use `oddsbook correct`; to set other "
        "questions, choose a new folder."
        for path in (whole.path for whole in issued.wholes)
        if path.is_file() and set_source(path) not in known
    ]


def _issue(issued: Issued, student: Student) -> Copy:
    edition = issued.handout.draw(issued.assignment.seed(student.id))
    schemes = {item.question.number: item.scheme for item in edition.questions}
    copy = Copy(student, issued.assignment.copy_code(student.id), digest(edition.given), schemes)
    # The key comes first: an interruption must not leave a copy that cannot be marked.
    key.save_dealt(issued.folder, student, edition.dealt)
    key.save_copy(issued.folder, copy)
    for solved in (True, False):
        if not (path := issued.path(copy, solved=solved)).exists():
            write_whole(path, issued.notebook(edition, copy, solved=solved))
    return copy


def _complete(issued: Issued, copy: Copy) -> Copy:
    """Write again whichever of a student's two notebooks is missing."""
    if not (path := issued.path(copy, solved=False)).exists():
        write_whole(path, issued.blank(copy, issued.dealt(copy)))
    if not (path := issued.path(copy, solved=True)).exists():
        edition = issued.handout.solve(issued.dealt(copy).given)
        write_whole(path, issued.notebook(edition, copy, solved=True))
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
