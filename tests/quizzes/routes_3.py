"""Second routes to the answers of quiz 3."""

import re

import numpy as np
import statsmodels.api as sm
from scipy import stats


def fit(outcome, design):
    return sm.GLM(outcome, design, family=sm.families.Binomial()).fit()


def question_1(given, text):
    return stats.bernoulli.logpmf([1, 0, 1, 0], given.rain_chances).sum()


def question_2(given, text):
    """Treat each likelihood as a distribution, and measure its centre and spread."""
    grid = np.linspace(-2, 4, 601)
    found = []
    for peak, width in zip(given.survey_peaks, given.survey_widths, strict=True):
        likelihood = stats.norm.pdf(grid, peak, width)
        found.append((grid[likelihood.argmax()], np.cov(grid, aweights=likelihood)))
    north, south = found
    estimate = "higher" if north[0] > south[0] else "lower"
    error = "larger" if north[1] > south[1] else "smaller"
    return f"{estimate} estimate and the {error}"


def question_3(given, text):
    """Make counts that give this output, and recode so that the case asked is the intercept."""
    slots, waits = np.tile(["afternoon", "evening", "morning"], 2), np.repeat([0, 1], 3)
    odds, evening, morning, weekly = np.exp(given.clinic_coefs)
    missed = (1e6 * odds * np.outer([1, weekly], [1, evening, morning])).ravel().round()
    counts = np.column_stack([missed, np.full(6, 1e6)])

    def refit(reference, origin):
        others = [slots == slot for slot in slots[:3] if slot != reference]
        return fit(counts, np.column_stack([np.ones(6), *others, waits - origin]))

    assert np.allclose(refit("afternoon", 0).params, given.clinic_coefs, atol=1e-4)
    slot, weeks = re.search(r"missing an? (\w+) appointment after a wait of (\d+)", text).groups()
    return refit(slot, int(weeks)).predict([1, 0, 0, 0]).item()


def question_4(given, text):
    gave, asked = np.array(given.appeal_gave), np.array(given.appeal_asked)
    design = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 1]])
    outcomes = np.concatenate([np.arange(n) < k for k, n in zip(gave, asked, strict=True)])
    return fit(outcomes.astype(float), design.repeat(asked, axis=0)).params[2]


def question_5(given, text):
    """Find the share of the way from the null model to a perfect one, which scores 0."""
    return np.interp(given.shop_loglik, [given.shop_null, 0], [0, 1])


def question_6(given, text):
    seeds = given.tray_seeds
    sprouted = np.array([3, 9, 8, 16])
    design = sm.add_constant(np.arange(4.0))
    hers = fit(np.column_stack([sprouted, seeds - sprouted]), design)
    if "one row for each seed" in text:
        outcomes = (np.arange(seeds) < sprouted[:, None]).ravel().astype(float)
        his = fit(outcomes, design.repeat(seeds, axis=0))
    else:
        his = fit(sprouted / seeds, design)
    assert np.allclose(his.params, hers.params)
    ratio = round(his.bse[1] / hers.bse[1], 3)
    size = "the same" if ratio == 1 else "a larger" if ratio > 1 else "a smaller"
    return f"The same estimate, with {size}"
