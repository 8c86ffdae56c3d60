"""Points that the reader drags, and where they lie in the finished picture."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..errors import ParameterError
from .canvas import Canvas
from .controls import Control


def draggable(
    ax: Axes, at: tuple[float, float], *, x: str = "", y: str = "", scale: float = 1
) -> None:
    """Let the reader drag the point ``at`` of an explorer's panel, and so move its sliders.

    ``x`` and ``y`` name the sliders that a drag along each axis moves. The point should move by
    ``scale``, in the axis's units, for each unit of the slider.
    """
    if not (x or y) or not scale:
        raise ParameterError("draggable needs a slider as x= or y=, and a scale other than 0.")
    if isinstance(ax.figure, Canvas):
        ax.figure.points.append((ax, at, {"x": x, "y": y}, scale))


def handles(
    canvas: Canvas, controls: Mapping[str, Control], values: Mapping[str, Any]
) -> list[Any]:
    """Return each point's place, as shares of the picture, and its sliders' values along it."""
    found = []
    for ax, at, sliders, scale in canvas.points:
        to_picture = ax.transAxes + canvas.transFigure.inverted()
        to_data = ax.transAxes + ax.transData.inverted()
        # A point that lies outside the panel is held at its edge, where it can still be taken.
        inside = np.nan_to_num(to_data.inverted().transform(at)).clip(0, 1)
        handle = {"at": to_picture.transform(inside).round(4).tolist(), "moves": []}
        linear = ax.get_xscale() == ax.get_yscale() == "linear"
        diagonal = np.linspace((0, 0), (1, 1), 2 if linear else 41)
        for axis, name in enumerate(sliders.values()):
            if not name:
                continue
            if name not in controls or not controls[name].slides:
                raise ParameterError(f"draggable names {name!r}, which is not a slider.")
            along = values[name] + (to_data.transform(diagonal)[:, axis] - at[axis]) / scale
            places = to_picture.transform(diagonal)[:, axis].round(4).tolist()
            move = {"control": list(controls).index(name), "axis": axis, "places": places}
            handle["moves"].append(move | {"values": np.nan_to_num(along).tolist()})
        found.append(handle)
    return found
