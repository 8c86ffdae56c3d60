"""Lesson 7's biases and conditional distributions, checked a second way, and its pictures."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import integrate, stats


def test_poisson_score_and_information_on_two_scales():
    theta, phi, n, y = sp.symbols("theta phi n y", positive=True)
    loglik = y * sp.log(theta) - n * theta
    assert same(loglik.diff(theta), shown("07", r"\qquad s(\theta) ="))
    relabelled = loglik.subs(theta, -sp.log(phi))
    assert sp.simplify(relabelled.diff(phi).subs(phi, sp.exp(-y / n))) == 0
    information = -relabelled.diff(phi, 2).subs({y: n * theta, phi: sp.exp(-theta)})
    names = {r"I_n(\theta)": n / theta, r"g'(\theta)": -sp.exp(-theta)}
    assert same(information, shown("07", r"I_n^{(\varphi)} =", names))


def test_biases_by_integration_and_summation():
    square = shown("07", r"\operatorname{Var}_\mu(\bar X) =", {r"\mu": 1.5, r"\sigma": 2, "n": 5})
    assert stats.norm(1.5, math.sqrt(4 / 5)).expect(np.square) == pytest.approx(float(square))
    mean = stats.poisson(10).expect(lambda total: np.exp(-total / 5))
    assert mean == pytest.approx(math.exp(10 * (math.exp(-1 / 5) - 1)))


def test_counts_given_their_total_are_flashes_dropped_at_random():
    n, y = 3, 4
    drops = itertools.product(range(n), repeat=y)
    ways = Counter(tuple(places.count(k) for k in range(n)) for places in drops)
    for (x, count), theta in itertools.product(ways.items(), (0.2, 7)):
        given_total = stats.poisson.pmf(x, theta).prod() / stats.poisson.pmf(y, n * theta)
        assert given_total == pytest.approx(count / n**y)
        names = {"n": n, "y": y, r"\prod x_k!": math.prod(map(math.factorial, x))}
        assert Fraction(count, n**y) == shown("07", r"\mid Y = y) =", names, side=1)
    share = sum(Fraction(x.count(0), n) * Fraction(count, n**y) for x, count in ways.items())
    assert share == shown("07", r"E(U \mid Y) =", {"n": n, "Y": y})


def test_averaged_bernoulli_product():
    places = list(itertools.combinations(range(10), 4))
    assert Fraction(sum(ones[:2] == (0, 1) for ones in places), len(places)) == shown(
        "07", "So the estimator is $", {"Y": 4, "n": 10}
    )


def test_averaged_estimator_is_unbiased_with_the_variance_drawn(lesson):
    averaging = lesson("07").namespace["averaging"]
    rates, drawn = labelled(averaging.frame(n=5, theta=4.0).axes[1], "averaged")
    totals = np.arange(200)[:, None]
    chances, estimates = stats.poisson.pmf(totals, 5 * rates), 0.8**totals
    assert np.sum(chances * estimates, axis=0) == pytest.approx(np.exp(-rates))
    variances = np.sum(chances * (estimates - np.exp(-rates)) ** 2, axis=0)
    assert drawn == pytest.approx(variances / (np.exp(-2 * rates) * rates / 5))
    assert pressed(averaging, "A very low rate").readout["exact"] == "1.05"
    readout = pressed(averaging, "Rate 3.9, n = 200").readout
    ratio, error = map(float, readout["ratio of variances"].split("±"))
    assert round(float(readout["exact"])) == 12
    assert ratio == pytest.approx(float(readout["exact"]), abs=3 * error)


@pytest.mark.parametrize(
    ("scale", "inverse", "ends"),
    [
        ("chance of none, exp(−θ)", lambda phi: -np.log(phi), (1, math.exp(-1.5), 0)),
        ("mean wait, 1/θ", lambda phi: 1 / phi, (np.inf, 1 / 1.5, 0)),
        ("log rate, ln θ", np.exp, (-20, math.log(1.5), 5)),
    ],
)
def test_heights_survive_a_change_of_scale_and_areas_do_not(lesson, scale, inverse, ends):
    def height(phi):
        return stats.poisson.pmf(6, 4 * inverse(phi)) / stats.poisson.pmf(6, 6)

    frame = lesson("07").namespace["two_scales"].frame(scale=scale)
    phi, drawn = labelled(frame.axes[1], "likelihood")
    assert drawn == pytest.approx(height(phi))
    shaded, rest = (integrate.quad(height, *span)[0] for span in itertools.pairwise(ends))
    assert frame.readout["right"] == f"{shaded / (shaded + rest):.0%}"
    assert frame.readout["shaded, left"] == "39%" != frame.readout["right"]


@pytest.mark.parametrize(
    ("setting", "same"),
    [("All in one interval", True), ("Known variance", True), ("Unknown variance", False)],
)
def test_equal_totals_give_one_likelihood_only_in_some_models(lesson, setting, same):
    left, right = pressed(lesson("07").namespace["same_total"], setting).axes
    counts = [labelled(left, f"sample {name}")[1][1::3] for name in "AB"]
    assert counts[0].sum() == counts[1][0] == 90
    assert np.allclose(*(labelled(right, f"sample {name}")[1] for name in "AB")) == same


def test_named_settings(lesson):
    two_scales, squares = (lesson("07").namespace[name] for name in ("two_scales", "squares"))
    height = stats.poisson.pmf(6, 4) / stats.poisson.pmf(6, 6)
    assert pressed(two_scales, "θ = 1").readout["both dots"] == f"{height:.2f}" == "0.65"
    large = pressed(two_scales, "200 counts").readout
    assert (large["shaded, left"], large["right"]) == ("48%", "52%")
    for name in ("Truth 0", "Truth 2"):
        bias, error = map(float, pressed(squares, name).readout["simulated bias"].split("±"))
        assert bias == pytest.approx(1, abs=4 * error)


def test_worked_example_and_derivation():
    odds = sp.Symbol("odds", positive=True)
    loglik = 40 * sp.log(odds) - 50 * sp.log(1 + odds)
    assert sp.solve(loglik.diff(odds)) == [4]
    assert round(float(-loglik.diff(odds, 2).subs(odds, 4)) ** -0.5, 2) == 1.41
    chance = shown("07", r"(n\theta)^y/y!} = \frac yn", {"n": 5, "y": 3}) * sp.Rational(3, 5)
    assert float(chance) == pytest.approx(stats.binom.pmf(1, 3, 1 / 5))


def test_uniform_on_theta_to_twice_theta():
    grid = np.arange(1, 400) / 64  # exact in binary, so that the edges of the support are hit
    first, second = (
        stats.uniform.pdf(np.array(x)[:, None], grid, grid).prod(axis=0)
        for x in ([3, 3.25, 4.5], [3, 4, 4.5])
    )
    assert first == pytest.approx(second)
    names = {"x_{(n)}": 4.5, "X_{(n)}": 4.5}
    possible = grid[first > 0]
    assert (possible[0], possible[-1]) == (float(shown("07", r"\quad \text{if }", names)), 3)
    assert first[first > 0] == pytest.approx(possible**-3)
    best = grid[first.argmax()]
    assert best == float(shown("07", r"left end: $\hat\theta =", names))
    assert stats.uniform(best, best).mean() == float(shown("07", "Theorem its MLE is $", names))
