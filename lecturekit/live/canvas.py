"""A figure of panels side by side, which reuses the pixels of its axes, titles and legends."""

from collections.abc import Callable, Hashable
from typing import Any, cast

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from .panel import BELOW_LABEL, Panel

WIDTH, HEIGHT = 8.5, 3.75  # inches
DPI = 192  # twice the 96 of CSS, for sharp lines on dense screens
KEPT_PARTS = 40


class Canvas(Figure):
    """An ordinary Figure to the function that draws on it.

    It is ``reusable`` if the last drawing fitted the usual margins, and can be wiped away. Any
    other, such as one with an inset, is laid out by matplotlib and has to be drawn whole.
    """

    def __init__(self, panels: int) -> None:
        super().__init__((WIDTH, HEIGHT), DPI)
        self.set_layout_engine("none")
        row = self.subplots(1, panels, squeeze=False, subplot_kw={"axes_class": Panel})[0]
        self.panels = cast(list[Panel], list(row))
        self.points: list[Any] = []  # those that the reader may drag
        self._agg = FigureCanvasAgg(self)
        self._parts: dict[Hashable, Any] = {}
        self._background: tuple[list[Hashable], Any] = ([], None)
        self._margins: Hashable = None
        self.reusable = self._set_margins()

    def redraw(self, function: Callable[..., Any]) -> tuple[Any, Image.Image]:
        """Call the function on wiped panels. Return its result, and an image until the next."""
        self.points.clear()
        for ax in self.panels:
            ax.wipe()
        before = self.get_children()
        result = function(*self.panels)
        self.reusable = self.get_children() == before and all(ax.plain() for ax in self.panels)
        if self.reusable:
            for ax in self.panels:
                ax.steady()
            self.reusable = self._set_margins()
        if self.reusable:
            self._draw_changes(self._agg.get_renderer())
        else:
            self.tight_layout()
            self._agg.draw()
        return result, _image(self._agg.get_renderer(), "RGBX")

    def _set_margins(self) -> bool:
        """Leave room for the labels, and return whether that leaves room for the panels too."""
        # Margins by rule, unlike a layout engine's, cost nothing and keep the axes still.
        below = BELOW_LABEL + 0.05 + 0.21 * max(ax.legend_rows for ax in self.panels)
        titles = max(len(t.get_text().splitlines()) for ax in self.panels for t in ax.titles)
        above = 0.16 + 0.2 * titles if titles else 0.22
        left, *others = (ax.room_beside() for ax in self.panels)
        right, gap = 0.25, 0.1 + max(others, default=0.9)
        width, height = self.get_size_inches()
        each = (width - left - right + gap) / len(self.panels) - gap
        fits = bool(min(each, height - below - above) >= 0.8)
        if fits and self._margins != (below, above, left, gap):
            self._margins = (below, above, left, gap)
            edges = (left / width, below / height, 1 - right / width, 1 - above / height)
            self.subplots_adjust(*edges, wspace=gap / each)
        return fits

    def _draw_changes(self, renderer: RendererAgg) -> None:
        parts = dict(part for ax in self.panels for part in ax.surroundings())
        pixels = np.asarray(renderer.buffer_rgba())
        if self._background[0] != list(parts):
            for key, artists in parts.items():  # the last to be used is the last to be dropped
                self._parts[key] = self._parts.pop(key, None) or _draw_alone(artists, renderer)
            self._parts = dict(list(self._parts.items())[-KEPT_PARTS:])
            pixels.fill(255)
            for key in parts:
                renderer.draw_image(renderer.new_gc(), *self._parts[key])
            self._background = (list(parts), pixels.copy())
        np.copyto(pixels, self._background[1])
        for ax in self.panels:
            for artist in ax.contents():
                artist.draw(renderer)


def _draw_alone(artists: list[Any], renderer: RendererAgg) -> tuple[int, int, np.ndarray]:
    """Return the left and bottom edges of some artists, and their pixels on a clear ground."""
    renderer.clear()
    for artist in artists:
        artist.draw(renderer)
    left, top, right, bottom = _image(renderer, "RGBA").getbbox() or (0, 0, 1, 1)
    pixels = np.asarray(renderer.buffer_rgba())
    return left, len(pixels) - bottom, pixels[top:bottom, left:right][::-1].copy()


def _image(renderer: RendererAgg, mode: str) -> Image.Image:
    size = (int(renderer.width), int(renderer.height))
    return Image.frombuffer(mode, size, cast(bytes, renderer.buffer_rgba()), "raw", mode, 0, 1)
