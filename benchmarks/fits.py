"""One fit with standard errors and intervals, beside statsmodels' GenericLikelihoodModel."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import stats
from statsmodels.base.model import GenericLikelihoodModel

import lecturekit as lk

from .timing import Result, milliseconds


def frechet(x: np.ndarray, a: float, scale: float) -> np.ndarray:
    return np.log(a / scale) - (1 + a) * np.log(x / scale) - (x / scale) ** -a


CASES: list[tuple[lk.Model, tuple, Callable[..., np.ndarray]]] = [
    (lk.Gamma(), (2.5, 3.0), lambda x, a, b: stats.gamma.logpdf(x, a, scale=b)),
    (lk.Normal(), (5.0, 2.0), lambda x, mu, v: stats.norm.logpdf(x, mu, np.sqrt(v))),
    (lk.Logistic(), (1.0, 2.0), stats.logistic.logpdf),
    (lk.Cauchy(), (1.0, 2.0), stats.cauchy.logpdf),
    (lk.Laplace(), (1.0, 2.0), stats.laplace.logpdf),
    (lk.Exponential(), (2.0,), lambda x, theta: stats.expon.logpdf(x, scale=theta)),
    (lk.Cauchy(scale=1), (1.0,), stats.cauchy.logpdf),
    (
        lk.from_scipy(stats.weibull_min, loc=0),
        (1.7, 3.0),
        lambda x, c, scale: stats.weibull_min.logpdf(x, c, scale=scale),
    ),
    # The rest have no estimator of their own, so their maxima are searched for.
    (
        lk.from_scipy(stats.invgamma, loc=0),
        (4.0, 3.0),
        lambda x, a, scale: stats.invgamma.logpdf(x, a, scale=scale),
    ),
    (lk.from_scipy(stats.genextreme), (-0.1, 1.0, 2.0), stats.genextreme.logpdf),
    (lk.from_scipy(stats.t), (5.0, 1.0, 2.0), stats.t.logpdf),
    (lk.from_log_density(frechet, support=(0, np.inf)), (3.0, 2.0), frechet),
]


def ours(model: lk.Model, samples: list[np.ndarray], method: str, seed: int) -> object:
    fit = lk.fit(model, samples[seed])
    return fit.se, [fit.interval(name, method=method) for name in model.free]


def peer(
    log_density: Callable[..., np.ndarray], start: np.ndarray, samples: list[np.ndarray], seed: int
) -> object:
    class Model(GenericLikelihoodModel):
        def loglikeobs(self, params: np.ndarray) -> np.ndarray:
            return log_density(self.endog, *params)

    with warnings.catch_warnings(action="ignore"):
        names = ["a", "b", "c"][: len(start)]
        fit = Model(samples[seed], extra_params_names=names).fit(start, disp=False)
        return fit.bse, fit.conf_int()


def measure() -> Iterator[Result]:
    for model, truth, log_density in CASES:
        for n in (10**2, 10**4, 10**6):
            theta, repeats = dict(zip(model.free, truth, strict=True)), 1 if n == 10**6 else 7
            # Some samples are far harder than others, so each run has its own. The first warms up.
            x = [model.sample(theta, min(n, 10**4), 0)]
            x += [model.sample(theta, n, n + i) for i in range(repeats)]
            # The peer needs a start, and is given one within 20% of the truth.
            theirs = milliseconds(partial(peer, log_density, 1.2 * np.array(truth), x), repeats)
            # The peer gives Wald intervals only. Our default, the profile likelihood, costs more.
            for method in ("likelihood", "wald"):
                time = milliseconds(partial(ours, model, x, method), repeats)
                yield Result(f"Fit {model}, n = {n:,}, {method} intervals", time, theirs, 2, 10)
