"""Sliders, menus and check boxes: the values that each can take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

from ..display import rounded
from ..errors import ParameterError
from ..style import ceiling

MOST_STOPS = 100_000


def log_steps(low: int, high: int) -> list[int]:
    """Return round whole numbers from low to high, about ten to a decade: a slider for n.

    >>> log_steps(5, 100)
    [5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100]
    """
    if not 1 <= low < high:
        raise ParameterError(f"log_steps needs 1 ≤ low < high, not low = {low}, high = {high}.")
    marks = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
    steps = [*range(1, 10), *(m * 10**k for k in range(len(str(high))) for m in marks)]
    return [low, *(step for step in steps if low < step < high), high]


@dataclass(frozen=True)
class Control:
    """One control: the values it can take, in order, and the one it starts at."""

    label: str
    kind: Literal["slider", "menu", "checkbox"]
    values: Sequence[Any]
    default: Any

    @property
    def slides(self) -> bool:
        """Whether the control is a slider."""
        return self.kind == "slider"

    def position(self, value: Any) -> int:
        """Return the place of a value among the control's own."""
        if value not in self.values:
            raise ParameterError(f"The control {self.label} has no stop at {value!r}.")
        return self.values.index(value)

    def spec(self) -> dict[str, Any]:
        """Return the control for the front end. A range may be far too long to list."""
        spec = {"label": self.label, "kind": self.kind, "count": len(self.values)}
        if isinstance(self.values, range):
            return spec | {"low": self.values.start, "step": self.values.step}
        return spec | {"stops": [rounded(value, 6) for value in self.values]}


def make_control(name: str, label: str, spec: Any, default: Any = None) -> Control:
    """Return the control for ``(low, high)``, ``(low, high, step)``, a list or a bool."""
    if isinstance(spec, bool):
        return Control(label, "checkbox", (False, True), spec if default is None else default)
    numeric = hasattr(spec, "__len__") and all(isinstance(value, Real) for value in spec)
    if isinstance(spec, tuple) and numeric and len(spec) in (2, 3):
        stops = _range(name, default, *spec)
        if default is not None and default not in stops:
            # It becomes a stop, in place of any that only rounding sets apart from it.
            stops = sorted([default, *(x for x in stops if not math.isclose(x, default))])
        default = stops[len(stops) // 2] if default is None else default
        return Control(label, "slider", stops, default)
    if isinstance(spec, str) or not hasattr(spec, "__len__") or len(spec) == 0:
        raise ParameterError(
            f"The control {name} = {spec!r} should be (low, high), (low, high, step), "
            "a list of values, or True or False."
        )
    values = list(spec)
    default = values[0] if default is None else default
    if default not in values:
        raise ParameterError(f"The default {name} = {default!r} should be one of {values}.")
    return Control(label, "slider" if numeric else "menu", values, default)


def _range(name: str, default: Any, low: Any, high: Any, step: Any = None) -> Sequence[Any]:
    if not (low < high and math.isfinite(high - low) and (step is None or 0 < step <= high - low)):
        raise ParameterError(
            f"The slider {name} runs from {low} to {high} in steps of {step or 'any size'}; "
            "it needs finite ends with low < high, and a positive step that fits between them."
        )
    if default is not None and not low <= default <= high:
        raise ParameterError(f"The default {name} = {default} should lie from {low} to {high}.")
    if all(isinstance(value, Integral | None) for value in (low, high, step, default)):
        return range(low, high + 1, step or 1)
    step = step or ceiling((high - low) / 150)
    if (count := math.floor((high - low) / step + 1e-9) + 1) > MOST_STOPS:
        raise ParameterError(f"The slider {name} has {count:,} stops; the limit is {MOST_STOPS:,}.")
    # Rounding well below the step keeps 0.1 + 0.2 at 0.3, and a slider through zero at zero.
    return [round(float(low + k * step), 8 - math.floor(math.log10(step))) for k in range(count)]
