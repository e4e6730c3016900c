"""A mark scheme as the ranges of numbers that Canvas should accept.

Classic Quizzes rounds what a student types to four decimals before it marks. So each band is
widened to hold its own roundings, and a variant in which that lets a mistake in is not used.
"""

from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from helpers.marking import IntervalScheme, NumberScheme, NumericalScheme, Scheme
from helpers.marking.rounding import same
from helpers.marking.schemes import Band

_STEP = Decimal("0.0001")
_EXACT = Context(prec=400)  # enough for any float to four decimals


class Span(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Decimal
    high: Decimal


class Asked(NamedTuple):
    """The one number that Canvas asks for: the answer itself, or the limit that `limit` names."""

    limit: str | None
    accepted: Sequence[Band]
    mistakes: list[tuple[float, Sequence[Band], str]]  # each with its value and message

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
        return not any(_meet(self.spans, map(_span, bands)) for _, bands, _ in self.mistakes)

    @property
    def is_coarsened(self) -> bool:
        """Whether four decimals are too few to tell the margin around the right answer."""
        centre, radius = self.accepted[0]
        return radius < _STEP and not same(centre, round(centre, 4))


def asked_of(scheme: NumericalScheme) -> Asked:
    """Choose what to ask. Of an interval's limits, it is one that gives every mistake away."""
    if isinstance(scheme, NumberScheme):
        return Asked(
            None, scheme.accepted, [(m.value, m.bands, m.message) for m in scheme.mistakes]
        )
    upper, lower = (
        Asked(
            name,
            [band for method in scheme.accepted for band in method[side]],
            [(m.value[side], m.bands[side], m.message) for m in scheme.mistakes],
        )
        for name, side in (("upper", 1), ("lower", 0))
    )
    return upper if upper.is_safe else lower


def canvas_objection(scheme: Scheme) -> str | None:
    """Say why Canvas would give the points for a mistake, if it would."""
    if not isinstance(scheme, NumberScheme | IntervalScheme) or asked_of(scheme).is_safe:
        return None
    if isinstance(scheme, IntervalScheme):
        return "Canvas takes only one limit, and neither tells the answer from every mistake."
    return (
        "Canvas rounds an answer to four decimals, which cannot tell the right one from a "
        "mistake. Ask for it on a larger scale, such as per thousand, or leave it out."
    )


def _span(band: Band) -> Span:
    centre, radius = band
    if same(centre, centre + radius / 2) and same(centre, round(centre, 4)):
        return Span(_typed(centre), _typed(centre))
    low, high = Decimal(centre - radius), Decimal(centre + radius)
    # Canvas shows these numbers, and stores them as floats, so they keep few digits.
    unit = Decimal(1).scaleb(min(-5, Decimal(radius).adjusted() - 2))
    return Span(
        min(low.quantize(unit, ROUND_FLOOR, _EXACT), _typed(centre - radius)),
        max(high.quantize(unit, ROUND_CEILING, _EXACT), _typed(centre + radius)),
    )


def _typed(number: float) -> Decimal:
    """Round as JavaScript's ``toFixed(4)`` does."""
    return Decimal(number).quantize(_STEP, ROUND_HALF_UP, _EXACT)


def _meet(some: list[Span], others: Iterable[Span]) -> bool:
    return any(a.low <= b.high and b.low <= a.high for b in others for a in some)
