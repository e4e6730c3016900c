"""Second routes to the answers of quiz 12."""

import numpy as np
from scipy import optimize, stats
from statsmodels.stats.contingency_tables import Table2x2


def _table(cut, means, scales, n=1.0):
    """Give the expected counts that reach the cut and fall short, with the second group on top."""
    reach = stats.logistic.sf(cut, means, scales)[::-1]
    return Table2x2(n * np.column_stack([reach, 1 - reach]))


def question_1(given, text):
    """Tabulate the batteries that last and those that do not."""
    return 1 / _table(given.battery_cut, given.battery_means, given.battery_scales).oddsratio


def question_2(given, text):
    """Place the two bars and the coached children's curve on one scale of heights."""
    low, high = stats.logistic.isf([given.jump_low[0] / 100, given.jump_high / 100])
    centre = optimize.brentq(lambda m: stats.logistic.sf(low, m) - given.jump_low[1] / 100, -5, 5)
    return stats.logistic.sf(high, centre)


def question_3(given, text):
    """Rebuild the split group's distribution from the sweep, taking the other's scale as 10."""
    cuts = np.array(given.typing_cuts)
    log_odds = (given.typing_mean - cuts) / 10 + given.typing_slopes
    line = stats.linregress(log_odds, cuts)
    mean = "higher" if line.intercept > given.typing_mean else "lower"
    return f"{mean} mean and a {'wider' if -line.slope > 10 else 'narrower'} spread"


def question_4(given, text):
    """Build two distributions with these slopes, and find where their shares agree."""
    cuts = np.array(given.wheat_cuts)
    old = (cuts.mean(), 8)
    line = stats.linregress((old[0] - cuts) / old[1] + given.wheat_slopes, cuts)
    new = (line.intercept, -line.slope)
    return optimize.brentq(lambda c: stats.logistic.sf(c, *new) - stats.logistic.sf(c, *old), *cuts)


def question_5(given, text):
    """Count the passes among evenly spaced learners."""
    share = (np.arange(100_000) + 0.5) / 100_000
    luck = np.log(share / (1 - share))
    mean = given.driving_intercept + 1.5 * given.driving_hours
    without, trained = given.driving_scales
    passes = mean + given.driving_gain + trained * luck >= 65
    return passes.mean() - (mean + without * luck >= 65).mean()


def question_6(given, text):
    """List the trials, each with its chance of a detection."""
    trials = np.full(2000, given.rare_power)
    trials[: given.rare_failed] = 0
    return trials.mean()


def question_7(given, text):
    """Find the coverage from the centre and standard error of the expected table."""
    table = _table(given.study_cut, [0, given.study_effect], given.study_scales, n=500_000)
    miss = (table.log_oddsratio - given.study_effect) / table.log_oddsratio_se
    coverage = stats.norm.cdf(1.96 - miss) - stats.norm.cdf(-1.96 - miss)
    if coverage > 0.94:
        return f"About {coverage:.0%}"
    assert coverage < 0.001
    return "too high" if miss > 0 else "too low"
