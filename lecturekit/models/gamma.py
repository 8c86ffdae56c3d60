"""The Gamma model."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import gammainc, gammaincc, gammaincinv, xlogy

from ..errors import NoMaximumError
from ..numerics import POSITIVE, Array, Point, Sample, Values, numbers, refuse, root, stack
from ..numerics.special import digamma_gap, excess, log_ratio, stirling, trigamma_gap
from .model import Model

# A draw too small for a float is rounded up to this, so that it stays inside the support.
SMALLEST = np.finfo(float).tiny


class Gamma(Model):
    """The Gamma distribution with shape `alpha` and scale `beta`, so with mean αβ.

    >>> Gamma().mle([0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1]).round(4)
    array([1.8422, 1.7045])
    """

    ranges = Values(alpha=POSITIVE, beta=POSITIVE)
    typical = (2, 1)
    support = POSITIVE
    unbounded = "the values are all equal, so it grows without bound as alpha grows"

    # In these formulas x is one observation, or the mean of a sample with
    # gap = ln(mean) − mean(ln). They are arranged to keep their digits at any shape.

    def logpdf(self, x: Array, alpha: Array, beta: Array, gap: Any = 0) -> Array:
        inside = stirling(alpha) - alpha * (excess(x, alpha * beta) + gap) - np.log(x) + gap
        return np.where(x == 0, xlogy(alpha - 1, 0) - np.log(beta), inside)

    def gradient(self, x: Array, alpha: Array, beta: Array, gap: Any = 0) -> list:
        equal = abs(alpha * beta - x) < 3e-16 * x  # but for rounding
        mean = np.where(equal, x, alpha * beta)
        return [log_ratio(x, mean) - gap + digamma_gap(alpha), (x - mean) / beta / beta]

    def curvature(self, x: Array, alpha: Array, beta: Array, gap: Any = 0) -> list:
        first, _ = self.fisher(alpha, beta)
        return [first, [1 / beta, (2 * x / beta - alpha) / beta**2]]

    def fisher(self, alpha: Array, beta: Array) -> list:
        return [[(trigamma_gap(alpha) + 1) / alpha, 1 / beta], [1 / beta, alpha / beta**2]]

    def inverse_fisher(self, alpha: Array, beta: Array) -> Array | None:
        gap = trigamma_gap(alpha)  # the determinant of I₁ is this over β²
        first = stack([alpha / gap, -beta / gap])
        second = stack([-beta / gap, beta / gap * beta * (gap + 1) / alpha])
        return None if self.fixed else stack([first, second])

    def sufficient(self, sample: Sample) -> Sample:
        mean = sample.mean()
        gap = np.log(mean) - sample.mean(np.log(sample.x))
        if np.any(gap < 1e-3):  # nearly equal values, whose logarithms agree in most digits
            centre, _ = sample.moments()
            shift = sample.mean(sample.x - centre[..., None]) / centre
            gap = sample.mean(excess(sample.x, centre[..., None])) - shift**2 / 2
        return Sample.of_mean(mean, sample.n, gap)

    def estimate(self, sample: Sample, alpha: Any = None, beta: Any = None) -> Point:
        mean, gap = sample.x[..., 0], sample.extra[..., 0]
        if beta is not None:
            return _inverse_digamma(mean / beta, log_ratio(mean, beta), gap), beta
        if alpha is None:  # solve ln α − ψ(α) = gap, from Minka's approximation
            start = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
            start = np.where(gap < 1e6, start, 1 / gap)

            def score(u: Array, rows: Any) -> Array:
                return np.log(digamma_gap(start[rows] * np.exp(u)) / gap[rows])

            alpha = start * np.exp(root(score, np.zeros(len(gap)), scale=1))
        return alpha, mean / alpha

    def match_moments(self, sample: Sample, alpha: Any = None, beta: Any = None) -> Point:
        mean, variance = sample.moments()
        if alpha is None:
            alpha = mean / (variance / mean if beta is None else beta)
        return alpha, mean / alpha

    def exact_moments(self, n: int, alpha: Array, beta: Array) -> Any:
        return ([alpha, beta], [0, beta**2 / (n * alpha)]) if "alpha" in self.fixed else None

    def read(self, data: Any) -> Sample:
        x = numbers(data)
        if x.ndim == 1 and "alpha" in self.free:
            rule = (
                f"{self} has no MLE when a value is zero, since the likelihood is then infinite "
                "for every alpha < 1. It needs positive data"
            )
            refuse(x, x == 0, rule, NoMaximumError)
        super().read(np.where(x == 0, 1, x) if x.ndim > 1 else x)  # a zero fails its own row only
        return Sample(x)

    def cumulative(self, x: Array, alpha: Array, beta: Array) -> Array:
        return gammainc(alpha, x / beta)

    def survival(self, x: Array, alpha: Array, beta: Array) -> Array:
        return gammaincc(alpha, x / beta)

    def inverse_cumulative(self, p: Array, alpha: Array, beta: Array) -> Array:
        return np.maximum(beta * gammaincinv(alpha, p), SMALLEST * (p > 0))

    def draw(self, rng: Generator, shape: tuple, alpha: float, beta: float) -> Array:
        x = rng.standard_gamma(alpha, shape)
        return np.maximum(np.multiply(x, beta, out=x), SMALLEST, out=x)

    def draw_both(self, rng: Generator, shape: tuple, alpha: float, beta: float) -> Any:
        if alpha >= 1:
            return None
        # At a small shape the values underflow, so draw their logarithms: if G is Gamma(α + 1)
        # and U is Uniform, G·U^(1/α) is Gamma(α).
        logs = np.log(rng.gamma(alpha + 1, beta, shape)) - rng.standard_exponential(shape) / alpha
        largest = logs.max(-1, keepdims=True)
        logs -= largest
        x = np.exp(logs)
        mean, unit = x.mean(-1), np.exp(largest)
        gap = np.log(mean) - logs.mean(-1)
        sample = Sample.of_mean(np.maximum(mean * unit[:, 0], SMALLEST), shape[1], gap)
        return np.maximum(x * unit, SMALLEST), sample


def _inverse_digamma(ratio: Array, log: Array, gap: Array) -> Array:
    """Return the α with ψ(α) = log − gap, where log is the logarithm of the ratio."""
    target = log - gap
    start = np.where(target > -2.22, ratio * np.exp(-gap) + 0.5, -1 / (target + np.euler_gamma))
    offset = np.where(target > -2.22, log_ratio(ratio, start), log - np.log(start)) - gap

    def score(u: Array, rows: Any) -> Array:
        alpha = start[rows]
        return (offset[rows] - u + digamma_gap(alpha * np.exp(u))) / (1 + 0.7 / alpha)

    return start * np.exp(root(score, np.zeros(len(start)), scale=1))
