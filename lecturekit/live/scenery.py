"""The parts of a picture that are slow to draw and seldom change: axes, titles and legends."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from matplotlib.artist import Artist

from .panel import Panel, chosen_ticks, has_grid


@dataclass(frozen=True)
class Part:
    """Artists, and everything that decides how they look. Equal parts need drawing only once."""

    key: Hashable
    artists: Sequence[Artist] = field(compare=False)
    look: Hashable = None  # for an axis, all that decides how a tick looks, other than its label


def scenery(ax: Panel) -> Iterator[Part]:
    """Yield what surrounds a panel's data, other than its legend."""
    place = ax.bbox.bounds
    if (colour := ax.get_facecolor()) != (1, 1, 1, 1):
        yield Part((place, colour), [ax.patch])
    for axis, sides in ((ax.xaxis, ("bottom", "top")), (ax.yaxis, ("left", "right"))):
        limits = (axis.get_scale(), *axis.get_view_interval())
        spines = [ax.spines[side] for side in sides]
        # A spine that is placed at a data value moves with the other axis.
        moves = any(spine.get_position() != ("outward", 0) for spine in spines)
        look = (place, sides, has_grid(axis), moves and ax.viewLim.bounds)
        yield Part((limits, axis.label.get_text(), chosen_ticks(axis)), [axis, *spines], look)
    for title in ax.titles:
        if text := title.get_text():
            yield Part((place, text, title.get_position()), [title])


def legend(ax: Panel) -> Part:
    """Return the legend that a panel has built from its artists' labels."""
    assert ax.legend_ is not None
    place = ax.legend_.get_window_extent() if ax.legend_follows_data else ax.bbox
    return Part((place.bounds, ax.legend_key), [ax.legend_])
