"""Covariates, censoring, grouped data, mixtures and dependence, against R and closed forms."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats
from scipy.special import expit, gammaln

import lecturekit as lk

R = json.loads(Path(__file__).with_name("beyond-iid.json").read_text(encoding="utf-8"))
CUT = stats.chi2.ppf(0.95, 1) / 2
FLIGHTS, DOCTORS = lk.datasets.load("challenger"), lk.datasets.load("british_doctors")
WAITS = lk.datasets.load("old_faithful")["waiting_minutes"]
TREATED = lk.datasets.load("leukaemia").query("treatment == '6-MP'")
REMISSIONS = stats.CensoredData.right_censored(TREATED["weeks"], TREATED["relapsed"] == 0)


def orings(data, a, b):
    chance = expit(a + b * data["temperature_f"])
    return stats.binom.logpmf(data["damaged"], data["rings"], chance)


def doctors(data, a, b, c):
    rate = np.exp(a + b * data["smoker"] + c * (data["age"] - 60) / 10)
    return stats.poisson.logpmf(data["deaths"], data["person_years"] * rate)


def remissions(data, shape, scale):
    z = data["weeks"] / scale
    return data["relapsed"] * (np.log(shape / scale) + (shape - 1) * np.log(z)) - z**shape


def weibull(x, shape, scale):
    return np.log(shape / scale) + (shape - 1) * np.log(x / scale) - (x / scale) ** shape


def mixture(x, p, mu1, mu2, sd1, sd2):
    return np.log(p * stats.norm.pdf(x, mu1, sd1) + (1 - p) * stats.norm.pdf(x, mu2, sd2))


def logit(data, a, b):
    chance = expit(a + b * data["x"])
    return data["y"] * np.log(chance) + (1 - data["y"]) * np.log(1 - chance)


def stable_logit(data, a, b):
    return data["y"] * (a + b * data["x"]) - np.logaddexp(0, a + b * data["x"])


def scoring(design, y, trials=1):
    """Return a logistic regression's estimates and errors, by weighted least squares."""
    beta = np.zeros(design.shape[1])
    for _ in range(30):
        p = expit(design @ beta)
        information = design.T * (trials * p * (1 - p)) @ design
        beta += np.linalg.solve(information, design.T @ (y - trials * p))
    return beta, np.linalg.inv(information)


def agrees(fit, case):
    names = dict(zip(case["estimate"], fit.model.free, strict=True))
    if fit.estimate.get("p", 0) > 0.5:  # the labels of a mixture's components are arbitrary
        p, mu1, mu2, sd1, sd2 = fit.estimate.values()
        assert [1 - p, mu2, mu1, sd2, sd1] == approx([*case["estimate"].values()], rel=1e-5)
        return
    assert fit.loglik == approx(case["loglik"], abs=1e-5)
    assert fit.aic == approx(case.get("aic", 2 * len(names) - 2 * case["loglik"]), abs=1e-4)
    assert fit.cautions == ()
    for theirs, ours in names.items():
        assert fit.estimate[ours] == approx(case["estimate"][theirs], rel=1e-5)
        if "se" in case:  # R interpolates the ends of its intervals
            assert fit.se[ours] == approx(case["se"][theirs], rel=1e-4)
            assert fit.interval(ours) == approx(case["interval"][theirs], rel=5e-4)


@pytest.mark.parametrize(
    ("case", "model", "data"),
    [
        ("challenger", lk.from_log_likelihood(orings), FLIGHTS),
        ("challenger", lk.from_log_likelihood(lambda d, a, b: orings(d, a, b).sum()), FLIGHTS),
        ("british_doctors", lk.from_log_likelihood(doctors), DOCTORS.to_dict("list")),
        ("leukaemia", lk.from_log_likelihood(remissions), TREATED),
        ("leukaemia", lk.from_scipy(stats.weibull_min, loc=0), REMISSIONS),
        ("leukaemia", lk.from_log_density(weibull), REMISSIONS),
        ("old_faithful", lk.from_log_likelihood(mixture), WAITS),
        ("old_faithful", lk.from_log_likelihood(mixture, bounds={"p": (0, 1)}), WAITS),
        ("old_faithful", lk.from_log_density(mixture), WAITS),
    ],
    ids=lambda value: str(value) if isinstance(value, str | lk.Model) else "",
)
def test_agreement_with_r(case, model, data):
    agrees(lk.fit(model, data), R[case])


