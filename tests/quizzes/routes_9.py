"""Second routes to the answers of quiz 9."""

import itertools

import numpy as np
import patsy
import statsmodels.api as sm
from scipy import stats
from scipy.special import softmax


def _slopes(reference_counts, other_counts):
    """Fit a multinomial logit to the people in two rows of counts."""
    counts = [*reference_counts, *other_counts]
    outcome, group = np.repeat([0, 1, 2, 0, 1, 2], counts), np.repeat([0, 0, 0, 1, 1, 1], counts)
    return sm.MNLogit(outcome, sm.add_constant(group)).fit(disp=False).params[1]


def question_1(given, text):
    """Fit the model to the visitors."""
    return np.exp(_slopes(given.ticket_weekday, given.ticket_weekend)[0])


def question_2(given, text):
    """Let statsmodels predict from the printed coefficients."""
    model = sm.MNLogit([0, 1, 2], [[1, 0], [1, 1], [1, 2]])
    coefficients = np.column_stack([given.leaver_job, given.leaver_college])
    return model.predict(coefficients, np.array([[1, given.leaver_passes]]))[0, 2]


def question_3(given, text):
    """Predict for two customers, with intercepts that should not matter."""
    slopes = np.array([0, given.shop_collect, given.shop_deliver])
    near, far = (softmax([0, -1.1, -0.7] + slopes * km) for km in (2, 2 + given.shop_km))
    return (far[2] / far[1]) / (near[2] / near[1])


def question_4(given, text):
    """Fit the model to a hundred homes of each kind."""
    sign = "positive" if _slopes(given.heating_old, given.heating_new)[0] > 0 else "negative"
    common = "more" if given.heating_new[1] > given.heating_old[1] else "less"
    return f"is {sign}, and electric heating is {common} common"


def question_5(given, text):
    """Nudge the customer's screen time."""
    eta, slopes = np.log(given.phone_shares), np.array([0, *given.phone_slopes])
    return (softmax(eta + 1e-5 * slopes) - softmax(eta - 1e-5 * slopes))[1] / 2e-5


def question_6(given, text):
    """Let statsmodels count the coefficients of a model with region, and judge by the p-value."""
    cells = itertools.product(range(given.course_categories), range(given.course_regions))
    language, region = np.array(list(cells)).T
    model = sm.MNLogit(language, patsy.dmatrix("C(region)", {"region": region}))
    deviances = -2 * np.array([given.course_without, given.course_with])
    p = stats.chi2.sf(deviances[0] - deviances[1], model.df_model)
    assert np.allclose(stats.chi2.sf(given.course_critical, given.course_df), 0.05, atol=2e-4)
    verdict = "significant" if p < 0.05 else "not significant"
    return f"has {model.df_model:.0f} degrees of freedom, and region is {verdict}"


def question_7(given, text):
    """Make the sandwich's linear predictor minus infinity."""
    return softmax(np.log(given.lunch_shares) + np.array([0, 0, -np.inf]))[0]
