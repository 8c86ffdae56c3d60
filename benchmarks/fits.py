"""One fit with standard errors and intervals, beside statsmodels' GenericLikelihoodModel."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import stats
from statsmodels.base.model import GenericLikelihoodModel

import lecturekit as lk

from .timing import Result, milliseconds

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
    (  # unlike the Weibull, this has no estimator of its own, so its maximum is searched for
        lk.from_scipy(stats.fisk, loc=0),
        (4.0, 3.0),
        lambda x, c, scale: stats.fisk.logpdf(x, c, scale=scale),
    ),
]


def ours(model: lk.Model, x: np.ndarray, method: str, _seed: int) -> object:
    fit = lk.fit(model, x)
    return fit.se, [fit.interval(name, method=method) for name in model.free]


def peer(
    log_density: Callable[..., np.ndarray], start: np.ndarray, x: np.ndarray, _seed: int
) -> object:
    class Model(GenericLikelihoodModel):
        def loglikeobs(self, params: np.ndarray) -> np.ndarray:
            return log_density(self.endog, *params)

    with warnings.catch_warnings(action="ignore"):
        fit = Model(x, extra_params_names=["a", "b"][: len(start)]).fit(start, disp=False)
        return fit.bse, fit.conf_int()


def measure() -> Iterator[Result]:
    for model, truth, log_density in CASES:
        for n in (10**2, 10**4, 10**6):
            x = model.sample(dict(zip(model.free, truth, strict=True)), n, n)
            repeats = 1 if n == 10**6 else 7
            # The peer needs a start, and is given one within 20% of the truth.
            theirs = milliseconds(partial(peer, log_density, 1.2 * np.array(truth), x), repeats)
            # The peer gives Wald intervals only. Our default, the profile likelihood, costs more.
            for method in ("likelihood", "wald"):
                time = milliseconds(partial(ours, model, x, method), repeats)
                yield Result(f"Fit {model}, n = {n:,}, {method} intervals", time, theirs, 2, 10)