@pytest.mark.parametrize("make", [lk.from_log_likelihood, lk.from_log_density])
@pytest.mark.parametrize(
    ("origin", "unit", "n"), [(0, 100, 1000), (5, 1, 300), (30, 7, 100), (5, 0.01, 200)]
)
def test_a_mixture_needs_no_start_and_no_bounds(make, origin, unit, n):
    rng = np.random.default_rng(n)
    z = np.where(rng.random(n) < 0.3, rng.normal(0, 1, n), rng.normal(4, 1.4, n))
    share = (z < 2).astype(float)
    for _ in range(300):  # EM, from the nearly true labels
        means = [np.average(z, weights=w) for w in (share, 1 - share)]
        sds = [np.sqrt(np.cov(z, aweights=w, ddof=0)) for w in (share, 1 - share)]
        terms = mixture(z, share.mean(), *means, *sds)
        share = share.mean() * stats.norm.pdf(z, means[0], sds[0]) / np.exp(terms)
    fit = lk.fit(make(mixture), unit * (origin + z))
    assert fit.loglik + n * np.log(unit) == approx(terms.sum(), abs=1e-4)
    assert fit.model.bounds("p") == (0, 1)


def test_a_weight_in_a_mean_is_not_a_mixtures():
    def decay(data, w, fast, slow):
        mean = w * np.exp(-fast * data["t"]) + (1 - w) * np.exp(-slow * data["t"])
        return -(((data["y"] - mean) / 0.001) ** 2) / 2

    t = np.linspace(0, 6, 30)
    data = {"t": t, "y": -0.5 * np.exp(-3 * t) + 1.5 * np.exp(-0.5 * t)}
    fit = lk.fit(lk.from_log_likelihood(decay), data)
    assert fit.loglik == approx(0, abs=1e-6) and abs(fit.estimate["w"] - 0.5) == approx(1, rel=1e-4)


def test_a_mixtures_intervals_keep_their_labels():
    fit = lk.fit(lk.from_log_likelihood(mixture), WAITS)
    for name in fit.model.free:
        assert fit.interval(name) == approx(fit.interval(name, method="wald"), rel=0.03)


@pytest.mark.parametrize("function", [logit, stable_logit])
@pytest.mark.parametrize(
    ("origin", "unit"), [(0, 1), (2000, 5), (5e4, 2e4), (1.7e9, 1e5), (0, 1e-6)]
)
def test_a_regression_needs_no_centring(function, origin, unit):
    rng = np.random.default_rng(1)
    z = rng.normal(size=200)
    y = (rng.random(200) < expit(0.4 + 1.2 * z)).astype(int)
    (a, b), covariance = scoring(np.column_stack([np.ones(200), z]), y)
    fit = lk.fit(lk.from_log_likelihood(function), {"x": origin + unit * z, "y": y})
    assert fit.estimate == approx({"a": a - b * origin / unit, "b": b / unit}, rel=1e-5)
    assert fit.se["b"] == approx(covariance[1, 1] ** 0.5 / unit, rel=1e-4)
    centred = lk.fit(lk.from_log_likelihood(function), {"x": z, "y": y})
    far = stats.chi2.sf(2 * (centred.loglik - centred.likelihood.profile("b", 2)), 1)
    assert fit.test(b=2 / unit).p_value == approx(far, rel=1e-4) and far > 1e-5
    assert np.multiply(fit.interval("b"), unit) == approx(centred.interval("b"), rel=1e-5)


