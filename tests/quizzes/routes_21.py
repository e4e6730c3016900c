"""Second routes to the answers of quiz 21."""

import numpy as np
import statsmodels.api as sm
from scipy import special, stats


def _poisson_means(coefficients, rows, **exposure):
    rows = np.array(rows, dtype=float)
    model = sm.GLM(np.ones(len(rows)), rows, sm.families.Poisson())
    return model.predict(coefficients, rows, **exposure)


def question_1(given, text):
    """Predict for two shaded gardens."""
    gardens = [[1, 1, 3], [1, 1, 3 + given.bee_more]]
    fewer, more = _poisson_means([0.7, *np.log(given.bee_ratios)], gardens)
    return more / fewer


def question_2(given, text):
    lengths = np.full(2, given.burst_length)
    return _poisson_means(given.burst_estimates, [[1, 0], [1, 1]], exposure=lengths)[1]


def question_3(given, text):
    """Let statsmodels rescale a fit with as many rows and coefficients, and this statistic."""
    groups = np.arange(given.call_centres) % given.call_coefficients
    design, counts = np.eye(given.call_coefficients)[groups], np.arange(1.0, len(groups) + 1)
    means = (np.bincount(groups, counts) / np.bincount(groups))[groups]
    counts *= given.call_pearson / np.sum((counts - means) ** 2 / means)
    usual, quasi = (
        sm.GLM(counts, design, sm.families.Poisson()).fit(scale=scale) for scale in (None, "X2")
    )
    assert np.isclose(usual.pearson_chi2, given.call_pearson)
    return given.call_slope / given.call_error * quasi.tvalues[0] / usual.tvalues[0]


def question_4(given, text):
    """Measure each model's divergence from the counts, and leave no room for a doubtful case."""
    assert np.argmax(given.fish_observed) == 0
    poisson, negbin = (
        stats.entropy(np.add(given.fish_observed, 1), np.add(expected, 1))
        for expected in (given.fish_poisson, given.fish_negbin)
    )
    assert not any(0.015 < divergence < 0.05 for divergence in (poisson, negbin))
    verdicts = {
        (True, True): "Both models fit well",
        (False, True): "Only the negative binomial",
        (False, False): "Neither model",
    }
    return verdicts[poisson < 0.015, negbin < 0.015]


def question_5(given, text):
    """Mix Poisson distributions over gamma multipliers, and take the mixture's spread."""
    theta, days = given.absence_theta, np.arange(150)
    multipliers = np.linspace(0.005, 12, 300)
    chances = stats.poisson.pmf(days[:, None], given.absence_mean * multipliers)
    mixture = chances @ stats.gamma.pdf(multipliers, theta, scale=1 / theta)
    return np.sqrt(np.cov(days, aweights=mixture, ddof=0))


def question_6(given, text):
    return sm.distributions.zipoisson.pmf(0, given.cinema_mean, special.expit(given.cinema_logit))


def question_7(given, text):
    """Rebuild the members' two cells, and count."""
    without, jabbed = _poisson_means(given.jab_estimates, [[1, 1, 0, 0], [1, 1, 1, 1]])
    return jabbed / (without + jabbed)
