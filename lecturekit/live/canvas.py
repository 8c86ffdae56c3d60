"""A figure that redraws only what has changed: the data, among kept copies of its scenery."""

from functools import cache, lru_cache, partial
from typing import cast

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from PIL import Image

from .board import Board
from .outlines import NeedsPixels, Outlines
from .scenery import Part, layers
from .shortcuts import Ticks, join_bars

WIDTH, HEIGHT = 8.5, 3.75  # inches
DPI = 192  # twice the 96 of CSS, for sharp lines on dense screens
KEPT_PARTS = 40

_sheet = cache(RendererAgg)


class Canvas:
    """A board, and its drawing as pixels or as outlines."""

    def __init__(self, panels: int) -> None:
        self.board = Board((WIDTH, HEIGHT), DPI, panels)
        self._agg = FigureCanvasAgg(self.board)
        self.size = self._agg.get_width_height()
        self.outlines = Outlines(*self.size, DPI)
        self._ticks = Ticks(self.outlines)
        self._trace = lru_cache(KEPT_PARTS)(self._trace_afresh)
        self._sprite = lru_cache(KEPT_PARTS)(partial(_sprite, self.size, DPI))
        self._background: tuple[list[Part], np.ndarray] | None = None

    def pixels(self) -> Image.Image:
        """Return the drawing as an image, which the next call overwrites."""
        renderer = self._agg.get_renderer()
        if self.board.reusable:
            under, data, over = layers(self.board)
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
        if not self.board.reusable:
            raise NeedsPixels
        under, data, over = layers(self.board)
        front = [self.outlines.trace(join_bars(data)), *map(self._trace, over)]
        return list(map(self._trace, under)), front

    def _trace_afresh(self, part: Part) -> str:
        if part.look is None:
            return self.outlines.trace(part.artists)
        axis, *spines = part.artists
        return self._ticks.trace(axis, part.look) + self.outlines.trace(spines)


def _sprite(size: tuple[int, int], dpi: float, part: Part) -> tuple[int, int, np.ndarray]:
    """Return the left and bottom edges of a part, and its pixels on a clear ground."""
    sheet = _sheet(*size, dpi)
    sheet.clear()
    for artist in part.artists:
        artist.draw(sheet)
    left, top, right, bottom = _image(sheet, "RGBA").getbbox() or (0, 0, 1, 1)
    pixels = np.asarray(sheet.buffer_rgba())[top:bottom, left:right]
    return left, size[1] - bottom, pixels[::-1].copy()


def _image(renderer: RendererAgg, mode: str) -> Image.Image:
    size = (int(renderer.width), int(renderer.height))
    return Image.frombuffer(mode, size, cast(bytes, renderer.buffer_rgba()), "raw", mode, 0, 1)
