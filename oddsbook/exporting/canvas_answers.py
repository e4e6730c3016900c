"""A mark scheme as the ranges of numbers that Canvas should accept.

Classic Quizzes rounds what a student types to four decimals before it marks. So each band is
widened to hold its own roundings, and a variant in which that lets a mistake in is not used.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from helpers.marking import IntervalScheme, NumberScheme, NumericalScheme, Scheme
from helpers.marking.rounding import same, to_digits
from helpers.marking.schemes import Band, NamedMistake, within
from oddsbook.exporting.numerals import is_point, short_number

_STEP = Decimal("0.0001")
_EXACT = Context(prec=400)  # enough for any float to four decimals


class Span(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Decimal
    high: Decimal


@dataclass(frozen=True)
class Asked:
    """The one number that Canvas asks for: the answer itself, or the limit that `limit` names."""

    accepted: Sequence[Band]
    mistakes: Sequence[NamedMistake]
    limit: str | None = None
    is_narrowed: bool = False

    @property
    def spans(self) -> list[Span]:
        """The ranges to list, less those that lie within an earlier one."""
        spans: list[Span] = []
        for span in map(_span, self.accepted):
            if not any(kept.low <= span.low and span.high <= kept.high for kept in spans):
                spans.append(span)
        return spans

    @property
    def is_safe(self) -> bool:
        """Whether every number that we take for a mistake is refused, rounded or not."""
        return not _meet(self.spans, (band for m in self.mistakes for band in m.bands))

    @property
    def is_coarsened(self) -> bool:
        """Whether four decimals are too few to tell the margin around the right answer."""
        centre, radius = self.accepted[0]
        return radius < _STEP and not same(centre, round(centre, 4))


def asked_of(scheme: NumericalScheme) -> Asked | None:
    """Choose what to ask so that no mistake earns the points, if that can be done.

    Canvas has no question with two numbers, so of an interval it asks for one limit.
    """
    if isinstance(scheme, NumberScheme):
        ways = [Asked(scheme.accepted, scheme.mistakes)]
    else:
        ways = [_limit(scheme, 1, "upper"), _limit(scheme, 0, "lower")]
        narrowed = [each for way in ways if (each := _narrowed(way))]
        ways += sorted(narrowed, key=lambda way: way.accepted[0].radius, reverse=True)
    return next((way for way in ways if way.is_safe), None)


def canvas_objection(scheme: Scheme) -> str | None:
    """Say why Canvas would give the points for a mistake, if it would."""
    if not isinstance(scheme, NumberScheme | IntervalScheme) or asked_of(scheme):
        return None
    if isinstance(scheme, IntervalScheme):
        return "Canvas takes only one limit, and neither tells the answer from every mistake."
    return (
        "Canvas rounds an answer to four decimals, which cannot tell the right one from a "
        "mistake. Ask for it on a larger scale, such as per thousand, or leave it out."
    )


def _limit(scheme: IntervalScheme, side: int, name: str) -> Asked:
    accepted = [band for method in scheme.accepted for band in method[side]]
    wrong = [NamedMistake(m.name, m.value[side], m.message, m.bands[side]) for m in scheme.mistakes]
    return Asked(accepted, wrong, name)


def _narrowed(asked: Asked) -> Asked | None:
    """Accept no more than half way to a mistake, as long as four right digits still pass."""
    mistakes = [
        replace(m, bands=tuple(Band(r, 0) for r in to_digits(m.value))) for m in asked.mistakes
    ]
    refused = [band for mistake in mistakes for band in mistake.bands]
    accepted = []
    for band in asked.accepted:
        if not is_point(band):
            halves = (abs(mistake.value - band.centre) / 2 for mistake in mistakes)
            accepted.append(Band(band.centre, min([band.radius, *halves])))
            if not within(accepted, float(short_number(band.centre))):
                return None
        elif not _meet([_span(band)], refused):
            accepted.append(band)
    return Asked(accepted, mistakes, asked.limit, is_narrowed=True) if accepted else None


def _span(band: Band) -> Span:
    centre, radius = band
    low, high = (Decimal(str(centre)) + side * Decimal(str(radius)) for side in (-1, 1))
    # Canvas shows these numbers, and stores them as floats, so they keep few digits.
    unit = Decimal(1).scaleb(min(-5, Decimal(radius or 1e-9 * centre).adjusted() - 2))
    return Span(
        min(low.quantize(unit, ROUND_FLOOR, _EXACT), _typed(centre - radius)),
        max(high.quantize(unit, ROUND_CEILING, _EXACT), _typed(centre + radius)),
    )


def _typed(number: float) -> Decimal:
    """Round as JavaScript's ``toFixed(4)`` does."""
    return Decimal(number).quantize(_STEP, ROUND_HALF_UP, _EXACT)


def _meet(spans: list[Span], bands: Iterable[Band]) -> bool:
    return any(a.low <= b.high and b.low <= a.high for b in map(_span, bands) for a in spans)
