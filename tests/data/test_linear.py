"""Least squares and the analysis of variance, against R, SciPy and their own invariances."""

import copy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import lecturekit as lk
from lecturekit.errors import DataError, ParameterError

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
seeds = st.integers(0, 2**32)
units = st.sampled_from([1e-9, 1.0, -3.0, 1e9])
X, Y = np.array([1.0, 2, 4, 7, 11]), np.array([2.0, 1, 5, 6, 12])

# Solved in R 4.2.2 and again in 50-digit arithmetic: data, rows, x, y, then coef, se, s² and R².
REGRESSIONS = [
    ("boscovich", "", ["sin2_latitude"], "arc_toises", [
        56737.4260746693, 723.440126086164, 80.8392214479003, 156.12445680604,
        9543.21416616373, 0.877408641970141,
    ]),
    ("galton", "", ["midparent"], "child", [
        23.9415301804089, 0.646290581993711, 2.81087834315208, 0.0411358822379323,
        5.01109353610319, 0.210462910561681,
    ]),
    ("anscombe", "set == 1", ["x"], "y", [
        3.00009090909091, 0.500090909090909, 1.12474679080864, 0.117905500595634,
        1.52918777777778, 0.666542459508775,
    ]),
    ("anscombe", "set == 2", ["x"], "y", [
        3.00090909090909, 0.5, 1.12530241624523, 0.117963745967641,
        1.53069898989899, 0.666242033727484,
    ]),
    ("anscombe", "set == 3", ["x"], "y", [
        3.00245454545454, 0.499727272727273, 1.12448122963999, 0.117877662221002,
        1.52846575757576, 0.666324041066559,
    ]),
    ("anscombe", "set == 4", ["x"], "y", [
        3.00172727272727, 0.499909090909091, 1.12392107185406, 0.117818941729685,
        1.52694333333333, 0.666707256898465,
    ]),
    ("stack_loss", "", ["air_flow", "water_temp", "acid_conc"], "stack_loss", [
        -39.919674420124, 0.715640200485283, 1.29528612438857, -0.152122519148653,
        11.8959968506443, 0.134858185355372, 0.368024265272704, 0.156294043248621,
        10.5194095057858, 0.913576904460682,
    ]),
]  # fmt: skip


@pytest.mark.parametrize(("name", "rows", "x", "y", "expected"), REGRESSIONS)
def test_least_squares_agrees_with_r(name, rows, x, y, expected):
    data = lk.datasets.load(name)
    data = data.query(rows) if rows else data
    fit = lk.least_squares(data[x], data[y])
    assert_allclose([*fit.coef, *fit.se, fit.s2, fit.r2], expected, rtol=1e-11)
    assert fit.names == ("intercept", *x)


@pytest.mark.parametrize(
    ("name", "y", "groups", "expected"),
    [
        (
            "plant_growth",
            "weight",
            "group",
            [4.84608786238014, 0.0159099583256229, 3.76634, 10.49209],
        ),
        (
            "michelson",
            "speed",
            "experiment",
            [4.28780252526217, 0.00311444604745635, 94514, 523510],
        ),
    ],
)
def test_anova_agrees_with_r(name, y, groups, expected):
    data = lk.datasets.load(name)
    result = lk.anova(data[y], data[groups])
    assert_allclose(
        [result.f, result.p_value, result.ss_between, result.ss_within], expected, rtol=1e-11
    )
    assert dict(result.means) == pytest.approx(data.groupby(groups)[y].mean().to_dict())


def test_intervals_and_predictions_agree_with_scipy():
    fit, line = lk.least_squares(X, Y), stats.linregress(X, Y)
    assert_allclose(fit.interval("x", 0.9), stats.t.interval(0.9, 3, line.slope, line.stderr))
    assert_allclose(
        fit.interval(0), stats.t.interval(0.95, 3, line.intercept, line.intercept_stderr)
    )
    assert fit.predict(20) == pytest.approx(line.intercept + 20 * line.slope)
    assert_allclose(fit.predict(pd.Series(X)), line.intercept + X * line.slope)


