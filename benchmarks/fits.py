"""Printing the fit of a model of one's own, intervals included, against a limit of a second."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import special, stats

import lecturekit as lk

from .timing import Result, milliseconds

N = 1000


def frechet(x, a, scale):
    return np.log(a / scale) - (1 + a) * np.log(x / scale) - (x / scale) ** -a


def extremes(x, mu, scale, xi):
    t = 1 + xi * (x - mu) / scale
    return -np.log(scale) - (1 + 1 / xi) * np.log(t) - t ** (-1 / xi)


def mixture(x, p, mu1, mu2, sd1, sd2):
    return np.log(p * stats.norm.pdf(x, mu1, sd1) + (1 - p) * stats.norm.pdf(x, mu2, sd2))


def logistic(data, a, b, c, d, e):
    line = a + b * data["age"] + c * data["height"] + d * data["dose"] + e * data["score"]
    return stats.bernoulli.logpmf(data["ill"], special.expit(line))


def patients(rng):
    z = rng.normal(size=(4, N))
    columns = {"age": 50 + 10 * z[0], "height": 170 + 8 * z[1], "dose": 3 + z[2], "score": z[3]}
    return columns | {"ill": rng.binomial(1, special.expit([0.5, -0.3, 0.5, -0.3] @ z))}


def two_humps(rng):
    return np.where(rng.random(N) < 0.3, rng.normal(10, 2, N), rng.normal(18, 3, N))


def lifetimes(rng):
    life, end = 30 * rng.weibull(1.7, N), rng.uniform(10, 80, N)
    return stats.CensoredData.right_censored(np.minimum(life, end), life > end)


CASES = {
    "Fréchet, by its log-density": (
        lambda: lk.from_log_density(frechet),
        lambda rng: 2 / rng.weibull(3, N),
    ),
    "Extreme values, by their log-density": (
        lambda: lk.from_log_density(extremes),
        lambda rng: rng.gumbel(30, 5, N),
    ),
    "Student's t, from SciPy": (lambda: lk.from_scipy(stats.t), lambda rng: rng.standard_t(4, N)),
    "Censored Weibull": (lambda: lk.from_scipy(stats.weibull_min, loc=0), lifetimes),
    "Logistic regression, five coefficients": (lambda: lk.from_log_likelihood(logistic), patients),
    "Normal mixture, term by term": (lambda: lk.from_log_likelihood(mixture), two_humps),
    "Normal mixture, as a total": (
        lambda: lk.from_log_likelihood(lambda x, p, a, b, s, t: mixture(x, p, a, b, s, t).sum()),
        two_humps,
    ),
}


def printed(model, data, seed: int) -> str:
    return repr(lk.fit(model(), data(np.random.default_rng(seed))))


def measure() -> Iterator[Result]:
    for name, case in CASES.items():
        yield Result(f"Printed fit: {name}", milliseconds(partial(printed, *case)), 1000, 1)
