"""The parts of a picture that are slow to draw and seldom change: axes, titles and legends."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from matplotlib.artist import Artist

from .board import Board
from .panel import Panel, chosen_ticks, has_grid


@dataclass(frozen=True)
class Part:
    """Artists, and everything that decides how they look. Equal parts need drawing only once."""

    key: Hashable
    artists: Sequence[Artist] = field(compare=False)
    look: Hashable = None  # for an axis, all that decides how a tick looks, other than its label


def layers(board: Board) -> tuple[list[Part], list[Artist], list[Part]]:
    """Return a drawing's scenery, its data, and any legends that lie over the data."""
    heading = board.heading.get_text()
    under = [Part(heading, [board.heading])] if heading else []
    data: list[Artist] = []
    over: list[Part] = []
    for number, ax in enumerate(cast(list[Panel], board.axes)):
        locate: Any = ax.get_axes_locator()
        ax.apply_aspect(locate and locate(ax, None))
        place = (number, ax.bbox.bounds)
        under += _surroundings(ax, place)
        data += ax.contents()
        if ax.legend_ and ax.legend_key:
            spot = ax.legend_follows_data and ax.legend_.get_window_extent().bounds
            part = Part((place, spot, ax.legend_key), [ax.legend_])
            (under if ax.legend_rows else over).append(part)
        elif ax.legend_:
            data.append(ax.legend_)
    return under, data, over


def _surroundings(ax: Panel, place: Hashable) -> Iterator[Part]:
    """Yield a panel's background, axes and titles."""
    if (colour := ax.get_facecolor()) != (1, 1, 1, 1):
        yield Part((place, colour), [ax.patch])
    for axis, sides in ((ax.xaxis, ("bottom", "top")), (ax.yaxis, ("left", "right"))):
        spines = [ax.spines[side] for side in sides if ax.get_frame_on()]
        # A spine that is placed at a data value moves with the other axis.
        moves = any(spine.get_position() != ("outward", 0) for spine in spines)
        look = (place, sides, len(spines), has_grid(axis), moves and ax.viewLim.bounds)
        if axis.get_visible():
            limits = (axis.get_scale(), *axis.get_view_interval())
            yield Part((limits, axis.label.get_text(), chosen_ticks(axis)), [axis, *spines], look)
        else:
            yield Part(look, spines)
    for title in ax.titles:
        if text := title.get_text():
            yield Part((place, text, title.get_position()), [title])
