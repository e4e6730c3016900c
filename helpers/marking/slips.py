"""The slips that students usually make with each kind of quantity."""

import math
from collections.abc import Callable

# For each kind: the mistake's name, how it turns the right value into a wrong one, and advice.
Slip = tuple[str, Callable[[float], float], str]
USUAL: dict[str, list[Slip]] = {
    "probability": [
        (
            "percentage",
            lambda p: 100 * p,
            "That looks like a percentage. Divide by 100 to get a proportion between 0 and 1.",
        ),
        (
            "complement",
            lambda p: 1 - p,
            "That looks like 1 − p, the probability of the opposite outcome. Check which is the "
            "event, and the sign of any log odds.",
        ),
        (
            "odds-for-probability",
            lambda p: p / (1 - p),
            "That looks like the odds. The probability is odds / (1 + odds).",
        ),
        (
            "log-odds-for-probability",
            lambda p: math.log(p / (1 - p)),
            "That looks like the log odds. The inverse logit turns it into a probability.",
        ),
    ],
    "odds": [
        (
            "probability-for-odds",
            lambda odds: odds / (1 + odds),
            "That looks like the probability. The odds are p / (1 − p).",
        ),
        (
            "odds-against",
            lambda odds: 1 / odds,
            "That looks like the odds against the event. The event goes on top of the fraction.",
        ),
        (
            "log-odds-for-odds",
            math.log,
            "That looks like the log odds. Exponentiate it to get the odds.",
        ),
    ],
    "log_odds": [
        (
            "flipped-sign",
            lambda x: -x,
            "The size is right but the sign is flipped. Check which outcome is the event and "
            "which group is the reference.",
        ),
        (
            "exponentiated",
            math.exp,
            "That looks like odds or an odds ratio. Take its natural log.",
        ),
        (
            "probability-for-log-odds",
            lambda x: 1 / (1 + math.exp(-x)),
            "That looks like the inverse logit of the answer. Stay on the log odds scale.",
        ),
        (
            "base-ten",
            lambda x: x / math.log(10),
            "That looks like a log to base 10. Use the natural log: `np.log`, or ln on a "
            "calculator.",
        ),
    ],
    "odds_ratio": [
        (
            "reversed-reference",
            lambda ratio: 1 / ratio,
            "That odds ratio looks upside down. Check which group is the reference (its odds go "
            "underneath) and which outcome is the event.",
        ),
        (
            "log-odds-for-odds-ratio",
            math.log,
            "That looks like the difference in log odds. Exponentiate it to get the odds ratio.",
        ),
        (
            "percentage-change",
            lambda ratio: 100 * (ratio - 1),
            "That looks like the percentage change in the odds. Give the ratio itself.",
        ),
    ],
    "risk_ratio": [
        (
            "reversed-reference",
            lambda ratio: 1 / ratio,
            "That ratio looks upside down. The reference group's probability goes underneath.",
        ),
        (
            "percentage-change",
            lambda ratio: 100 * (ratio - 1),
            "That looks like the percentage change in the probability. Give the ratio itself.",
        ),
    ],
    "difference": [
        (
            "flipped-sign",
            lambda difference: -difference,
            "The size is right but the sign is flipped. Check which probability is subtracted "
            "from which.",
        ),
        (
            "percentage",
            lambda difference: 100 * difference,
            "That looks like percentage points. Divide by 100 to get a difference of "
            "probabilities.",
        ),
    ],
    "count": [],
    "number": [("flipped-sign", lambda x: -x, "The size is right but the sign is flipped.")],
}
# These only stretch or reflect the answer, so a wide margin around it carries over to them.
LINEAR = ("percentage", "percentage-change", "complement", "flipped-sign", "base-ten")


def usual_slips(kind: str) -> list[Slip]:
    """List the slips of a kind of quantity, or refuse a kind that is not known."""
    if kind not in USUAL:
        raise ValueError(f"Unknown kind {kind!r}. The kinds are {', '.join(USUAL)}.")
    return USUAL[kind]
