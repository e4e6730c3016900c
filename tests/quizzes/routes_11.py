"""Second routes to the answers of quiz 11."""

import numpy as np
from scipy import integrate, optimize, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.tools.eval_measures import aic


def question_1(given, text):
    """Work out the slopes that each account would give, and take the nearest."""
    cuts = stats.logistic.ppf([0.2, 0.4, 0.6, 0.8])
    accounts = {
        "a wider spread": (0, 2),
        "a narrower spread": (0, 0.5),
        "a higher centre": (0.7, 1),
        "a lower centre": (-0.7, 1),
    }

    def log_odds(*curve):
        return stats.logistic.logsf(cuts, *curve) - stats.logistic.logcdf(cuts, *curve)

    def miss(name):
        return np.linalg.norm(log_odds(*accounts[name]) - log_odds(0, 1) - given.film_slopes)

    return min(accounts, key=miss)


def question_2(given, text):
    """Compare each statistic with its critical value, without reading the p-values."""
    rows = zip(["age", "area"], given.burn_chisq[1:], strict=True)
    (term,) = [name for name, chisq in rows if chisq > stats.chi2.ppf(0.95, 2)]
    return f"{term} differs between"


def question_3(given, text):
    """Recover the statistic from the fall in AIC, which charges 2 for the extra slope."""
    return aic(given.road_rain, None, 5) - aic(given.road_both, None, 6) + 2


def question_4(given, text):
    """Take away the two end categories, each from its own latent curve."""
    centres = given.pool_lessons * np.array(given.pool_slopes)
    beginner = stats.logistic.cdf(given.pool_thresholds[0], centres[0])
    swimmer = stats.logistic.sf(given.pool_thresholds[1], centres[1])
    return 1 - beginner - swimmer


def question_5(given, text):
    """Steepen the second line until the smallest probability of medium reaches zero."""
    months = np.linspace(0, given.cheese_months, 50)
    first, second = given.cheese_thresholds
    mild = stats.logistic.cdf(first, given.cheese_slope * months)
    return optimize.brentq(lambda b: (stats.logistic.cdf(second, b * months) - mild).min(), 0, 1)


def question_6(given, text):
    """Integrate the new oven's latent density above the top threshold."""
    curve = (given.loaf_slope, np.exp(given.loaf_gamma))
    return integrate.fixed_quad(stats.logistic.pdf, given.loaf_thresholds[1], 40, curve, n=80)[0]


def question_7(given, text):
    """Give OrderedModel the people themselves, and check that the printed fit is its maximum."""
    counts = np.ravel(given.sleep_counts)
    y, x = np.repeat([0, 1, 2, 0, 1, 2], counts), np.repeat([0.0, 0, 0, 1, 1, 1], counts)
    model = OrderedModel(y, x[:, None], distr="logit")
    first, second, slope = given.sleep_fit
    params = np.array([slope, first, np.log(second - first)])
    nudges = 0.005 * np.vstack([np.eye(3), -np.eye(3)])
    assert model.loglike(params) > max(model.loglike(params + nudge) for nudge in nudges)
    return (model.predict(params)[:, 0] - (y == 0))[x == 1].mean()
