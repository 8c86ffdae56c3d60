"""What the location and scale families share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..solvers import root
from .base import Model
from .sample import Sample
from .space import POSITIVE, REAL, Array, Point, Values

SQUARE = np.array([[2, 3], [3, 4]])  # where the curvature lies among the five sums


class LocationScale(Model):
    """A model for X = theta + scale · Z, defined by the symmetric density g of Z."""

    _space = Values(theta=REAL, scale=POSITIVE)
    _example = (0, 1)
    _observed_errors = True
    _no_maximum = "the values are all equal, so it grows without bound as scale falls to 0"
    _unit_information: tuple[float, float]  # I₁ for theta and for scale, at scale 1
    _unit_variance: float
    _straight_tails = True  # ln g is linear, to double precision, beyond |z| = 40

    def _log_g(self, z: Array) -> Array:
        raise NotImplementedError

    def _psi(self, z: Array) -> Array:
        """Return −(ln g)′."""
        raise NotImplementedError

    def _psi_slope(self, z: Array) -> Array:
        """Return −(ln g)″."""
        raise NotImplementedError

    def _location(self, sample: Sample, scale: Array) -> Array:
        """Return the best theta at a given scale."""
        raise NotImplementedError

    def _standardise(self, x: Array, theta: Array, scale: Array) -> Array:
        """Return the z at which the derivatives are taken."""
        return (x - theta) / scale

    def _log_density(self, x: Array, theta: Array, scale: Array) -> Array:
        return self._log_g((x - theta) / scale) - np.log(scale)

    def _score(self, x: Array, theta: Array, scale: Array) -> list:
        z = self._standardise(x, theta, scale)
        psi = self._psi(z)
        return [psi / scale, (z * psi - 1) / scale]

    def _sums(self, sample: Sample, theta: Array, scale: Array) -> Array:
        """Return the sums of ψ, zψ, ψ′, zψ′ and z²ψ′, of which every derivative is made."""

        def terms(x: Array, theta: Array, scale: Array) -> list:
            z = self._standardise(x, theta, scale)
            psi, slope = self._psi(z), self._psi_slope(z)
            cross = z * slope
            return [psi, z * psi, slope, cross, z * cross]

        return sample.total(terms, theta, scale)

    def _derivatives(
        self, sample: Sample, theta: Point, names: Sequence[str] | None = None
    ) -> tuple[Array, Array]:
        sums, scale = self._sums(sample, *theta), np.asarray(theta[1])[..., None]
        sums[..., 4] += sums[..., 1]
        sums[..., 1] -= sample.n
        sums[..., 3:] += sums[..., :2]
        score, curvature = sums[..., :2] / scale, (sums / scale**2).take(SQUARE, axis=-1)
        return self._pick(score, 1, names), self._pick(curvature, 2, names)

    def _information(self, theta: Array, scale: Array) -> list:
        location, spread = self._unit_information
        return [[location / scale**2, 0], [0, spread / scale**2]]

    def _fall(self, sample: Sample, top: Point, height: Array, theta: Point) -> Array:
        if "scale" in self.free or not self._straight_tails or np.all(height > -1e3 * sample.n):
            return super()._fall(sample, top, height, theta)

        # A far outlier makes ℓ so large that its differences drown in rounding. In a straight
        # tail it counts the same when brought nearer.
        def fall(x: Array, first: Array, second: Array, scale: Array) -> Array:
            x = x.clip(
                np.minimum(first, second) - 40 * scale, np.maximum(first, second) + 40 * scale
            )
            return self._log_density(x, first, scale) - self._log_density(x, second, scale)

        return sample.total(fall, top[0], *theta)

    def _estimate(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        if scale is not None:
            return self._location(sample, scale + np.zeros(len(sample.x))), scale
        if theta is not None:
            return theta, self._scale(sample, theta + np.zeros(len(sample.x)))
        # Measured from the median, theta can take steps finer than the data's last digit.
        median = sample.median()
        centred = sample.less(median)
        shift, scale, rest = self._newton(centred)
        if rest.size:
            centred, zero = centred.take(rest), np.zeros(len(rest))
            start = zero, self._scale(centred, zero)
            # There is a single peak, so a climb that stalls has reached a top too flat to resolve.
            (top, scale[rest]), height, _ = self._climb(centred, start, self.parameters)
            shift[rest] = np.where(np.isfinite(height), top, np.nan)
        return median + shift, scale

    def _newton(self, centred: Sample) -> tuple[Array, Array, Array]:
        """Return (theta, scale) after plain Newton steps, and the rows left short of a clear peak.

        A step turns each z into (1 + grow) z − move, in which ℓ is concave whenever ln g is.
        """
        theta = np.zeros(len(centred.x))
        scale, last = self._rough_scale(centred, theta), np.full(len(theta), np.inf)
        rows = np.arange(len(theta))
        for _ in range(10):
            part, here, unit = centred.take(rows), theta[rows], scale[rows]
            pull, spread, bend, cross, square = self._sums(part, here, unit).T / part.n
            short, square = 1 - spread, 1 + square
            determinant = bend * square - cross * cross
            clear = np.minimum(bend, determinant) > 1e-3
            move = (square * pull + cross * short) / determinant
            grow = (bend * short + cross * pull) / determinant
            scale[rows] = unit = unit / np.maximum(1 + grow, 0.5)
            theta[rows] = here + move * unit
            last[rows] = size = np.where(clear, np.hypot(move, grow), np.nan)
            rows = rows[size > 1e-7]  # the error left is about the square of the last step
            if not rows.size:
                break
        return theta, scale, np.flatnonzero(~(last <= 1e-7))

    def _rough_scale(self, sample: Sample, theta: Array) -> Array:
        """Return a first estimate of the scale at a given theta: 0 where there is no maximum."""
        return sample.total(lambda x, theta: abs(x - theta), theta) / sample.n

    def _scale(self, sample: Sample, theta: Array) -> Array:
        """Return the best scale at a given theta, where the mean of z ψ(z) is 1."""
        start = self._rough_scale(sample, theta)

        def pull(x: Array, theta: Array, scale: Array) -> Array:
            z = self._standardise(x, theta, scale)
            return z * self._psi(z)

        def score(u: Array, rows: Any) -> Array:
            part = sample.take(rows)
            return part.total(pull, theta[rows], start[rows] * np.exp(u)) / part.n - 1

        return start * np.exp(root(score, 0 / start, scale=1 / self._unit_information[1]))

    def _match_moments(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        mean, variance = sample.moments()
        theta = mean if theta is None else theta
        spread = np.sqrt((variance + (mean - theta) ** 2) / self._unit_variance)
        return theta, spread if scale is None else scale

    def _cautions(self, sample: Sample, theta: Point) -> list[str]:
        curvature = self._derivatives(sample, theta, ["theta"])[1] * theta[1] ** 2
        if "theta" in self.fixed or curvature.item() > 0.01:
            return []
        return [
            "The likelihood is almost flat near its maximum, so the data barely determine the "
            "estimate and its standard error means little. Rely on the likelihood interval."
        ]
