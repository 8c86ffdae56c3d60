"""Lesson 14's formulas, checked a second way, and what its explorers draw."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from quoted import assert_quoted


def estimate(text):
    """Return the value and the Monte Carlo error in a read-out."""
    return tuple(map(float, text.split("±")))


def test_best_weights_are_proportional_to_precision():
    a, b = sp.symbols("a b")
    variances = sp.symbols("v:3", positive=True)
    variance = sum(w**2 * v for w, v in zip((a, b, 1 - a - b), variances, strict=True))
    best = sp.solve([variance.diff(a), variance.diff(b)], [a, b])
    precision = sum(1 / v for v in variances)
    names = {r"\sigma_k^2": variances[0], r"\sum_j 1/\sigma_j^2": precision}
    assert same(best[a], shown("14", "$$w_k =", names))
    assert sp.simplify(variance.subs(best) - 1 / precision) == 0


@pytest.mark.parametrize("n", [2, 3, 5])
def test_table_of_moments_by_enumeration(lesson, n):
    law = {-1: Fraction(3, 6), 0: Fraction(2, 6), 3: Fraction(1, 6)}
    sigma2, mu3, mu4 = (sum(p * e**power for e, p in law.items()) for power in (2, 3, 4))
    mean = variance = covariance = 0
    for sample in itertools.product(law, repeat=n):
        chance, average = math.prod(law[e] for e in sample), Fraction(sum(sample), n)
        s2 = sum((e - average) ** 2 for e in sample) / (n - 1)
        mean += chance * s2
        variance += chance * (s2 - sigma2) ** 2
        covariance += chance * average * s2
    assert (mean, covariance) == (sigma2, mu3 / n)
    assert variance == lesson("14").namespace["variance_of_s2"](n, sigma2, mu4)
    # The lecture's expression is the variance for the divisor n.
    printed = (mu4 - sigma2**2) / n - 2 * (mu4 - 2 * sigma2**2) / n**2
    assert printed + (mu4 - 3 * sigma2**2) / n**3 == Fraction(n - 1, n) ** 2 * variance


def test_weights_and_their_errors(lesson):
    weights = lesson("14").namespace["weights"]
    for setting, mse in (("Tilted", "0.375"), ("Shrunk, truth 3", "0.520")):
        readout = pressed(weights, setting).readout
        simulated, error = estimate(readout["simulated"])
        assert readout["MSE"] == mse
        assert abs(simulated - float(mse)) < 4 * error


def test_each_fault(lesson):
    faults = lesson("14").namespace["faults"]
    frame = faults.frame(noise=3.0)
    heights = labelled(frame.axes[0], "best weights")[1][1::3]
    assert heights / heights[-1] == pytest.approx([1 / 9] * 6 + [1] * 24)
    assert frame.readout["with the best weights"] == f"{(6 / 9 + 24) ** -0.5:.3f}" == "0.201"
    inflation = 1 + 2 * sum((1 - h / 30) * 0.5**h for h in range(1, 30))
    assert faults.frame(rho=0.5).readout["exact sd of the mean"] == f"{(inflation / 30) ** 0.5:.3f}"
    for setting, coverage in (("Offset", 25), ("Noisy start", 95), ("Correlated", 74)):
        simulated, _ = estimate(pressed(faults, setting).readout["coverage, %"])
        assert simulated == pytest.approx(coverage, abs=1)


@pytest.mark.parametrize(
    ("law", "n", "name", "exact"),
    [
        ("Uniform", 29, "midrange", 29 * 6 / (30 * 31)),
        ("Laplace", 11, "median", 11 * 0.138280555394 / 2),
        ("Laplace", 101, "midrange", 101 * math.pi**2 / 24),  # the limit, from two Gumbel extremes
        ("Normal", 101, "median", math.pi / 2),
        *[(law, 29, "mean", 1) for law in ("Normal", "Laplace", "Uniform", "skewed")],
    ],
)
def test_contest_against_exact_variances(lesson, law, n, name, exact):
    frame = lesson("14").namespace["contest"].frame(law=law, n=n, mu=0.5)
    simulated, error = estimate(frame.readout[f"n × MSE, {name}"])
    assert abs(simulated - exact) < 4 * error
    x, density = labelled(frame.axes[0], name)
    assert np.average(x, weights=density) == pytest.approx(0.5, abs=0.01)


def test_skewed_errors_make_the_interval_miss_low(lesson):
    together = lesson("14").namespace["together"]
    readout = pressed(together, "Skewed errors").readout
    below, above = (estimate(readout[key])[0] for key in ("% wholly below μ*", "% wholly above"))
    assert 8.5 < below + above < 11 and above < 1
    covariance, error = estimate(readout["n × Cov(mean, s²)"])
    assert abs(covariance - 2) < 4 * error


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("weights", "Tilted", "variance", "0.375"),
        ("weights", "Shrunk, truth 0", "MSE", "0.160"),
        ("weights", "Shrunk, truth 3", "MSE", "0.520"),
        ("faults", "Noisy start", "exact sd of the mean", "0.294"),
        ("faults", "Noisy start", "with the best weights", "0.201"),
        ("faults", "Correlated", "exact sd of the mean", "0.309"),
        ("faults", "Correlated", "with the best weights", "0.306"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("14"), explorer, setting, key, number)


def test_named_contests(lesson):
    contest = lesson("14").namespace["contest"]
    for setting, n, variance in (
        ("Laplace, 29", 29, 0.41),
        ("Laplace, 101", 101, 0.41),
        ("Uniform, 29", 29, 0.187 / 29),
    ):
        simulated, error = estimate(pressed(contest, setting).readout["n × MSE, midrange"])
        assert abs(simulated - n * variance) < 4 * error


def test_weighted_slope_through_the_origin():
    x, y = np.array([1.0, 2, 5]), np.array([3.0, 2, 8])
    sd = np.sqrt(3 * x)
    (slope,), *_ = np.linalg.lstsq((x / sd)[:, None], y / sd)
    names = {r"\sum Y_k": y.sum(), r"\sum x_k": x.sum()}
    assert slope == pytest.approx(float(shown("14", r"cancels, and $\tilde\beta =", names)))
