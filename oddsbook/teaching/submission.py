"""What a handed-in notebook says. It is read as data, of any shape, and never run."""

import ast
import json
import math
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from helpers.homework import RECEIPT, VERSION, cell_digest
from helpers.marking import MOST_CHARACTERS, read_answer
from oddsbook.teaching.key import CLASS_CODE, COPY_CODE, SOLUTION_LEAD, newer_format
from oddsbook.teaching.uploads import Upload, printable

_RECORD_CALL = re.compile(r"homework\.record\(\s*(\d{1,4})\s*,")
_HEADING = re.compile(r"## Question (\d{1,4})\.|## Before you hand in|# Part \d+ of \d+\. ")
_STILL_BLANK = re.compile(r'^answer = (\.\.\.|r"""\n\.\.\.\n""")', re.MULTILINE)
_TYPED_ID = re.compile(r"""^student\s*=\s*["']?([^"'\n]{1,200}?)["']?\s*(?:#.*)?$""", re.MULTILINE)
_MOST_CODES = 1000
_LONGEST_PARSED = 20_000
OUTSIDE = 0  # in place of a question's number, for cells before the first and after the last


@dataclass(frozen=True)
class Receipt:
    """A recorded answer. `problem` says why it was not well formed.

    `under` is the question under whose heading it stands, and `stale` means that its cell was
    edited afterwards.
    """

    copy: str
    question: int
    time: float
    value: object
    problem: str | None
    under: int = OUTSIDE
    stale: bool = False

    @property
    def is_answer(self) -> bool:
        """Whether the student gave anything at all."""
        return self.value is not None or self.problem is not None


@dataclass
class Submission:
    """One file. `codes` are the class and copy codes in it; `problem` says why it cannot be read.

    `causes` says, for questions that have no answer, what stands in its place.
    """

    codes: list[str]
    problem: str | None = None
    receipts: list[Receipt] = field(default_factory=list)
    causes: dict[int, str] = field(default_factory=dict)
    is_solution: bool = False
    typed_id: str = ""


@dataclass(frozen=True)
class _Cell:
    under: int
    is_code: bool
    source: str
    failed: bool
    receipts: list[Receipt]


class _Unreadable(Exception):
    pass


def read_submission(upload: Upload, issued: Callable[[Submission], set[str]]) -> Submission:
    """Find the receipts in a file. `issued` gives the `cell_digests` of its blank copy, if any."""
    # The codes are ASCII, and are looked for in the bytes so that half a file still has an owner.
    found = [re.finditer(code.pattern.encode(), upload.content) for code in (COPY_CODE, CLASS_CODE)]
    codes = list(dict.fromkeys(m[0].decode() for each in found for m in each))[:_MOST_CODES]
    if upload.problem:
        return Submission(codes, upload.problem)
    try:
        cells = _read_cells(upload.content)
    except _Unreadable as problem:
        return Submission(codes, str(problem))
    typed = (match[1] for cell in cells if cell.is_code and (match := _typed_id(cell.source)))
    submission = Submission(
        codes,
        receipts=[receipt for cell in cells for receipt in cell.receipts],
        is_solution=SOLUTION_LEAD.encode() in upload.content,
        typed_id=printable(next(typed, "")),
    )
    submission.causes = _causes(cells, lambda: issued(submission))
    return submission


def cell_digests(notebook: bytes) -> set[str]:
    """Give a fingerprint of each cell of an issued notebook, or none if it is damaged."""
    try:
        return {cell_digest(cell.source) for cell in _read_cells(notebook)}
    except _Unreadable:
        return set()


def _typed_id(source: str) -> re.Match[str] | None:
    return _TYPED_ID.search(source) if len(source) < _LONGEST_PARSED else None


