"""The Logistic model."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from ..numerics import Array
from .location import LocationScale


class Logistic(LocationScale):
    """The Logistic distribution with location `theta` and `scale`.

    >>> round(Logistic(scale=1).mle([0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1]), 4)
    2.7998
    """

    unit_information = (1 / 3, (np.pi**2 + 3) / 9)
    unit_variance = np.pi**2 / 3

    def log_g(self, z: Array) -> Array:
        size = -abs(z)
        return size - 2 * np.log1p(np.exp(size))

    def psi(self, z: Array) -> Array:
        return np.tanh(z / 2)

    def psi_slope(self, z: Array) -> Array:
        tail = np.exp(-abs(z))
        return 2 * tail / (1 + tail) ** 2

    def cumulative(self, x: Array, theta: Array, scale: Array) -> Array:
        return expit((x - theta) / scale)

    def inverse_cumulative(self, p: Array, theta: Array, scale: Array) -> Array:
        return theta + scale * np.log(p / (1 - p))

    def draw(self, rng: Generator, shape: tuple, theta: float, scale: float) -> Array:
        x = rng.random(shape)  # the quantile function, worked in place
        x /= 1 - x
        np.log(x, out=x)
        x *= scale
        x += theta
        return x
