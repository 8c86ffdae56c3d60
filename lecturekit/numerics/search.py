"""The peaks of a log-likelihood that is known only by its values."""

from typing import Any

import numpy as np

from .arrays import Array
from .differences import Differences
from .solvers import Function, newton_steps, simplex


def search(
    loglik: Function, spiked: Function, starts: Array, bounded: Array, quick: bool
) -> tuple[Array, Array, Array]:
    """Return (point, ℓ, whether it is a smooth peak) for each start of each row.

    Newton's method comes first. If a row's best point is then not a smooth peak, as at a kink or an
    edge, Nelder and Mead's takes over. An infinite spike is no estimate, and gets ℓ = −∞. The
    `bounded` parameters are on a logarithmic scale, on which a long step would go too far. A
    `quick` search is for the height alone, and so takes less trouble over kinks and edges.
    """
    (count, rows, k), start = starts.shape, np.concatenate(starts)
    longest, row = np.where(bounded, 3.0, np.inf), np.tile(np.arange(rows), count)

    def among(chosen: Any) -> Function:
        return lambda u, some: loglik(u, row[chosen][some])

    derivatives = Differences(among(...), start, longest / 30)
    path = newton_steps(among(...), derivatives, start, 80, True, longest, 1e-6)
    *_, (points, heights, smooth) = path
    if (done := np.flatnonzero(smooth)).size and not quick:
        smooth[done] = np.isfinite(derivatives.covariance(points[done], done)[:, 0, 0])
    size = np.where(bounded, 1, abs(start) + abs(points - start) + (points == 0))
    best = np.where(smooth, heights, -np.inf).reshape(count, rows).max(0)[row]
    heights[~smooth & (heights < best + 1e-7)] = -np.inf

    def without_spikes(chosen: Array) -> Array:
        if chosen.size:
            heights[chosen[spiked(points[chosen], row[chosen])]] = -np.inf
        return chosen[heights[chosen] > -np.inf]

    rough = without_spikes(np.flatnonzero(~smooth & (heights > -np.inf)))
    # Each fresh simplex is turned another way, which frees one that has collapsed against an edge.
    turns = np.linalg.qr(np.random.default_rng(0).normal(size=(0 if quick else 6, k, k)))[0]
    for attempt, turn in enumerate([np.eye(k), -np.eye(k), *turns]):
        leader = heights.reshape(count, rows).max(0)[row[rough]]
        if not (rough := rough[heights[rough] >= leader - (0.01 if attempt else 1)]).size:
            break
        before, axes = heights.copy(), size[rough, :, None] * turn / 10
        points[rough], heights[rough] = simplex(among(rough), points[rough], axes)
        rough = without_spikes(rough)
        if attempt > 1 or k == 1:
            rough = rough[heights[rough] > before[rough] + 1e-7]
    return points.reshape(starts.shape), heights.reshape(count, rows), smooth.reshape(count, rows)


def distinct(terms: Any, points: Array, heights: Array, smooth: Array, first: bool) -> tuple:
    """Return the peaks, highest first, and whether the highest is smooth.

    Of those that give every observation the same term, as when labels are swapped, one is kept: the
    `first` start's, or else the one whose values are positive and in rising order.
    """
    count, rows, k = points.shape
    if count > 1:
        marks = terms(points)
        marks = points if marks.shape[-1] == k == 1 else marks  # a bare total tells nothing apart
        level = abs(heights[:, None] - heights) < 1e-6
        same = level & (abs(marks[:, None] - marks) < 1e-3).all(-1)
        rank = np.maximum(points, -1.1 * points) @ np.arange(k, 0, -1)
        rank[0] -= 1e300 * first
        heights = np.where((same & (rank < rank[:, None])).any(1), -np.inf, heights)
    order = np.argsort(-heights, axis=0, kind="stable"), np.arange(rows)
    return np.where((heights > -np.inf)[..., None], points, np.nan)[order], smooth[order][0]
