"""Second routes to the answers of quiz 20."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from helpers import fit_logit, validate


def question_1(given, text):
    """Write out every night, and let scikit-learn score them."""
    nights = [*given.frost_nights, *given.frost_mild]
    forecasts = np.repeat(2 * given.frost_forecasts, nights)
    return brier_score_loss(np.repeat([1, 1, 0, 0], nights), forecasts)


@cache
def _signs_that_validate_uses():
    """Watch a real bootstrap, and find how its three scores combine into the corrected one."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=80)
    members = pd.DataFrame({"x": x, "left": rng.binomial(1, special.expit(x))})
    refits = []

    def build(data):
        refits.append(fit_logit("left ~ x", data))
        return refits[-1]

    def score(fit, data):
        intercept, slope = fit.params
        return brier_score_loss(data["left"], special.expit(intercept + slope * data["x"]))

    original = build(members)
    corrected = validate(original, 20, build=build).loc["brier", "corrected"]
    scores = [
        score(original, members),
        np.mean([score(refit, refit.data) for refit in refits[-20:]]),
        np.mean([score(refit, members) for refit in refits[-20:]]),
    ]
    (signs,) = (
        s for s in product([-1, 0, 1], repeat=3) if np.isclose(np.dot(s, scores), corrected)
    )
    return signs


def question_2(given, text):
    """Combine the gym's scores by the rule that was recovered from a real bootstrap."""
    scores = [given.churn_apparent, given.churn_own, given.churn_original]
    return np.dot(_signs_that_validate_uses(), scores)


def _fit(x, y, terms, search):
    """Minimize the Brier score by least squares, with or without backward selection."""
    terms = list(terms)
    while True:
        inverse = np.linalg.inv(x[:, terms].T @ x[:, terms])
        b = np.zeros(x.shape[1])
        b[terms] = inverse @ (y @ x[:, terms])
        variance = np.sum((y - x @ b) ** 2) / (len(y) - len(terms))
        z = np.r_[np.inf, np.abs(b[terms] / np.sqrt(variance * np.diag(inverse)))[1:]]
        if not search or z.min() > 1.96:
            return b
        del terms[z.argmin()]


@cache
def _errors_of_the_estimates():
    """Simulate hospitals, and give each estimate's mean error as a score for new patients."""
    rng = np.random.default_rng(0)
    x = np.c_[np.ones(10_000), rng.normal(size=(10_000, 30))]
    y = rng.binomial(1, special.expit(x[:, 1:4].sum(axis=1) / 2))

    def brier(b, rows):
        return np.mean((y[rows] - x[rows] @ b) ** 2)

    def errors(b, rows, terms, search):
        resamples = rng.choice(rows, (2, len(rows)))
        refits = [(_fit(x[r], y[r], terms, search), r) for r in resamples]
        optimism = np.mean([brier(c, r) - brier(c, rows) for c, r in refits])
        return brier(b, rows) - np.array([0, optimism]) - brier(b, slice(None))

    tables = []
    for rows in rng.choice(len(y), (60, 150)):
        listed, searched = (
            _fit(x[rows], y[rows], range(k), search) for k, search in [(7, False), (31, True)]
        )
        tables.append(
            [
                errors(listed, rows, range(7), search=False),
                errors(searched, rows, np.flatnonzero(searched), search=False),
                errors(searched, rows, range(31), search=True),
            ]
        )
    return np.mean(tables, axis=0)


def question_3(given, text):
    """Read, for each model, the cell that is nearest the truth in simulated hospitals."""
    table = np.c_[given.ward_apparent, given.ward_corrected]
    errors = np.abs(_errors_of_the_estimates())
    expected = {
        name: table[rows].flat[errors[rows].argmin()]
        for name, rows in [("short list", [0]), ("stepwise model", [1, 2])]
    }
    winner = min(expected, key=expected.get)
    return f"{winner}, with a score of about {expected[winner]:.3f}"


def question_4(given, text):
    """Find the multiple of the true coefficient whose p-value is just 0.05."""
    truth = np.log(given.gene_ratio)
    return optimize.brentq(
        lambda times: 2 * stats.norm.sf(times * truth, scale=given.gene_error) - 0.05, 0, 10
    )


def question_5(given, text):
    """Fit scikit-learn at the best C, and read λ from where the penalty balances the gradient."""
    _, best = min(zip(given.tuning_crossed, given.tuning_grid, strict=True))
    x, y = np.arange(6.0)[:, None], np.array([0, 0, 1, 0, 1, 1])
    fit = LogisticRegression(C=best, solver="newton-cholesky", tol=1e-10).fit(x, y)
    return ((y - fit.predict_proba(x)[:, 1]) @ x).item() / fit.coef_.item()


def question_6(given, text):
    """Fit six parcels in both units."""
    grams, damaged = np.array([200, 500, 900, 1200, 1600, 2100.0]), [0, 0, 1, 0, 1, 1]

    def difference(unit):
        x = grams[:, None] / {"grams": 1, "kilograms": 1000}[unit]
        fit = LogisticRegression(solver="newton-cholesky").fit(x, damaged)
        return np.ptp(fit.decision_function(x))

    before, after = map(difference, given.parcel_units)
    assert not np.isclose(before, after, rtol=0.1)
    return "gets smaller" if after < before else "gets larger"


def question_7(given, text):
    """Search for the first study whose expected shrinkage, 1 − k/G, reaches 0.9."""
    r2 = -np.expm1(-given.knee_statistic / given.knee_earlier)
    sizes = np.arange(1, 10_000)
    statistics = -sizes * np.log1p(-r2 / 0.9)
    return sizes[1 - given.knee_candidates / statistics >= 0.9][0]
