"""Each numerical exercise's answer, worked out apart from its chapter, and routes that are wrong.

A function is named after its exercise. It gives the right value, or that value and the results of
plausible wrong methods that the chapter's marking does not name.
"""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit, logit
from statsmodels.genmod import families
from statsmodels.miscmodels.ordinal_model import OrderedModel

from helpers import fit_logit, fit_multinomial, fit_ordinal, load
from helpers.remedies import fit_bayesian_logit, fit_gam, fit_location_scale
from helpers.simulation import Experiment

WORKED = "worked ~ wife_college + young_children + age + other_income"
SWITCHED = "switched ~ distance + arsenic"
WALK = "switched ~ distance100 * education + arsenic"
WORK = "work ~ children + husband_income"
SATISFACTION = "satisfaction ~ influence + dwelling + contact"
SCALES = (1.5**0.5, 0.5**0.5)

LETTERS = {
    "a": "sign-of-log negative-log-odds constant-prediction raise-pass-mark ordinal-merge",
    "b": "ratios-agree damaged-flights-only overlapping-intervals main-effect-meaning "
    "ordinal-plus-sign raise-the-cut",
    "c": "four-to-one what-is-maximized interval-meaning multinomial-sentence quiet-audit "
    "robust-logit",
    "d": "flip-the-event victim-sentence brant-reading no-ruler",
}


def _odds(p):
    return p / (1 - p)


def _row(**values):
    return pd.DataFrame([values])


def _estimate(table, place=0):
    return table["estimate"].iloc[place]


def _wells():
    return load("wells").assign(distance100=lambda wells: wells["distance"] / 100)


def _tenants():
    table = load("housing")
    return table.loc[table.index.repeat(table["count"])].drop(columns="count").reset_index()


def _logit(formula, data):
    return smf.logit(formula, data).fit(disp=False)


def _probit(formula, data):
    return smf.probit(formula, data).fit(disp=False)


def _ordered(formula, data, distr="logit"):
    return OrderedModel.from_formula(formula, data, distr=distr).fit(method="newton", disp=False)


def _mnlogit(formula, data):
    outcome = formula.split()[0]
    return smf.mnlogit(formula, data.assign(**{outcome: data[outcome].cat.codes})).fit(disp=False)


def _change(fit, data, name, before, after):
    return fit.predict(data.assign(**{name: after})) - fit.predict(data.assign(**{name: before}))


def _shares_by_motherhood():
    counts = pd.crosstab(load("mroz")["young_children"] > 0, load("mroz")["worked"])
    return counts[1] / counts.sum(axis="columns")


def log_wage_ratio():
    return np.exp(0.08) ** 4, [1.08**4]


def log_of_a_fall():
    return np.log(70) - np.log(100), [np.log(1.3), -np.log(1.3)]


def odds_mothers():
    return _odds(_shares_by_motherhood()[True])


def odds_ratio_mothers():
    odds, women = _odds(_shares_by_motherhood()), load("mroz")
    per_child = np.exp(_logit("worked ~ young_children", women).params.iloc[1])
    return odds[True] / odds[False], [per_child, odds[True] / _odds(women["worked"].mean())]


def mentoring_probability():
    return expit(logit(0.6) + np.log(3))


def line_prediction():
    return smf.ols(WORKED, load("mroz")).fit().params @ [1, 0, 3, 40, 20]


def log_odds_far():
    far = _wells().query("distance > 100")
    modelled = logit(_logit("switched ~ distance", _wells()).predict(far).mean())
    return _logit("switched ~ 1", far).params.iloc[0], [modelled]


def distance_probability():
    return 1 / (1 + np.exp(0.9))


def arsenic_for_eighty():
    intercept, slope = _logit("switched ~ arsenic", _wells()).params
    return (np.log(4) + 0.3) / 0.4, [(np.log(4) - intercept) / slope]


def rare_event_change():
    odds = 3 / 97 * np.exp(0.8)
    return odds / (1 + odds) - 0.03


def three_households():
    return stats.bernoulli.logpmf([1, 1, 0], [0.9, 0.6, 0.3]).sum()


