"""The MLEs of the SciPy families that need no search, under SciPy's names.

Each function takes a batch and the held parameters, and returns every parameter for each row.
It applies where its arguments without a default are held.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import betaln, digamma, logit

from ..solvers import ascent, root
from . import scipy_location as location
from .gamma import Gamma
from .sample import Sample
from .space import Array, Point, stack


def _gamma(sample: Sample, loc: Any, a: Any = None, scale: Any = None) -> Point:
    a, scale = location.built_in(Gamma(), sample.less(loc), a, scale)
    return a, loc, scale


def _erlang(sample: Sample, loc: Any, a: Any = None, scale: Any = None) -> Point:
    if a is None:
        a = np.maximum(_gamma(sample, loc, None, scale)[0], np.nextafter(1, 2))
    return a, loc, sample.less(loc).mean() / a if scale is None else scale


def _chi(power: int, sample: Sample, loc: Any, df: Any = None, scale: Any = None) -> Point:
    """Return the MLE where ((X − loc) / scale)^power is χ²."""
    powers = Sample(sample.less(loc).x ** power, sample.counts)
    a, beta = None if df is None else df / 2, None if scale is None else 2 * scale**power
    a, beta = location.built_in(Gamma(), powers, a, beta)
    return 2 * a, loc, (beta / 2) ** (1 / power) if scale is None else scale


def _nakagami(sample: Sample, loc: Any, nu: Any = None) -> Point:
    df, _, scale = _chi(2, sample, loc, None if nu is None else 2 * nu)
    return df / 2, loc, scale * np.sqrt(df)


def _on_logs(solve: Callable[..., Point], sample: Sample, loc: Any, scale: Any, spread: Any) -> Any:
    """Return (scale, spread), where ln(X − loc) has location ln(scale) and that spread."""
    logs = Sample(np.log(sample.less(loc).x), sample.counts)
    centre, spread = solve(logs, None if scale is None else np.log(scale), spread)
    return np.exp(centre) if scale is None else scale, spread


def _lognorm(sample: Sample, loc: Any, s: Any = None, scale: Any = None) -> Point:
    scale, s = _on_logs(location.norm, sample, loc, scale, s)
    return s, loc, scale


def _by_power(
    solve: Callable[..., Point], sample: Sample, loc: Any, c: Any = None, scale: Any = None
) -> Point:
    """Return the MLE where c ln((X − loc) / scale) has the standard law that `solve` fits."""
    scale, spread = _on_logs(solve, sample, loc, scale, None if c is None else 1 / c)
    return 1 / spread if c is None else c, loc, scale


def _power(end: int, sample: Sample, loc: Any, shape: Any, scale: Any) -> Point:
    """Return the MLE of a power law that stops at the least (0) or the greatest (1) value."""
    edge = sample.ends()[end]
    if loc is None:  # rounding must not leave that value outside
        loc = edge - scale
        loc = np.where(edge - loc == scale, loc, np.nextafter(loc, np.inf if end else -np.inf))
    scale = edge - loc if scale is None else scale
    if shape is None:
        shape = 1 / abs(sample.mean(np.log(sample.less(loc).x / scale[..., None])))
    return shape, loc, scale


def _pareto(sample: Sample, loc: Any, b: Any = None, scale: Any = None) -> Point:
    return _power(0, sample, loc, b, scale)


def _powerlaw(sample: Sample, loc: Any, a: Any = None, scale: Any = None) -> Point:
    a, found, scale = _power(1, sample, loc, a, scale)
    # Below a = 1 the likelihood rises with a free loc, all the way to a spike.
    peaked = (loc is not None) | (a >= 1) & (found < sample.ends()[0])
    return a, np.where(peaked, found, np.nan), scale


def _truncpareto(sample: Sample, loc: Any, b: Any = None, scale: Any = None) -> Point:
    least, most = sample.ends()
    scale = least - loc if scale is None else scale
    c = np.where(least - loc >= scale, (most - loc) / scale, np.nan)
    if b is None:  # on the log scale this is an Exponential, with rate t, cut off at 1
        mean = sample.mean(np.log(sample.less(loc).x / scale[..., None])) / np.log(c)

        def score(t: Array, rows: Any) -> Array:
            expected = np.where(abs(t) < 1e-3, 1 / 2 - t / 12, 1 / t - 1 / np.expm1(t))
            return logit(expected) - logit(mean[rows])

        start = (1 / mean - 1 / (1 - mean)) * (1 + 2 * mean * (1 - mean))
        b = root(score, start, scale=3 + abs(start)) / np.log(c)
        b = np.where(b == 0, 1e-12, b)  # SciPy leaves out b = 0
    return b, c, loc, scale


def _invgauss(sample: Sample, loc: Any, scale: Any = None) -> Point:
    sample = sample.less(loc)
    mean = sample.mean()
    if scale is not None:
        return mean / scale, loc, scale
    excess = sample.x - mean[:, None]
    mu = sample.mean(excess * excess / sample.x) / mean
    return np.where(mu > 1e-28, mu, np.nan), loc, mean / mu  # equal values leave only rounding


def _beta(sample: Sample, loc: Any, scale: Any) -> Point:
    sample = Sample(sample.less(loc).x / scale[..., None], sample.counts)
    logs = stack([sample.mean(np.log(sample.x)), sample.mean(np.log1p(-sample.x))])

    def loglik(shapes: Array, rows: Array) -> Array:
        return (shapes * logs[rows]).sum(1) - betaln(*shapes.T)

    def derivatives(shapes: Array, rows: Array) -> tuple[Array, Array]:
        both = shapes.sum(1, keepdims=True)
        # A difference is many times quicker than ψ′ itself, and only steers the climb.
        own, shared = (
            (digamma(1.0001 * a) - digamma(0.9999 * a)) / (2e-4 * a) for a in (shapes, both)
        )
        curvature = own[..., None] * np.eye(2) - shared[..., None]
        return logs[rows] - digamma(shapes) + digamma(both), curvature

    mean, variance = sample.moments()
    start = stack([mean, 1 - mean]) * (mean * (1 - mean) / variance - 1)[:, None]
    *_, (shapes, height, _) = ascent(loglik, derivatives, start, 100, logs=True)
    # There is a single peak, so a climb that stalls has reached a top too flat to resolve.
    return *np.where(np.isfinite(height), shapes.T, np.nan), loc, scale


ESTIMATORS: dict[str, Callable[..., Point]] = {
    "beta": _beta,
    "cauchy": location.cauchy,
    "chi": partial(_chi, 2),
    "chi2": partial(_chi, 1),
    "erlang": _erlang,
    "expon": partial(location.half, location.laplace),
    "fisk": partial(_by_power, location.logistic),
    "gamma": _gamma,
    "gumbel_l": location.gumbel_l,
    "gumbel_r": location.gumbel_r,
    "halfcauchy": partial(location.half, location.cauchy),
    "halflogistic": partial(location.half, location.logistic),
    "halfnorm": partial(location.half, location.norm),
    "invgauss": _invgauss,
    "invweibull": partial(_by_power, location.gumbel_r),
    "laplace": location.laplace,
    "laplace_asymmetric": location.laplace_asymmetric,
    "logistic": location.logistic,
    "loglaplace": partial(_by_power, location.laplace),
    "lognorm": _lognorm,
    "nakagami": _nakagami,
    "norm": location.norm,
    "pareto": _pareto,
    "powerlaw": _powerlaw,
    "rayleigh": location.rayleigh,
    "truncpareto": _truncpareto,
    "uniform": location.uniform,
    "weibull_min": partial(_by_power, location.gumbel_l),
}
# With loc free, these have a smooth profile likelihood, which is quicker to search than all of θ.
THRESHOLDS = {"chi", "chi2", "fisk", "gamma", "invweibull", "lognorm", "nakagami"}
THRESHOLDS |= {"invgauss", "pareto", "powerlaw", "weibull_min"}
