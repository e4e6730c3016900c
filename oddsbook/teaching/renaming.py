"""Give some of a set's variables other names, in its code and wherever its prose quotes them."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from oddsbook.teaching.problem_set import Cell, Part, ProblemSet

# A fenced block matches as well, with its language as the first line of the code.
CODE_SPAN = re.compile(r"(?<!`)(?P<role>\{eval\})?(?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)(?!`)")

_WORD = re.compile(r"\w+")


def renamed(problem_set: ProblemSet, names: Mapping[str, str], columns: list[str]) -> ProblemSet:
    """Rename variables throughout a set. Where prose quotes one of `columns`, it stays as it is."""
    quoted = {old: new for old, new in names.items() if old not in columns}

    def span(match: re.Match[str]) -> str:
        code = rename_in_code(match["code"], names if match["role"] else quoted)
        return f"{match['role'] or ''}{match['ticks']}{code}{match['ticks']}"

    def cell(old: Cell) -> Cell:
        # Code has prose in it too: its comments, and the feedback in a marking cell.
        text = rename_in_code(old.text, names) if old.is_code else old.text
        return replace(old, text=CODE_SPAN.sub(span, text))

    def part(old: Part, recipe: Cell | None) -> Part:
        shown, solution = [*map(cell, old.shown)], [*map(cell, old.solution)]
        return Part(CODE_SPAN.sub(span, old.title), old.line, shown, solution, recipe)

    if not names:
        return problem_set
    questions = [
        replace(q, part=part(q.part, q.part.recipe and cell(q.part.recipe)))
        for q in problem_set.questions
    ]
    opening = part(problem_set.opening, problem_set.opening.recipe)
    return replace(problem_set, opening=opening, questions=questions, drawn_as=dict(names))


def rename_in_code(code: str, names: Mapping[str, str]) -> str:
    """Rename variables, but no attribute, keyword, parameter or text that is spelled like them.

    Layout and comments are kept. What is not Python, such as a formula, is returned as it is.
    """
    # Each word that may be a variable gets a tag of its own, and the parser says which tags are.
    # The parser's own positions would not do: before Python 3.12 they are wrong in f-strings.
    found = {f"_tag{m.start()}_": m[0] for m in _WORD.finditer(code) if m[0] in names}
    if not found:
        return code
    tagged = _WORD.sub(lambda m: f"_tag{m.start()}_" if m[0] in names else m[0], code)
    try:
        tree = ast.parse(tagged.strip())
    except SyntaxError:
        return code
    spelled = dict(found)
    for node, tag in _variables(tree, found, frozenset()):
        is_bare_import = isinstance(node, ast.alias) and not node.asname
        spelled[tag] = (f"{found[tag]} as " if is_bare_import else "") + names[found[tag]]
    return _WORD.sub(lambda m: spelled.get(m[0], m[0]), tagged)


def _variables(
    node: ast.AST, found: dict[str, str], parameters: frozenset[str]
) -> Iterator[tuple[ast.AST, str]]:
    """List the tags that stand for variables, other than the parameters of a function."""
    words: list[str] = []
    match node:
        case ast.Name(id=word) | ast.FunctionDef(name=word) | ast.ClassDef(name=word):
            words = [word]
        case ast.alias():
            words = [node.asname or node.name]
        case ast.Global() | ast.Nonlocal():
            words = node.names
        case ast.Constant(value=str(text)):  # pandas's query and eval read a variable after an @
            words = re.findall(r"(?<!\w)@(\w+)", text)
    yield from ((node, word) for word in words if word in found and found[word] not in parameters)
    inside = parameters
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        own = (each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg))
        inside = parameters | {found[word] for word in own if word in found}
    for child in ast.iter_child_nodes(node):
        is_signature = isinstance(child, ast.arguments)  # its defaults belong to the outside
        yield from _variables(child, found, parameters if is_signature else inside)
