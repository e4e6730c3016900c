"""The audit to run before cutting a continuous outcome in two."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.design.columns import Frame
from helpers.design.design import Design
from helpers.dichotomization import display, wording
from helpers.dichotomization.equal_spread import EqualSpread
from helpers.dichotomization.findings import Findings
from helpers.dichotomization.mean import FlexibleMean
from helpers.dichotomization.patterns import Patterns
from helpers.dichotomization.resampling import resampled_test
from helpers.dichotomization.spread import (
    curvature_test,
    spread_ratios,
    squared_residuals,
    without_trends,
)
from helpers.dichotomization.sweep import logit_at
from helpers.errors import DataError, listing
from helpers.plots.cuts import sweep as plot_sweep
from helpers.progress import progress_bar
from helpers.scores.cuts import passes, read_cuts
from helpers.scores.regressions import linear_coefficients, quantile_coefficients
from helpers.scores.scores import Scores, score_design

SWEEP_QUANTILES = np.linspace(0.05, 0.95, 11)
MOST_TERMS = 100
SPARE_ROWS = 20  # beyond one for each term
SPARE_CLUSTERS = 8


class Report(Findings):
    """What `dichotomization_report` found. Display or print it, or take its tables.

    Attributes
    ----------
    spread : DataFrame
        ``term, step, estimate, low, high``: the ratio of residual SDs for a rise of ``step``.
    spread_p : float
        The p-value for equal spread, against trends and patterns together. Without clusters it
        comes from 1,999 resamples, so it is never below 0.0005.
    pattern : (terms, ratio) or None
        Unequal spread that those ratios cannot show: the residual SD at the two ends of one term
        over that in its middle, or where two terms are both high or both low over where they are
        not. The trends are divided out first.
    spread_test, curvature_test : (chisq, df, p)
        The Breusch-Pagan test for trends in spread alone, and the test of the formula's mean
        against a curved one.
    log_spread_p : float
        `spread_p` for the log of the outcome. NaN unless the spread is clearly unequal and
        the outcome is positive.
    sweep : DataFrame
        As from `cutpoint_sweep`, without the intercept. ``equal_spread`` is the coefficient that
        the same means would give if everyone shared one distribution of residuals.
    skipped : list of float
        The cuts of the sweep at which the logit could not be fitted.
    linear, quantiles : DataFrame
        Regressions on the uncut outcome, with intervals that allow for unequal spread.
    precision : Series
        For each term, the share of the sample with which least squares would measure a shift in
        the scores as precisely as the logit does with all of it. It assumes equal spread and
        independent rows.
    """

    @property
    def verdict(self) -> str:
        """The findings, the advice and any cautions, in plain words."""
        return display.paragraphs(wording.verdict(self) + wording.cautions(self))

    def plot(self, term: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw a coefficient across cuts, beside what equal spread would give."""
        return plot_sweep(self.sweep, term or self.term, cut=self.cut, ax=ax)

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)


