"""Second routes to the answers of quiz 18."""

from itertools import product

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats


def question_1(given, text):
    """Write out every household that the sample stands for, and count."""
    county = [
        np.repeat(np.arange(asked) < without, one_in)
        for one_in, asked, without in zip(
            given.bus_one_in, given.bus_asked, given.bus_without, strict=True
        )
    ]
    return np.concatenate(county).mean()


def question_2(given, text):
    """Take the spread of all eight half samples, in which one school a stratum counts twice."""
    assert abs(np.sum(given.school_pulls)) < 1e-9
    return np.std([2 * sum(half) for half in product(*given.school_pulls)])


def question_3(given, text):
    """Find the odds ratio that a t test just rejects."""
    slope, error = given.dentist_estimates[1], given.dentist_errors[1]
    strata = np.array_split(np.arange(given.dentist_units), given.dentist_strata)
    df = sum(len(units) - 1 for units in strata)
    return optimize.brentq(
        lambda ratio: stats.t.cdf((slope - np.log(ratio)) / error, df) - 0.025, 1, 100
    )


def question_4(given, text):
    """Take the spread of a beta-binomial count, whose correlation gives this design effect."""
    n, p = given.poll_people, given.poll_percent / 100
    size = (n - given.poll_effect) / (given.poll_effect - 1)
    return 1.96 * 100 * stats.betabinom.std(n, p * size, (1 - p) * size) / n


def question_5(given, text):
    """Predict for a hundred of the city's homes, as rented and as owned."""
    ages = np.repeat(range(3), given.damp_population)
    assert len(ages) == 100
    return np.take(given.damp_renters, ages).mean() - np.take(given.damp_owners, ages).mean()


def question_6(given, text):
    """Compare the expected tables of the workforce and of the sample."""
    day, night = (
        np.array([[pain, 100 - pain], [given.shift_base, 100 - given.shift_base]])
        for pain in (given.shift_day, given.shift_night)
    )
    target = sm.stats.Table2x2(4 * day + night)
    sample = sm.stats.Table2x2(4 * day + given.shift_times * night)
    if not np.isclose(sample.oddsratio, target.oddsratio):
        return "above it" if sample.oddsratio > target.oddsratio else "below it"
    squared_weights = 4 * day + night / given.shift_times
    assert np.sum(squared_weights / target.table**2) > sample.log_oddsratio_se**2
    return "varies more"


def question_7(given, text):
    """Fit six farms on both scales, and jackknife them for the design's standard error."""
    bees, weights = np.array([1, 0, 0, 1, 0, 0]), np.array([2.0, 5, 3, 8, 4, 6])

    def errors(w):
        fit = sm.GLM(bees, np.ones(6), sm.families.Binomial(), freq_weights=w).fit()
        shares = [np.average(np.delete(bees, i), weights=np.delete(w, i)) for i in range(6)]
        return np.array([fit.bse[0], np.sqrt(5) * np.std(shares)])

    frequency, design = errors(weights) / errors(given.rescale_by * weights)
    assert np.isclose(design, 1)
    return f"is divided by {frequency:.0f}, and"
