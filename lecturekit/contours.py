"""The ends of profile likelihood intervals by Newton's method, in all the parameters at once."""

from collections.abc import Sequence

import numpy as np

from .models.base import Model
from .models.sample import Sample
from .models.space import Array, Point, stack
from .solvers import inverse, on_log_scale


def extremes(
    model: Model, reduced: Sample, top: Point, covariance: Array, names: Sequence[str], z: float
) -> Array:
    """Return each name's least and greatest value on the contour z²/2 below the maximum.

    The shape is (rows, names, 2). Each step goes to the extreme point on the contour of the
    quadratic that matches ℓ here, so the first goes to Wald's. That is far quicker than maximising
    at every trial value, but needs a smooth ridge: an end that does not settle is NaN.
    """

    def point(free: Array) -> Point:
        values = fixed | dict(zip(model.free, free.T, strict=True))
        return tuple(values[name] for name in model.parameters)

    fixed = {name: np.float64(value) for name, value in model.fixed.items()}
    shape = len(covariance), len(names), 2
    row, which, end = np.indices(shape).reshape(3, -1)
    axis, side = np.array([model.free.index(name) for name in names])[which], 2.0 * end - 1
    logs = np.array([model._space[name].low == 0 for name in model.free])
    theta, target = model._pick(stack(top), 1)[row], model._loglik(reduced, top)[row] - z * z / 2
    found, live = np.full(theta.shape, np.nan), np.arange(len(row))
    along = covariance[row, axis]
    step = along * (side * z / np.sqrt(along[live, axis]))[:, None] / np.where(logs, theta, 1.0)
    # A step's size is in squared standard errors. `drift` moves an end as the contour falls.
    size, close, drift = np.full(len(row), z * z), np.zeros(len(row), dtype=bool), step
    floor, strained = np.full(len(row), -z * z / 2), np.zeros(len(row), dtype=bool)
    for _ in range(16):
        step = step / np.maximum(1, abs(step * logs).max(-1, keepdims=True))
        part, start = reduced.take(row[live]), theta
        for _ in range(6):  # a step that lands far below the contour, or over an edge, is halved
            here = point(theta := np.where(logs, start * np.exp(step), start + step))
            above = np.where(model._inside(here), model._loglik(part, here) - target[live], np.nan)
            if (landed := above > floor).all():
                break
            step, close = np.where(landed[:, None], step, step / 2), close & landed
            strained[live] |= ~landed
        # A close end needs no more derivatives: ℓ alone confirms it, and corrects its last digits.
        settled = close & (abs(above) < 1e-7 * z * z)
        going = landed & ~settled
        if not going.all():
            ends = theta + above[:, None] * drift * np.where(logs, theta, 1.0)
            found[live[settled]] = ends[settled]
            if not going.any():
                break
            live, theta, above, size = live[going], theta[going], above[going], size[going]
        part = model._shortened(reduced.take(row[live]), here := point(theta), above + target[live])
        score, curvature = on_log_scale(*model._derivatives(part, here), theta, logs)
        climb, ridge, definite = _ridge(score, curvature, axis[live])
        gain, slope = np.vecdot(score, climb), np.vecdot(score, ridge)
        bend, spare = np.vecdot(ridge, np.vecdot(curvature, ridge[:, None])), 2 * above + gain
        fall = side[live] * np.sqrt(np.maximum(slope**2 + bend * spare, 0))  # at the contour
        move, floor = spare / (fall - slope), np.minimum(above, -z * z / 2)
        strained[live] |= ~(definite & (bend > 0) & (fall != 0))
        step, drift = climb + ridge * move[:, None], ridge / fall[:, None]
        before, size = size, gain + move**2 * np.maximum(abs(bend), (slope / z) ** 2)
        # Convergence is quadratic, so the last two steps foretell the size of the next.
        close = definite & (size**3 < 1e-11 * (z * np.minimum(before, z * z)) ** 2)
    # A bent contour that does not close may have another arm, which reaches further.
    found[strained & np.isnan(found).reshape(shape[0], -1).any(1)[row]] = np.nan
    for i, name in enumerate(names):
        kept = np.flatnonzero((which == i) & ~np.isnan(found[:, 0]))
        if kept.size:
            highest = model._on_profile(reduced.take(row[kept]), point(found[kept]), name)
            found[kept[~highest]] = np.nan
    return found[np.arange(len(row)), axis].reshape(shape)


def _ridge(score: Array, curvature: Array, axis: Array) -> tuple[Array, Array, Array]:
    """Return the step to the ridge with an axis held, its direction, and whether it is one."""
    axes = np.eye(k := score.shape[1])
    held, others = axes[axis, None], axes[(axis[:, None] + np.arange(1, k)) % k]
    inverted, definite = inverse(others @ curvature @ others.mT, repair=True)
    inverted = others.mT @ inverted @ others
    return np.vecdot(inverted, score[:, None]), (held - held @ curvature @ inverted)[:, 0], definite
