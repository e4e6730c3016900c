"""Second routes to the answers of quiz 6."""

import numpy as np
from numpy.polynomial import Polynomial
from scipy import optimize
from scipy.special import expit, logit


def _odds_ratio(p, reference):
    return p * (1 - reference) / (reference * (1 - p))


def question_1(given, text):
    """Search the observed temperatures for the highest probability."""
    log_odds = Polynomial(given.cycle_estimates)
    search = optimize.minimize_scalar(
        lambda x: -expit(log_odds(x)), bounds=(0, 34), options={"xatol": 1e-9}
    )
    return search.x


def question_2(given, text):
    """Walk along the fitted curve, and note each change of direction."""
    curve = expit(Polynomial([0, given.library_age, given.library_square])(np.arange(25, 66)))
    moves = dict.fromkeys("rises" if step > 0 else "falls" for step in np.diff(curve) if step)
    return " and then ".join(moves) + (" the whole way" if len(moves) == 1 else "")


def question_3(given, text):
    """Predict both nurses' probabilities, intercept and all."""
    log_odds = Polynomial(given.staff_estimates)
    return _odds_ratio(expit(log_odds(given.staff_to)), expit(log_odds(given.staff_from)))


def question_4(given, text):
    """Recover the intercept, and nudge the dose."""
    terms, dose = Polynomial([0, given.cutting_linear, given.cutting_square]), given.cutting_dose
    log_odds = terms + logit(given.cutting_probability) - terms(dose)
    return (expit(log_odds(dose + 1e-5)) - expit(log_odds(dose - 1e-5))) / 2e-5


def question_5(given, text):
    """Predict for two rows of the design matrix."""
    km = given.dentist_km
    return _odds_ratio(*expit(np.array([[1, 1, km, km], [1, 0, km, 0]]) @ given.dentist_estimates))


def question_6(given, text):
    """Search for the probabilities that have the stated odds ratio."""

    def gain(start):
        def miss(p):
            return _odds_ratio(p, start) - given.loan_ratio

        return optimize.brentq(miss, start, 1 - 1e-9) - start

    return gain(given.loan_new) - gain(given.loan_old)


def question_7(given, text):
    """Solve for the product's coefficient on each scale."""
    design = [[1, lessons, country, lessons * country] for country in (0, 1) for lessons in (0, 1)]
    fitted = np.array([*given.swim_town, *given.swim_country])
    product, second = (
        "positive" if np.linalg.solve(design, scale)[-1] > 0 else "negative"
        for scale in (logit(fitted), fitted)
    )
    return f"product term is {product}, and the second difference is {second}"
