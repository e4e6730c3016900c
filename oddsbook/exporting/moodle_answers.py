"""A mark scheme as Moodle's list of numerical answers, of which the first that matches counts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from helpers.marking import IntervalScheme, NumberScheme, mark
from helpers.marking.schemes import Band, NamedMistake, within
from helpers.marking.verdict import CLOSE
from helpers.marking.wording import WORDS
from oddsbook.exporting.numerals import model_number, short_number


class MoodleAnswer(NamedTuple):
    """The numbers within `tolerance` of `centre`, and what Moodle says to them."""

    centre: float
    tolerance: float
    is_right: bool
    message: str


def number_answers(scheme: NumberScheme) -> list[MoodleAnswer]:
    """List all that gets a verdict of its own, in the order in which `mark` decides."""
    # Moodle shows the first as "the correct answer", so that one is short.
    right = [Band(float(model_number(scheme)), 0), *scheme.accepted]
    answers = [MoodleAnswer(*band, True, WORDS["right"]) for band in right]
    answers += [MoodleAnswer(r, 0, False, mark(scheme, r).message) for r in scheme.coarse]
    for mistake in scheme.mistakes:
        message = _wrong(mistake.message)
        answers += [MoodleAnswer(*band, False, message) for band in _nearest_to(mistake, scheme)]
    close = _between(scheme.value * (1 - CLOSE), scheme.value / (1 - CLOSE))
    return [*answers, MoodleAnswer(*close, False, _wrong(WORDS["close"]))]


def limit_answers(scheme: IntervalScheme, side: int) -> list[MoodleAnswer]:
    """List the answers for the lower limit (0) or the upper (1), which Moodle marks apart."""
    right = [band for method in scheme.accepted for band in method[side]]
    if within(right, short := float(short_number(scheme.value[side]))):
        right.insert(0, Band(short, 0))
    return [MoodleAnswer(*band, True, WORDS["right"]) for band in right] + [
        MoodleAnswer(*band, False, _wrong(mistake.message))
        for mistake in scheme.mistakes
        for band in mistake.bands[side]
    ]


def _nearest_to(mistake: NamedMistake, scheme: NumberScheme) -> Iterator[Band]:
    """Give a mistake's bands, less the parts where another mistake is nearer."""
    others = [other for other in scheme.mistakes if other is not mistake]
    cuts = {(mistake.value + other.value) / 2 for other in others}
    cuts |= {c + side * r for other in others for c, r in other.bands for side in (-1, 1)}

    def is_own(number: float) -> bool:
        rivals = (other for other in others if within(other.bands, number))
        return all(abs(number - mistake.value) <= abs(number - other.value) for other in rivals)

    for band in mistake.bands:
        low, high = band.centre - band.radius, band.centre + band.radius
        edges = [low, *sorted(cut for cut in cuts if low < cut < high), high]
        pieces = [_between(*pair) for pair in pairwise(edges)]
        own = [piece for piece in pieces if is_own(piece.centre)]
        yield from [band] if own == pieces else own


def _between(one: float, other: float) -> Band:
    return Band((one + other) / 2, abs(other - one) / 2)


def _wrong(advice: str) -> str:
    return f"{WORDS['wrong']} {advice}"
