"""Lesson 5's matrices and distributions, checked a second way, and what its explorers draw."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import optimize, special, stats

n, v, alpha, beta, mean, scatter = sp.symbols("n v alpha beta mean scatter", positive=True)
mu, mean_log = sp.symbols("mu mean_log", real=True)
GAMMA = n * ((alpha - 1) * mean_log - mean / beta - alpha * sp.log(beta) - sp.loggamma(alpha))


def test_normal_score_and_information():
    loglik = -n / 2 * sp.log(v) - n * (scatter + (mean - mu) ** 2) / (2 * v)
    top = {mu: mean, v: scatter}
    assert [sp.simplify(loglik.diff(name).subs(top)) for name in (mu, v)] == [0, 0]
    observed = -sp.hessian(loglik, (mu, v))
    names = {rf"\sigma^{2 * power}": v**power for power in (1, 2, 3)}
    names[r"\sum (x_k - \mu)"] = n * (mean - mu)
    names[r"\sum (x_k - \mu)^2"] = n * (scatter + (mean - mu) ** 2)
    printed = shown("05", r"J_n(\theta) =", names, nth=1)
    assert sp.simplify(observed - printed).is_zero_matrix
    assert sp.simplify(observed.subs(top)) == sp.diag(n / scatter, n / (2 * scatter**2))


def test_gamma_information_and_orthogonal_parameters():
    information = -sp.hessian(GAMMA, (alpha, beta)).subs(mean, alpha * beta)
    printed = shown("05", r"I_n(\alpha, \beta) =")
    assert sp.simplify(information - printed).is_zero_matrix
    by_mean = -sp.hessian(GAMMA.subs(beta, v / alpha), (alpha, v)).subs(mean, v)
    printed = n * sp.diag(sp.polygamma(1, alpha) - 1 / alpha, alpha / v**2)
    assert sp.simplify(by_mean - printed).is_zero_matrix


def test_price_of_a_nuisance_parameter():
    a, b, c, d = sp.symbols("a b c d")
    matrix, factor = sp.Matrix([[a, b], [b, c]]), 1 - b**2 / (a * c)
    names = {"I_{11}": a, "I_{12}": b, "I_{22}": c}
    names[r"\rho"] = shown("05", r"\qquad \rho =", names)
    for side in (0, 1):
        bound = shown("05", r"\operatorname{Var}_\theta(T_1) \ge", names, side=side)
        assert same(matrix.inv()[0, 0], bound)
    form = a + 2 * b * d + c * d**2
    assert sp.simplify(form.subs(d, sp.solve(form.diff(d), d)[0]) - a * factor) == 0


def test_law_of_the_normal_estimators_from_raw_samples():
    x = np.random.default_rng(0).normal(3, 2, (100_000, 5))
    variances = x.var(axis=1)
    df = int(shown("05", r"\frac{n \hat\sigma^2}{\sigma^{*2}} \sim \chi^2", {"n": 5}))
    assert stats.kstest(5 * variances / 4, stats.chi2(df).cdf).pvalue > 0.01
    assert abs(np.corrcoef(abs(x.mean(axis=1) - 3), variances)[0, 1]) < 0.01
    assert variances.var() == pytest.approx(2 * 4 / 25 * 16, rel=0.03)
    errors = {c: np.mean((5 * variances / c - 4) ** 2) for c in range(3, 9)}
    assert min(errors, key=errors.get) == 6


def test_contours_lie_at_their_heights(lesson):
    names = lesson("05").namespace
    hill, x = names["hill"], names["speed"][:10]
    means, variances = labelled(hill.frame(n=10, show=True).axes[0], "R = 0.5 and 0.1")
    drawn = np.isfinite(means)
    heights = stats.norm.logpdf(x[:, None], means[drawn], np.sqrt(variances[drawn])).sum(axis=0)
    top = stats.norm.logpdf(x, x.mean(), x.std()).sum()
    assert set(np.exp(heights - top).round(6)) == {0.1, 0.5}
    for name, height in (("Ten, variance halved", "0.216"), ("Ten, variance × 1.5", "0.697")):
        readout = pressed(hill, name).readout
        assert (readout["R at the dot"], readout["quadratic approximation"]) == (height, "0.535")


def test_clouds_and_their_ellipses(lesson):
    normal, gamma = (lesson("05").namespace[name] for name in ("normal_cloud", "gamma_cloud"))
    frame = pressed(normal, "Five measurements")
    assert frame.readout["exact share"] == f"{stats.chi2.cdf(5, 4):.3f}" == "0.713"
    grid, density = labelled(frame.axes[1], "exact")
    assert density == pytest.approx(stats.chi2.pdf(grid, 4, scale=1 / 5))

    frame = pressed(gamma, "400 observations")
    shape, scale = labelled(frame.axes[0], "ellipse of the bound")
    steps = np.array([5 * (shape - 1), scale - 1])
    information = 400 * np.array([[special.polygamma(1, 5), 1], [1, 5]])
    assert np.sum(steps * (information @ steps), axis=0) == pytest.approx(stats.chi2.ppf(0.9, 2))
    inside = frame.readout["inside the ellipse (limit 0.90)"]
    assert float(inside.split()[0]) == pytest.approx(0.9, abs=0.03)
    too_large = pressed(gamma, "Ten observations").readout["mean of α̂ / α*"]
    assert float(too_large.split()[0]) == pytest.approx(1.4, abs=0.05)


def test_profile_is_the_best_over_the_scale(lesson):
    names = lesson("05").namespace
    rain, skyline = names["rain"], names["skyline"]

    def best(shape):
        return -optimize.minimize_scalar(
            lambda scale: -stats.gamma.logpdf(rain, shape, scale=scale).sum(), bounds=(1, 40)
        ).fun

    shapes, heights = labelled(pressed(skyline, "Add the profile").axes[1], "profile")
    expected = np.exp([best(shape) - best(4.71708) for shape in shapes[::150]])
    assert heights[::150] == pytest.approx(expected, rel=1e-6)
    for name in ("Add the profile", "30 cities"):
        assert float(pressed(skyline, name).readout["ratio"]) == pytest.approx(3, abs=0.3)
    assert stats.skew(rain) < 0


def test_the_trigamma_series_exceeds_its_integral():
    for shape in (0.1, 1, 30):
        series = np.sum(1 / (shape + np.arange(10**6)) ** 2) + 1e-6
        assert series == pytest.approx(special.polygamma(1, shape))
        assert series > 1 / shape


def test_worked_example_and_derivation():
    a, b = sp.symbols("theta_1 theta_2", positive=True)
    jar = sp.hessian(a**2 / 2 + (a + b) ** 2 / 2, (a, b))
    assert (jar, jar.inv()) == (shown("05", "$$I_n ="), shown("05", r"\qquad I_n^{-1} ="))
    chances = [a, b, 1 - a - b]
    scores = [sp.Matrix([sp.log(p)]).jacobian([a, b]) for p in chances]
    information = n * sum((p * s.T * s for p, s in zip(chances, scores, strict=True)), sp.zeros(2))
    assert same(information, shown("05", r"I_n(\theta_1, \theta_2) =", {"r": 1 - a - b}))
    assert same(information.inv(), shown("05", r"I_n(\theta_1, \theta_2)^{-1} ="))
    lead = sp.Matrix([1, -1])
    assert same((lead.T * information.inv() * lead)[0], shown("05", "Theorem, the bound is $"))


def test_lognormal_derivation():
    x = np.array([0.4, 1.3, 2.0, 7.5])
    z = np.log(x)

    def loglik(centre, variance, x=x):
        return stats.lognorm.logpdf(x, variance**0.5, scale=np.exp(centre)).sum()

    names = {"n": 4, r"\mu": 0.3, r"\sigma^2": 2, r"\pi": sp.pi, r"\sum z_k": z.sum()}
    names |= {r"\sum (z_k - \mu)^2": np.sum((z - 0.3) ** 2), r"\sum (z_k - \bar z)^2": 4 * z.var()}
    printed = shown("05", r"Then $$\ell(\mu, \sigma^2) =", names)
    assert float(printed) == pytest.approx(loglik(0.3, 2))
    best = optimize.minimize(lambda point: -loglik(point[0], np.exp(point[1])), [0, 0]).x
    variance = float(shown("05", r"negative at $\hat\sigma^2 = \frac1n", names)) / 4
    assert (best[0], np.exp(best[1])) == pytest.approx((z.mean(), variance), rel=1e-4)

    # Gauss–Hermite points give the mean of a polynomial in ln X exactly.
    points, weights = special.roots_hermitenorm(5)
    draws = np.exp(0.3 + 2**0.5 * points)
    scores = np.array(
        [optimize.approx_fprime([0.3, 2], lambda at, x=x: loglik(*at, x)) for x in draws]
    )
    information = 4 * scores.T * (weights / weights.sum()) @ scores
    bounds = [
        float(shown("05", before, {"n": 4, r"\sigma": sp.sqrt(2)}))
        for before in ("gives the bounds $", r"gives the bounds $\sigma^2/n$ for $\mu$ and $")
    ]
    assert np.linalg.inv(information) == pytest.approx(np.diag(bounds), abs=1e-5)


def test_the_normal_explorers_open_without_their_answers(lesson):
    names = lesson("05").namespace
    for ax in names["hill"].frame().axes:
        assert "R = 0.5 and 0.1" not in [line.get_label() for line in ax.lines]
    assert "share" not in " ".join(names["normal_cloud"].frame().readout)