def test_predictions_match_columns_by_name():
    x = pd.DataFrame({"a": X, "b": X**2})
    fit = lk.least_squares(x, Y)
    assert_allclose(fit.predict(x[["b", "a"]]), np.polyval(np.polyfit(X, Y, 2), X))
    for point in ([2, 4], {"b": 4, "a": 2}, x[["b", "a"]].iloc[1]):
        assert fit.predict(point) == pytest.approx(fit.fitted[1])
    for wrong in (x[["a"]], [1, 2, 3], 5):
        with pytest.raises(DataError, match=r"needs the columns \['a', 'b'\]"):
            fit.predict(wrong)


@seeded
@given(seeds, st.integers(1, 4), units, units)
def test_least_squares_solves_the_normal_equations_in_any_units_and_order(seed, k, x_unit, y_unit):
    rng = np.random.default_rng(seed)
    x, y, order = rng.normal(size=(12, k)), rng.normal(size=12), rng.permutation(12)
    design = np.column_stack([np.ones(12), x])
    inverse = np.linalg.inv(design.T @ design)
    coef = inverse @ design.T @ y
    residuals = y - design @ coef
    x_units = np.array([1, x_unit, *np.ones(k - 1)])
    scale = y_unit / x_units
    fit = lk.least_squares((x * x_units[1:])[order], y[order] * y_unit)
    assert_allclose(fit.coef / scale, coef, atol=1e-12)
    assert_allclose(fit.residuals / y_unit, residuals[order], atol=1e-12)
    covariance = inverse * (residuals @ residuals) / (11 - k)
    assert_allclose(fit.covariance / np.outer(scale, scale), covariance, atol=1e-12)
    assert fit.r2 == pytest.approx(1 - residuals.var() / y.var())


@seeded
@given(seeds, st.lists(st.integers(1, 6), min_size=1, max_size=4), units)
def test_unbalanced_anova_agrees_with_scipy_in_any_units_and_order(seed, sizes, unit):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(len(sizes) + 1), [3, *sizes]))
    y = rng.normal(size=len(groups))
    result = lk.anova(y * unit, groups)
    expected = stats.f_oneway(*(y[groups == group] for group in set(groups)))
    assert_allclose([result.f, result.p_value], expected, rtol=1e-8)
    total = y.var() * len(y) * unit**2
    assert result.ss_between + result.ss_within == pytest.approx(total, rel=1e-12, abs=0)
    assert result.sizes == dict(enumerate([3, *sizes]))


def test_data_far_from_zero_keep_their_digits():
    near, far = lk.least_squares(X, Y), lk.least_squares(X + 1e12, Y + 1e12)
    assert_allclose(
        [far.coef[1], far.se[1], far.r2], [near.coef[1], near.se[1], near.r2], rtol=1e-12
    )
    assert lk.anova(Y + 1e12, list("aabbb")).f == pytest.approx(
        lk.anova(Y, list("aabbb")).f, rel=1e-13
    )


def test_a_long_table_agrees_with_scipy():
    x, noise = np.random.default_rng(0).normal(size=(2, 30_000))
    fit, line = lk.least_squares(x, 3 + 2 * x + noise), stats.linregress(x, 3 + 2 * x + noise)
    assert_allclose([*fit.coef, fit.se[1]], [line.intercept, line.slope, line.stderr], rtol=1e-11)


