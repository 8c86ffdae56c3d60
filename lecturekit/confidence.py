"""Confidence intervals: the values that a test does not reject."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from .estimates import SIDES, Maximum, quantity
from .hypotheses import check, statistic
from .models.loglik import LogLikelihood
from .models.maximum import maximise, mle
from .models.model import Model, require_model
from .numerics import Array, Point, Range, quiet, stack, unstack
from .numerics.solvers import crossing


@quiet
def intervals(
    model: Model,
    samples: Any,
    name: str | None = None,
    level: float = 0.95,
    method: str = "likelihood",
) -> Array:
    """Return a confidence interval for each sample of a batch, as rows (low, high).

    The arguments are those of `Fit.interval`. A sample with no MLE or no interval gives NaN.

    >>> import lecturekit as lk
    >>> intervals(lk.Poisson(), [[2, 4, 3], [0, 0, 0]]).round(3)
    array([[1.442, 5.408],
           [0.   , 0.64 ]])
    """
    family = require_model(model).given(samples)
    sample = family.read(samples)
    loglik = LogLikelihood(family, family.respecify(sample) or family.sufficient(sample)).rows()
    maximum = Maximum(loglik, mle(loglik, single=sample.x.ndim == 1))
    return interval(maximum, name, level, method).reshape(*sample.x.shape[:-1], 2)


def critical(level: float) -> float:
    """Return the z with P(|Z| ≤ z) = level."""
    return -ndtri((1 - Range(0, 1).check("level", level, True)) / 2)


def interval(maximum: Maximum, name: str | None, level: float, method: str) -> Array:
    """Return, for each row, the least and greatest values that the test does not reject."""
    name, z, sample = quantity(maximum.family, name)[0], critical(level), maximum.loglik.sample
    check(maximum, method, name)
    if (name, z, method) not in maximum.intervals:
        ends = maximum.family.exact_interval(sample, level)
        if method == "wald":
            estimate = maximum.family.quantity(name, maximum.theta)
            se = np.sqrt(maximum.variance(name))
            ends = np.where(np.isinf(se), 0, estimate)[:, None] + SIDES * z * se[:, None]
        ends = span(maximum, name, z, method) if ends is None else ends
        none = np.isnan(maximum.peaks[0]).any(1) | maximum.at_edge(name)
        maximum.intervals[name, z, method] = np.where(none[:, None], np.nan, ends)
    return maximum.intervals[name, z, method]


def span(maximum: Maximum, name: str, z: float, method: str = "likelihood") -> Array:
    """Return where the statistic reaches z², searching outwards from the outermost peaks."""
    family, space = maximum.family, quantity(maximum.family, name)[1]
    peaks = maximum.rivals(z * z / 2) if method == "likelihood" else maximum.peaks[:1]
    values = family.quantity(name, unstack(peaks))
    outer = np.fmax(values[..., None] * SIDES, -np.inf).argmax(0)
    anchors, ends = np.take_along_axis(values.T, outer, 1), np.zeros(outer.shape) + space[:2]
    # An estimate at an end of its range is that end of the interval, and an undefined one both.
    row, end = np.nonzero((anchors != ends) & ~np.isnan(anchors))
    side, anchor, se = SIDES[end], anchors[row, end], np.sqrt(maximum.variance(name))[row]
    unit = abs(space.to_line(anchor + se / 1024) - space.to_line(anchor)) * 1024
    usual = 1 if space.bounded else np.nan_to_num(abs(anchor) / 10, posinf=1) + (anchor == 0)
    unit = np.where((unit > 0) & (unit < (1 if space.bounded else np.inf)), unit, usual)
    # A search follows the ridge through its last two points. The covariance shows the way out.
    searched = not (family.defines("curvature") and family.defines("estimate"))
    last = peaks[outer[row, end], row]
    earlier, moving = last.copy(), family.pick(range(last.shape[1]))
    if searched:
        along = maximum.observed[row, family.free.index(name)] / se[:, None]
        earlier[:, moving] -= side[:, None] * np.nan_to_num(along)

    def root_statistic(u: Array, some: Array) -> Array:
        part, value = maximum.loglik.take(row[some]), space.from_line(side[some] * u)
        start = (
            _ahead(part, earlier[some], last[some], name, value)
            if searched
            else unstack(last[some])
        )
        theta = maximise(part, start, True, **{name: value})
        found = statistic(maximum, method, theta, row[some])
        kept = some[found < 4 * z * z]
        earlier[kept], last[kept] = last[kept], stack(theta)[found < 4 * z * z]
        # The cap keeps secant steps useful where the statistic is infinite.
        return np.fmin(np.sqrt(found.clip(0, 100 * z * z + 100)), np.inf)

    longest = 1.5 if space.bounded and (searched or method == "score") else np.inf
    u = crossing(root_statistic, z, side * space.to_line(anchor), unit, longest, searched)
    ends[row, end] = space.from_line(side * u)
    family.check_estimates(unstack(last))
    return ends


def _ahead(loglik: LogLikelihood, earlier: Array, last: Array, name: str, value: Array) -> Point:
    """Return a start with a parameter moved on: along the line through two points, or alone."""
    i = loglik.family.parameters.index(name)
    share = (value - last[:, i]) / (last[:, i] - earlier[:, i])
    options = np.array([last, last + (last - earlier) * share[:, None]])
    options[..., i] = value
    return unstack(options[loglik.possible(unstack(options)).argmax(0), np.arange(len(last))])
