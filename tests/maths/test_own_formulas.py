"""Formulas as students write them: no guessed range or support may decide a result."""

import math
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import lecturekit as lk

F, INF = lk.from_log_density, np.inf
CUT = stats.chi2.ppf(0.95, 1) / 2
COUNTS = [3, 5, 4, 2, 6]
NEAR_ZERO = [-1.2, -0.8, -0.5, -0.3, -0.1, 0, 0.2, 0.4, 0.7, 1.5]
PARETO = np.array([1.5, 3, 8, 20, 110])


def tobit(x, mu, s):
    return np.where(x > 0, stats.norm.logpdf(x, mu, s), stats.norm.logcdf(-mu / s))


def weight(x, p):
    return np.log(p * stats.norm.pdf(x, 1) + (1 - p) * stats.norm.pdf(x))


def von_mises(x, mu, kappa):
    return kappa * np.cos(x - mu) - np.log(2 * np.pi * special.i0(kappa))


def guarded(x, mu, s):
    if s <= 0:
        return -INF
    return stats.norm.logpdf(x, mu, s)


@pytest.mark.parametrize(
    ("model", "data", "expected"),
    [
        (F(lambda x, lam: x * np.log(lam) - lam, discrete=True), COUNTS, 4),
        (F(lambda x, lam: x * np.log(lam) - lam), np.multiply(COUNTS, 1000), 4000),
        (F(lambda x, eta: x * eta - np.exp(eta), discrete=True), [0, 1, 0, 0], np.log(0.25)),
        (F(lambda x, a: np.log(a) - a * np.log(x), (1, INF)), PARETO, 1 / np.log(PARETO).mean()),
        (F(tobit, (0, INF)), [0] * 7 + [0.4, 1.1, 2.3], [-0.91949, 1.83975]),
        (F(lambda x, mu: x * mu - mu**2 / 2), [-3, -8], -5.5),
        (F(lambda x, p: x * np.log(p) + (10 - x) * np.log(1 - p), discrete=True), COUNTS, 0.4),
        (F(lambda x, p: np.log(p * (1 - p) ** (x - 1)), discrete=True), COUNTS, 0.25),
        (F(lambda x, s2: -np.log(s2) - x**2 / s2), [30, -40], 1250),
        (F(lambda x, a: np.log(a + 1) + a * np.log(x)), np.exp([-1, -3]), -0.5),
        (F(lambda x, b: -((1 - x / b) ** 2)), [-1, -2], -5 / 3),
        (
            F(lambda x, a, b: np.where((a <= x) & (x <= b), -np.log(b - a), -INF)),
            [-7, -3],
            [-7, -3],
        ),
        (F(partial(guarded, s=2)), [1, 2, 6], 3),
        (F(guarded), [1, 2, 6], [3, np.std([1, 2, 6])]),
        (
            F(lambda x, m: x * math.log(m) - m - math.log(math.factorial(x)), discrete=True),
            COUNTS,
            4,
        ),
        (
            F(lambda x, m: math.log(m**x * math.exp(-m) / math.factorial(x)), discrete=True),
            COUNTS,
            4,
        ),
    ],
)
def test_a_fit_needs_neither_constants_nor_ranges(model, data, expected):
    assert model.mle(data) == approx(expected, rel=1e-5)


def test_a_formula_without_its_constants_has_the_same_interval():
    fit = lk.fit(F(lambda x, lam: x * np.log(lam) - lam, discrete=True), COUNTS)
    assert fit.interval() == approx(-4 * special.lambertw(-np.exp(-1 - CUT / 20), [0, -1]).real)


def test_the_gamma_function_is_not_followed_past_its_pole():
    def gamma(x, a, b):
        return (a - 1) * np.log(x) - x / b - a * np.log(b) - special.gammaln(a)

    x = np.random.default_rng(1).gamma(0.3, 2, 30)
    for model in F(gamma), lk.from_log_likelihood(gamma):
        assert model.mle(x) == approx(np.delete(stats.gamma.fit(x, floc=0), 1), rel=1e-5)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (F(weight), NEAR_ZERO),
        (F(weight), np.add(NEAR_ZERO, 0.25)),  # the estimate is in range, but not its interval
    ],
)
def test_a_density_that_would_go_negative_asks_for_bounds(model, data):
    with pytest.raises(lk.ParameterError, match="bounds="):
        repr(lk.fit(model, data))


