"""The two Uniform models, whose support moves with θ."""

from typing import Any, NoReturn

import numpy as np
from numpy.random import Generator

from ..errors import ParameterError
from ..numerics import NON_NEGATIVE, POSITIVE, REAL, Array, Point, Sample, Values, stack
from .model import Model


class MovingSupport(Model):
    """A model with no Fisher information, whose intervals and tests are exact instead."""

    def fisher(self, theta: Array) -> NoReturn:
        raise ParameterError(
            f"{self} has no Fisher information: its support depends on theta, so the score does "
            "not have mean zero and the Cramér–Rao bound does not apply."
        )

    def covariance(self, sample: Sample, theta: Point) -> Array:
        return (self.exact_moments(sample.n, *theta)[1][0] + 0 * theta[0])[..., None, None]

    def warnings(self, sample: Sample, theta: Point) -> list[str]:
        return [
            "The support depends on theta, so the model is not regular and the usual theory "
            "fails. The standard error and the interval come from the exact distribution."
        ]


class Uniform(MovingSupport):
    """The Uniform distribution on (0, `theta`).

    >>> Uniform().mle([0.4, 2.5, 1.1])
    2.5
    """

    ranges = Values(theta=POSITIVE)
    support = NON_NEGATIVE
    unbounded = "every value is 0, so it grows without bound as theta falls to 0"

    def logpdf(self, x: Array, theta: Array) -> Array:
        return np.where(x <= theta, -np.log(theta), -np.inf)

    def gradient(self, x: Array, theta: Array) -> list:
        return [np.where(x <= theta, -1 / theta, np.nan)]

    def curvature(self, x: Array, theta: Array) -> list:
        return [[np.where(x <= theta, -1 / theta**2, np.nan)]]

    def sufficient(self, sample: Sample) -> Sample:
        return Sample.of_mean(sample.ends()[1], sample.n)

    def estimate(self, sample: Sample) -> Point:
        return (sample.x[..., 0],)

    def match_moments(self, sample: Sample) -> Point:
        return (2 * sample.mean(),)

    def exact_moments(self, n: int, theta: Array) -> Any:
        return [theta * n / (n + 1)], [theta**2 * n / (n + 1.0) ** 2 / (n + 2)]

    def exact_p_value(self, sample: Sample, theta: Array) -> Array:
        largest = sample.x[..., 0]
        return np.where(largest <= theta, (largest / theta) ** sample.n, 0)

    def exact_interval(self, sample: Sample, level: float) -> Array:
        largest = sample.x[..., 0]
        return stack([largest, largest / (1 - level) ** (1 / sample.n)])

    def cumulative(self, x: Array, theta: Array) -> Array:
        return np.minimum(x / theta, 1)

    def inverse_cumulative(self, p: Array, theta: Array) -> Array:
        return p * theta

    def draw_sufficient(self, rng: Generator, reps: int, n: int, theta: float) -> Sample:
        return Sample.of_mean(theta * rng.random(reps) ** (1 / n), n)


class ShiftedUniform(MovingSupport):
    """The Uniform distribution on `theta` ± ½. Of its many maxima, the MLE is the midrange.

    >>> ShiftedUniform().mle([0.75, 1.5, 1.0])
    1.125
    """

    ranges = Values(theta=REAL)
    typical = (0,)
    unbounded = "the values span more than 1, so it is zero for every theta"

    def logpdf(self, x: Array, theta: Array) -> Array:
        # The slack keeps data that span exactly 1, such as 1.2 and 2.2, from failing by rounding.
        return np.where(abs(x - theta) <= 0.5 + 2 * np.spacing(abs(theta) + 0.5), 0.0, -np.inf)

    def gradient(self, x: Array, theta: Array) -> list:
        return [0 * self.logpdf(x, theta)]

    def curvature(self, x: Array, theta: Array) -> list:
        return [self.gradient(x, theta)]

    def sufficient(self, sample: Sample) -> Sample:
        return Sample(stack(sample.ends()), stack([sample.n / 2] * 2))

    def estimate(self, sample: Sample) -> Point:
        midrange = sample.x.mean(-1)
        return (np.where(sample.total(self.logpdf, midrange) == 0, midrange, np.nan),)

    def match_moments(self, sample: Sample) -> Point:
        return (sample.mean(),)

    def exact_moments(self, n: int, theta: Array) -> Any:
        return [theta], [1 / (2 * (n + 1) * (n + 2))]

    # Given the range, the midrange is Uniform on θ ± (1 − range) / 2.

    def exact_p_value(self, sample: Sample, theta: Array) -> Array:
        low, high = self.exact_interval(sample, 1).T
        return np.fmin(np.maximum(2 * np.minimum(theta - low, high - theta) / (high - low), 0), 1)

    def exact_interval(self, sample: Sample, level: float) -> Array:
        half = level * np.maximum(1 - np.ptp(sample.x, axis=-1, keepdims=True), 0) / 2
        return sample.x.mean(-1, keepdims=True) + half * [-1, 1]

    def warnings(self, sample: Sample, theta: Point) -> list[str]:
        low, high = self.exact_interval(self.sufficient(sample), 1)[0]
        flat = f"Every point from {low:.6g} to {high:.6g} is a maximum: the estimate is the middle."
        return [flat, *super().warnings(sample, theta)]

    def cumulative(self, x: Array, theta: Array) -> Array:
        return np.clip(x - theta + 0.5, 0, 1)

    def inverse_cumulative(self, p: Array, theta: Array) -> Array:
        return theta + (p - 0.5)

    def draw_sufficient(self, rng: Generator, reps: int, n: int, theta: float) -> Sample:
        largest = rng.random(reps) ** (1 / n)
        least = largest * (1 - rng.random(reps) ** (1 / (n - 1))) if n > 1 else largest
        return Sample(
            self.inverse_cumulative(stack([least, largest]), np.asarray(theta)), np.full(2, n / 2)
        )
