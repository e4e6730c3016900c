"""Second routes to the answers of quiz 4."""

import numpy as np
import statsmodels.api as sm
from scipy.integrate import quad
from scipy.stats import logistic


def odds_at(eta):
    return logistic.cdf(eta) / logistic.sf(eta)


def question_1(given, text):
    far, near = (np.dot(given.flat_coefs, [1, 1, 5 + extra]) for extra in (given.flat_minutes, 0))
    return odds_at(far) / odds_at(near)


def question_2(given, text):
    coefs = [-1, *np.log(given.hike_ratios)]
    return odds_at(np.dot(coefs, [1, 1, 0])) / odds_at(np.dot(coefs, [1, 0, 1]))


def question_3(given, text):
    ends = (np.dot(given.course_coefs, [1, partner, given.course_hours]) for partner in (0, 1))
    return quad(logistic.pdf, *ends)[0]


def question_4(given, text):
    customers = np.repeat(given.coupon_table, given.coupon_sizes, axis=0)
    return customers[:, 1].mean() - customers[:, 0].mean()


def question_5(given, text):
    sizes = [given.vaccine_young, 100 - given.vaccine_young]
    uninvited, invited = np.repeat(given.vaccine_table, sizes, axis=0).sum(axis=0)
    return invited / uninvited


def question_6(given, text):
    etas, nudge = logistic.ppf(given.orchard_chances), 1e-5
    shift = nudge * given.orchard_slope
    return (logistic.cdf(etas + shift) - logistic.cdf(etas - shift)).mean() / (2 * nudge)


def question_7(given, text):
    jobs, fixed = np.array([*given.repair_east, *given.repair_west]).T
    outcomes = np.concatenate([np.arange(n) < k for n, k in zip(jobs, fixed, strict=True)])
    design = np.repeat([[1, 1, 0], [1, 1, 1], [1, 0, 0], [1, 0, 1]], jobs, axis=0)
    alone, adjusted = (
        sm.Logit(outcomes.astype(float), design[:, :columns]).fit(disp=False).params[1]
        for columns in (2, 3)
    )
    first, second = "Above" if alone > 0 else "Below", "above" if adjusted > 0 else "below"
    return f"{first} 1 unadjusted, and {second}"
