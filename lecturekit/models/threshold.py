"""The MLE when `loc` is a free threshold below the data, and the rest follows once it is held."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..solvers import root
from .sample import BLOCK, Sample
from .space import Array, Point, stack

# Values of u, the logarithm of the gap between loc and the least value, in the data's own units.
COARSE = np.array([-9.0, -6, -4, -2, 0, 2, 4, 7, 10])
FAR = np.arange(13.0, 32, 3)
NEAR = np.arange(-26, 6, 0.7)
FINE = np.arange(-0.5, 1.2, 0.05)
TOUCHING = -30.0


def threshold(
    model: Any, estimator: Callable[..., Point], sample: Sample, held: dict[str, Array]
) -> Point:
    """Return, for each row, the θ at the highest peak of the profile likelihood of `loc`.

    The profile can also rise for ever as loc falls, and the estimate is then far along that way.
    Where it only rises as loc nears the least value, to an infinite spike, the result is NaN.
    """
    least, *values = np.broadcast_arrays(sample.ends()[0], *held.values())
    held, above = dict(zip(held, values, strict=True)), sample.less(sample.ends()[0])
    unit = above.median()
    unit = np.where(unit > 0, unit, above.mean())
    unit = np.where(unit > 0, unit, 1) + np.zeros(len(least))

    def heights(u: Array, rows: Any) -> Array:
        """Return the profile at several values of u, as columns, for each of the rows."""
        u, rows = np.broadcast_arrays(u, np.arange(len(least))[rows, None])
        gaps, rows, found = (unit[rows] * np.exp(u)).ravel(), rows.ravel(), []
        for block in np.array_split(np.arange(u.size), 1 + u.size * above.x.shape[1] // BLOCK):
            if block.size:
                part, given = above.take(rows[block]), {k: v[rows[block]] for k, v in held.items()}
                found.append(model._loglik(part, estimator(part, loc=-gaps[block], **given)))
        return np.fmax(np.concatenate(found), -np.inf).reshape(u.shape)

    # A held shape rules out a limit, but can put the peak very far away.
    grid = np.r_[COARSE, FAR] if held else COARSE
    table = heights(grid, slice(None))
    u, height = _highest_peak(heights, grid, table, np.arange(len(least)))
    if (rows := np.flatnonzero(table[:, -1] > np.maximum(table[:, -2], height))).size:
        # The gains shrink towards a limit. One that breaks the pattern is rounding error.
        gains = np.diff(np.c_[table[rows, -2:], heights(FAR[:4], rows)])
        steady = (gains[:, 1:] > 0) & (gains[:, 1:] < gains[:, :-1] / 2)
        u[rows] = grid[-1] + 3 * steady.cumprod(1).sum(1)
    if (rows := np.flatnonzero(np.isnan(u))).size:
        table = heights(NEAR, rows)
        u[rows] = _highest_peak(heights, NEAR, table, rows)[0]
        # A slight peak can hide between those points too, where the profile is flattest.
        rows, slopes = rows[np.isnan(u[rows])], np.diff(table[np.isnan(u[rows])])
        if rows.size:
            flattest = np.where(_humps(slopes), slopes[:, 1:-1], -np.inf).argmax(1)
            grid = NEAR[flattest + 1, None] + FINE
            u[rows] = _highest_peak(heights, grid, heights(grid, rows), rows)[0]
    if (rows := np.flatnonzero(np.isnan(u))).size:  # with a finite density there, the edge is best
        level = abs(np.diff(heights(np.array([TOUCHING, TOUCHING - 5]), rows))[:, 0]) < 1e-5
        u[rows[level]] = TOUCHING
    loc = np.minimum(least - unit * np.exp(u), np.nextafter(least, -np.inf))
    return tuple(stack(estimator(sample, loc=loc, **held)).T)


def _highest_peak(
    heights: Callable[[Array, Any], Array], grid: Array, table: Array, rows: Array
) -> tuple[Array, Array]:
    """Return the place and height of the best peak that each row of the table brackets, if any."""
    which, i = np.nonzero(_humps(table))
    place, height = np.full(table.shape, np.nan), np.full(table.shape, -np.inf)
    if which.size:
        low, middle, high = (np.broadcast_to(grid, table.shape)[which, i + j] for j in range(3))
        left, right = ((np.diff(table) / np.diff(grid))[which, i + j] for j in range(2))
        bend = np.nan_to_num(2 * (left - right) / (high - low), posinf=1)
        start = np.fmin(low + middle + 2 * left / bend, middle + high) / 2
        h = np.minimum(1e-4 / np.sqrt(np.minimum(bend, 1)), 0.1)

        def slope(u: Array, live: Any) -> Array:
            """Return the distance to the peak, in standard errors."""
            before, after = heights(u[:, None] + h[live, None] * [-1, 1], rows[which[live]]).T
            height[which[live], i[live]] = np.maximum(before, after)
            distance = (after - before) / (2 * h[live] * np.sqrt(bend[live]))
            return np.where(abs(after - before) < 1e-11, 0, distance)

        place[which, i] = root(slope, start, bend**-0.5, low, high)
    best = np.arange(len(table)), np.fmax(height, -np.inf).argmax(1)
    return place[best], height[best]


def _humps(table: Array) -> Array:
    """Return whether each entry but the outer two of its row is above its neighbours."""
    return (table[:, 1:-1] > table[:, :-2]) & (table[:, 1:-1] >= table[:, 2:])
