"""An Axes that finds its limits cheaply.

matplotlib finds the extent of each new line and bar by general methods, and settles the view again
and again as they arrive. That costs more than drawing them. Here both wait until they are needed.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon, Rectangle
from matplotlib.transforms import Bbox, Transform


def _unsettled(method: Callable[..., Any]) -> Callable[..., Any]:
    """Return a method that leaves the view unsettled, since its result does not depend on it."""

    @wraps(method)
    def wrapped(self: "QuickLimits", *args: Any, **kwargs: Any) -> Any:
        self._waiting = True
        try:
            return method(self, *args, **kwargs)
        finally:
            self._waiting = False

    return wrapped


_UNSETTLED = {method: _unsettled(method) for method in (Axes.set_xlim, Axes.set_ylim)}


class QuickLimits(Axes):
    """An Axes whose limits are matplotlib's own."""

    ignore_existing_data_limits: bool
    _waiting = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._corners: list[tuple[float, float]] = []
        self._outlines: list[tuple[Any, bool, bool]] = []
        super().__init__(*args, **kwargs)

    @property
    def dataLim(self) -> Bbox:
        """The extent of the data, which takes in all that was added since it was last asked for."""
        waiting = [*self._outlines, (self._corners, True, True)]
        self._corners, self._outlines = [], []
        for points, x, y in waiting:
            if len(points):
                self._extent.update_from_data_xy(points, self.ignore_existing_data_limits, x, y)
                self.ignore_existing_data_limits = False
        return self._extent

    @dataLim.setter
    def dataLim(self, extent: Bbox) -> None:
        self._extent = extent

    def relim(self, visible_only: bool = False) -> None:
        """Find the extent of the data afresh."""
        self._corners, self._outlines = [], []
        super().relim(visible_only)

    axvline, axhline = _unsettled(Axes.axvline), _unsettled(Axes.axhline)

    def set_xlim(self, *args: Any, **kwargs: Any) -> Any:
        """Set the limits of the x axis."""
        return self._set_ends(Axes.set_xlim, self.get_xscale(), args, kwargs)

    def set_ylim(self, *args: Any, **kwargs: Any) -> Any:
        """Set the limits of the y axis."""
        return self._set_ends(Axes.set_ylim, self.get_yscale(), args, kwargs)

    def _set_ends(self, method: Callable[..., Any], scale: str, args: Any, kwargs: Any) -> Any:
        ends = args[0] if len(args) == 1 and isinstance(args[0], tuple | list) else args
        # An end that is left out, or that a log scale cannot show, is taken from the view.
        complete = len(ends) == 2 and all(
            end is not None and (scale == "linear" or end > 0) for end in ends
        )
        return (_UNSETTLED[method] if complete else method)(self, *args, **kwargs)

    def set_autoscalex_on(self, b: bool) -> None:
        """Turn automatic limits on, or hold them at those of the data so far."""
        if not b:
            self._unstale_viewLim()
        super().set_autoscalex_on(b)

    def set_autoscaley_on(self, b: bool) -> None:
        """Turn automatic limits on, or hold them at those of the data so far."""
        if not b:
            self._unstale_viewLim()
        super().set_autoscaley_on(b)

    def _unstale_viewLim(self) -> None:
        if not self._waiting:
            super()._unstale_viewLim()  # type: ignore[misc]

    def _update_line_limits(self, line: Line2D) -> None:
        transform = line.get_transform()
        along_x = transform is self.transData or transform is self.get_xaxis_transform("grid")
        along_y = transform is self.transData or transform is self.get_yaxis_transform("grid")
        if along_x or along_y:
            self._outlines.append((line.get_path().vertices, along_x, along_y))
        else:
            super()._update_line_limits(line)  # type: ignore[misc]

    def _update_patch_limits(self, patch: Patch) -> None:
        units = self.xaxis.have_units() or self.yaxis.have_units()
        plain = patch.get_data_transform() is self.transData and not units
        if plain and type(patch) is Polygon:
            self._outlines.append((patch.get_xy(), True, True))
        elif plain and type(patch) is Rectangle and not patch.angle:
            (x, y), width, height = patch.get_xy(), patch.get_width(), patch.get_height()
            if width or height:
                self._corners += (x, y), (x + width, y + height)
        else:
            super()._update_patch_limits(patch)  # type: ignore[misc]

    def _gen_axes_patch(self) -> Patch:
        return _Ground((0, 0), 1, 1)


class _Ground(Rectangle):
    """The background, to which every artist is clipped. It is always the whole of its Axes."""

    def get_transform(self) -> Transform:
        return self.get_data_transform()
