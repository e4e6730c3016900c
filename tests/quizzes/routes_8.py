"""Second routes to the answers of quiz 8."""

import numpy as np
from scipy import integrate, optimize, stats
from scipy.special import expit, logit
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2


def _logit_slope(gain, scale):
    """Measure the log odds of clearing a threshold before and after one step."""
    before, after = logit(stats.logistic.sf(3, loc=[0, gain], scale=scale))
    return after - before


def question_1(given, text):
    """Integrate the density of strength above the threshold."""
    mean = np.polyval([given.glue_gain, given.glue_start], given.glue_hours)
    strength = np.linspace(given.glue_load, given.glue_load + 40 * given.glue_scale, 4001)
    return integrate.simpson(stats.logistic.pdf(strength, mean, given.glue_scale), x=strength)


def question_2(given, text):
    """Find the mean jumps that give the fitted chances of qualifying."""
    intercept, slope = given.jump_estimates
    chances = expit(intercept + slope * np.array([0, given.jump_weeks]))
    short_by = stats.logistic.isf(chances, scale=given.jump_scale)
    return short_by[0] - short_by[1]


def question_3(given, text):
    """Predict for two households from the stretched curve."""
    p = expit(1.7 * np.array([[1, 1, 45], [1, 0, 45]]) @ given.tariff_estimates)
    return Table2x2(np.column_stack([p, 1 - p])).oddsratio


def question_4(given, text):
    """Check the stated odds ratio in each table, and let statsmodels find the pooled one."""
    tables = [
        np.array([[programme, n - programme], [control, n - control]])
        for n, control, programme in (given.quit_heavy, given.quit_light)
    ]
    assert np.allclose([Table2x2(table).oddsratio for table in tables], given.quit_ratio)
    return Table2x2(StratifiedTable(tables).table.sum(axis=2)).oddsratio


def question_5(given, text):
    """Measure each school's slope from its distribution of speeds."""
    north, south = map(_logit_slope, given.typing_gains, given.typing_scales)
    named = "North" if north > south else "South"
    agrees = (north > south) == (given.typing_gains[0] > given.typing_gains[1])
    return f"names {named}, {'and' if agrees else 'but'}"


def question_6(given, text):
    """Give the plain a scale of 1, and search for the scale that fits the hillside."""
    plain, hillside = given.curve_ends
    gain = stats.logistic.ppf(plain)
    return optimize.brentq(lambda scale: stats.logistic.sf(0, gain, scale) - hillside, 1, 20)
