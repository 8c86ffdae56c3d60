"""Lesson 11's statistics, coverages and delta method, checked a second way."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import shown
from quoted import assert_quoted
from scipy import optimize, stats

import lecturekit as lk


def test_three_bernoulli_statistics_follow_from_the_log_likelihood(lesson):
    theta, y, n = sp.symbols("theta y n", positive=True)
    log = y * sp.log(theta) + (n - y) * sp.log(1 - theta)
    observed = -log.diff(theta, 2)
    definitions = {
        "wald": (y / n - theta) ** 2 * observed.subs(theta, y / n),
        "score": log.diff(theta) ** 2 / observed.subs(y, n * theta),
        "likelihood": 2 * (log.subs(theta, y / n) - log),
    }
    for case in ((2, 20, 0.3), (33, 148, 0.5)):
        at = dict(zip((y, n, theta), case, strict=True))
        expected = {name: float(formula.subs(at)) for name, formula in definitions.items()}
        assert lesson("11").namespace["statistics"](*case) == pytest.approx(expected)


def test_score_parabola_touches_the_curve_at_the_null(lesson):
    left = pressed(lesson("11").namespace["three_tests"], "2 in 20").axes[0]
    parabola = np.polynomial.Polynomial.fit(*labelled(left, "score parabola"), 2)
    drop = stats.binom.logpmf(2, 20, 0.3) - stats.binom.logpmf(2, 20, 0.1)
    assert parabola(0.3) == pytest.approx(drop)
    assert parabola.deriv()(0.3) == pytest.approx(2 / 0.3 - 18 / 0.7)
    assert parabola.deriv(2)(0.3) == pytest.approx(-20 / 0.21)


@pytest.mark.parametrize("n", [20, 30, 40, 50, 60])
def test_saw_tooth_is_the_chance_that_each_test_keeps_the_truth(lesson, n):
    frame = lesson("11").namespace["saw_tooth"].frame(n=n)
    y, cut = np.arange(n + 1)[:, None], stats.chi2.ppf(0.95, 1)
    log = stats.binom.logpmf
    rules = (
        lambda t: n * (y / n - t) ** 2 <= cut * y / n * (1 - y / n),
        lambda t: n * (y / n - t) ** 2 <= cut * t * (1 - t),
        lambda t: 2 * (log(y, n, y / n) - log(y, n, t)) <= cut,
    )
    for ax, keeps in zip(frame.axes, rules, strict=True):
        theta, drawn = ax.lines[0].get_data()
        assert drawn == pytest.approx((np.exp(log(y, n, theta)) * keeps(theta)).sum(0), abs=1e-9)
    quoted = {20: "87.6%", 30: "80.9%", 40: "91.4%", 50: "87.9%", 60: "94.1%"}
    assert frame.readout["Wald"] == quoted[n]


@pytest.mark.parametrize(
    ("n", "theta", "quoted"),
    [(1, 1.0, "6.8%"), (20, 1.0, "5.1%"), (20, 1.5, "46.5%"), (50, 1.5, "82.2%")],
)
def test_size_and_power_of_the_exponential_test(lesson, n, theta, quoted):
    def excess(mean):
        return 2 * n * (stats.expon.logpdf(mean, scale=mean) + mean) - stats.chi2.ppf(0.95, 1)

    mean = stats.gamma(n, scale=theta / n)
    rejects = mean.cdf(optimize.brentq(excess, 1e-3, 1)) + mean.sf(optimize.brentq(excess, 1, 20))
    readout = lesson("11").namespace["wilks"].frame(n=n, theta=theta).readout
    assert readout["exact"] == f"{rejects:.1%}" == quoted
    simulated, error = map(float, readout["studies that reject"].split("% ± "))
    assert abs(simulated - 100 * rejects) < 4 * error


def test_wilks_fails_for_the_uniform():
    largest = np.random.default_rng(0).random((100_000, 7)).max(axis=1)
    df = int(shown("11", r"$D$ is exactly $\chi^2"))
    rate = np.mean(-14 * np.log(largest) > 3.84)
    assert rate == pytest.approx(stats.chi2.sf(3.84, df), abs=0.004)


def test_delta_method(lesson):
    theta = sp.Symbol("theta")
    slope = (1 - theta / (1 - theta)).diff(theta)
    assert sp.simplify(slope + 1 / (1 - theta) ** 2) == 0
    counts = np.random.default_rng(0).binomial(1000, 0.3, 200_000)
    errors = 1 - counts / (1000 - counts) - 4 / 7
    readout = pressed(lesson("11").namespace["tangent"], "1,000 cases").readout
    assert readout["standard error"] == f"{errors.std():.3f}"
    assert (readout["below −1.96"], readout["above 1.96"]) == ("3.0%", "2.0%")
    cut = 1.96 * np.sqrt(0.21 / 1000) / 0.49
    assert [np.mean(errors < -cut), np.mean(errors > cut)] == pytest.approx([0.03, 0.02], abs=0.002)


def test_numbers_quoted_from_the_explorers(lesson):
    names = lesson("11").namespace
    assert pressed(names["hundred"], "Small and rare").readout["expected"].startswith("36.")
    readout = pressed(names["three_tests"], "100 in 200").readout
    assert [text.split()[0] for text in readout.values()] == ["3.92", "4.00", "3.96"]


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("three_tests", "2 in 20", "Wald", "8.89"),
        ("three_tests", "2 in 20", "score", "3.81"),
        ("three_tests", "2 in 20", "likelihood ratio", "4.65"),
        ("wilks", "Null true", "exact", "5.1%"),
        ("wilks", "One observation", "exact", "6.8%"),
        ("wilks", "Truth 1.5", "exact", "46.5%"),
        ("wilks", "Enough power", "exact", "82.2%"),
        ("saw_tooth", "n = 30", "Wald", "80.9%"),
        ("saw_tooth", "Large and rare", "Wald", "63.2%"),
        ("tangent", "20 cases", "below −1.96", "4.8%"),
        ("tangent", "20 cases", "above 1.96", "0.1%"),
        ("tangent", "1,000 cases", "below −1.96", "3.0%"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("11"), explorer, setting, key, number)


def test_worked_example_agrees_with_the_package():
    fit = lk.fit(lk.Exponential(), lk.datasets.load("proschan").query("aircraft == 7")["hours"])
    found = [fit.test(method, theta=100).statistic for method in ("wald", "score", "likelihood")]
    assert found == pytest.approx([7.51, 3.09, 4.11], abs=0.005)
    assert fit.interval() == pytest.approx((44.1, 98.4), abs=0.05)


def test_three_makes_of_bulb():
    means = np.array([8, 10, 15])
    drop = 40 * np.sum(stats.expon.logpdf(means, scale=means) - stats.expon.logpdf(means, scale=11))
    assert [drop, stats.chi2.sf(drop, 2)] == pytest.approx([4.14, 0.13], abs=0.005)


def test_standard_error_of_a_normal_quantile():
    x = np.random.default_rng(0).normal(10, 2, (40_000, 50))
    names = {r"\hat\sigma": 2, "n": 50, "z": 2}
    variance = float(shown("11", r"\frac{2\hat\sigma^4}{n} =", names))
    assert np.var(x.mean(axis=1) + 2 * x.std(axis=1)) == pytest.approx(variance, rel=0.03)
