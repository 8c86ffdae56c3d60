"""Any univariate family of scipy.stats as a model."""

import warnings
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from ..errors import ParameterError
from ..models.model import Model
from ..numerics import POSITIVE, REAL, Array, Point, Sample, Values, quiet
from .formula import find_range
from .log_density import LogDensityModel
from .scipy_estimators import known_estimate, scipy_fit


@quiet
def from_scipy(family: Any, /, **fixed: float) -> Model:
    """Return a family of scipy.stats as a model, with the keywords' parameters held fixed.

    The parameters keep SciPy's names and order. Unless they are given, a discrete family has `loc`
    fixed at 0, and `vonmises` has `scale` fixed at 1. Whole-number parameters must be fixed.

    >>> import scipy.stats
    >>> model = from_scipy(scipy.stats.weibull_min, loc=0)
    >>> model.free, model.mle([1.2, 0.7, 3.1, 2.2, 1.6]).round(3)
    (('c', 'scale'), array([2.291, 1.995]))
    """
    from scipy import stats

    if hasattr(family, "icdf"):
        raise ParameterError(
            "This distribution belongs to SciPy's newer interface, which from_scipy does not take. "
            "Use the family with the lower-case name, such as scipy.stats.norm."
        )
    if not isinstance(family, stats.rv_continuous | stats.rv_discrete):
        raise ParameterError(
            "from_scipy needs a univariate family with no brackets after it, such as "
            f"scipy.stats.gamma, not {type(family).__name__}."
        )
    discrete = isinstance(family, stats.rv_discrete)
    # The von Mises density goes round a circle, and with any other scale its total is not 1.
    usual = {"loc": 0} if discrete else {"scale": 1} if family is stats.vonmises else {}
    with warnings.catch_warnings(action="ignore"):
        return SciPyModel(family, discrete, usual | fixed, family is vars(stats).get(family.name))


class SciPyModel(Model):
    """The model that `from_scipy` returns."""

    unbounded = LogDensityModel.unbounded
    family: Any
    genuine: bool  # it is SciPy's own, and not a user's of the same name

    def __init__(self, family: Any, discrete: bool, fixed: dict, genuine: bool) -> None:
        shapes = dict.fromkeys((family.shapes or "").replace(",", " ").split(), REAL)
        ranges = Values(shapes, loc=REAL, **({} if discrete else {"scale": POSITIVE}))
        vars(self).update(family=family, discrete=discrete, ranges=ranges, genuine=genuine)
        # Without a quantile function of its own, a family inverts by a slow search for each value.
        vars(self)["inverts"] = any("ppf" in method for method in vars(type(family)))
        super().__init__(**fixed)
        tried = {"loc": [0], "scale": [1]} | {name: [value] for name, value in fixed.items()}
        options = (tried.get(name, [2.5, 0.4, 5.5, -0.4, 20.5]) for name in ranges)
        points = np.array(list(product(*options)), dtype=float)
        points = points[~np.isnan(family.support(*points.T)[0])]
        if not points.size:
            raise ParameterError(
                f"SciPy accepts no values of the free parameters of {self}. Check the fixed ones, "
                "and fix any that must be whole numbers, as in from_scipy(binom, n=10)."
            )

        def valid(theta: Point) -> Array:  # stands in for ln f, and has no symmetry
            return np.where(np.isnan(family.support(*theta)[:1]), np.nan, sum(theta))

        found = {k: find_range(valid, tuple(points[0]), i) for i, k in enumerate(shapes)}
        for i, name in enumerate(shapes):  # a shape of either sign is typically small
            small = np.where(np.arange(len(ranges)) == i, 0.2, points[0])
            if name in self.free and not found[name].bounded and np.isfinite(valid(tuple(small))):
                points = np.vstack([small, points])
        # The data's support is what no free parameter can move.
        moved = points[0] + 1e-3 * self.pick(np.eye(len(ranges))).T
        low, high = (
            float(np.nanmin(end)) if np.nanmin(end) == np.nanmax(end) else far
            for end, far in zip(family.support(*np.vstack([points, moved]).T), REAL, strict=False)
        )
        if not discrete and np.isfinite(family.support(*points.T)[0]).all():
            vars(self)["shift"] = len(shapes)
        vars(self).update(
            ranges=dict(ranges) | found, typical=tuple(points[0]), support=(low, high)
        )
        super().__init__(**fixed)

    @quiet
    def fix(self, /, **values: float) -> "SciPyModel":
        """Return the same model with more parameters held fixed."""
        return SciPyModel(self.family, self.discrete, self.fixed | values, self.genuine)

    @property
    def name(self) -> str:
        return self.family.name

    def logpdf(self, x: Array, *theta: Array) -> Array:
        return (self.family.logpmf if self.discrete else self.family.logpdf)(x, *theta)

    def lower_end(self, *theta: Array) -> Array:
        return self.family.support(*theta)[0]

    def estimate(self, sample: Sample, **held: Array) -> Point | None:
        return known_estimate(self.family, sample, held) if self.genuine else None

    def other_start(self, sample: Sample) -> Point | None:
        """Return SciPy's own fit, so that the search ends at least as high."""
        plain = not self.discrete and sample.counts is None
        return scipy_fit(self.family, Sample(sample.thinned(1000).x), self.fixed) if plain else None

    def cumulative(self, x: Array, *theta: Array) -> Array:
        return self.family.cdf(x, *theta)

    def survival(self, x: Array, *theta: Array) -> Array:
        return self.family.sf(x, *theta)

    def inverse_cumulative(self, p: Array, *theta: Array) -> Array | None:
        if self.discrete and not self.inverts:  # that search would sum a long tail term by term
            return None
        return np.maximum(self.family.ppf(p, *theta), self.support.low)

    def draw(self, rng: Generator, shape: tuple, *theta: float) -> Array:
        values = [int(v) if self.discrete and v % 1 == 0 else v for v in theta]
        return self.family.rvs(*values, size=shape, random_state=rng)
