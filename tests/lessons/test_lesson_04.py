"""Lesson 4's formulas, checked a second way, and the clouds and bounds that it draws."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import stats

theta, n, statistic, c = sp.symbols("theta n statistic c", positive=True)


def test_the_error_is_the_bound_times_the_score():
    names = {r"\bar x": statistic, "Y": n * statistic}
    exponential = shown("04", r"\qquad s(\theta) =", names)
    assert same(exponential, n * sp.diff(-sp.log(theta) - statistic / theta, theta))
    assert same(exponential * theta**2 / n, statistic - theta)
    bernoulli = shown("04", r"s = \frac{Y}{\theta} - \frac{n - Y}{1 - \theta} =", names)
    log_density = statistic * sp.log(theta) + (1 - statistic) * sp.log(1 - theta)
    assert same(bernoulli, n * log_density.diff(theta))
    assert same(bernoulli * theta * (1 - theta) / n, statistic - theta)


def test_rank_estimators_from_raw_samples(lesson):
    """The explorers draw the gaps, so the order statistics are checked here by sorting."""
    x = np.sort(np.random.default_rng(0).exponential(60, (50_000, 24)))
    scores = 24 * (x.mean(1) - 60) / 60**2
    weights = lesson("04").namespace["gap_weights"](24)
    gaps = np.diff(x, prepend=0) * np.arange(24, 0, -1)
    middle = x[:, 11] / sum(1 / k for k in range(13, 25))
    for name, estimates in {"mean": x.mean(1), "middle": middle, "shortest": 24 * x[:, 0]}.items():
        assert np.allclose(gaps @ weights[name], estimates)
        assert estimates.mean() == pytest.approx(60, rel=0.02)
        assert estimates.var() == pytest.approx(3600 * weights[name] @ weights[name], rel=0.04)
        assert np.cov(estimates, scores)[0, 1] == pytest.approx(1, abs=0.08)
    assert round(3600 * weights["middle"] @ weights["middle"]) == 311


def test_rate_and_uniform_estimators_by_integration():
    totals = stats.gamma(5, scale=1 / 1.5)
    for power, before in ((1, r"\frac1Y \Big) ="), (2, r"\frac1{Y^2} \Big) =")):
        moment = shown("04", before, {"n": 5, r"\lambda": 1.5}, side=1)
        assert totals.expect(lambda total, p=power: total**-p) == pytest.approx(float(moment))
    largest = stats.beta(10, 1, scale=3)
    names = {"n": 10, r"\theta": 3}
    assert largest.mean() == pytest.approx(float(shown("04", r"E_\theta(M) =", names)))
    variance = shown("04", r"\theta^2 - \theta^2 =", names)
    assert 1.1**2 * largest.var() == pytest.approx(float(variance))


def test_best_shrinkage():
    mse = shown("04", r"\operatorname{MSE}(c \bar X) =")
    by_integration = stats.gamma(4, scale=3 / 4).expect(lambda mean: (0.7 * mean - 3) ** 2)
    assert float(mse.subs({n: 4, theta: 3, c: 0.7})) == pytest.approx(by_integration)
    assert sp.solve(mse.diff(c), c) == [n / (n + 1)]


def test_bound_for_the_chance_of_survival(lesson):
    slope = (stats.expon.sf(10, scale=60.001) - stats.expon.sf(10, scale=59.999)) / 0.002
    bound = lesson("04").namespace["survival_answer"](60, 24, 10)
    assert bound == pytest.approx(slope**2 * 150)
    assert round(bound**0.5, 3) == 0.029


def test_the_cloud_collapses_to_the_line(lesson):
    cloud = lesson("04").namespace["cloud"]
    scores, estimates = labelled(pressed(cloud, "The mean alone").axes[0], "samples")
    assert estimates == pytest.approx(60 + 150 * scores)
    scores, estimates = labelled(cloud.frame().axes[0], "samples")
    assert np.var(estimates - 150 * scores) == pytest.approx(161, rel=0.3)
    for values in (*cloud.settings.values(), {"rival": "shortest"}, {"n": 4, "theta": 90}):
        readout = cloud.frame(**values | {"show": True}).readout
        covariance, error = map(float, readout["covariance"].split(" ± "))
        assert abs(covariance - 1) < 4 * error


def test_numbers_quoted_from_the_explorers(lesson):
    rates, shrinking = (lesson("04").namespace[name] for name in ("rates", "shrinking"))
    assert [
        frame.readout["efficiency"] for frame in (rates.frame(), pressed(rates, "200 intervals"))
    ] == ["0.60", "0.99"]
    for size, factor, ratio in ((4, 0.8, 0.8), (24, 0.96, 0.96)):
        frame = pressed(shrinking, f"c = {factor}, n = {size}")
        assert float(frame.readout["MSE ÷ bound"]) == ratio
        grid, heights = labelled(shrinking.frame(n=size, c=0.6).axes[1], "MSE")
        assert grid[heights.argmin()] == pytest.approx(factor)
        frame = shrinking.frame(n=size)
        grid, density = labelled(frame.axes[0], "plain mean")
        assert density == pytest.approx(stats.gamma.pdf(grid, size, scale=60 / size))


def test_the_shortest_interval_never_improves(lesson):
    rivals = lesson("04").namespace["rivals"]
    for size in (6, 60):
        readout = pressed(rivals, f"{size} intervals").readout
        assert readout["sd, shortest"].endswith("(exact 60.0)")
        assert readout["sd, mean"].endswith(f"(exact {60 / size**0.5:.1f})")


def test_derivations():
    x = sp.Symbol("x", positive=True)
    score = sp.diff(-sp.log(theta) / 2 - (x - theta) ** 2 / (2 * theta), theta)
    names = {"n": 1, "Q": x**2}
    assert same(score, shown("04", "Differentiate twice: $$s =", names))
    information = shown("04", r"\frac{n(\theta + \theta^2)}{\theta^3} =", names)
    variance = stats.norm(3, 3**0.5).expect(sp.lambdify(x, score.subs(theta, 3) ** 2))
    assert variance == pytest.approx(float(information.subs(theta, 3)))
    assert same(1 / information / theta, shown("04", r"$\theta/n$, so its efficiency is $"))
    assert same(theta + score / information, shown("04", r"would equal $\theta + s/I_n =", names))
    assert stats.beta(1 / 3, 1).expect(lambda v: (np.log(v) + 3) ** 2) == pytest.approx(3**2)


def test_worked_example():
    normal = stats.norm(1, 2)
    slope = normal.expect(lambda x: ((normal.logpdf(x - 1e-5) - normal.logpdf(x)) / 1e-5) ** 2)
    names = {"n": 7, r"\sigma": 2}
    bound = float(shown("04", r"The CRLB is $1/I_n(\theta) =", names))
    assert bound == pytest.approx(1 / (7 * slope))
    pairs = normal.rvs((100_000, 2), random_state=0).mean(axis=1)
    for side in (0, 1):
        efficiency = shown("04", r"$\sigma^2/2$, so its efficiency is $", names, side=side)
        assert float(efficiency) == pytest.approx(bound / pairs.var(), rel=0.02)
