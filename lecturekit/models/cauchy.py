"""The Cauchy model."""

from typing import Any, NoReturn

import numpy as np

from ..errors import ParameterError
from ..numerics import Array, Point, Sample, stack
from .location import LocationScale


class Cauchy(LocationScale):
    """The Cauchy distribution with location `theta` and `scale`.

    At a fixed scale the likelihood can have many peaks. The MLE is the highest.

    >>> round(Cauchy(scale=1).mle([-20, -19.8, -19.6, 0, 9, 18, 30]), 4)
    -19.7524
    """

    unit_information = (1 / 2, 1 / 2)
    straight_tails = False
    unbounded = (
        "half or more of the values are equal, or there are just two values, so it never falls as "
        "scale shrinks to 0"
    )

    @property
    def smallest_n(self) -> int:
        """The least sample size that has an MLE."""
        return 1 if self.fixed else 3

    def log_g(self, z: Array) -> Array:
        log = np.log1p(z * z)
        if np.isinf(log).any():  # z² overflowed
            log = 2 * np.log(np.hypot(1, z))
        return -np.log(np.pi) - log

    def psi(self, z: Array) -> Array:
        return 2 / (z + 1 / z)

    def psi_slope(self, z: Array) -> Array:
        weight = 1 / (1 + z * z)
        return 2 * weight * (2 * weight - 1)

    def distance(self, sample: Sample, theta: Array) -> Array:
        return Sample(abs(sample.x - theta[:, None]), sample.counts).middle()[0]

    def estimate(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        if scale is not None:
            return self.peaks(sample, 0, scale)[0, :, 0], scale
        found = super().estimate(sample, theta)
        ties = np.maximum(*(sample.mean(sample.x == value[:, None]) for value in sample.middle()))
        return np.where((ties < 0.5) | (theta is not None), found[0], np.nan), found[1]

    def peaks(self, sample: Sample, depth: float, scale: Any = None, theta: Any = None) -> Any:
        """Return the highest, the leftmost and the rightmost peak within `depth` of the highest.

        Every peak is within one scale of an observation. Runs of the sorted data are halved
        until they are short, and dropped once ℓ provably stays too low all along them.
        """
        if scale is None:
            return None
        scale, size = scale + sample.zeros, sample.x.shape[-1]

        def ceiling(rows: Array, low: Array, high: Array) -> Array:
            def nearest(x: Array, low: Array, high: Array, scale: Array) -> Array:
                return self.logpdf(x, np.minimum(np.maximum(x, low), high), scale)

            return sample.take(rows).total(nearest, low, high, scale[rows])

        ordered, rows = (
            np.broadcast_to(np.sort(sample.x), (len(scale), size)),
            np.arange(len(scale)),
        )
        floor = ceiling(rows, ordered[:, size // 2], ordered[:, size // 2])
        floor -= depth + 1e-9 * abs(floor)
        first, last, places = 0 * rows, 0 * rows + size - 1, [rows * size + size // 2]
        while rows.size:
            low, high = ordered[rows, first], ordered[rows, last]
            alive = ceiling(rows, low, high) >= floor[rows]
            short = (last - first <= 1) | (high - low <= scale[rows] / 2)
            places += [(rows * size + end)[alive & short] for end in (first, last)]
            rows, first, last = (a[alive & ~short] for a in (rows, first, last))
            middle = (first + last) // 2
            rows, first, last = np.concatenate([(rows, first, middle), (rows, middle, last)], 1)
        rows, column = np.divmod(np.unique(np.concatenate(places)), size)
        start = ordered[rows, column]
        found = self.location(sample.take(rows), scale[rows], start)
        # Where floats are further apart than the scale, the smallest move leaves the peak.
        before, after = ceiling(rows, start, start), ceiling(rows, found, found)
        found, heights = (
            np.where(after < before - 1e-13 * abs(before), start, found),
            np.fmax(before, after),
        )
        firsts = np.searchsorted(rows, np.arange(len(scale)))
        best = np.lexsort((-heights, rows))[firsts]
        high = np.where(heights >= heights[best][rows] - depth, found, np.nan)
        outer = np.fmin.reduceat(high, firsts), np.fmax.reduceat(high, firsts)
        return stack([np.array([found[best], *outer]), scale])

    def match_moments(self, sample: Sample, theta: Any = None, scale: Any = None) -> NoReturn:
        raise ParameterError(f"{self} has no moment estimator, because it has no mean.")

    def cumulative(self, x: Array, theta: Array, scale: Array) -> Array:
        return np.arctan2(scale, theta - x) / np.pi

    def inverse_cumulative(self, p: Array, theta: Array, scale: Array) -> Array:
        z = np.copysign(1 / np.tan(np.pi * np.minimum(p, 1 - p)), p - 0.5)
        return theta + scale * np.where(p == 0.5, 0, z)
