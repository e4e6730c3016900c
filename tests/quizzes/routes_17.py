"""Second routes to the answers of quiz 17."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special, stats


def exchangeable(size, rho):
    """Give the correlation matrix of the rows of one cluster."""
    return np.where(np.eye(size), 1, rho)


def question_1(given, text):
    # Compare the variance of a village's total with what independent households would give.
    together = exchangeable(given.net_homes, given.net_rho)
    return np.sqrt(given.net_error**2 * together.sum() / together.trace())


def question_2(given, text):
    variances = {
        f"{size} sheep in each of {flocks} flocks": exchangeable(size, given.flock_rho).mean()
        / flocks
        for size, flocks in zip(given.flock_sizes, given.flock_counts, strict=True)
    }
    return min(variances, key=variances.get)


def question_3(given, text):
    # Find the odds ratio that a t test just rejects, with the critical value as printed.
    df = given.ward_count - 2
    level = stats.t.sf(round(stats.t.isf(0.025, df), 3), df)

    def excess(ratio):
        return (
            stats.t.sf((given.ward_estimates[1] - np.log(ratio)) / given.ward_errors[1], df) - level
        )

    return optimize.brentq(excess, 0.05, 5)


def question_4(given, text):
    # The sandwich that these correlations imply, for one person in a city and one outside.
    rows = [np.column_stack([np.ones(6), [city] * 6, [0, 0, 0, 1, 1, 1]]) for city in (0, 1)]
    pulls = [x * np.sqrt(stats.logistic.pdf(x @ [-1, 0.4, 0.5]))[:, None] for x in rows]
    bread = np.linalg.inv(sum(x.T @ x for x in pulls))
    meat = sum(x.T @ exchangeable(6, given.diary_rho) @ x for x in pulls)
    _, city, night = np.where(np.diag(bread @ meat @ bread) > np.diag(bread), "grows", "shrinks")
    return f"{city}, and the error for `work_night` {night}"


def question_5(given, text):
    # The chance that the latent variable clears zero, at that quantile of the depots.
    depot = stats.norm.ppf(stats.norm.cdf(2), scale=given.depot_sd)
    return stats.logistic.sf(0, loc=np.dot(given.depot_estimates, [1, 1]) + depot)


def question_6(given, text):
    # A plain logit, fitted to 100 patients in each group with the branches ignored.
    booked = np.round(100 * np.array([*given.branch_before, *given.branch_after]))
    reminded = sm.add_constant([0, 0, 1, 1])
    model = sm.GLM(np.column_stack([booked, 100 - booked]), reminded, family=sm.families.Binomial())
    return np.exp(model.fit().params[1])


def question_7(given, text):
    # Take one Newton step from the median town towards the most probable intercept, and follow
    # the tangent of the inverse logit. The weighted average is that approximation.
    centre, step = special.logit(given.cafe_centre), 1e-3
    u = np.array([-step, 0, step])
    chance = special.expit(centre + u)
    below, at, above = stats.norm.logpdf(u, scale=given.cafe_sd) + stats.binom.logpmf(
        given.cafe_failed, given.cafe_inspected, chance
    )
    move = -step * (above - below) / 2 / (above - 2 * at + below)
    return given.cafe_centre + move * stats.logistic.pdf(centre)
