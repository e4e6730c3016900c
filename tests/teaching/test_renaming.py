"""Sets that share a notebook never share a name, and renaming changes no answer."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsbook.teaching.excerpts import new_names, vocabulary_of
from oddsbook.teaching.given import given_names
from oddsbook.teaching.problem_set import bundled_quizzes, bundled_sets, load_set, parse_set
from oddsbook.teaching.renaming import rename_in_code, renamed
from oddsbook.teaching.variant import draw_variant
from tests.teaching.classroom import SMALL


# The capitals mark the variable. Every other `age` is something else.
@pytest.mark.parametrize(
    "marked",
    [
        'd.age + d["age"] + f(age=AGE) + average  # age',
        'é = f"""age é\n{AGE:{AGE}} {d.age}""" "age" f"{AGE}"',
        'd.query("age > @AGE"), "ann@age.org"',
        "def f(age=AGE):\n    return age\nf(age=AGE), lambda age: age, [AGE for AGE in d]",
        "def AGE():\n    global AGE",
        "from age import age as AGE",
        "y ~ age + x",
    ],
)
def test_only_variables_are_renamed(marked):
    assert rename_in_code(marked.replace("AGE", "age"), {"age": "AGE"}) == marked


def test_a_bare_import_gets_the_new_name():
    assert (
        rename_in_code("from m import auc\nauc(1)", {"auc": "b"}) == "from m import auc as b\nb(1)"
    )


FORMS = ["({} + {})", "(lambda x: x * {})({})", "dict(x={}, y={})['x']", "(lambda y={}: y - {})()"]
FORMS += ["sum(x + {} for x in [{}])"]
EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "int(f'{x}')", "len('x y')"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_renamed_code_computes_the_same(code):
    swapped = rename_in_code(code, {"x": "u", "y": "v"})
    assert eval(swapped, {"u": 3, "v": 7}) == eval(code, {"x": 3, "y": 7})


def test_what_a_set_shows_in_code_is_kept_apart_too():
    def vocabulary(code):
        text = SMALL.read_text().replace("### Sol", f"```{{code-cell}}\n{code}\n```\n\n### Sol", 1)
        return vocabulary_of(parse_set(text, SMALL), "")

    both = "import numpy as np\nanswer = [each for each in 'ab']\nmodel = 1\n"
    first = vocabulary(f"{both}from helpers import auc\nmodel_part2 = round = 1")
    second = vocabulary(f"{both}from sklearn.metrics import auc\nround(2)")
    assert new_names([first, second], 0) == {n: f"{n}_part1" for n in ("auc", "model", "round")}
    assert new_names([first, second], 1) == {"auc": "auc_part2", "model": "model_part2_"}


def test_no_two_bundled_sets_share_a_name_and_each_works_with_all_of_its_names_changed():
    sets = [load_set(name) for name in bundled_sets() | bundled_quizzes()]
    variants = [draw_variant(each, 0) for each in sets]
    drawn = [given_names(variant.given) for variant in variants]
    vocabularies = [vocabulary_of(s, v.given) for s, v in zip(sets, variants, strict=True)]
    for pair in itertools.combinations(range(len(sets)), 2):
        names = [new_names([vocabularies[at] for at in pair], place) for place in (0, 1)]
        first, second = ({names[i].get(n, n) for n in drawn[at]} for i, at in enumerate(pair))
        shared = set(drawn[pair[0]]) & set(drawn[pair[1]])
        assert not first & second and not shared & (first | second)

    # So whichever of its names a choice of other sets changes, the text and the key are right.
    for problem_set, before, vocabulary in zip(sets, variants, vocabularies, strict=True):
        names = {name: f"{name}_part9" for name in vocabulary.defines}
        after = draw_variant(renamed(problem_set, names, sorted(vocabulary.columns)), 0)
        assert [q.answer for q in after.questions] == [q.answer for q in before.questions]
        if problem_set.name in bundled_sets():
            cells = after.shown + [cell for item in after.questions for cell in item.shown]
            prose = " ".join(cell.text for cell in cells if not cell.is_code)
            tables = set(re.findall(r"(?m)^(\w+) = pd.read_csv", before.given))
            assert set(re.findall(r"(\w+)_part9", prose)) - {"completed"} == tables
            assert not [name for name in tables if f"`{name}`" in prose]
