"""What the audit says: its findings, its advice and its cautions."""

import numpy as np
import pandas as pd

from helpers.dichotomization.findings import Findings

ALARM = 0.05
FEW_VALUES = 10
PILED_UP = 0.05  # the share of rows at the lowest or highest value that suggests a floor or ceiling
FEW_EVENTS_PER_COEFFICIENT = 10
FEW_CLUSTERS = 30


def number(value: float) -> str:
    """Show two decimals, or two significant digits of a number that they would hide."""
    return f"{value:.2g}" if 1e-12 < abs(value) < 0.01 else f"{value:z,.2f}"


def verdict(report: Findings) -> list[str]:
    """Give the headline, the evidence and the advice, a paragraph each."""
    name, p = report.design.y.name, _p_value(report.spread_p)
    if report.spread_p < ALARM:
        headline = f"The spread of {name} changes with the predictors ({p})."
    else:
        headline = (
            f"There is no clear evidence of unequal spread in {name} ({p}). That does not show "
            "that the spread is equal."
        )
    if _reverses(report):
        headline = f"The choice of cut decides the sign of {report.term}. {headline}"
    evidence = " ".join([*_pattern(report), _size(report), _across_cuts(report)])
    return [headline, evidence, f"What to do: {_advice(report)}"]


def precision(report: Findings) -> str:
    """Say what the cut costs, in rows."""
    share = report.precision[report.term]
    if not np.isfinite(share):
        return "The precision lost cannot be estimated at this cut."
    condition = "If the spread were equal"
    if report.design.sampling.clusters is not None:
        condition += " and the rows independent"
    if share >= 1:
        return (
            f"{condition}, this cut would measure a shift at least as precisely as least squares, "
            "which is inefficient when the errors are skewed or have long tails."
        )
    amount = "under 1%" if share < 0.01 else f"about {share:.0%}"
    return (
        f"{condition}, least squares would need {amount} of these rows to measure a shift as "
        "precisely as the logit does with all of them."
    )


def cautions(report: Findings) -> list[str]:
    """List whatever else in these data bears on how the report should be read."""
    design = report.design
    found = [_coarse_scores(design.y)]
    if report.curvature_test.p < ALARM:
        found.append(
            "The mean seems to curve, or predictors to interact, in a way that the formula leaves "
            "out. The spread test allows for that, but the regressions use your formula as it is."
        )
    rarer = min(report.events, len(design.y) - report.events)
    if rarer < FEW_EVENTS_PER_COEFFICIENT * len(design.location.terms.names):
        found.append(
            f"One side of the cut holds only {rarer:,} of the rows, so the logit's estimates and "
            "intervals there are unreliable."
        )
    if 0 < design.sampling.cluster_count < FEW_CLUSTERS:
        found.append("With so few clusters, the test will miss all but a large difference.")
    if report.skipped:
        cuts = ", ".join(number(cut) for cut in report.skipped)
        found.append(f"The logit could not be fitted at these cuts, which are left out: {cuts}.")
    if len(report.spread) > 1:
        found.append(f"The report follows {report.term}. Choose another coefficient with term=.")
    return [caution for caution in found if caution]


def _advice(report: Findings) -> str:
    name = report.design.y.name
    if_you_cut = "If you do report the logit, name the cut and show the other cuts too."
    if report.log_spread_p >= ALARM and not _reverses(report):
        return (
            f"run this report on the log of {name}, with the log of your cut. The logs show no "
            f"clear evidence of unequal spread ({_p_value(report.log_spread_p)}) and give the "
            "same logits, so the predictors may simply multiply the outcome. Modelling the logs "
            f"is safer than cutting. {if_you_cut}"
        )
    if report.spread_p < ALARM:
        return (
            f"model {name} itself and let its spread vary, by quantile regression or a "
            f"location-scale model. {if_you_cut} Do not read its coefficient as a shift in the "
            "whole distribution."
        )
    if _reverses(report):
        return (
            f"plot {name} against the predictors, and look for an interaction, or a difference in "
            "shape or spread that the test missed. No single odds ratio describes these data, so "
            f"model {name} itself, by quantile regression. {if_you_cut}"
        )
    return (
        "ask whether a ratio at either end of the interval would matter to you, and look at the "
        "residuals, since the test misses differences in shape. "
        f"Modelling {name} itself is still the safer course. {if_you_cut}"
    )


def _p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _reverses(report: Findings) -> bool:
    rows = report.sweep[report.sweep["term"] == report.term]
    return bool((rows["low"] > 0).any() and (rows["high"] < 0).any())


def _pattern(report: Findings) -> list[str]:
    if report.pattern is None:
        return []
    (first, *second), ratio = report.pattern
    where = f"at the two ends of {first} as in its middle"
    if second:
        where = f"where {first} and {second[0]} are both high or both low as where they are not"
    return [
        f"Apart from any steady rise or fall, the residual SD is {ratio:.2f} times as large "
        f"{where}. A ratio for one term describes only its average trend, and hides that."
    ]


def _size(report: Findings) -> str:
    """Give the ratio for the chosen term, and name the others that clearly matter."""
    ratios = report.spread.set_index("term")
    row = ratios.loc[report.term]
    ratio = f"{row['estimate']:.2f}"
    if "[T." in report.term and ":" not in report.term:
        text = f"For {report.term}, the residual SD is {ratio} times that of the reference level"
    else:
        text = f"A rise of {row['step']:.4g} in {report.term} multiplies the residual SD by {ratio}"
    text += f" (95% interval {row['low']:.2f} to {row['high']:.2f})."
    others = ratios.drop(report.term).query("low > 1 or high < 1").index
    if len(others):
        text += f" Among the other terms, the interval excludes 1 for {', '.join(others)}."
    return text


def _across_cuts(report: Findings) -> str:
    rows = report.sweep[report.sweep["term"] == report.term].set_index("cut")
    here = f"The logit coefficient is {number(rows.loc[report.cut, 'estimate'])} at your cut"
    if len(rows) == 1:
        return f"{here}, and no other cut could be fitted."
    text = f"{here}, and ranges from {_range(rows['estimate'])} over the cuts tried"
    if rows["equal_spread"].notna().all():
        text += f"; equal spread would give {_range(rows['equal_spread'])}"
    if _reverses(report):
        text += ". It is clearly positive at some cuts and clearly negative at others"
    return f"{text}."


def _range(values: pd.Series) -> str:
    return f"{number(values.min())} to {number(values.max())}"


def _coarse_scores(y: pd.Series) -> str:
    counts = y.value_counts().sort_index()
    piled = max(counts.iloc[0], counts.iloc[-1])
    if len(counts) <= FEW_VALUES:
        problem = f"{y.name} takes only {len(counts)} values."
    elif piled >= max(PILED_UP * len(y), 5):
        problem = f"{piled / len(y):.0%} of the rows share one end of the range of {y.name}."
    else:
        return ""
    return (
        f"{problem} The report describes the scores as recorded: a coarse scale, a floor or a "
        "ceiling can squeeze one group's scores although what they measure is equally spread. "
        "To tell these apart, use fit_ordinal with scale= on the scores, grouped if they are many."
    )