def test_a_linear_density_stops_where_it_would_go_negative():
    model = F(lambda x, t: np.log((1 + t * x) / 2), (-1, 1))
    assert model.mle([0.9, 0.8, 0.7, 0.5, -0.3]) == 1


def test_with_bounds_a_weight_stops_at_zero():
    fit = lk.fit(F(weight, bounds={"p": (0, 1)}), NEAR_ZERO)
    assert fit.estimate["p"] == fit.interval()[0] == 0 and "boundary" in fit.cautions[0]


@pytest.mark.parametrize("seed", range(3))
def test_two_exponentials_reach_the_peak_that_em_reaches(seed):
    def two(x, p, a, b):
        return np.log(p / a * np.exp(-x / a) + (1 - p) / b * np.exp(-x / b))

    rng = np.random.default_rng(seed)
    x, (p, a, b) = np.r_[rng.exponential(1, 150), rng.exponential(20, 50)], (0.5, 1, 10)
    for _ in range(300):
        share = p / a * np.exp(-x / a - two(x, p, a, b))
        p, a, b = share.mean(), np.average(x, weights=share), np.average(x, weights=1 - share)
    assert F(two).mle(x).tolist() in (approx([p, a, b], rel=1e-5), approx([1 - p, b, a], rel=1e-5))


@pytest.mark.parametrize("make", [F, lk.from_log_likelihood])
@pytest.mark.parametrize("seed", range(4))
def test_of_two_signs_that_give_one_model_the_positive_is_reported(make, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(-3, 2, 12)
    normal = make(lambda x, mu, sigma: -np.log(sigma**2) / 2 - (x - mu) ** 2 / (2 * sigma**2))
    assert normal.mle(x) == approx([x.mean(), x.std()], rel=1e-5)
    angles = rng.vonmises(2 * seed - 3, 2, 40)
    kappa, mu, _ = stats.vonmises.fit(angles, fscale=1)
    fit = lk.fit(make(von_mises), angles)
    assert fit.estimate["kappa"] == approx(kappa, rel=1e-5)
    assert np.cos(fit.estimate["mu"] - mu) == approx(1) and np.ptp(fit.interval("mu")) < 1


def test_scipys_von_mises_stays_on_the_circle():
    fit = lk.fit(lk.from_scipy(stats.vonmises), np.random.default_rng(0).vonmises(3, 4, 60))
    assert fit.estimate == approx({"kappa": 3.9523, "loc": 3.0122}, abs=1e-4)
    assert 2.8 < fit.interval("loc")[0] < fit.interval("loc")[1] < 3.2


@pytest.mark.parametrize(
    ("model", "theta", "law", "information"),
    [
        (
            F(lambda x, t: np.log(x**2 * np.exp(-x / t) / (2 * t**3))),
            2,
            stats.gamma(3, 0, 2),
            3 / 4,
        ),
        (
            F(lambda x, p: np.log(p) + (x - 1) * np.log(1 - p), discrete=True),
            0.25,
            stats.geom(0.25),
            64 / 3,
        ),
        (
            F(lambda x, p: np.log(p) + x * np.log(1 - p), discrete=True),
            0.25,
            stats.geom(0.25, -1),
            64 / 3,
        ),
        (F(lambda x, p: stats.geom.logpmf(x, p), discrete=True), 0.25, stats.geom(0.25), 64 / 3),
        (F(lambda x, lam: stats.poisson.logpmf(x, lam)), 4, stats.poisson(4), 1 / 4),
        (
            F(lambda x, m: x * math.log(m) - m - math.log(math.factorial(x)), discrete=True),
            4,
            stats.poisson(4),
            1 / 4,
        ),
        (F(lambda x, a: np.log(a) + (a - 1) * np.log(x)), 3, stats.beta(3, 1), 1 / 9),
        (F(lambda x, a: np.log(a) - (a + 1) * np.log(x)), 3, stats.pareto(3), 1 / 9),
        (
            F(lambda x, s: -np.log(s) - x * x / (2 * s * s), (0, INF)),
            2,
            stats.halfnorm(0, 2),
            1 / 2,
        ),
        (F(lambda x, mu: -((x - mu) ** 2) / 2), -40, stats.norm(-40), 1),
    ],
)
def test_draws_come_from_the_density(model, theta, law, information):
    x = model.sample(theta, 20_000, rng=1)
    assert x.mean() == approx(law.mean(), abs=4 * law.std() / 141)
    assert model.cdf(law.median(), theta) == approx(law.cdf(law.median()), abs=1e-4)
    assert model.information(theta) == approx(information, rel=2e-3)
    assert lk.kl(model, theta, theta) == approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (F(lambda x, s: np.log(2 / np.pi) / 2 - np.log(s) - x * x / (2 * s * s)), "support="),
        (F(lambda x, s: -np.log(s) - abs(x) / s), "support="),
        (
            F(lambda x, p: x * np.log(p) + (10 - x) * np.log(1 - p), (0, 10), discrete=True),
            "depends on p",
        ),
        (F(lambda x, lam: x * np.log(lam) - lam, discrete=True), "every term"),
        (F(lambda x, lam: x * np.log(lam) - lam - special.gammaln(x + 1), (0, INF)), "discrete="),
        (F(tobit, (0, INF), s=1), "not a density"),
    ],
)
def test_whatever_needs_a_density_refuses_anything_else(model, cause):
    for use in (
        lambda: model.sample(0.3, 5, 0),
        lambda: lk.simulate(model, 0.3, 5, 5),
        lambda: model.information(0.3),
        lambda: model.cdf(1, 0.3),
        lambda: lk.kl(model, 0.3, 0.5),
        lambda: lk.kl(lk.Bernoulli(), 0.3, 0.5, other=model),
    ):
        with pytest.raises(lk.ParameterError, match=cause):
            use()


