"""Second routes to the answers of quiz 19."""

from functools import cache
from itertools import product

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special, stats


def question_1(given, text):
    """Find the true risk that, once forms are thrown away, leaves the fitted one."""
    defaulted, repaid = given.loan_kept
    fitted = special.expit(sum(given.loan_estimates))
    return optimize.brentq(
        lambda p: p * defaulted / (p * defaulted + (1 - p) * repaid) - fitted, 0, 1
    )


def question_2(given, text):
    """Thin a table of patients, and see what becomes of its odds ratio."""
    blank = np.array(given.smoking_blank) / 100
    everyone = np.array([[300, 700], [400, 2600]])
    before, after = (sm.stats.Table2x2(t).oddsratio for t in (everyone, everyone * (1 - blank)))
    if not np.isclose(before, after):
        return "odds ratio is biased"
    if np.ptp(blank) == 0:
        return "missing completely at random"
    return "and yet" if np.ptp(blank, axis=0).any() else "but not completely so"


def question_3(given, text):
    return stats.gmean(given.mould_ratios)


def question_4(given, text):
    """Make coefficients with this spread, and add their mean's error to a mixture's variance."""
    m = given.sleep_sets
    estimates = given.sleep_estimate + given.sleep_spread * stats.zscore(np.arange(m), ddof=1)
    grid = np.linspace(-5, 7, 1201)
    density = stats.norm.pdf(grid[:, None], estimates, given.sleep_error).sum(axis=1)
    mixture = np.average((grid - estimates.mean()) ** 2, weights=density)
    # The mixture's variance falls one B/m short of W + B, and Rubin's rules add another.
    return np.sqrt(mixture + 2 * stats.sem(estimates) ** 2)


def question_5(given, text):
    """Test each odds ratio, with the standard error that its upper limit implies."""
    logs = np.log(given.stroke_ratio)
    errors = (np.log(given.stroke_high) - logs) / 1.96
    return np.array(given.stroke_shifts)[stats.norm.sf(logs / errors) > 0.025].min()


def question_6(given, text):
    """Try every number in work among the untraced of each group."""
    possible = [
        [(working + extra) / people for extra in range(lost + 1)]
        for people, working, lost in zip(
            given.course_people, given.course_working, given.course_lost, strict=True
        )
    ]
    return min(course - none for course, none in product(*possible))


@cache
def _fillings():
    """Give two draws' disagreement, and the true over the reported error of one filling."""
    rng = np.random.default_rng(0)

    def fit(car, income):
        return sm.Logit(car, np.c_[np.ones(len(car)), income]).fit(disp=False)

    fits = []
    for _ in range(150):
        car = rng.binomial(1, 0.5, 200)
        income = rng.normal(car)[:140]
        means = np.bincount(car[:140], income) / np.bincount(car[:140])
        fits.append(fit(car, np.r_[income, rng.normal(means[car[140:]])]))
    spread = np.std([each.params[1] for each in fits]) / np.mean([each.bse[1] for each in fits])
    one, another = (fit(car, np.r_[income, rng.choice(income, 60)]).params[1] for _ in range(2))
    return abs(one - another), spread


def question_7(given, text):
    """Show that draws disagree even with random gaps and no outcome, and judge a single filling."""
    disagreement, spread = _fillings()
    assert disagreement > 1e-4
    return "is too small" if spread > 1.1 else "is right"
