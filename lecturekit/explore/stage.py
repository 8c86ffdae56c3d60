"""Sliders and axis limits that suit a model, whatever its parameters and their units."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..errors import ParameterError
from ..live.controls import log_steps
from ..live.explorer import Explorer
from ..models.base import Model, require_model
from ..plots.likelihoods import parameter_of
from ..plots.marks import Span
from ..style import ceiling, symbol

Readout = dict[str, Any]


@dataclass(frozen=True)
class Stage:
    """One parameter of a model, made ready to be moved.

    Attributes
    ----------
    model, known
        The model as given, and with every other parameter held at its starting value.
    start : dict
        Where each free parameter starts.
    slider : (low, high, step)
    axis : (low, high)
        Limits that hold the slider's range and most estimates.
    sizes : list
        The stops of the slider for n.
    """

    model: Model
    known: Model
    name: str
    start: dict[str, float]
    slider: tuple[float, float, float]
    axis: Span
    sizes: list[int]
    simulated: bool
    settings: dict[str, dict[str, Any]] | None

    @classmethod
    def of(
        cls,
        model: Model,
        *,
        theta: Any = None,
        name: str | None = None,
        over: Span | None = None,
        n: tuple[int, int] = (1, 200),
        simulated: bool = True,
        settings: dict[str, dict[str, Any]] | None = None,
    ) -> "Stage":
        """Return the stage for a model, from the options that every ready explorer takes."""
        require_model(model)._require_free()
        name = parameter_of(model, name)
        point = model._one_point(model.example if theta is None else theta)
        start = {
            k: float(v) for k, v in zip(model.parameters, point, strict=True) if k in model.free
        }
        known = model.fix(**{k: v for k, v in start.items() if k != name})
        (low, high), centre = known.bounds(name), start[name]
        if over is not None:
            known._point(over)  # names an end that lies outside the parameter space
            if not over[0] < over[1]:
                raise ParameterError(f"over = {over} should be (low, high), with low < high.")
            reach = (over[1] - over[0]) / 2
            centre = centre if over[0] <= centre <= over[1] else over[0] + reach
        else:
            reach = ceiling(_spread(known, centre))
            over = (max(centre - reach, low), min(centre + reach, high))
        step = ceiling((over[1] - over[0]) / 100)
        stops = step * np.arange(math.floor(over[0] / step), math.ceil(over[1] / step) + 1)
        stops = np.array([float(f"{stop:.12g}") for stop in stops])
        # At the edge of the parameter space every sample is the same, so the slider stops short.
        stops = stops[(low < stops) & (stops < high)]
        start[name] = float(stops[np.argmin(abs(stops - centre))])
        slider = (float(stops[0]), float(stops[-1]), step)
        axis = (max(over[0] - 1.5 * reach, low), min(over[1] + 1.5 * reach, high))
        pad = 0.03 * (axis[1] - axis[0])
        if n[0] < 1:
            raise ParameterError(f"n = {n} should be (low, high), with 1 ≤ low < high.")
        sizes = log_steps(max(n[0], model.smallest_n), n[1])
        axis = (axis[0] - pad, axis[1] + pad)
        return cls(model, known, name, start, slider, axis, sizes, simulated, settings)

    @property
    def letter(self) -> str:
        """The parameter's symbol."""
        return symbol(self.name)

    @property
    def held(self) -> Readout:
        """The parameters that `known` treats as known, for a read-out."""
        return {f"{symbol(k)} held at": v for k, v in self.start.items() if k != self.name}

    def truth(self, theta: float) -> dict[str, float]:
        """Return all the free parameters, with the moving one at θ."""
        return self.start | {self.name: theta}

    @property
    def label(self) -> str:
        """What the parameter's slider sets."""
        return f"truth {self.letter}*" if self.simulated else f"chosen {self.letter}"

    def explorer(
        self,
        draw: Callable[..., Readout],
        labels: dict[str, str] | None = None,
        defaults: dict[str, Any] | None = None,
        **controls: Any,
    ) -> Explorer:
        """Return the explorer of a function: sliders for n and θ, then its own controls."""
        controls = {"n": self.sizes, "theta": self.slider} | controls
        controls = {key: spec for key, spec in controls.items() if spec is not None}
        usual_n = min(self.sizes, key=lambda n: abs(n - 20)) if self.simulated else self.sizes[-1]
        bound = {"n": usual_n, "theta": self.start[self.name]} | (defaults or {})
        function = partial(draw, **bound)
        vars(function).update(__name__=draw.__name__, __doc__=f"{self.model}. {draw.__doc__}")
        labels = {"theta": self.label} | (labels or {})
        labels = {key: labels[key] for key in labels.keys() & controls}
        explorer = Explorer(function, controls, labels, self.settings)
        explorer.random = self.simulated  # real data cannot be drawn again
        return explorer


def say(sentence: str, first: Axes, *others: Axes) -> Readout:
    """Write in the panels why there is nothing to draw."""
    for ax in (first, *others):
        words = textwrap.fill(sentence if ax is first else "Nothing to draw.", 38)
        ax.text(0.5, 0.5, words, ha="center", va="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
    return {"": sentence}


def _spread(known: Model, centre: float) -> float:
    """Return about how far an estimate from one observation strays from the truth."""
    if known.regular and 0 < (information := known.information(centre)) < math.inf:
        return information**-0.5
    return abs(centre) if math.isfinite(known.bounds(known.free[0])[0]) and centre else 0.5
