"""The quick routes to a maximum or an interval, and the data that must be sent the long way."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import lecturekit as lk
from lecturekit.numerics.solvers import inverse

X = np.array([0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1])
CUT = stats.chi2.ppf(0.95, 1)


def zero(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-14)


@pytest.mark.parametrize("n", [2, 5, 100, 20_000])
def test_normal_intervals_match_their_closed_forms(n):
    x = np.random.default_rng(n).normal(3, 2, n)
    fit, half = lk.fit(lk.Normal(), x), x.std() * np.sqrt(np.expm1(CUT / n))
    assert fit.interval("mu") == approx((x.mean() - half, x.mean() + half), rel=1e-9)
    ratios = -special.lambertw(-np.exp(-1 - CUT / n), [-1, 0]).real
    assert fit.interval("sigma2") == approx(x.var() / ratios, rel=1e-9)


@pytest.mark.parametrize("n", [6, 100, 5000])
@pytest.mark.parametrize(
    ("model", "log_density"),
    [
        (lk.Gamma(), lambda x, alpha, beta: stats.gamma.logpdf(x, alpha, scale=beta)),
        (lk.Logistic(), stats.logistic.logpdf),
        (lk.Cauchy(), stats.cauchy.logpdf),
    ],
    ids=["Gamma", "Logistic", "Cauchy"],
)
def test_each_end_lies_at_the_cut_off_of_scipys_profile(model, log_density, n):
    x = model.sample((4, 0.5), n, rng=n)
    fit = lk.fit(model, x)
    top = np.array([*fit.estimate.values()])
    for name, order in zip(model.free, (1, -1), strict=True):
        for end in fit.interval(name):

            def fall(u, end=end, order=order):
                theta = (end, top[::order][1] * np.exp(u))[::order]
                return 2 * (log_density(x, *top) - log_density(x, *theta)).sum()

            assert optimize.minimize_scalar(fall, (-0.01, 0.01)).fun == approx(CUT, rel=1e-7)


def test_a_flat_cauchy_profile_is_followed_to_its_end():
    # Two tight pairs at ±a leave ℓ level in the scale s up to a. Then it falls by
    # 4 ln((s² + a²) / 2as).
    x = np.array([274.68658422, 273.32609892, 1.15950185, 1.8639180])
    a, k = (x[:2].mean() - x[2:].mean()) / 2, np.exp(CUT / 8)
    assert lk.fit(lk.Cauchy(), x).interval("scale")[1] == approx(a * (k + np.sqrt(k * k - 1)), 1e-4)


def test_a_cauchy_peak_is_called_the_highest_only_if_it_is():
    rng, model = np.random.default_rng(1), lk.Cauchy(scale=1)
    x = rng.normal(0, rng.uniform(0, 2, (300, 1)), (300, 7)).clip(-6, 6)
    x[:, :3] += rng.uniform(0, 6, (300, 1))
    grid = np.linspace(-6, 12, 1801)[:, None, None]
    highest = stats.cauchy.logpdf(x, grid).sum(-1).max(0)
    assert np.all(stats.cauchy.logpdf(x, model.mle(x)[:, None]).sum(-1) >= highest - 1e-12)


@pytest.mark.parametrize(("n", "apart"), [(4, 3), (40, 3), (200, 1)])
def test_a_cauchy_interval_spans_every_value_above_the_cut_off(n, apart):
    rng = np.random.default_rng(n)
    x = rng.normal(0, 0.3, (40, n)) + rng.uniform(0, apart, (40, 1)) * np.resize([-1, 1], n)
    grid = np.linspace(-7, 7, 701)
    heights = -np.log1p((x[:, None] - grid[:, None]) ** 2).sum(-1)
    kept = [grid[row > row.max() - CUT / 2] for row in heights]
    expected = np.array([(values[0], values[-1]) for values in kept])
    assert lk.intervals(lk.Cauchy(scale=1), x) == approx(expected, abs=0.025)


@pytest.mark.parametrize("n", [3, 20, 400])
def test_logistic_locations_are_roots_of_the_score(n):
    x = np.random.default_rng(n).logistic(5, 2, (60, n))
    x[:10, 0] += np.geomspace(10, 1e6, 10)  # outliers, which leave the mean a poor start
    expected = [zero(lambda t, row=row: np.tanh((row - t) / 4).sum(), -50, 50) for row in x]
    assert lk.Logistic(scale=2).mle(x) == approx(expected, abs=1e-10)


@pytest.mark.parametrize("unit", [1e-170, 1, 1e170])
@pytest.mark.parametrize("family", ["Logistic", "Cauchy"])
def test_location_and_scale_follow_the_units(family, unit):
    expected = getattr(stats, family.lower()).fit(X)
    assert getattr(lk, family)().mle(X * unit) / unit == approx(expected, rel=1e-4)


def test_the_laplace_score_interval_inverts_the_sign_test():
    values, counts, grid = np.arange(6.0), [3, 9, 1, 4, 8, 5], np.arange(-0.5, 6)
    x = np.repeat(values, counts)
    kept = grid[np.sign(x - grid[:, None]).sum(1) ** 2 < CUT * len(x)]
    for fit in lk.fit(lk.Laplace(), x), lk.fit(lk.Laplace(scale=3), values, counts):
        assert fit.interval("theta", method="score") == (kept[0] - 0.5, kept[-1] + 0.5)
    assert lk.fit(lk.Laplace(), X[:3]).interval("theta", method="score") == (-np.inf, np.inf)


@pytest.mark.parametrize("model", [lk.Logistic(scale=1), lk.Gamma()], ids=str)
def test_chunks_solved_together_keep_their_own_random_numbers(model):
    together = [lk.simulate(model, model.example, 3000, 701, threads=k)["mle"] for k in (1, 3)]
    apart = lk.simulate(model, model.example, 3000, 701, estimators={"mle": "mle", "sum": np.sum})
    assert np.array_equal(*together)
    assert together[0] == approx(apart["mle"], abs=1e-11)


@pytest.mark.parametrize("unit", [1e-150, 1e-100, 1, 1e100])
@pytest.mark.parametrize("corner", [1.0, 3.0])
def test_a_two_by_two_inverse_in_any_units(unit, corner):
    matrix = np.array([[2, corner], [corner, 3]])
    with np.errstate(all="ignore"):
        inverted, definite = inverse(matrix * unit * unit)
    assert inverted * unit * unit == approx(np.linalg.inv(matrix))
    assert definite == (corner == 1)
