"""Lesson 15's moment formulas and Pearson's constants, checked a second way."""

import itertools

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from quoted import assert_quoted
from scipy import stats


def test_covariance_of_raw_moments_by_enumeration():
    values, n = np.array([0.0, 1.0, 1.0, 4.0]), 3
    samples = np.array(list(itertools.product(values, repeat=n)))
    for r, q in ((1, 1), (2, 2), (1, 3)):
        found = np.cov((samples**r).mean(1), (samples**q).mean(1), ddof=0)[0, 1]
        powers = {r"\mu'_{r+q}": r + q, r"\mu'_r": r, r"\mu'_q": q}
        names = {name: np.mean(values**power) for name, power in powers.items()} | {"n": n}
        assert found == pytest.approx(float(shown("15", "(m'_r, m'_q) =", names)))


def limit_variance(statistic, m, raw):
    """Return n·Var of a function of the raw sample moments m, by the delta method."""
    truth = {m[r]: raw(r) for r in m}
    slope = {r: statistic.diff(m[r]).subs(truth) for r in m}
    terms = (slope[r] * slope[q] * (raw(r + q) - raw(r) * raw(q)) for r in m for q in m)
    return sp.factor(sum(terms))


def test_limiting_variances_from_the_raw_moments():
    m = dict(enumerate(sp.symbols("m1:5"), start=1))
    alpha = sp.Symbol("alpha", positive=True)
    second = m[2] - m[1] ** 2
    third = m[3] - 3 * m[1] * m[2] + 2 * m[1] ** 3
    fourth = m[4] - 4 * m[1] * m[3] + 6 * m[1] ** 2 * m[2] - 3 * m[1] ** 4

    def normal(r):
        return 0 if r % 2 else sp.factorial2(r - 1)

    assert limit_variance(second, m, normal) == 2
    assert limit_variance(third / second ** sp.Rational(3, 2), m, normal) == 6
    assert limit_variance(fourth / second**2, m, normal) == 24
    shape = limit_variance(m[1] ** 2 / second, m, lambda r: sp.rf(alpha, r))
    assert same(
        shape, shown("15", r"n \operatorname{Var}(\tilde\alpha) \approx", {r"\alpha^*": alpha})
    )
    assert limit_variance(second, m, lambda r: sp.bell(r, 2)) == 5 * 2  # Poisson, θ = 2


@pytest.mark.parametrize("law", [stats.gamma(3), stats.beta(2, 5), stats.t(9), stats.norm()])
def test_pearsons_constants_give_the_slope_of_the_log_density(law):
    mean, variance, skew, excess = law.stats("mvsk")
    kurt, z, h = excess + 3, np.array([-1.0, 0.3, 2.0]), 1e-5
    names = {r"\kappa": kurt, r"\gamma": skew}
    names["A"] = shown("15", r"\qquad A =", names)
    starts = (r"\qquad c_2 =", r"\qquad c_1 =", "$$c_0 =")
    constants = [float(shown("15", start, names)) for start in starts]
    above, below = (law.logpdf(mean + np.sqrt(variance) * (z + step)) for step in (h, -h))
    assert (above - below) / (2 * h) == pytest.approx(
        -(z + constants[1]) / np.polyval(constants, z)
    )


def test_one_step_formula_is_a_scoring_step(lesson):
    names = lesson("15").namespace
    x, alpha = names["x"][0], names["start"][0]
    beta = x.mean() / alpha
    score = [np.log(x / beta).mean() - float(sp.digamma(alpha)), x.mean() / beta**2 - alpha / beta]
    information = [[float(sp.trigamma(alpha)), 1 / beta], [1 / beta, alpha / beta**2]]
    assert names["step"][0] == pytest.approx(np.linalg.solve(information, score)[0])


@pytest.mark.parametrize(("alpha", "limit"), [(0.5, 0.227159), (2, 0.574974), (10, 0.879822)])
def test_simulated_efficiency_lies_on_the_curve(lesson, alpha, limit):
    frame = lesson("15").namespace["efficiency"].frame(n=400, alpha=alpha, against="shape")
    assert np.interp(alpha, *labelled(frame.axes[1], "limit")) == pytest.approx(limit, abs=1e-3)
    assert labelled(frame.axes[1], "simulated")[1] == pytest.approx([limit], abs=0.04)


def test_pearsons_curve_has_the_moments_of_the_cities(lesson):
    names = lesson("15").namespace
    x, height = labelled(names["three_curves"].frame().axes[0], "Pearson's curve")
    rain = names["rain"]
    # The picture leaves out a sliver of the left tail.
    for r in range(5):
        assert np.trapezoid(x**r * height, x) == pytest.approx(np.mean(rain**r), rel=2e-3)


def test_numbers_quoted_from_the_explorers(lesson):
    names = lesson("15").namespace
    readout = pressed(names["raw_moment"], "Fourth moment").readout
    assert readout["exact standard deviation"] == "1.17" == f"{np.sqrt(39744 / 50) / 24:.2f}"
    assert 66 <= float(readout["below the truth"].split("%")[0]) <= 72
    skew, kurt = labelled(pressed(names["diagram"], "Exponential samples").axes[0], "samples")
    assert np.mean(kurt < 3 + 1.5 * skew**2) > 0.9
    assert np.median(kurt) == pytest.approx(6, abs=0.5)
    assert np.all(kurt > 1 + skew**2)


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("raw_moment", "Fourth moment", "exact standard deviation", "1.17"),
        ("efficiency", "Shape 0.5", "limit", "23%"),
        ("efficiency", "Shape 10", "limit", "88%"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("15"), explorer, setting, key, number)


def test_the_mle_wins_at_every_shape_and_size(lesson):
    names = lesson("15").namespace
    assert max(names["mse_ratio"](*study)[0] for study in names["shape_estimates"]) < 1


def test_pareto_derivation():
    theta, m = sp.symbols("theta m", positive=True)
    variance = limit_variance(m / (m - 1), {1: m}, lambda r: theta / (theta - r))
    assert same(variance, shown("15", r"V = g'(\mu)^2 \sigma^2 =", {r"\theta^*": theta}))
    assert same(theta**2 / variance, shown("15", "The efficiency is $", {r"\theta^*": theta}))


def test_poisson_gmm_with_equal_weights_by_simulation():
    x = np.random.default_rng(0).poisson(2, (4000, 1000))
    grid = np.linspace(1.6, 2.4, 401)[:, None]
    first = x.mean(axis=1) - grid
    second = x.var(axis=1) + first**2 - grid
    estimates = grid[np.argmin(first**2 + second**2, axis=0)]
    variance = shown("15", "Divide by $2^2$ to get $V =", {r"\theta^{*2}": 4, r"\theta^*": 2})
    assert 1000 * estimates.var() == pytest.approx(float(variance), rel=0.08)
