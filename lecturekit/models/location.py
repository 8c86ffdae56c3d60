"""What the location and scale families share."""

from typing import Any

import numpy as np

from ..numerics import POSITIVE, REAL, Array, Point, Sample, Values, newton_steps, root, stack
from .model import Model


class LocationScale(Model):
    """A model for X = theta + scale · Z, where Z has a symmetric density g.

    A family gives `log_g`, `psi` = −(ln g)′ and `psi_slope` = ψ′.
    """

    ranges = Values(theta=REAL, scale=POSITIVE)
    typical = (0, 1)
    unbounded = "the values are all equal, so it grows without bound as scale falls to 0"
    straight_tails = True  # ln g is linear, to double precision, beyond |z| = 40
    unit_information: tuple[float, float]  # I₁ for theta and for scale, at scale 1
    unit_variance: float
    log_g: Any
    psi: Any
    psi_slope: Any

    def logpdf(self, x: Array, theta: Array, scale: Array) -> Array:
        return self.log_g((x - theta) / scale) - np.log(scale)

    def gradient(self, x: Array, theta: Any, scale: Any) -> list:
        psi = self.psi(z := (x - theta) / scale)
        return [psi / scale, (z * psi - 1) / scale]

    def curvature(self, x: Array, theta: Any, scale: Any) -> list:
        z = ((x - theta) / scale).clip(-1e100, 1e100)
        psi, slope = self.psi(z) / scale**2, self.psi_slope(z) / scale**2
        cross = psi + z * slope
        return [[slope, cross], [cross, z * (psi + cross) - 1 / scale**2]]

    def fisher(self, theta: Array, scale: Array) -> list:
        location, spread = self.unit_information
        return [[location / scale**2, 0], [0, spread / scale**2]]

    def estimate(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        if scale is not None:
            return self.location(sample, scale + sample.zeros, sample.mean()), scale
        if theta is not None:
            return theta, self.scale(sample, theta + sample.zeros)
        # Measured from the median, theta can take steps finer than the data's last digit.
        centred = Sample(sample.x - (median := sample.median())[:, None], sample.counts)

        def loglik(u: Array, rows: Array) -> Array:  # of theta and ln scale
            return centred.take(rows).total(self.logpdf, u[:, 0], np.exp(u[:, 1]))

        def derivatives(u: Array, rows: Array) -> tuple[Array, Array, Array]:
            part, scale = centred.take(rows), np.exp(u[:, 1])
            z = (part.x - u[:, :1]) / scale[:, None]
            score, information = part.sum(self.gradient(z, 0, 1)), part.sum(self.curvature(z, 0, 1))
            information[:, 1, 1] -= score[:, 1]
            return score, information, stack([scale, 1])[:, None] * np.eye(2)

        start = stack([0, np.log(self.scale(centred, sample.zeros))])
        *_, (u, height, _) = newton_steps(loglik, derivatives, start, 200, longest=[np.inf, 4])
        # There is a single peak, so a climb that stalls has reached a top too flat to resolve.
        return np.where(np.isfinite(height), median + u[:, 0], np.nan), np.exp(u[:, 1])

    def location(self, sample: Sample, scale: Array, start: Array) -> Array:
        """Return a theta near the start at which the mean of ψ(z) is 0."""

        def score(theta: Array, rows: Any) -> Array:
            part = sample.take(rows)
            return part.mean(self.psi((part.x - theta[:, None]) / scale[rows, None]))

        return root(score, start + 0 * scale, scale / self.unit_information[0])

    def scale(self, sample: Sample, theta: Array) -> Array:
        """Return the scale at which the mean of z ψ(z) is 1."""
        start = self.distance(sample, theta)

        def score(u: Array, rows: Any) -> Array:
            part = sample.take(rows)
            z = (part.x - theta[rows, None]) / (start[rows] * np.exp(u))[:, None]
            return part.mean(z * self.psi(z)) - 1

        return start * np.exp(root(score, 0 / start, 1 / self.unit_information[1]))

    def distance(self, sample: Sample, theta: Array) -> Array:
        """Return how far the values typically lie from theta: 0 where there is no maximum."""
        return sample.total(lambda x, theta: abs(x - theta), theta) / sample.n

    def match_moments(self, sample: Sample, theta: Any = None, scale: Any = None) -> Point:
        mean, variance = sample.moments()
        theta = mean if theta is None else theta
        spread = np.sqrt((variance + (mean - theta) ** 2) / self.unit_variance)
        return theta, spread if scale is None else scale

    def survival(self, x: Array, theta: Array, scale: Array) -> Array:
        return self.cumulative(-x, -theta, scale)

    def log_ratio(self, sample: Sample, theta: Point, other: Point) -> Any:
        # A far outlier makes ℓ so large that its differences drown in rounding. In a straight
        # tail it counts the same when brought nearer.
        def difference(x: Array, first: Array, second: Array, scale: Array) -> Array:
            x = x.clip(
                np.minimum(first, second) - 40 * scale, np.maximum(first, second) + 40 * scale
            )
            return self.logpdf(x, first, scale) - self.logpdf(x, second, scale)

        applies = self.straight_tails and "scale" in self.fixed
        return sample.total(difference, theta[0], *other) if applies else None

    def warnings(self, sample: Sample, theta: Point) -> list[str]:
        bend = sample.total(lambda x, at, scale: self.psi_slope((x - at) / scale), *theta)
        if "theta" in self.fixed or bend.item() > 0.01:
            return []
        return [
            "The likelihood is almost flat near its maximum, so the data barely determine the "
            "estimate and its standard error means little. Rely on the likelihood interval."
        ]
