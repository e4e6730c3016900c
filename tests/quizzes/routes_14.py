"""Second routes to the answers of quiz 14."""

import numpy as np
from scipy import optimize, special, stats
from statsmodels.tools.eval_measures import aic


def question_1(given, text):
    # The chance that the latent score, with its own scale of noise, clears zero.
    *betas, gamma = given.driving_estimates
    mean = np.dot(betas, [1, 1, given.driving_aptitude])
    return stats.logistic.sf(0, loc=mean, scale=np.exp(gamma))


def fitted_gamma(reference, other):
    """Fit a heteroskedastic logit to two groups' pass rates at five values of a predictor."""
    w, group = np.tile(np.linspace(-2, 2, 5), 2), np.repeat([0, 1], 5)
    rates = np.concatenate([reference(w[:5]), other(w[5:])])

    def misses(theta):
        predictor = theta[0] + theta[1] * group + theta[2] * w
        return special.expit(predictor / np.exp(theta[3] * group)) - rates

    fit = optimize.least_squares(misses, [0, 0, 1, 0], method="lm", xtol=1e-12, ftol=1e-12)
    assert fit.cost < 1e-16  # an exact fit, so maximum likelihood would give the same
    return fit.x[3]


def question_2(given, text):
    uncoated, coated = given.seed_slopes
    return fitted_gamma(
        lambda w: special.expit(0.2 + uncoated * w), lambda w: special.expit(0.7 + coated * w)
    )


def question_3(given, text):
    # Test each ratio in turn, by the likelihood ratio of the curve that is drawn.
    low, high = given.weld_crossings
    curve = np.polyfit([low, (low + high) / 2, high], [-1.92, 0, -1.92], 2)
    ratios = np.geomspace(1 / 8, 8, 61)
    kept = ratios[stats.chi2.sf(-2 * np.polyval(curve, np.log(ratios)), 1) > 0.05]
    half, equal, double = (np.isclose(kept, ratio).any() for ratio in (0.5, 1, 2))
    statements = {
        "It is smaller": (kept < 1).all(),
        "It is larger": (kept > 1).all(),
        "It may be equal": equal and not half and not double,
        "It is poorly known": half and double,
    }
    (true,) = (words for words, holds in statements.items() if holds)
    return true


def question_4(given, text):
    def pass_rate(group):
        gain, scale = given.reading_gains[group], given.reading_scales[group]
        return lambda hours: stats.logistic.sf(50, loc=48 + gain * hours, scale=scale)

    return np.exp(fitted_gamma(pass_rate(0), pass_rate(1)))


def question_5(given, text):
    moderate, heavy = given.frost_logliks
    return aic(heavy, None, 2) - aic(moderate, None, given.frost_edf)


def question_6(given, text):
    # A Metropolis walker over the three values spends this share of its time at the first.
    prior, likelihood = np.array(given.audit_priors), np.array(given.audit_likelihoods)
    moves = prior * np.minimum(1, likelihood / likelihood[:, None])  # it proposes from the prior
    moves += np.diag(1 - moves.sum(axis=1))
    return np.linalg.matrix_power(moves, 1024)[2, 0]


def question_7(given, text):
    # Divide the posterior by the widest prior, to recover what the data alone say.
    median, low, high = given.claims_posteriors[-1]
    precision = (2 * 1.96 / (high - low)) ** 2
    from_data = precision - 1 / 1.5**2
    if from_data < 0.2 * precision:
        return "next to nothing"
    ends = np.exp(stats.norm.interval(0.95, median * precision / from_data, from_data**-0.5))
    statements = {
        "clearly smaller": ends[1] < 1,
        "clearly larger": ends[0] > 1,
        "similar scales": 1 / 1.4 < ends[0] < 1 < ends[1] < 1.4,
    }
    (true,) = (words for words, holds in statements.items() if holds)
    return true
