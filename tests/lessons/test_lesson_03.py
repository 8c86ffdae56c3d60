"""Lesson 3's formulas, checked a second way, and the scores and curvatures that it draws."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import stats

theta, truth = sp.symbols("theta truth", positive=True)
x = sp.Symbol("x", real=True)


def test_normal_variance_at_the_truth_and_away_from_it():
    log_density = -sp.log(2 * sp.pi * theta) / 2 - (x - 1) ** 2 / (2 * theta)
    score = sp.diff(log_density, theta)

    def mean(polynomial):
        """Three Gauss–Hermite points are exact up to degree five."""
        step = sp.sqrt(3 * truth)
        values = [polynomial.subs(x, 1 + k * step) for k in (-1, 0, 1)]
        return sp.expand((values[0] + 4 * values[1] + values[2]) / 6)

    variance, curvature = mean(score**2) - mean(score) ** 2, mean(-sp.diff(score, theta))
    names = {"n": 1, r"\theta^*": truth, r"\theta^{*2}": truth**2}
    assert same(mean(score), shown("03", r"E_{\theta^*}(s) =", names))
    assert same(variance, shown("03", r"\operatorname{Var}_{\theta^*}(s) =", names))
    assert same(curvature, shown("03", r"E_{\theta^*}(J_n) =", names))
    at = {truth: 1, theta: sp.Rational(1, 2)}
    assert (10 * variance.subs(at), 10 * curvature.subs(at)) == (80, 60)


def slope(log_density, at):
    return (log_density(at + 1e-6) - log_density(at - 1e-6)) / 2e-6


def test_poisson_score_by_enumeration():
    y, n, rate = np.arange(200), 20, 0.6
    chance = stats.poisson.pmf(y, n * rate)
    for at in (0.4, 0.6, 1.0):
        scores = slope(lambda t: stats.poisson.logpmf(y, n * t), at)
        names = {"n": n, r"\theta^*": rate, r"\theta": at}
        mean = shown("03", r"E_{\theta^*}[s(\theta; \mathbf X)] =", names)
        assert chance @ scores == pytest.approx(float(mean), abs=1e-6)
    scores = slope(lambda t: stats.poisson.logpmf(y, n * t), rate)
    names = {"n": n, r"\theta": rate}
    variance = shown("03", r"\operatorname{Var}_\theta[s(\theta; \mathbf X)] =", names, side=1)
    assert chance @ scores**2 == pytest.approx(float(variance))


def test_exercise_answers_by_enumeration(lesson):
    trials = np.arange(1, 300)
    scores = slope(lambda t: stats.geom.logpmf(trials, t), 0.3)
    information = lesson("03").namespace["geometric_answer"](0.3, 7)
    assert information == pytest.approx(7 * stats.geom.pmf(trials, 0.3) @ scores**2)

    heads = np.arange(41)
    scores = slope(lambda t: stats.binom.logpmf(heads, 40, t), 0.2)
    fair, bent = stats.binom.pmf(heads, 40, 0.5), stats.binom.pmf(heads, 40, 0.2)
    assert fair @ scores**2 - (fair @ scores) ** 2 == pytest.approx(390.625)
    assert bent @ scores**2 == pytest.approx(250)


def test_the_slice_is_the_distribution_of_the_score(lesson):
    slices = lesson("03").namespace["slices"]
    means = [
        pressed(slices, name).readout["exact"] for name in ("Slice at 0.4, n = 80", "Slice at 1")
    ]
    assert means == ["40.00", "-8.00"]
    frame = pressed(slices, "Slice at 0.4")
    assert frame.readout["exact"] == "10.00"
    chance, scores = labelled(frame.axes[1], "exact")
    assert chance == pytest.approx(stats.poisson.pmf(np.round(0.4 * (scores + 20)), 12))
    share, scores = (values[1::3] for values in labelled(frame.axes[1], "simulated"))
    assert share @ scores == pytest.approx(10, abs=0.5)


def test_simulated_moments_stand_beside_the_exact_ones(lesson):
    names = lesson("03").namespace
    readout = pressed(names["equality"], "Evaluate at 0.5").readout
    readout |= pressed(names["spreads"], "80 counts").readout
    assert (readout["its exact value"], readout["exact"]) == ("133.3", "0.00750")
    assert float(pressed(names["equality"], "Evaluate at 3").readout["mean of Jₙ"].split()[0]) < 0
    exact = {
        "mean of s": 10, "variance of s": 80, "mean of Jₙ": 60,
        "variance of the score": 80 / 0.6, "variance of θ̂": 0.6 / 80,
    }  # fmt: skip
    for name, value in exact.items():
        simulated, error = map(float, readout[name].split(" ± "))
        assert abs(simulated - value) < 4 * error < 0.15 * value


def test_curvature_falls_in_1880(lesson):
    names = lesson("03").namespace
    sizes, observed = labelled(
        pressed(names["curvature"], "Twenty years").axes[1], "observed Jₙ(θ̂)"
    )
    for size, height in zip(sizes, observed, strict=True):
        counts = names["army"].sort_values("year")["deaths"].to_numpy()[: int(size)]
        heights = stats.poisson.logpmf(counts, counts.mean() + np.c_[[-1e-4, 0, 1e-4]]).sum(1)
        assert height == pytest.approx(-np.diff(heights, 2)[0] / 1e-8, rel=1e-4)
    for name, quoted in (("Five years", ("0.440", "113.6")), ("Six years", ("0.550", "109.1"))):
        readout = pressed(names["curvature"], name).readout
        assert (readout["θ̂"], readout["Jₙ(θ̂)"]) == quoted
    assert names["army"].query("year == 1880")["deaths"].sum() == 11


def test_worked_example_and_derivations():
    names = {"n": 1, r"\bar x": 1.7, r"\theta": 1, r"\sigma": 2}
    score = shown("03", r"variances add: $$s(\theta) =", names)
    assert float(score) == pytest.approx(slope(lambda t: stats.norm.logpdf(1.7, t, 2), 1))
    pareto = shown("03", r"s(\theta; x) =", {r"\theta": 3, "x": 1.7})
    assert float(pareto) == pytest.approx(slope(lambda t: stats.pareto.logpdf(1.7, t), 3))
    assert stats.pareto(3).expect(lambda v: (np.log(v) - 1 / 3) ** 2) == pytest.approx(1 / 9)
    sigma = sp.Symbol("sigma", positive=True)
    log_density = -sp.log(sigma) - x**2 / (2 * sigma**2)
    assert same(log_density.diff(sigma), shown("03", r"s(\sigma) =", {"x": x}))
    assert same(-log_density.diff(sigma, 2), shown("03", r"J_1(\sigma) =", {"x": x}))
    information = stats.norm(0, 2).expect(lambda v: (v**2 / 8 - 1 / 2) ** 2)
    assert information == pytest.approx(float(shown("03", r"I_1(\sigma) =", {r"\sigma": 2})))