def test_a_quadratic_in_calendar_years():
    def trend(data, a, b, c, sd):
        return stats.norm.logpdf(data["y"], a + b * data["t"] + c * data["t"] ** 2, sd)

    t = np.arange(1990, 2030)
    y = 0.02 * (t - 2005) ** 2 + np.random.default_rng(2).normal(size=40)
    fit = lk.fit(lk.from_log_likelihood(trend), pd.DataFrame({"t": t, "y": y}))
    c, b, a = np.polyfit(t, y, 2)
    assert [*fit.estimate.values()][:3] == approx([a, b, c], rel=1e-5)
    assert fit.estimate["sd"] == approx(np.std(y - np.polyval([c, b, a], t)), rel=1e-5)


@pytest.mark.parametrize("function", [logit, stable_logit])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1]),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]),
        ([-3, -2, -1, 1, 2, 3], [1, 1, 1, 0, 0, 0]),
        ([2001, 2005, 2008, 2009, 2015], [1, 1, 1, 0, 0]),
        ([0, 0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 1, 1, 1]),
        ([1, 2, 3, 4], [1, 1, 1, 1]),
    ],
    ids=str,
)
def test_separation_is_named(function, x, y):
    with pytest.raises(lk.NoMaximumError, match="separation"):
        lk.fit(lk.from_log_likelihood(function), {"x": x, "y": y})


@pytest.mark.parametrize("furthest", [101, 5000])
def test_separation_is_named_when_the_formula_overflows_first(furthest):
    def naive(data, a, b):
        return data["y"] * (a + b * data["x"]) - np.log(1 + np.exp(a + b * data["x"]))

    x = np.r_[1:101, furthest]
    with pytest.raises(lk.NoMaximumError, match="separation"):
        lk.fit(lk.from_log_likelihood(naive), {"x": x, "y": x > 50})


def test_counts_weight_the_terms():
    fit = lk.fit(
        lk.from_log_likelihood(lambda x, m: stats.poisson.logpmf(x, m)), [0, 1, 9, 2], [5, 3, 0, 2]
    )
    x = np.repeat([0, 1, 2], [5, 3, 2])
    assert (fit.likelihood.n, fit.estimate["m"]) == approx((10, 0.7), rel=1e-5)
    assert fit.sandwich_se()["m"] == approx(x.std() / 10**0.5, rel=1e-4)
    assert fit.bootstrap_se(400)["m"] == approx(x.std() / 10**0.5, rel=0.1)


def test_nearly_separated_data_have_their_maximum():
    x, y = np.arange(1.0, 21), np.r_[[0] * 9, 1, 0, [1] * 9]
    fit = lk.fit(lk.from_log_likelihood(logit), {"x": x, "y": y})
    assert fit.likelihood.mle == approx(scoring(np.column_stack([x**0, x]), y)[0], rel=1e-5)


def test_collinear_covariates_are_named():
    def twice(data, a, b, c):
        return stable_logit({"x": data["temperature_f"], "y": data["damaged"] > 0}, a, b + 2 * c)

    with pytest.raises(lk.NoMaximumError, match="collinear"):
        lk.fit(lk.from_log_likelihood(twice), FLIGHTS)


def test_the_tests_and_errors_of_a_logistic_regression():
    fit = lk.fit(lk.from_log_likelihood(orings), FLIGHTS)
    x, y = FLIGHTS["temperature_f"].to_numpy(), FLIGHTS["damaged"].to_numpy()
    design, p = np.column_stack([x**0, x]), y.mean() / 6
    beta, covariance = scoring(design, y, 6)
    assert fit.test(b=0).statistic == approx(2 * (fit.loglik - stats.binom.logpmf(y, 6, p).sum()))
    assert fit.test("wald", b=0).statistic == approx(beta[1] ** 2 / covariance[1, 1], rel=1e-4)
    armitage = (y @ (x - x.mean())) ** 2 / (6 * p * (1 - p) * 23 * x.var())
    assert fit.test("score", b=0).statistic == approx(armitage, rel=1e-4)
    influence = design * (y - 6 * expit(design @ beta))[:, None] @ covariance
    assert [*fit.sandwich_se().values()] == approx(np.sqrt((influence**2).sum(0)), rel=1e-4)
    trace = lk.newton(fit.likelihood, (0, 0))
    assert trace.converged and trace.theta[-1] == approx(beta, rel=1e-5)
    with pytest.raises(lk.ParameterError, match="no expected information"):
        lk.newton(fit.likelihood, (0, 0), "scoring")


