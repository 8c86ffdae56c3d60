"""Lesson 2's formulas, checked a second way, and the awkward peaks that it draws."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import optimize, stats

theta, a, y, n = sp.symbols("theta a y n", positive=True)


def test_bernoulli_second_derivative():
    bend = sp.diff(y * sp.log(theta) + (n - y) * sp.log(1 - theta), theta, 2)
    assert same(bend, shown("02", r"\ell''(\theta) =", side=1))
    assert same(bend.subs(theta, y / n), shown("02", r"\ell''(\hat\theta) ="))


@pytest.mark.parametrize("size", [2, 3, 5])
def test_midrange_variance_from_the_density_of_the_extremes(size):
    low, high = sp.symbols("low high")
    density = size * (size - 1) * (high - low) ** (size - 2)
    square = sp.expand(((low + high - 1) / 2) ** 2 * density)
    variance = sp.integrate(square, (low, 0, high), (high, 0, 1))
    assert variance == shown("02", r"\operatorname{Var}(\text{midrange}) =", {"n": size})
    assert 1 / (12 * size * variance) == shown("02", r"(\text{midrange})} =", {"n": size}, side=1)


def test_cauchy_pair():
    product = (1 + (theta + a) ** 2) * (1 + (theta - a) ** 2)
    assert same(product, shown("02", r"\frac{1}{\pi^2 L(\theta)} =", side=1))
    assert sp.diff(-sp.log(product), theta, 2).subs({theta: 0, a: 2}) == sp.Rational(48, 100)


def test_exercise_answers_are_maxima(lesson):
    names = lesson("02").namespace
    _, scale = stats.laplace.fit(names["times"])
    assert names["scale_answer"](names["times"]) == pytest.approx(scale)
    assert round(scale, 2) == 5.30
    power = optimize.minimize_scalar(
        lambda t: -stats.beta.logpdf([0.2, 0.5, 0.8, 0.9], t, 1).sum(), bounds=(0.1, 10)
    )
    assert power.x == pytest.approx(1.520, abs=1e-3)


def test_boundary_spike(lesson):
    boundary = lesson("02").namespace["boundary"]
    inside, edge = (boundary.settings[f"100 readings, truth {truth}"] for truth in (0.2, 0))
    for values, share in ((boundary.values, 0.345), (inside, 0.023), (edge, 0.5)):
        size, truth = values["n"], values["truth"]
        assert stats.norm.cdf(0, truth, size**-0.5) == pytest.approx(share, abs=5e-4)
        _, heights = labelled(boundary.frame(n=size, truth=truth).axes[1], "exactly 0")
        assert heights[1] == pytest.approx(share, abs=0.015)
    assert float(boundary.frame().readout["slope at θ̂"]) < 0


def test_laplace_kinks(lesson):
    kinks = lesson("02").namespace["kinks"]
    grid, heights = kinks.frame().axes[0].lines[0].get_data()
    exact = stats.laplace.logpdf([-44, 24, 28, 29, 30], grid[:, None]).sum(1)
    assert heights == pytest.approx(exact - exact.max())
    settings = (
        {},
        *(kinks.settings[name] for name in ("Wild at 16", "Wild at 40", "Four readings")),
    )
    tops = [kinks.frame(**values).readout["highest at"] for values in settings]
    assert tops == ["28", "28", "29", "28 to 29"]


def test_flat_top_is_where_the_likelihood_is_one(lesson):
    ax = lesson("02").namespace["flat_top"].frame(n=10).axes[0]
    (x, _), (grid, heights) = labelled(ax, "data"), labelled(ax, "L(θ)")
    low, high = grid[heights == 1]
    probes = np.array([low - 1e-9, low + 1e-9, high - 1e-9, high + 1e-9])
    assert list(stats.uniform.pdf(x, probes[:, None] - 0.5).prod(1)) == [0, 1, 1, 0]


def test_cauchy_peaks(lesson):
    peaks = lesson("02").namespace["peaks"]
    assert peaks.frame(a=1.0).readout["peaks at"] == "0.00"
    assert pressed(peaks, "Data at ±2").readout == {
        "slope": "0.00", "second derivative": "0.48", "peaks at": "-1.73 and 1.73",
    }  # fmt: skip
    frame = pressed(peaks, "Two at 5, one at −5")
    grid, heights = frame.axes[0].lines[0].get_data()
    exact = stats.cauchy.logpdf([-5, 5, 5], grid[:, None]).sum(1)
    assert heights == pytest.approx(exact - exact.max())
    assert " and " in frame.readout["peaks at"]


def test_midrange_against_mean_at_the_named_sizes(lesson):
    flat_top = lesson("02").namespace["flat_top"]
    two, ten, hundred = (
        pressed(flat_top, f"{k} observations").readout for k in ("Two", "Ten", 100)
    )

    def exact(readout, name):
        return float(readout[f"1000 × MSE, {name}"].split()[-1].rstrip(")"))

    assert two["1000 × MSE, midrange"] == two["1000 × MSE, mean"]
    assert exact(ten, "midrange") / exact(hundred, "midrange") == pytest.approx(78, abs=1)
    assert round(exact(hundred, "mean") / exact(hundred, "midrange")) == 17
    assert hundred["mean on the flat top"] == "no"


def test_derivations():
    x = np.array([1.2, 3.0, 1.7])
    best = optimize.minimize_scalar(lambda t: -stats.pareto.logpdf(x, t).sum(), bounds=(0.1, 10))
    root = shown("02", r"the one root $\hat\theta =", {"n": 3, "t": np.log(x).sum()})
    assert best.x == pytest.approx(float(root), abs=1e-4)
    largest = stats.triang(1, scale=2).rvs((100_000, 3), random_state=0).max(axis=1)
    mean = shown("02", r"\Big)^{2n} dt =", {"n": 3, r"\theta^*": 2})
    assert largest.mean() == pytest.approx(float(mean), abs=0.004)
