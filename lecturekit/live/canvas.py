"""A figure that redraws only what has changed: the data, among kept copies of its scenery."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache, partial
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from .outlines import NeedsPixels, Outlines
from .panel import BELOW_LABEL, Panel
from .scenery import Part, legend, scenery
from .shortcuts import Ticks, join_bars

WIDTH, HEIGHT = 8.5, 3.75  # inches
DPI = 192  # twice the 96 of CSS, for sharp lines on dense screens
KEPT_PARTS = 40

_sheet = cache(RendererAgg)


class Canvas:
    """Panels side by side, drawn on by a function and returned as pixels or as outlines.

    Attributes
    ----------
    reusable : bool
        Whether the last drawing kept to fixed margins, and to what ``Panel.wipe`` undoes: it has
        no colour bar, inset or twin. Any other is laid out and drawn whole.
    """

    def __init__(self, panels: int) -> None:
        self.figure = Figure((WIDTH, HEIGHT), DPI)
        self.figure.set_layout_engine("none")
        self._agg = FigureCanvasAgg(self.figure)
        self.size = self._agg.get_width_height()
        self.panels = [
            cast(Panel, self.figure.add_subplot(1, panels, k + 1, axes_class=Panel))
            for k in range(panels)
        ]
        self._heading = self.figure.suptitle("")
        self.reusable = True
        self._margins: Hashable = None
        self._set_margins()
        self.outlines = Outlines(*self.size, DPI)
        self._ticks = Ticks(self.outlines)
        self._trace = lru_cache(KEPT_PARTS)(self._trace_afresh)
        self._sprite = lru_cache(KEPT_PARTS)(partial(_sprite, self.size, DPI))
        self._background: tuple[list[Part], np.ndarray] | None = None

    def draw(self, function: Callable[..., Any]) -> Any:
        """Call the function on wiped panels, and return what it returns."""
        self._heading.set_text("")
        for ax in self.panels:
            ax.wipe()
        children = self.figure.get_children()
        result = function(*self.panels)
        self.reusable = self.figure.get_children() == children and all(
            ax.axison and not ax.child_axes and ax.fits_margins() for ax in self.panels
        )
        if self.reusable:
            for ax in self.panels:
                ax.steady()
            self._set_margins()
        else:
            self._heading.set_in_layout(bool(self._heading.get_text()))
            self.figure.tight_layout()
        return result

    def pixels(self) -> Image.Image:
        """Return the drawing as an image, which the next call overwrites."""
        renderer = self._agg.get_renderer()
        if self.reusable:
            under, data, over = self._layers()
            pixels = np.asarray(renderer.buffer_rgba())
            if self._background and self._background[0] == under:
                np.copyto(pixels, self._background[1])
            else:
                pixels.fill(255)
                for part in under:
                    renderer.draw_image(renderer.new_gc(), *self._sprite(part))
                self._background = (under, pixels.copy())
            for artist in data:
                artist.draw(renderer)
            for part in over:
                renderer.draw_image(renderer.new_gc(), *self._sprite(part))
        else:
            self._agg.draw()
        return _image(renderer, "RGBX")

    def traces(self) -> tuple[list[str], list[str]]:
        """Return the outlines of the scenery and of all that lies on it, or raise NeedsPixels."""
        if not self.reusable:
            raise NeedsPixels
        under, data, over = self._layers()
        front = [self.outlines.trace(join_bars(data)), *map(self._trace, over)]
        return list(map(self._trace, under)), front

    def _trace_afresh(self, part: Part) -> str:
        if part.look is None:
            return self.outlines.trace(part.artists)
        axis, *spines = part.artists
        return self._ticks.trace(axis, part.look) + self.outlines.trace(spines)

    def _layers(self) -> tuple[list[Part], list[Artist], list[Part]]:
        """Return the scenery, the data, and any legends that lie over the data."""
        heading = self._heading.get_text()
        under = [Part(heading, [self._heading])] if heading else []
        data: list[Artist] = []
        over: list[Part] = []
        for ax in self.panels:
            ax.apply_aspect()
            under += scenery(ax)
            data += ax.contents()
            if ax.legend_ and ax.legend_key:
                (under if ax.legend_rows else over).append(legend(ax))
            elif ax.legend_:
                data.append(ax.legend_)
        return under, data, over

    def _set_margins(self) -> None:
        # Fixed margins, unlike a layout engine, cost nothing and keep the axes still.
        rows = max(ax.legend_rows for ax in self.panels)
        titles = max(_lines(title) for ax in self.panels for title in ax.titles)
        above = (0.16 + 0.2 * titles if titles else 0.22) + 0.25 * _lines(self._heading)
        if self._margins != (rows, above):
            self._margins = (rows, above)
            left, right, gap = 0.9, 0.25, 1.0
            width = (WIDTH - left - right + gap) / len(self.panels) - gap
            self.figure.subplots_adjust(
                left=left / WIDTH,
                right=1 - right / WIDTH,
                wspace=gap / width,
                bottom=(BELOW_LABEL + 0.05 + 0.21 * rows) / HEIGHT,
                top=1 - above / HEIGHT,
            )


def _lines(text: Text) -> int:
    return len(text.get_text().splitlines())


def _sprite(size: tuple[int, int], dpi: float, part: Part) -> tuple[int, int, np.ndarray]:
    """Return the left and bottom edges of a part, and its pixels on a clear ground."""
    sheet = _sheet(*size, dpi)
    sheet.clear()
    for artist in part.artists:
        artist.draw(sheet)
    left, top, right, bottom = _image(sheet, "RGBA").getbbox() or (0, 0, 1, 1)
    return (
        left,
        size[1] - bottom,
        np.asarray(sheet.buffer_rgba())[top:bottom, left:right][::-1].copy(),
    )


def _image(renderer: RendererAgg, mode: str) -> Image.Image:
    size = (int(renderer.width), int(renderer.height))
    return Image.frombuffer(mode, size, cast(bytes, renderer.buffer_rgba()), "raw", mode, 0, 1)
