"""Starting values for a search, in the data's own units."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Array
from .solvers import Function

PURE_NUMBERS = [-2, -0.3, 0, 0.1, 0.3, 0.5, 0.8, 1.2, 2.1, 5, 30]


def guesses(variables: Sequence[Array], held: Any = ()) -> Array:
    """Return, for each row, values that a location, a scale, a rate or a shape might take."""
    found: list = [*PURE_NUMBERS]
    for x in map(np.sort, variables):
        mean, sd, least, most, logs = x.mean(1), x.std(1), x[:, 0], x[:, -1], np.log(abs(x))
        places = np.linspace(0, x.shape[1] - 1, min(x.shape[1], max(3, 15 // len(variables))))
        found += [*x[:, places.round().astype(int)].T, mean, sd, sd / 5, sd / 1000, 1 / mean]
        found += [least - sd / 100, most + sd / 100]
        if len(variables) < 3:
            found += [guess for value in held for guess in (value, mean - value, value / sd)]
            found += [least - sd, least - 5 * sd, most + sd, 1.1 * (most - least), sd**2, sd**-2]
            found += [sd**2 / mean, mean / sd**2, (mean / sd) ** 2, logs.mean(1), logs.std(1)]
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, found)))


def best_starts(loglik: Function, given: Array, options: Array, spaces: list, wide: bool) -> Array:
    """Return starts as (start, row, parameter), from options as (option, row, parameter).

    The best of many random combinations are improved by trying every option for one parameter at a
    time. Other peaks that this reveals, on the lines through the best of them, are starts as well.
    """
    rows, k = np.arange(len(given)), given.shape[1]
    options = np.sort(np.where(np.isfinite(options), options, np.nan), axis=0)

    def scattered(count: int) -> Array:
        places = np.random.default_rng(0).random((count, 1, k)) * np.isfinite(options).sum(0)
        return np.take_along_axis(np.sort(options, axis=0), places.astype(int), 0)

    # A mixing weight can raise ℓ without bound, which would make any other guess look good.
    for i, space in enumerate(spaces) if k > 2 else ():
        far = space.to_line(np.array([[1e100, -1e100], [1e50, -1e50]]))[..., None, None, None]
        further, nearer = loglik(np.where(np.arange(k) == i, far, scattered(8)[:, :1]), rows[:1])
        if ((further > nearer + 1) & (nearer > -np.inf)).any():
            options[..., i] = np.where(options[..., i] < np.inf, space.to_line(0.4), np.nan)
            options[1:, :, i] = np.nan
    points = np.vstack([[given, 0 * given], scattered(40 * k if wide else 10 * (k - 1))])
    best = np.argsort(-(tried := loglik(points, rows)), axis=0)[: min(k, 3) if wide else 1]
    if wide and k > 2:  # a shape may have a peak of its own on the other side of zero
        opposite = (points * points[best[0], rows] < 0) & [not s.bounded for s in spaces]
        best[2] = np.where(
            opposite.any((0, 2)), (tried - 1e100 * ~opposite.any(2)).argmax(0), best[2]
        )
    points = points[best, rows]
    rivals, heights = [], []
    for i in [*range(k)] * min(len(points), 2):
        trials = np.repeat(points[None], 1 + len(options), axis=0)
        trials[1:, :, :, i] = options[:, None, :, i]
        trials = trials[~np.isnan(trials).all((1, 2)).any(-1)]
        tried = loglik(trials, rows)
        points = np.take_along_axis(trials, tried.argmax(0)[None, ..., None], 0)[0]
        line, edge = tried[1:, 0], np.full((1, len(rows)), -np.inf)
        peak = (line > np.vstack([edge, line[:-1]])) & (line >= np.vstack([line[1:], edge]))
        peak &= (line < line.max(0)) & (line > line.max(0) - 10)
        rivals.append(np.where(peak[..., None], trials[1:, 0], np.nan))
        heights.append(np.where(peak, line, -np.inf))
    order = np.argsort(-np.vstack(heights[-k:]), axis=0)[: 6 if k == 1 else 2]
    return np.vstack([points, np.vstack(rivals[-k:])[order, rows]])
