"""Derivatives of a log-likelihood from its values alone."""

from collections.abc import Sequence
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
    k, pairs = len(names), list(combinations(range(len(names)), 2))
    axes = np.eye(k)
    corner = np.reshape([axes[i] + axes[j] for i, j in pairs], (-1, k))
    stencil = np.concatenate([np.zeros((1, k)), axes, -axes, corner, -corner])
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

    totals = np.moveaxis(sample.total(rises, *moved.values()), 0, -2)
    rise, square = totals[..., 0], totals[..., 1]
    up, down, sizes = (
        rise[..., :k],
        rise[..., k : 2 * k],
        square[..., :k] + square[..., k : 2 * k],
    )
    bend = up + down
    hessian = bend[..., None] * axes
    for place, (i, j) in enumerate(pairs, 2 * k):
        both = rise[..., place] + rise[..., place + len(pairs)]
        hessian[..., i, j] = hessian[..., j, i] = (both - bend[..., i] - bend[..., j]) / 2
    change = np.sqrt(sizes / (2 * np.asarray(sample.n)[..., None]))
    return (up - down) / (2 * h), -hessian / h[..., None] / h[..., None, :], change


def ridge_axes(curvature: Array) -> Array:
    """Return the principal axes as columns, each stretched to bend as much as the steepest."""
    values, vectors = np.linalg.eigh(np.where(np.isfinite(curvature), curvature, 0))
    return vectors * np.sqrt(abs(values[..., -1:] / values))[..., None, :]
