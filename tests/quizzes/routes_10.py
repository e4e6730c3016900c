"""Second routes to the answers of quiz 10."""

from functools import cache

import numpy as np
from scipy import integrate, optimize, stats
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.stats.contingency_tables import Table
from statsmodels.tools.eval_measures import aic


@cache
def _model():
    """Give an ordinal logit of three categories on one predictor, to predict from."""
    return OrderedModel(np.arange(6) % 3, np.arange(6.0)[:, None], distr="logit")


def _predict(slope, thresholds, x):
    params = np.array([slope, thresholds[0], np.log(thresholds[1] - thresholds[0])])
    return _model().predict(params, exog=np.array([[x]]))[0]


def question_1(given, text):
    """Read the middle one of statsmodels' cumulative odds ratios."""
    return Table([given.bus_old, given.bus_new]).cumulative_oddsratios[0, 1]


def question_2(given, text):
    """Slide the latent curve past the outdoor thresholds."""
    thresholds = stats.logistic.ppf([given.seed_poor / 100, 1 - given.seed_good / 100])
    slope = optimize.brentq(lambda b: np.exp(b) - given.seed_ratio, 0, 5)
    return _predict(slope, thresholds, 1)[0]


def question_3(given, text):
    """Hand the printed parameters back to OrderedModel."""
    return _model().predict(np.array(given.knee_params), exog=np.array([[1.0]]))[0, 2]


def question_4(given, text):
    """Integrate the latent density between the thresholds."""
    centre = given.apple_slope * given.apple_hours
    return integrate.quad(stats.logistic.pdf, *given.apple_thresholds, args=(centre,))[0]


def question_5(given, text):
    """Predict for both decks under several pairs of thresholds, and see what always holds."""
    slope = given.ferry_slope * {"-": 1, "+": -1}[given.ferry_sign]
    pairs = [(-4, -3), (-1, 1), (3, 4)]
    rises = np.array([_predict(slope, pair, 1) > _predict(slope, pair, 0) for pair in pairs])
    assert set(rises[:, 1]) == {True, False}
    (severe,) = set(rises[:, 2])
    return f"{'more' if severe else 'less'} likely to be in the category *severe*"


def question_6(given, text):
    """Grade ten thousand evenly spaced latent scores, and count."""
    scores = stats.logistic.ppf((np.arange(10_000) + 0.5) / 10_000, given.essay_eta)
    counts = np.bincount(np.digitize(scores, given.essay_thresholds))
    return f"a {['fail', 'pass', 'merit'][counts.argmax()]} is the most likely"


def question_7(given, text):
    """Let statsmodels count each model's parameters."""
    y = np.arange(60) % given.hotel_levels
    x = np.random.default_rng(0).normal(size=(60, given.hotel_slopes))
    ordinal = OrderedModel(y, x, distr="logit").start_params.size
    model = MNLogit(y, np.column_stack([np.ones(60), x]))
    multinomial = model.K * (model.J - 1)
    return aic(given.hotel_multinomial, 60, multinomial) - aic(given.hotel_ordinal, 60, ordinal)