def fit_distance():
    probit = _probit("switched ~ distance100", _wells()).params.iloc[1]
    return 100 * fit_logit("switched ~ distance", _wells()).params["distance"], [probit]


def new_reference():
    wells = _wells().eval("none = education == 0").eval("more = education > 5")
    return fit_logit("switched ~ arsenic + distance + none + more", wells).params.iloc[-1]


def any_damage():
    flights = load("challenger").dropna(subset="damaged").eval("some = 1 * (damaged > 0)")
    formula, launch = "some ~ temperature", _row(temperature=60)
    wrong = [_probit(formula, flights), smf.ols(formula, flights).fit()]
    right = _estimate(fit_logit(formula, flights).predict(launch))
    return right, [fit.predict(launch).iloc[0] for fit in wrong]


def fifteen_years_older():
    alone = np.exp(15 * _logit("worked ~ age", load("mroz")).params["age"])
    slope = fit_logit(WORKED, load("mroz")).params["age"]
    return np.exp(slope) ** 15, [alone, -15 * slope, 1 + 15 * slope]


def mother_probability():
    her = _row(wife_college="no", young_children=2, age=45, other_income=20)
    probit = _probit(WORKED, load("mroz")).predict(her).iloc[0]
    return _estimate(fit_logit(WORKED, load("mroz")).predict(her)), [probit]


def two_children_effect():
    women = load("mroz")
    gaps = _change(_logit(WORKED, women), women, "young_children", 0, 2)
    probit = _change(_probit(WORKED, women), women, "young_children", 0, 2).mean()
    right = _estimate(fit_logit(WORKED, women).contrast("young_children", 0, 2))
    return right, [probit, gaps.median(), gaps[women["young_children"] > 0].mean()]


def high_arsenic_contrast():
    fit = fit_logit(SWITCHED, _wells())
    right, *wrong = (
        _estimate(fit.contrast("distance", 50, 150, at=at))
        for at in [{"arsenic": 5}, {"arsenic": _wells()["arsenic"].mean()}, None]
    )
    slopes = [
        100 * _estimate(fit.marginal_effects(["distance"], at=at))
        for at in [None, {"arsenic": 5, "distance": 100}, {"arsenic": 5}]
    ]
    return right, [*wrong, *slopes]


def berkeley_adjusted():
    table = load("admissions").eval("rejected = applicants - admitted")
    fit = smf.glm("admitted + rejected ~ gender + department", table, family=families.Binomial())
    unweighted = smf.ols("np.log(admitted / rejected) ~ gender + department", table)
    right, wrong = (np.exp(each.fit().params["gender[T.female]"]) for each in (fit, unweighted))
    probit = fit_logit("admitted ~ gender + department", table, trials="applicants", link="probit")
    return right, [wrong, 1 + np.log(right), np.exp(probit.params["gender[T.female]"])]


def wald_upper_limit():
    right, *wrong = np.exp(0.62) * np.exp(0.25) ** np.array([1.96, 1.645, 1])
    return right, wrong


def lr_two_predictors():
    larger = SWITCHED + " + education + association"
    right, *wrong = (
        2 * (fit(larger, _wells()).llf - fit(SWITCHED, _wells()).llf)
        for fit in (_logit, _probit, lambda *model: smf.ols(*model).fit())
    )
    return right, [*wrong, (_logit(larger, _wells()).tvalues.iloc[-2:] ** 2).sum()]


def probability_lower_limit():
    lows = expit(_logit(SWITCHED, _wells()).conf_int()[0] @ [1, 250, 1])
    return fit_logit(SWITCHED, _wells()).predict(_row(distance=250, arsenic=1))["low"][0], [lows]


def bootstrap_no_events():
    cases = load("death_penalty")
    rare = cases.query("victim_white == 0")["death"].sum()
    return 1000 * stats.binom.pmf(0, len(cases), rare / len(cases))


def exact_coverage():
    counts = stats.binom(40, 0.05)
    # The interval holds 0.05 for counts from 1 to 6. With the true SE it would for 0 to 4.
    return counts.cdf(6) - counts.cdf(0), [counts.cdf(4)]


