"""Write a student's own data and numbers as the code of one notebook cell.

The worked solution is computed from this same code, so the key and the student start from
identical values. The code needs only pandas.
"""

import ast
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oddsbook.errors import UserError

_OPENING = """\
# @title Your data and numbers. Run this cell, and leave it as it is.
from io import StringIO

import pandas as pd
"""


@dataclass(frozen=True)
class Dealt:
    """All that is one student's own: the code of their data, and the prose with their numbers."""

    given: str
    texts: list[str]


def given_code(values: dict[str, object], new_names: Mapping[str, str] | None = None) -> str:
    """Write the assignments that recreate `values`, the short ones first."""
    if not isinstance(values, dict) or not all(str(name).isidentifier() for name in values):
        raise TypeError("the draw cell must end with dict(name=value, ...)")
    values = {(new_names or {}).get(name, name): value for name, value in values.items()}
    tables = {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}
    lines = [f"{name} = {_plain(value)!r}" for name, value in values.items() if name not in tables]
    lines += [f"\n{name} = {_table_code(table)}" for name, table in tables.items()]
    return "\n".join([_OPENING, *lines])


def given_names(code: str) -> list[str]:
    """List the names that `given_code` assigns."""
    return [name for name, _ in _assignments(code)]


def joined_given(codes: list[str]) -> str:
    """Put several sets' values into one cell."""
    code = _OPENING + "\n".join(each.removeprefix(_OPENING) for each in codes)
    names = given_names(code)
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(
            f"Two of the sets draw a value called {twice[0]!r}, and one only for some students. "
            "A draw must end with the same names every time."
        )
    return code


def given_for(code: str, user: str) -> str:
    """Keep the values whose names occur in the code `user`."""
    words = set(re.findall(r"\w+", user))
    kept = [assignment for name, assignment in _assignments(code) if name in words]
    return "\n".join([_OPENING, *kept])


def _assignments(code: str) -> list[tuple[str, str]]:
    lines = code.encode().splitlines(keepends=True)  # bytes end their lines where Python's do
    return [
        (
            ast.unparse(node.targets[0]),
            b"".join(lines[node.lineno - 1 : node.end_lineno]).decode().rstrip(),
        )
        for node in ast.parse(code).body
        if isinstance(node, ast.Assign)
    ]


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise TypeError(
        f"the draw may give numbers, text, lists and data frames, but not {value!r:.60}"
    )


def _table_code(table: pd.DataFrame) -> str:
    types = []
    for name, column in table.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = _plain(column.cat.categories.to_numpy())
            types.append(f"{name!r}: pd.CategoricalDtype({levels}, ordered={column.cat.ordered})")
        elif not pd.api.types.is_numeric_dtype(column):
            types.append(f"{name!r}: str")
    text = table.to_csv(index=False, lineterminator="\n").replace("\\", "\\\\").replace("'", "\\'")
    return (
        f"pd.read_csv(\n    StringIO('''{text}'''),\n    dtype={{{', '.join(types)}}},\n"
        '    keep_default_na=False,\n    na_values=[""],\n)'
    )
