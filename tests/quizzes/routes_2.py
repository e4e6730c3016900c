"""Second routes to the answers of quiz 2."""

import numpy as np
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.stats import logistic


def question_1(given, text):
    hatched = (np.arange(given.turtle_eggs) < given.turtle_hatched).astype(float)
    return sm.Logit(hatched, np.ones_like(hatched)).fit(disp=False).params[0]


def question_2(given, text):
    intercept, slope = given.cycle_coefs
    return logistic.cdf(given.cycle_degrees, loc=-intercept / slope, scale=1 / slope)


def question_3(given, text):
    design = sm.add_constant(np.array(given.ticket_prices, dtype=float))
    shares = np.array([0.5, given.ticket_share])
    return np.linalg.solve(design, logistic.ppf(shares))[1]


def question_4(given, text):
    def shortfall(dose):
        killed = logistic.cdf(given.weevil_intercept + given.weevil_slope * dose)
        return killed - given.weevil_target / 100

    return brentq(shortfall, 0, 100)


def question_5(given, text):
    visits = np.linspace(-1, 1, 2001)
    odds = given.museum_ratio**visits
    return np.gradient(odds / (1 + odds), visits).max()


def question_6(given, text):
    defaults, others = given.loan_start, 1 - given.loan_start
    for _ in range(given.loan_missed):
        defaults *= np.exp(given.loan_slope)
    return defaults / (defaults + others) - given.loan_start


def question_7(given, text):
    def rise(lessons):
        etas = given.swim_intercept + given.swim_slope * np.array([lessons, lessons + 1])
        return np.diff(logistic.cdf(etas)).item()

    best = max(given.swim_lessons, key=rise)
    return f"From {best} to"
