"""Write the numbers of a mark scheme for people to read."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import count

import numpy as np

from helpers.marking import NumberScheme
from helpers.marking.rounding import same
from helpers.marking.schemes import Band
from oddsbook.running.inline import true_minus


def short_number(value: float, digits: int = 4) -> str:
    """Write a number to a few significant digits, or to its last whole one, without an exponent."""
    digits = max(digits, len(f"{abs(value):.0f}"))
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")


def model_number(scheme: NumberScheme) -> str:
    """Write the right answer as briefly as a student was asked to, and so that it is accepted."""
    if scheme.decimals is not None and scheme.accepts(round(scheme.value, scheme.decimals)):
        return f"{round(scheme.value, scheme.decimals) + 0.0:.{scheme.decimals}f}"
    texts = (short_number(scheme.value, digits) for digits in count(4))
    return next(text for text in texts if scheme.accepts(float(text)))


def value_text(value: float | tuple[float, float]) -> str:
    """Write a number or an interval for people to read."""
    limits = value if isinstance(value, tuple) else (value,)
    return " to ".join(true_minus(short_number(limit)) for limit in limits)


def is_point(band: Band) -> bool:
    """Say whether a band holds one number, give or take the error of floating-point arithmetic."""
    return same(band.centre, band.centre + band.radius / 2)


def bands_text(bands: tuple[Band, ...], decimals: int | None = None) -> str:
    """Say which numbers lie in some bands. `decimals` is what the question asks for."""
    texts = []
    for band in bands:
        centre, radius = band
        if is_point(band):
            texts.append(short_number(centre, 10))
        elif decimals is not None:
            texts.append(f"whatever rounds to {centre + 0.0:.{decimals}f}")
        else:  # rounded inwards, so that both ends are accepted
            unit = Decimal(1).scaleb(min(0, Decimal(radius).adjusted() - 1))
            inner = radius * (1 - 1e-6)
            low = Decimal(centre - inner).quantize(unit, ROUND_CEILING)
            texts.append(f"{low:f} to {Decimal(centre + inner).quantize(unit, ROUND_FLOOR):f}")
    return true_minus(", or ".join(texts))
