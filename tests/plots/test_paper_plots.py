"""Forest plots and panels, drawn without the book's theme."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import helpers
from helpers import DataError, fit_logit, fit_multinomial, load, model_table, plots


@pytest.fixture(autouse=True)
def no_theme():
    with plt.style.context("default"):
        yield
    plt.close("all")


@pytest.fixture(scope="module")
def work():
    return fit_multinomial("work ~ husband_income + children", load("womenlf"))


def names(ax):
    return [label.get_text().strip() for label in ax.get_yticklabels()]


@pytest.mark.parametrize(
    ("terms", "show", "is_said"),
    [
        ("wife_college * age", "odds_ratios", True),
        ("wife_college + age", "odds_ratios", False),
        ("wife_college * age", "marginal_effects", False),
    ],
)
def test_a_forest_says_where_the_parts_of_a_product_hold(terms, show, is_said):
    ax = plots.forest(model_table(fit_logit(f"worked ~ {terms}", load("mroz")), show))
    assert ("when the other part is zero" in " ".join(ax.get_xlabel().split())) == is_said


def test_a_forest_puts_each_number_beside_its_point_and_its_name():
    women = load("mroz")
    ax = plots.forest(fit_logit("worked ~ wife_college", women))
    (numbers,) = ax.child_axes
    # Woolf's interval for the table of 284 and 257 against 144 and 68.
    expected = (
        144
        * 257
        / (68 * 284)
        * np.exp(np.array([0, -1.959964, 1.959964]) * np.sqrt(1 / 144 + 1 / 257 + 1 / 68 + 1 / 284))
    )
    assert names(ax) == ["Wife college", "no", "yes"] and ax.get_xscale() == "log"
    assert names(numbers) == ["reference", "{:.2f} ({:.2f} to {:.2f})".format(*expected)]
    assert list(numbers.get_yticks()) == list(ax.get_yticks()[1:])
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [[expected[0], ax.get_yticks()[2]]])
    np.testing.assert_allclose(ax.collections[0].get_segments()[0][:, 0], expected[1:], rtol=1e-6)


def test_a_forest_never_draws_the_columns_of_a_spline():
    fit = fit_logit("voted ~ bs(age, df=4) + race", load("turnout"))
    assert names(plots.forest(fit)) == ["Age", "31", "42", "59", "Race", "others", "white"]
    assert names(plots.forest(model_table(fit))) == ["Race", "others", "white"]


def test_nothing_is_clipped(work):
    labels = {"husband_income": "The husband's income before tax, in $1,000s^^ of 1977 ($)"}
    for ax in [
        plots.forest(model_table(work, "marginal_effects", labels=labels)),
        plots.forest(model_table([work, work], "odds_ratios", labels=labels)),
        plots.category_curves(work, "husband_income", by="children")[0],
        plots.calibration(helpers.calibration(work)),
        plots.intervals(work.odds_ratios()),
    ]:
        figure = ax.figure
        figure.canvas.draw()
        drawn, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
        assert page.contains(*drawn.p0) and page.contains(*drawn.p1)
        assert ax.bbox.width / figure.dpi > 2


def test_each_panel_of_category_curves_is_one_group(work):
    absent, present = plots.category_curves(work, "husband_income", by="children", values=[5, 30])
    assert [absent.get_title(), present.get_title()] == ["absent", "present"]
    expected = work.predict({"husband_income": [5, 30], "children": ["present"] * 2})
    drawn = np.array([line.get_ydata() for line in present.lines])
    np.testing.assert_allclose(drawn.T.ravel(), expected["estimate"])
    with pytest.raises(DataError, match="list of 2 axes"):
        plots.category_curves(work, "husband_income", by="children", ax=absent)


def test_residuals_within_groups_get_a_panel_each():
    fit = fit_logit("worked ~ age", load("mroz"))
    table = helpers.binned_residuals(fit, "age", 4, group="wife_college")
    _, second = plots.residuals(table)
    assert second.get_title() == "wife_college = yes" and second.get_xlabel() == "age"
    drawn = np.concatenate([line.get_ydata() for line in second.lines[1:]])
    assert sorted(drawn) == sorted(table.query("group == 'yes'")["residual"])


def test_calibration_names_each_category(work):
    ax = plots.calibration(helpers.calibration(work))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == work.levels