def _causes(cells: list[_Cell], issued: Callable[[], set[str]]) -> dict[int, str]:
    """Say why questions have no answer. Of several causes, the first to be found is given."""
    answers = [receipt for cell in cells for receipt in cell.receipts if receipt.is_answer]
    answered = {receipt.question for receipt in answers}
    causes: dict[int, str] = {}
    for cell in cells:
        if cell.is_code and not any(receipt.is_answer for receipt in cell.receipts):
            for number in map(int, _RECORD_CALL.findall(cell.source)):
                if cell.failed:
                    causes[number] = "stopped with an error"
                elif not _STILL_BLANK.search(cell.source):
                    causes.setdefault(number, "not run")
    for receipt in answers:
        if receipt.under not in (OUTSIDE, receipt.question):
            causes.setdefault(receipt.under, "recorded under another number")
    # Cells outside the questions are a sign of unrecorded work only if nothing at all was recorded.
    explained = {*answered, *causes, *([OUTSIDE] if answers else [])}
    others = [cell for cell in cells if cell.under not in explained and cell.source.strip()]
    if others and (known := issued()):
        own = [c for c in others if cell_digest(c.source) not in known and not _typed_id(c.source)]
        for cell in sorted(own, key=lambda cell: not cell.is_code):
            causes.setdefault(cell.under, "not recorded" if cell.is_code else "in a text cell")
    return {number: cause for number, cause in causes.items() if number not in answered}


def _read_cells(content: bytes) -> list[_Cell]:
    cells, under = [], OUTSIDE
    for cell in _cells(content):
        source, outputs = _text(cell.get("source")), _objects(cell.get("outputs"))
        is_code = cell.get("cell_type", "code") == "code"
        if not is_code and (heading := _HEADING.match(source)):
            under = int(heading[1] or OUTSIDE)
        receipts = [
            replace(receipt, under=under)
            for output in outputs
            for line in re.findall(f"^{RECEIPT}(.*)", _output_text(output), re.MULTILINE)
            if (receipt := _receipt(line, source))
        ]
        failed = any(output.get("output_type") == "error" for output in outputs)
        cells.append(_Cell(under, is_code, source, failed, receipts))
    return cells


def _cells(content: bytes) -> list[dict[str, Any]]:
    if not content.strip():
        raise _Unreadable("is empty")
    if content.startswith(b"PK"):
        raise _Unreadable("is a zip or an office document, not a notebook")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        started = b'"cells"' in content[:1000] or content.lstrip().startswith(b"{")
        raise _Unreadable("is truncated or damaged" if started else "is not a notebook") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise _Unreadable("is not a notebook")
    return _objects(notebook["cells"])


def _receipt(line: str, source: str) -> Receipt | None:
    try:
        entry = json.loads(line)
        if entry["version"] > VERSION:
            raise _Unreadable(newer_format("has an answer that", f"{entry['version']:.0f}"))
        time, value, problem = float(entry["time"]), entry["value"], entry.get("problem")
        is_interval = isinstance(value, list) and list(map(type, value)) == [float, float]
        if isinstance(value, list | dict) and not is_interval:  # edited by hand, to any depth
            value, problem = None, "The recorded answer has been altered."
        return Receipt(
            copy=printable(str(entry["copy"])[:200]),
            question=int(entry["question"]),
            time=time if math.isfinite(time) else 0,
            value=printable(value[: MOST_CHARACTERS + 1]) if isinstance(value, str) else value,
            problem=None if problem is None else printable(str(problem)[:200]),
            stale=_was_edited(source, entry.get("cell"), value),
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None  # its cell then counts as not run, which the student's row reports


def _was_edited(source: str, digest: object, value: object) -> bool:
    """Compare a cell with its receipt. Without a digest, only a typed-in answer can tell."""
    if digest is not None:
        return bool(source) and digest != cell_digest(source)
    if value is None or len(source) > _LONGEST_PARSED:
        return False
    # Parsing runs nothing, and literal_eval refuses all but constants.
    with suppress(ValueError, SyntaxError, MemoryError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        match ast.parse(source).body[-2:]:
            case [ast.Assign([ast.Name("answer")], ast.Constant() | ast.UnaryOp() as typed), last]:
                if not ast.unparse(last).endswith(", answer)"):
                    return False
                answer = ast.literal_eval(typed)
                if isinstance(value, str):
                    return _letters(str(answer)) != _letters(value)
                return read_answer(answer, "proportion") != value
    return False


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def _output_text(output: dict[str, Any]) -> str:
    data = output.get("data")
    return _text(data.get("text/plain") if isinstance(data, dict) else output.get("text"))


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: object) -> str:
    """Join a notebook's text, which the format allows to be one string or a list of lines."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
