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
        found += [*x[:, places.round().astype(int)].T, mean, sd, sd / 5, 1 / mean]
        found += [least - sd / 100, most + sd / 100]
        if len(variables) < 3:
            found += [guess for value in held for guess in (value, mean - value, value / sd)]
            found += [least - sd, least - 5 * sd, most + sd, 1.1 * (most - least), sd**2, sd**-2]
            found += [sd**2 / mean, mean / sd**2, (mean / sd) ** 2, logs.mean(1), logs.std(1)]
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, found)))


def best_starts(loglik: Function, given: Array, options: Array, spaces: list, wide: bool) -> tuple:
    """Return starts as (start, row, parameter), and the places of any mixing weights.

    The options are (option, row, parameter). A weight near 0 lets one component take everything,
    and one outside (0, 1) can raise ℓ without bound, so a weight has only middling options.
    """
    k, options = len(spaces), np.sort(np.where(np.isfinite(options), options, np.nan), axis=0)
    unbounded = np.array([not space.bounded for space in spaces])
    weights = {i for i, space in enumerate(spaces) if space[:2] == (0, 1) and k > 2}
    while True:
        for i in weights:
            middling = np.array([[0.3], [0.4 if len(weights) > 1 else 0.7]])
            options[..., i], options[:2, :, i] = np.nan, spaces[i].to_line(middling)
        starts, known = _improved(loglik, given, options, unbounded, wide), len(weights)
        for i, space in enumerate(spaces) if k > 2 else ():
            far = space.to_line(np.array([[1e100, -1e100], [1e50, -1e50]]))[..., None, None, None]
            further, nearer = loglik(np.where(np.arange(k) == i, far, starts[:3, :1]), [0])
            weights |= {i} if ((further > nearer + 1) & (nearer > -np.inf)).any() else set()
        if len(weights) == known:
            return starts, weights


def _improved(loglik: Function, given: Array, options: Array, signed: Array, wide: bool) -> Array:
    """Return the best of many random combinations, after trying every option for each parameter.

    Other peaks that this reveals, on the lines through the best point, are returned as well.
    """
    rows, k = np.arange(len(given)), len(signed)
    shares = np.random.default_rng(0).random((40 * k if wide else 10 * (k - 1), 1, k))
    places = (shares * np.isfinite(options).sum(0)).astype(int)
    points = np.vstack([[given, 0 * given], np.take_along_axis(options, places, 0)])
    best = np.argsort(-(tried := loglik(points, rows)), axis=0)[: min(k, 3) if wide else 1]
    if wide and k > 2:  # a shape may have a peak of its own on the other side of zero
        opposite = ((points * points[best[0], rows] < 0) & signed).any(2)
        best[2] = np.where(opposite.any(0), (tried - 1e100 * ~opposite).argmax(0), best[2])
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
