"""The log-likelihood of a batch of samples, with its derivatives and the information."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..numerics import Array, Point, Sample, inverse, stack, unstack
from ..numerics.differences import Differences
from .distribution import population
from .family import Family


@dataclass(frozen=True)
class LogLikelihood:
    """ℓ(θ) for each sample of a batch, less any constant that a sufficient statistic drops."""

    family: Family
    sample: Sample

    def __call__(self, theta: Point) -> Array:
        return self.sample.total(self.family.logpdf, *theta)

    def possible(self, theta: Point) -> Array:
        """Return ℓ, with −∞ wherever θ is outside its space or the formula gives no number."""
        values = self(theta)
        return np.where(self.family.inside(theta) & (values < np.inf), values, -np.inf)

    def take(self, rows: Any) -> "LogLikelihood":
        """Return the same function for some rows of the batch."""
        return replace(self, sample=self.sample.take(rows))

    def rows(self) -> "LogLikelihood":
        """Return the same function, for a batch with one leading axis."""
        return replace(self, sample=self.sample.rows())

    def log_ratio(self, theta: Point, other: Point, known: Any) -> Array:
        """Return ℓ(θ) − ℓ(other), where ℓ(θ) is `known`."""
        exact = self.family.log_ratio(self.sample, theta, other) if np.any(known < -1e6) else None
        return known - np.fmax(self(other), -np.inf) if exact is None else exact

    def score(self, theta: Point) -> Array:
        """Return the score of the free parameters."""
        if self.family.defines("gradient"):
            return self.family.pick(self.sample.total(self.family.gradient, *theta))
        return self._numerical(theta)[0]

    def information(self, theta: Point) -> Array:
        """Return the observed information Jₙ."""
        if self.family.defines("curvature"):
            return self.family.pick(self.sample.total(self.family.curvature, *theta), 2)
        return self._numerical(theta)[1]

    def differences(self, theta: Point) -> tuple[Differences, Array, Array]:
        """Return a way to differentiate ℓ, with θ as a table and the numbers of its rows."""
        batch = self.sample.x.shape[:-1]
        table = stack([*theta, np.arange(np.prod(batch, dtype=int)).reshape(batch)])
        table, flat = table.reshape(-1, len(theta) + 1), self.rows()
        at, samples = self.family.pick(table), table[:, -1].astype(int)

        def loglik(free: Array, rows: Array) -> Array:
            return flat.take(samples[rows]).possible(self.family.point(free))

        return Differences(loglik, at), at, np.arange(len(at))

    def _numerical(self, theta: Point) -> tuple[Array, Array]:
        derivatives, at, rows = self.differences(theta)
        score, information, axes = derivatives(at, rows, slack=3)
        back, shape = np.linalg.pinv(axes, 0), np.broadcast(self.sample.zeros, *theta).shape
        score, information = back.mT @ score[..., None], back.mT @ information @ back
        return score.reshape(*shape, -1), information.reshape(*shape, *back.shape[1:])

    def scores(self, theta: Point, common: Any = None) -> Array:
        """Return the score of each observation, with axes (sample, observation, parameter).

        Numerical steps are sized by the `common` ones, since others may touch a moving edge.
        """
        family, sample = self.family, self.sample
        if family.defines("gradient"):
            return family.pick(stack([*sample.terms(family.gradient, *theta), sample.x]))
        bulk = sample if common is None else replace(sample, counts=sample.counts * common)
        derivatives, at, rows = replace(self, sample=bulk).differences(theta)
        steps = derivatives(at, rows)[2] / 10
        moves = np.moveaxis(steps, -1, 0)
        up, down = (sample.terms(family.logpdf, *family.point(at + h)) for h in (moves, -moves))
        return np.moveaxis(up - down, 0, -1) @ np.linalg.pinv(steps, 0) / 2


def fisher(family: Family, theta: Point) -> Array:
    """Return I₁ for the free parameters: NaN where the score does not have mean zero."""
    if (matrix := family.fisher(*theta)) is not None:
        return family.pick(stack([stack([*row, *theta])[..., : len(row)] for row in matrix]), 2)
    table, k = stack(theta).reshape(-1, len(theta)), len(family.free)
    found = np.full((len(table), k, k), np.nan)
    valid = np.flatnonzero(family.inside(unstack(table)))
    for rows in np.split(valid, range(64, len(valid), 64)) if valid.size else ():
        law = population(family, unstack(table[rows]), nodes=241)
        common = law.counts > law.counts.max(1, keepdims=True) / 30
        scores = LogLikelihood(family, law).scores(unstack(table[rows]), common)
        weights = (law.counts * np.isfinite(scores).all(-1))[:, None]
        scores = np.nan_to_num(scores, posinf=0, neginf=0)
        square = scores.mT * weights @ scores
        centred = (weights @ scores)[:, 0] ** 2 <= 1e-3 * square.diagonal(0, 1, 2) + 1e-16
        regular = (centred & (weights.sum(-1) > 1 - 1e-4)).all(1)
        found[rows[regular]] = square[regular]
    return found.reshape(*np.broadcast(*theta).shape, k, k)


def has_fisher(family: Family, theta: Point) -> bool:
    """Return whether there is an expected information at θ."""
    try:
        return bool(np.any(~np.isnan(fisher(family, theta))))
    except ParameterError:
        return False


def bound(family: Family, theta: Point) -> Array:
    """Return the inverse of I₁."""
    exact = family.inverse_fisher(*theta)
    return inverse(fisher(family, theta))[0] if exact is None else exact
