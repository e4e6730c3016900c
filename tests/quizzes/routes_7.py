"""Second routes to the answers of quiz 7."""

import numpy as np
from scipy import optimize, stats
from scipy.special import expit, logit
from statsmodels.tools.eval_measures import aic


def question_1(given, text):
    """Build parcels with the stated totals, and average their residuals."""
    n = given.parcel_n
    mean = given.parcel_expected / n
    pattern = stats.zscore(np.arange(n))
    p = mean + pattern * np.sqrt(mean * (1 - mean) - given.parcel_variance / n)
    late = np.arange(n) < given.parcel_late
    return (late - p).mean() / np.sqrt(stats.bernoulli.var(p).mean() / n)


def question_2(given, text):
    """Let statsmodels score the four models."""
    names = ["basic", "with visits", "with contract", "with district"]
    scores = [aic(llf, None, k) for llf, k in zip(given.gym_loglik, given.gym_k, strict=True)]
    return names[np.argmin(scores)]


def question_3(given, text):
    """Estimate the calibration slope and intercept from all six points."""
    slope, intercept = np.polyfit(logit(given.frost_predicted), logit(given.frost_observed), 1)
    if abs(intercept) > 0.5:
        return "understate" if intercept > 0 else "overstate"
    return "too extreme" if slope < 1 else "too timid"


def question_4(given, text):
    """List the claims one by one."""
    counts = np.ravel(given.claim_counts)
    fraud, flagged = np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)
    return flagged[fraud == 1].mean()


def question_5(given, text):
    """Find the probability at which the two decisions lose the same."""
    sending, waiting = np.array([given.pump_alarm, 0]), np.array([0, given.pump_miss])
    return optimize.brentq(lambda p: (sending - waiting) @ [1 - p, p], 0, 1)


def question_6(given, text):
    """Find the fleet whose copied data would show the analyst's probability."""
    seen = expit(given.engine_intercept + given.engine_slope * given.engine_age)

    def share_after_copying(p):
        return np.average([1, 0], weights=[given.engine_copies * p, 1 - p])

    return optimize.brentq(lambda p: share_after_copying(p) - seen, 0, 1)


def question_7(given, text):
    """Maximize the likelihood with Firth's penalty, half the log determinant of the information."""
    design = np.array([[1, 1], [1, 0]])
    sprouted = np.array([given.seed_treated, given.seed_sprouted])
    failed = np.array([0, given.seed_failed])

    def loss(beta):
        p = expit(design @ beta)
        information = design.T * ((sprouted + failed) * p * (1 - p)) @ design
        loglik = sprouted @ np.log(p) + failed @ np.log1p(-p)
        return -loglik - np.linalg.slogdet(information)[1] / 2

    return np.exp(optimize.minimize(loss, [1.5, 1.5], jac="3-point", tol=1e-8).x[1])
