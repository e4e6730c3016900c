"""Second routes to the answers of quiz 16."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special, stats


def question_1(given, text):
    # Of 1,000 sampled homes on alleys, each control stands for many homes in the area.
    burgled = 1000 * stats.logistic.cdf(sum(given.burglary_estimates))
    spared = (1000 - burgled) / (given.burglary_percent / 100)
    return burgled / (burgled + spared)


def question_2(given, text):
    # Count the visitors, invite a tenth of those who are well, and lose the ones who refuse.
    well = np.array([4000, 9000])
    ill = well * 0.02 * np.array([given.salad_ratio, 1])
    controls = well / 10 * np.array(given.salad_agreed) / 100
    return sm.stats.Table2x2(np.column_stack([ill, controls])).oddsratio


def question_3(given, text):
    def fit(times):
        cases, controls = (np.array([alone, 200 - alone]) for alone in given.ladder_counts)
        more = (times, 1) if given.ladder_group == "cases" else (1, times)
        counts = [*(more[0] * cases), *(more[1] * controls)]
        fell, alone = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], counts, axis=1)
        return sm.Logit(fell, sm.add_constant(alone)).fit(disp=False).params

    change = (fit(given.ladder_times) - fit(1)) / np.log(given.ladder_times)
    statements = {
        (-1, 0): "intercept would be lower",
        (1, 0): "intercept would be higher",
        (0, -1): "slope would change",
        (0, 1): "slope would change",
        (0, 0): "Both would be the same",
    }
    return statements[tuple(change.round(5))]


def question_4(given, text):
    # Predict for each of a hundred people, in a dry home and then in a damp one.
    smokes = (np.arange(100) < given.cough_share).astype(int)
    in_dry, in_damp = np.array(given.cough_risks)[smokes].sum(axis=0)
    return in_damp / in_dry


def question_5(given, text):
    # With any intercept, find the chance of each way in which just one driver could crash.
    predictors = np.column_stack([[1, 0, 1], given.crash_sleep])
    risks = special.expit(0.7 + predictors @ given.crash_slopes)
    ways = stats.bernoulli.pmf(np.eye(3), risks).prod(axis=1)
    return ways[0] / ways.sum()


def question_6(given, text):
    # Solve the conditional score equation over all the pairs, alike or not.
    pair = np.arange(given.herd_pairs)
    cases, controls = given.herd_bought
    start = cases - given.herd_both
    bought = np.column_stack([pair < cases, (start <= pair) & (pair < start + controls)])

    def score(slope):
        return cases - (special.softmax(slope * bought, axis=1) * bought).sum()

    return np.exp(optimize.brentq(score, -5, 5))


def question_7(given, text):
    plans = np.array([[40.0, 100], [55, 300], [70, 500], [30, 50]])

    def chosen(rise, faster):
        changed = plans + np.outer([1, 0, 0, 0], [rise, faster])
        return special.softmax(changed @ given.broadband_slopes)[0]

    return optimize.brentq(lambda rise: chosen(rise, given.broadband_extra) - chosen(0, 0), 0, 100)
