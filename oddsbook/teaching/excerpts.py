"""Try the chosen sets out, and settle what each one's variables are called beside the others.

Sets share names: `voters` is one sample in ps3 and another in ps5. A notebook has one namespace
and its cells run in any order, so such a name is given to neither set. Each gets its own in its
place, such as `voters_part1`, and code that uses the plain name stops with an error.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from oddsbook.errors import UserError
from oddsbook.teaching.exhibits import try_exhibits
from oddsbook.teaching.given import given_names
from oddsbook.teaching.key import Excerpt
from oddsbook.teaching.problem_set import Cell, ProblemSet
from oddsbook.teaching.renaming import renamed
from oddsbook.teaching.set_code import Names
from oddsbook.teaching.variant import draw_variant

_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Vocabulary:
    """The names in a set's notebook.

    It `defines` some for the student, and `uses` those and others. `imports` says what each
    name that the student imports stands for, and `columns` are the headings in its data.
    """

    defines: set[str]
    uses: set[str]
    imports: set[tuple[str, str]]
    columns: set[str]


def excerpts_of(sets: list[ProblemSet]) -> list[Excerpt]:
    """Describe the sets for the key. Any fault in one shows now, before its text is fixed."""
    trials = []
    for problem_set in sets:
        trials.append(draw_variant(problem_set, seed=0).given)
        try_exhibits(problem_set, trials[-1])
    vocabularies = [vocabulary_of(*pair) for pair in zip(sets, trials, strict=True)]
    excerpts = []
    for place, problem_set in enumerate(sets):
        names = new_names(vocabularies, place)
        columns = sorted(vocabularies[place].columns & names.keys())
        if names:
            _try_renamed(renamed(problem_set, names, columns))
        numbers = [question.number for question in problem_set.questions]
        excerpts.append(Excerpt(problem_set.name, problem_set.source, numbers, names, columns))
    return excerpts


def vocabulary_of(problem_set: ProblemSet, given: str) -> Vocabulary:
    """Find a set's names, from its code and the values of any one draw."""
    parts = [problem_set.opening, *(question.part for question in problem_set.questions)]
    shown = _parsed(problem_set.shown_cells)
    code = shown + _parsed([cell for part in parts for cell in part.solution])
    nodes = [node for tree in code for node in ast.walk(tree)]
    values: Names = {}
    exec(given, values)
    tables = {name: v for name, v in values.items() if isinstance(v, pd.DataFrame)}
    defines = {*given_names(given), *(name for tree in shown for name in _assigned(tree))}
    imports = {pair for tree in shown for node in ast.walk(tree) for pair in _imported(node)}
    uses = {node.id for node in nodes if isinstance(node, ast.Name)}
    uses |= {name for tree in code for name in _assigned(tree)}
    uses |= {name for node in nodes for name, _ in _imported(node)}
    columns = {str(column) for table in tables.values() for column in table} - tables.keys()
    return Vocabulary(defines - {"answer"}, uses | defines, imports, columns)


def new_names(vocabularies: list[Vocabulary], place: int) -> dict[str, str]:
    """Rename what one set defines and another uses, or what the two import from different places.

    A name that another set's solution uses counts, since a student may well choose it too.
    """
    own, others = vocabularies[place], vocabularies[:place] + vocabularies[place + 1 :]
    clashes = {name for other in others for name in own.defines & other.uses}
    for other in others:
        clashes |= dict(own.imports).keys() & dict(other.imports - own.imports).keys()
    names = {}
    for name in sorted(clashes):
        names[name] = f"{name}_part{place + 1}"
        while any(names[name] in each.uses for each in vocabularies):
            names[name] += "_"
    return names


def _try_renamed(problem_set: ProblemSet) -> None:
    try:
        try_exhibits(problem_set, draw_variant(problem_set, seed=0).given)
    except UserError as error:
        raise UserError(
            f"{error}\nThe set works alone. But another of these sets also uses "
            f"{', '.join(problem_set.drawn_as)}, and renaming cannot reach a variable inside a "
            "string, such as a formula. Put its value there with an f-string, or call it "
            "something else."
        ) from None


def _parsed(cells: list[Cell]) -> list[ast.Module]:
    """Parse the code that runs among the student's own names, as an exhibit does not."""
    return [ast.parse(cell.text) for cell in cells if cell.is_code and not cell.is_exhibit]


def _assigned(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, _OWN_SCOPE):
        for child in ast.iter_child_nodes(node):
            yield from _assigned(child)


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (package, package)
    elif isinstance(node, ast.ImportFrom):
        yield from (
            (alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names
        )
