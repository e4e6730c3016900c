"""Second routes to the answers of quiz 20."""

import numpy as np
from scipy import optimize, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss


def question_1(given, text):
    """Write out every night, and let scikit-learn score them."""
    nights = [*given.frost_nights, *given.frost_mild]
    forecasts = np.repeat(2 * given.frost_forecasts, nights)
    return brier_score_loss(np.repeat([1, 1, 0, 0], nights), forecasts)


def question_2(given, text):
    """Correct 1 − Brier, for which higher is better, as one corrects an AUC."""
    apparent, own, original = 1 - np.array(
        [given.churn_apparent, given.churn_own, given.churn_original]
    )
    return round(1 - (apparent - (own - original)), 3)


def question_3(given, text):
    """Give each model the worst of its estimates, since every shortcut flatters."""
    worst = {
        "short list": max(given.ward_apparent[0], given.ward_corrected[0]),
        "stepwise model": max(*given.ward_apparent[1:], *given.ward_corrected[1:]),
    }
    winner = min(worst, key=worst.get)
    return f"{winner}, with a score of about {worst[winner]:.3f}"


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
