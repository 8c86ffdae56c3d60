"""Lesson 6's steps and rates of convergence, checked a second way, and what its explorers draw."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import integrate, optimize, stats

SAMPLE = np.array([0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1])
LOGISTIC_MLE, RIVERS_SHAPE = 2.79981470480, 2.57872703107323


def test_gamma_profile_and_its_derivatives():
    alpha, mean, gap = sp.symbols("alpha mean gap", positive=True)
    scale, mean_log = mean / alpha, sp.log(mean) - gap
    profile = (alpha - 1) * mean_log - mean / scale - alpha * sp.log(scale) - sp.loggamma(alpha)
    names = {"n": 1, "g": gap}
    assert same(profile.diff(alpha), shown("06", r"s(\alpha) =", names))
    assert same(-profile.diff(alpha, 2), shown("06", r"J_n(\alpha) =", names))


def test_logistic_score_and_information():
    x, theta = sp.symbols("x theta", real=True)
    names = {"x_k": x, r"\theta": theta, r"\sum": 1}  # a sample of one
    loglik = sp.log(shown("06", r"f(x; \theta) =", names | {"x": x}))
    pull = sp.tanh((x - theta) / 2).rewrite(sp.exp)
    assert sp.simplify(loglik.diff(theta) - pull) == 0
    curvature = shown("06", r"\sum t_k, \qquad J_n(\theta) =", names | {"t_k": pull})
    assert same(-loglik.diff(theta, 2), curvature)
    step = -loglik.diff(theta) / loglik.diff(theta, 2)
    assert sp.simplify(step - sp.sinh(x - theta).rewrite(sp.exp)) == 0
    information, _ = integrate.quad(lambda u: np.tanh(u / 2) ** 2 * stats.logistic.pdf(u), -40, 40)
    assert information == pytest.approx(1 / 3)
    assert optimize.brentq(lambda c: np.sinh(c) - 2 * c, 1, 3) == pytest.approx(2.1773, abs=1e-4)


def test_newton_squares_the_error(lesson):
    names = lesson("06").namespace
    for error in (-0.1, -0.005):
        guess = RIVERS_SHAPE + error
        after = guess + names["shape_score"](guess) / names["shape_information"](guess)
        assert (RIVERS_SHAPE - after) / error**2 == pytest.approx(0.4, abs=0.02)


def test_tangent_and_parabola_lead_to_the_next_guess(lesson):
    tangents = lesson("06").namespace["tangents"]
    frame = tangents.frame()
    after = float(frame.readout["next guess"])
    square, slope, _ = np.polyfit(*labelled(frame.axes[0], "parabola"), 2)
    assert -slope / (2 * square) == pytest.approx(after, abs=1e-6)
    assert np.roots(np.polyfit(*labelled(frame.axes[1], "tangent"), 1)) == pytest.approx([after])
    assert pressed(tangents, "Start at 6").readout["next guess"].startswith("-2.23,")
    for name in ("Start at 0.2", "Start at 5"):
        end = float(tangents.frame(**tangents.settings[name] | {"step": 8}).readout["next guess"])
        assert end == pytest.approx(RIVERS_SHAPE, abs=1e-4)


def test_race_shows_linear_and_quadratic_convergence(lesson):
    race = lesson("06").namespace["race"]
    ax = pressed(race, "Eight steps from 8").axes[1]
    newton, scoring, damped = (labelled(ax, name)[1] for name in ("Newton", "scoring", "damped"))
    observed = 2 * stats.logistic.pdf(SAMPLE, LOGISTIC_MLE).sum()
    assert np.diff(scoring)[-1] == pytest.approx(-np.log10(1 - observed / (10 / 3)), abs=1e-3)
    assert damped[3] > 2 * damped[2] > 0
    assert newton[-1] < -3
    ax = pressed(race, "Eight steps from 3").axes[1]
    assert labelled(ax, "Newton")[1] == pytest.approx(labelled(ax, "damped")[1])
    ax = pressed(race, "Eight steps from −4").axes[1]
    ahead = labelled(ax, "damped")[1] > labelled(ax, "scoring")[1]
    assert not ahead[4] and ahead[5:].all()


def test_plain_newton_finds_the_valley_and_safeguards_find_peaks(lesson):
    names = lesson("06").namespace

    def turning_point(sign, bounds):
        return optimize.minimize_scalar(
            lambda theta: sign * stats.cauchy.logpdf(names["CLUSTERS"], theta).sum(), bounds=bounds
        ).x

    end = pressed(names["basins"], "From the mean").readout["end"]
    assert end == f"{turning_point(1, (-3, 2)):.3f}" and round(float(end), 2) == -1.35
    safe = pressed(names["basins"], "With safeguards").readout
    assert float(safe["information Jₙ"]) > 0
    ends = np.unique(names["CAUCHY_PATHS"][True][-1].round(4))
    assert ends == pytest.approx([turning_point(-1, (-6, -2)), turning_point(-1, (0, 5))], abs=2e-4)


def test_one_step_needs_a_good_start(lesson):
    explorer = lesson("06").namespace["one_step"]

    def ratio(**settings):
        return float(explorer.frame(**settings).readout["MSE over the MLE's"].split()[0])

    assert ratio(n=400) == pytest.approx(np.pi**2 / 9, abs=0.045)
    assert ratio(n=400, start="median") == pytest.approx(4 / 3, abs=0.09)
    for start in ("mean", "median"):
        assert ratio(n=400, start=start, steps=1) == pytest.approx(1, abs=0.005)
        assert ratio(**explorer.settings[f"One step from the {start}"]) == pytest.approx(
            1, abs=0.02
        )
    assert ratio(**explorer.settings["Two steps from one observation"]) > 1.5
    poor = [ratio(n=n, start="first observation", steps=2) for n in (20, 100, 400)]
    assert 1 < poor[0] < poor[1] < poor[2]


def test_worked_example_and_derivations():
    theta, rate, eta, mean = sp.symbols("theta lambda eta mean", positive=True)

    def after(loglik, guess):
        return guess - loglik.diff(guess) / loglik.diff(guess, 2)

    step = after(20 * sp.log(theta) - 10 * theta, theta)
    assert float(step.subs(theta, step.subs(theta, 1))) == 1.875
    names = {r"\bar x": mean}
    assert same(after(sp.log(rate) - rate * mean, rate), shown("06", r"\frac{s}{J_n} =", names))
    assert same(after(mean * eta - sp.exp(eta), eta), shown("06", r"\frac{s}{I_n} =", names))
