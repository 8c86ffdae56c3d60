"""An Axes that is drawn on again and again: quick to wipe, steady limits, a reusable legend."""

import math
from collections.abc import Hashable
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import Container
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, LogFormatterSciNotation
from matplotlib.transforms import ScaledTranslation

from ..style import ceiling

BELOW_LABEL = 0.58  # inches from the x axis down to the legend
_AXES: tuple[tuple[Literal["x", "y"], int], ...] = (("x", 0), ("y", 1))
_LOOK = ("color", "facecolor", "edgecolor", "linestyle", "linewidth", "marker", "alpha", "hatch")


class Panel(Axes):
    """An ordinary Axes to the function that draws on it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._furniture = set(self.get_children())
        self.titles = [child for child in self.get_children() if isinstance(child, Text)]
        self.legend_key: Hashable = None
        self.legend_rows = 0
        self.legend_beneath = False
        self._kept_legend: tuple[Hashable, Legend | None] = (None, None)
        self._widest: tuple[Hashable, float] = (None, 0)
        self._attributes = {*vars(self), "_attributes"}

    def contents(self) -> list[Any]:
        """Return what the function drew, other than the legend, from back to front."""
        drawn = (a for a in self.get_children() if a not in self._furniture)
        return sorted((a for a in drawn if a is not self.legend_), key=lambda a: a.get_zorder())

    def clear(self) -> None:
        """Clear the Axes."""
        if hasattr(self, "_attributes"):
            self.wipe()
        else:  # matplotlib is still building it
            super().clear()

    def wipe(self) -> None:
        """Undo a drawing, at a small part of the cost of ``clear``."""
        for artist in self.contents():
            if artist.axes:  # contours take their labels with them
                artist.remove()
        for name in vars(self).keys() - self._attributes:  # pandas keeps notes on an Axes
            delattr(self, name)
        self.containers.clear()
        self.legend_, self.legend_key, self.legend_rows = None, None, 0
        for text in (*self.titles, self.xaxis.label, self.yaxis.label):
            text.set_text("")
        for axis, set_scale in ((self.xaxis, self.set_xscale), (self.yaxis, self.set_yscale)):
            if axis.have_units():  # categories or dates
                axis.clear()
            if axis.get_scale() != "linear" or not has_default_ticks(axis):
                set_scale("linear")
        if any(has_grid(axis) for axis in (self.xaxis, self.yaxis)):
            self.grid(False, which="both")
        self.relim()
        self.viewLim.set_points(np.array([[0.0, 0.0], [1.0, 1.0]]))
        self.set_autoscale_on(True)
        self.set_aspect("auto")
        self.set_frame_on(True)
        self.set_prop_cycle(None)

    def fits_beneath(self) -> bool:
        """Return whether the x axis's labels are level, and take one line each."""
        labels = (*chosen_ticks(self.xaxis)[1], self.get_xlabel())
        return not ("\n" in "".join(labels) or self.xaxis.majorTicks[0].label1.get_rotation())

    def room_beside(self) -> float:
        """Return the inches that the y axis's labels need, judging by their text."""
        axis, (low, high) = self.yaxis, sorted(self.get_ylim())
        key = (axis.get_scale(), low, high, chosen_ticks(axis))
        if self._widest[0] != key:
            labelled = zip(*_ticks(axis), strict=True)
            # Mathematics is far shorter when it is typeset.
            texts = [text for at, text in labelled if low <= at <= high and "$" not in text]
            self._widest = (key, max((len(t) - t.count(".") / 2 for t in texts), default=0))
        return max(0.9, 0.12 + 0.097 * self._widest[1] + 0.24 * count_lines(axis.label))

    def steady(self) -> None:
        """Widen automatic limits to round numbers, which seldom change, and keep labels plain."""
        for name, index in _AXES:
            automatic = self.get_autoscalex_on() if name == "x" else self.get_autoscaley_on()
            axis = getattr(self, f"{name}axis")
            logarithmic = axis.get_scale() == "log"
            if logarithmic and isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
                # matplotlib typesets these labels as mathematics, which takes longer than a frame.
                axis.set_major_formatter(_power_of_ten)
                axis.set_minor_formatter(_MinorLabels())
            if not automatic or axis.get_scale() != "linear" or axis.have_units():
                continue
            low, high = self.dataLim.get_points()[:, index]
            if 0 < high - low < math.inf:
                step = ceiling((high - low) / 10)
                edges = {e for a in self.contents() for e in getattr(a.sticky_edges, name)}
                low = low if low in edges else math.floor(low / step + 1e-9) * step
                high = high if high in edges else math.ceil(high / step - 1e-9) * step
                setattr(self.dataLim, f"interval{name}", (low, high))
                self.autoscale(True, name)

    def legend(self, *args: Any, **kwargs: Any) -> Legend:
        """Add a legend. Unless it is given a place, it goes beneath the axes and hides nothing."""
        if args or {"handles", "labels"} & kwargs.keys():
            self.legend_key, self.legend_rows = None, 0
            return super().legend(*args, **kwargs)
        handles, labels = self.get_legend_handles_labels()
        key = (tuple(labels), tuple(map(_look, handles)), repr(kwargs))
        if self.legend_beneath and not {"loc", "bbox_to_anchor", "title"} & kwargs.keys():
            columns = kwargs.pop("ncol", None) or kwargs.pop("ncols", None) or self._columns(labels)
            self.legend_rows = math.ceil(len(labels) / columns)
            drop = ScaledTranslation(0, -BELOW_LABEL, self.figure.dpi_scale_trans)
            kwargs |= {
                "loc": "upper center",
                "bbox_to_anchor": (0.47, 0),
                "bbox_transform": self.transAxes + drop,
                "borderaxespad": 0,
                "borderpad": 0,
                "ncols": columns,
            }
        kept_key, legend = self._kept_legend
        if legend is None or kept_key != key:
            legend = super().legend(handles, labels, **kwargs)
            self._kept_legend = (key, legend)
        self.legend_, self.legend_key = legend, key
        return legend

    def _columns(self, labels: list[str]) -> int:
        """Return the most legend columns that fit, judging by the lengths of the labels."""
        room = self.bbox.width / self.figure.dpi + 0.55
        widths = sorted((0.55 + 0.082 * len(label) for label in labels), reverse=True)
        return max([1, *(k for k in range(1, len(widths) + 1) if sum(widths[:k]) <= room)])


