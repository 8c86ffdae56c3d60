"""The iterations behind every numerical answer. Each solves a batch of problems at once.

A problem's function is called as f(x, rows), where `rows` picks the problems still unsolved.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .arrays import Array

Function = Callable[[Array, Any], Any]


def root(
    function: Function, start: Array, scale: Any, low: Any = -np.inf, high: Any = np.inf
) -> Array:
    """Return where each falling function crosses zero, by secant steps kept inside a bracket.

    The function should fall by about 1 over a distance `scale`. A step that leaves the bracket,
    or gains too little, gives way to bisection, or to a wider search while one end is infinite.
    """
    x = np.array(start, dtype=float)
    found, index = x.copy(), np.arange(len(x))
    rows: Any = slice(None)
    reach = scale = scale + np.zeros(len(x))
    value = function(x, rows)
    step = value * scale
    earlier = last = np.full(len(x), np.inf)  # the two latest moves
    for _ in range(5000):  # enough to bisect the whole range of floats
        positive = value > 0
        low, high = np.where(positive, x, low), np.where(positive, high, x)
        size, new = abs(step), x + step
        small = np.where(last < np.inf, 1e-8, 1e-11)  # the first step's slope is only a guess
        settled = (abs(value) <= small) & (size <= 1e-8 * scale)
        safe = settled | ((low < new) & (new < high) & (size < earlier / 2) & (size < 4 * reach))
        if not safe.all():
            middle = low / 2 + high / 2
            wider = x + np.sign(value) * np.maximum(reach, abs(x) * 1e-15)
            new = np.where(safe, new, np.where(np.isinf(middle), wider, middle))
            reach = np.where(safe, reach, 4 * reach)
            settled |= ~((low < new) & (new < high)) | np.isnan(value)
            new = np.where(value == 0, x, np.where(np.isnan(value), np.nan, new))
            narrow = high - low < 1e-7 * np.minimum(scale, 1 + abs(low))
            cliff = narrow & (value == -np.inf)  # a jump, not a crossing
            new = np.where(cliff, low, new)
            settled |= (value == 0) | cliff
        earlier, last = last, abs(new - x)
        if count := np.count_nonzero(settled):
            found[index] = new
            if count == len(index):
                break
            state = (index, x, new, value, low, high, scale, reach, earlier, last)
            keep = np.flatnonzero(~settled)
            index, x, new, value, low, high, scale, reach, earlier, last = (a[keep] for a in state)
            rows = index
        previous, value = value, function(new, rows)
        step, x = value * (new - x) / (previous - value), new
    return found


def crossing(
    function: Function, z: float, low: Array, unit: Array, longest: Any, rough: bool
) -> Any:
    """Return where each function, which rises from about 0 at `low`, reaches z: or else ∞.

    It is followed in growing steps. A `rough` one comes from a search, so a leap far past z is not
    believed but retried in shorter steps. If it levels off well short of z it is taken to stay
    there, since going on would only find the rounding error in a formula.
    """
    first, rows = np.minimum(z * unit, longest), np.arange(len(low))
    low, step, high = np.where(np.isinf(low), -40, low), first.copy(), np.full(len(low), np.inf)
    last, rise, guess = np.zeros((3, len(low)))
    for count in range(100 if rough else 60):
        if not rows.size:
            break
        value = function(u := low[rows] + step[rows], rows)
        retry = rough & (value > 2 * z) & (step > 1e-8 * first)[rows]
        gain, crossed, below = value**2 - last[rows] ** 2, (value >= z) & ~retry, value < z
        high[rows[crossed]], share = u[crossed], (z - last[rows]) / (value - last[rows])
        guess[rows] = low[rows] + step[rows] * np.fmax(share, 0.01)
        level = (20 * gain < z * z - value**2) & (gain < 0.8 * rise[rows] + 1e-6) & (u > 0)
        level &= (step >= first)[rows] & (rough and count >= 3)
        low[rows[below]], last[rows[below]], rise[rows[below]] = u[below], value[below], gain[below]
        step[rows] = np.minimum(step[rows] * np.where(retry, 0.25, 2), longest)
        rows = rows[retry | (below & ~level)]
    if (rows := np.flatnonzero(high < np.inf)).size:
        bracket = guess[rows], unit[rows], low[rows], high[rows]
        high[rows] = root(lambda u, some: z - function(u, rows[some]), *bracket)
    return high


def inverse(matrix: Array, repair: bool = False) -> tuple[Array, Array]:
    """Return the inverse of each symmetric matrix, and whether the matrix is positive definite.

    Scaling to a unit diagonal first makes the answer independent of the parameters' units. With
    `repair`, negative curvature counts as positive, so that a Newton step always points uphill.
    """
    if matrix.shape[-1] == 1:
        return 1 / (abs(matrix) if repair else matrix), matrix[..., 0, 0] > 0
    unit = np.sqrt(abs(np.diagonal(matrix, 0, -2, -1)))
    unit = np.where(unit > 0, unit, 1)
    units = unit[..., :, None] * unit[..., None, :]
    finite = np.isfinite(matrix / units).all((-2, -1), keepdims=True)
    values, vectors = np.linalg.eigh(np.where(finite, matrix / units, 0))
    sizes = np.maximum(abs(values), 1e-14) if repair else values
    inverted = (vectors / sizes[..., None, :]) @ vectors.mT / units
    return np.where(finite, inverted, np.nan), values[..., 0] > 0


def newton_steps(
    loglik: Function,
    derivatives: Function,
    start: Array,
    steps: int,
    damped: bool = True,
    longest: Any = np.inf,
    tolerance: float = 1e-13,
) -> Iterator[tuple[Array, Array, Array]]:
    """Yield (θ, ℓ, converged) at the start and after each Newton step θ + J⁻¹s.

    `derivatives` returns the score s and the information J along some axes, and then those axes as
    columns. Damping halves a step until ℓ does not fall. No parameter moves more than `longest`.
    The climb ends after a step that promised a gain below `tolerance`.
    """
    theta, rows = np.array(start, dtype=float), np.arange(len(start))
    value, converged = loglik(theta, rows), np.zeros(len(start), dtype=bool)
    yield theta, value, converged
    for _ in range(steps):
        if not (rows := rows[np.isfinite(value[rows])]).size:
            return
        here, before = theta[rows], value[rows]
        score, information, axes = derivatives(here, rows)
        inverted, definite = inverse(information, repair=damped)
        along = inverted @ score[..., None]
        step, gain = (axes @ along)[..., 0], abs(np.vecdot(score, along[..., 0]))
        share = 1 / np.maximum(1, abs(step / longest).max(-1))
        floor = before - 1e-14 * abs(before) - 1e-13  # allows for rounding in ℓ
        trying = np.flatnonzero(np.isfinite(step).all(-1))
        while trying.size:
            trial = here[trying] + (share[:, None] * step)[trying]
            height = loglik(trial, rows[trying])
            taken = (height >= floor[trying]) | (not damped)
            theta[rows[trying[taken]]], value[rows[trying[taken]]] = trial[taken], height[taken]
            share = share / 2
            trying = trying[~taken & (share * gain > 1e-12)[trying] & (share > 1e-30)[trying]]
        stalled = (theta[rows] == here).all(-1) | damped & (value[rows] <= before + tolerance / 100)
        arrived = gain < np.where(stalled, 1e-6, tolerance)
        converged[rows], rows = arrived & definite, rows[~arrived & ~stalled]
        yield theta, value, converged


def simplex(loglik: Function, start: Array, axes: Array) -> tuple[Array, Array]:
    """Return each function's peak and height by Nelder and Mead's method, which needs no slopes.

    SciPy's takes one problem at a time, which is too slow for a simulation or a profile.
    """
    (count, k), rows = start.shape, np.arange(len(start))
    corners = start + np.concatenate([np.zeros((1, count, k)), axes.transpose(2, 0, 1)])
    heights, size = loglik(corners, rows), abs(axes).max(-1)
    for _ in range(100 * k):
        order = np.argsort(-heights[:, rows], axis=0, kind="stable")
        corners[:, rows], heights[:, rows] = corners[order, rows], heights[order, rows]
        moving = (np.ptp(corners[:, rows], axis=0) > 1e-12 * size[rows]).any(1)
        if not (rows := rows[moving & (np.ptp(heights[:, rows], axis=0) > 1e-9)]).size:
            break
        centre = corners[:-1, rows].mean(0)
        trials = centre + np.array([2, 1, 0.5, -0.5])[:, None, None] * (centre - corners[-1, rows])
        tried = loglik(trials, rows)
        best = tried.argmax(0), np.arange(len(rows))
        gained = tried[best] > heights[-1, rows]
        corners[-1, rows[gained]] = trials[best][gained]
        heights[-1, rows[gained]] = tried[best][gained]
        if (stuck := rows[~gained]).size:
            corners[1:, stuck] = (corners[1:, stuck] + corners[0, stuck]) / 2
            heights[1:, stuck] = loglik(corners[1:, stuck], stuck)
    return corners[heights.argmax(0), np.arange(count)], heights.max(0)
