"""The Bernoulli model."""

import numpy as np
from numpy.random import Generator
from scipy.special import xlog1py, xlogy

from ..numerics import PROBABILITY, Array, Point, Sample, Values, over
from .model import Model


class Bernoulli(Model):
    """Trials that give 1 with probability `theta`, and otherwise 0.

    >>> Bernoulli().mle([1, 0, 1, 1])
    0.75
    """

    ranges = Values(theta=PROBABILITY)
    support = PROBABILITY
    discrete = True

    def logpdf(self, x: Array, theta: Array) -> Array:
        return xlogy(x, theta) + xlog1py(1 - x, -theta)

    def gradient(self, x: Array, theta: Array) -> list:
        return [over(x, theta) - over(1 - x, 1 - theta)]

    def curvature(self, x: Array, theta: Array) -> list:
        return [[over(x, theta**2) + over(1 - x, (1 - theta) ** 2)]]

    def fisher(self, theta: Array) -> list:
        return [[1 / (theta * (1 - theta))]]

    def sufficient(self, sample: Sample) -> Sample:
        return Sample.of_mean(sample.mean(), sample.n)

    def estimate(self, sample: Sample) -> Point:
        return (sample.mean(),)

    match_moments = estimate

    def exact_moments(self, n: int, theta: Array) -> tuple:
        return [theta], [theta * (1 - theta) / n]

    def cumulative(self, x: Array, theta: Array) -> Array:
        return 1 - theta

    def inverse_cumulative(self, p: Array, theta: Array) -> Array:
        return np.asarray((p > 1 - theta) | (theta == 1), dtype=int)

    def draw_sufficient(self, rng: Generator, reps: int, n: int, theta: float) -> Sample:
        return Sample.of_mean(rng.binomial(n, theta, reps) / n, n)
