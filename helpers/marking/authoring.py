"""What an author writes in a marking cell, and the scheme that it stands for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from helpers.marking.given import read_number
from helpers.marking.rounding import same, to_decimals, to_digits
from helpers.marking.schemes import (
    Band,
    ChoiceScheme,
    IntervalScheme,
    NamedMistake,
    NumberScheme,
    Scheme,
    WrittenScheme,
    within,
)
from helpers.marking.slips import LINEAR, usual_slips

DRIFT = 0.01  # how far rounding in the intermediate steps may move an answer, as a share of it
_APART = 3  # a mistake lies at least this many margins from the right answer
# For these kinds 1 means "certain" or "no effect", so the distance from 1 matters too.
_ONE_IS_SPECIAL = ("probability", "odds_ratio", "risk_ratio")


@dataclass
class Mistake:
    """A wrong answer that we can recognize: its name, its value and what to tell the student.

    The value is a number for `Number`, and an interval for `Interval`. It is recognized with the
    margin of the right answer, unless it is a number and has a `tolerance` of its own.

    Examples
    --------
    >>> Mistake("per-metre", -0.0062, "That is per metre, not per 100 metres.").name
    'per-metre'
    """

    name: str
    value: Any
    message: str
    tolerance: float | None = None


def Number(
    value: object,
    kind: str = "number",
    mistakes: Iterable[Mistake] = (),
    tolerance: float | None = None,
    *,
    decimals: int | None = None,
    exact: bool = False,
    also: Iterable[object] = (),
) -> NumberScheme:
    """Make the scheme for a numerical answer.

    An answer is right if it is `value` rounded to two or more significant digits, or within 1% of
    it (less for a large number, or a ratio or probability near 1). A whole count must be exact.
    One of `tolerance`, `decimals` and `exact` may replace that rule.

    Parameters
    ----------
    value : float
        The right answer.
    kind : str
        One of "probability", "odds", "log_odds", "odds_ratio", "risk_ratio", "difference" (of
        probabilities), "count" and "number". Each brings its usual mistakes.
    mistakes : list of Mistake
        Further mistakes. One with the name or value of a usual mistake takes its place.
    tolerance : float, optional
        The largest distance from `value` to accept, as for the result of a simulation.
    decimals : int, optional
        The decimal places that the question asks for. An answer must round to the same.
    exact : bool
        Accept only `value` itself.
    also : list of float
        The results of other right methods, each accepted by the same rule.

    Examples
    --------
    >>> Number(2 / 3).accepts(0.67), Number(2 / 3, decimals=3).accepts(0.67)
    (True, False)
    """
    right = read_number(value)
    rule = _Rule(kind, None if tolerance is None else float(tolerance), decimals, exact)
    given = [replace(each, value=float(each.value)) for each in mistakes]
    named = tuple(
        NamedMistake(each.name, each.value, each.message, rule.recognized(each))
        for each in given + rule.usual_mistakes(right, given)
    )
    rivals = [mistake for mistake in named if not same(mistake.value, right)]
    accepted = tuple(
        band for each in (right, *map(read_number, also)) for band in rule.accepted(each, rivals)
    )
    # Where a mistake to the decimals asked for looks like a coarse right answer, name the mistake.
    asked = [] if decimals is None else [r for m in rivals for r in to_decimals(m.value, decimals)]
    coarse = tuple(r for r in coarse_roundings(right, kind, accepted) if r not in asked)
    return NumberScheme(right, kind, accepted, named, coarse, decimals)


def Choice(right: str, wrong: Mapping[str, str]) -> ChoiceScheme:
    """Make the scheme for a choice: the right letter, and why each of the others is wrong.

    Examples
    --------
    >>> Choice("b", wrong={"a": "That is the risk ratio."}).right
    'b'
    """
    if right in wrong:
        raise ValueError(f"Choice {right!r} is listed as both right and wrong.")
    return ChoiceScheme(right, dict(wrong))


def Open(points: str | Iterable[str]) -> WrittenScheme:
    """Make the scheme for a written answer, from the points that a good one covers.

    Examples
    --------
    >>> Open("Names the event.").points
    ('Names the event.',)
    """
    return WrittenScheme((points,) if isinstance(points, str) else tuple(points))


AUTHORS_NAMES = {"Number": Number, "Choice": Choice, "Open": Open, "Mistake": Mistake}


def confusable_mistake(scheme: Scheme) -> str | None:
    """Name a mistake that lies too close to the answer, or to another mistake, to be told apart.

    Examples
    --------
    >>> confusable_mistake(Number(0.0122, "probability"))
    'odds-for-probability'
    """
    if isinstance(scheme, IntervalScheme):
        pairs = ((right, mistake) for mistake in scheme.mistakes for right in scheme.accepted)
        return next((m.name for right, m in pairs if all(map(_overlap, right, m.bands))), None)
    if not isinstance(scheme, NumberScheme):
        return None
    centre, margin = scheme.accepted[0]
    # The usual rule promises to accept every rounding, so no mistake may share one.
    usual = Number(scheme.value, scheme.kind).accepted[0] == scheme.accepted[0]
    promised = to_digits(scheme.value) if usual and scheme.kind != "count" else []
    mistakes = sorted(scheme.mistakes, key=lambda mistake: abs(mistake.value - scheme.value))
    for mistake in mistakes:
        overlaps = _overlap(scheme.accepted, mistake.bands)
        shares_a_rounding = any(within(mistake.bands, r) for r in promised)
        if overlaps or shares_a_rounding or abs(mistake.value - centre) <= _APART * margin:
            return mistake.name
    return next((b.name for a, b in combinations(mistakes, 2) if same(a.value, b.value)), None)


def _overlap(some: tuple[Band, ...], others: tuple[Band, ...]) -> bool:
    return any(abs(a.centre - b.centre) <= a.radius + b.radius for a in some for b in others)


def around(value: float, margin: float, fewest_digits: int = 2) -> tuple[Band, ...]:
    """Give the band around a value, then its roundings that fall outside that band."""
    outside = (r for r in to_digits(value, fewest_digits) if abs(r - value) > margin)
    return Band(value, margin), *map(_point, outside)


def coarse_roundings(value: float, kind: str, accepted: tuple[Band, ...]) -> tuple[float, ...]:
    """List the roundings of the right answer that are not accepted, as 0.07 is for 0.0658."""
    roundings = [] if kind == "count" else to_digits(value, fewest=1)
    return tuple(r for r in roundings if not within(accepted, r))


def _point(value: float) -> Band:
    """Give the band of one value, with room for the error of floating-point arithmetic."""
    return Band(value, max(1e-9 * abs(value), 1e-12))


@dataclass(frozen=True)
class _Rule:
    """How near a number must be to a value, right or mistaken, to be taken for it."""

    kind: str
    tolerance: float | None
    decimals: int | None
    exact: bool

    def __post_init__(self) -> None:
        if (self.tolerance is not None) + (self.decimals is not None) + self.exact > 1:
            raise ValueError("Give only one of tolerance, decimals and exact.")
        if self.tolerance is not None and not self.tolerance >= 0:
            raise ValueError(f"A tolerance is zero or more, not {self.tolerance}.")
        if self.decimals is not None and self.decimals not in range(10):
            raise ValueError(f"decimals is a whole number from 0 to 9, not {self.decimals!r}.")

    def accepted(self, value: float, rivals: list[NamedMistake]) -> tuple[Band, ...]:
        if self.exact:
            return (_point(value),)
        if self.tolerance is not None:
            return (Band(value, self.tolerance + _point(value).radius),)
        if self.decimals is not None:
            return self._to_decimals(value, self.decimals)
        band, *roundings = self._near(value)

        def tells(rounding: float) -> bool:
            # 1.04 rounded to 1 says "no effect", and 0.996 rounded to 1 says "certain".
            hides_the_point = rounding == 1 and self.kind in _ONE_IS_SPECIAL
            return not hides_the_point and not any(within(m.bands, rounding) for m in rivals)

        return band, *(rounding for rounding in roundings if tells(rounding.centre))

    def recognized(self, mistake: Mistake) -> tuple[Band, ...]:
        tolerance = self.tolerance if mistake.tolerance is None else mistake.tolerance
        if tolerance is not None:
            return around(mistake.value, tolerance + _point(mistake.value).radius)
        asked = () if self.decimals is None else to_decimals(mistake.value, self.decimals)
        return *self._near(mistake.value), *map(_point, asked)

    def usual_mistakes(self, value: float, given: list[Mistake]) -> list[Mistake]:
        """List the kind's usual mistakes, apart from those that repeat another."""
        found: list[Mistake] = []
        margin = self.tolerance or 0
        is_rough = margin > DRIFT * abs(value)
        for name, slip, message in usual_slips(self.kind):
            if is_rough and name not in LINEAR:
                continue  # the log or the odds of a rough value would match an answer by chance
            try:
                wrong = slip(value)
            except (ArithmeticError, ValueError):
                continue  # this slip gives no number here, like the odds of a certainty
            own = abs(slip(value + margin) - wrong) if margin and name in LINEAR else None
            if not any(name == m.name or same(wrong, m.value) for m in given + found):
                found.append(Mistake(name, wrong, message, own))
        return found

    def _to_decimals(self, value: float, decimals: int) -> tuple[Band, ...]:
        half = 0.5 * 10**-decimals
        roundings = to_decimals(value, decimals)
        # A half is no rounding of its neighbour, unless the value itself rounds to that half.
        bands = [Band(r, half * (1 - 1e-6)) for r in roundings]
        finer = [*to_decimals(value, decimals + 1), value]
        return *bands, *(_point(r) for r in finer if not within(bands, r))

    def _near(self, value: float) -> tuple[Band, ...]:
        drift = DRIFT * abs(value)
        if self.kind == "count":
            if same(value, round(value)):
                return (_point(value),)
            return Band(value, min(0.5, max(0.05, drift))), _point(round(value))
        if self.kind in _ONE_IS_SPECIAL:
            drift = min(drift, 10 * DRIFT * abs(value - 1))
        elif self.kind == "number":  # 1% of a deviance or an AIC would span quite different models
            drift = min(drift, max(1, drift / 10))
        return around(value, max(drift, _point(value).radius))
