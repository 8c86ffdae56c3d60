"""Lesson 13's formulas, checked a second way, and what its explorers draw."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from quoted import assert_quoted
from scipy import optimize, stats


def test_line_fit_and_information_symbolically():
    a, b = sp.symbols("a b")
    x, y = sp.Matrix([0, 1, 2, 5]), sp.Matrix(sp.symbols("y:4"))
    dx, dy = (v - sp.ones(4, 1) * sum(v) / 4 for v in (x, y))
    errors = y - a * sp.ones(4, 1) - b * x
    q = errors.dot(errors)
    best = sp.solve([q.diff(a), q.diff(b)], [a, b])
    names = {"S_{xy}": dx.dot(dy), "S_{xx}": dx.dot(dx), r"\hat\beta_1": best[b]}
    names |= {r"\bar x": sum(x) / 4, r"\bar y": sum(y) / 4}
    assert same(best[b], shown("13", r"$$\hat\beta_1 =", names))
    assert same(best[a], shown("13", r"\qquad \hat\beta_0 =", names))
    assert sp.expand(dy.dot(dy) - best[b] ** 2 * dx.dot(dx) - q.subs(best)) == 0
    assert sp.hessian(q / 2, [a, b]).inv()[1, 1] == 1 / dx.dot(dx)
    # For errors of unit variance, the mean of a quadratic form is its trace: here n − 2.
    assert sp.hessian(q.subs(best) / 2, list(y)).trace() == 2


@pytest.mark.parametrize("rule", ["boscovich", "least_absolute"])
def test_absolute_rules_against_linear_programming(lesson, rule):
    names = lesson("13").namespace
    x = names["sin2"]
    for slip in (np.zeros(5), *700 * np.eye(5), *-700 * np.eye(5)):
        y = names["length"] + slip
        rows, targets = np.column_stack([np.ones(5), x, np.eye(5), -np.eye(5)]), y
        if rule == "boscovich":
            rows, targets = np.vstack([rows, [1, x.mean(), *[0] * 10]]), [*y, y.mean()]
        bounds = [(None, None)] * 2 + [(0, None)] * 10
        best = optimize.linprog([0, 0, *[1] * 10], A_eq=rows, b_eq=targets, bounds=bounds)
        assert names[rule](x, y) == pytest.approx(best.x[:2])


def test_squares_are_square_and_contours_are_level(lesson):
    names = lesson("13").namespace
    left, right = names["by_hand"].frame(intercept=56700, slope=600).axes
    errors = names["length"] - 56700 - 600 * names["sin2"]
    for path, error in zip(left.collections[0].get_paths(), errors, strict=True):
        assert np.ptp(path.vertices[:, 1]) == pytest.approx(abs(error))
        width, height = np.ptp(left.transData.transform(path.vertices), axis=0)
        assert width == pytest.approx(height)
    levels = names["sum_of_squares"](*labelled(right, "equal Q"))
    assert set(levels[np.isfinite(levels)].round()) == {30e3, 40e3, 70e3, 130e3, 250e3}


def test_numbers_quoted_from_the_explorers(lesson):
    names = lesson("13").namespace
    assert pressed(names["by_hand"], "Best line").readout["Q"] == "28,631"
    for place in names["outlier"].settings:
        wrong = names["length"] + 500 * (np.array(names["places"]) == place)
        slope = pressed(names["outlier"], place).readout["slope, least squares"]
        assert slope == f"{stats.linregress(names['sin2'], wrong).slope:.0f}"
    for change, sd in (({}, "0.368"), ({"n": 40}, "0.267"), ({"reach": 2.0}, "0.184")):
        readout = names["many_lines"].frame(**change).readout
        simulated, error = map(float, readout["their standard deviation"].split("±"))
        assert readout["exact"] == sd
        assert abs(simulated - float(sd)) < 4 * error
    backwards = stats.linregress(names["child"], names["parent"]).slope
    readout = names["two_lines"].frame(by="child").readout
    assert readout["slope"] == f"{backwards:.3f}" == "0.326"


def test_t_interval_is_exact_at_the_five_latitudes(lesson):
    x = lesson("13").namespace["sin2"]
    y = 2 + 3 * x[:, None] + np.random.default_rng(13).normal(0, 4, (5, 40_000))
    (slope, _), rss, *_ = np.polyfit(x, y, 1, full=True)
    ratio = (slope - 3) / np.sqrt(rss / 3 / (5 * x.var()))
    assert stats.kstest(ratio, stats.t(3).cdf).statistic < 0.01


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("by_hand", "Best line", "Q", "28,631"),
        ("outlier", "Lapland", "slope, least squares", "1238"),
        ("outlier", "Rome", "slope, least squares", "761"),
        ("outlier", "Quito", "slope, least squares", "167"),
        ("many_lines", "Twice the points", "exact", "0.267"),
        ("many_lines", "Twice as steep", "exact", "0.368"),
        ("many_lines", "Twice the range", "exact", "0.184"),
        ("many_lines", "Half the noise", "exact", "0.184"),
        ("two_lines", "By the child", "slope", "0.326"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("13"), explorer, setting, key, number)


def test_worked_example_and_the_variance_of_a_fitted_height():
    x = np.array([1, 2, 3, 4])
    coefficients, covariance = np.polyfit(x, [2, 3, 5, 6], 1, cov="unscaled")
    assert coefficients == pytest.approx([1.4, 0.5])
    names = {r"\sigma^{*2}": 1, "n": 4, "x_0": 7, r"\bar x": 2.5, "S_{xx}": 5}
    variance = shown("13", r"\operatorname{Var}(\hat y_0) =", names)
    assert [7, 1] @ covariance @ [7, 1] == pytest.approx(float(variance))