def test_the_interval_of_a_predicted_probability_is_the_intercepts_after_centring():
    fit = lk.fit(lk.from_log_likelihood(orings), FLIGHTS)
    centred = lk.fit(fit.model, FLIGHTS.assign(temperature_f=FLIGHTS["temperature_f"] - 31))
    chance = fit.derived(lambda a, b: expit(a + 31 * b))
    assert chance.interval == approx(expit(centred.interval("a")), rel=1e-5)
    assert chance.se == approx(chance.estimate * (1 - chance.estimate) * centred.se["a"], rel=1e-4)


def test_an_autoregression_with_its_sampler():
    def ar(x, phi, sd):
        return stats.norm.logpdf(x[1:], phi * x[:-1], sd)

    def sampler(rng, n, phi, sd):
        x = rng.normal(0, sd, n)
        for t in range(1, n):
            x[t] += phi * x[t - 1]
        return x

    def slope(x):
        return x[1:] @ x[:-1] / (x[:-1] @ x[:-1])

    model = lk.from_log_likelihood(ar, sampler=sampler)
    x = model.sample((-0.6, 2), 300, rng=3)
    fit = lk.fit(model, x)
    assert fit.estimate["phi"] == approx(slope(x), rel=1e-6)
    assert fit.bootstrap_se(200)["phi"] == approx(fit.sandwich_se()["phi"], rel=0.15)
    sim = lk.simulate(model, (0.5, 1), 40, 60, estimators={"mle": "mle", "slope": slope})
    assert sim["mle"][:, 0] == approx(sim["slope"], abs=1e-6)
    assert sim.summary().bound is None and "mle: phi" in repr(sim)
    low, high = lk.intervals(model, model.sample((0.5, 1), 40, 1, reps=3), "phi").T
    assert (low < high).all()


def test_a_simulation_counts_separated_samples_as_failures():
    def sampler(rng, n, a, b):
        x = np.linspace(-1, 1, n)
        return pd.DataFrame({"x": x, "y": (rng.random(n) < expit(a + b * x)).astype(int)})

    estimators = {"mle": "mle", "changes": lambda data: np.abs(np.diff(data["y"])).sum()}
    model = lk.from_log_likelihood(stable_logit, sampler=sampler)
    sim = lk.simulate(model, (0, 3), 8, 40, estimators=estimators)
    assert np.array_equal(np.isnan(sim["mle"][:, 0]), sim["changes"] <= 1)
    assert sim.failures["mle"] > 3


def test_grouped_data_are_the_same_by_formula_and_as_censored():
    def grouped(data, mu, sigma2):
        return data["counts"] * np.log(np.diff(stats.norm.cdf(data["edges"], mu, np.sqrt(sigma2))))

    edges, counts = np.array([-np.inf, 160, 170, 180, np.inf]), [7, 30, 41, 12]
    fit = lk.fit(lk.from_log_likelihood(grouped), {"edges": edges, "counts": counts})
    censored = stats.CensoredData.interval_censored(
        *(e.repeat(counts) for e in (edges[:-1], edges[1:]))
    )
    twin, (mu, sd) = lk.fit(lk.Normal(), censored), stats.norm.fit(censored)
    assert fit.estimate == approx({"mu": mu, "sigma2": sd**2}, rel=1e-4)
    assert twin.estimate == approx(fit.estimate, rel=1e-6) and twin.likelihood.n == 90
    assert twin.interval("sigma2") == approx(fit.interval("sigma2"), rel=1e-6)