def turning_point():
    ages = np.arange(100)
    return ages[np.argmax(0.18 * ages - 0.002 * ages**2)]


def centred_age():
    fit = _logit("voted ~ age + I(age**2) + education + income + race", load("turnout"))
    return fit.params["age"] + 2 * 80 * fit.params["I(age ** 2)"]


def education_through_product():
    wells, fit = _wells(), _logit(WALK, _wells())
    slopes = fit.params["education"] + fit.params["distance100:education"] * wells["distance100"]
    steepness = fit.predict() * (1 - fit.predict())
    additive = _logit(WALK.replace("*", "+"), wells).get_margeff().margeff[1]
    return (slopes * steepness).mean(), [slopes.mean() * steepness.mean(), additive]


def second_difference_walk():
    def second(wells, model=_logit):
        fit, levels = model(WALK, _wells()), [wells.assign(education=e) for e in (0, 10)]
        none, ten = (_change(fit, rows, "distance100", 0, 1.5) for rows in levels)
        return (ten - none).mean()

    walk = fit_logit(WALK, _wells())
    none, ten = (
        _estimate(walk.marginal_effects(["distance100"], at={"education": e})) for e in (0, 10)
    )
    wrong = [second(_wells().assign(arsenic=1)), second(_wells(), _probit), 1.5 * (ten - none)]
    return second(_wells()), wrong


def ideology_odds_ratio():
    six, five = np.exp(np.polyval([0.08314, -0.68102, 0], [6, 5]))
    return six / five


def aic_by_hand():
    return 2 * (8 - 3) - 2 * (412.6 - 409.1)


def threshold_from_costs():
    return expit(-np.log(7))


def sensitivity_at_forty():
    fit = _logit("switched ~ distance * education + np.log(arsenic)", _wells())
    p = fit.predict()[_wells()["switched"] == 0]
    return (p <= 0.6).mean(), [(p >= 0.4).mean(), (p <= 0.5).mean()]


def undo_oversampling():
    return 6 / (6 + 4 * 10)


def firth_by_hand():
    patients = load("endometrial")
    counts = pd.crosstab(patients["neovascular"], patients["high_grade"]) + 0.5
    without, with_vessels = counts[1] / counts[0]
    return with_vessels / without


def influential_patient():
    # From R's glm, without the row that cooks.distance puts first. The wrong routes are the
    # coefficient of thickness, that distance itself, and the change in the coefficient.
    return -0.129757, [-3.815783, 0.868661, -0.129757 + 0.042183]


def latent_pass_probability():
    return stats.logistic.sf(60, loc=40 + 3 * 4, scale=8)


def probit_probability():
    return stats.norm.sf(0, loc=-0.5 + 0.3 * 5), [expit(1.6), expit(np.pi / 3**0.5)]


def collapse_a_trial():
    untreated = np.array([0.2, 0.6])
    treated = _odds(expit(logit(untreated) + np.log(4)).mean())
    return treated / _odds(untreated.mean()), [treated]


def slope_ratio_groups():
    return (3 / 2) * (4 / 10)


def fixed_scale_college():
    women, others = load("mroz"), ["young_children", "age", "other_income"]
    # The residuals from a regression on one factor are the distances from each group's mean.
    women[others] -= women.groupby("wife_college", observed=True)[others].transform("mean")
    return _logit(WORKED, women).params["wife_college[T.yes]"]


def multinomial_six_regions():
    return (5 - 1) * (1 + 1 + (6 - 1)), [5 * 6, 4 * 2]


def part_time_by_hand():
    women, her = load("womenlf"), _row(children="absent", husband_income=20)
    place = list(women["work"].cat.categories).index("part time")
    against_the_rest = _logit(WORK, women.assign(work=1 * (women["work"] == "part time")))
    return _mnlogit(WORK, women).predict(her).iloc[0, place], [against_the_rest.predict(her)[0]]


def multinomial_rebase():
    def ratio(formula):
        rows = fit_multinomial(formula, load("beps"), reference="Liberal Democrat").coefficients()
        return np.exp(_estimate(rows.query("term == 'blair' and outcome == 'Labour'")))

    return ratio("vote ~ blair + age"), [ratio("vote ~ blair")]


