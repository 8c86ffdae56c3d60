"""Draw a board's pixels, reusing those of the axes, titles and legends that have not changed."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from PIL import Image

from .board import Board
from .panel import Panel, chosen_ticks, has_grid

WIDTH, HEIGHT = 8.5, 3.75  # inches
DPI = 192  # twice the 96 of CSS, for sharp lines on dense screens
KEPT_PARTS = 40

_spare_renderer = cache(RendererAgg)


@dataclass(frozen=True)
class Part:
    """Artists, and everything that decides how they look. Equal parts need drawing only once."""

    key: Hashable
    artists: Sequence[Artist] = field(compare=False)


class Canvas:
    """A board, and its drawing as pixels."""

    def __init__(self, panels: int) -> None:
        self.board = Board((WIDTH, HEIGHT), DPI, panels)
        self._agg = FigureCanvasAgg(self.board)
        size = self._agg.get_width_height()
        self._pixels_of = lru_cache(KEPT_PARTS)(partial(_pixels_of, size, DPI))
        self._background: tuple[list[Part], np.ndarray] | None = None

    def pixels(self) -> Image.Image:
        """Return the drawing as an image, which the next call overwrites."""
        renderer = self._agg.get_renderer()
        if not self.board.reusable:
            self._agg.draw()
            return _image(renderer, "RGBX")
        parts, data = _layers(self.board)
        pixels = np.asarray(renderer.buffer_rgba())
        if self._background and self._background[0] == parts:
            np.copyto(pixels, self._background[1])
        else:
            pixels.fill(255)
            for part in parts:
                renderer.draw_image(renderer.new_gc(), *self._pixels_of(part))
            self._background = (parts, pixels.copy())
        for artist in data:
            artist.draw(renderer)
        return _image(renderer, "RGBX")


def _layers(board: Board) -> tuple[list[Part], list[Artist]]:
    """Return the parts of a drawing that seldom change, and the artists that lie over them."""
    parts = [Part(board.heading.get_text(), [board.heading])]
    data: list[Artist] = []
    for number, ax in enumerate(cast(list[Panel], board.axes)):
        locate: Any = ax.get_axes_locator()
        ax.apply_aspect(locate and locate(ax, None))
        parts += _surroundings(ax, (number, ax.bbox.bounds))
        data += ax.contents()
        if (legend := ax.get_legend()) and not ax.legend_rows:
            data.append(legend)
    return parts, data


def _surroundings(ax: Panel, place: Hashable) -> Iterator[Part]:
    """Yield a panel's background, axes and titles, and its legend if that lies beneath it."""
    if (colour := ax.get_facecolor()) != (1, 1, 1, 1):
        yield Part((place, colour), [ax.patch])
    for axis, sides in ((ax.xaxis, ("bottom", "top")), (ax.yaxis, ("left", "right"))):
        spines = [ax.spines[side] for side in sides if ax.get_frame_on()]
        # A spine that is placed at a data value moves with the other axis.
        moves = any(spine.get_position() != ("outward", 0) for spine in spines)
        look = (place, sides, len(spines), has_grid(axis), moves and ax.viewLim.bounds)
        limits = (axis.get_scale(), *axis.get_view_interval())
        marks = axis.get_visible() and (limits, axis.label.get_text(), chosen_ticks(axis))
        yield Part((look, marks), [axis, *spines])
    for title in ax.titles:
        if text := title.get_text():
            yield Part((place, text, title.get_position()), [title])
    if (legend := ax.get_legend()) and ax.legend_rows:
        yield Part((place, ax.legend_key), [legend])


def _pixels_of(size: tuple[int, int], dpi: float, part: Part) -> tuple[int, int, np.ndarray]:
    """Return the left and bottom edges of a part, and its pixels on a clear ground."""
    renderer = _spare_renderer(*size, dpi)
    renderer.clear()
    for artist in part.artists:
        artist.draw(renderer)
    left, top, right, bottom = _image(renderer, "RGBA").getbbox() or (0, 0, 1, 1)
    pixels = np.asarray(renderer.buffer_rgba())[top:bottom, left:right]
    return left, size[1] - bottom, pixels[::-1].copy()


def _image(renderer: RendererAgg, mode: str) -> Image.Image:
    size = (int(renderer.width), int(renderer.height))
    return Image.frombuffer(mode, size, cast(bytes, renderer.buffer_rgba()), "raw", mode, 0, 1)
