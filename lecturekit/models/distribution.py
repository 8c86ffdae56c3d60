"""The distribution of one observation, found from the density where a family has no formula."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit

from ..errors import ParameterError
from ..numerics import Array, Point, Range, Sample, Values, stack
from ..numerics.quadrature import tabulate
from .family import Family

TOLERANCE = 2e-3  # in the logarithm of a density's total, which the table gives to about 10⁻⁴
ADVICE = (
    "Only fitting can do without a density. Keep every term that involves x or a parameter, and "
    "pass the values that x can take, as in support=(0, np.inf), with discrete=True if it is whole."
)


@lru_cache(maxsize=64)
def log_total(family: Family, support: Range) -> float:
    """Return ln ∫f over a support, if that is the same at every θ tried, and otherwise NaN."""
    theta = family.point(family.pick(family.typical))
    first = tabulate(family.logpdf, theta, support, family.discrete)[2]
    for i in family.pick(range(len(theta))) if np.isfinite(first) else ():
        space = family.ranges[family.parameters[i]]
        moved = *theta[:i], space.from_line(space.to_line(theta[i]) + 0.37), *theta[i + 1 :]
        if abs(tabulate(family.logpdf, moved, support, family.discrete)[2] - first) > TOLERANCE:
            return np.nan
    return 0.0 if abs(first) < TOLERANCE else first


@lru_cache(maxsize=16)
def table(family: Family, theta: Point) -> tuple[Array, Array]:
    """Return a grid and the cdf along it, having made sure that the formula is a density."""
    if np.isnan((support := family.support).low):
        raise ParameterError(f"{family} is a density on no usual range, or on several. {ADVICE}")
    grid, cdf, total = tabulate(family.logpdf, theta, support, family.discrete)
    if not abs(total - log_total(family, support)) < TOLERANCE:
        at = Values(zip(family.parameters, theta, strict=True))
        raise ParameterError(
            f"{family} is not a density: its total over {support} depends on "
            f"{', '.join(family.free)}, and at {at} is {np.exp(np.fmin(total, np.inf)):.4g}. "
            + ADVICE
        )
    return grid, cdf


def log_density(family: Family, x: Array, *theta: Array, normalised: bool = True) -> Array:
    """Return ln f for any x at all, by default with any constant restored."""
    logs, (low, high, _) = family.logpdf(x, *theta), family.support
    outside = (x < low) | (x > high) | np.isinf(x) | (family.discrete & (x > np.floor(x)))
    if normalised and not family.defines("cumulative"):
        table(family, family.point(family.pick(family.typical)))
        logs = np.fmax(logs - log_total(family, family.support), -np.inf)
    return np.where(outside, -np.inf, logs)


def cdf(family: Family, x: Array, *theta: Array) -> Array:
    """Return P(X ≤ x)."""
    x = np.floor(x) if family.discrete else x
    if (within := family.cumulative(x, *theta)) is None:
        within = _read(family, x, theta, lambda x, grid, cdf: np.interp(x, grid, cdf, left=0))
    return np.where(x < family.support.low, 0, np.where(x >= family.support.high, 1, within))


def quantile(family: Family, p: Any, *theta: Array) -> Array:
    """Return the least x with P(X ≤ x) ≥ p."""
    if (x := family.inverse_cumulative(p, *theta)) is not None:
        return x
    x = _read(family, p, theta, lambda p, grid, cdf: np.interp(p, cdf, grid))
    return np.ceil(x) + 0.0 if family.discrete else x


def _read(family: Family, at: Array, theta: Point, read: Any) -> Array:
    points = stack(theta)
    at, which = np.broadcast_arrays(at, np.arange(points[..., 0].size).reshape(points.shape[:-1]))
    found = np.empty(at.shape)
    for i, point in enumerate(points.reshape(-1, len(theta))):
        found[which == i] = read(at[which == i], *table(family, tuple(point)))
    return found


def population(family: Family, theta: Point, nodes: int = 1201) -> Sample:
    """Return the distribution at each θ as a weighted sample, so that an expectation is a mean."""
    theta = tuple(value[..., None] for value in theta)
    least, middle, most = (quantile(family, np.array(p), *theta) for p in (1e-13, 0.5, 1 - 1e-13))
    nodes = nodes if family.defines("inverse_cumulative") else 4001
    if family.discrete:
        nodes = int(np.fmin(np.max(most - least), 4000)) + 2
    p = expit(np.pi * np.sinh(t := np.linspace(-3, 3, nodes)))  # the tanh-sinh rule suits any units
    x, weights = least + np.arange(float(nodes)), p * p[::-1] * np.cosh(t)
    if not (listed := family.discrete & (most <= x[..., -1:])).all():
        x = np.where(listed, x, quantile(family, p, *theta))
    weights = np.where(listed, np.exp(logs := log_density(family, x, *theta)), weights)
    weights = np.where(np.isfinite(logs), weights, 0)
    return Sample(np.where(weights > 0, x, middle), weights / weights.sum(-1, keepdims=True))