class _MinorLabels(LogFormatter):
    """Plain labels for the minor ticks that matplotlib would label on a short log axis."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) and f"{x:g}"


def has_default_ticks(axis: Any) -> bool:
    """Return whether an axis's ticks follow from its scale and limits alone."""
    return bool(axis.isDefault_majloc and axis.isDefault_majfmt and axis.isDefault_minloc)


def chosen_ticks(axis: Any) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """Return the places and labels of an axis's ticks, unless they follow from its limits."""
    return ((), ()) if has_default_ticks(axis) and not axis.have_units() else _ticks(axis)


def _ticks(axis: Any) -> tuple[tuple[float, ...], tuple[str, ...]]:
    places = axis.get_majorticklocs()
    return tuple(places), tuple(map(str, axis.get_major_formatter().format_ticks(places)))


def count_lines(text: Text) -> int:
    """Return the number of lines in a title or label."""
    return len(text.get_text().splitlines())


def has_grid(axis: Any) -> bool:
    """Return whether an axis draws grid lines."""
    return bool(axis.get_tick_params()["gridOn"])


def _power_of_ten(value: float, _position: int) -> str:
    power = math.log10(value)
    if abs(power) <= 4 or abs(power - round(power)) > 1e-9:
        return f"{value:g}"
    return "10" + str(round(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _look(handle: Any) -> str:
    artist = handle.get_children()[0] if isinstance(handle, Container) else handle
    getters = (getattr(artist, f"get_{name}", None) for name in _LOOK)
    values = (get() for get in getters if get)
    return str([value[:1].tolist() if hasattr(value, "shape") else value for value in values])
