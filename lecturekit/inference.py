"""Intervals and tests: the likelihood-ratio, Wald and score statistics, and their inversion."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtri

from .contours import extremes
from .display import Table, Tabulated
from .errors import ParameterError
from .models.base import Model, require_model
from .models.sample import Sample
from .models.space import REAL, Array, Point, Range, one_of, quiet, stack
from .models.special import over
from .models.uniform import MovingSupport
from .solvers import inverse, root

METHODS = {"likelihood": "Likelihood-ratio", "wald": "Wald", "score": "Score"}
SIDES = np.array([-1.0, 1.0])


@dataclass(frozen=True, repr=False)
class Verdict(Tabulated):
    """A test's statistic, and its p-value from the χ² distribution with `df` degrees of freedom."""

    method: str
    null: str
    statistic: float
    df: int
    p_value: float

    def table(self) -> Table:
        """Return the test as one row."""
        row = (self.null, self.statistic, self.df, self.p_value)
        return Table(f"{METHODS[self.method]} test", ("null", "statistic", "df", "p-value"), [row])


@quiet
def intervals(
    model: Model,
    samples: Any,
    name: str | None = None,
    level: float = 0.95,
    method: str = "likelihood",
) -> Array:
    """Return a confidence interval for each sample of a batch, as rows (low, high).

    The arguments are those of `Fit.interval`. A sample with no MLE gives NaN.

    >>> import lecturekit as lk
    >>> intervals(lk.Poisson(), [[2, 4, 3], [0, 0, 0]]).round(3)
    array([[1.442, 5.408],
           [0.   , 0.64 ]])
    """
    sample, shape = require_model(model)._read_rows(samples)
    reduced = model._respecify(sample)
    top = model._maximise(reduced) if shape else model._top(reduced)
    return Maximum(model, reduced, top).limits(name, level, method).reshape(*shape, 2)


def quantity(model: Model, name: str | None) -> tuple[str, Range]:
    """Return the name and range of what is estimated. The only free parameter needs no naming."""
    model._require_free()
    if name is None and len(model.free) > 1:
        raise ParameterError(f"Name the parameter: one of {', '.join(model.free)}.")
    spaces = {free: model._space[free] for free in model.free} | model._derived
    name = model.free[0] if name is None else one_of(f"free parameter of {model}", name, spaces)
    return name, spaces[name]


def critical(level: float) -> float:
    """Return the z with P(|Z| ≤ z) = level."""
    return -ndtri((1 - Range(0, 1).check_one("level", level)) / 2)


@dataclass(frozen=True, eq=False)
class Maximum:
    """The maximum for each row of a batch, with what its errors and intervals have in common."""

    model: Model
    reduced: Sample
    top: Point
    _ends: dict[tuple[str, float, str], Array] = field(default_factory=dict)
    _contours: dict[tuple[str, float], Array] = field(default_factory=dict)

    @cached_property
    def covariance(self) -> Array:
        """The inverse of the information."""
        return self.model._covariance(self.reduced, self.top)

    def variance(self, name: str) -> Array:
        """Return the squared standard error of a parameter, or of a derived quantity."""
        if name not in self.model.free:
            return self.model._derived_variance(name, self.reduced, self.top)
        i = self.model.free.index(name)
        return self.covariance[..., i, i]

    def limits(self, name: str | None, level: float, method: str) -> Array:
        """Return, for each row, the least and greatest values that the test does not reject."""
        model = self.model
        name, z = quantity(model, name)[0], critical(level)
        _check_method(model, method)
        if (name, z, method) not in self._ends:
            if isinstance(model, MovingSupport):
                ends = model._interval(self.reduced, level)
            else:
                ends = self._seek(name, z, method)
            self._ends[name, z, method] = np.where(model._inside(self.top)[:, None], ends, np.nan)
        return self._ends[name, z, method]

    def _seek(self, name: str, z: float, method: str) -> Array:
        model, reduced, top = self.model, self.reduced, self.top
        ends = self._contour(name, z) if method == "likelihood" else np.full((1, 2), np.nan)
        if not np.isnan(ends).any():
            return ends
        if method == "score" and (known := model._score_interval(reduced, name, z)) is not None:
            return known
        estimate, se = model._quantity(name, top)[:, None], np.sqrt(self.variance(name))[:, None]
        if method == "wald":
            return np.where(np.isinf(se), 0, estimate) + SIDES * z * se
        peaks = model._outer_peaks(reduced, top, z * z / 2) if method == "likelihood" else None
        anchors = np.where(np.isnan(ends), estimate if peaks is None else peaks, np.nan)
        return np.where(np.isnan(ends), _invert(self, name, anchors, se, z, method), ends)

    def _contour(self, name: str, z: float) -> Array:
        """Return the ends of the likelihood interval that Newton's method finds: otherwise NaN."""
        model, single = self.model, len(self.reduced.x) == 1
        # A search is as quick for one parameter, or for a batch whose profiles have a closed form.
        if not (model._curved and len(model.free) > 1 and (single or model._observed_errors)):
            return np.full((1, 2), np.nan)
        if (name, z) not in self._contours:
            # For one sample, the ends for every parameter cost little more than those for one.
            names = model.free if single else (name,)
            found = extremes(model, self.reduced, self.top, self.covariance, names, z)
            self._contours.update({(k, z): found[:, i] for i, k in enumerate(names)})
        return self._contours[name, z]


