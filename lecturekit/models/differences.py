"""Derivatives of a log-likelihood from its values alone."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from .family import Family
from .sample import Sample
from .space import Array, Point


def differences(
    model: Family, sample: Sample, theta: Point, names: Sequence[str], h: Array, frame: Any = None
) -> tuple[Array, Array, Array]:
    """Return the score and curvature by central differences, and the typical change in ln f.

    They are taken along the parameters' own axes, or along the columns of `frame`.
    """
    k = len(names)
    pairs, axes, stencil = _stencil(k)
    # Every point of the stencil goes to the density in one call, along a new first axis.
    depth = max(h.ndim, sample.x.ndim) - 1
    stencil = stencil.reshape(-1, *[1] * depth, k) * h
    if frame is not None:
        stencil = (frame @ stencil[..., None])[..., 0]
    moved = dict(zip(model.parameters, theta, strict=True))
    moved |= {name: moved[name] + stencil[..., i] for i, name in enumerate(names)}

    def rises(x: Array, *theta: Array) -> list:
        values = model._log_density(x, *theta)
        rise = values[1:] - values[0]
        return [rise, rise * rise]

    totals = sample.total(rises, *moved.values())
    rise, square = totals.transpose(-1, *range(1, totals.ndim - 1), 0)
    up, down = rise[..., :k], rise[..., k : 2 * k]
    sizes = square[..., :k] + square[..., k : 2 * k]
    bend = up + down
    hessian = bend[..., None] * axes
    for place, (i, j) in enumerate(pairs, 2 * k):
        both = rise[..., place] + rise[..., place + len(pairs)]
        hessian[..., i, j] = hessian[..., j, i] = (both - bend[..., i] - bend[..., j]) / 2
    change = np.sqrt(sizes / (2 * np.asarray(sample.n)[..., None]))
    return (up - down) / (2 * h), -hessian / h[..., None] / h[..., None, :], change


@cache
def _stencil(k: int) -> tuple[list[tuple[int, int]], Array, Array]:
    """Return the pairs of k parameters, their axes, and the moves that give every derivative."""
    pairs, axes = list(combinations(range(k), 2)), np.eye(k)
    corner = np.reshape([axes[i] + axes[j] for i, j in pairs], (-1, k))
    return pairs, axes, np.concatenate([np.zeros((1, k)), axes, -axes, corner, -corner])


def ridge_axes(curvature: Array) -> Array:
    """Return the principal axes as columns, each stretched to bend as much as the steepest."""
    values, vectors = np.linalg.eigh(np.where(np.isfinite(curvature), curvature, 0))
    return vectors * np.sqrt(abs(values[..., -1:] / values))[..., None, :]
