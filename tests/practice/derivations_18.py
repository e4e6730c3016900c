"""The numerical answers of chapters 18 and 19, worked out apart from them, and wrong routes."""

import statistics

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

from helpers import load

LETTERS = {
    "a": "safe-without-weights outcome-in-imputation",
    "b": "kind-of-weight",
    "c": "name-the-gaps",
}


def town_and_country():
    return 0.8 * 40 / 400 + 0.2 * 140 / 400, [180 / 100_000, 0.85, 0.45]


def survey_worth():
    return 0.2 * 0.8 / 0.012**2, [2.25, 0.25 / 0.012**2, 0.2 / 0.012**2]


def older_hispanic_men():
    # The textbook variance of a ratio of two totals. R's svymean gives 0.0316.
    people = load("cholesterol")
    inside = people.eval("race == 'Hispanic' and sex == 'male' and age == '60+'")
    people["size"] = people["weight"] * (inside & people["high_cholesterol"].notna())
    people["cases"] = people["size"] * people["high_cholesterol"].fillna(0)

    def error(rows):
        units = rows.groupby(["stratum", "psu"])[["cases", "size"]].sum()
        cases, size = units.sum()
        strata = [stratum for _, stratum in units.groupby("stratum") if len(stratum) > 1]
        covariance = sum(len(stratum) * np.cov(stratum.T) for stratum in strata)
        gradient = np.array([1 / size, -cases / size**2])
        return np.sqrt(gradient @ covariance @ gradient)

    return error(people), [error(people[inside]), error(people.assign(stratum=1))]


def religion_within_provinces():
    canada = load("canada")
    weights = canada["weight"] / canada["weight"].mean()

    def gaps(fit):
        very, none = (fit.predict(canada.assign(religion=at)) for at in ["very", "not at all"])
        return very - none

    binomial = sm.families.Binomial
    fits = [
        smf.glm("ban ~ religion + province", canada, family=family, var_weights=weights).fit()
        for family in [binomial(), binomial(sm.families.links.Probit()), sm.families.Gaussian()]
    ]
    right, *wrong = (np.average(gaps(fit), weights=weights) for fit in fits)
    wrong += [-right, gaps(fits[0]).mean(), fits[0].params["religion[T.very]"]]
    shares = canada.groupby("religion", observed=True)["ban"].mean()
    return right, [*wrong, shares["very"] - shares["not at all"]]


def lost_to_follow_up():
    # Of 300 patients an arm, 150 controls and 100 of the treated relapse.
    treated, control = (100 * 0.6) / (200 * 0.9), (150 * 0.9) / (150 * 0.9)
    return treated / control, [0.6 / 0.9, control / treated]


def pool_by_hand():
    between = statistics.variance([0.2, 0.4, 0.6, 0.8])
    within = (2 * 0.04 + 2 * 0.09) / 4
    return (within + 5 / 4 * between) ** 0.5, [0.25, between**0.5, (within + between / 4) ** 0.5]


def cholesterol_worst_case():
    people = load("cholesterol")
    outcome = people.loc[people["age"] == "60+", "high_cholesterol"]
    return 1 - (outcome == 0).mean(), [(outcome != 0).sum() / outcome.count()]


def needless_gaps():
    absent = load("pima").isna()
    return (~absent["bmi"] & (absent["skinfold"] | absent["diastolic"])).sum(), [3, 200]