def multinomial_region():
    women = load("womenlf")
    regional = _mnlogit(WORK + " + region", women)
    new = np.tile(regional.params.index.str.startswith("region"), 2)
    slopes, covariance = regional.params.to_numpy().ravel("F")[new], regional.cov_params()
    wald = slopes @ np.linalg.solve(covariance.loc[new, new], slopes)
    alone = _mnlogit("work ~ region", women).llr
    return 2 * (regional.llf - _mnlogit(WORK, women).llf), [wald, alone]


def multinomial_gender():
    people = load("religion")
    none = list(people["religion"].cat.categories).index("none")
    fit = _mnlogit("religion ~ age + gender", people)
    gaps = _change(fit, people, "gender", "male", "female")[none]
    in_one_group = gaps.groupby(people["gender"], observed=True).mean()
    return gaps.mean(), [*in_one_group, fit.get_margeff().margeff[0, none]]


def multinomial_iia():
    return 0.5 + 0.3 * 5 / 7


def ordinal_cumulative_odds():
    return _odds(60 / 200)


def ordinal_threshold():
    return _estimate(fit_ordinal("education ~ age + sex", load("nhanes")).thresholds(), 2)


def ordinal_by_hand():
    her = _row(influence="high", contact="high", dwelling="tower")
    right, wrong = (
        _estimate(fit_ordinal(SATISFACTION, _tenants(), link=link).predict(her), 1)
        for link in ("logit", "probit")
    )
    return right, [wrong]


def ordinal_probit():
    fit = fit_ordinal("satisfaction ~ influence", _tenants(), link="probit")
    return np.exp(fit.params["influence[T.high]"])


def ordinal_terrace_influence():
    def gain(fit, rows):
        return _change(fit, rows.assign(dwelling="terrace"), "influence", "low", "high")[2].mean()

    crossed, tenants = SATISFACTION + " + influence:dwelling", _tenants()
    fit = _ordered(crossed, tenants)
    others = [_ordered(crossed, tenants, "probit"), _mnlogit(crossed, tenants)]
    wrong = [gain(fit, load("housing")), gain(fit, tenants.query("dwelling == 'terrace'"))]
    return gain(fit, tenants), [*wrong, *(gain(other, tenants) for other in others)]


def brant_df():
    return (5 - 2) * (1 + 1 + 3)


def split_odds_ratio():
    return _odds(0.7) / _odds(0.8)


def crossing_point():
    return np.roots(np.polysub([-0.2, -1], [-0.5, 0.5]))[0]


def spread_split_slope():
    return logit(stats.logistic.sf(-2, 0.5, 2)) - logit(stats.logistic.sf(-2, 0, 1))


def contact_released():
    right, *wrong = (
        _estimate(fit.contrast("contact", "low", "high"))
        for fit in (
            fit_ordinal(SATISFACTION, _tenants(), nonparallel="~ contact"),
            fit_ordinal(SATISFACTION, _tenants(), nonparallel="~ contact", link="probit"),
            fit_ordinal(SATISFACTION, _tenants(), nonparallel="~ influence + dwelling + contact"),
            fit_multinomial(SATISFACTION, _tenants()),
        )
    )
    return right, wrong


def degree_by_generation():
    def gap(people, released):
        fit = fit_ordinal("education ~ age * sex", people, nonparallel=released)
        women, men = (fit.predict(_row(age=75, sex=sex)) for sex in ("female", "male"))
        return _estimate(women, -1) - _estimate(men, -1)

    older = load("nhanes").query("age >= 25")
    return gap(older, "~ sex"), [gap(load("nhanes"), "~ sex"), gap(older, "~ age * sex")]


def slope_at_the_cut():
    return logit(stats.logistic.sf(64, 55, 4)) - logit(stats.logistic.sf(64, 50, 8))


def vanishing_cut():
    return np.roots(np.polysub([-1 / 4, 55 / 4], [-1 / 8, 50 / 8]))[0]


