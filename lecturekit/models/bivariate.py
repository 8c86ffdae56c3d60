"""The bivariate Bernoulli model, for a 2×2 table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ..errors import DataError, ParameterError
from ..numerics import (
    PROBABILITY,
    REAL,
    Array,
    Point,
    Sample,
    Values,
    frequencies,
    numbers,
    over,
    plain,
    quiet,
    refuse,
    stack,
)
from .model import Model

CELLS = ("pi11", "pi12", "pi21", "pi22")
LOG_RATIO = "log_cross_product_ratio"


def _cells(theta: Point) -> Array:
    """Return all four probabilities along a last axis."""
    last = 1 - theta[0] - theta[1] - theta[2]
    return stack([*theta, np.where(abs(last) < 4e-16, 0, last)])


class BivariateBernoulli(Model):
    """Pairs of binary values, given as a 2×2 table of counts.

    The cell probabilities sum to 1, so `pi11`, `pi12` and `pi21` are the free ones. θ may also be
    all four. A fit reports `pi22` and the `log_cross_product_ratio`, ln(π₁₁π₂₂ / π₁₂π₂₁), too.

    >>> BivariateBernoulli().mle([[10, 20], [30, 40]])
    array([0.1, 0.2, 0.3])
    """

    discrete = True
    iid = False
    ranges = Values(pi11=PROBABILITY, pi12=PROBABILITY, pi21=PROBABILITY)
    typical = (0.3, 0.2, 0.2)
    axes = 2
    smallest_n = 1

    @property
    def derived(self) -> Values:  # type: ignore[override]
        return Values({"pi22": PROBABILITY} | ({} if self.fixed else {LOG_RATIO: REAL}))

    def bounds(self, name: str) -> tuple[float, float]:
        """Return the ends of a parameter's range, within what the fixed cells leave."""
        low, high = super().bounds(name)
        return low, high - sum(value for cell, value in self.fixed.items() if cell != name)

    @quiet
    def log_density(self, x: Any, theta: Any) -> Any:
        """Return the log-probability of each pair of zeros and ones, given along the last axis."""
        pairs = numbers(x)
        refuse(pairs, (pairs != 0) & (pairs != 1), "An observation is a pair of zeros and ones")
        return plain(self.logpdf(pairs @ [2, 1], *self.checked(theta)))

    # In these formulas x numbers the cell, from 0 to 3 along the rows.

    def _probability(self, x: Array, *theta: Array) -> Array:
        return np.choose(x.astype(int), np.moveaxis(_cells(theta), -1, 0))

    def logpdf(self, x: Array, *theta: Array) -> Array:
        return np.log(self._probability(x, *theta))

    def gradient(self, x: Array, *theta: Array) -> list:
        p = self._probability(x, *theta)
        return [over(1.0 * (x == i) - (x == 3), p) for i in range(3)]

    def curvature(self, x: Array, *theta: Array) -> list:
        p = self._probability(x, *theta)
        return [[over((x == 3) | (x == i) & (i == j), p * p) for i in range(3)] for j in range(3)]

    def fisher(self, *theta: Array) -> list:
        last = _cells(theta)[..., 3]
        return [[over(i == j, theta[i]) + 1 / last for i in range(3)] for j in range(3)]

    def inverse_fisher(self, *theta: Array) -> Array:
        p = self.pick(stack(theta))[..., None]
        return p * np.eye(len(self.free)) - over(p * p.mT, 1 - sum(self.fixed.values()))

    def estimate(self, sample: Sample, **held: Array) -> Point:
        counts = np.moveaxis(np.asarray(sample.counts), -1, 0)
        if LOG_RATIO in held:
            if len(held) > 1:
                raise ParameterError(f"{LOG_RATIO} cannot be held together with a cell.")
            return _with_ratio(counts / sample.n, held[LOG_RATIO])
        # The other cells share what probability is left, in proportion to their counts.
        rest = {name: count for name, count in zip(CELLS, counts, strict=True) if name not in held}
        left, total = 1 - sum(held.values()), sum(rest.values())
        shares = {k: np.where(total > 0, n / total, 1 / len(rest)) for k, n in rest.items()}
        return tuple(held[name] if name in held else left * shares[name] for name in CELLS[:3])

    def match_moments(self, sample: Sample, **held: Any) -> Point:
        return self.estimate(sample, **held)

    def exact_moments(self, n: int, *theta: Array) -> Any:
        return None if self.fixed else (theta, [p * (1 - p) / n for p in theta])

    def quantity(self, name: str, theta: Point) -> Any:
        cells = _cells(theta)
        if name == LOG_RATIO:
            return (np.log(cells) * [1, -1, -1, 1]).sum(-1)
        return cells[..., CELLS.index(name)]

    def derived_variance(self, name: str, sample: Sample, theta: Point) -> Array:
        if name == "pi22":
            return np.maximum(self.inverse_fisher(*theta).sum((-2, -1)), 0) / sample.n
        return (1 / _cells(theta)).sum(-1) / sample.n

    def warnings(self, sample: Sample, theta: Point) -> list[str]:
        if self.fixed or np.all(sample.counts):
            return []
        return [
            "The table has an empty cell, so the cross-product ratio is 0, infinite or undefined "
            "and its standard error is infinite. Nothing was added to the counts."
        ]

    def inside(self, theta: Point) -> Any:
        return super().inside(theta) & (_cells(theta)[..., 3] >= 0)

    def checked(self, theta: Any, single: bool = False) -> Point:
        last = theta.get("pi22") if isinstance(theta, Mapping) else None
        if not self.fixed and isinstance(theta, Sequence | np.ndarray):
            cells = np.ravel(theta) if len(theta) == 2 else theta
            if len(cells) == 4:
                *theta, last = cells
        point = super().checked(theta, single)
        total = sum(point) + (np.maximum(_cells(point)[..., 3], 0) if last is None else last)
        if not np.all(self.inside(point) & (abs(total - 1) < 1e-9)):
            raise ParameterError(f"The cell probabilities must sum to 1, not {np.max(total):.15g}.")
        return point

    def read(self, data: Any) -> Sample:
        x = numbers(data)
        if x.shape[-2:] != (2, 2):
            raise DataError(f"{self} needs a 2×2 table of counts, not data of shape {x.shape}.")
        counts = frequencies(x).reshape(*x.shape[:-2], 4)
        return Sample(np.broadcast_to(np.arange(4.0), counts.shape), counts)

    def sufficient(self, sample: Sample) -> Sample:
        return sample

    def draw(self, rng: Generator, shape: tuple, *theta: float) -> Array:
        *reps, n = shape
        return rng.multinomial(n, _cells(theta), reps).reshape(*reps, 2, 2)

    def draw_sufficient(self, rng: Generator, reps: int, n: int, *theta: float) -> Sample:
        return self.read(self.draw(rng, (reps, n), *theta))


def _with_ratio(cells: Array, log_ratio: Array) -> Point:
    """Return the cells that keep the observed margins and have the given cross-product ratio."""

    def corner(row: Array, column: Array, log_ratio: Array) -> Array:
        # The root of p (1 − row − column + p) = ψ (row − p)(column − p) that does not cancel.
        psi = np.exp(np.clip(log_ratio, -300, 300))
        a, b, c = 1 - psi, 1 - row - column + psi * (row + column), psi * row * column
        spread = (1 - row - column) ** 2 + (psi * (row - column)) ** 2
        radical = np.sqrt(spread + 2 * psi * (row * (1 - row) + column * (1 - column)))
        return np.where(b > 0, 2 * c / (b + radical), (radical - b) / (2 * a))

    p11, p12, p21, p22 = cells
    top, left = p11 + p12, p11 + p21
    return (
        corner(top, left, log_ratio),
        corner(top, p12 + p22, -log_ratio),
        corner(p21 + p22, left, -log_ratio),
    )
