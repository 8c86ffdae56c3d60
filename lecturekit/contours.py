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
    at every trial value, but needs a smooth, concave ℓ: an end that does not settle is NaN.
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
    for _ in range(13):
        theta = np.where(logs, theta * np.exp(step), theta + step)
        part, here = reduced.take(row[live]), point(theta)
        above = np.where(model._inside(here), model._loglik(part, here) - target[live], np.nan)
        # A close end needs no more derivatives: ℓ alone confirms it, and corrects its last digits.
        settled = close & (abs(above) < 1e-7 * z * z)
        going = ~settled & np.isfinite(above)
        if not going.all():
            ends = theta + above[:, None] * drift * np.where(logs, theta, 1.0)
            found[live[settled]] = ends[settled]
            if not going.any():
                break
            live, theta, above, size = live[going], theta[going], above[going], size[going]
            part, here = reduced.take(row[live]), point(theta)
        score, curvature = on_log_scale(*model._derivatives(part, here), theta, logs)
        inverted, definite = inverse(curvature)
        each, named = np.arange(len(live)), axis[live]
        along, climb = inverted[each, named], np.vecdot(inverted, score[:, None])
        variance = np.where(definite, along[each, named], np.nan)
        slope = side[live] * np.sqrt((2 * above + np.vecdot(score, climb)) / variance)
        step, drift = climb + along * slope[:, None], along / (slope * variance)[:, None]
        before, size = size, np.vecdot(step, np.vecdot(curvature, step[:, None]))
        # Convergence is quadratic, so the last two steps foretell the size of the next.
        close = size**3 < 1e-11 * (z * np.minimum(before, z * z)) ** 2
    for i, name in enumerate(names):
        kept = np.flatnonzero((which == i) & ~np.isnan(found[:, 0]))
        if kept.size:
            highest = model._on_profile(reduced.take(row[kept]), point(found[kept]), name)
            found[kept[~highest]] = np.nan
    return found[np.arange(len(row)), axis].reshape(shape)
