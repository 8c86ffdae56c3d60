"""Ways up a likelihood known only by its values. Each takes a table with one θ in each row."""

from typing import TYPE_CHECKING

import numpy as np

from ..solvers import simplex
from .sample import Sample
from .space import REAL, Array, Point, stack

if TYPE_CHECKING:
    from .numeric import Numeric

RUNGS = np.arange(-14.0, 15)  # how far to follow a parameter that runs off, along `Range.to_line`
Climbed = tuple[Array, Array, Array]  # for each row: θ, ℓ, and whether the climb is complete


def newton(model: "Numeric", sample: Sample, table: Array, names: list[str], steps: int) -> Climbed:
    """Take damped Newton steps, until each row converges, stalls or runs into a spike."""
    shares = np.ones((len(table), len(names)))  # each row's last differencing steps, to reuse

    def slopes(part: Sample, theta: Point, rows: Array) -> tuple[Array, Array]:
        usual = model._steps(theta, names)
        score, curvature, h = model._differentiate(part, theta, names, usual * shares[rows])
        shares[rows] = h / usual
        if len(history) > 8 and len(history) % 4 == 1:  # a NaN ends that row's climb
            # Small gains are final where a parameter has ceased to matter, but not at a kink.
            idle = shares[rows].max(1) > 30
            score[idle & ((history[-1] - history[-5])[rows] < 1e-6)] = np.nan
            score[spiked(model, part, stack(theta))] = np.nan
        return score, curvature

    history, moving = [], [name in names for name in model.parameters]
    for top, heights, converged in model._path(sample, table, names, steps, slopes):
        history.append(heights.copy())
        # Starts on one problem that have all but joined a finished climb need go no further.
        if len(sample.x) == 1 and converged.any() and np.ptp(heights) < 1e-3:
            best = np.full(len(top), (heights + 1e-8 * converged).argmax())
            reach = 50 * model._steps(tuple(top.T), model.parameters) * moving
            if converged[best[0]] and (abs(top - top[best]) <= reach).all():
                return top[best], heights[best], converged[best]
    return top, np.fmax(heights, -np.inf), converged


def level(model: "Numeric", sample: Sample, table: Array, names: list[str]) -> Climbed:
    """Follow any parameter that has ceased to matter, and check that the rest are at a peak."""
    table, height = table.copy(), model._loglik(sample, tuple(table.T))

    def ladder(rows: Array, name: str, rungs: Array) -> tuple[Array, Array]:
        space, theta = model._space[name], list(table[rows].T)
        i = model.parameters.index(name)
        theta[i] = space.from_line(space.to_line(theta[i]) + rungs[..., None])
        heights = model._loglik(sample.take(rows), tuple(theta))
        return stack(theta), np.where(model._inside(tuple(theta)), heights, np.nan)

    flat = np.zeros((len(table), len(names)), dtype=bool)
    for i, name in enumerate(names):
        if model._space[name] != REAL:
            beside = ladder(np.arange(len(table)), name, np.array([-1.0, 1]))[1]
            flat[:, i] = (abs(beside - height) < 0.01).all(0)
    done = np.ones(len(table), dtype=bool)
    for pattern in np.unique(flat, axis=0):
        rows = np.flatnonzero((flat == pattern).all(1))
        if others := [name for name, idle in zip(names, pattern, strict=True) if not idle]:
            part = sample.take(rows)
            table[rows], height[rows], _ = newton(model, part, table[rows], others, 4)
            score, covariance, smooth = model._summit(part, tuple(table[rows].T), others)
            left = np.vecdot(score, np.vecdot(covariance, score[:, None]))
            # So far out, a formula's rounding is too coarse for the test of smoothness.
            done[rows] = abs(left) < 1e-5 if pattern.any() else smooth & (left < 1e-7)
        for name in np.array(names)[pattern]:
            # Each rung is tried several times over, to discount a height that is only rounding.
            points, heights = ladder(rows, name, RUNGS + 1e-3 * np.arange(4)[:, None])
            sure = np.fmax(heights.min(0) - 3 * np.ptp(heights, axis=0), -np.inf)
            sure[sure > height[rows] + 0.05] = -np.inf  # a level stretch has no such gain in it
            best = 0, sure.argmax(0), np.arange(len(rows))
            table[rows], height[rows] = points[best], heights[best]
    return table, height, done


def polish(model: "Numeric", sample: Sample, table: Array, names: list[str]) -> Array:
    """Return the result of Nelder and Mead's method, which needs no derivatives."""
    index = [model.parameters.index(name) for name in names]
    spaces, units = [model._space[name] for name in names], model._units(tuple(table.T))
    start = stack([s.to_line(table[:, i]) for s, i in zip(spaces, index, strict=True)])
    steps = stack([units[i] if s.low == -s.high else 1 for s, i in zip(spaces, index, strict=True)])
    steps = np.broadcast_to(steps, start.shape)

    def point(moving: Array, rows: Array) -> Point:
        full = table[rows]
        for i, space, u, first in zip(index, spaces, moving.T, start[rows].T, strict=True):
            # The round trip would move a start by its last digit, perhaps over an edge.
            full[:, i] = np.where(u == first, full[:, i], space.from_line(u))
        return tuple(full.T)

    def loglik(moving: Array, which: Array) -> Array:
        theta = point(moving, rows[which])
        heights = model._loglik(sample.take(rows[which]), theta)
        heights = np.where(model._inside(theta), np.fmax(heights, -np.inf), -np.inf)
        return heights / coarseness[rows[which]]

    rows, best, height = np.arange(len(table)), start.copy(), np.full(len(table), -np.inf)
    # Where a formula's rounding is coarse, ℓ is scaled down so that the search does not chase it.
    coarseness = np.ones(len(table))
    noise = np.diff([loglik(start + 1e-11 * i * steps, rows) for i in range(1, 5)], 2, axis=0)
    coarseness = np.nan_to_num(1e11 * abs(noise).mean(0), posinf=1).clip(1, 1e6)
    for share in (0.1, -0.1, 1e-3) * 3:  # a fresh simplex frees a stuck one
        before = height[rows]
        best[rows], height[rows] = simplex(loglik, best[rows], share * steps[rows])
        gained = height[rows] > before + np.maximum(1e-9 / coarseness[rows], 5e-11)
        again = gained | (share < 0 and len(names) > 1)
        rows = rows[again & ~spiked(model, sample.take(rows), stack(point(best[rows], rows)))]
        if not rows.size:
            break
    return stack(point(best, np.arange(len(table))))


def spiked(model: "Numeric", sample: Sample, table: Array) -> Array:
    """Return whether the density at some observation is far above the density just beside it."""
    if model.discrete:
        return np.zeros(len(table), dtype=bool)
    least, most = sample.ends()
    # On equal values, two parameters can narrow the density until only rounding stops them.
    share = np.where((least == most) & (len(model.free) > 1), 1e-4, 1e-13)
    nudge = 1e-8 * (most - least) + share * np.where(most == 0, 1, abs(most))

    def towers(x: Array, nudge: Array, *theta: Array) -> Array:
        beside = np.fmax(*(model._log_density(x + h, *theta) for h in (nudge, -nudge)))
        return ~(model._log_density(x, *theta) - beside < 0.01)

    return sample.total(towers, nudge, *table.T) > 0
