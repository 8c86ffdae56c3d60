"""The Normal model."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from ..errors import DataError
from ..numerics import POSITIVE, REAL, Array, Point, Sample, Values
from .model import Model


class Normal(Model):
    """The Normal distribution with mean `mu` and variance `sigma2`.

    >>> Normal().mle([1, 2, 6, 3])
    array([3. , 3.5])
    >>> Normal(mu=2).mle([1, 2, 6, 3])
    4.5
    """

    ranges = Values(mu=REAL, sigma2=POSITIVE)
    typical = (0, 1)
    unbounded = "the values are all equal, so it grows without bound as sigma2 falls to 0"

    # In these formulas x is one observation, or the mean of a sample whose variance is v.

    def logpdf(self, x: Array, mu: Array, sigma2: Array, v: Any = 0) -> Array:
        return -(np.log(2 * np.pi * sigma2) + ((x - mu) ** 2 + v) / sigma2) / 2

    def gradient(self, x: Array, mu: Array, sigma2: Array, v: Any = 0) -> list:
        return [(x - mu) / sigma2, (((x - mu) ** 2 + v) / sigma2 - 1) / (2 * sigma2)]

    def curvature(self, x: Array, mu: Array, sigma2: Array, v: Any = 0) -> list:
        cross = (x - mu) / sigma2**2
        return [[1 / sigma2, cross], [cross, (((x - mu) ** 2 + v) / sigma2 - 1 / 2) / sigma2**2]]

    def fisher(self, mu: Array, sigma2: Array) -> list:
        return [[1 / sigma2, 0], [0, 1 / (2 * sigma2**2)]]

    def sufficient(self, sample: Sample) -> Sample:
        mean, variance = sample.moments()
        return Sample.of_mean(mean, sample.n, variance)

    def estimate(self, sample: Sample, mu: Any = None, sigma2: Any = None) -> Point:
        mean, variance = sample.x[..., 0], sample.extra[..., 0]
        mu = mean if mu is None else mu
        return mu, variance + (mean - mu) ** 2 if sigma2 is None else sigma2

    def match_moments(self, sample: Sample, **held: float) -> Point:
        return self.estimate(self.sufficient(sample), **held)

    def exact_moments(self, n: int, mu: Array, sigma2: Array) -> Any:
        df = n - ("mu" in self.free)
        return [mu, sigma2 * df / n], [sigma2 / n, 2 * df * (sigma2 / n) ** 2]

    def read(self, data: Any) -> Sample:
        sample = super().read(data)
        span = np.ptp(sample.x)
        if "sigma2" in self.free and span and not 1e-75 < span < 1e75:
            raise DataError(
                f"The data span {span:.3g}. {self} works with fourth powers, so the span must be "
                "between 1e-75 and 1e75: change the units."
            )
        return sample

    def cumulative(self, x: Array, mu: Array, sigma2: Array) -> Array:
        return ndtr((x - mu) / np.sqrt(sigma2))

    def survival(self, x: Array, mu: Array, sigma2: Array) -> Array:
        return ndtr((mu - x) / np.sqrt(sigma2))

    def inverse_cumulative(self, p: Array, mu: Array, sigma2: Array) -> Array:
        return mu + np.sqrt(sigma2) * ndtri(p)

    def draw(self, rng: Generator, shape: tuple, mu: float, sigma2: float) -> Array:
        return rng.normal(mu, np.sqrt(sigma2), shape)

    def draw_sufficient(
        self, rng: Generator, reps: int, n: int, mu: float, sigma2: float
    ) -> Sample:
        mean = rng.normal(mu, np.sqrt(sigma2 / n), reps)
        return Sample.of_mean(mean, n, rng.gamma((n - 1) / 2, 2 * sigma2 / n, reps))
