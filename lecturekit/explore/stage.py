"""Sliders and axis limits that suit a model, whatever its parameters and their units."""

import math
import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..errors import ParameterError
from ..live.controls import log_steps
from ..live.explorer import Explorer
from ..models.model import Model, require_model
from ..plots.likelihoods import parameter_of
from ..plots.marks import Span
from ..style import ceiling, symbol

Readout = dict[str, Any]


class Stage:
    """One parameter of a model, made ready to be moved, from the options of a ready explorer.

    `known` is the model with every other parameter held at its `start`. `slider` is (low, high,
    step), `axis` holds that range and most estimates, and `sizes` are the stops for n.
    """

    def __init__(
        self,
        model: Model,
        *,
        theta: Any = None,
        name: str | None = None,
        over: Span | None = None,
        n: tuple[int, int] = (1, 200),
        settings: Mapping[str, Mapping[str, Any]] | None = None,
        simulated: bool = True,
    ) -> None:
        self.model, self.settings, self.simulated = require_model(model), settings, simulated
        self.name = name = parameter_of(model, name)
        point = model.checked(model.example if theta is None else theta, single=True)
        self.start = dict(zip(model.free, model.pick(point).tolist(), strict=True))
        others = {k: v for k, v in self.start.items() if k != name}
        self.known, self.letter = model.fix(**others), symbol(name)
        self.held: Readout = {f"{symbol(k)} held at": value for k, value in others.items()}
        self.label = f"truth {self.letter}*" if simulated else f"chosen {self.letter}"
        (low, high), centre = self.known.bounds(name), self.start[name]
        if over is None:
            reach = ceiling(_spread(self.known, centre))
            over = (max(centre - reach, low), min(centre + reach, high))
        else:
            self.known.checked(over)  # names an end that lies outside the parameter space
            reach = (over[1] - over[0]) / 2
            centre = centre if over[0] <= centre <= over[1] else over[0] + reach
        if not (over[0] < over[1] and 1 <= n[0] <= n[1]):
            raise ParameterError(
                f"over = {over} needs low < high, and n = {n} needs 1 ≤ low ≤ high."
            )
        step = ceiling((over[1] - over[0]) / 100)
        places = range(math.floor(over[0] / step), math.ceil(over[1] / step) + 1)
        # At the edge of the parameter space every sample is the same, so the slider stops short.
        stops = [stop for k in places if low < (stop := float(f"{k * step:.12g}")) < high]
        self.start[name] = min(stops, key=lambda stop: abs(stop - centre))
        self.slider, spare = (stops[0], stops[-1], step), (1.5 if n[0] < n[1] else 0.1) * reach
        axis = np.clip([over[0] - spare, over[1] + spare], low, high)
        self.axis: Span = tuple(axis + 0.03 * np.ptp(axis) * np.array([-1, 1]))
        least = max(n[0], model.smallest_n)
        self.sizes = log_steps(least, n[1]) if least < n[1] else [n[1]]

    def truth(self, theta: float) -> dict[str, float]:
        """Return all the free parameters, with the moving one at θ."""
        return self.start | {self.name: theta}

    def explorer(
        self, draw: Callable, labels: Any = None, defaults: Any = None, **controls: Any
    ) -> Explorer:
        """Return the explorer of a function: sliders for n and θ, then its own controls."""
        sizes = self.sizes if len(self.sizes) > 1 else None
        controls = {
            k: v
            for k, v in ({"n": sizes, "theta": self.slider} | controls).items()
            if v is not None
        }
        usual_n = min(self.sizes, key=lambda n: abs(n - 20)) if self.simulated else self.sizes[-1]
        function = partial(
            draw, **{"n": usual_n, "theta": self.start[self.name]} | (defaults or {})
        )
        vars(function).update(__name__=draw.__name__, __doc__=f"{self.model}. {draw.__doc__}")
        labels = {
            k: v for k, v in ({"theta": self.label} | (labels or {})).items() if k in controls
        }
        play = "steps" if "steps" in controls else None
        explorer = Explorer(function, controls, labels, self.settings, play)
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
    information = known.information(centre) if known.regular else math.nan
    if not known.axes:
        information = known.observed_information(known.sample(centre, 100, 0), centre) / 100
    if 0 < information < math.inf:
        return information**-0.5
    return abs(centre) if math.isfinite(known.bounds(known.free[0])[0]) and centre else 0.5
