"""The MLEs of SciPy's location and scale families, in the form of `scipy_estimators`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..solvers import root
from .base import Model
from .cauchy import Cauchy
from .laplace import Laplace
from .logistic import Logistic
from .normal import Normal
from .sample import Sample
from .space import Array, Point


def built_in(model: Model, sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    """Return the MLE of a built-in model of two parameters."""
    held = {k: v for k, v in zip(model.parameters, (loc, scale), strict=True) if v is not None}
    return model._maximise(model._reduce(sample), **held)


cauchy, laplace, logistic = (partial(built_in, m()) for m in (Cauchy, Laplace, Logistic))


def norm(sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    loc, variance = built_in(Normal(), sample, loc, None)
    return loc, np.sqrt(variance) if scale is None else scale


def half(solve: Callable[..., Point], sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    """Return the MLE for the upper half of a symmetric density, which starts at the least value."""
    loc = sample.ends()[0] if loc is None else loc
    return loc, solve(sample.less(loc), np.zeros(()))[1] if scale is None else scale


def uniform(sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    least, most = sample.ends()
    if scale is not None:
        return np.where(most - least <= scale, least - (scale - (most - least)) / 2, np.nan), scale
    loc = least if loc is None else loc
    return loc, most - loc


def laplace_asymmetric(sample: Sample, loc: Any = None, kappa: Any = None) -> Point:
    """Return the MLE from the mean distances above and below loc, which is best at a value."""
    if loc is None:
        order = sample.x.argsort()
        x = np.take_along_axis(sample.x, order, -1)
        counts = np.broadcast_to(1.0 if sample.counts is None else sample.counts, order.shape)
        passed = np.take_along_axis(counts, order, -1).cumsum(-1)
        gaps, passed, total = np.diff(x), passed[:, :-1], passed[:, -1:]
        below, above = np.zeros((2, *x.shape))
        below[:, 1:] = (gaps * passed).cumsum(-1)
        above[:, -2::-1] = (gaps * (total - passed))[:, ::-1].cumsum(-1)
        cost = above**0.5 + below**0.5 if kappa is None else above * kappa[..., None] ** 2 + below
        loc = np.take_along_axis(x, cost.argmin(-1)[:, None], -1)[:, 0]
    above, below = (sample.mean(np.maximum(side * sample.less(loc).x, 0)) for side in (1, -1))
    if kappa is None:  # with no values on one side, it runs off towards an Exponential
        kappa = np.clip((below / above) ** 0.25, 1e-4, 1e4)
    return kappa, loc, kappa * above + below / kappa


def gumbel_l(sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    origin = sample.ends()[1] if loc is None else loc  # from the top, exp cannot overflow
    sample = sample.less(origin)
    if scale is None:
        mean, variance = sample.moments()
        start = 0.78 * np.sqrt(variance + (0 if loc is None else mean**2))

        def pull(x: Array, scale: Array) -> list:
            z = x / scale
            weight = np.exp(z)
            return [z * weight, weight]

        def score(u: Array, rows: Any) -> Array:
            part, scale = sample.take(rows), start[rows] * np.exp(u)
            moment, weight = part.total(pull, scale).T
            return np.log(moment / (weight if loc is None else part.n) - mean[rows] / scale)

        scale = start * np.exp(root(score, 0 / start, scale=0.6))
    if loc is None:
        loc = origin + scale * np.log(sample.total(lambda x, s: np.exp(x / s), scale) / sample.n)
    return loc, scale


def gumbel_r(sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    loc, scale = gumbel_l(Sample(-sample.x, sample.counts), None if loc is None else -loc, scale)
    return -loc, scale


def rayleigh(sample: Sample, loc: Any = None, scale: Any = None) -> Point:
    if loc is None:  # search along the logarithm of its distance below the least value
        least, (mean, variance) = sample.ends()[0], sample.moments()
        above, start = sample.less(least), (np.sqrt(variance) if scale is None else scale) / 4
        start, least, mean, variance = np.broadcast_arrays(start, least, mean, variance)

        def score(u: Array, rows: Any) -> Array:
            part, gap = above.take(rows), start[rows] * np.exp(u)
            centre = mean[rows] - least[rows] + gap
            inverse = part.total(lambda x, gap: 1 / (x + gap), gap) / part.n
            square = (centre**2 + variance[rows]) / 2 if scale is None else (4 * start[rows]) ** 2
            return np.log(inverse * square / centre)

        loc = least - start * np.exp(root(score, 0 / start, scale=5))
    scale = norm(sample, loc)[1] / np.sqrt(2) if scale is None else scale
    return np.where(loc < sample.ends()[0], loc, np.nan), scale
