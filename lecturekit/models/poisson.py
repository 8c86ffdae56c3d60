"""The Poisson model."""

import numpy as np
from numpy.random import Generator
from scipy.special import kl_div, ndtri, pdtr

from ..numerics import NON_NEGATIVE, Array, Point, Sample, Values, over
from ..numerics.special import stirling
from .model import Model


class Poisson(Model):
    """Counts with mean `theta`.

    >>> Poisson().mle([0, 2, 1, 3])
    1.5
    """

    discrete = True
    ranges = Values(theta=NON_NEGATIVE)
    typical = (3,)
    support = NON_NEGATIVE

    def logpdf(self, x: Array, theta: Array) -> Array:
        # This is x ln θ − θ − ln x!, arranged so that its large terms cancel before rounding.
        return np.where(x > 0, stirling(x) - np.log(x), 0) - kl_div(x, theta)

    def gradient(self, x: Array, theta: Array) -> list:
        return [over(x, theta) - 1]

    def curvature(self, x: Array, theta: Array) -> list:
        return [[over(x, theta**2)]]

    def fisher(self, theta: Array) -> list:
        return [[1 / theta]]

    def sufficient(self, sample: Sample) -> Sample:
        return Sample.of_mean(sample.mean(), sample.n)

    def estimate(self, sample: Sample) -> Point:
        return (sample.mean(),)

    match_moments = estimate

    def exact_moments(self, n: int, theta: Array) -> tuple:
        return [theta], [theta / self.size(n)]

    def constant(self, sample: Sample) -> Array:
        mean = self.sufficient(sample)  # which drops the sum of ln x!
        return sample.total(self.logpdf, mean.mean()) - mean.total(self.logpdf, mean.mean())

    def cumulative(self, x: Array, theta: Array) -> Array:
        return pdtr(x, theta)

    def inverse_cumulative(self, p: Array, theta: Array) -> Array:
        # The Cornish–Fisher approximation is within a few steps of the answer.
        z = np.clip(ndtri(p), -np.sqrt(theta), 9)
        x = np.maximum(np.round(theta + z * np.sqrt(theta) + (z * z - 1) / 6), 0)
        exact = (p > 0) & (theta < 1e7)  # beyond, the approximation is better than the cdf
        while (up := exact & (pdtr(x, theta) < p)).any():
            x = x + up
        while (down := exact & (pdtr(x - 1, theta) >= p)).any():
            x = x - down
        x = np.where(p > 0, x, 0)
        return np.where((p == 1) & (theta > 0), np.inf, x) if np.any(p == 1) else x.astype(int)

    def draw(self, rng: Generator, shape: tuple, theta: Array) -> Array:
        return rng.poisson(theta, shape)

    def draw_sufficient(self, rng: Generator, reps: int, n: int, theta: float) -> Sample:
        size = self.size(n)
        return Sample.of_mean(rng.poisson(size * theta, reps) / size, size)
