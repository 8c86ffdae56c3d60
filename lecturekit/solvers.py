"""The iterations behind every numerical answer. Each solves a batch of problems at once.

A problem's function is called as f(x, rows), where `rows` picks the problems still unsolved.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .models.space import Array

Function = Callable[[Array, Any], Any]
COFACTORS = np.array([[1.0, -1.0], [-1.0, 1.0]])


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
        settled = (abs(value) <= 1e-8) & (size <= 1e-8 * scale)
        safe = settled | ((low < new) & (new < high) & (size < earlier / 2) & (size < 4 * reach))
        if not safe.all():
            middle = low / 2 + high / 2
            wider = x + np.sign(value) * np.maximum(reach, abs(x) * 1e-15)
            new = np.where(safe, new, np.where(np.isinf(middle), wider, middle))
            reach = np.where(safe, reach, 4 * reach)
            settled |= ~((low < new) & (new < high)) | np.isnan(value)
            new = np.where(value == 0, x, np.where(np.isnan(value), np.nan, new))
            cliff = (value == -np.inf) & (high - low < 1e-7 * scale)  # a jump, not a crossing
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


def inverse(matrix: Array, repair: bool = False) -> tuple[Array, Array]:
    """Return the inverse of each symmetric matrix, and whether the matrix is positive definite.

    Scaling to a unit diagonal first makes the answer independent of the parameters' units. With
    `repair`, negative curvature counts as positive, so that a Newton step always points uphill.
    """
    if matrix.shape[-1] == 1:
        return 1 / (abs(matrix) if repair else matrix), matrix[..., 0, 0] > 0
    if matrix.shape[-1] == 2:  # the usual case, whose closed form is many times quicker
        first, product = matrix[..., 0, 0], matrix[..., 0, 0] * matrix[..., 1, 1]
        determinant = product - matrix[..., 0, 1] ** 2
        definite = (first > 0) & (determinant > 1e-14 * product + 1e-290)
        if definite.all():
            return matrix[..., ::-1, ::-1] * COFACTORS / determinant[..., None, None], definite
    unit = np.sqrt(abs(np.diagonal(matrix, 0, -2, -1)))
    unit = np.where(unit > 0, unit, 1)
    units = unit[..., :, None] * unit[..., None, :]
    scaled = matrix / units
    finite = np.isfinite(scaled).all((-2, -1), keepdims=True)
    values, vectors = np.linalg.eigh(np.where(finite, scaled, 0))
    sizes = np.maximum(abs(values), 1e-14) if repair else values
    inverted = (vectors / sizes[..., None, :]) @ vectors.mT / units
    return np.where(finite, inverted, np.nan), values[..., 0] > 0


def on_log_scale(score: Array, curvature: Array, theta: Array, logs: Any) -> tuple[Array, Array]:
    """Return the score and curvature with the parameters marked in `logs` on the log scale."""
    unit = np.where(logs, theta, 1.0)
    score = score * unit
    curvature = curvature * unit[:, :, None] * unit[:, None, :]
    np.einsum("rii->ri", curvature)[...] -= score * logs
    return score, curvature


def ascent(
    loglik: Function,
    derivatives: Function,
    start: Array,
    steps: int,
    damped: bool = True,
    logs: Any = False,
    hasty: bool = False,
) -> Iterator[tuple[Array, Array, Array]]:
    """Yield (θ, ℓ, converged) at the start and after each Newton step θ + J⁻¹s.

    `derivatives` returns the score s and the matrix J: the observed information for Newton's
    method, the expected for scoring. Damping halves a step until ℓ does not fall. Parameters
    marked in `logs` move on the log scale, where they stay positive and ridges are straighter.
    A `hasty` climb omits a last step whose gain, foretold by the two before, is only rounding.
    """
    theta, rows = np.array(start, dtype=float), np.arange(len(start))
    value, converged = loglik(theta, rows), np.zeros(len(start), dtype=bool)
    yield theta, value, converged
    rows, gains = rows[np.isfinite(value)], np.zeros(len(start))
    for _ in range(steps):
        if not rows.size:
            return
        here = theta[rows]
        score, curvature = derivatives(here, rows)
        score, curvature = on_log_scale(score, curvature, here, logs)
        inverted, definite = inverse(curvature, repair=damped)
        step = (inverted @ score[..., None])[..., 0]
        step = np.where(logs, step, (here + step) - here)  # the part that floats can resolve
        gain = abs((score * step).sum(-1))
        step /= np.maximum(1, abs(step * logs).max(-1, keepdims=True) / 4)
        floor = value[rows] - 1e-14 * abs(value[rows]) - 1e-13  # allows for rounding in ℓ
        moved, trying = np.zeros(len(rows), dtype=bool), np.flatnonzero(np.isfinite(step).all(-1))
        for _ in range(100):
            if not trying.size:
                break
            trial = np.where(logs, here * np.exp(step), here + step)[trying]
            height = loglik(trial, rows[trying])
            taken = (height >= floor[trying]) | (not damped)
            theta[rows[trying[taken]]], value[rows[trying[taken]]] = trial[taken], height[taken]
            moved[trying[taken]] = True
            step /= 2
            trying = trying[~taken & (abs((score * step).sum(-1))[trying] > 1e-12)]
        arrived = gain < np.where(moved, 1e-13, 1e-8)
        if hasty:
            still = (abs(theta[rows] - here) < 1e-3 * abs(here)).all(-1)  # unlike on a plateau
            arrived |= moved & still & (gain**3 < 1e-15 * gains[rows] ** 2)
            gains[rows] = np.minimum(gain, 0.01)
        converged[rows] = arrived & definite
        rows = rows[moved & ~arrived & np.isfinite(value[rows])]
        yield theta, value, converged


def simplex(height: Function, start: Array, steps: Array) -> tuple[Array, Array]:
    """Return each function's peak and height by Nelder and Mead's method, which needs no slopes."""
    count, k = start.shape
    rows = np.arange(count)
    corners = start[:, None] + np.eye(k + 1, k, -1) * steps[:, None]
    heights = height(corners.reshape(-1, k), rows.repeat(k + 1)).reshape(count, -1)
    for _ in range(300 * k):
        order = np.argsort(-heights[rows], kind="stable")
        corners[rows], heights[rows] = (a[rows[:, None], order] for a in (corners, heights))
        moving = np.ptp(corners[rows], axis=1) > 1e-12 * abs(steps[rows])
        rows = rows[
            moving.any(1) & (heights[rows, 0] < np.inf) & (np.ptp(heights[rows], axis=1) > 1e-11)
        ]
        if not rows.size:
            break
        centre = corners[rows, :-1].mean(1)
        away = centre - corners[rows, -1]
        best, worst = heights[rows, 0], heights[rows, -1]
        reflected = height(centre + away, rows)
        stretch = np.select([reflected > best, reflected > worst], [2, 0.5], -0.5)[:, None]
        other = height(centre + stretch * away, rows)
        use_other = other > reflected
        gained = np.maximum(other, reflected) > worst
        corners[rows[gained], -1] = (centre + np.where(use_other[:, None], stretch, 1) * away)[
            gained
        ]
        heights[rows[gained], -1] = np.maximum(other, reflected)[gained]
        if (stuck := rows[~gained]).size:
            corners[stuck, 1:] = (corners[stuck, 1:] + corners[stuck, :1]) / 2
            heights[stuck, 1:] = height(corners[stuck, 1:].reshape(-1, k), stuck.repeat(k)).reshape(
                -1, k
            )
    return corners[np.arange(count), heights.argmax(1)], heights.max(1)
