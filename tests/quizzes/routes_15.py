"""Second routes to the answers of quiz 15."""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint


def question_1(given, text):
    return sm.stats.Table(np.array(given.parcel_counts)).chi2_contribs[0, 0]


def question_2(given, text):
    # The Wald interval of a logit, fitted to one row for each member.
    renewed, induction = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], np.ravel(given.gym_counts), axis=1)
    fit = sm.Logit(renewed, sm.add_constant(induction)).fit(disp=False)
    return np.exp(fit.params[1] + 1.96 * fit.bse[1])


def question_3(given, text):
    alpha = 2 * stats.norm.sf(1.96)
    return proportion_confint(0, given.valve_tested, alpha, method="wilson")[1]


def question_4(given, text):
    return sm.stats.StratifiedTable(list(np.array(given.bursary_counts))).oddsratio_pooled


def question_5(given, text):
    together = sm.stats.StratifiedTable(list(np.array(given.orchard_counts)))
    homogeneity = together.test_equal_odds().pvalue
    assert not 0.001 < homogeneity < 0.5  # the figure must leave no room for doubt
    if homogeneity < 0.05:
        for table in given.orchard_counts:
            assert stats.chi2_contingency(table, correction=False).pvalue < 0.05
        return "reported apart"
    low, high = together.oddsratio_pooled_confint()
    return "clearly higher" if low > 1 else "clearly lower" if high < 1 else "no clear difference"


def question_6(given, text):
    # Line the patients up so that the two runs of flags overlap by the stated number.
    patient = np.arange(given.scan_patients)
    start = given.scan_old - given.scan_both
    old, new = patient < given.scan_old, (start <= patient) & (patient < start + given.scan_new)
    table = stats.contingency.crosstab(old, new).count
    return mcnemar(table, exact=False, correction=False).statistic


def question_7(given, text):
    new, usual = given.glaze_pots
    return stats.fisher_exact([[2, new - 2], [0, usual]]).pvalue