def _invert(maximum: Maximum, name: str, anchors: Array, se: Array, z: float, method: str) -> Array:
    """Return where the root of the statistic reaches z, searching outwards from each anchor."""
    model, reduced, top = maximum.model, maximum.reduced, maximum.top
    space = quantity(model, name)[1]
    # An estimate on an edge of its range is that end of the interval, and an undefined one is both.
    edges = np.array([space.low, space.high], dtype=float)
    ends = edges + np.zeros_like(anchors)
    row, end = np.nonzero((anchors != edges) & ~np.isnan(anchors) & model._inside(top)[:, None])
    if not row.size:
        return ends
    side, anchor, se = SIDES[end], anchors[row, end], se[row, 0]
    height, tops = model._loglik(reduced, top)[row], stack(top)[row]
    near = tops.copy()  # follows the ridge, for the families that search for each maximum

    # Both ends are sought along u, which is unbounded and grows away from the estimate.
    inner = side * space.to_line(anchor)
    unit = abs(space.to_line(anchor + se / 1024) - space.to_line(anchor)) * 1024
    unit = np.where((unit > 0) & (unit < np.inf), unit, 1)
    unit = unit if space == REAL else np.minimum(unit, 1)
    start = np.where(np.isinf(inner), 0, inner + z * unit)
    # The score statistic can level off below z, and then the interval has no end.
    reach = min(model._reach, 40) if method == "score" else model._reach
    far = start.clip(0) + (np.exp(reach) * unit if space == REAL else reach)
    logs = [model._space[k].low == 0 for k in model.parameters]

    def shortfall(u: Array, which: Any) -> Array:
        part, value = (
            reduced.take(row[which]),
            space.from_line(side[which] * np.minimum(u, far[which])),
        )
        theta = model._maximise(part, tuple(near[which].T), **{name: value})
        if method == "score":
            statistic = _score_statistic(model, part, theta)
        else:
            statistic = 2 * model._fall(part, tuple(tops[which].T), height[which], theta)
        # The cap keeps secant steps useful where the statistic is infinite.
        gap = np.fmax(z - np.sqrt(statistic.clip(0, 100 * z * z + 100)), -np.inf)
        near[which] = np.where(gap[:, None] > -z, stack(theta), near[which])
        beyond = u > far[which]
        if model._reach < np.inf and space != REAL:
            # An estimate that has run off has used up the reach: level and outward means open.
            grown = abs(np.log(stack(theta)[:, logs])) - abs(np.log(tops[which][:, logs]))
            beyond |= (statistic < 1e-3) & (u > inner[which] + 4) & (grown > -1).all(1)
        return np.where(beyond & (gap > 0), np.nan, gap)

    found = root(shortfall, start, unit, low=inner)
    distant = np.flatnonzero(abs(space.from_line(side * found) - anchor) > 1e4 * se)
    if model._reach < np.inf and distant.size:
        # If the statistic had long since levelled off below z, it was rounding that raised it.
        near[:] = tops
        probes = (side * space.to_line(anchor + side * se * k) for k in (50, 500, 5000))
        roots = z - np.array([shortfall(u[distant], distant) for u in probes])
        level = abs(np.diff(roots, axis=0)) < np.minimum(roots[:-1] / 10, z - roots[1:])
        found[distant[level.any(0)]] = np.nan
    ends[row, end] = space.from_line(side * np.where(np.isnan(found), np.inf, found))
    return ends


def verdict(maximum: Maximum, method: str, null: dict[str, float]) -> Verdict:
    """Return the test that the named parameters take the given values, for a batch of one."""
    model, reduced, top = maximum.model, maximum.reduced, maximum.top
    _check_method(model, method)
    if not null:
        raise ParameterError(f"State the null hypothesis, as in test({model.free[0]}=1).")
    held = {k: np.array([quantity(model, k)[1].check_one(k, v)]) for k, v in null.items()}
    df = len(held)
    if isinstance(model, MovingSupport):  # the p-value is exact, and −2 ln p is χ²(2)
        statistic, df = -2 * np.log(model._p_value(reduced, *held.values())), 2
    elif method == "wald":
        statistic = _wald(maximum, held)
    elif method == "score":
        statistic = _score_statistic(model, reduced, model._maximise(reduced, top, **held))
    else:
        theta = model._maximise(reduced, top, **held)
        statistic = 2 * model._fall(reduced, top, model._loglik(reduced, top), theta)
    value = max(statistic.item(), 0.0)
    stated = ", ".join(f"{name} = {value:g}" for name, value in null.items())
    return Verdict(method, stated, value, df, float(chdtrc(df, value)))


def _score_statistic(model: Model, reduced: Sample, theta: Point) -> Array:
    """Return s′Iₙ⁻¹s at the maximum θ under the null."""
    score = model._gradient(reduced, theta)[..., None]
    form = (score.mT @ model._bound(theta) @ score)[..., 0, 0] / reduced.n
    return np.where(np.isinf(score).any((-2, -1)), np.inf, form)


def _wald(maximum: Maximum, held: dict[str, Array]) -> Array:
    """Return the squared distance from the estimate to the null, in standard errors."""
    model, top = maximum.model, maximum.top
    distance = stack([model._quantity(name, top) - value for name, value in held.items()])
    if len(held) == 1:
        return over(distance[:, 0] ** 2, maximum.variance(*held))
    index = [model.free.index(one_of("parameter for a joint test", k, model.free)) for k in held]
    precision, _ = inverse(maximum.covariance[:, index][:, :, index])
    return distance[:, None] @ precision @ distance[:, :, None]


def _check_method(model: Model, method: str) -> None:
    if one_of("method", method, METHODS) != "likelihood" and isinstance(model, MovingSupport):
        raise ParameterError(
            f"The {METHODS[method]} method needs Fisher information, and {model} has none because "
            "its support depends on theta. The default method is exact here."
        )
