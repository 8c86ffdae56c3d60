"""An Axes that is drawn on again and again: quick to wipe, steady limits, a reusable legend."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import Container
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, LogFormatterSciNotation
from matplotlib.transforms import ScaledTranslation

from ..style import ceiling

BELOW_LABEL = 0.58  # inches from the x axis down to the legend
_BENEATH = {"loc": "upper center", "bbox_to_anchor": (0.47, 0), "borderaxespad": 0, "borderpad": 0}
_LOOK = ("color", "facecolor", "edgecolor", "linestyle", "linewidth", "marker", "alpha", "hatch")


class Panel(Axes):
    """An ordinary Axes to the function that draws on it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._furniture = set(self.get_children())
        self.titles = [child for child in self.get_children() if isinstance(child, Text)]
        self.legend_rows = 0
        self._kept_legend: tuple[Hashable, Legend | None] = (None, None)
        self._attributes = {*vars(self), "_attributes"}

    def contents(self) -> list[Any]:
        """Return what the function drew within the axes, from back to front."""
        apart = {*self._furniture, self.legend_ if self.legend_rows else None}
        drawn = (artist for artist in self.get_children() if artist not in apart)
        return sorted(drawn, key=lambda artist: artist.get_zorder())

    def surroundings(self) -> Iterator[tuple[Hashable, list[Any]]]:
        """Yield the other artists in groups, each after all that decides how it looks."""
        self.apply_aspect()
        place = self.bbox.bounds
        if (colour := self.get_facecolor()) != (1, 1, 1, 1):
            yield (place, colour), [self.patch]
        for axis, sides in ((self.xaxis, ("bottom", "top")), (self.yaxis, ("left", "right"))):
            look = (axis.get_scale(), axis.get_tick_params()["gridOn"], axis.label.get_text())
            key = (place, sides, look, *axis.get_view_interval(), _chosen_ticks(axis))
            yield key, [axis, *(self.spines[side] for side in sides)]
        if any(texts := tuple(title.get_text() for title in self.titles)):
            yield (place, texts), self.titles
        if self.legend_rows and self.legend_:
            yield (place, self._kept_legend[0]), [self.legend_]

    def wipe(self) -> None:
        """Undo a drawing, at a small part of the cost of ``clear``."""
        for artist in self.contents():
            if artist.axes:  # contours take their labels with them
                artist.remove()
        for name in vars(self).keys() - self._attributes:  # pandas keeps notes on an Axes
            delattr(self, name)
        self.containers.clear()
        self.legend_, self.legend_rows = None, 0
        for text in (*self.titles, self.xaxis.label, self.yaxis.label):
            text.set_text("")
        for axis, set_scale in ((self.xaxis, self.set_xscale), (self.yaxis, self.set_yscale)):
            if axis.have_units():  # categories or dates
                axis.clear()
            usual = axis.isDefault_majloc and axis.isDefault_majfmt and axis.isDefault_minloc
            if axis.get_scale() != "linear" or not usual:
                set_scale("linear")
            if axis.get_tick_params()["gridOn"]:
                axis.grid(False, which="both")
        self.relim()
        self.viewLim.set_points(np.array([[0.0, 0.0], [1.0, 1.0]]))
        self.set_autoscale_on(True)
        self.set_aspect("auto")
        self.set_prop_cycle(None)

    def plain(self) -> bool:
        """Return whether `wipe` can undo the drawing, and the labels beneath take one line."""
        labels = (*_chosen_ticks(self.xaxis)[1], self.get_xlabel())
        deep = "\n" in "".join(labels) or self.xaxis.majorTicks[0].label1.get_rotation()
        whole = self.axison and self.get_frame_on() and self._furniture <= set(self.get_children())
        whole = whole and not self.child_axes and self.get_axes_locator() is None
        usual = (spine.get_position() == ("outward", 0) for spine in self.spines.values())
        return whole and not deep and all(usual)

    def room_beside(self) -> float:
        """Return the inches that the y axis's labels need, judging by their text."""
        low, high = sorted(self.get_ylim())
        labelled = zip(*_ticks(self.yaxis), strict=True)
        # Mathematics is far shorter when it is typeset.
        texts = [text for at, text in labelled if low <= at <= high and "$" not in text]
        widest = max((len(text) - text.count(".") / 2 for text in texts), default=0)
        return max(0.9, 0.12 + 0.097 * widest + 0.24 * len(self.get_ylabel().splitlines()))

    def steady(self) -> None:
        """Widen automatic limits to round numbers, which seldom change, and keep labels plain."""
        for name, axis in (("x", self.xaxis), ("y", self.yaxis)):
            automatic, scale = getattr(self, f"get_autoscale{name}_on")(), axis.get_scale()
            if scale == "log" and isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
                # matplotlib typesets these labels as mathematics, which takes longer than a frame.
                axis.set_major_formatter(_power_of_ten)
                axis.set_minor_formatter(_MinorLabels())
            if not automatic or scale != "linear" or axis.have_units():
                continue
            low, high = getattr(self.dataLim, f"interval{name}")
            if 0 < high - low < math.inf:
                step = ceiling((high - low) / 10)
                edges = {e for a in self.contents() for e in getattr(a.sticky_edges, name)}
                low = low if low in edges else math.floor(low / step + 1e-9) * step
                high = high if high in edges else math.ceil(high / step - 1e-9) * step
                setattr(self.dataLim, f"interval{name}", (low, high))
                self.autoscale(True, "x" if name == "x" else "y")

    def legend(self, *args: Any, **kwargs: Any) -> Legend:
        """Add a legend. Unless it is given a place, it goes beneath the axes and hides nothing."""
        if args or {"handles", "labels", "loc", "bbox_to_anchor", "title"} & kwargs.keys():
            self.legend_rows = 0
            return super().legend(*args, **kwargs)
        handles, labels = self.get_legend_handles_labels()
        key = (tuple(labels), tuple(map(_look, handles)), repr(kwargs))
        # As many columns as fit, judging by the lengths of the labels.
        widths = sorted((0.55 + 0.082 * len(label) for label in labels), reverse=True)
        fit = int(np.sum(np.cumsum(widths) <= self.bbox.width / self.figure.dpi + 0.55))
        columns = kwargs.pop("ncol", None) or kwargs.pop("ncols", None) or max(fit, 1)
        self.legend_rows = math.ceil(len(labels) / columns)
        kept_key, legend = self._kept_legend
        if legend is None or kept_key != key:
            drop = self.transAxes + ScaledTranslation(0, -BELOW_LABEL, self.figure.dpi_scale_trans)
            kwargs |= _BENEATH | {"bbox_transform": drop, "ncols": columns}
            legend = super().legend(handles, labels, **kwargs)
        self.legend_, self._kept_legend = legend, (key, legend)
        return legend


class _MinorLabels(LogFormatter):
    """Plain labels for the minor ticks that matplotlib would label on a short log axis."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) and f"{x:g}"


def _chosen_ticks(axis: Any) -> tuple[tuple[float, ...], tuple[str, ...]]:
    usual = axis.isDefault_majloc and axis.isDefault_majfmt and not axis.have_units()
    return ((), ()) if usual else _ticks(axis)  # the usual follow from the limits, and cost time


def _ticks(axis: Any) -> tuple[tuple[float, ...], tuple[str, ...]]:
    places = axis.get_majorticklocs()
    return tuple(places), tuple(map(str, axis.get_major_formatter().format_ticks(places)))


def _power_of_ten(value: float, _position: float) -> str:
    power = math.log10(value)
    if abs(power) <= 4 or abs(power - round(power)) > 1e-9:
        return f"{value:g}"
    return "10" + str(round(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _look(handle: Any) -> str:
    artist = handle.get_children()[0] if isinstance(handle, Container) else handle
    getters = (getattr(artist, f"get_{name}", None) for name in _LOOK)
    values = (get() for get in getters if get)
    return str([value[:1].tolist() if hasattr(value, "shape") else value for value in values])