@pytest.mark.parametrize("unit", [1, 1e-9, 1e9])
def test_censored_exponential_times_have_a_closed_form(unit):
    weeks, relapsed = TREATED["weeks"].to_numpy() * unit, TREATED["relapsed"].to_numpy()
    fit = lk.fit(lk.Exponential(), stats.CensoredData.right_censored(weeks, relapsed == 0))
    theta = weeks.sum() / 9
    assert (fit.estimate["theta"], fit.se["theta"]) == approx((theta, theta / 3), rel=1e-5, abs=0)
    scores = (weeks / theta - relapsed) / theta
    assert fit.sandwich_se()["theta"] == approx(theta**2 / 9 * np.hypot.reduce(scores), rel=1e-4)
    assert fit.model == lk.Exponential() and lk.newton(fit.likelihood, theta / 2).converged


@pytest.mark.parametrize(
    ("model", "family", "fixed"),
    [
        (lk.Normal(), stats.norm, {}),
        (lk.Gamma(), stats.gamma, {"floc": 0}),
        (lk.Logistic(), stats.logistic, {}),
        (lk.Cauchy(), stats.cauchy, {}),
        (lk.from_scipy(stats.lognorm, loc=0), stats.lognorm, {"floc": 0}),
    ],
    ids=lambda value: value.name if hasattr(value, "name") else "",
)
def test_every_kind_of_censoring_at_once(model, family, fixed):
    seen, left, right, within = [1.1, 2.3, 2.9, 4.2, 3.3], [1.0], [5, 3.1], [[2, 4], [0.5, 3]]
    data = stats.CensoredData(seen, left=left, right=right, interval=within)
    best = family(*family.fit(data, **fixed))
    height = best.logpdf(seen).sum() + best.logcdf(left).sum() + best.logsf(right).sum()
    height += np.log(np.diff(best.cdf(within))).sum()
    fit = lk.fit(model, data)
    assert fit.loglik == approx(height, abs=1e-5)
    assert fit.test("score", **fit.estimate).statistic == approx(0, abs=1e-8)


def test_the_bootstrap_resamples_censored_times_with_their_status():
    rng = np.random.default_rng(4)
    times = rng.exponential(2, 120)
    data = stats.CensoredData.right_censored(times.clip(0, 3), times > 3)
    resamples = rng.choice(times, (4000, 120))
    expected = (resamples.clip(0, 3).sum(1) / (resamples <= 3).sum(1)).std()
    assert lk.fit(lk.Exponential(), data).bootstrap_se(500)["theta"] == approx(expected, rel=0.1)


def test_a_total_written_with_math_and_guards():
    def total(x, k, mu):
        if k <= 0 or mu <= 0:
            return -math.inf
        return sum(stats.nbinom.logpmf(x, k, k / (k + mu))) + 0 * math.log(mu)

    def terms(x, k, mu):
        return gammaln(x + k) - gammaln(k) + k * np.log(k / (k + mu)) + x * np.log(mu / (k + mu))

    x = np.random.default_rng(5).negative_binomial(2, 0.3, 80)
    best = optimize.fminbound(lambda k: -total(x, k, x.mean()), 1, 9, xtol=1e-9)
    for function in total, terms:
        fit = lk.fit(lk.from_log_likelihood(function), x)
        assert fit.estimate == approx({"k": best, "mu": x.mean()}, rel=1e-5)
    with pytest.raises(lk.ParameterError, match="term for each observation"):
        lk.fit(lk.from_log_likelihood(total), x).sandwich_se()


def test_symmetric_data_do_not_pass_for_a_symmetric_model():
    fit = lk.fit(lk.from_log_likelihood(lambda x, mu: -np.sum((x - mu) ** 2) / 2), [-1, 0, 1])
    assert fit.interval() == approx(stats.norm.interval(0.95, 0, 3**-0.5), rel=1e-6)
    cauchy = lk.from_log_likelihood(lambda x, theta: -np.log1p((x - theta) ** 2).sum())
    assert lk.fit(cauchy, [-4, 4]).interval() == approx((-5.857438, 5.857438))


