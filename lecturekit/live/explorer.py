"""Explorers: controls, and a function that draws with ordinary matplotlib calls."""

import inspect
import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from matplotlib.transforms import Bbox

from ..display import rounded
from ..errors import ParameterError
from ..style import course_style, symbol
from .canvas import Canvas
from .controls import make_control
from .dragging import handles
from .frame import Frame
from .showing import WAKE, Live, cells


class Explorer(Live):
    """A picture that follows its controls. Make one with `explorer`.

    ``controls`` holds what each control can be set to, and ``values`` what each is set to now.
    ``settings`` holds the value of every control at each named setting.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        controls: Mapping[str, Any],
        labels: Mapping[str, str] | None = None,
        settings: Mapping[str, Mapping[str, Any]] | None = None,
        play: str | Mapping[str, float] | None = None,
    ) -> None:
        labels = labels or {}
        parameters = inspect.signature(function).parameters
        self.function = function
        self.name = getattr(function, "__name__", "explorer")
        self.description = " ".join((function.__doc__ or symbol(self.name)).split())
        self.random = "rng" in parameters
        takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        defaults = {key: p.default for key, p in parameters.items() if p.default is not p.empty}
        for key in (*controls, *labels):
            if key not in controls or not (key in parameters or takes_any):
                raise ParameterError(
                    f"{key!r} should be both a control and a parameter of {self.name}. "
                    f"Its controls are {list(controls)} and its parameters {list(parameters)}."
                )
        self.controls = {
            key: make_control(key, labels.get(key, symbol(key)), spec, defaults.get(key))
            for key, spec in controls.items()
        }
        self._panels = sum(
            p.kind is not p.VAR_KEYWORD and key not in (*controls, *defaults, "rng")
            for key, p in parameters.items()
        )
        if not 1 <= self._panels <= 3:
            raise ParameterError(
                f"{self.name} should start with one parameter for each panel, from 1 to 3, as in "
                f"def {self.name}(ax, ...). It has {self._panels} with no default and no control."
            )
        self.values = {key: control.default for key, control in self.controls.items()}
        self.seed = 1
        self.settings = {name: self._with(values) for name, values in (settings or {}).items()}
        self.named = {name: self._point(values, 1) for name, values in self.settings.items()}
        self.play = {play: 0.5} if isinstance(play, str) else dict(play or {})
        for key, seconds in self.play.items():
            if not (key in self.controls and self.controls[key].slides and seconds > 0):
                raise ParameterError(f"play = {play!r} should name a slider, and a time above 0.")
        self._canvas: Canvas | None = None
        self._menus: list[Any] = []
        try:
            self.frame()  # a mistake in the function is an error in the cell that defines it
        except NameError as error:
            error.add_note("If an earlier cell defines it, choose Run ▸ Run All Cells.")
            raise
        super().__init__()

    def _with(self, values: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := values.keys() - self.controls.keys():
            raise ParameterError(f"No control is named {min(unknown)!r}; try {[*self.controls]}.")
        return {**self.values, **values}

    def _point(self, values: Mapping[str, Any], seed: int) -> list[int]:
        """Return a setting in the front end's form: each control's position, then the sample's."""
        return [*(c.position(values[key]) for key, c in self.controls.items()), seed - 1]

    def at(self, point: Sequence[int]) -> tuple[dict[str, Any], int]:
        """Return the values and the seed at a point."""
        pairs = zip(self.controls.items(), point[:-1], strict=True)
        return {key: control.values[k] for (key, control), k in pairs}, point[-1] + 1

    def frame(self, **values: Any) -> Frame:
        """Return the picture and numbers at the current settings, changed by any given here."""
        return self.draw(self._with(values), self.seed)

    def draw(self, values: Mapping[str, Any], seed: int) -> Frame:
        """Return the picture and numbers, given the value of every control and the seed."""
        menus = [values[key] for key, control in self.controls.items() if not control.slides]
        canvas, self._canvas = self._canvas, None  # one left half drawn by an error is not kept
        # The same random numbers at every setting make the picture morph and not jitter.
        extra = {"rng": np.random.default_rng(seed)} if self.random else {}
        with course_style():
            # A menu may switch to quite another drawing, so it starts from new axes.
            if canvas is None or not canvas.reusable or menus != self._menus:
                canvas = Canvas(self._panels)
            result, image = canvas.redraw(lambda *axes: self.function(*axes, **values, **extra))
        self._canvas, self._menus = canvas, menus
        numbers = {"": result} if isinstance(result, str) else result
        readout = numbers.items() if isinstance(numbers, Mapping) else ()
        shown = {str(label): rounded(value) for label, value in readout}
        words = ", ".join(f"{c.label} = {rounded(values[k], 6)}" for k, c in self.controls.items())
        points = handles(canvas, self.controls, values)
        return Frame(image, [*canvas.panels], self.description, words, shown, points)

    def save(self, path: str | Path | IO[bytes], format: str | None = None) -> None:
        """Save the picture, with its settings beneath it, as PDF or PNG by the file's name."""
        settings = self.frame().settings + f" (sample {self.seed})" * self.random
        assert self._canvas
        canvas, self._canvas = self._canvas, None  # the caption must not outlast this
        lines, (width, height) = textwrap.wrap(settings, 100), canvas.get_size_inches()
        with course_style():
            canvas.text(0.5, 0, "\n".join(lines), ha="center", va="top", parse_math=False)
            page = Bbox.from_extents(0, -0.22 * len(lines), width, height)
            canvas.savefig(path, format=format, dpi=300, bbox_inches=page)

    def close(self) -> None:
        """Release the widget and the kept images."""
        super().close()
        self._canvas = None

    def spec(self) -> dict[str, Any]:
        """Return the controls and the buttons."""
        controls = [c.spec() | {"pace": self.play.get(key)} for key, c in self.controls.items()]
        buttons = {"named": list(self.named.items()), "random": self.random}
        return {"kind": "explorer", "name": self.name, "controls": controls} | buttons

    def _state(self) -> dict[str, Any]:
        return {"point": self._point(self.values, self.seed), "frame": self.frame().live()}

    def _stored(self) -> dict[str, str]:
        stored = self.frame().stored()
        return stored | {"text/html": stored["text/html"] + WAKE * bool(self.controls)}

    def _on_move(self, point: list[int]) -> None:
        self.values, self.seed = self.at(point)
        self.widget.state = {"point": point}  # for a page that is reloaded

    def _on_draw(self, point: list[int], format: str | None = None) -> dict[str, Any] | None:
        """Return the frame at a point or, given a format, a file of it to save."""
        with cells.lock:
            cells.drawn.add(self)
            if cells.running:
                return None  # the front end asks again when the cell has finished
            try:
                if not format:
                    return self.draw(*self.at(point)).live()
                self._on_move(point)
                self.save(file := io.BytesIO(), format)
                return {"bytes": file.getvalue()}
            except Exception as error:
                return {"error": f"No picture here. {type(error).__name__}: {error}"}


def explorer(
    *,
    labels: Mapping[str, str] | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    play: str | Mapping[str, float] | None = None,
    **controls: Any,
) -> Callable[[Callable[..., Any]], Explorer]:
    """Turn a function that draws into an explorer, shown beneath its cell.

    The function takes one Axes for each panel, then the controls, whose defaults are where they
    start. If it takes ``rng``, it gets the same random numbers on every move, and the reader gets
    a "New sample" button. A dict that it returns is the read-out. Its docstring is the alt text.

    A control is ``(low, high)``, ``(low, high, step)`` or a list of numbers for a slider, any other
    list for a menu, or True or False for a check box. ``labels`` renames controls. ``settings``
    makes buttons, as in ``{"Large n": {"n": 200}}``. ``play`` names a slider that gets buttons to
    play and step, or maps it to the seconds at each stop.
    """
    return lambda function: Explorer(function, controls, labels, settings, play)


def figure(function: Callable[..., Any]) -> Explorer:
    """Turn a function that draws into a still picture: an explorer with no controls."""
    return Explorer(function, {})
