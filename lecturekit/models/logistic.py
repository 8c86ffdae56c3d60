"""The Logistic model."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from ..numerics import Array, Sample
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

    def location(self, sample: Sample, scale: Array, start: Array) -> Array:
        # Moving theta by 2 · scale · artanh(τ) turns each t = ψ into t − (1 − t²)(τ + tτ² + …).
        # Three power sums thus give a step whose error is about τ³, and two steps suit most rows.
        # The 2/15 allows for the τ³ terms: 1/3 in artanh, less their mean 1/5 under the model.
        theta, rate = start + 0 * scale, 0.5 / scale
        t, power = np.empty((2, len(theta), sample.x.shape[1]))
        for _ in range(2):
            np.multiply(np.subtract(sample.x, theta[:, None], out=t), rate[:, None], out=t)
            first, second = sample.mean(np.tanh(t, out=t)), sample.mean(np.square(t, out=power))
            third, slope = (
                sample.mean(np.multiply(power, t, out=power)),
                np.maximum(1 - second, 0.25),
            )
            tau = first / slope
            near = (slope > 0.25) & (abs(tau) < 0.25)  # elsewhere a plain, short step is safer
            tau /= 1 + near * tau * ((first - third) / slope - tau * 2 / 15)
            theta += tau / rate
        if (rest := np.flatnonzero(~(near & (abs(tau) < 5e-5)))).size:
            theta[rest] = super().location(sample.take(rest), scale[rest], theta[rest])
        return theta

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
