"""The Exponential model."""

import numpy as np
from numpy.random import Generator

from ..numerics import NON_NEGATIVE, POSITIVE, Array, Point, Sample, Values
from .model import Model


class Exponential(Model):
    """Waiting times with mean `theta`.

    >>> Exponential().mle([1.0, 2.0, 6.0])
    3.0
    """

    ranges = Values(theta=POSITIVE)
    typical = (2,)
    support = NON_NEGATIVE
    unbounded = "every value is 0, so it grows without bound as theta falls to 0"

    def logpdf(self, x: Array, theta: Array) -> Array:
        return -np.log(theta) - x / theta

    def gradient(self, x: Array, theta: Array) -> list:
        return [(x / theta - 1) / theta]

    def curvature(self, x: Array, theta: Array) -> list:
        return [[(2 * x / theta - 1) / theta**2]]

    def fisher(self, theta: Array) -> list:
        return [[1 / theta**2]]

    def sufficient(self, sample: Sample) -> Sample:
        return Sample.of_mean(sample.mean(), sample.n)

    def estimate(self, sample: Sample) -> Point:
        return (sample.mean(),)

    match_moments = estimate

    def exact_moments(self, n: int, theta: Array) -> tuple:
        return [theta], [theta**2 / n]

    def cumulative(self, x: Array, theta: Array) -> Array:
        return -np.expm1(-x / theta)

    def survival(self, x: Array, theta: Array) -> Array:
        return np.exp(-x / theta)

    def inverse_cumulative(self, p: Array, theta: Array) -> Array:
        return -theta * np.log1p(-p)

    def draw(self, rng: Generator, shape: tuple, theta: float) -> Array:
        return rng.exponential(theta, shape)

    def draw_sufficient(self, rng: Generator, reps: int, n: int, theta: float) -> Sample:
        return Sample.of_mean(rng.gamma(n, theta / n, reps), n)
