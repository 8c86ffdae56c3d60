"""The Logistic model."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from ..solvers import root
from .location import LocationScale
from .sample import Sample
from .space import Array


class Logistic(LocationScale):
    """The Logistic distribution with location `theta` and `scale`.

    >>> round(Logistic(scale=1).mle([0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1]), 4)
    2.7998
    """

    _unit_information = (1 / 3, (np.pi**2 + 3) / 9)
    _unit_variance = np.pi**2 / 3

    def _log_g(self, z: Array) -> Array:
        size = -abs(z)
        return size - 2 * np.log1p(np.exp(size))

    def _psi(self, z: Array) -> Array:
        return np.tanh(z / 2)

    def _psi_slope(self, z: Array) -> Array:
        tail = np.exp(-abs(z))
        return 2 * tail / (1 + tail) ** 2

    def _rough_scale(self, sample: Sample, theta: Array) -> Array:
        return super()._rough_scale(sample, theta) / np.log(4)  # the mean of |Z|

    def _location(self, sample: Sample, scale: Array) -> Array:
        def psi(x: Array, theta: Array, rate: Array) -> Array:
            z = x - theta  # worked in place, since a simulation spends its time here
            z *= rate
            return np.tanh(z, out=z)

        def score(theta: Array, rows: Any) -> Array:
            part = sample.take(rest[rows])
            return part.total(psi, theta, rate[rest[rows]]) / part.n

        def powers(*args: Array) -> list:
            t = psi(*args)
            square = t * t
            return [t, square, square * t]

        # Moving theta by 2 · scale · artanh(τ) turns each t = ψ into t − (1 − t²)(τ + tτ² + …).
        # Three power sums thus give a step whose error is about τ³, and two steps suit most rows.
        # The 2/15 allows for the τ³ terms: 1/3 in artanh, less their mean 1/5 under the model.
        theta, rate = sample.mean() + 0 * scale, 0.5 / scale
        for _ in range(2):
            first, second, third = sample.total(powers, theta, rate).T / sample.n
            slope = np.maximum(1 - second, 0.25)
            tau = first / slope
            near = (slope > 0.25) & (abs(tau) < 0.25)  # elsewhere a plain, short step is safer
            tau /= 1 + near * tau * ((first - third) / slope - tau * 2 / 15)
            theta += tau / rate
        rest = np.flatnonzero(~(near & (abs(tau) < 5e-5)))
        if rest.size:
            theta[rest] = root(score, theta[rest], 1 / (rate * slope)[rest])
        return theta

    def _cdf(self, x: Array, theta: Array, scale: Array) -> Array:
        return expit((x - theta) / scale)

    def _quantile(self, p: Array, theta: Array, scale: Array) -> Array:
        return theta + scale * np.log(p / (1 - p))

    def _draw(self, rng: Generator, shape: tuple, theta: float, scale: float) -> Array:
        x = rng.random(shape)  # the quantile function, worked in place
        x /= 1 - x
        np.log(x, out=x)
        x *= scale
        x += theta
        return x
