"""Second routes to the answers of quiz 5."""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, logit

LEVEL = stats.norm.cdf(1.96)


def question_1(given, text):
    ratio = stats.lognorm(given.sleep_errors[1], scale=np.exp(given.sleep_coefs[1]))
    return ratio.ppf(1 - LEVEL)


def question_2(given, text):
    rows = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], np.ravel(given.helmet_counts), axis=0)
    return sm.Logit(rows[:, 1], sm.add_constant(rows[:, 0])).fit(disp=False).bse[1]


def question_3(given, text):
    """Find three groups of readers with these two log-likelihoods, and run SciPy's G-test."""
    smaller, larger = given.churn_logliks

    def table(share, spread):
        shares = share + spread * np.array([-1, 0, 1])
        return given.churn_rows / 3 * np.array([shares, 1 - shares])

    def loglik(counts):
        return (counts * np.log(counts / counts.sum(axis=0))).sum()

    share = brentq(lambda share: loglik(table(share, 0)) - smaller, 0.001, 0.5)
    spread = brentq(lambda spread: loglik(table(share, spread)) - larger, 0, 0.999 * share)
    return stats.chi2_contingency(table(share, spread), lambda_="log-likelihood").statistic


def question_4(given, text):
    regions = np.eye(given.broadband_regions)
    df = np.linalg.matrix_rank(regions - regions.mean(axis=0))
    verdict = "rejects" if stats.chi2.sf(given.broadband_chisq, df) < 0.05 else "does not"
    return f"{df} degrees of freedom, and {verdict}"


def question_5(given, text):
    """Profile the likelihood afresh from the counts, and round as the figure does."""
    leaks, pipes = np.array(given.pipe_leaks), given.pipe_count

    def profile(slope):
        def loss(intercept):
            eta = intercept + np.array([slope, 0])
            return pipes * np.logaddexp(0, eta).sum() - leaks @ eta

        return -minimize_scalar(loss).fun

    best = logit(leaks[0] / pipes) - logit(leaks[1] / pipes)
    floor = profile(best) - 1.92
    return np.exp(round(brentq(lambda slope: profile(slope) - floor, best, best + 5), 2))


def question_6(given, text):
    """Find the largest probability that the Wald test does not reject."""

    def excess(p):
        return (logit(p) - given.tyre_eta) / given.tyre_error - 1.96

    return brentq(excess, expit(given.tyre_eta), 0.999)


def question_7(given, text):
    test = stats.binomtest(given.coverage_hits, given.coverage_runs, 0.95)
    if test.pvalue > 0.05:
        return "compatible"
    return "below" if test.statistic < 0.95 else "above"
