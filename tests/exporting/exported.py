"""Exports that several tests read."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

from oddsbook.exporting.canvas_answers import canvas_objection
from oddsbook.exporting.canvas_qti import canvas_quiz
from oddsbook.exporting.moodle_xml import moodle_bank
from oddsbook.exporting.pools import draw_pools
from oddsbook.exporting.report_notes import ExportNotes
from oddsbook.teaching.problem_set import load_set
from tests.exporting.bank_readers import CanvasQuiz, read_canvas, read_moodle

AWKWARD = Path(__file__).with_name("awkward.md")


class Banks(NamedTuple):
    """The same pools on both platforms. `moodle` and `canvas` have each pool's variants."""

    pools: list
    moodle: list
    canvas: list
    categories: dict
    quiz: CanvasQuiz


@cache
def banks_of(name, variants=1):
    problem_set = load_set(name)
    pools = draw_pools([problem_set], variants, random.Random(name[-4:]), canvas_objection)
    categories = read_moodle(moodle_bank(pools, problem_set.opening.title, ExportNotes()))
    quiz = read_canvas(canvas_quiz(pools, problem_set.opening.title, ExportNotes()))
    moodle = [group for group in categories.values() if group[0].kind != "description"]
    return Banks(pools, moodle, [group for _, _, group in quiz.groups], categories, quiz)


def awkward():
    return banks_of(str(AWKWARD), 3)
