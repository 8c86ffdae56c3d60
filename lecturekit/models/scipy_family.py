"""Any univariate family of scipy.stats as a model."""

import warnings
from collections.abc import Callable
from functools import cache
from inspect import signature
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from ..errors import ParameterError
from .anchored import charts
from .base import Model
from .guesses import sketch
from .numeric import Numeric
from .sample import Sample
from .scipy_estimators import ESTIMATORS, THRESHOLDS
from .space import POSITIVE, REAL, Array, Point, Range, Values, quiet, stack
from .threshold import threshold


def from_scipy(family: Any, /, **fixed: float) -> Model:
    """Return a family of scipy.stats as a model, with the keywords' parameters held fixed.

    The parameters keep SciPy's names and order. A discrete family has `loc` fixed at 0 unless it
    is given, and its whole-number parameters must be fixed.

    >>> import scipy.stats
    >>> model = from_scipy(scipy.stats.weibull_min, loc=0)
    >>> model.free, model.mle([1.2, 0.7, 3.1, 2.2, 1.6]).round(3)
    (('c', 'scale'), array([2.291, 1.995]))
    """
    return SciPyModel(family, fixed)


class SciPyModel(Numeric):
    """The model that `from_scipy` returns."""

    _family: Any
    _direct: bool
    _estimator: Callable[..., Point] | None

    @quiet
    def __init__(self, family: Any, fixed: dict[str, float]) -> None:
        from scipy import stats

        if not isinstance(family, stats.rv_continuous | stats.rv_discrete):
            raise ParameterError(
                "from_scipy needs a univariate family with no brackets after it, such as "
                f"scipy.stats.gamma, not {type(family).__name__}."
            )
        discrete = isinstance(family, stats.rv_discrete)
        shapes = dict.fromkeys((family.shapes or "").replace(",", " ").split(), REAL)
        for shape in getattr(family, "_shape_info", list)():  # a user's own family has none
            low, high = map(float, shape.endpoints)
            shapes[shape.name] = Range(low, high, closed=all(shape.inclusive))
        space = Values(shapes, loc=REAL, **({} if discrete else {"scale": POSITIVE}))
        estimator = ESTIMATORS.get(family.name) if family is vars(stats).get(family.name) else None
        vars(self).update(_family=family, discrete=discrete, _space=space, _estimator=estimator)
        Model.__init__(self, **({"loc": 0} if discrete else {}) | fixed)
        self._settle()
        vars(self)["_direct"] = not discrete and self._formula_broadcasts()

    def fix(self, /, **values: float) -> "SciPyModel":
        """Return the same model with more parameters held fixed."""
        return SciPyModel(self._family, self.fixed | values)

    def _settle(self) -> None:
        """Find an example that SciPy accepts, and the support that no free parameter can move."""
        usual = {k: [0.2, 2.5] for k, s in self._space.items() if s == REAL} | {
            "loc": [0],
            "scale": [1],
        }
        options = [
            [self.fixed[k]] if k in self.fixed else usual.get(k, [2.5, 0.4, 5.5, -0.4, 20.5])
            for k in self.parameters
        ]
        points = np.array(list(product(*options)), dtype=float)
        valid = ~np.isnan(self._family.support(*points.T)[0]) & self._inside(tuple(points.T))
        if not valid.any():
            raise ParameterError(
                f"SciPy accepts no values of the free parameters of {self}. Check the fixed ones, "
                "and fix any that must be whole numbers, as in from_scipy(binom, n=10)."
            )
        example = points[valid][0]
        moved = example + 1e-3 * np.eye(len(example))[[k in self.free for k in self.parameters]]
        ends = self._family.support(*np.vstack([points[valid], moved]).T)
        low, high = (
            float(np.nanmin(end)) if np.nanmin(end) == np.nanmax(end) else far
            for end, far in zip(ends, (-np.inf, np.inf), strict=True)
        )
        vars(self).update(_example=tuple(example), _support=Range(low, high, closed=True))

    @property
    def _name(self) -> str:
        return self._family.name

    @property
    def _inverts(self) -> bool:  # type: ignore[override]
        # Without a quantile function of its own, a family inverts by a slow search for each value.
        return "_ppf" in vars(type(self._family))

    def _log_density(self, x: Array, *theta: Array) -> Array:
        if self._direct:
            return self._by_formula(x, *theta)
        return (self._family.logpmf if self.discrete else self._family.logpdf)(x, *theta)

    def _by_formula(self, x: Array, *theta: Array) -> Array:
        """Return ln f from the family's bare formula, without SciPy's slow sorting of cases."""
        *shapes, loc, scale = theta
        z, family = (x - loc) / scale, self._family
        valid = family._argcheck(*shapes) & (scale > 0)
        inside = family._support_mask(z, *shapes)
        if valid.all() and inside.all():
            return family._logpdf(z, *shapes) - np.log(scale)
        # The formula may not be safe outside its domain, so it is given harmless values there.
        shapes = [np.where(valid, *pair) for pair in zip(shapes, self._example, strict=False)]
        low, high = family._get_support(*shapes)
        margin = np.minimum(1, (high - low) / 2)
        harmless = np.clip(0, low + margin, high - margin)
        values = family._logpdf(np.where(valid & inside, z, harmless), *shapes) - np.log(scale)
        return np.where(valid & ~np.isnan(z), np.where(inside, values, -np.inf), np.nan)

    def _formula_broadcasts(self) -> bool:
        """Return whether `_by_formula` agrees with SciPy's public function on a batch."""
        theta = [np.full((2, 1), value) for value in self._example]
        try:
            x = self._family.ppf([0.2, 0.5, 0.9], *theta)
            return np.array_equal(self._by_formula(x, *theta), self._family.logpdf(x, *theta))
        except (AttributeError, IndexError, TypeError, ValueError):
            return False

    def _cdf(self, x: Array, *theta: Array) -> Array:
        return self._family.cdf(x, *theta)

    def _quantile(self, p: Array, *theta: Array) -> Array:
        return np.maximum(self._family.ppf(p, *theta), self._support.low)

    def _draw(self, rng: Generator, shape: tuple, *theta: float) -> Array:
        values = [int(v) if self.discrete and v % 1 == 0 else v for v in theta]
        return self._family.rvs(*values, size=shape, random_state=rng)

    def _units(self, theta: Point) -> list[Array]:
        units = super()._units(theta)
        for i, (name, space) in enumerate(self._space.items()):
            if space == REAL and not self.discrete:
                units[i] = theta[-1] if name == "loc" else np.maximum(abs(theta[i]), 0.5)
        return units

    def _guesses(self, name: str, guesses: dict[str, list]) -> list:
        if self.discrete:
            return super()._guesses(name, guesses)
        return guesses[{"loc": "location", "scale": "scale"}.get(name, "shape")]

    def _maximise(self, reduced: Sample, near: Point | None = None, /, **held: Any) -> Point:
        given = {name: np.asarray(value) for name, value in {**self.fixed, **held}.items()}
        if self._estimator is None or not self._needs_no_search(reduced, given):
            return super()._maximise(reduced, near, **held)
        return tuple(stack(self._estimator(reduced, **{"loc": None} | given)).T)

    def _search(self, sample: Sample, held: dict[str, Any], near: Point | None) -> Point:
        # A held scale makes the profile's peak too narrow for a scan to be sure of it.
        smooth = self._name in THRESHOLDS and not held.keys() & {"loc", "scale"}
        if self._estimator and smooth and held.keys() <= _arguments(self._estimator)[1]:
            return threshold(self, self._estimator, sample, held)
        return super()._search(sample, held, near)

    def _needs_no_search(self, sample: Sample, held: dict[str, Any]) -> bool:
        if self._estimator is None or len(held) == len(self.parameters):
            return False
        required, allowed = _arguments(self._estimator)
        if self._name in ("pareto", "powerlaw") and "scale" in held and "loc" not in held:
            return True
        # An estimator that requires loc takes it that every value lies above it.
        return required <= held.keys() <= allowed and (
            not required or bool(np.all(sample.x > np.asarray(held["loc"])[..., None]))
        )

    def _charts(self, names: list[str]) -> tuple[list, Any]:
        return charts(self, *names)

    def _first_opinions(self) -> list[Point]:
        return super()._first_opinions() if self.discrete else []

    def _second_opinions(self, sample: Sample) -> list[Point]:
        """Return SciPy's own fit, so that the search ends at least as high."""
        if self.discrete:
            return []
        # SciPy's result can depend on the order of the data, so it gets them as they came.
        x = sample.x if sample.counts is None and sample.n <= 2000 else sketch(sample, 2000)
        held = {f"f{name}": value for name, value in self.fixed.items()}
        with warnings.catch_warnings(action="ignore"):
            try:
                return [self._family.fit(x[0], **held)]
            except (ArithmeticError, RuntimeError, ValueError):
                return [self._point(self.example)]


@cache
def _arguments(estimator: Callable[..., Point]) -> tuple[set[str], set[str]]:
    """Return the parameters that must be held for an estimator to apply, and those that may be."""
    _, *arguments = signature(estimator).parameters.values()
    return {a.name for a in arguments if a.default is a.empty}, {a.name for a in arguments}
