"""A model from a log-density written as a plain function."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from inspect import signature
from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit

from ..errors import ParameterError
from .base import Model
from .numeric import Numeric
from .sample import Sample
from .space import POSITIVE, REAL, Array, Point, Range, Values, one_of, quiet, stack

FAR = np.geomspace(1e-100, 1e100, 2001)
LEVELS = expit(np.linspace(-9, 9, 1501))


def from_log_density(
    function: Callable[..., Any],
    /,
    support: tuple[float, float] | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    discrete: bool = False,
    **fixed: float,
) -> Model:
    """Return the model whose log-density is `function(x, first_parameter, second, ...)`.

    Parameters
    ----------
    function : callable
        Its arguments after x name the parameters, and any defaults become `model.example`.
        A term free of the parameters and of x may be left out.
    support : (low, high), optional
        The values that x can take, ends included. By default the whole line, or (0, ∞) if only
        that gives the density a finite integral.
    bounds : mapping from name to (low, high), optional
        By default the widest of (−∞, ∞), (0, ∞), (1, ∞) and (0, 1) over which the function stays
        a density.
    discrete : bool
        Whether x takes whole numbers only.
    **fixed
        Parameters to hold fixed.

    Examples
    --------
    >>> def rayleigh(x, sigma):
    ...     return np.log(x) - 2 * np.log(sigma) - x**2 / (2 * sigma**2)
    >>> model = from_log_density(rayleigh, support=(0, np.inf))
    >>> model.bounds("sigma"), round(model.mle([3.0, 4.0]), 6)
    ((0.0, inf), 2.5)
    """
    for ends in [(-np.inf, np.inf), (0, np.inf)] if support is None else [support]:
        model = FunctionModel(function, _range("support", ends, closed=True), discrete)
        if model._settle(bounds or {}):
            return model.fix(**fixed)
    raise ParameterError(
        f"{model._name} is not a log-density: its exponential has no finite, positive integral "
        "for any of the parameters tried. Give the values that x can take, as in "
        "support=(1, np.inf), and typical parameters as defaults, as in f(x, mu=10, sigma=2)."
    )


class FunctionModel(Numeric):
    """The model that `from_log_density` returns. It samples by inverting a table of its cdf."""

    _function: Callable[..., Any]
    _takes_arrays = True

    def __init__(self, function: Callable, support: Range, discrete: bool) -> None:
        vars(self).update(_function=function, _support=support, discrete=discrete)

    @quiet
    def _settle(self, bounds: Mapping) -> bool:
        """Find an example θ and each parameter's range; return whether there is a density."""
        function = self._function
        arguments = list(signature(function).parameters.values())[1:] if callable(function) else []
        if not arguments or any(a.kind > a.POSITIONAL_OR_KEYWORD for a in arguments):
            raise ParameterError("The log-density must be a function such as f(x, mu, sigma).")
        names = [argument.name for argument in arguments]
        given = {one_of("parameter", k, names): _range(k, ends) for k, ends in bounds.items()}
        try:
            function(*[np.array([0.5, 1.0])] * (1 + len(names)))
        except (TypeError, ValueError):  # written with `math` or `if`, for one number at a time
            vars(self)["_takes_arrays"] = False
        options = [
            _typical(given.get(a.name, REAL)) if a.default is a.empty else [a.default]
            for a in arguments
        ]
        example = next(
            (point for point in product(*options) if np.isfinite(self._mass(point))), None
        )
        if example is not None:
            space = Values(
                (k, given.get(k) or self._infer(example, i)) for i, k in enumerate(names)
            )
            vars(self).update(_space=space, _example=example)
            Model.__init__(self)
        return example is not None

    def _mass(self, theta: Point) -> float:
        """Return the logarithm of the density's integral."""
        return _tabulate(self, tuple(np.array(theta, dtype=float)))[2]

    def _infer(self, example: Point, i: int) -> Range:
        """Return the widest usual range over which a parameter leaves the integral unchanged."""
        mass = self._mass(example)

        def allows(*values: float) -> bool:
            points = ((*example[:i], value, *example[i + 1 :]) for value in values)
            return any(abs(self._mass(point) - mass) < 0.05 for point in points)

        if example[i] <= 0 or allows(-0.37, -example[i]):
            return REAL
        if example[i] > 1 and not allows(0.6, 0.9):
            return Range(1)
        return POSITIVE if example[i] >= 1 or allows(1.7, 23.4) else Range(0, 1)

    @property
    def _name(self) -> str:
        return getattr(self._function, "__name__", "").replace("<lambda>", "") or "log_density"

    def _log_density(self, x: Array, *theta: Array) -> Array:
        function = self._function if self._takes_arrays else np.vectorize(self._one_value, [float])
        return function(x, *theta) + np.zeros(np.broadcast(x, *theta).shape)

    def _one_value(self, x: float, *theta: float) -> float:
        try:
            value = self._function(int(x) if self.discrete and x % 1 == 0 else x, *theta)
        except (ArithmeticError, ValueError):
            return np.nan
        return np.nan if isinstance(value, complex) else value

    def _score_variance(self, table: Array, law: Sample | None = None) -> Array:
        # A table for each θ is slow, so one θ's nodes serve every other that they integrate well.
        information = np.empty((len(table), len(self.free), len(self.free)))
        rows = np.arange(len(table))
        while rows.size:
            x, weights, sound = _quadrature(self, table[rows])
            if not sound[len(rows) // 2]:  # as at a kink or a moving edge
                information[rows] = super()._score_variance(table[rows])
                break
            law = Sample(x[sound], weights[sound])
            information[rows[sound]] = super()._score_variance(table[rows[sound]], law)
            rows = rows[~sound]
        return information

    def _cdf(self, x: Array, *theta: Array) -> Array:
        return self._read_table(x, theta, partial(np.interp, left=0))

    def _quantile(self, p: Array, *theta: Array) -> Array:
        if self.discrete:
            return self._read_table(p, theta, lambda p, grid, cdf: grid[np.searchsorted(cdf, p)])
        return self._read_table(p, theta, lambda p, grid, cdf: np.interp(p, cdf, grid))

    def _read_table(self, at: Array, theta: Point, read: Callable[..., Any]) -> Array:
        if not any(map(np.ndim, theta)):
            return read(at, *_table(self, theta)[:2])
        table = stack(theta)
        at, which = np.broadcast_arrays(at, np.arange(table[..., 0].size).reshape(table.shape[:-1]))
        found = np.empty(at.shape)
        for i, point in enumerate(table.reshape(-1, len(theta))):
            found[which == i] = read(at[which == i], *_table(self, tuple(point))[:2])
        return found


def _range(name: str, ends: Any, closed: bool = False) -> Range:
    if np.shape(ends) != (2,) or None in ends or not ends[0] < ends[1]:
        raise ParameterError(
            f"The range of {name} must be (low, high), such as (0, np.inf), not {ends!r}."
        )
    return Range(float(ends[0]), float(ends[1]), closed)


def _typical(space: Range) -> list[float]:
    return [v for v in (1.0, 0.5, 2.0, float(space.from_line(0.0))) if space.holds(v)]


def _quadrature(model: FunctionModel, table: Array) -> tuple[Array, Array, Array]:
    """Return nodes that suit the middle θ, each θ's weights on them, and whether those will do."""
    grid, cdf, mass = _table(model, tuple(table[len(table) // 2]))
    first, centre, third = np.interp([0.25, 0.5, 0.75], cdf, grid)
    if model.discrete:
        x, widths = centre.round() + np.arange(-120.0, 121), 1
    else:  # the trapezium rule, with ever longer steps into the tails
        first, centre, third = model._support.to_line(np.array([first, centre, third]))
        t = np.linspace(-6, 6, 241) + np.array([[0], [-1e-5], [1e-5]])
        x, before, after = model._support.from_line(
            centre + (third - first) * np.sinh(t + t**3 / 16)
        )
        widths = (after - before) * 0.05 / 2e-5
    weights = np.exp(model._extended(x, *table.T[..., None]) - mass) * widths
    weights = np.where(np.isfinite(weights), weights, 0)
    total, alternate = weights.sum(1), weights[:, ::2].sum(1) - weights[:, 1::2].sum(1)
    sound = (abs(total - 1) < 1e-3) & (weights[:, [0, -1]].max(1) < 1e-8)
    sound &= model.discrete | (abs(alternate) < 1e-6)  # half the nodes give the same integral
    heaviest = x[weights.argmax(1), None]
    return np.where(weights > 0, x, heaviest), weights / total[:, None], sound


@lru_cache(maxsize=16)
def _table(model: FunctionModel, theta: Point) -> tuple[Array, Array, float]:
    grid, cdf, mass = _tabulate(model, theta)
    if not np.isfinite(mass):
        at = Values(zip(model.parameters, theta, strict=True))
        raise ParameterError(
            f"{model} has no finite, positive integral over {model._support} at {at}."
        )
    return grid, cdf, mass


@quiet
def _tabulate(model: FunctionModel, theta: Point) -> tuple[Array, Array, float]:
    """Return a grid that follows the mass in any units, the cdf along it, and ln ∫f, or NaN."""
    low, high = model._support.low, model._support.high

    def integrate(grid: Array) -> tuple[Array, Array, float]:
        grid = np.unique(grid.round() if model.discrete else grid)
        grid = grid[model._support.holds(grid)]
        logs = model._log_density(grid, *theta)
        logs = np.where(logs < np.inf, logs, -np.inf)
        f, width = np.exp(logs - logs.max()), np.diff(grid)
        # On the integers each point counts once, and those between points are interpolated.
        cells = np.r_[0, (width - model.discrete) * (f[1:] + f[:-1]) / 2] + model.discrete * f
        cdf = cells.cumsum()
        return grid, cdf / cdf[-1], np.log(cdf[-1]) + logs.max()

    grid, cdf, _ = integrate(np.r_[low, high, low + FAR, high - FAR, -FAR, 0, FAR])
    for _ in range(8):  # each pass puts more points where the last found the mass
        heaviest = np.diff(cdf).argmax()
        if not np.diff(cdf)[heaviest] > 0.005 or np.diff(grid)[heaviest] == model.discrete:
            break
        grid, cdf, _ = integrate(np.r_[grid, np.interp(LEVELS, cdf, grid)])
    least, first, centre, third, most = np.interp([0.001, 0.25, 0.5, 0.75, 0.999], cdf, grid)
    piled_up = third - first < 1e-90 and not model.discrete
    if piled_up or not max(-least, most) < 1e90:  # the integral diverges
        return grid, cdf, np.nan
    around = (third - first) * np.sinh(np.linspace(-16, 16, 8001))
    integers = np.arange(-2000, 2001) * model.discrete
    return integrate(np.r_[grid, centre + around, centre + integers])
