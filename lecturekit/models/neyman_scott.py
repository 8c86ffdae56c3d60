"""The Neyman–Scott model."""

from typing import Any, Self

import numpy as np
from numpy.random import Generator

from ..errors import NoMaximumError
from ..numerics import POSITIVE, Array, Point, Sample, Values, whole
from .model import Model


class NeymanScott(Model):
    """n groups of m Normal replicates, each group with its own mean and all with variance `sigma2`.

    The means are profiled out. Data are an n × m table, and set m when they are fitted. Simulated
    groups have means drawn from N(0, 3²), on which no estimate of `sigma2` here depends.

    >>> NeymanScott().mle([[1.0, 3.0], [10.0, 14.0]])
    2.5
    """

    regular = False  # the profile score does not have mean zero
    iid = False
    m: int
    ranges = Values(sigma2=POSITIVE)
    typical = (1,)
    axes = 2
    unbounded = (
        "the replicates of every group are equal, so it grows without bound as sigma2 falls to 0"
    )

    def __init__(self, m: int = 2, **fixed: float) -> None:
        vars(self)["m"] = whole("m", m, least=2, most=10**6)
        super().__init__(**fixed)

    # In these formulas v is the variance, with divisor m, of a group of m replicates.

    def logpdf(self, v: Array, sigma2: Array, m: Any = 1) -> Array:
        return -m * (np.log(2 * np.pi * sigma2) + v / sigma2) / 2

    def gradient(self, v: Array, sigma2: Array, m: Any = 1) -> list:
        return [m * (v / sigma2 - 1) / (2 * sigma2)]

    def curvature(self, v: Array, sigma2: Array) -> list:
        return [[(v / sigma2 - 1 / 2) / sigma2**2]]

    def fisher(self, sigma2: Array) -> list:
        return [[1 / (2 * sigma2**2)]]

    def size(self, n: int) -> float:
        return float(n) * self.m

    def given(self, data: Any) -> Self:
        return type(self)(self.read(data).extra[0], **self.fixed)

    def read(self, data: Any) -> Sample:
        table = super().read(data)
        *_, n, m = table.x.shape
        if m < 2:
            raise NoMaximumError(f"{self} needs at least 2 replicates (columns) a group, not 1.")
        return Sample(table.moments()[1], extra=np.full(n, m))

    def sufficient(self, sample: Sample) -> Sample:
        return Sample.of_mean(sample.mean(), sample.sum(sample.extra))

    def estimate(self, sample: Sample) -> Point:
        return (sample.mean(),)

    def respecify(self, sample: Sample) -> Sample:
        # The m − 1 orthonormal contrasts within each group are N(0, σ²), whatever its mean.
        values = sample.sum(sample.extra)
        contrasts = values - sample.n
        return Sample.of_mean(sample.mean() * values / contrasts, contrasts)

    def match_moments(self, sample: Sample) -> Point:
        return self.estimate(self.respecify(sample))

    def exact_moments(self, n: int, sigma2: Array) -> Any:
        m = self.m
        return [sigma2 * (m - 1) / m], [2 * (m - 1) * sigma2**2 / (n * m**2)]

    def warnings(self, sample: Sample, theta: Point) -> list[str]:
        (repaired,) = self.estimate(self.respecify(sample))
        return [
            f"Every group brings a new mean, so this MLE is inconsistent: it tends to "
            f"{self.m - 1}/{self.m} of sigma2. Intervals and tests use the respecified model of "
            f"contrasts within groups, whose estimate is {repaired.item():.4g}."
        ]

    def draw(self, rng: Generator, shape: tuple, sigma2: float) -> Array:
        z = rng.standard_normal((*shape, 1 + self.m))
        return 3 * z[..., :1] + np.sqrt(sigma2) * z[..., 1:]

    def draw_sufficient(self, rng: Generator, reps: int, n: int, sigma2: float) -> Sample:
        size = self.size(n)
        return Sample.of_mean(rng.chisquare(size - n, reps) * sigma2 / size, size)

    def __repr__(self) -> str:
        return super().__repr__().replace("(", f"(m={self.m}{', ' * bool(self.fixed)}")