def test_data_with_no_noise():
    line = lk.least_squares(X, 3 + 2 * X)
    assert_allclose([*line.coef, line.s2, line.r2], [3, 2, 0, 1], atol=1e-25)
    level = lk.least_squares(X, [0.1] * 5)
    assert_allclose(level.coef, [0.1, 0], atol=1e-25)
    assert "R² is undefined" in repr(level)
    apart = lk.anova([0.1, 0.1, 0.1, 0.7, 0.7], list("aaabb"))
    assert (apart.f, apart.p_value) == (np.inf, 0)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], [], "values of x are empty"),
        (X, [1, 2, np.nan, 4, 5], "of y .* NaN at position 2"),
        ({"age": [1, np.inf, 3]}, [1, 2, 3], "of age .* inf at position 1"),
        (np.ma.masked_equal(X, 4), Y, "of x .* NaN at position 2"),
        (pd.Series([1, None, 3], dtype="Int64"), [1, 2, 3], "position 1"),
        ([1, None, 3], [1, 2, 3], "NaN at position 1"),
        ([1, "two", 3], [1, 2, 3], "'two' at position 1"),
        (["1", "2", "4"], [1, 2, 3], "not text"),
        ({"a": X, "b": X[:4]}, Y, r"lengths are \[4, 5\]"),
        (X + 1j, Y, "must be real numbers"),
        (pd.date_range("2026", periods=5), Y, "must be real numbers"),
        (X, Y[:4], "x has 5 rows, but y has 4"),
        ([X, X**2], Y, "column_stack"),
        ([[1, 2], [3]], [1, 2], "same length"),
        (X, np.ones((5, 2)), r"one column.*\(5, 2\)"),
        ([1, 2], [1, 2], "at least 3 rows"),
        (pd.Series(X)[::-1], pd.Series(Y), "different orders"),
        (X * 1e200, Y, "Change its units"),
        ([0.1] * 5, Y, "'x' is constant"),
        ({"a": X, "zero": 0 * X}, Y, "'zero' is constant"),
        ({"c": X / 7, "b": Y, "f": X / 7 * 1.8 + 32}, Y**2, "'f' is collinear with 'c', so"),
        (
            {"a": X / 7 + 1e9, "b": Y / 7 + 1e9, "gap": (X - Y) / 7},
            Y**2,
            "'gap' is collinear with 'a'",
        ),
        ({"m": [1, 0, 0, 1, 0], "f": [0, 1, 1, 0, 1]}, Y, "'f' is collinear with 'm'"),
        (np.column_stack([X, Y, X / 3 + Y / 7]), Y**2, "'x3' is collinear with 'x1', 'x2'"),
    ],
)
def test_least_squares_names_bad_data(x, y, message):
    with pytest.raises(DataError, match=message):
        lk.least_squares(x, y)


@pytest.mark.parametrize(
    ("y", "groups", "message"),
    [
        (Y, list("aab"), "5 values, but groups has 3"),
        (list("12345"), list("aabbb"), "not text"),
        (Y, np.ma.masked_equal([1, 1, 0, 2, 2], 0), "label.* at position 2"),
        *(
            (Y, [one, other, one, "b", "b"], f"{one!r} and {other!r} are nearly the same")
            for one, other in [("a", "a "), ("a", "A"), ("trt 1", "trt1"), (1, "1")]
        ),
        (Y, list("aaaaa"), "every label is 'a'"),
        (Y, list("abcde"), "one observation"),
        ([2] * 5, list("aabbb"), "Every value of y is 2"),
        *(
            (Y, ["a", "a", gap, "b", "b"], "needs its group's label.* at position 2")
            for gap in (None, np.nan, pd.NA, "")
        ),
    ],
)
def test_anova_names_bad_data(y, groups, message):
    with pytest.raises(DataError, match=message):
        lk.anova(y, groups)


@pytest.mark.parametrize(
    ("name", "level", "message"),
    [("slope", 0.9, "'slope'.*'x'"), (2, 0.9, "0 to 1"), (1, 95, "not 95")],
)
def test_a_bad_request_for_an_interval(name, level, message):
    with pytest.raises(ParameterError, match=message):
        lk.least_squares(X, Y).interval(name, level)


def test_results_are_immutable_and_labels_stay_text():
    fit, result = lk.least_squares(X, Y), lk.anova(Y, ["<i>", "<i>", "b", "b", "b"])
    with pytest.raises(ValueError, match="read-only"):
        fit.coef[0] = 0
    with pytest.raises(AttributeError):
        fit.s2 = 0
    with pytest.raises(TypeError):
        result.means["b"] = 0
    assert copy.deepcopy(result).means == result.means
    assert "&lt;i&gt;: 1.5" in result._repr_html_()


def test_least_squares_imports_nothing_heavy():
    code = (
        "import sys, lecturekit as lk; lk.least_squares([1, 2, 4], [1, 3, 2]); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in modules
    assert not {"pandas", "scipy.stats", "matplotlib"} & set(modules)
