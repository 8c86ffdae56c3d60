"""A model from a log-density written as a plain function."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..models.distribution import TOLERANCE, log_total
from ..models.model import Model
from ..numerics import REAL, Array, Point, Range, quiet, stack
from .formula import FormulaModel

UNKNOWN = Range(np.nan, np.nan)
TRIED = np.array([0, 1, 2, 3, 7, -2, 0.13, 0.37, 0.83, 1.7, 3.3, -0.29, -1.9])  # values of x
ELSEWHERE = "For covariates, or for a sum over the data, use lk.from_log_likelihood."


@quiet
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
        Its arguments after x name the parameters, and any defaults become `model.example`. A fit
        does not need the terms that are free of the parameters, but sampling needs those in x.
    support : (low, high), optional
        The values that x can take, ends included. It may be left out if it is the whole line,
        (0, ∞), (1, ∞) or (0, 1), and the function is a density on that one alone.
    bounds : mapping from name to (low, high), optional
        By default a parameter ranges over wherever the function is finite.
    discrete : bool
        Whether x takes whole numbers only.
    **fixed
        Parameters to hold fixed.

    Examples
    --------
    >>> def rayleigh(x, sigma):
    ...     return np.log(x) - 2 * np.log(sigma) - x**2 / (2 * sigma**2)
    >>> model = from_log_density(rayleigh, support=(0, np.inf))
    >>> model.bounds("sigma"), round(model.mle([3.0, 4.0]), 5)
    ((0.0, inf), 2.5)
    """
    return LogDensityModel(function, bounds, fixed, support, discrete)


class LogDensityModel(FormulaModel):
    """The model that `from_log_density` returns."""

    unbounded = (
        "it is unbounded, because the density can pile up on one value (equal data, or a value "
        "at the edge of the support), or else some value is impossible for every θ tried. A "
        "mixture's weight may need bounds="
    )
    stated: Range | None  # the support, if the user gave it
    arrays: str  # what the function takes as arrays: "all", "x" or "none"

    def __init__(self, function: Any, bounds: Any, fixed: dict, support: Any, whole: bool) -> None:
        super().__init__(function, bounds, fixed)
        low, high, _ = stated = Range.of("support", REAL if support is None else support)
        vars(self).update(stated=None if support is None else stated, discrete=whole, arrays="none")
        x = np.unique([TRIED, low + TRIED, high - TRIED])
        x = x[stated.holds(x) & ((x % 1 == 0) | (not whole))]
        for base in self.candidates([x[None]]):
            if np.isfinite(values := self.logpdf(x, *base)).any():
                break
        else:
            error = ParameterError(
                f"{self.name} gave no finite value for any single x. Pass discrete=True if x is a "
                "whole number, the values that it can take as in support=(5, 9), and typical "
                f"parameters as defaults, as in f(x, mu=10). {ELSEWHERE}"
            )
            try:
                function(x[-1], *self.typical)
            except Exception as cause:
                error.add_note(f"The function itself raised {cause!r}.")
            raise error
        near = np.where(np.abs(base) < 1, np.outer([0.3, 1, 1.5], base), base)
        if (
            high - low >= 1
            and not (self.logpdf(x[x >= min(0, x[-1])], *near.T[..., None]) < 0).any()
        ):
            raise ParameterError(f"{self.name} is never negative. Return the density's logarithm.")
        x, values = x[np.isfinite(values)], values[np.isfinite(values)]
        whole = whole or (len(x) > 1 and not (x % 1).any())  # as for SciPy's logpmf
        vars(self).update(discrete=whole, arrays=self._takes(x, base, values))
        self.settle(lambda theta: self.logpdf(x, *theta), base, abs(x).max())

    def _takes(self, x: Array, theta: Point, expected: Array) -> str:
        """Return which arguments can be arrays. With `math` or `if`, some or all cannot."""
        for arrays, arguments in ("all", np.tile(theta, (2, 1)).T[..., None]), ("x", theta):
            values = self.attempt(x, *arguments)
            if np.shape(values) in ((), x.shape, (2, len(x))) and np.allclose(values, expected):
                return arrays
        if not np.isnan(values).all():
            raise ParameterError(f"{self.name} must give one value for each x. {ELSEWHERE}")
        return "none"

    def logpdf(self, x: Array, *theta: Array) -> Array:
        shape = np.broadcast(x, *theta).shape
        if self.arrays == "none":
            whole = self.discrete and (abs(x) < 2**53).all()  # math.factorial takes no float
            values = np.frompyfunc(self.attempt, 1 + len(theta), 1)(
                x.astype(np.int64) if whole else x, *theta
            )
            if isinstance(first := np.ravel(values)[0], np.ndarray) and first.size > 1:
                raise ParameterError(
                    f"{self.name} gives several values for a single x. {ELSEWHERE}"
                )
            return np.asarray(values, dtype=float)
        if self.arrays == "all":
            return self.function(x, *theta) + np.zeros(shape)
        width = shape[-1] if shape and all(np.shape(t)[-1:] in ((), (1,)) for t in theta) else 1
        rows = zip(*(a.reshape(-1, width) for a in np.broadcast_arrays(x, *theta)), strict=True)
        return np.reshape([self.attempt(x, *(t[0] for t in at)) + 0 * x for x, *at in rows], shape)

    @property
    def support(self) -> Range:
        """The values that x can take: as stated, or as the formula shows, or else unknown."""
        return self.stated or _only_support(self)

    def check_estimates(self, theta: Point) -> None:
        # A density that is linear in a parameter, as in a mixing weight, can go below zero away
        # from the data while the likelihood stays finite.
        table = stack(theta)[np.isfinite(stack(theta)).all(1)]
        for i, name in enumerate(self.parameters) if table.size else ():
            for point in table[table[:, i].argmin()], table[table[:, i].argmax()]:
                guessed = name in self.free and name not in self.chosen
                if guessed and not 0 <= point[i] <= 1 and self._goes_negative(point, i):
                    raise ParameterError(
                        f"The likelihood of {self} is high at {name} = {point[i]:.4g}, where the "
                        f'density is negative for some x. Pass bounds={{"{name}": (0, 1)}}.'
                    )

    def _goes_negative(self, point: Array, i: int) -> bool:
        steps = np.arange(200.0) if self.discrete else np.geomspace(1e-12, 1e12, 600)
        low, high, _ = support = Range(0) if self.support is UNKNOWN else self.support
        x = np.r_[steps, -steps, low + steps, high - steps]
        theta = [np.array([[0.1], [0.2], [0.3]]) if j == i else v for j, v in enumerate(point)]
        first, second, third = f = np.exp(self.logpdf(x := x[support.holds(x)], *theta))
        usable = (f > 1e-280).all(0) & (f < np.inf).all(0)
        linear = (abs(first - 2 * second + third) < 1e-9 * second)[usable].all()
        return bool(linear and np.isnan(self.logpdf(x[usable], *point)).any())


@lru_cache(maxsize=64)
@quiet
def _only_support(model: LogDensityModel) -> Range:
    """Return the usual range over which the formula is a density, unless there is any doubt."""
    totals: dict[Range, float] = {}
    for ends in (-np.inf, np.inf), (0, np.inf), (1, np.inf), (0, 1):
        total = log_total(model, support := Range.of("x", ends))
        if np.isfinite(total) and all(abs(total - other) > TOLERANCE for other in totals.values()):
            totals[support] = total
        if [*totals.values()] == [0]:  # the widest range that could be, and its total is exactly 1
            break
    return next(iter(totals)) if len(totals) == 1 else UNKNOWN