def test_a_dropped_constant_is_restored_in_a_divergence():
    model = F(lambda x, mu: -((x - mu) ** 2) / 2)
    assert lk.kl(lk.Normal(sigma2=1), 0, 2, other=model) == approx(2, rel=1e-4)


def test_a_well_separated_mixture_has_the_information_of_its_labels():
    def apart(x, p, a, b):
        return np.log(p * stats.norm.pdf(x, a) + (1 - p) * stats.norm.pdf(x, b))

    information = F(apart, bounds={"p": (0, 1)}).information((0.25, -20, 20))
    assert information.diagonal() == approx([16 / 3, 0.25, 0.75], rel=0.02)


@pytest.mark.parametrize(
    "model",
    [lk.from_scipy(stats.cauchy, scale=1), F(lambda x, t: -np.log1p((x - t) ** 2))],
    ids=str,
)
def test_an_interval_spans_every_peak_above_the_cut_off(model):
    fit = lk.fit(model, [-5.2, -4.9, -4.5, 4.4, 5, 5.5])
    assert fit.interval() == approx((-5.707, 5.788), abs=1e-3)
    assert "several maxima" in fit.cautions[0]


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (lk.from_scipy(stats.uniform), "loc"),
        (lk.from_scipy(stats.uniform), "scale"),
        (lk.from_scipy(stats.expon), "loc"),
        (lk.from_scipy(stats.pareto, loc=0), "scale"),
        (F(lambda x, t: np.where(x <= t, -np.log(t), -INF), (0, INF)), "t"),
        (F(lambda x, t: np.where(x >= t, t - x, -INF)), "t"),
    ],
    ids=str,
)
def test_a_free_edge_has_no_chi_squared_interval(model, name):
    fit = lk.fit(model, PARETO)
    assert "none" in repr(fit) and np.isnan(lk.intervals(model, [PARETO, 2 * PARETO], name)).all()
    for method in "likelihood", "wald", "score":
        with pytest.raises(lk.ParameterError, match="support meets the data"):
            fit.interval(name, method=method)
    with pytest.raises(lk.ParameterError, match="support meets the data"):
        fit.test(**{name: 1})