def dichotomization_report(
    formula: str,
    data: Frame,
    cut: float,
    *,
    term: str | None = None,
    cluster: str | None = None,
    below: bool = False,
) -> Report:
    """Find out what a logit of ``outcome >= cut`` would hide, before relying on one.

    The report tests whether the outcome's spread changes with the predictors, follows the logit
    coefficient across cuts, gives linear and quantile regressions of the uncut outcome and the
    precision that the cut loses, and says what to do. Spread is measured around a mean that may
    curve, and the test does not assume any shape for the errors.

    Parameters
    ----------
    formula : str
        The outcome before it is cut, and up to 100 terms, as in ``"bmi ~ sex + age"``.
    data : DataFrame
        Rows with a missing value are dropped and counted.
    cut : float
        The cut that you have in mind.
    term : str, optional
        The coefficient to plot and describe. The default is the first after the intercept.
    cluster : str, optional
        A column of groups, such as schools. Every test and interval then allows for them.
    below : bool
        Audit ``outcome < cut`` instead, as for low birth weight.

    Returns
    -------
    Report
        It displays itself. It also has ``spread_p``, ``verdict``, ``plot()`` and the tables
        ``spread``, ``sweep``, ``linear``, ``quantiles`` and ``precision``, which cover every term.

    Examples
    --------
    >>> from helpers import load
    >>> report = dichotomization_report("bmi ~ sex", load("nhanes"), cut=30)
    >>> report.spread_p < 0.001
    True
    >>> report.spread[["term", "estimate"]].round(2)
                term  estimate
    0  sex[T.female]      1.24
    """
    if np.ndim(cut) or isinstance(cut, set):
        raise DataError("The report takes one cut. To choose several, use cutpoint_sweep.")
    (cut,) = read_cuts(cut)
    design = score_design(formula, data, cluster)
    scores = _scores(design)
    term = _chosen_term(term, design)
    logit_at(design, cut, below)  # the sweep may skip other cuts, but this one has to fit

    mean = FlexibleMean.of(scores)
    squares = squared_residuals(scores, mean)
    equal_spread = EqualSpread.of(scores, mean)
    with progress_bar(3, "steps") as bar:
        sweep, skipped = _sweep(design, equal_spread, cut, below)
        bar.update()
        test, pattern, log_p = resampled_test(scores, mean), None, np.nan
        if test.p < wording.ALARM:
            no_trend = test.trend.p >= wording.ALARM
            pattern = Patterns.of(squares).clearest(without_trends(squares), must_explain=no_trend)
            log_p = _log_spread_p(scores)
        bar.update()
        quantiles = quantile_coefficients(scores)
    return Report(
        design=design,
        cut=cut,
        below=below,
        term=term,
        events=int((passes(scores.y, cut) != below).sum()),
        spread=spread_ratios(squares),
        spread_p=test.p,
        pattern=pattern,
        spread_test=test.trend,
        log_spread_p=log_p,
        curvature_test=curvature_test(scores, mean),
        sweep=sweep,
        skipped=skipped,
        linear=linear_coefficients(scores),
        quantiles=quantiles,
        precision=pd.Series(equal_spread.precision(cut), pd.Index(scores.terms, name="term")),
    )


def _scores(design: Design) -> Scores:
    first, *terms = design.location.terms.names
    if first != "Intercept" or not terms:
        raise DataError('The report needs an intercept and a predictor, as in "score ~ group".')
    if len(terms) > MOST_TERMS:
        raise DataError(
            f"The formula has {len(terms):,} terms, past the report's limit of {MOST_TERMS}. "
            "Merge levels, or name a column of groups with cluster= instead."
        )
    units = {"complete rows": (len(design.y), SPARE_ROWS)}
    if design.sampling.clusters is not None:
        units["clusters"] = (design.sampling.cluster_count, SPARE_CLUSTERS)
    for name, (count, spare) in units.items():
        if count < len(terms) + spare:
            raise DataError(
                f"{count} {name} are too few to judge spread: this formula needs at least "
                f"{len(terms) + spare}. Plot the scores, or compare cuts with cutpoint_sweep."
            )
    return Scores.of_design(design)


def _log_spread_p(scores: Scores) -> float:
    """Repeat the test on the logs, which give the same logits and may be equally spread."""
    if scores.y.min() <= 0:
        return np.nan
    logs = replace(scores, y=np.log(scores.y))
    return resampled_test(logs, FlexibleMean.of(logs)).p


def _chosen_term(term: str | None, design: Design) -> str:
    """Find the term by its full name, or a two-level factor by the name of its column."""
    names = design.location.terms.names[1:]
    if term is None or term in names:
        return term or names[0]
    levels = [name for name in names if name.startswith(f"{term}[") and "]:" not in name]
    if len(levels) != 1:
        raise DataError(f"term= is one of {listing(levels or names, most=20)}, not {term!r}.")
    return levels[0]


def _sweep(
    design: Design, equal_spread: EqualSpread, chosen: float, below: bool
) -> tuple[pd.DataFrame, list[float]]:
    """Fit at the chosen cut and across the middle 90% of the scores, noting the cuts that fail."""
    y = design.y
    others = np.quantile(y, SWEEP_QUANTILES, method="higher")
    same_split = y[passes(y.to_numpy(), chosen)].min()
    tables, skipped = [], []
    for cut in sorted({chosen, *others[(others > y.min()) & (others != same_split)].tolist()}):
        try:
            table = logit_at(design, cut, below).iloc[1:]
        except DataError:
            skipped.append(cut)
        else:
            slopes = equal_spread.slopes(cut)
            tables.append(table.assign(equal_spread=-slopes if below else slopes))
    sweep = pd.concat(tables, ignore_index=True)
    sweep.attrs = {"outcome": y.name}
    return sweep, skipped
