"""Two models whose k-th observation has mean kθ, so that information adds unevenly."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from ..numerics import REAL, Array, Point, Sample, Values
from .model import Model
from .poisson import Poisson


def _times(n: int) -> Array:
    return np.arange(1.0, n + 1)


class Trend(Model):
    """A model whose formulas take each observation's position k = 1, …, n after θ."""

    iid = False

    def read(self, data: Any) -> Sample:
        x = super().read(data).x
        return Sample(x, extra=_times(x.shape[-1]))

    def match_moments(self, sample: Sample) -> Point:
        return (sample.mean() / sample.mean(sample.extra),)


class PoissonTrend(Trend, Poisson):
    """Independent Poisson counts, of which the k-th has mean k · `theta`.

    >>> PoissonTrend().mle([1, 5, 6])
    2.0
    """

    typical = (1,)

    def logpdf(self, x: Array, theta: Array, k: Any = 1) -> Array:
        return super().logpdf(x, k * theta)

    def gradient(self, x: Array, theta: Array, k: Any = 1) -> list:
        return [k * super().gradient(x, k * theta)[0]]

    def size(self, n: int) -> float:
        return n * (n + 1) / 2

    def sufficient(self, sample: Sample) -> Sample:
        size = sample.sum(sample.extra)
        return Sample.of_mean(sample.sum(sample.x) / size, size)

    def inverse_cumulative(self, p: Array, theta: Array) -> Array:
        return super().inverse_cumulative(p, theta * _times(p.shape[-1]))

    def draw(self, rng: Generator, shape: tuple, theta: Array) -> Array:
        return super().draw(rng, shape, theta * _times(shape[-1]))


class NormalTrend(Trend):
    """Independent Normal values with variance 1, of which the k-th has mean k · `mu`.

    >>> NormalTrend().mle([2.0, 4.0, 6.0])
    2.0
    """

    ranges = Values(mu=REAL)
    typical = (1,)

    def logpdf(self, x: Array, mu: Array, k: Any = 1) -> Array:
        return -(np.log(2 * np.pi) + (x - k * mu) ** 2) / 2

    def gradient(self, x: Array, mu: Array, k: Any = 1) -> list:
        return [k * (x - k * mu)]

    def curvature(self, x: Array, mu: Array) -> list:
        return [[np.ones_like(x * mu)]]

    def fisher(self, mu: Array) -> list:
        return [[1]]

    def size(self, n: int) -> float:
        return n * (n + 1) * (2 * n + 1) / 6

    def sufficient(self, sample: Sample) -> Sample:
        k = _times(sample.x.shape[-1])
        size = sample.sum(k * k)
        return Sample.of_mean(sample.sum(k * sample.x) / size, size)

    constant = Poisson.constant  # the residual sum of squares

    def estimate(self, sample: Sample) -> Point:
        return (sample.mean(),)

    def exact_moments(self, n: int, mu: Array) -> tuple:
        return [mu], [1 / self.size(n)]

    def inverse_cumulative(self, p: Array, mu: Array) -> Array:
        return mu * _times(p.shape[-1]) + ndtri(p)

    def draw(self, rng: Generator, shape: tuple, mu: float) -> Array:
        return mu * _times(shape[-1]) + rng.standard_normal(shape)

    def draw_sufficient(self, rng: Generator, reps: int, n: int, mu: float) -> Sample:
        return Sample.of_mean(rng.normal(mu, self.size(n) ** -0.5, reps), self.size(n))
