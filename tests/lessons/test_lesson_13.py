"""Lesson 13's formulas, checked a second way, and what its explorers draw."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled
from formulas import same, shown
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
    assert names["by_hand"].frame(intercept=56737, slope=725).readout["Q"] == "28,631"
    for place, shift in (("Lapland", 515), ("Rome", 37)):
        slope = names["outlier"].frame(place=place, slip=500).readout["slope, least squares"]
        assert float(slope) == pytest.approx(723.44 + shift, abs=1)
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
