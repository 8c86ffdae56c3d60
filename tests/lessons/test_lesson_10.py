"""Lesson 10's estimators, rates and counter-examples, checked a second way."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import shown
from quoted import assert_quoted
from scipy import optimize, stats


def test_estimators_and_information_of_both_models():
    theta = sp.Symbol("theta", positive=True)
    x, t = sp.symbols("x:3", positive=True), sp.symbols("t:3", positive=True)
    pairs = list(zip(x, t, strict=True))
    poisson = sum(x * sp.log(t * theta) - t * theta for x, t in pairs)
    normal = -sum((x - t * theta) ** 2 for x, t in pairs) / 2
    names = {"Y_n": sum(x), "a_n": sum(t), "b_n": sum(t**2 for t in t)}
    names[r"\sum t_k X_k"] = sum(x * t for x, t in pairs)
    variance = shown("10", r"\operatorname{Var}_\theta(\hat\theta) =", names)
    for ell, estimate, information in (
        (poisson, shown("10", r"$$\hat\theta =", names), 1 / variance),
        (normal, shown("10", r"$$\hat\mu =", names), shown("10", r"\qquad I_n =", names)),
    ):
        assert sp.cancel(ell.diff(theta).subs(theta, estimate)) == 0
        # The curvature is linear in the data, so its mean needs only their means.
        mean_curvature = -ell.diff(theta, 2).subs({x: t * theta for x, t in pairs})
        assert sp.cancel(mean_curvature - information) == 0


def test_limits_of_the_sums():
    k, n = sp.symbols("k n", positive=True, integer=True)
    a, b, doubling = (sp.summation(term, (k, 1, n)) for term in (k, k**2, 4**k))
    for total, before in ((a, r"with $a_n \approx"), (b, r"with $b_n \approx")):
        assert sp.limit(total / shown("10", before, {"n": n}), n, sp.oo) == 1
    assert sp.limit(a**2 / (n * b), n, sp.oo) == shown("10", "efficiency tends to $")
    assert doubling.subs(n, 9) == shown("10", "about $n^3/3$, and $", {"n": 9})


def test_limiting_variance_is_theta_and_not_its_reciprocal():
    k = np.arange(1, 41)
    estimates = np.random.default_rng(0).poisson(4 * k, (20_000, 40)).sum(axis=1) / k.sum()
    before = r"\sqrt{a_n} \, (\hat\theta - \theta^*) \xrightarrow{d} N(0,"
    limit = float(shown("10", before, {r"\theta^*": 4}))
    assert np.var(np.sqrt(k.sum()) * estimates) == pytest.approx(limit, rel=0.04)


def test_efficiency_of_weighted_rates(lesson):
    frame = pressed(lesson("10").namespace["weighting"], "Plain average")
    power, efficiency = labelled(frame.axes[1], "exact")
    assert (power[np.argmax(efficiency)], efficiency.max()) == pytest.approx((1, 1))
    k = np.arange(1, 21)
    plain = np.mean(np.random.default_rng(0).poisson(2 * k, (40_000, 20)) / k, axis=1)
    assert np.interp(0, power, efficiency) == pytest.approx(2 / 210 / plain.var(), rel=0.03)
    assert frame.readout["efficiency"] == "53%"


@pytest.mark.parametrize(("power", "variance"), [(0.5, 0.004), (1.0, 4), (1.5, 4000)])
def test_only_one_magnification_holds_the_spread(lesson, power, variance):
    readout = lesson("10").namespace["scaling"].frame(n=1000, power=power).readout
    assert float(readout["exact"]) == pytest.approx(variance, rel=0.002)
    assert float(readout["variance"].split()[0]) == pytest.approx(variance, rel=0.05)


@pytest.mark.parametrize(
    ("setting", "n", "quoted"),
    [("Fading slowly", 100, 0.44), ("Fading slowly", 10_000, 0.32), ("Fading fast", 10_000, 0.78)],
)
def test_spread_under_a_fading_signal(lesson, setting, n, quoted):
    fading = lesson("10").namespace["fading"]
    _, simulated, exact = fading.frame(**fading.settings[setting] | {"n": n}).readout.values()
    assert round(float(exact), 2) == quoted
    assert float(simulated.split()[0]) == pytest.approx(quoted, rel=0.08)


def test_bounded_information_bounds_the_distance_between_root_densities():
    counts, exposure, d = np.arange(80), 2, 0.5
    first, second = (np.sqrt(stats.poisson.pmf(counts, exposure * theta)) for theta in (5, 5 + d))
    bound = float(shown("10", r"\, d\theta \le", {"d": d, "B": exposure / 5}))
    assert 0.9 * bound < np.sum((first - second) ** 2) <= bound


@pytest.mark.parametrize("theta", [0, -0.7])
def test_cube_root_is_consistent_where_the_information_is_bounded(theta):
    k = np.arange(1, 1_000_001)
    x = np.random.default_rng(0).normal(theta / k + theta**3)
    assert np.cbrt(x.mean()) == pytest.approx(theta, abs=(3 / 1000) ** (1 / 3))


def test_lopsided_noise_gives_the_mle_and_stays_lopsided(lesson):
    names, t = lesson("10").namespace, 2.0 ** np.arange(1, 7)
    root_information = np.sqrt(np.sum(t**2))
    errors = names["standardised_errors"](t / root_information)
    for sample in (0, 1, np.argmin(errors), np.argmax(errors)):
        x = np.log(names["noise"][:6, sample])
        peak = optimize.minimize_scalar(
            lambda mu, x=x: -stats.gumbel_l.logpdf(x - t * mu).sum(), bracket=(-0.01, 0.01)
        )
        assert errors[sample] == pytest.approx(root_information * peak.x, abs=1e-3)
    for signal, share, tail in (("Rising", "0.030", 3), ("Doubling", "0.750", 9)):
        largest, below, _ = pressed(names["dominance"], signal).readout.values()
        assert largest == share
        assert float(below.split("%")[0]) == pytest.approx(tail, abs=0.7)


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("weighting", "Plain average", "efficiency", "53%"),
        ("weighting", "Mostly the last", "efficiency", "75%"),
        ("scaling", "Times n", "exact", "3.996"),
        ("scaling", "Larger truth", "exact", "5.994"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("10"), explorer, setting, key, number)


def test_lyapunov_ratio_for_poisson_counts():
    t, theta = np.array([1, 2, 5]), 3
    fourth = sum(stats.poisson(m).expect(lambda x, m=m: ((x - m) / theta) ** 4) for m in t * theta)
    names = {r"\theta^*": theta, "a_n": t.sum(), r"\sum t_k^2": t @ t}
    ratio = shown("10", r"{\theta^{*2} a_n^2} =", names)
    assert fourth / (t.sum() / theta) ** 2 == pytest.approx(float(ratio))
