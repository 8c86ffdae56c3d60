"""Derivatives of a log-likelihood from its values alone.

The differences are taken along and across its ridges, in steps of a small part of a standard error.
So their accuracy depends neither on the units nor on how strongly the estimates are correlated.
"""

from typing import Any

import numpy as np

from .arrays import Array
from .solvers import Function, inverse

BEND = 1e-5  # the second difference that a step should make: far above rounding, and far below 1


def differences(loglik: Function, at: Array, rows: Array, axes: Array) -> tuple[Array, ...]:
    """Return ℓ, the score and the information, taking each column of `axes` as one unit."""
    k = at.shape[-1]
    i, j = np.triu_indices(k, 1)
    moves = np.vstack([np.eye(k), np.eye(k)[i] + np.eye(k)[j]])
    values = loglik(at + np.einsum("rpk,mk->mrp", axes, np.vstack([[0] * k, moves, -moves])), rows)
    up, down = np.split((values[1:] - values[0]).T, 2, axis=1)
    bend, information = -(up + down), np.zeros((len(at), k, k))
    information[:, range(k), range(k)] = bend[:, :k]
    information[:, i, j] = information[:, j, i] = (bend[:, k:] - bend[:, i] - bend[:, j]) / 2
    return values[0], (up - down)[:, :k] / 2, information


class Differences:
    """The score, the information and their axes, which each call adapts for the next."""

    def __init__(self, loglik: Function, start: Array, longest: Any = np.inf) -> None:
        self.loglik, self.longest = loglik, np.reshape(longest, (-1, 1))
        first = 1e-4 * np.where(np.isfinite(longest), 10, abs(start) + (start == 0))
        self.axes = first[:, None] * np.eye(start.shape[1])

    def __call__(self, at: Array, rows: Array, slack: float = 20) -> tuple[Array, Array, Array]:
        """Return them once each step is within a factor `slack` of the right length."""
        score, information = np.full(at.shape, np.nan), np.full((*at.shape, at.shape[1]), np.nan)
        used, left = self.axes[rows], np.arange(len(rows))
        for _ in range(12):
            here = at[left, :, None]
            axes = (here + self.axes[rows[left]]) - here  # the part that floats can resolve
            height, slope, bend = differences(self.loglik, at[left], rows[left], axes)
            # The slope limits the step where ℓ is straight, and rounding grows with ℓ's size.
            size = np.fmax(abs(height) / 1000, 1)[:, None, None]
            change = bend + slope[:, None] * slope[..., None] / (1000 * size**2)
            change /= BEND * np.sqrt(size)
            # Steps that went too far are shortened. Others turn to the curvature's principal axes.
            own = abs(change.diagonal(0, 1, 2))
            near = (abs(change) < 1e3).all((1, 2))
            sizes, turn = np.linalg.eigh(np.where(near[:, None, None], change, np.eye(len(own.T))))
            axes_now = self.axes[rows[left]] @ turn
            shorter = np.where(own < 100, 0.7, np.fmax(own**-0.5, 1e-2))
            factor = np.where(near[:, None], np.minimum(abs(sizes) ** -0.5, 100), shorter)
            factor = np.minimum(factor, (self.longest / abs(axes_now)).min(1))
            self.axes[rows[left]] = axes_now * factor[:, None]
            found = left[near]
            score[found], information[found], used[found] = slope[near], bend[near], axes[near]
            left = left[
                (~near | (abs(np.log(factor)) > np.log(slack)).any(1)) & np.isfinite(height)
            ]
            if not left.size:
                break
        return score, information, used

    def covariance(self, at: Array, rows: Array) -> Array:
        """Return the inverse of the information: NaN unless ℓ is a downward parabola here."""
        _, information, axes = self(at, rows, slack=3)
        finer = 9 * differences(self.loglik, at, rows, axes / 3)[2]
        inverted, definite = inverse((9 * finer - information) / 8)  # Richardson's extrapolation
        # At a kink, an edge or a level stretch, the curvature depends on the step.
        smooth = definite & (abs(inverted @ (finer - information)) < 0.2).all((1, 2))
        smooth &= (inverted.diagonal(0, 1, 2) < 30 / BEND).all(1)
        return np.where(smooth[:, None, None], axes @ inverted @ axes.mT, np.nan)
