"""What ``DIR/key`` stores: all that grading needs, and all that a late student's copy needs.

What was issued is written once. Later changes are kept beside it, and applied as it is loaded.
docs/formats.md describes the files. Every later release must still read every earlier version.
"""

import hmac
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from helpers.homework import id_key
from helpers.marking import Scheme, scheme_from_json, scheme_to_json
from oddsbook.errors import UserError
from oddsbook.teaching.files import digest, file_stem, write_whole
from oddsbook.teaching.given import Dealt
from oddsbook.teaching.reading import Reading
from oddsbook.teaching.roster import Student

VERSION = 3
# Only the assignment.json of several sets needs the latest format. Earlier releases read the rest.
_USUAL_VERSION = 2
# A copy's code holds the set's name and a digest of the id, so that even a notebook for another
# set tells whose it is. The last part ties it to one assignment's secret.
COPY_CODE = re.compile(r"copy-(?P<set>[a-z0-9]{1,24})-(?P<student>[0-9a-f]{12})-[0-9a-f]{12}")
CLASS_CODE = re.compile(r"class-(?P<set>[a-z0-9]{1,24})-[0-9a-f]{12}")
SOLUTION_LEAD = "**Worked solution** for"  # tells a solution from the student's own copy

T = TypeVar("T")
Json = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """What all students' versions of a question have in common.

    If it is `credited`, everyone who hands in the set gets its points.
    """

    number: int
    title: str
    points: float
    reading: Reading | None
    credited: bool = False


@dataclass(frozen=True)
class Excerpt:
    """A set's text, and the numbers that the questions taken from it have there.

    Beside other sets, some of its variables have new `names`. Those that are also `columns` of its
    data keep their spelling where the prose quotes them.
    """

    name: str
    source: str
    questions: list[int]
    names: dict[str, str] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)

    @property
    def spec(self) -> str:
        """The set and its questions, as a command names them."""
        return f"{self.name}:{','.join(map(str, self.questions))}"


@dataclass(frozen=True)
class Assignment:
    """Sets as they stood when they were first handed out, with the secret behind their variants.

    `version` is the format in which that was, and `grade_columns` are the latest roster's.
    """

    name: str
    title: str
    secret: str
    sets: list[Excerpt]
    items: list[Item]
    version: int = _USUAL_VERSION
    grade_columns: dict[str, str] = field(default_factory=dict)

    def seed(self, student_id: str) -> int:
        """Give the seed of a student's draws."""
        return int(self._signature("seed", student_id), 16)

    def copy_code(self, student_id: str) -> str:
        """Give the code that a student's copy carries. It reveals nothing of the seed."""
        return f"copy-{self._slug}-{digest(student_id)}-{self._signature('copy', student_id)[:12]}"

    @property
    def class_code(self) -> str:
        """The code that the notebook for the whole class carries."""
        return f"class-{self._slug}-{self._signature('class', '')[:12]}"

    @property
    def _slug(self) -> str:
        return re.sub("[^a-z0-9]", "", self.name.lower())[:24] or "set"

    def _signature(self, purpose: str, student_id: str) -> str:
        message = f"{purpose} {student_id}".encode()
        return hmac.digest(bytes.fromhex(self.secret), message, "sha256").hex()


@dataclass(frozen=True)
class Copy:
    """One student's mark schemes, by question. `given` is the digest of their data.

    `corrected` has the questions whose schemes have changed since the copy was issued.
    """

    student: Student
    code: str
    given: str
    schemes: dict[int, Scheme]
    dropped: bool = False
    corrected: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Register:
    """What may change during the term. `students` have their details from the latest rosters."""

    students: dict[str, Student] = field(default_factory=dict)
    grade_columns: dict[str, str] = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()
    credited: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Correction:
    """A mended text of the set, the questions taken from it, and the schemes that it changed."""

    source: str
    questions: list[int]
    schemes: dict[str, dict[int, Scheme]]


def assignment_path(folder: Path) -> Path:
    """Give the place of the file that makes `folder` an assignment."""
    return folder / "key" / "assignment.json"


def save_assignment(folder: Path, assignment: Assignment) -> None:
    """Start a key, in a folder that other users of the computer cannot read."""
    (folder / "key").mkdir(mode=0o700, parents=True, exist_ok=True)
    stored: Json = {"name": assignment.name, "title": assignment.title, "secret": assignment.secret}
    if len(assignment.sets) == 1:
        stored["source"] = assignment.sets[0].source
    else:
        stored |= {"version": VERSION, "sets": [asdict(each) for each in assignment.sets]}
    stored["items"] = [asdict(item) for item in assignment.items]
    for item in stored["items"]:
        del item["credited"]
    _add(assignment_path(folder), stored)


def load_assignment(folder: Path) -> Assignment:
    """Read what the students have in common."""

    def build(stored: Json) -> Assignment:
        register = load_register(folder)
        items = [
            Item(
                **item | {"reading": item["reading"] and Reading(**item["reading"])},
                credited=item["number"] in register.credited,
            )
            for item in stored["items"]
        ]
        if "sets" in stored:
            sets = [Excerpt(**each) for each in stored["sets"]]
        else:
            sets = [Excerpt(stored["name"], stored.pop("source"), [item.number for item in items])]
        stored |= {"sets": sets, "items": items, "grade_columns": register.grade_columns}
        return Assignment(**stored)

    if not assignment_path(folder).is_file():
        raise UserError(
            f"{folder} has no key/assignment.json. Give the folder that `oddsbook assign` wrote."
        )
    return _load(assignment_path(folder), build)


