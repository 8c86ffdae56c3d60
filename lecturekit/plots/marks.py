"""Histograms, stems and rugs, each drawn as a single artist so that sliders stay quick."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from ..style import DATA, SAMPLING, Look, course_style

Span = tuple[float, float]


def new_axes(panels: int = 1) -> list[Axes]:
    """Return the axes of a new pyplot figure in the course's look."""
    import matplotlib.pyplot as plt  # explorers never need pyplot, and it is slow to import

    with course_style():
        figure, _ = plt.subplots(1, panels, figsize=(3.5 + 3 * panels, 3.8), layout="constrained")
    return figure.axes


def bin_edges(values: np.ndarray, over: Span) -> np.ndarray:
    """Return histogram edges that suit sorted values and cover those that lie within a span.

    Estimates from counts fall on a lattice. Each bin then holds the same number of lattice points,
    since otherwise neighbouring bars would rise and fall for no statistical reason.
    """
    low, high = max(over[0], values[0]), min(over[1], values[-1])
    quartile_gap = values[3 * values.size // 4] - values[values.size // 4]
    width = max(2 * quartile_gap / np.cbrt(values.size), (over[1] - over[0]) / 400)
    anchor = values[0] if values[0] >= over[0] else over[0]
    gaps = np.diff(values)
    gaps = gaps[gaps > 1e-9 * (over[1] - over[0])]
    if 0 < gaps.size < values.size / 2:
        step = gaps.min()
        if np.allclose(gaps / step, np.round(gaps / step), rtol=0, atol=1e-4):
            width, anchor = step * max(1, round(width / step)), values[0] - step / 2
    elif not gaps.size:
        width = (over[1] - over[0]) / 50  # one repeated value gets a bar wide enough to see
        anchor = values[0] - width / 2
    first = math.floor((low - anchor) / width)
    last = max(math.floor((high - anchor) / width), first) + 1
    return anchor + width * np.arange(first, last + 1)


def histogram(
    values: ArrayLike,
    ax: Axes | None = None,
    *,
    over: Span | None = None,
    filled: bool = True,
    **look: Any,
) -> float:
    """Draw the density of the values, and return the height of the tallest bar.

    Values outside ``over`` are not drawn but still count in the total, so heights are true
    densities. Failed replications (NaN) do not count. Other keywords go to matplotlib.
    """
    ax = ax or new_axes()[0]
    values = np.sort(np.asarray(values, dtype=float), axis=None)
    total = np.count_nonzero(~np.isnan(values))
    values = values[np.isfinite(values)]
    if not values.size:
        return 0.0
    if over is None:
        spread = values[-1] - values[0] or abs(values[0]) or 1.0
        edges = bin_edges(values, (values[0] - spread / 20, values[-1] + spread / 20))
    else:
        edges = bin_edges(values, over)
        ax.set_xlim(over)
    heights = np.diff(np.searchsorted(values, edges)) / (total * np.diff(edges))
    x, y = np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])
    artist: Any
    if filled:
        artist = ax.add_collection(PolyCollection([np.column_stack([x, y])], **SAMPLING | look))
    else:
        (artist,) = ax.plot(x, y, **look)
    artist.sticky_edges.y.append(0)
    ax.autoscale_view()
    return float(heights.max())


def stems(x: ArrayLike, heights: ArrayLike, ax: Axes | None = None, **look: Any) -> Axes:
    """Draw a vertical line up to each height: the picture of a discrete distribution."""
    ax = ax or new_axes()[0]
    x, heights = np.atleast_1d(x, heights)
    tops = np.column_stack([np.zeros(len(x)), heights, np.full(len(x), np.nan)])
    width = 7 if len(x) < 25 else 3 if len(x) < 60 else 1.5  # few widths, so legends are reused
    base: Look = {"color": SAMPLING["color"], "linewidth": width, "solid_capstyle": "butt"}
    (line,) = ax.plot(np.repeat(x, 3), tops.ravel(), **base | look)
    line.sticky_edges.y.append(0)
    return ax


def rug(values: ArrayLike, ax: Axes | None = None, **look: Any) -> Axes:
    """Mark each observation with a tick along the foot of the axes."""
    ax = ax or new_axes()[0]
    x = np.ravel(values)
    base: Look = DATA | {"marker": "|", "markersize": 12, "markeredgewidth": 1.3}
    ax.plot(x, np.full(x.size, 0.035), transform=ax.get_xaxis_transform(), **base | look)
    return ax
