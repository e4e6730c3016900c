"""Second routes to the answers of quiz 1."""

import re

import numpy as np
import statsmodels.api as sm
from scipy.optimize import brentq
from statsmodels.stats.contingency_tables import Table2x2


def two_groups(share, reference):
    """Make the table of two groups of a hundred people, with the events first."""
    return Table2x2(100 * np.array([[share, 1 - share], [reference, 1 - reference]]))


def question_1(given, text):
    cancelled = [1] * round(100 * given.ferry_odds) + [0] * 100
    return np.mean(cancelled)


def question_2(given, text):
    shares = dict(zip([1, 3, 5, 7, 9], given.library_shares, strict=True))
    return two_groups(shares[1], shares[given.library_km]).riskratio


def question_3(given, text):
    return Table2x2(np.array(given.seedling_counts)).oddsratio


def question_4(given, text):
    """Make members whose least-squares fit has these coefficients, and ask that fit."""
    start, classes, per_km = np.round(1000 * np.array(given.gym_coefs))
    # A thousand each: at 0 km without classes, at 0 km with them, and at 1 km without.
    members = np.repeat([[1, 0, 0], [1, 1, 0], [1, 0, 1]], 1000, axis=0)
    renewed = np.concatenate([np.arange(1000) < start + more for more in (0, classes, per_km)])
    fit = sm.OLS(renewed.astype(float), members).fit()
    assert np.allclose(fit.params, given.gym_coefs)
    km = int(re.search(r"who takes classes and lives (\d+) km", text)[1])
    return fit.predict([1, 1, km]).item()


def question_5(given, text):
    start = given.parcel_baseline

    def excess(gap):
        return two_groups(start + gap, start).oddsratio - given.parcel_ratio

    return brentq(excess, 0, 0.99 - start)


def question_6(given, text):
    flats, houses = given.recycling_shares
    table = two_groups(houses / 100, flats / 100)
    figure = given.recycling_figure
    sizes = {
        "percentage points": houses - flats,
        f"is {figure} per cent": 100 * table.riskratio - 100,
        "Their odds": 100 * table.oddsratio - 100,
    }
    (words,) = (words for words, size in sizes.items() if round(size) == figure)
    return words