def test_comparing_nested_fits():
    fit = lk.fit(lk.from_log_likelihood(orings), FLIGHTS)
    flat = stats.binom.logpmf(FLIGHTS["damaged"], 6, FLIGHTS["damaged"].mean() / 6).sum()
    for model in fit.model.fix(b=0), lk.from_log_likelihood(lambda data, a: orings(data, a, 0)):
        smaller = lk.fit(model, FLIGHTS)
        for result in lk.compare(fit, smaller), lk.compare(smaller, fit):
            assert result.test.p_value == approx(stats.chi2.sf(2 * (fit.loglik - flat), 1))
            assert "b = 0" in repr(result) and f"{2 - 2 * flat:.2f}" in repr(result)
    larger = lk.fit(lk.from_scipy(stats.weibull_min, loc=0), REMISSIONS)
    assert lk.compare(larger, lk.fit(lk.Exponential(), REMISSIONS)).test.null == "c = 1"


def test_fits_that_are_not_nested_get_no_test():
    normal = lk.fit(lk.Normal(), WAITS)
    assert lk.compare(normal, lk.fit(lk.Exponential(), WAITS)).test is None
    assert lk.compare(normal, lk.fit(lk.Gamma(), WAITS)).test is None
    one = lk.fit(lk.from_log_likelihood(lambda x, mu, sd: stats.norm.logpdf(x, mu, sd)), WAITS)
    assert lk.compare(one, lk.fit(lk.from_log_likelihood(mixture), WAITS)).test is None


def fitted(function, data=FLIGHTS):
    return lk.fit(lk.from_log_likelihood(function), data)


MISTAKES = {
    "sampler=": lambda: lk.simulate(lk.from_log_likelihood(orings), (5, -0.1), 20),
    "minus its logarithm": lambda: fitted(lambda data, a, b: -orings(data, a, b).sum()),
    "never negative": lambda: fitted(lambda data, a, b: np.exp(orings(data, a, b))),
    "'rings' must have no missing": lambda: fitted(orings, FLIGHTS.assign(rings=[None] + [6] * 22)),
    "`return` missing": lambda: fitted(lambda data, a: None),
    "empty": lambda: fitted(orings, FLIGHTS[:0]),
    "shape \\(23, 23\\)": lambda: fitted(
        lambda d, a: -((d["damaged"][:, None] - a * d["rings"]) ** 2)
    ),
    "not finite": lambda: fitted(orings, FLIGHTS.assign(damaged=7)),
    "different data": lambda: lk.compare(
        fitted(orings), fitted(orings, FLIGHTS[::-1].assign(rings=7))
    ),
    "to different data": lambda: lk.compare(
        lk.fit(lk.Normal(), WAITS), lk.fit(lk.Normal(), WAITS**0.5)
    ),
    "two or more": lambda: lk.compare(lk.Normal(), lk.Gamma()),
    "leaves out a constant": lambda: lk.compare(
        lk.fit(lk.Gamma(), WAITS),
        lk.fit(lk.from_log_density(lambda x, m, s: -np.log(s) - (x - m) ** 2 / s**2 / 2), WAITS),
    ),
    "is discrete": lambda: lk.compare(lk.fit(lk.Poisson(), WAITS), lk.fit(lk.Normal(), WAITS)),
    "same side": lambda: lk.fit(lk.Exponential(), stats.CensoredData(right=[3, 4])),
    "found -2": lambda: lk.fit(lk.Exponential(), stats.CensoredData([1], left=[-2])),
    "no distribution function": lambda: lk.fit(lk.NormalTrend(), REMISSIONS),
    "came to be censored": lambda: lk.Likelihood(lk.Exponential(), REMISSIONS).expected_information(
        1
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_mistakes_are_named(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()


def test_a_missing_column_is_named_and_an_unused_one_may_have_gaps():
    with pytest.raises(KeyError, match="'x' is not one of flight"):
        fitted(logit)
    assert fitted(orings, FLIGHTS.assign(notes=None)).loglik == approx(R["challenger"]["loglik"])
