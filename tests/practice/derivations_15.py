"""The numerical answers of chapters 15 and 21, worked out apart from them, and wrong routes."""

from math import comb

import numpy as np
import pandas as pd
from scipy import optimize, stats

from helpers import load

LETTERS = {"b": "rate-ratio-sentence", "c": "tenfold-table"}


def _drinking_tables():
    """For each age, the cases and controls among heavy drinkers, then among the others."""
    for _, rows in load("esoph").groupby("age", observed=True):
        heavy, counts = rows["alcohol"] >= "80-119", rows[["cases", "controls"]]
        yield (*counts[heavy].sum(), *counts[~heavy].sum())


def expected_women_in_a():
    return stats.hypergeom(933, 601, 108).mean(), [89, 601 / 2, 108 / 2, 825 * 601 / 933]


def wilson_department_b():
    upper = stats.binomtest(17, 25).proportion_ci
    return upper(method="wilson").high, [upper(method="exact").high, upper(method="wilsoncc").high]


def fisher_smokers():
    rows = load("esoph").query("age == '35-44'")
    smokers, counts = rows["tobacco"] >= "10-19", rows[["cases", "controls"]]
    a, b, c, d = *counts[smokers].sum(), *counts[~smokers].sum()
    ways = np.array([comb(a + b, k) * comb(c + d, a + c - k) for k in range(a + c + 1)])
    chances = ways / ways.sum()
    return chances[ways <= ways[a]].sum(), [chances[a], chances[a:].sum()]


def drinking_by_age():
    a, b, c, d = np.array(list(_drinking_tables())).T
    n = a + b + c + d
    right = (a * d / n).sum() / (b * c / n).sum()
    return right, [1 / right, (a * d).sum() / (b * c).sum()]


def trend_among_smokers():
    groups = load("esoph").groupby("tobacco", observed=True)[["cases", "controls"]].sum()[1:]
    cases, people = groups["cases"].to_numpy(), groups.sum(axis="columns").to_numpy()
    n, p = people.sum(), cases.sum() / people.sum()
    score = np.arange(3) - np.arange(3) @ people / n
    z = score @ cases / np.sqrt(p * (1 - p) * (score**2 @ people) * n / (n - 1))
    return z, [-z, 2 * stats.norm.sf(z)]


def debate_pairs():
    return stats.chisquare([25, 10]).statistic, [15**2 / 200, 15 / 35**0.5, 25 / 10]


def at_least_one_article():
    count = stats.poisson(np.exp(0.4))
    return count.sf(0), [count.pmf(0), count.sf(1)]


def quasi_poisson_limit():
    low, high = stats.lognorm(np.sqrt(3 * 0.1**2), scale=np.exp(0.3)).interval(0.95)
    return low, [high, np.exp(0.3) - 1.96 * np.sqrt(3 * 0.1**2)]


def prolific_students():
    students = load("articles")
    columns = students.drop(columns="articles").assign(one=1)
    columns["mentor_articles"] = np.log1p(columns["mentor_articles"])
    design = pd.get_dummies(columns, drop_first=True).to_numpy(float)

    def counts(parameters):
        size = np.exp(parameters[-1])
        return size, size / (size + np.exp(design @ parameters[:-1]))

    best = optimize.minimize(
        lambda parameters: -stats.nbinom.logpmf(students["articles"], *counts(parameters)).mean(),
        np.zeros(design.shape[1] + 1),
        tol=1e-7,
    )
    fitted = stats.nbinom(*counts(best.x))
    return fitted.sf(6).sum(), [fitted.pmf(7).sum(), (fitted.mean() >= 7).sum()]


def city_claims():
    # Scaling the fitted counts to match each margin in turn converges to the Poisson fit.
    rows = load("insurance").assign(fitted=lambda rows: rows["holders"] * 1.0)
    for factor in ["age", "engine", "district"] * 20:
        sums = rows.groupby(factor, observed=True)[["claims", "fitted"]].transform("sum")
        rows["fitted"] *= sums["claims"] / sums["fitted"]
    city = rows.query("age == '25-29' and engine == '1.5-2' and district == 'D'").iloc[0]
    per_holder = 250 / city["holders"]
    return per_holder * city["fitted"], [per_holder * city["claims"], city["fitted"]]


def log_linear_missing_term():
    # Gender is independent of department given the decision, so the table collapses.
    totals = load("admissions").groupby("gender", observed=True)[["admitted", "applicants"]].sum()
    odds = totals["admitted"] / (totals["applicants"] - totals["admitted"])
    return odds["female"] / odds["male"], [odds["male"] / odds["female"]]
