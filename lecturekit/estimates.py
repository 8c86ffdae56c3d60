"""The maximum of a likelihood, with its covariance and any rival peaks."""

from functools import cached_property

import numpy as np

from .errors import ParameterError
from .models.family import Family
from .models.loglik import LogLikelihood, bound, has_fisher
from .models.maximum import maximise
from .numerics import Array, Point, Range, inverse, one_of, stack, unstack

SIDES = np.array([-1.0, 1.0])


def quantity(family: Family, name: str | None) -> tuple[str, Range]:
    """Return the name and range of what is estimated. The only free parameter needs no naming."""
    if name is None and len(family.free) > 1:
        raise ParameterError(f"Name the parameter: one of {', '.join(family.free)}.")
    ranges = {**{free: family.ranges[free] for free in family.free}, **family.derived}
    name = family.free[0] if name is None else one_of(f"free parameter of {family}", name, ranges)
    return name, ranges[name]


class Maximum:
    """The maximum for each row of a batch. `peaks` is (peak, row, parameter), the MLE first."""

    def __init__(self, loglik: LogLikelihood, peaks: Array) -> None:
        self.loglik, self.family, self.peaks = loglik, loglik.family, peaks
        self.theta = tuple(peaks[0].T)
        self.height = loglik(self.theta)
        self.intervals: dict[tuple, Array] = {}  # those already found

    @cached_property
    def observed(self) -> Array:
        """The inverse of Jₙ: NaN unless ℓ is a smooth hill at the maximum."""
        if self.family.defines("curvature"):
            covariance, definite = inverse(self.loglik.information(self.theta))
            return np.where(definite[:, None, None], covariance, np.inf)
        derivatives, at, rows = self.loglik.differences(self.theta)
        return derivatives.covariance(at, rows)

    @cached_property
    def covariance(self) -> Array:
        """The inverse of Jₙ, or of Iₙ where the two are equal or where only that exists."""
        family, sample = self.family, self.loglik.sample
        if (known := family.covariance(sample, self.theta)) is not None:
            return known
        n = np.reshape(sample.n, (-1, 1, 1))
        if family.defines("sufficient") and family.defines("fisher"):
            return bound(family, self.theta) / n
        if (rough := np.isnan(self.observed)).any() and self.regular:
            return np.where(rough, abs(bound(family, self.theta)) / n, self.observed)
        return self.observed

    def variance(self, name: str) -> Array:
        """Return the squared standard error of a parameter, or of a derived quantity."""
        if name not in self.family.free:
            return self.family.derived_variance(name, self.loglik.sample, self.theta)
        return self.covariance[:, self.family.free.index(name), self.family.free.index(name)]

    def rivals(self, depth: float) -> Array:
        """Return the peaks within `depth` of the highest, with NaN for the others."""
        known = self.family.peaks(self.loglik.sample, depth, **self.family.fixed)
        peaks = self.peaks if known is None else known
        high = self.loglik(unstack(peaks)) >= self.height - depth - 1e-9
        return np.where(high[..., None], peaks, np.nan)

    def at_edge(self, name: str) -> Array:
        """Return whether the least move of a parameter would make the data impossible."""
        family, moved = self.family, np.array([self.peaks[0]] * 2)
        if family.defines("curvature") or not (rough := np.isnan(self.observed[:, 0, 0])).any():
            return np.zeros(len(self.height), dtype=bool)
        i, spread = family.parameters.index(name), np.ptp(self.loglik.sample.variables()[0], 1)
        unit = abs(self.theta[i]) + (0 if family.ranges[name].bounded else spread)
        moved[..., i] += SIDES[:, None] * 1e-6 * unit
        impossible = family.inside(unstack(moved)) & ~(self.loglik(unstack(moved)) > -np.inf)
        return rough & impossible.any(0)

    def holding(self, **held: Array) -> Point:
        """Return the maximum for one sample, with some parameters held at each of some values."""
        family, near = self.family, self.theta
        if not family.defines("curvature") and np.isfinite(covariance := self.observed[0]).all():
            # The others start from their regression on these, unless that is impossible.
            i, peak = [family.free.index(name) for name in held], family.pick(self.peaks[0])
            moves = stack([*held.values()]) - peak[:, i]
            along = family.point(peak + moves @ inverse(covariance[i][:, i])[0] @ covariance[i])
            alone = tuple(held.get(k, v) for k, v in zip(family.parameters, near, strict=True))
            allowed = self.loglik.possible(along) > -np.inf
            near = tuple(np.where(allowed, *pair) for pair in zip(along, alone, strict=True))
        return maximise(self.loglik, near, **held)

    @cached_property
    def regular(self) -> bool:
        """Whether there is an expected information."""
        return has_fisher(self.family, tuple(np.nanmedian(self.peaks[0], axis=0)))
