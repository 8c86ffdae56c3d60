"""Where a live picture is shown: two sheets, so that a move sends only what it changes.

The back sheet holds the axes, titles and legends that have never changed. The clear front sheet
holds the data and the rest. It is replaced in one message, so data never meet a stale axis.
"""

from html import escape

import ipywidgets

from ..style import course_style
from .canvas import Canvas
from .frame import Frame, encode
from .outlines import NeedsPixels

_OPAQUE = 'style="background: white"'


class Screen:
    """The widget that shows an explorer's frames."""

    def __init__(self) -> None:
        self.back, self.front = (ipywidgets.HTML(layout={"grid_area": "1 / 1"}) for _ in range(2))
        self.widget = ipywidgets.GridBox(
            [self.back, self.front], layout={"grid_template_columns": "minmax(0, 1fr)"}
        )
        self._canvas: Canvas | None = None
        self._settled: list[str] = []

    def show(self, frame: Frame) -> None:
        """Show a frame as outlines or, where those will not do, as a JPEG that hides the back."""
        canvas = frame.canvas
        try:
            with course_style():
                scenery, rest = canvas.traces()
        except NeedsPixels:
            jpeg = encode(frame.image, "jpeg", quality=90, subsampling=0)
            self._show_in_front(frame, f"data:image/jpeg;base64,{jpeg}")
            return
        address = canvas.outlines.address
        new = canvas is not self._canvas
        settled = scenery if new else [trace for trace in self._settled if trace in scenery]
        if not new and settled == self._settled:
            moving = [trace for trace in scenery if trace not in settled]
            self._show_in_front(frame, address(moving + rest))
            return
        # The whole picture hides the back sheet while that changes, or an axis would blink.
        self._show_in_front(frame, address(scenery + rest), _OPAQUE)
        self._canvas, self._settled = canvas, settled
        self.back.value = (
            f'<img class="lk-scenery" alt="" width="{canvas.size[0] // 2}" {_OPAQUE} '
            f'src="{address(settled)}">'
        )

    def show_error(self, error: Exception) -> None:
        """Say what went wrong, in place of the picture."""
        message = escape(f"{type(error).__name__}: {error}")
        self._canvas, self.back.value = None, ""
        self.front.value = f'<p class="lk-error" role="alert">No picture here. {message}</p>'

    def _show_in_front(self, frame: Frame, address: str, style: str = "") -> None:
        extra = f'decoding="sync" height="{frame.canvas.size[1] // 2}" {style}'
        self.front.value = frame.picture_html(address, extra) + frame.readout_html()
