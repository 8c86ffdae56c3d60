"""What a family of distributions supplies, and the calculus that follows from it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..solvers import ascent, inverse
from .digest import Long
from .sample import Sample, refuse
from .space import REAL, Array, Point, Values, stack


class Family:
    """The lecture's table for one family. Nothing here checks its arguments: `Model` does.

    Each formula takes every parameter, fixed or free, in table order, as arrays that broadcast.
    A vector is a list and a matrix is a list of lists.
    """

    discrete = False
    regular = True  # the score has mean zero and variance Iₙ, so the Cramér–Rao bound holds
    iid = True
    fixed: Values
    free: tuple[str, ...]
    parameters: tuple[str, ...]

    _space: Values  # each parameter's range
    _example: Sequence[float]
    _support = REAL
    _axes = 1  # the number of axes of one sample
    _inverts = True  # the quantile function is quick enough to draw a sample with
    _reach = np.inf  # how far to seek the end of an interval, along `Range.to_line`
    _observed_errors = False  # Jₙ differs from Iₙ at the maximum, and gives the standard errors
    _curved = True  # ℓ is a smooth hill, on which Newton's method can seek an interval's ends
    _no_maximum = "it rises towards the edge of the parameter space"
    _derived = Values()  # the ranges of functions of θ that a fit also reports

    def _log_density(self, *args: Any, **kwargs: Any) -> Any:
        """(x, *θ): ln f for each observation."""
        raise NotImplementedError

    def _score(self, *args: Any, **kwargs: Any) -> Any:
        """(x, *θ): the gradient of ln f."""
        raise NotImplementedError

    def _curvature(self, *args: Any, **kwargs: Any) -> Any:
        """(x, *θ): minus the Hessian of ln f."""
        raise NotImplementedError

    def _information(self, *args: Any, **kwargs: Any) -> Any:
        """(*θ): the expected information I₁."""
        raise NotImplementedError

    def _estimate(self, *args: Any, **kwargs: Any) -> Point:
        """(reduced, **held): the maximising θ for each row, with the named parameters held."""
        raise NotImplementedError

    def _match_moments(self, *args: Any, **kwargs: Any) -> Point:
        """(sample, **held): the θ whose moments are the sample's."""
        raise ParameterError(f"{self} has no moment estimator.")

    def _exact(self, *args: Any, **kwargs: Any) -> Any:
        """(n, *θ): the MLE's means and variances, or None if they have no closed form."""
        return None

    def _cdf(self, *args: Any, **kwargs: Any) -> Any:
        """(x, *θ): the distribution function, for x between the ends of the support."""
        raise NotImplementedError

    def _quantile(self, *args: Any, **kwargs: Any) -> Any:
        """(p, *θ): the least x whose distribution function reaches p."""
        raise NotImplementedError

    def _draw(self, *args: Any, **kwargs: Any) -> Array:
        """(rng, shape, *θ): random samples, by inversion unless the family has a faster way."""
        rng, shape, *theta = args
        return self._quantile(rng.random(shape), *theta)

    # (rng, reps, n, *θ): the sufficient statistic itself, where that costs the same for any n.
    _draw_reduced: Any = None

    def _draw_both(self, rng: Any, shape: tuple[int, int], theta: Point) -> tuple[Array, Sample]:
        """Return random samples, and their sufficient statistics."""
        x = self._draw(rng, shape, *theta)
        return x, self._reduce(self._observations(x))

    def _check(self, x: Array) -> None:
        """Refuse data outside the support."""
        if self._support != REAL:
            refuse(x, ~self._support.holds(x), f"{self} needs data in {self._support}")
        if self.discrete:
            refuse(x, x != np.floor(x), f"{self} needs whole numbers")

    def _observations(self, x: Array) -> Sample:
        """Return the data in the form that the formulas take."""
        return Sample(x)

    def _reduce(self, sample: Sample) -> Sample:
        """Return a sufficient statistic: a shorter sample with the same likelihood."""
        return sample

    def _shortened(self, sample: Sample, theta: Point, height: Any = None) -> Sample:
        """Return a long sample's digest if that gives the same ℓ at θ, as a kink would prevent."""
        if not isinstance(sample, Long):
            return sample
        height = self._loglik(sample, theta) if height is None else height
        error = self._loglik(sample.digest, theta) - height
        return sample.digest if np.all(abs(error) < 1e-8 * sample.n) else sample

    def _constant(self, sample: Sample, reduced: Sample) -> Any:
        """Return the part of ℓ, free of θ, that `_reduce` leaves out."""
        return 0.0

    def _size(self, n: int) -> float:
        """Return Iₙ / I₁."""
        return n

    def _cautions(self, sample: Sample, theta: Point) -> list[str]:
        """Return the family's own reasons to doubt the usual theory, for a batch of one."""
        return []

    def _respecify(self, sample: Sample) -> Sample:
        """Return the sufficient statistic on which intervals and tests rest."""
        return self._reduce(sample)

    def _outer_peaks(self, reduced: Sample, top: Point, depth: float) -> Any:
        """Return the outermost maxima within `depth` of the highest, if there can be several."""
        return None

    def _score_interval(self, reduced: Sample, name: str, z: float) -> Any:
        """Return the ends of the score interval, if they have a closed form."""
        return None

    def _on_profile(self, reduced: Sample, theta: Point, name: str) -> Array:
        """Return whether θ, a local maximum with the named parameter held, is the highest."""
        return np.ones(len(self._quantity(name, theta)), dtype=bool)

    def _quantity(self, name: str, theta: Point) -> Any:
        """Return a parameter, or a derived quantity, by name."""
        return theta[self.parameters.index(name)]

    def _derived_variance(self, name: str, reduced: Sample, theta: Point) -> Array:
        """Return the squared standard error of a derived quantity at the maximum."""
        raise NotImplementedError

    def _inside(self, theta: Point) -> Any:
        """Return whether θ lies in the parameter space."""
        inside = True
        for space, value in zip(self._space.values(), theta, strict=True):
            inside = inside & space.holds(value)
        return inside

    def _pick(self, values: Array, axes: int, names: Sequence[str] | None = None) -> Array:
        """Return the entries of a vector or matrix for the named (by default, free) parameters."""
        names = self.free if names is None else names
        if len(names) == len(self.parameters):
            return values
        index = [self.parameters.index(name) for name in names]
        return values.take(index, -1) if axes == 1 else values.take(index, -1).take(index, -2)

    def _extended(self, x: Array, *theta: Array) -> Array:
        """Return ln f for any x at all: −∞ outside the support."""
        outside = (x < self._support.low) | (x > self._support.high) | np.isinf(x)
        if self.discrete:
            outside |= x > np.floor(x)
        return np.where(outside, -np.inf, self._log_density(x, *theta))

    def _loglik(self, reduced: Sample, theta: Point) -> Array:
        """Return ℓ, less its constant."""
        return reduced.total(self._log_density, *theta)

    def _fall(self, reduced: Sample, top: Point, height: Array, theta: Point) -> Array:
        """Return how far ℓ(θ) lies below `height`, which is ℓ(top)."""
        return height - self._loglik(reduced, theta)

    def _gradient(self, reduced: Sample, theta: Point) -> Array:
        """Return the score of the free parameters."""
        return self._pick(reduced.total(self._score, *theta), 1)

    def _scores(self, sample: Sample, theta: Point) -> Array:
        """Return the score of each observation of one sample, as rows."""
        extra = None if sample.extra is None else sample.extra[:, None]
        return self._gradient(Sample(sample.x[:, None], extra=extra), theta)

    def _derivatives(
        self, reduced: Sample, theta: Point, names: Sequence[str] | None = None
    ) -> tuple[Array, Array]:
        """Return the score and the observed information."""
        score, curvature = (reduced.total(f, *theta) for f in (self._score, self._curvature))
        return self._pick(score, 1, names), self._pick(curvature, 2, names)

    def _expected(self, theta: Point) -> Array:
        """Return I₁ for the free parameters."""
        rows = [stack([*row, *theta])[..., : len(row)] for row in self._information(*theta)]
        return self._pick(stack(rows), 2)

    def _bound(self, theta: Point) -> Array:
        """Return the inverse of I₁."""
        return inverse(self._expected(theta))[0]

    def _covariance(self, reduced: Sample, theta: Point) -> Array:
        """Return the inverse of the information at the maximum."""
        if self._observed_errors:
            covariance, definite = inverse(self._derivatives(reduced, theta)[1])
            return np.where(definite[..., None, None], covariance, np.inf)
        return self._bound(theta) / np.asarray(reduced.n)[..., None, None]

    def _maximise(self, reduced: Sample, near: Point | None = None, /, **held: Any) -> Point:
        """Return the maximising θ for each row, with the fixed parameters and any others held.

        A family that must search for it may start from `near`.
        """
        held = {name: np.asarray(value) for name, value in {**self.fixed, **held}.items()}
        if held.keys() == self._space.keys():
            return tuple(held[name] for name in self.parameters)
        return self._estimate(reduced, **held)

    def _climb(
        self, reduced: Sample, start: Point, names: Sequence[str], steps: int = 200
    ) -> tuple[Point, Array, Array]:
        """Return (θ, ℓ, converged) after damped Newton steps in the named parameters."""
        table = stack([*start, reduced.x[:, 0]])[:, :-1]
        *_, (top, height, converged) = self._path(reduced, table, names, steps)
        return tuple(top.T), height, converged

    def _path(
        self, reduced: Sample, table: Array, names: Sequence[str], steps: int, slopes: Any = None
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Yield each stage of a climb. `slopes(sample, θ, rows)` may replace `_derivatives`."""
        index = [self.parameters.index(name) for name in names]

        def point(moving: Array, rows: Array) -> Array:
            full = table[rows]
            full[:, index] = moving
            return full

        def loglik(moving: Array, rows: Array) -> Array:
            theta = tuple(point(moving, rows).T)
            return np.where(self._inside(theta), self._loglik(reduced.take(rows), theta), np.nan)

        def derivatives(moving: Array, rows: Array) -> tuple[Array, Array]:
            at = reduced.take(rows), tuple(point(moving, rows).T)
            return slopes(*at, rows) if slopes else self._derivatives(*at, names)

        logs = np.array([self._space[name].low == 0 for name in names])
        path = ascent(loglik, derivatives, table[:, index], steps, logs=logs, hasty=bool(slopes))
        return ((point(top, np.arange(len(top))), height, done) for top, height, done in path)
