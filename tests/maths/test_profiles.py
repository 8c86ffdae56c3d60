"""Interval ends of searched models, against profiles that SciPy's optimiser computes."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import lecturekit as lk

CUT = stats.chi2.ppf(0.95, 1) / 2


def profile(family, x, fit, name, value, *starts):
    """Return the highest of SciPy's maxima with one parameter held."""
    others = [k for k in fit.model.free if k != name]

    def loss(free):
        theta = fit.model.fixed | dict(zip(others, free, strict=True)) | {name: value}
        with np.errstate(all="ignore"):
            return np.nan_to_num(-family.logpdf(x, **theta).sum(), nan=1e9, posinf=1e9)

    options = {"xatol": 1e-7, "fatol": 1e-10}
    starts = starts or [[fit.estimate[k] for k in others]]
    return -min(
        optimize.minimize(loss, start, method="Nelder-Mead", options=options).fun
        for start in starts
    )


@pytest.mark.parametrize(
    ("family", "theta", "fixed", "n"),
    [
        (stats.t, (5, 1, 2), {}, 100),
        (stats.burr, (3, 2, 2), {"loc": 0}, 100),
        (stats.skewnorm, (3, 1, 2), {}, 100),
        (stats.weibull_min, (1.7, -1, 3), {}, 100),
        (stats.genextreme, (-0.1, 1, 2), {}, 1500),
    ],
)
def test_the_ends_of_skewed_intervals_lie_at_the_cut_off(family, theta, fixed, n):
    model = lk.from_scipy(family, **fixed)
    x = model.sample(theta, n, 0)
    fit = lk.fit(model, x)
    for name in model.free:
        for end in fit.interval(name):
            assert fit.loglik - profile(family, x, fit, name, end) == approx(CUT, abs=1e-6)


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_an_interval_is_open_where_a_limiting_family_is_not_rejected(seed):
    x = stats.loggamma.rvs(8, size=60, random_state=seed)
    fit = lk.fit(lk.from_scipy(stats.loggamma), x)
    assert fit.loglik - stats.norm.logpdf(x, x.mean(), x.std()).sum() < CUT  # the limit as c grows
    assert fit.interval("c")[1] == fit.interval("scale")[1] == -fit.interval("loc")[0] == np.inf


def test_an_end_leaves_the_ridge_along_which_the_estimate_ran_off():
    model = lk.from_scipy(stats.genlogistic)
    x = model.sample((2, 0, 1), 100, 102)
    fit = lk.fit(model, x)
    assert fit.estimate["c"] > 1e6
    height = profile(stats.genlogistic, x, fit, "scale", fit.interval("scale")[0], [2, 0])
    assert fit.loglik - height == approx(CUT, abs=1e-6)


@pytest.mark.parametrize("seed", [0, 1])  # with 1, the estimate itself runs off
def test_a_weibull_that_could_be_its_gumbel_limit_has_open_intervals(seed):
    x = stats.gumbel_l.rvs(10 * seed - 20, 2, size=60, random_state=seed)
    limit = stats.gumbel_l.logpdf(x, *stats.gumbel_l.fit(x)).sum()
    fit = lk.fit(lk.from_scipy(stats.weibull_min), x)
    assert fit.loglik - limit < CUT
    assert fit.likelihood.profile("scale", [1e6, 1e8]) == approx(limit, abs=1e-4)
    (_, most_c), (least_loc, most_loc), (least, most) = map(fit.interval, fit.model.free)
    assert (most_c, least_loc, most) == (np.inf, -np.inf, np.inf)
    start = [least / 2, x.mean() - least]
    assert fit.loglik - profile(stats.weibull_min, x, fit, "scale", least, start) == approx(CUT)
    start = [(x.mean() - most_loc) / 2, x.mean() - most_loc]
    assert fit.loglik - profile(stats.weibull_min, x, fit, "loc", most_loc, start) == approx(CUT)


@pytest.mark.parametrize("seed", [2, 3])
def test_a_profile_follows_its_ridge_far_from_the_estimate(seed):
    x = stats.gumbel_l.rvs(10 * seed - 20, 2, size=60, random_state=seed)
    limit = stats.gumbel_l.logpdf(x, *stats.gumbel_l.fit(x)).sum()
    fit = lk.fit(lk.from_scipy(stats.weibull_min), x)
    assert fit.likelihood.profile("scale", [1e6, 1e7, 1e8]) == approx(limit, abs=1e-4)


def test_close_values_of_a_profile_are_not_taken_for_one_problem():
    x = stats.invgamma.rvs(4, size=50, random_state=0)
    fit = lk.fit(lk.from_scipy(stats.invgamma, loc=0), x)
    shapes = fit.estimate["a"] + np.array([0, 0.005, 0.02])
    exact = [stats.invgamma.logpdf(x, a, scale=a / np.mean(1 / x)).sum() for a in shapes]
    assert fit.likelihood.profile("a", shapes) == approx(exact, abs=1e-10, rel=0)
