"""One picture with its numbers, and the forms in which a reader is shown it."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from matplotlib.axes import Axes
from PIL import Image


@dataclass(frozen=True, eq=False)
class Frame:
    """What an explorer shows at one setting. Its image and axes last until the next frame."""

    image: Image.Image
    axes: list[Axes]
    description: str
    settings: str
    readout: Mapping[str, str]
    handles: list[Any]

    @property
    def alt(self) -> str:
        """The picture in words, with its settings and numbers."""
        numbers = "; ".join(f"{name}: {value}".strip(": ") for name, value in self.readout.items())
        parts = (self.description, self.settings and f"At {self.settings}", numbers)
        return " ".join(f"{part.rstrip('.')}." for part in parts if part)

    def details(self) -> dict[str, Any]:
        """Return all that the front end shows beside the pixels."""
        items = (
            f"<span>{escape(label)}{': ' * bool(label)}<b>{escape(value)}</b>&ensp;</span>"
            for label, value in self.readout.items()
        )
        return {"alt": self.alt, "readout": " ".join(items), "handles": self.handles}

    def live(self) -> dict[str, Any]:
        """Return the frame as the kernel sends it. JPEG is by far the quickest to encode."""
        return self.details() | {"bytes": _encode(self.image, "jpeg", quality=88)}

    def stored(self) -> dict[str, str]:
        """Return the notebook output for readers with no kernel: a small PNG and the numbers."""
        small = self.image.convert("RGB").reduce(2).quantize(128, Image.Quantize.MAXCOVERAGE)
        png = base64.b64encode(_encode(small, "png")).decode("ascii")
        html = (
            f'<img class="lk-picture" alt="{escape(self.alt)}" width="{small.width}" '
            f'src="data:image/png;base64,{png}"><p>{self.details()["readout"]}</p>'
        )
        return {"image/png": png, "text/html": html, "text/plain": self.alt}


def _encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
