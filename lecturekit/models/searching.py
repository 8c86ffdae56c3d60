"""The search for the maximum of a family that has no formula for it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..numerics import NON_NEGATIVE, PROBABILITY, Array, Point, stack, unstack
from ..numerics.guesses import best_starts, guesses
from ..numerics.search import distinct, search
from .loglik import LogLikelihood


class Search:
    """ℓ in the coordinates of a search: the parameters not held, each mapped onto the whole line.

    `table` has a θ for each row. A shift that moves the lower end of the support is replaced by the
    gap between that end and the least value. An edge is then the end of a range, and the ridges of
    such families are straight.
    """

    def __init__(self, loglik: LogLikelihood, table: Array, held: dict[str, Array]) -> None:
        self.loglik, self.family, self.sample = loglik, loglik.family, loglik.sample
        self.table, self.held, self.rows = table, held, np.arange(len(table))
        ranges = enumerate(self.family.ranges.items())
        self.spaces = {i: space for i, (name, space) in ranges if name not in held}
        self.shift = self.family.shift if self.family.shift in self.spaces else None
        if self.shift is not None:
            self.spaces[self.shift] = NON_NEGATIVE
            self.least = self.sample.ends()[0] + np.zeros(len(table))

    def run(self, near: bool, local: bool) -> tuple[Array, Array]:
        """Return each row's peaks, and whether the highest is smooth. The table may be `near`."""
        family, sample, rows = self.family, self.sample, self.rows
        other = not near and len(rows) == 1 and family.other_start(sample)
        given = bool(near or other)
        table = (stack(other).reshape(1, -1) if other else self.table)[None][:given]
        # A simulation starts at the truth. Only one parameter is cheap to search afresh as well.
        afresh = not local and not (near and len(self.spaces) == len(family.free) > 1)
        starts = self._coordinates(np.vstack([table, self._guessed(not near)]) if afresh else table)
        if afresh and sample.x.shape[-1] > 600:
            starts = self._peaks(starts, 300, given, local)[0]
        points, smooth = self._peaks(starts, np.inf, given, local)
        if family.iid and not family.discrete and len(family.free) > 1:
            # On equal values the density narrows until only rounding stops it.
            points[:, np.equal(*sample.ends()) & (rows >= 0)] = np.nan
        for i in np.flatnonzero(self.bounded) if not smooth.all() else ():
            # The closed end of a range can only be approached along the line.
            end = np.where(np.arange(len(self.spaces)) == i, points[0] * np.inf, points[0])
            there, here = self._function(np.inf)(np.array([end, points[0]]), rows)
            reached = ~smooth & (there > here - 1e-9)
            points[0, reached] = end[reached]
        return stack(self._point(points, rows)), smooth

    def _guessed(self, wide: bool) -> Array:
        """Return more values of θ to start from, and keep any mixing weight within [0, 1]."""
        variables = self.sample.thinned(60).variables()
        if self.shift is not None:
            variables = [x - self.least[:, None] for x in variables]
        values = guesses(variables, self.held.values()).T + np.zeros(len(self.rows))
        options = stack([space.to_line(values) for space in self.spaces.values()])
        given = self._coordinates(self.table)
        spaces = [*self.spaces.values()]
        starts, weights = best_starts(self._function(60), given, options, spaces, wide)
        table = stack(self._point(starts, self.rows))
        for i in ([*self.spaces][place] for place in weights):  # outside, ℓ has no maximum
            self.spaces[i] = PROBABILITY if self.spaces[i].high > 1 else self.spaces[i]
        return table

    @property
    def bounded(self) -> Array:
        """Whether each coordinate is on a logarithmic scale."""
        return np.array([space.bounded for space in self.spaces.values()])

    def _peaks(self, starts: Array, size: float, given: bool, quick: bool) -> tuple[Array, Array]:
        def terms(u: Array) -> Array:
            return self.sample.thinned(60).terms(self.family.logpdf, *self._point(u, self.rows))

        found = search(self._function(size), self._spiked, starts, self.bounded, quick)
        return distinct(terms, *found, given)

    def _function(self, size: float) -> Any:
        """Return ℓ as the solvers call it, with long samples thinned to a size."""
        part = replace(self.loglik, sample=self.sample.thinned(size))
        return lambda u, rows: part.take(rows).possible(self._point(u, rows))

    def _coordinates(self, table: Array) -> Array:
        theta = self._swapped([*unstack(table)], ...)
        u = stack([space.to_line(theta[i]) for i, space in self.spaces.items()])
        return np.nan_to_num(u, nan=np.nan, posinf=20, neginf=-20)  # just inside a range

    def _point(self, u: Array, rows: Any) -> Point:
        theta = [*self.table[rows].T]
        for (i, space), column in zip(self.spaces.items(), unstack(u), strict=True):
            theta[i] = space.from_line(column)
        return tuple(self._swapped(theta, rows))

    def _swapped(self, theta: list, rows: Any) -> list:
        """Return θ with the gap in place of the shift, or the reverse."""
        if (i := self.shift) is not None:
            end = self.family.lower_end(*theta[:i], 0, *theta[i + 1 :])
            theta[i] = self.least[rows] - end - theta[i]
        return theta

    def _spiked(self, u: Array, rows: Array) -> Any:
        """Return whether ℓ falls steeply within the last few digits of θ, or θ is absurdly far."""
        loglik, theta = self.loglik.take(rows), stack(self._point(u, rows))
        spread = np.ptp(loglik.sample.x, axis=1, keepdims=True) if self.family.iid else 0
        shifts = np.array([not space.bounded for space in self.family.ranges.values()])
        sizes = 1e-13 * abs(theta) + 1e-9 * spread * shifts
        nudges = np.eye(len(shifts))[[*self.spaces], None] * sizes
        beside = np.maximum(*(loglik.possible(unstack(theta + h)) for h in (nudges, -nudges)))
        steep = (beside < loglik(unstack(theta)) - 0.01) & (beside > -np.inf)
        return steep.any(0) | (abs(u) > np.where(self.bounded, 150, 1e150)).any(1)
