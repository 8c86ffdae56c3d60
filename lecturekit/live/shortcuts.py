"""Quick ways to trace the two things that come in dozens: ticks and bars."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from .outlines import Outlines

KEPT_TICKS = 2000


class _Stamp(NamedTuple):
    trace: str
    at: np.ndarray
    labels: tuple[list[Bbox], list[Bbox]]


class Ticks:
    """Traces each tick once, and slides that trace along its axis when the limits change."""

    def __init__(self, outlines: Outlines) -> None:
        self._outlines = outlines
        self._stamps: dict[Hashable, _Stamp] = {}

    def trace(self, axis: Any, look: Hashable) -> str:
        """Return an axis's trace. Its look is all that decides a tick's, other than the label."""
        if len(self._stamps) > KEPT_TICKS:
            self._stamps.clear()
        ticks = [tick for tick in axis._update_ticks() if tick.get_visible()]
        traces: list[str] = []
        labels: tuple[list[Bbox], list[Bbox]] = ([], [])
        for tick in ticks:
            mark, label = tick.tick1line, tick.label1
            at = mark.get_transform().transform(mark.get_xydata())[0]
            key = (look, label.get_text(), str(label.get_color()), mark.get_markersize())
            if key not in self._stamps:
                boxes = axis._get_ticklabel_bboxes([tick], self._outlines)
                self._stamps[key] = _Stamp(self._outlines.trace([tick]), at, boxes)
            stamp = self._stamps[key]
            x, y = at - stamp.at
            traces.append(f'<g transform="translate({x:.1f} {y:.1f})">{stamp.trace}</g>')
            for side, boxes in zip(labels, stamp.labels, strict=True):
                side.extend(box.translated(x, y) for box in boxes)

        # matplotlib places the axis's own label, from the ticks and boxes that are now in hand.
        axis._update_ticks, axis._get_ticklabel_bboxes = (lambda: ticks), (lambda *_: labels)
        for tick in ticks:
            tick.set_visible(False)
        try:
            return "".join(traces) + self._outlines.trace([axis])
        finally:
            del axis._update_ticks, axis._get_ticklabel_bboxes
            for tick in ticks:
                tick.set_visible(True)


def join_bars(artists: Iterable[Artist]) -> Iterator[Artist]:
    """Yield the artists, with each run of bars that look alike as one shape."""
    for look, run in groupby(artists, _bar_look):
        bars: list[Any] = list(run)
        if look is None or len(bars) < 4:
            yield from bars
            continue
        boxes = np.array([(*bar.xy, bar.get_width(), bar.get_height()) for bar in bars], float)
        x, y, width, height = boxes.T
        # Bars that overlap would not darken each other, as they should.
        apart = _in_a_row(x, width) or _in_a_row(y, height)
        if not (apart and np.isfinite(boxes).all()):
            yield from bars
            continue
        corners = boxes[:, None, :2] + boxes[:, None, 2:] * [(0, 0), (1, 0), (1, 1), (0, 1)]
        shape = PathPatch(Path.make_compound_path_from_polys(corners))
        shape.update_from(bars[0])
        yield shape


def _bar_look(bar: Artist) -> Hashable:
    """Return what decides how a plain, upright bar looks, or None for any other artist."""
    if type(bar) is not Rectangle or bar.angle or bar.axes is None:
        return None
    if bar.axes.xaxis.have_units() or bar.axes.yaxis.have_units():
        return None
    return (
        (bar.get_facecolor(), bar.get_edgecolor(), bar.get_linewidth(), bar.get_linestyle()),
        (bar.get_hatch(), bar.get_visible(), bar.get_clip_on(), id(bar.get_data_transform())),
    )


def _in_a_row(starts: np.ndarray, sizes: np.ndarray) -> bool:
    return bool(np.all(np.diff(starts) >= 0.999 * sizes[:-1]) and sizes.min() > 0)
