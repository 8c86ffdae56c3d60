"""Lesson 12's formulas, checked a second way, and what its explorers draw."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from quoted import assert_quoted
from scipy import stats


def test_mle_and_profile_from_the_full_likelihood():
    v = sp.Symbol("v", positive=True)
    pairs, means = [(10, 12), (20, 16), (31, 29)], sp.symbols("mu:3")
    squares = sum((x - mu) ** 2 for pair, mu in zip(pairs, means, strict=True) for x in pair)
    full = -3 * sp.log(v) - squares / (2 * v)
    best = sp.solve([full.diff(mu) for mu in means], means)
    assert list(best.values()) == [11, 18, 30]
    within = sum(sp.Rational((a - b) ** 2, 2) for a, b in pairs)
    slope = full.subs(best).diff(v)
    names = {r"\mathrm{RSS}": within, "n": 3, r"\sigma": sp.sqrt(v)}
    assert same(slope, shown("12", r"\ell_p'(\sigma^2) =", names, side=1))
    assert sp.solve(slope, v) == [2]


def test_pythagoras_and_the_turned_axes():
    a, b, mu = sp.symbols("a b mu")
    names = {"x_{k1}": a, "x_{k2}": b, "X_{k1}": a, "X_{k2}": b}
    fitted = shown("12", r"\quad \hat\mu_k =", names)
    residual = (a - fitted) ** 2 + (b - fitted) ** 2
    assert sp.expand((a - mu) ** 2 + (b - mu) ** 2 - residual - 2 * (fitted - mu) ** 2) == 0
    assert same(residual, shown("12", "$$Y_k =", names) ** 2)


@pytest.mark.parametrize(("n", "m"), [(30, 2), (8, 5)])
def test_moments_and_coverage_from_whole_tables(lesson, n, m):
    reps, sigma2 = 40_000, 3.0
    rng = np.random.default_rng(12)
    x = rng.normal(np.arange(n)[:, None], np.sqrt(sigma2), (reps, n, m))
    mle = x.var(axis=2).mean(axis=1)
    assert mle.mean() == pytest.approx((m - 1) / m * sigma2, rel=0.005)
    assert mle.var() == pytest.approx(2 * (m - 1) * sigma2**2 / (n * m**2), rel=0.03)
    assert x[:, 0].mean(axis=1).var() == pytest.approx(sigma2 / m, rel=0.03)
    slope = n * m * (mle - sigma2) / (2 * sigma2**2)
    assert slope.mean() == pytest.approx(-n / (2 * sigma2), rel=0.02)
    repaired = x.var(axis=2, ddof=1).mean(axis=1)
    assert repaired.var() == pytest.approx(2 * sigma2**2 / (n * (m - 1)), rel=0.03)
    covered = np.abs(mle - sigma2) <= 1.96 * mle * np.sqrt(2 / (n * m))
    assert lesson("12").namespace["wald_coverage"](n, m) == pytest.approx(covered.mean(), abs=0.008)


def test_the_estimate_closes_in_on_half_the_truth(lesson):
    frame = pressed(lesson("12").namespace["closing_in"], "Another truth")
    grid, height = labelled(frame.axes[0], "profile likelihood")
    casks, path = labelled(frame.axes[1], "estimate σ̂²")
    assert casks[-1] == 5000
    assert path[-1] == pytest.approx(1.5, abs=0.1)
    assert grid[height.argmax()] == pytest.approx(path[-1])


def test_exact_curve_and_quoted_coverages(lesson):
    replicates = lesson("12").namespace["replicates"]
    estimate, density = labelled(replicates.frame(n=10, m=4).axes[0], "exact")
    assert density == pytest.approx(stats.chi2.pdf(estimate, 30, scale=2 / 40))
    for n, m, shift, coverage in ((1000, 20, "-5.13", "0.1%"), (50, 50, "-0.71", "87.5%")):
        readout = replicates.frame(n=n, m=m).readout
        assert (readout["bias / standard deviation"], readout["coverage"]) == (shift, coverage)


def test_marginal_likelihood_of_the_pastes(lesson):
    names = lesson("12").namespace
    gaps = names["assays"] @ [1, -1]
    frame = pressed(names["two_likelihoods"], "At the marginal's peak")
    grid, height = labelled(frame.axes[0], "marginal")
    log = stats.norm.logpdf(gaps[:, None], scale=np.sqrt(2 * grid)).sum(axis=0)
    assert height == pytest.approx(np.exp(log - log.max()), abs=1e-4)
    assert frame.readout["profile"].endswith("0.15, R(σ²) = 0.0029")
    assert [gaps.mean() / 2**0.5, stats.sem(gaps) / 2**0.5] == pytest.approx([0.17, 0.15], abs=5e-3)


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("replicates", "Pairs", "coverage", "4.6%"),
        ("replicates", "1,000 casks", "coverage", "0.1%"),
        ("replicates", "1,000 casks", "bias / standard deviation", "5.13"),
        ("replicates", "50 of each", "coverage", "87.5%"),
        ("two_likelihoods", "Both likelihoods", "profile", "0.15"),
        ("two_likelihoods", "Both likelihoods", "marginal", "0.43"),
        ("two_likelihoods", "At the marginal's peak", "profile", "0.0029"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("12"), explorer, setting, key, number)


def test_errors_split_evenly_whatever_the_means(lesson):
    shadows = lesson("12").namespace["shadows"]
    assert pressed(shadows, "Equal casks").readout == pressed(shadows, "Fit the means").readout
    errors, residuals, means = map(float, pressed(shadows, "5,000 casks").readout.values())
    assert residuals + means == pytest.approx(errors, abs=0.002)
    assert residuals == pytest.approx(1, abs=0.06)


def test_conditional_likelihood_of_the_road_signs():
    chance = (
        stats.poisson.pmf(3, 1.7)
        * stats.poisson.pmf(2, 1.7 * 0.6)
        / stats.poisson.pmf(5, 1.7 * 1.6)
    )
    names = {"t": 5, "y": 2, r"\theta": 0.6}
    assert chance == pytest.approx(float(shown("12", "^t/t!} =", names)))
    theta, a, b = sp.symbols("theta A B", positive=True)
    curvature = -(a * sp.log(theta) - (a + b) * sp.log(1 + theta)).diff(theta, 2)
    se = shown("12", "the root of this, $", {r"\tilde\theta": a / b})
    assert same(curvature.subs(theta, a / b), 1 / se**2)
