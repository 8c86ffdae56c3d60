"""Searches at a free edge, along a ridge and on long samples, against plainer routes."""

import warnings

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import lecturekit as lk


def heights(family, model, samples):
    estimates = dict(zip(model.free, model.mle(samples).T[..., None], strict=True))
    return family.logpdf(samples, **estimates, **model.fixed).sum(1)


def scipy_heights(family, samples, *start, **fixed):
    with warnings.catch_warnings(action="ignore"):
        held = {f"f{name}": value for name, value in fixed.items()}
        return np.array([family.logpdf(x, *family.fit(x, *start, **held)).sum() for x in samples])


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-7, 0), (1e3, 1e7)])
@pytest.mark.parametrize(
    ("name", "shapes", "fixed"),
    [
        *[(name, [7.0], {}) for name in ("chi", "chi2", "fisk", "gamma", "invweibull", "nakagami")],
        *[(name, [0.5], {}) for name in ("lognorm", "invgauss", "genpareto", "gompertz")],
        *[(name, [2.2], {}) for name in ("pareto", "weibull_min", "lomax", "truncexpon")],
        ("pareto", [2.2], {"b": 2.2}),
        ("truncpareto", [2, 5], {"b": 2, "c": 5}),
        ("foldnorm", [1.0], {"c": 1}),
    ],
    ids=str,
)
def test_a_free_edge_reaches_scipys_maximum_in_any_units(name, shapes, fixed, unit, origin):
    family = getattr(stats, name)
    samples = family.rvs(*shapes, size=(3, 80), random_state=np.random.default_rng(8))
    ours = heights(family, lk.from_scipy(family, **fixed), origin + unit * samples)
    assert np.all(ours + 80 * np.log(unit) >= scipy_heights(family, samples, **fixed) - 1e-5)


def test_a_power_law_of_known_width_starts_at_an_observation():
    samples = stats.pareto.rvs(2.6, 0.1, 0.3, size=(50, 40), random_state=np.random.default_rng(1))
    model = lk.from_scipy(stats.pareto, scale=0.3)
    assert model.mle(samples)[:, 1] == approx(samples.min(1) - 0.3, abs=1e-12)
    assert np.isfinite(heights(stats.pareto, model, samples)).all()


def test_truncation_points_go_to_the_extreme_values():
    assert lk.from_scipy(stats.loguniform, loc=0, scale=1).mle([3, 9, 4]) == approx([3, 9])
    with pytest.raises(lk.NoMaximumError):
        lk.from_scipy(stats.loguniform, loc=0, scale=1).mle([3, 3, 3])


@pytest.mark.parametrize(
    ("name", "fixed", "limit", "x"),
    [
        ("lognorm", {}, stats.norm, -stats.gamma.ppf(np.linspace(0.02, 0.98, 30), 9)),
        ("pareto", {}, stats.expon, np.linspace(1, 2, 30) ** 2),
        ("lomax", {"loc": 0}, stats.expon, np.linspace(0.1, 2, 30)),
        ("burr12", {"loc": 0}, stats.weibull_min, np.linspace(0.1, 2, 30)),
        ("rice", {}, stats.norm, -stats.gamma.ppf(np.linspace(0.02, 0.98, 30), 9)),
        ("t", {}, stats.norm, np.linspace(0.1, 2, 30)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_likelihood_that_rises_to_a_limiting_family_reaches_it(name, fixed, limit, x):
    fit = lk.fit(lk.from_scipy(getattr(stats, name), **fixed), x)
    assert fit.loglik == approx(scipy_heights(limit, [x], **fixed)[0], abs=1e-3)
    assert fit.cautions


def test_a_slight_peak_beside_a_spike_is_found_and_a_bare_spike_is_refused():
    samples = np.random.default_rng(3).gamma(1.3, size=(25, 30))
    estimates, gaps = lk.from_scipy(stats.gamma).mle(samples), np.geomspace(1e-6, 3, 150)
    for x, (_, loc, _) in zip(samples, estimates, strict=True):
        above = x - x.min() + gaps[:, None]
        shapes, scales = lk.Gamma().mle(above).T[..., None]
        rising = np.diff(stats.gamma.logpdf(above, shapes, scale=scales).sum(1)) > 0
        peaks = gaps[1:-1][rising[:-1] & ~rising[1:]]
        assert x.min() - loc == approx(peaks[0] if peaks.size else np.nan, rel=0.1, nan_ok=True)
    assert 3 < np.isnan(estimates[:, 0]).sum() < 22


@pytest.mark.parametrize("digits", [1, 15])
def test_a_long_sample_keeps_its_digits(digits):
    # The reciprocal of an inverse Gamma is a Gamma, whose model needs no differences.
    x = (1 / np.random.default_rng(4).gamma(2.5, 1 / 30, 50_000)).round(digits)
    fit, twin = lk.fit(lk.from_scipy(stats.invgamma, loc=0), x), lk.fit(lk.Gamma(), 1 / x)
    assert fit.estimate["a"] == approx(twin.estimate["alpha"], rel=1e-6)
    assert fit.se["a"] == approx(twin.se["alpha"], rel=1e-5)
    assert fit.interval("a") == approx(twin.interval("alpha"), rel=1e-6)
    assert fit.loglik == approx(stats.invgamma.logpdf(x, **fit.estimate).sum(), abs=1e-7)


def test_a_long_sample_with_a_kink_or_of_counts_is_fitted_exactly():
    def laplace(x, centre):
        return -abs(x - centre)

    rng = np.random.default_rng(5)
    x, counts = rng.laplace(3, size=5001), rng.poisson(4, 5000)
    assert lk.from_log_density(laplace).mle(x) == approx(np.median(x), abs=1e-6)
    fit = lk.fit(lk.from_scipy(stats.poisson), counts)
    assert fit.estimate["mu"] == approx(counts.mean(), rel=1e-7)
    assert fit.loglik == approx(stats.poisson.logpmf(counts, counts.mean()).sum())


def test_information_over_a_wide_grid():
    def gamma(x, a=2):
        return (a - 1) * np.log(x) - x - special.gammaln(a)

    def poisson(x, mu=2):
        return x * np.log(mu) - mu - special.gammaln(x + 1)

    grid, positive = np.geomspace(0.1, 2000, 30), (0, np.inf)
    information = lk.from_log_density(gamma, positive).information(grid)
    assert information == approx(special.polygamma(1, grid), rel=1e-5)
    information = lk.from_log_density(poisson, positive, discrete=True).information(grid)
    assert information == approx(1 / grid, rel=1e-3)


@pytest.mark.parametrize("shape", [0.05, 3, 1e6])
def test_beta_shapes_solve_the_score_equations(shape):
    x = np.random.default_rng(9).beta(shape, 2 + shape, 40)
    a, b = lk.from_scipy(stats.beta, loc=0, scale=1).mle(x)
    expected = special.digamma([a, b]) - special.digamma(a + b)
    assert [np.log(x).mean(), np.log1p(-x).mean()] == approx(expected, rel=1e-5)