def save_copy(folder: Path, copy: Copy) -> None:
    """Add a student to the key."""
    stored = {"student": asdict(copy.student), "code": copy.code, "given": copy.given}
    _add(_path(folder, "answers", copy.student), stored | {"schemes": _dumped(copy.schemes)})


def load_copies(folder: Path) -> list[Copy]:
    """Read every student's mark schemes as they now stand, in the order of their ids."""
    register, corrections = load_register(folder), load_corrections(folder)

    def build(stored: Json) -> Copy:
        student, issued = _student(stored["student"]), _schemes(stored["schemes"])
        schemes = dict(issued)
        for correction in corrections:
            schemes |= correction.schemes.get(student.id, {})
        return Copy(
            register.students.get(student.id, student),
            stored["code"],
            stored["given"],
            schemes,
            dropped=student.id in register.dropped,
            corrected=frozenset(n for n, scheme in issued.items() if schemes[n] != scheme),
        )

    copies = (_load(path, build) for path in folder.glob("key/answers/[!.]*.json"))
    by_id = {copy.student.id: copy for copy in copies}  # file syncing can leave a file twice
    return [by_id[student_id] for student_id in sorted(by_id)]


def save_dealt(folder: Path, student: Student, dealt: Dealt) -> None:
    """Keep what a student was given. This may replace what an interrupted run left."""
    _save(_path(folder, "data", student), asdict(dealt))


def load_dealt(folder: Path, copy: Copy) -> Dealt | None:
    """Read what a student was given, which format 1 did not keep."""
    path = _path(folder, "data", copy.student)
    if not path.exists():
        return None
    dealt = _load(path, lambda stored: Dealt(stored["given"], stored["texts"]))
    if digest(dealt.given) != copy.given:
        raise UserError(f"{path} is damaged (its data have changed). Restore it from your backup.")
    return dealt


def save_register(folder: Path, register: Register) -> None:
    """Replace the record of what has changed."""
    stored = {
        "students": [asdict(register.students[key]) for key in sorted(register.students)],
        "grade_columns": register.grade_columns,
        "dropped": sorted(register.dropped),
        "credited": sorted(register.credited),
    }
    _save(folder / "key" / "class.json", stored)


def load_register(folder: Path) -> Register:
    """Read the record of what has changed."""

    def build(stored: Json) -> Register:
        students = {student.id: student for student in map(_student, stored["students"])}
        dropped, credited = frozenset(stored["dropped"]), frozenset(stored["credited"])
        return Register(students, stored["grade_columns"], dropped, credited)

    path = folder / "key" / "class.json"
    return _load(path, build) if path.exists() else Register()


def save_correction(folder: Path, correction: Correction) -> None:
    """Add a correction after those already made."""
    number = 1 + max((int(path.stem) for path in _correction_paths(folder)), default=0)
    schemes = {student_id: _dumped(each) for student_id, each in correction.schemes.items()}
    stored = asdict(replace(correction, schemes={})) | {"schemes": schemes}
    _add(folder / "key" / "corrections" / f"{number}.json", stored)


def load_corrections(folder: Path) -> list[Correction]:
    """Read the corrections, oldest first."""

    def build(stored: Json) -> Correction:
        schemes = {student_id: _schemes(each) for student_id, each in stored["schemes"].items()}
        return Correction(stored["source"], stored["questions"], schemes)

    return [_load(path, build) for path in _correction_paths(folder)]


def amendments(folder: Path) -> str:
    """Give a digest of the drops, credits and corrections so far, or "" if there are none."""
    register = load_register(folder)
    made = [sorted(register.dropped), sorted(register.credited), len(_correction_paths(folder))]
    return digest(json.dumps(made)) if any(made) else ""


def typed_ids(students: Iterable[Student]) -> dict[str, str]:
    """Say whose copy each id opens, by its `id_key`.

    A student's own id outranks a classmate's alias, and an alias of two students opens nothing.
    """
    students = list(students)
    aliases = [(key, s.id) for s in students for key in sorted(set(map(id_key, s.aliases)))]
    uses = Counter(key for key, _ in aliases)
    return {key: owner for key, owner in aliases if uses[key] == 1} | {
        id_key(student.id): student.id for student in students
    }


def newer_format(what: object, version: object) -> str:
    """Word the refusal of something that a later release wrote."""
    return f"{what} is in format {version}, from a newer release. Upgrade oddsbook to read it."


def _path(folder: Path, kind: str, student: Student) -> Path:
    return folder / "key" / kind / f"{file_stem(student.id)}.json"


def _correction_paths(folder: Path) -> list[Path]:
    paths = (path for path in folder.glob("key/corrections/*.json") if path.stem.isdecimal())
    return sorted(paths, key=lambda path: int(path.stem))


def _student(stored: Json) -> Student:
    tuples: Json = {name: tuple(stored.get(name, ())) for name in ("aliases", "roles")}
    return Student(**stored | tuples)


def _schemes(stored: Json) -> dict[int, Scheme]:
    return {int(number): scheme_from_json(scheme) for number, scheme in stored.items()}


def _dumped(schemes: dict[int, Scheme]) -> Json:
    return {str(number): scheme_to_json(scheme) for number, scheme in schemes.items()}


def _add(path: Path, content: Json) -> None:
    if path.exists():
        raise UserError(f"{path} appeared during this run. Is another `oddsbook` command at work?")
    _save(path, content)


def _save(path: Path, content: Json) -> None:
    write_whole(path, json.dumps({"version": _USUAL_VERSION, **content}, indent=1) + "\n")


def _load(path: Path, build: Callable[[Json], T]) -> T:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise UserError(newer_format(path, stored["version"]))
        return build(stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from your backup.") from None
