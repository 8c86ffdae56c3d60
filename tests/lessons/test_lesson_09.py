"""Lesson 9's limits and divergences, checked a second way, and what its explorers draw."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from quoted import assert_quoted
from scipy import integrate, stats


def test_limit_of_the_average_log_likelihood(lesson):
    frame = pressed(lesson("09").namespace["settling"], "Another truth")
    theta, curve = labelled(frame.axes[0], "limit")
    for k in (20, 70, 110):
        mean = stats.expon(scale=3).expect(lambda x, k=k: -np.log(theta[k]) - x / theta[k])
        assert curve[k] == pytest.approx(mean)
    assert theta[np.nanargmax(curve)] == pytest.approx(3, rel=0.02)


def test_divergences_by_summing_over_the_support(lesson):
    names, counts = lesson("09").namespace, np.arange(60)
    assert names["bernoulli_kl"](0.56, 0.45) == pytest.approx(0.0242827899621)
    by_sum = stats.entropy(stats.poisson.pmf(counts, 2), stats.poisson.pmf(counts, 3))
    assert names["poisson_kl_answer"](2, 3) == pytest.approx(by_sum)


def test_divergence_is_locally_half_the_information_times_the_squared_gap():
    truth, theta = sp.symbols("truth theta", positive=True)
    kl = truth * sp.log(truth / theta) + (1 - truth) * sp.log((1 - truth) / (1 - theta))
    assert sp.simplify(kl.diff(theta).subs(theta, truth)) == 0
    information = shown("09", r"| Bernoulli | $\bar X$ | $", {r"\theta": truth})
    names = {r"I_1(\theta^*)": information, r"\theta^*": truth}
    parabola = shown("09", r"\operatorname{KL} \approx", names)
    assert same(kl.diff(theta, 2).subs(theta, truth) / 2 * (theta - truth) ** 2, parabola)


@pytest.mark.parametrize(
    ("family", "truth", "before"),
    [
        (lambda theta: stats.expon(scale=theta), 2, r"$1/\theta^2$ | $"),
        (stats.logistic, 0, "$1/3$ | $"),
        (lambda mu: stats.norm(mu, 2), 1, r"$1/\sigma^2$ | $"),
        (lambda variance: stats.norm(1, variance**0.5), 4, r"$1/(2\sigma^4)$ | $"),
    ],
)
def test_table_of_limiting_variances(family, truth, before):
    limit = float(shown("09", before, {r"\theta": 2, r"\sigma": 2}))
    x = np.linspace(*family(truth).ppf([1e-12, 1 - 1e-12]), 20_001)
    score = (family(truth + 1e-5).logpdf(x) - family(truth - 1e-5).logpdf(x)) / 2e-5
    assert 1 / integrate.simpson(score**2 * family(truth).pdf(x), x=x) == pytest.approx(limit)


def test_misses_now_and_later(lesson):
    paths = lesson("09").namespace["paths"]
    for setting, n, epsilon in (("n = 100", 100, 0.4), ("Half the tolerance", 400, 0.2)):
        mean = stats.gamma(n, scale=2 / n)
        exact = mean.cdf(2 - epsilon) + mean.sf(2 + epsilon)
        now, shown, later = pressed(paths, setting).readout.values()
        assert shown == f"{exact:.3f}" == "0.045"
        assert float(now.split()[0]) == pytest.approx(exact, abs=0.013)
        # By reflection, a Brownian path crosses a line twice as often as it ends beyond it.
        assert float(later.split()[0]) == pytest.approx(2 * exact, abs=0.018)


@pytest.mark.parametrize(
    ("model", "theta", "tails"),
    [
        ("Exponential", 0.5, [stats.gamma.cdf(80.4, 100), stats.gamma.sf(119.6, 100)]),
        ("Bernoulli", 0.02, [0, stats.binom.sf(4, 100, 0.02)]),
        ("Normal variance", 0.3, [stats.chi2.cdf(72.2814, 99), stats.chi2.sf(127.7186, 99)]),
    ],
)
def test_tails_of_the_standardised_error(lesson, model, theta, tails):
    readout = lesson("09").namespace["magnified"].frame(model=model, n=100, theta=theta).readout
    for text, exact in zip(readout.values(), tails, strict=True):
        assert text.endswith(f"(exact {exact:.1%})")
        assert float(text.split("%")[0]) / 100 == pytest.approx(exact, abs=0.007)


def test_risk_of_hodges_estimator(lesson):
    names = lesson("09").namespace
    assert names["hodges_risk"](0, 100)[0] == pytest.approx(0.0185661354630)
    assert names["hodges_risk"](100**-0.25, 100)[0] == pytest.approx(5.5)
    mu, risk = labelled(names["hodges"].frame(n=2000).axes[1], "Hodges")
    worst = np.argmax(risk)
    means = np.random.default_rng(0).normal(mu[worst], 2000**-0.5, 200_000)
    losses = 2000 * (means * (abs(means) > 2000**-0.25) - mu[worst]) ** 2
    assert risk[worst] == pytest.approx(losses.mean(), abs=4 * stats.sem(losses))
    assert 5 < float(pressed(names["hodges"], "Edge of the zone").readout["n · MSE"].split()[0]) < 6
    assert (
        pressed(names["hodges"], "Same truth, n = 2,000")
        .readout["n · MSE"]
        .endswith("(exact 1.00)")
    )


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("magnified", "Exponential, n = 100", "Z < −1.96", "1.9%"),
        ("magnified", "Exponential, n = 100", "Z > 1.96", "3.0%"),
        ("magnified", "Rare event", "Z > 1.96", "5.1%"),
        ("hodges", "Same truth, n = 2,000", "worst case", "27.8"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("09"), explorer, setting, key, number)


def test_worked_example_by_simulation():
    x = stats.powerlaw(3).rvs((20_000, 100), random_state=0)
    assert np.std(-1 / np.log(x).mean(axis=1)) == pytest.approx(0.3, rel=0.04)


def test_geometric_derivation():
    counts, theta = np.arange(200), 0.3
    law = stats.geom(theta, loc=-1)
    score = (stats.geom.logpmf(counts + 1, theta + 1e-7) - law.logpmf(counts)) / 1e-7
    before = r"\frac{1}{\theta^2} + \frac{1}{\theta(1-\theta)} ="
    information = float(shown("09", before, {r"\theta": theta}))
    assert law.pmf(counts) @ score**2 == pytest.approx(information, rel=1e-4)
    assert float(
        shown("09", r"which gives $\hat\theta_n =", {r"\bar X": law.mean()})
    ) == pytest.approx(theta)


def test_no_opening_picture_answers_its_prediction(lesson):
    names = lesson("09").namespace
    assert "limit" not in [line.get_label() for line in names["settling"].frame().axes[0].lines]
    assert 10 ** labelled(names["paths"].frame().axes[1], "at n or later")[0].max() < 100