def product_term_price():
    large = Experiment(n=100_000, scales=SCALES, covariate=1).sample(seed=12)
    probit = _probit("passed ~ x * w", large).params["x:w"]
    return fit_logit("passed ~ x * w", large).params["x:w"], [probit]


def very_high_pressure():
    def ratio(people):
        return np.exp(_logit("I(1 * (systolic >= 170)) ~ sex + age", people).params.iloc[1])

    measured = load("nhanes").dropna(subset="systolic")
    return ratio(measured), [ratio(measured.dropna(subset="bmi")), ratio(measured.dropna())]


def convert_a_slope():
    return np.exp(4 * stats.logistic.std() / 12), [np.exp(4 * 1.7 / 12), stats.logistic.std()]


def pass_rate_by_hand():
    return stats.logistic.sf(65, 52 + 6, np.exp(2 - 0.4))


def pressure_quantile():
    def rise(formula, people):
        return 10 * smf.quantreg(formula, people).fit(0.9, max_iter=10_000).params["age"]

    everyone, formula = load("nhanes"), "systolic ~ age + sex"
    wrong = [rise("systolic ~ age", everyone), rise(formula, everyone.dropna(subset="bmi"))]
    return rise(formula, everyone), wrong


def higher_bar():
    def gap(**options):
        fit = fit_location_scale("score ~ ses + sector", load("hsb"), **options)
        return _estimate(fit.contrast("sector", "public", "Catholic", cut=20))

    wrong = [gap(scale="~ sector", errors="logistic"), gap(errors="normal")]
    return gap(scale="~ sector", errors="normal"), wrong


def scaled_probability():
    return stats.logistic.sf(0, -0.5 + 0.9 + 0.8, np.exp(-0.7))


def scale_in_disguise():
    students = Experiment(n=1000, scales=SCALES, covariate=1).sample(seed=14)
    control, treated = (_logit("passed ~ w", group) for _, group in students.groupby("x"))
    return control.params["w"] / treated.params["w"], [SCALES[1] / SCALES[0]]


def spread_at_fifteen():
    def ratio(fit):
        sectors = load("hsb").groupby("sector", observed=True)
        slopes = {
            name: fit("I(1 * (score >= 15)) ~ ses", rows).params["ses"] for name, rows in sectors
        }
        return slopes["public"] / slopes["Catholic"]

    return ratio(_logit), [ratio(_probit)]


def arsenic_gam():
    household = _row(distance=50, arsenic=0.6)
    logged = _logit("switched ~ distance + np.log(arsenic)", _wells()).predict(household).iloc[0]
    return _estimate(fit_gam(SWITCHED, _wells(), smooth="arsenic").predict(household)), [logged]


# A simulated answer is given as its long-run value and the standard error of one student's run.


def spread_alone():
    # Every possible two-by-two table, with its probability and its Wald test.
    passes = np.arange(1, 150)
    control, treated = (stats.binom.pmf(passes, 150, expit(-1 / scale)) for scale in SCALES)
    log_odds, variance = logit(passes / 150), 1 / passes + 1 / (150 - passes)
    z = np.subtract.outer(log_odds, log_odds) / np.sqrt(np.add.outer(variance, variance))
    power = np.outer(control, treated)[np.abs(z) > 1.96].sum()
    return power, np.sqrt(power * (1 - power) / 2000)


def usual_errors_coverage():
    rng = np.random.default_rng(0)
    control, treated = rng.logistic(0, 1, (10_000, 170)), rng.logistic(0, 3, (10_000, 30))
    coverage = (stats.ttest_ind(control, treated, axis=1).pvalue > 0.05).mean()
    return coverage, np.sqrt(coverage * (1 - coverage) / 1000)


def posterior_share():
    # There is no closed form, so this is one student's run, with another seed.
    students = Experiment(n=1000, scales=SCALES, covariate=1).sample(seed=14)
    draws = fit_bayesian_logit("passed ~ x + w", students, scale="~ x", seed=1).draws
    return (draws["scale: x"] < np.log(0.5)).mean(), 0


SIMULATED = {"spread-alone", "usual-errors-coverage", "posterior-share"}
