"""Models made from SciPy families and from plain log-densities."""

import math
import warnings

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import gammaln

import lecturekit as lk

load = lk.datasets.load
RIVERS = load("rivers")["miles"].to_numpy(float)
TIMES = load("newcomb")["time"].to_numpy(float)
RAIN = load("precipitation")["inches"].to_numpy(float)
DEATHS = load("horse_kicks")["deaths"].to_numpy()


def gamma(x, alpha, beta):
    return (alpha - 1) * np.log(x) - x / beta - alpha * np.log(beta) - gammaln(alpha)


def normal(x, mu, sigma2):
    return -np.log(sigma2) / 2 - (x - mu) ** 2 / (2 * sigma2)


def poisson(x, theta):
    return x * math.log(theta) - theta - math.lgamma(x + 1)


@pytest.mark.parametrize("unit", [1, 1e-9, 1e9])
@pytest.mark.parametrize(
    ("name", "fixed", "data"),
    [
        *[(name, {"loc": 0}, RIVERS) for name in ("weibull_min", "lognorm", "invgauss", "fisk")],
        *[(name, {"loc": 0}, RIVERS) for name in ("genpareto", "pareto", "nakagami")],
        *[
            (name, {}, RIVERS)
            for name in ("gumbel_r", "genextreme", "expon", "lognorm", "weibull_min")
        ],
        *[(name, {}, TIMES) for name in ("t", "cauchy", "laplace", "norm")],
        *[(name, {}, RAIN) for name in ("skewnorm", "uniform")],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_continuous_families_reach_scipys_maximum_in_any_units(name, fixed, data, unit):
    family = getattr(stats, name)
    with warnings.catch_warnings(action="ignore"):
        theirs = family.fit(data, **{f"f{key}": value for key, value in fixed.items()})
    fit = lk.fit(lk.from_scipy(family, **fixed), data * unit)
    assert fit.loglik + len(data) * np.log(unit) >= family.logpdf(data, *theirs).sum() - 1e-7
    assert fit.loglik == approx(family.logpdf(data * unit, **fit.estimate, **fixed).sum())
    assert bool(fit.cautions) == (name in ("pareto", "expon", "laplace", "uniform"))


@pytest.mark.parametrize(
    ("family", "fixed", "ranges"),
    [
        (stats.poisson, {}, {"mu": (0, 10)}),
        (stats.geom, {"loc": -1}, {"p": (0, 1)}),
        (stats.binom, {"n": 10}, {"p": (0, 1)}),
        (stats.nbinom, {}, {"n": (1, 50), "p": (0, 1)}),
        (stats.zipf, {"loc": -1}, {"a": (1, 10)}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_discrete_families_reach_scipys_maximum(family, fixed, ranges):
    values, counts = np.unique(DEATHS, return_counts=True)
    model = lk.from_scipy(family, **fixed)
    theirs = stats.fit(family, DEATHS, ranges | {k: (v, v) for k, v in fixed.items()})
    assert lk.fit(model, values, counts).loglik >= -theirs.nllf() - 1e-8
    assert lk.simulate(model, model.example, 40, 20).failures["mle"] == 0


TWINS = [
    (lk.from_scipy(stats.gamma, loc=0), lk.Gamma(), RIVERS),
    (lk.from_scipy(stats.logistic), lk.Logistic(), TIMES),
    (lk.from_scipy(stats.cauchy, scale=1), lk.Cauchy(scale=1), [-20, -19.8, -19.6, 0, 9, 18, 30]),
    (lk.from_scipy(stats.poisson), lk.Poisson(), DEATHS),
    (lk.from_log_density(gamma), lk.Gamma(), RIVERS * 1e-9),
    (lk.from_log_density(normal), lk.Normal(), (TIMES + 1e4) * 1e9),
    (lk.from_log_density(poisson, discrete=True), lk.Poisson(), DEATHS[:60]),
]


@pytest.mark.parametrize(("own", "built_in", "data"), TWINS, ids=[str(twin[0]) for twin in TWINS])
def test_an_own_model_agrees_with_its_built_in_twin(own, built_in, data):
    fit, twin = lk.fit(own, data), lk.fit(built_in, data)
    theta, p = twin.likelihood.mle, np.array([0.001, 0.1, 0.45, 0.9, 0.999])
    assert fit.likelihood.mle == approx(theta, rel=1e-6, abs=0)  # numerical derivatives
    assert fit.cautions == ()
    for name, other in zip(own.free, built_in.free, strict=True):
        assert own.bounds(name) == built_in.bounds(other)
        assert fit.se[name] == approx(twin.se[other], rel=1e-5, abs=0)
        assert fit.interval(name) == approx(twin.interval(other), rel=1e-6, abs=0)
    for_one = np.atleast_2d(own.information(theta)), np.atleast_2d(built_in.information(theta))
    assert for_one[0].diagonal() == approx(for_one[1].diagonal(), rel=1e-3, abs=0)
    assert built_in.cdf(own.quantile(p, theta), theta) == approx(
        own.cdf(built_in.quantile(p, theta), theta), abs=2e-5
    )
    assert own.sample(theta, 20, 1) == approx(built_in.sample(theta, 20, 1), rel=1e-3)
    assert lk.newton(fit.likelihood, theta * 1.0001, "scoring", steps=200).converged
    samples = built_in.sample(theta, 9, rng=2, reps=40)
    assert own.mle(samples) == approx(
        built_in.mle(samples), rel=1e-5, abs=1e-6 * abs(np.min(theta))
    )


def test_a_simulation_of_an_own_model_meets_the_exact_result():
    mle = lk.simulate(lk.from_log_density(normal), (5e6, 4), 10, 4000).summary()["mle"]
    assert np.all(abs(mle.bias - [0, -0.4]) < 4 * mle.bias_error)
    assert np.all(abs(mle.variance - [0.4, 2.88]) < 4 * mle.variance_error)


def test_ranges_are_inferred_or_given():
    def coin(x, p):
        return x * np.log(p) + (1 - x) * np.log(1 - p)

    model = lk.from_log_density(coin, support=(0, 1), discrete=True)
    assert model.bounds("p") == (0, 1)
    assert model.information(0.2) == approx(6.25, rel=1e-5)
    assert "end of the range" in " ".join(lk.fit(model, [0] * 9).cautions)
    assert lk.from_log_density(lambda x, a: np.log((a - 1) / x**a), (1, np.inf)).bounds("a")[0] == 1
    held = lk.from_log_density(gamma, bounds={"alpha": (1, 9)}, beta=2)
    assert (held.free, held.bounds("alpha")) == (("alpha",), (1, 9))


def test_a_moving_support_is_not_regular():
    def uniform(x, theta):
        return -math.log(theta) if x <= theta else -math.inf

    for model in lk.from_scipy(stats.uniform, loc=0), lk.from_log_density(uniform, (0, np.inf)):
        assert not model.regular
        assert model.mle([[1, 4, 2], [3, 1, 1]]) == approx([4, 3], rel=1e-9)
        with pytest.raises(lk.ParameterError, match="no Fisher information"):
            model.information(1.0)


@pytest.mark.parametrize("model", [TWINS[0][0], TWINS[1][0], TWINS[4][0], TWINS[5][0]], ids=str)
@pytest.mark.parametrize("value", [0.7, 1e9])
def test_constant_data_have_no_maximum(model, value):
    with pytest.raises(lk.NoMaximumError):
        lk.fit(model, [value] * 4)


def test_a_parameter_that_runs_off_has_an_open_interval_and_a_caution():
    fit = lk.fit(lk.from_scipy(stats.t), RAIN)
    low, high = fit.interval("df")
    assert fit.loglik == approx(lk.fit(lk.Normal(), RAIN).loglik, abs=1e-5)
    assert fit.loglik - stats.t.logpdf(RAIN, *stats.t.fit(RAIN, fdf=low)).sum() == approx(
        1.9207, abs=1e-3
    )
    assert high == np.inf and "end of the range of df" in fit.cautions[0]


def test_score_intervals_and_information_for_a_batch():
    own, built_in = lk.from_scipy(stats.poisson), lk.Poisson()
    samples, grid = [[0, 1, 0], [3, 9, 4], [900, 950, 880]], np.array([[0.1, 5], [5, 1e6]])
    expected = lk.intervals(built_in, samples, method="score")
    assert lk.intervals(own, samples, method="score") == approx(expected, rel=1e-3)
    assert own.information(grid) == approx(1 / grid, rel=1e-3)


@pytest.mark.parametrize("name", ["genextreme", "pearson3", "zipf", "exponnorm"])
def test_a_familys_example_can_be_sampled_fitted_and_summarised(name):
    model = lk.from_scipy(getattr(stats, name))
    fit = lk.fit(model, model.sample(model.example, 300, 1))
    bound = np.atleast_1d(lk.simulate(model, model.example, 300, 2).summary().bound)
    assert np.all(abs(fit.likelihood.mle - np.array([*model.example.values()])) < 4 * bound**0.5)
