"""The Cauchy model."""

from typing import Any, NoReturn

import numpy as np

from ..errors import ParameterError
from ..solvers import root
from .location import LocationScale
from .sample import Sample
from .space import Array, Point, stack


class Cauchy(LocationScale):
    """The Cauchy distribution with location `theta` and `scale`.

    At a fixed scale the likelihood can have many peaks. The MLE is the highest.

    >>> round(Cauchy(scale=1).mle([-20, -19.8, -19.6, 0, 9, 18, 30]), 4)
    -19.7524
    """

    _unit_information = (1 / 2, 1 / 2)
    _straight_tails = False
    _no_maximum = "half or more of the values are equal, so it never falls as scale shrinks to 0"

    @property
    def smallest_n(self) -> int:
        """The least sample size that has an MLE."""
        return 1 if self.fixed else 3

    def _log_g(self, z: Array) -> Array:
        log = np.log1p(z * z)
        if np.isinf(log).any():  # z² overflowed
            log = 2 * np.log(np.hypot(1, z))
        return -np.log(np.pi) - log

    def _standardise(self, x: Array, theta: Array, scale: Array) -> Array:
        return ((x - theta) / scale).clip(-1e100, 1e100)  # so that z² cannot overflow

    def _psi(self, z: Array) -> Array:
        return 2 * z / (1 + z * z)

    def _psi_slope(self, z: Array) -> Array:
        weight = 1 / (1 + z * z)
        return 2 * weight * (2 * weight - 1)

    def _estimate(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        top = super()._estimate(sample, theta, scale)
        if theta is not None or scale is not None:
            return top
        ties = [sample.mean(sample.x == value[:, None]) for value in sample.middle()]
        return np.where(np.maximum(*ties) < 0.5, top[0], np.nan), top[1]

    def _why_no_maximum(self, sample: Sample) -> str:
        if sample.n == 2 and np.less(*sample.ends()):
            return "there are just two values, and at one of them it never falls as scale shrinks"
        return self._no_maximum

    def _rough_scale(self, sample: Sample, theta: Array) -> Array:
        return Sample(abs(sample.x - theta[:, None]), sample.counts).middle()[0]

    def _location(self, sample: Sample, scale: Array) -> Array:
        theta = self._ascend(sample, sample.median() + 0 * scale, scale)
        doubtful = np.flatnonzero(self._lead(sample, theta, scale) == 0)
        if doubtful.size:
            rows, peaks, heights = self._peaks(sample.take(doubtful), scale[doubtful], depth=0)
            order = np.lexsort((-heights, rows))
            theta[doubtful] = peaks[order[np.searchsorted(rows[order], np.arange(len(doubtful)))]]
        return theta

    def _ascend(self, sample: Sample, start: Array, scale: Array) -> Array:
        """Return a local maximum near each start."""

        def pull(x: Array, theta: Array, scale: Array) -> Array:
            return self._psi((x - theta) / scale)

        def score(theta: Array, rows: Any) -> Array:
            part = sample.take(rows)
            return part.total(pull, theta, scale[rows]) / part.n

        return root(score, start, scale / 2)

    def _lead(self, sample: Sample, theta: Array, scale: Array) -> Array:
        """Return an m > 0 that proves theta the highest peak at this scale, as most are; else 0.

        Moving theta by 2 sinh(d/2) scales lowers ℓ by at least n m d tanh(d/2). For each value is
        a unit vector (a, b) = (1 − zψ, ψ), and its ln f falls by ln(cosh d − c sinh d), where
        c = ±b / cosh(d/2) − a tanh(d/2). That is at least d (0.45 (1 − c²) tanh(d/2) − c). At a
        peak b has mean 0, and the mean of c² is at most the vectors' greater second moment.
        """
        b, spread, bend, ab, _ = self._sums(sample, theta, scale).T / sample.n
        a = 1 - spread
        lead = a + 0.45 * (0.5 - np.hypot(bend - a - 0.5, ab))  # since ψ′ = a + a² and zψ′ = ab
        return np.where((lead > 1e-3) & (abs(b) < 1e-4 * lead), lead, 0)

    def _alone(self, sample: Sample, theta: Array, scale: Array, depth: float) -> Array:
        """Return whether ℓ is provably concave wherever it is within `depth` of ℓ(theta)."""

        def least_bend(x: Array, centre: Array, half: Array, scale: Array) -> Array:
            z = abs(self._standardise(x, centre, scale))
            return self._psi_slope(
                np.minimum(np.maximum(z - half, 3**0.5), z + half)
            )  # least at √3

        fall = depth / (sample.n * self._lead(sample, theta, scale))
        reach = 2 * np.sinh(np.sqrt(fall * (2 + fall)) / 2)  # in scales: ℓ is too low beyond
        centres = theta + scale * reach * np.array([[-0.75], [-0.25], [0.25], [0.75]])
        return (sample.total(least_bend, centres, reach / 4, scale) > 0).all(0)

    def _peaks(self, sample: Sample, scale: Array, depth: float) -> tuple[Array, Array, Array]:
        """Return (row, θ, ℓ) for the local maxima within `depth` of their row's highest.

        Every peak is within one scale of an observation. Runs of the sorted data are halved
        until they are short, and dropped once ℓ provably stays too low all along them.
        """

        def ceiling(x: Array, low: Array, high: Array, scale: Array) -> Array:
            return self._log_density(x, np.minimum(np.maximum(x, low), high), scale)

        def high_enough(rows: Array, low: Array, high: Array) -> Array:
            bound = sample.take(rows).total(ceiling, low, high, scale[rows])
            return bound >= best[rows] - depth - 1e-9 * abs(best[rows])

        size = sample.x.shape[-1]
        ordered = np.broadcast_to(np.sort(sample.x), (len(scale), size))
        best = self._loglik(sample, (ordered[:, size // 2], scale))
        rows = np.arange(len(scale))
        first, last = np.zeros_like(rows), np.full_like(rows, size - 1)
        starts = [rows * size + size // 2]  # places in the flattened batch
        while rows.size:
            low, high = ordered[rows, first], ordered[rows, last]
            alive = high_enough(rows, low, high)
            short = (last - first <= 1) | (high - low <= scale[rows] / 2)
            starts += [(rows * size + end)[alive & short] for end in (first, last)]
            rows, first, last = (a[alive & ~short] for a in (rows, first, last))
            middle = (first + last) // 2
            rows, first, last = np.concatenate([(rows, first, middle), (rows, middle, last)], 1)
        rows, places = np.divmod(np.unique(np.concatenate(starts)), size)
        start = ordered[rows, places]
        floors = self._loglik(sample.take(rows), (start, scale[rows]))
        np.maximum.at(best, rows, floors)
        near = high_enough(rows, start - scale[rows], start + scale[rows])
        rows, start, floors = rows[near], start[near], floors[near]
        peaks = self._ascend(sample.take(rows), start, scale[rows])
        heights = self._loglik(sample.take(rows), (peaks, scale[rows]))
        # Where floats are further apart than the scale, the smallest move leaves the peak.
        left = heights < floors - 1e-13 * abs(floors)
        peaks, heights = np.where(left, start, peaks), np.where(left, floors, heights)
        np.maximum.at(best, rows, heights)
        keep = heights >= best[rows] - depth - 1e-12 * abs(best[rows])
        return rows[keep], peaks[keep], heights[keep]

    def _outer_peaks(self, sample: Sample, top: Point, depth: float) -> Any:
        if "scale" in self.free:
            return None
        outer, scale = stack([top[0], top[0]]), np.full(len(sample.x), self.fixed["scale"])
        if (rest := np.flatnonzero(~self._alone(sample, top[0], scale, depth))).size:
            rows, peaks, _ = self._peaks(sample.take(rest), scale[rest], depth)
            firsts = np.searchsorted(rows, np.arange(len(rest)))
            low, high = np.minimum.reduceat(peaks, firsts), np.maximum.reduceat(peaks, firsts)
            outer[rest] = stack([low, np.where(high - low > 1e-3 * scale[rest], high, low)])
        return outer

    def _on_profile(self, sample: Sample, theta: Point, name: str) -> Array:
        if name == "theta":  # at a given theta, the scale has one peak
            return super()._on_profile(sample, theta, name)
        highest = self._lead(sample, *theta) > 0
        if (rest := np.flatnonzero(~highest)).size:
            location, scale = (value[rest] for value in theta)
            highest[rest] = abs(self._location(sample.take(rest), scale) - location) < 1e-3 * scale
        return highest

    def _match_moments(self, sample: Sample, theta: Any = None, scale: Any = None) -> NoReturn:
        raise ParameterError(f"{self} has no moment estimator, because it has no mean.")

    def _cdf(self, x: Array, theta: Array, scale: Array) -> Array:
        return np.arctan2(scale, theta - x) / np.pi

    def _quantile(self, p: Array, theta: Array, scale: Array) -> Array:
        z = np.copysign(1 / np.tan(np.pi * np.minimum(p, 1 - p)), p - 0.5)
        return theta + scale * np.where(p == 0.5, 0, z)
