"""Run a set's code in this process, and name the line of the file on which it fails."""

import contextlib
import io
import sys
import traceback
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from statsmodels.tools import sm_exceptions

from helpers.errors import DataError
from oddsbook.errors import UserError
from oddsbook.running.evaluation import run_code
from oddsbook.teaching.problem_set import Cell

_SET = "<problem set>"
_FAILED_FIT = (
    sm_exceptions.ConvergenceWarning,
    sm_exceptions.HessianInversionWarning,
    sm_exceptions.IterationLimitWarning,
    sm_exceptions.PerfectSeparationWarning,
)
# These mean an unlucky draw. Any other exception is a fault in the set.
_UNLUCKY = (AssertionError, DataError, np.linalg.LinAlgError, *_FAILED_FIT)

Names = dict[str, Any]


class Unfit(Exception):
    """This draw should not be handed out."""


def run_cell(cell: Cell, names: Names) -> Any:
    """Run a cell as a notebook would, and return the value of its last line."""
    try:
        return run_code(cell.text, names, _SET, cell.line)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == _SET]
        line, cause = (lines or [cell.line])[-1], str(error)
        if isinstance(error, SyntaxError) and not lines:
            line, cause = error.lineno, error.msg
        problem = f"line {line}: {type(error).__name__}: {cause}".removesuffix(": ")
        raise (Unfit if isinstance(error, _UNLUCKY) else UserError)(problem) from None


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Hide what a set prints and draws, and turn the warning of a failed fit into an error."""
    matplotlib.use("agg")
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        for category in _FAILED_FIT:
            warnings.simplefilter("error", category)
        try:
            yield
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
