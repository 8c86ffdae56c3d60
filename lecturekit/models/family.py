"""What a family of distributions defines: the lecture's table, as methods."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import DataError
from ..numerics import REAL, Array, Point, Sample, Values, numbers, refuse, unstack


def _absent(*args: Any, **kwargs: Any) -> None:
    """Stand for a method that a family need not define."""


class Family:
    """The interface that a model implements. Only `ranges` and `logpdf` are required.

    The rest is found numerically, unless the family gives a formula. Each formula takes every
    parameter, fixed or free, in the order of `ranges`, as arrays that broadcast. A vector is a
    list, and a matrix is a list of lists. Arguments arrive checked.
    """

    ranges: Mapping[str, Any]  # (low, high) for each parameter, by name
    typical: Sequence[float] = ()  # a value for each parameter, where sliders and searches start
    support: Any = REAL  # (low, high) for the data
    discrete = False

    def logpdf(self, x: Any, /, *theta: Any, **named: Any) -> Any:
        """Return ln f(x; θ) for each observation."""
        raise NotImplementedError(f"{type(self).__name__} must define logpdf(self, x, ...).")

    def gradient(self, x: Array, /, *theta: Any, **named: Any) -> Any:
        """Return the score of each observation: the derivatives of ln f."""

    def curvature(self, x: Array, /, *theta: Any, **named: Any) -> Any:
        """Return the observed information of each: minus the second derivatives of ln f."""

    def fisher(self, *theta: Any, **named: Any) -> Any:
        """Return the expected information I₁."""

    def estimate(self, sample: Sample, /, *args: Any, **held: Any) -> Any:
        """Return the MLE of each row, with the named parameters held. None starts a search."""

    def match_moments(self, sample: Sample, /, *args: Any, **held: Any) -> Any:
        """Return the θ whose moments are those of each row."""

    def exact_moments(self, n: int, /, *theta: Any, **named: Any) -> Any:
        """Return the means and the variances of the MLE, where they have a closed form."""

    def cumulative(self, x: Array, /, *theta: Any, **named: Any) -> Any:
        """Return P(X ≤ x), for x within the support."""

    def inverse_cumulative(self, p: Array, /, *theta: Any, **named: Any) -> Any:
        """Return the least x at which P(X ≤ x) reaches p."""

    def draw(self, rng: Any, shape: tuple, /, *theta: Any, **named: Any) -> Any:
        """Return random values, where there is a quicker way than inversion."""

    # What follows is for the built-in models. First, ways to save time or digits.
    draw_sufficient: Any = _absent  # (rng, reps, n, *θ): statistics, without their samples
    draw_both: Any = _absent  # (rng, shape, *θ): samples, and their exact sufficient statistics
    constant: Any = _absent  # (sample): the part of ℓ, free of θ, that `sufficient` drops
    survival: Any = _absent  # (x, *θ): P(X > x)
    inverse_fisher: Any = _absent  # (*θ): the inverse of I₁ for the free parameters
    log_ratio: Any = _absent  # (sample, θ, other): ℓ(θ) − ℓ(other)
    other_start: Any = _absent  # (sample): a θ that a search should add to its own guesses
    inverts = True  # `inverse_cumulative` is quick enough to draw a sample with
    shift: int | None = None  # the place of a parameter that only shifts X, if X has a lower end
    lower_end: Any = _absent  # (*θ): that end

    # Then, what a family changes if its data are not IID numbers or the usual theory fails.
    iid = True
    axes = 1  # of one sample: 0 if it is not an array
    has_limits = True  # as a parameter runs off to infinity, the model tends to another one
    unbounded = "the values are all equal, so it grows without bound"  # why there is no maximum
    derived: Mapping[str, Any] = Values()  # the ranges of functions of θ that a fit also reports
    derived_variance: Any = _absent  # (name, sample, θ): the squared standard error of one
    covariance: Any = _absent  # (sample, θ): that of the estimates, if it is not Jₙ⁻¹
    peaks: Any = _absent  # (sample, depth, **held): those within `depth` of the highest
    respecify: Any = _absent  # (sample): another statistic, on which intervals and tests rest
    exact_interval: Any = _absent  # (sample, level): in place of the χ² cut-off
    exact_p_value: Any = _absent  # (sample, θ): likewise
    check_estimates: Any = _absent  # (θ): raises an error if a search has reached nonsense
    warnings: Any = _absent  # (sample, θ): the family's own cautions, for a batch of one

    parameters: tuple[str, ...]
    free: tuple[str, ...]
    fixed: Values

    def given(self, data: Any) -> "Family":
        """Return the family with whatever it takes from the data, such as their dimensions."""
        return self

    def read(self, data: Any) -> Sample:
        """Return one sample or a batch, checked, in the form that the formulas take."""
        if (x := numbers(data)).ndim < self.axes:
            form = "a sequence of values" if self.axes == 1 else "a table with rows and columns"
            raise DataError(f"{self} needs {form}, not data of shape {x.shape}.")
        if self.support.bounded:
            refuse(x, ~self.support.holds(x), f"{self} needs data in {self.support}")
        if self.discrete:
            refuse(x, x != np.floor(x), f"{self} needs whole numbers")
        return Sample(x)

    def sufficient(self, sample: Sample) -> Sample:
        """Return a sufficient statistic: a shorter sample with the same likelihood ratios."""
        if not (self.discrete and sample.counts is None and sample.x.ndim == 1):
            return sample
        return Sample(*np.unique(sample.x, return_counts=True))

    def inside(self, theta: Point) -> Any:
        """Return whether θ lies in the parameter space."""
        inside = True
        for space, value in zip(self.ranges.values(), theta, strict=True):
            inside = inside & space.holds(value)
        return inside

    def size(self, n: Any) -> Any:
        """Return Iₙ / I₁."""
        return n

    def quantity(self, name: str, theta: Point) -> Any:
        """Return a parameter, or a derived quantity, by name."""
        return theta[self.parameters.index(name)]

    def defines(self, method: str) -> bool:
        """Return whether the family has its own version of a method."""
        return getattr(type(self), method) is not getattr(Family, method)

    def pick(self, values: Any, axes: int = 1) -> Array:
        """Return the entries of a vector, or of a matrix, that belong to the free parameters."""
        index = [self.parameters.index(name) for name in self.free]
        return np.take(values, index, -1) if axes == 1 else values.take(index, -1).take(index, -2)

    def point(self, free: Array) -> Point:
        """Return every parameter, from the free ones along a last axis."""
        values = self.fixed | dict(zip(self.free, unstack(free), strict=True))
        return tuple(np.asarray(values[name], dtype=float)[()] for name in self.parameters)