def test_a_derived_probability_gets_its_profile_interval():
    x = np.arange(1.0, 6)
    fit = lk.fit(lk.Normal(), x)
    for end in fit.derived(lambda mu, sigma2: stats.norm.sf(6, mu, sigma2**0.5)).interval:

        def loss(sd, end=end):
            return -stats.norm.logpdf(x, 6 - sd * stats.norm.isf(end), sd).sum()

        assert fit.loglik + optimize.minimize_scalar(loss, bounds=(0.3, 9)).fun == approx(
            CUT, abs=1e-5
        )
    assert fit.derived(lambda mu: (mu - 3.5) ** 2).interval[0] == approx(0, abs=1e-7)
    assert fit.derived(lambda sigma2: 2 * sigma2).interval == approx(
        2 * np.array(fit.interval("sigma2"))
    )


def test_a_small_fit_says_that_its_level_is_approximate():
    table = repr(lk.fit(lk.Normal(), [1, 2, 3, 4, 5]))
    assert (
        "95% likelihood interval" in table and "At n = 5 the level of 95% is approximate" in table
    )
    assert "approximate" not in repr(lk.fit(lk.Uniform(), [1, 2, 3, 4, 5]))


DOSE = np.arange(5.0)
MISTAKES = {
    "several values for a single x.*from_log_likelihood": lambda x, b: -((x - b * DOSE) ** 2),
    "one value for each x.*from_log_likelihood": lambda x, mu: -np.sum((x - mu) ** 2),
    "any single x.*from_log_likelihood": lambda x, lam: len(x) * np.log(lam) - lam * x.sum(),
    "density's logarithm": lambda x, lam: lam * np.exp(-lam * x),
    "never negative": lambda x, mu, s: stats.norm.pdf(x, mu, s),
    "itself raised AttributeError": lambda x, lam: np.ln(lam) - lam * x,
    "is never": lambda x, p: p**x * (1 - p) ** (1 - x),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_function_of_the_wrong_kind_is_named(message):
    with pytest.raises(lk.ParameterError, match=message):
        F(MISTAKES[message])


@pytest.mark.skipif(not hasattr(stats, "Normal"), reason="needs SciPy 1.15")
def test_scipys_newer_classes_are_named():
    for family in stats.Normal, stats.Normal():
        with pytest.raises(lk.ParameterError, match="newer interface"):
            lk.from_scipy(family)


def test_a_subclass_needs_only_its_ranges_and_its_density():
    class Rayleigh(lk.Model):
        ranges = {"sigma": (0, INF)}  # noqa: RUF012
        support = (0, INF)

        def logpdf(self, x, sigma):
            return np.log(x / sigma**2) - x**2 / (2 * sigma**2)

    fit = lk.fit(Rayleigh(), [3, 4])
    assert (fit.estimate["sigma"], fit.se["sigma"]) == approx((2.5, 2.5 / 8**0.5), rel=1e-5)
    assert lk.simulate(Rayleigh(), 2, 50, 400).summary().bound == approx(4 / 200, rel=1e-3)


def test_a_subclass_with_derivatives_but_no_estimator_is_searched():
    class Normal(lk.Model):
        ranges = {"mu": (-INF, INF), "sigma2": (0, INF)}  # noqa: RUF012
        logpdf, gradient, curvature = lk.Normal.logpdf, lk.Normal.gradient, lk.Normal.curvature

    fit, half = lk.fit(Normal(), PARETO), PARETO.std() * np.sqrt(np.expm1(2 * CUT / 5))
    assert fit.interval("mu") == approx(PARETO.mean() + np.array([-half, half]), rel=1e-5)
    assert fit.likelihood.profile("mu", PARETO.mean() + half) == approx(fit.loglik - CUT)
    assert fit.test(mu=PARETO.mean() + half).p_value == approx(0.05, rel=1e-5)
