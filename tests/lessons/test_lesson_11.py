"""Lesson 11's statistics, coverages and delta method, checked a second way."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled
from formulas import shown
from scipy import optimize, stats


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
    left = lesson("11").namespace["three_tests"].frame().axes[0]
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
    ("n", "theta", "quoted"), [(1, 1.0, "6.8%"), (20, 1.0, "5.1%"), (20, 1.5, "46.5%")]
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
    readout = lesson("11").namespace["tangent"].frame(n=1000).readout
    assert readout["standard error"] == f"{errors.std():.3f}"
    assert (readout["below −1.96"], readout["above 1.96"]) == ("3.0%", "2.0%")
    cut = 1.96 * np.sqrt(0.21 / 1000) / 0.49
    assert [np.mean(errors < -cut), np.mean(errors > cut)] == pytest.approx([0.03, 0.02], abs=0.002)


def test_numbers_quoted_from_the_explorers(lesson):
    names = lesson("11").namespace
    assert names["hundred"].frame(n=20, theta=0.05).readout["expected"].startswith("36.")
    readout = names["three_tests"].frame(n=200, share=0.5, null=0.57).readout
    assert [text.split()[0] for text in readout.values()] == ["3.92", "4.00", "3.96"]
