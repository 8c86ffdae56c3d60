"""The short cuts to a maximum or an interval's end, against slower and plainer routes."""

import warnings
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import lecturekit as lk

RIVERS = lk.datasets.load("rivers")["miles"].to_numpy(float)
FAMILIES = (
    "beta cauchy chi chi2 erlang expon fisk gamma gumbel_l gumbel_r halfcauchy halflogistic "
    "halfnorm invgauss invweibull laplace logistic lognorm nakagami norm pareto powerlaw rayleigh "
    "uniform weibull_min"
)


def scipy_height(family, x, **fixed):
    with warnings.catch_warnings(action="ignore"):
        return family.logpdf(x, *family.fit(x, **{f"f{k}": v for k, v in fixed.items()})).sum()


@pytest.mark.filterwarnings("ignore:The shape parameter of the erlang")
@pytest.mark.parametrize("name", FAMILIES.split())
def test_each_estimator_reaches_scipys_maximum_with_any_parameters_held(name):
    family, counts = getattr(stats, name), np.arange(14) % 3
    names = lk.from_scipy(family).parameters
    truth = dict(zip(names, [*[1.7, 2.4][: len(names) - 2], -1.0, 3.0], strict=True))
    x = family.rvs(**truth, size=14, random_state=np.random.default_rng(3))
    for held in (held for k in range(len(names)) for held in combinations(names, k)):
        if len(names) > 2 and not ("loc" in held and (name != "beta" or "scale" in held)):
            continue
        fixed = {key: truth[key] for key in held}
        fit = lk.fit(lk.from_scipy(family, **fixed), x, counts)
        height = family.logpdf(x.repeat(counts), **fit.estimate, **fixed).sum()
        assert height >= scipy_height(family, x.repeat(counts), **fixed) - 1e-9
        batch = fit.model.mle([x, x.repeat(counts)[[*range(13), 0]], x[::-1]])
        assert batch[0] == approx(batch[2], rel=1e-6)


@pytest.mark.parametrize(
    ("model", "family", "x"),
    [
        (lk.Logistic(), stats.logistic, RIVERS),
        (lk.Logistic(), stats.logistic, np.array([0.3, 1.0, 7.0])),
        (lk.Cauchy(), stats.cauchy, RIVERS[:40]),
        (lk.Cauchy(), stats.cauchy, np.array([-9.3, -9.1, -8.8, -8.7, 0.2, 7.0, 7.1, 7.15, 7.4])),
        (lk.from_scipy(stats.gumbel_r), stats.gumbel_r, RIVERS),
    ],
    ids=["logistic", "three values", "cauchy", "two clusters", "gumbel"],
)
def test_interval_ends_lie_on_the_profile_cut_off(model, family, x):
    fit = lk.fit(model, x)
    location, scale = model.free

    def highest(loglik, grid):
        i = np.argmax([loglik(value) for value in grid])
        bracket = tuple(grid[i - 1 : i + 2])
        return -optimize.minimize_scalar(lambda value: -loglik(value), bracket).fun

    places, scales = np.linspace(x.min() - 1, x.max(), 300), np.ptp(x) * np.geomspace(1e-3, 30, 60)
    heights = [
        highest(lambda s, end=end: family.logpdf(x, end, s).sum(), scales)
        for end in fit.interval(location)
    ] + [
        highest(lambda t, end=end: family.logpdf(x, t, end).sum(), places)
        for end in fit.interval(scale)
    ]
    assert fit.loglik - np.array(heights) == approx(stats.chi2.ppf(0.95, 1) / 2, abs=1e-7)


def test_a_generalised_gamma_finds_its_negative_power():
    fit = lk.fit(lk.from_scipy(stats.gengamma, loc=0), RIVERS)
    assert fit.loglik > scipy_height(stats.invweibull, RIVERS, loc=0)  # the case a = 1, c < 0
    assert fit.cautions == ()


def test_a_search_that_cannot_confirm_its_maximum_says_so():
    fit = lk.fit(lk.from_scipy(stats.triang), RIVERS)
    assert fit.loglik >= scipy_height(stats.triang, RIVERS) - 1e-7
    assert "could not confirm" in fit.cautions[-1]


def test_a_long_sample_and_a_mixed_batch_are_searched_as_well_as_one_short_sample():
    def gamma(x, a, scale):
        return stats.gamma.logpdf(x, a, scale=scale)

    model, rng = lk.from_log_density(gamma, support=(0, np.inf)), np.random.default_rng(4)
    x = rng.gamma(3, 2, 5000)
    assert model.mle(x) == approx(np.delete(stats.gamma.fit(x, floc=0), 1), rel=1e-6)
    batch = rng.gamma(10 ** rng.uniform(-1, 3, (30, 1)), 10 ** rng.uniform(-9, 9, (30, 1)), (30, 9))
    expected = [np.delete(stats.gamma.fit(x, floc=0), 1) for x in batch]
    assert model.mle(batch) == approx(np.array(expected), rel=1e-4, abs=0)


def test_the_highest_of_many_cauchy_peaks():
    x = np.random.default_rng(5).normal(0, 1e5, 600)
    grid = (x[:, None] + np.linspace(-1, 1, 5)).ravel()
    best = stats.cauchy.logpdf(x, grid[:, None]).sum(1).max()
    assert lk.fit(lk.Cauchy(scale=1), x).loglik >= best


def test_a_cauchy_peak_narrower_than_the_spacing_of_floats():
    x = 1e17 + 1e9 * np.random.default_rng(6).standard_cauchy((20, 7))
    heights = stats.cauchy.logpdf(x[:, None], x[..., None]).sum(-1)
    assert np.array_equal(lk.Cauchy(scale=1).mle(x), x[np.arange(20), heights.argmax(1)])


@pytest.mark.parametrize("shape", [50, 3000])
def test_numerical_standard_errors_on_a_narrow_ridge(shape):
    x = np.random.default_rng(7).gamma(shape, 2, 20)
    fit = lk.fit(lk.from_scipy(stats.gamma, loc=0), x)
    a = fit.estimate["a"]
    assert fit.se["a"] == approx((20 * (special.polygamma(1, a) - 1 / a)) ** -0.5, rel=3e-3)
