"""The Laplace model."""

from typing import Any

import numpy as np
from scipy.special import gammaln

from ..numerics import Array, Point, Sample
from .location import LocationScale


class Laplace(LocationScale):
    """The density exp(−|x − `theta`| / `scale`) / (2 `scale`), whose MLE is the median.

    >>> Laplace(scale=1).mle([1.0, 2.0, 40.0])
    2.0
    """

    unit_information = (1, 1)
    unit_variance = 2

    def log_g(self, z: Array) -> Array:
        return -abs(z) - np.log(2)

    def psi(self, z: Array) -> Array:
        return np.sign(z)

    def psi_slope(self, z: Array) -> Array:
        return np.zeros_like(z)

    def estimate(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        theta = sample.median() if theta is None else theta
        return theta, self.distance(sample, theta) if scale is None else scale

    def covariance(self, sample: Sample, theta: Point) -> Array:
        # ℓ is made of straight lines, so its curvature says nothing and Iₙ takes the place of Jₙ.
        return (theta[1] ** 2 / sample.n)[:, None, None] * np.eye(len(self.free))

    def exact_moments(self, n: int, theta: Array, scale: Array) -> Any:
        if "theta" in self.fixed:
            return [theta, scale], [0, scale**2 / n]
        if "scale" in self.free or n > 10**6:
            return None
        return [theta, scale], [scale**2 * _median_variance(n), 0]

    def warnings(self, sample: Sample, theta: Point) -> list[str]:
        lower, upper = (value.item() for value in sample.middle())
        if "theta" in self.fixed or lower == upper:
            return []
        return [
            f"The likelihood is flat on top: every point from {lower:.10g} to {upper:.10g} is a "
            "maximum, and the estimate is their middle."
        ]

    def cumulative(self, x: Array, theta: Array, scale: Array) -> Array:
        tail = np.exp(-abs(x - theta) / scale) / 2
        return np.where(x < theta, tail, 1 - tail)

    def inverse_cumulative(self, p: Array, theta: Array, scale: Array) -> Array:
        return theta + scale * np.copysign(np.log(2 * np.minimum(p, 1 - p)), p - 0.5)


def _median_variance(n: int) -> float:
    """Return the variance of the median of n standard Laplace values.

    Given that r of them are positive, those are Exponential, and the gaps between their order
    statistics are independent Exponentials with means 1/r, 1/(r − 1), and so on.
    """
    r = np.arange((n + 1) // 2, n + 1)
    chance = np.exp(gammaln(n + 1) - gammaln(r + 1) - gammaln(n - r + 1) - n * np.log(2))
    gaps = 1 / r
    if n % 2 == 0:  # the median lies halfway across the middle gap, which may straddle zero
        gaps[0] /= 2
        chance[0] /= 2
    return float(2 * chance @ (gaps.cumsum() ** 2 + (gaps**2).cumsum()))
