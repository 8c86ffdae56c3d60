"""The bivariate Bernoulli model, for a 2×2 table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ..errors import DataError, ParameterError
from .base import Model
from .sample import Sample, frequencies, numbers, refuse
from .space import PROBABILITY, REAL, Array, Point, Values, plain, quiet, stack
from .special import over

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
    _space = Values(pi11=PROBABILITY, pi12=PROBABILITY, pi21=PROBABILITY)
    _example = (0.3, 0.2, 0.2)
    _axes = 2
    _curved = False  # an empty cell puts the maximum on an edge

    @property
    def _derived(self) -> Values:  # type: ignore[override]
        return Values({"pi22": PROBABILITY} | ({} if self.fixed else {LOG_RATIO: REAL}))

    @property
    def smallest_n(self) -> int:
        """The least sample size that has an MLE."""
        return 1

    def bounds(self, name: str) -> tuple[float, float]:
        """Return the ends of a parameter's range, within what the fixed cells leave."""
        low, high = super().bounds(name)
        return low, high - sum(value for cell, value in self.fixed.items() if cell != name)

    @quiet
    def log_density(self, x: Any, theta: Any) -> Any:
        """Return the log-probability of each pair of zeros and ones, given along the last axis."""
        pairs = numbers(x)
        refuse(pairs, (pairs != 0) & (pairs != 1), "An observation is a pair of zeros and ones")
        return plain(self._log_density(pairs @ [2, 1], *self._point(theta)))

    # In these formulas x numbers the cell, from 0 to 3 along the rows.

    def _probability(self, x: Array, *theta: Array) -> Array:
        return np.choose(x.astype(int), np.moveaxis(_cells(theta), -1, 0))

    def _log_density(self, x: Array, *theta: Array) -> Array:
        return np.log(self._probability(x, *theta))

    def _score(self, x: Array, *theta: Array) -> list:
        p = self._probability(x, *theta)
        return [over(1.0 * (x == i) - (x == 3), p) for i in range(3)]

    def _curvature(self, x: Array, *theta: Array) -> list:
        p = self._probability(x, *theta)
        return [[over((x == 3) | (x == i) & (i == j), p * p) for i in range(3)] for j in range(3)]

    def _information(self, *theta: Array) -> list:
        last = _cells(theta)[..., 3]
        return [[over(i == j, theta[i]) + 1 / last for i in range(3)] for j in range(3)]

    def _bound(self, theta: Point) -> Array:
        p = self._pick(stack(theta), 1)[..., None]
        return p * np.eye(len(self.free)) - over(p * p.mT, 1 - sum(self.fixed.values()))

    def _estimate(self, sample: Sample, **held: Array) -> Point:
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

    def _match_moments(self, sample: Sample, **held: float) -> Point:
        return self._maximise(sample)

    def _exact(self, n: int, *theta: Array) -> Any:
        return None if self.fixed else (theta, [p * (1 - p) / n for p in theta])

    def _quantity(self, name: str, theta: Point) -> Any:
        cells = _cells(theta)
        if name == LOG_RATIO:
            return (np.log(cells) * [1, -1, -1, 1]).sum(-1)
        return cells[..., CELLS.index(name)]

    def _derived_variance(self, name: str, reduced: Sample, theta: Point) -> Array:
        if name == "pi22":
            return np.maximum(self._covariance(reduced, theta).sum((-2, -1)), 0)
        return (1 / _cells(theta)).sum(-1) / reduced.n

    def _cautions(self, sample: Sample, theta: Point) -> list[str]:
        if self.fixed or np.all(sample.counts):
            return []
        return [
            "The table has an empty cell, so the cross-product ratio is 0, infinite or undefined "
            "and its standard error is infinite. Nothing was added to the counts."
        ]

    def _inside(self, theta: Point) -> Any:
        return super()._inside(theta) & (_cells(theta)[..., 3] >= 0)

    def _point(self, theta: Any) -> Point:
        last = theta.get("pi22") if isinstance(theta, Mapping) else None
        if not self.fixed and isinstance(theta, Sequence | np.ndarray):
            cells = np.ravel(theta) if len(theta) == 2 else theta
            if len(cells) == 4:
                *theta, last = cells
        point = super()._point(theta)
        total = sum(point) + (np.maximum(_cells(point)[..., 3], 0) if last is None else last)
        if not np.all(self._inside(point) & (abs(total - 1) < 1e-9)):
            raise ParameterError(f"The cell probabilities must sum to 1, not {np.max(total):.15g}.")
        return point

    def _check(self, x: Array) -> None:
        if x.shape[-2:] != (2, 2):
            raise DataError(f"{self} needs a 2×2 table of counts, not data of shape {x.shape}.")
        frequencies(x)

    def _observations(self, x: Array) -> Sample:
        counts = x.reshape(*x.shape[:-2], 4).astype(float)
        return Sample(np.broadcast_to(np.arange(4.0), counts.shape), counts)

    def _draw(self, rng: Generator, shape: tuple, *theta: float) -> Array:
        *reps, n = shape
        return rng.multinomial(n, _cells(theta), reps).reshape(*reps, 2, 2)

    def _draw_reduced(self, rng: Generator, reps: int, n: int, *theta: float) -> Sample:
        return self._observations(self._draw(rng, (reps, n), *theta))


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
