"""Second routes to the answers of quiz 13."""

import numpy as np
from scipy import stats
from sklearn.metrics import mean_pinball_loss
from statsmodels.regression.quantile_regression import QuantReg
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.weightstats import zconfint


def _scale(sd):
    return sd / stats.logistic.std()


def question_1(given, text):
    """Make schools whose means give the widest of the printed errors, and compare the two arms."""
    half = given.reading_schools // 2
    means = stats.zscore(np.arange(half), ddof=1) * max(given.reading_errors) * np.sqrt(half / 2)
    return zconfint(means + given.reading_estimate, means, alpha=2 * stats.norm.sf(1.96))[0]


def question_2(given, text):
    """Ask scikit-learn, which calls the fine the pinball loss."""
    guesses = [given.cake_guess] * 5
    return 5 * mean_pinball_loss(given.cake_sales, guesses, alpha=given.cake_quantile)


def question_3(given, text):
    """Let statsmodels predict from the change in the coefficients between the two quantiles."""
    model = QuantReg(np.zeros(3), np.eye(3))
    bottom, _, top = np.array(given.parcel_params)
    return model.predict(top - bottom, [[1, 1, given.parcel_km]]).item()


def question_4(given, text):
    """Add the gaps to a control group's quantiles, and compare the two spreads."""
    control = stats.norm.ppf([0.1, 0.25, 0.5, 0.75, 0.9], 50, 10)
    trained = control + given.memory_gaps
    assert (trained > control).all()
    ratio = trained.std() / control.std()
    if abs(ratio - 1) < 0.05:
        return "a similar spread"
    return "more spread out" if ratio > 1 else "less spread out"


def question_5(given, text):
    """Add up the probabilities of the whole marks that win."""
    marks = np.arange(given.spelling_cut, 200)
    curve = (given.spelling_mean, _scale(given.spelling_sd))
    return (stats.logistic.cdf(marks + 0.5, *curve) - stats.logistic.cdf(marks - 0.5, *curve)).sum()


def question_6(given, text):
    """Stay in euros, where rents have the log-logistic distribution that scipy calls Fisk's."""
    median, outer, spread, widening = np.exp(given.rent_estimates)
    return stats.fisk.sf(given.rent_cut, 1 / (spread * widening), scale=median * outer)


def question_7(given, text):
    """Pick a market weight, and tabulate the lambs that reach it."""
    means = 38 + given.lamb_slope * np.array([given.lamb_grams, 0])
    reach = stats.logistic.sf(41, means, _scale(given.lamb_sd))
    return Table2x2(np.column_stack([reach, 1 - reach])).oddsratio
