"""One picture with its numbers, and the forms in which a reader is shown it."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

from matplotlib.axes import Axes
from PIL import Image

from ..style import course_style
from .canvas import Canvas


@dataclass(frozen=True, eq=False)
class Frame:
    """What an explorer shows at one setting. Its image and axes last until the next frame."""

    canvas: Canvas
    description: str
    settings: Mapping[str, str]
    readout: Mapping[str, str]

    @property
    def axes(self) -> list[Axes]:
        """The panels, from left to right."""
        return list(self.canvas.board.panels)

    @cached_property
    def image(self) -> Image.Image:
        """The picture as pixels."""
        with course_style():
            return self.canvas.pixels()

    @property
    def alt(self) -> str:
        """The picture in words, with its settings and numbers."""
        settings = ", ".join(f"{label} = {value}" for label, value in self.settings.items())
        numbers = "; ".join(
            f"{label}: {value}".strip(": ") for label, value in self.readout.items()
        )
        parts = (self.description, settings and f"At {settings}", numbers)
        return " ".join(f"{part.rstrip('.')}." for part in parts if part)

    def readout_html(self) -> str:
        """Return the numbers as a line of HTML."""
        items = (
            f"<span>{escape(label)}{': ' * bool(label)}<b>{escape(value)}</b></span>"
            for label, value in self.readout.items()
        )
        return f'<p class="lk-readout">{" &ensp;".join(items)}</p>'

    def stored(self) -> dict[str, Any]:
        """Return the notebook output for readers with no kernel: a small PNG and the numbers."""
        small = self.image.convert("RGB").reduce(2).quantize(128, Image.Quantize.MAXCOVERAGE)
        png = encode(small, "png")
        html = self.picture_html(f"data:image/png;base64,{png}") + self.readout_html()
        return {"image/png": png, "text/html": html, "text/plain": self.alt}

    def picture_html(self, address: str, extra: str = "") -> str:
        """Return an image element for the picture at an address, with its alt text."""
        return (
            f'<img class="lk-picture" alt="{escape(self.alt)}" width="{self.canvas.size[0] // 2}" '
            f'{extra} src="{address}">'
        )


def encode(image: Image.Image, kind: str, **options: Any) -> str:
    """Return an image file's bytes in base 64."""
    file = io.BytesIO()
    image.save(file, kind, **options)
    return base64.b64encode(file.getbuffer()).decode("ascii")
