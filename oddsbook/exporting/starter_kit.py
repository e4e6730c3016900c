"""The data and code that a student needs for one question, without the rest of its set."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from oddsbook.running.inline import INLINE
from oddsbook.teaching.carried import carrying_code
from oddsbook.teaching.files import digest
from oddsbook.teaching.problem_set import Cell, ProblemSet, Question


@dataclass(frozen=True)
class StarterKit:
    """`code` defines what the question needs, from the CSV files in `tables`.

    `library` holds the file that brings `helpers`, if the code imports them. `shared` is the
    part of the set's shared solution that this question's solution builds on.
    """

    code: str
    tables: dict[str, bytes]
    library: dict[str, bytes]
    shared: str


def starter_kit(problem_set: ProblemSet, question: Question, given: str) -> StarterKit:
    """Follow a question's names back through the opening, to the values that were drawn."""
    part, opening = question.part, problem_set.opening
    assert part.recipe
    own = [cell for cell in (*part.shown, *part.solution, part.recipe) if not cell.is_exhibit]
    needed = {name for cell in own for name in _names_in(cell)}
    shared = _leading_to(needed, opening.solution)
    starter = _leading_to(needed, opening.shown)
    assignments = (node for node in ast.parse(given).body if isinstance(node, ast.Assign))
    everything = {ast.unparse(node.targets[0]): node.value for node in assignments}
    drawn = {name: value for name, value in everything.items() if name in needed}
    if not (drawn or starter or shared or any(_is_starter(cell) for cell in part.shown)):
        return StarterKit("", {}, {}, "")
    # Code can alter a table in ways that no reading finds, so all of it stays that can still run.
    starter = _without(set(everything) - needed, needed, opening.shown)

    tables: dict[str, bytes] = {}
    values, reads = [], []
    for name, value in drawn.items():
        if isinstance(value, ast.Call):
            reads.append(_reading(name, value, tables))
        else:
            values.append(f"{name} = {ast.unparse(value)}")
    imports = _imports(opening.shown)
    if "import pandas as pd" not in imports:
        imports = f"import pandas as pd\n{imports}".strip()
    library = {}
    if any(re.search(r"\bhelpers\b", text) for text in (imports, *shared, *(c.text for c in own))):
        code = carrying_code(problem_set)
        module = f"book_helpers_{digest(code)[:6]}"
        library[f"{module}.py"] = f"{code}\n".encode()
        imports = f"import {module}  # makes the book's helpers available\n\n{imports}"
    passages = [imports, "\n".join(values), *reads, "\n".join(starter)]
    needs = "\n\n".join(filter(None, [_imports(opening.solution), "\n".join(shared)]))
    return StarterKit("\n\n".join(filter(None, passages)), tables, library, needs)


def _reading(name: str, call: ast.Call, tables: dict[str, bytes]) -> str:
    """Move a table's text to a file, and read it from there with the same options."""
    (text,) = (node.value for node in ast.walk(call.args[0]) if isinstance(node, ast.Constant))
    # Were two files both called wells.csv, a browser would rename the newer, and the code would
    # read the older.
    file = f"{re.sub('[^A-Za-z0-9_]', 'x', name)}-{digest(str(text))[:8]}.csv"
    tables[file] = str(text).encode()
    lines = [repr(file)]
    for option in call.keywords:
        if not isinstance(types := option.value, ast.Dict):
            lines.append(ast.unparse(option))
        elif types.keys:
            pairs = zip(filter(None, types.keys), types.values, strict=True)
            rows = "".join(f"        {ast.unparse(k)}: {ast.unparse(v)},\n" for k, v in pairs)
            lines.append(f"{option.arg}={{\n{rows}    }}")
    return f"{name} = pd.read_csv(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def _statements(cells: Iterable[Cell]) -> list[tuple[ast.stmt, str]]:
    """List each statement with its source, apart from a cell's last line if it only displays."""
    found = []
    for cell in (cell for cell in cells if cell.is_code):
        body = ast.parse(cell.text).body
        for node in body:
            source = ast.get_source_segment(cell.text, node) or ""
            if getattr(node, "decorator_list", None):  # which the source segment leaves out
                source = ast.unparse(node)
            if node is not body[-1] or not re.fullmatch(r"\w+(\.(head|tail)\(\d*\))?", source):
                found.append((node, source))
    return found


def _is_starter(cell: Cell) -> bool:
    return cell.is_code and not cell.is_exhibit


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _imports(cells: list[Cell]) -> str:
    return "\n".join(source for node, source in _statements(cells) if _is_import(node))


def _leading_to(needed: set[str], cells: list[Cell]) -> list[str]:
    """Keep the statements that may bear on the needed names, and add the names that those need."""
    statements = [pair for pair in _statements(cells) if not _is_import(pair[0])]
    kept: set[int] = set()
    # A function may use a name that is defined below it, so one pass would not do.
    while more := {i for i, (node, _) in enumerate(statements) if _changed(node) & needed} - kept:
        kept |= more
        needed.update(*(_read(statements[i][0]) for i in more))
    return [statements[i][1] for i in sorted(kept)]


def _without(absent: set[str], needed: set[str], cells: list[Cell]) -> list[str]:
    """Keep the statements that need none of the absent names, nor anything made from them."""
    kept = []
    for node, source in _statements(cells):
        if _read(node) & absent:
            absent = absent | (_bound(node) - needed)
        elif not _is_import(node):
            kept.append(source)
    return kept


def _bound(node: ast.stmt) -> set[str]:
    """Give the names that a statement defines."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _changed(node: ast.stmt) -> set[str]:
    """Give the names that a statement may set or alter."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    targets = node.targets if isinstance(node, ast.Assign) else [node]
    return {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}


def _read(tree: ast.AST) -> set[str]:
    """Give the names in some code, with those that a query or a formula takes from outside."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            names.update(re.findall(r"@(\w+)", text))
            if "~" in text:
                names.update(re.findall(r"\w+", " ".join(re.findall(r"\((.*)\)", text))))
    return names


def _names_in(cell: Cell) -> set[str]:
    """Give the names in a cell's code, or in the roles and quoted names of its prose."""
    if cell.is_code:
        return _read(ast.parse(cell.text))
    quoted = [m for m in INLINE.finditer(cell.text) if m["content"] and "~" not in m["content"]]
    return {name for match in quoted for name in re.findall(r"\w+", match["content"])}
