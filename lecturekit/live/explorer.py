"""Explorers: controls, and a function that draws with ordinary matplotlib calls."""

import base64
import inspect
import io
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import IO, Any

import ipywidgets
import numpy as np

from ..display import rounded
from ..errors import ParameterError
from ..style import course_style, symbol
from .canvas import Canvas
from .controls import make_control
from .frame import Frame
from .screen import Screen
from .showing import Live

# ipywidgets gives a slider's handle no name for screen readers, and no Python option for one.
# This runs when the element loads, and copies each slider's visible label to its handle.
_NAME_HANDLES = (
    "<style onload=\"this.closest('.lk-live')?.querySelectorAll('.widget-slider').forEach(s => "
    "s.querySelector('[role=slider]')?.setAttribute('aria-label', s.firstChild.textContent))\">"
    "</style>"
)


class Explorer(Live):
    """A picture that follows its controls. Make one with `explorer`.

    Attributes
    ----------
    controls : dict of Control
        What each control can be set to.
    values : dict
        What each is set to now.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        controls: Mapping[str, Any],
        labels: Mapping[str, str] | None = None,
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
        self._canvas: Canvas | None = None
        self._menus: list[Any] = []
        self.frame()  # a mistake in the function is an error in the cell that defines it
        super().__init__()

    def frame(self, **values: Any) -> Frame:
        """Return the picture and numbers at the current settings, changed by any given here."""
        frame = self._frame(**values)
        _ = frame.image  # some mistakes, such as bad mathematics in a label, show only when drawn
        return frame

    def _frame(self, **values: Any) -> Frame:
        """Return a frame whose pixels are not yet drawn, since a live picture seldom needs them."""
        if unknown := values.keys() - self.controls.keys():
            raise ParameterError(
                f"No control is named {min(unknown)!r}; try {list(self.controls)}."
            )
        values = self.values | values
        menus = [values[key] for key, control in self.controls.items() if not control.slides]
        canvas, self._canvas = self._canvas, None  # one left half drawn by an error is not kept
        with course_style():
            # A menu may switch to quite another drawing, so it starts from new axes.
            if canvas is None or not canvas.board.reusable or menus != self._menus:
                canvas = Canvas(self._panels)
            result = self._draw(canvas, values)
        self._canvas, self._menus = canvas, menus
        numbers = {"": result} if isinstance(result, str) else result
        readout = numbers.items() if isinstance(numbers, Mapping) else ()
        return Frame(
            canvas,
            self.description,
            {self.controls[key].label: rounded(value, 6) for key, value in values.items()},
            {str(label): rounded(value) for label, value in readout},
        )

    def save(self, path: str | Path | IO[bytes], format: str | None = None) -> None:
        """Save the current picture for slides, as PDF or PNG according to the file's name."""
        with course_style():
            canvas = Canvas(self._panels)
            self._draw(canvas, self.values)
            canvas.board.savefig(path, format=format, dpi=300)

    def close(self) -> None:
        """Release the widgets and the kept images."""
        super().close()
        vars(self).pop("screen", None)
        self._canvas = None

    def _draw(self, canvas: Canvas, values: Mapping[str, Any]) -> Any:
        # The same random numbers at every setting make the picture morph and not jitter.
        extra = {"rng": np.random.default_rng(self.seed)} if self.random else {}
        return canvas.board.redraw(lambda *axes: self.function(*axes, **values, **extra))

    def _stored(self) -> dict[str, Any]:
        return self.frame().stored()

    def _build(self) -> list[ipywidgets.Widget]:
        self.inputs = {key: control.widget() for key, control in self.controls.items()}
        for key, widget in self.inputs.items():
            widget.value = self.values[key]
            widget.observe(self._update, "value")
        self.screen = Screen()
        self.screen.show(self._frame())
        self._links = ipywidgets.HTML()
        buttons = [_button("New sample", self._resample)] if self.random else []
        buttons.append(_button("Save picture", self._offer_files))
        above = [*self.inputs.values(), ipywidgets.HTML(_NAME_HANDLES, layout={"display": "none"})]
        return [
            ipywidgets.HBox(above).add_class("lk-controls"),
            self.screen.widget,
            ipywidgets.HBox([*buttons, self._links]).add_class("lk-controls"),
        ]

    def _update(self, _change: Any = None) -> None:
        self.values = {key: self.controls[key].snap(w.value) for key, w in self.inputs.items()}
        self._links.value = ""
        try:
            self.screen.show(self._frame())
        except Exception as error:
            # Jupyter sends an error in a callback to its log, where no reader looks.
            self.screen.show_error(error)
            raise

    def _resample(self) -> None:
        self.seed += 1
        self._update()

    def _offer_files(self) -> None:
        links = []
        for kind, media in (("pdf", "application/pdf"), ("png", "image/png")):
            file = io.BytesIO()
            self.save(file, kind)
            address = f"data:{media};base64,{base64.b64encode(file.getvalue()).decode('ascii')}"
            name = escape(f"{self.name}.{kind}")
            links.append(f'<a download="{name}" href="{address}">{name}</a>')
        self._links.value = " ".join(links)


def _button(text: str, action: Callable[[], None]) -> ipywidgets.Button:
    button = ipywidgets.Button(description=text)
    button.on_click(lambda _: action())
    return button


def explorer(
    *, labels: Mapping[str, str] | None = None, **controls: Any
) -> Callable[[Callable[..., Any]], Explorer]:
    """Turn a function that draws into an explorer, shown beneath its cell.

    The function takes one Axes for each panel, then the controls, whose defaults are where they
    start. If it takes ``rng``, it gets the same random numbers on every move, and the reader gets
    a "New sample" button. A dict that it returns is the read-out. Its docstring is the alt text.

    Parameters
    ----------
    labels : dict, optional
        What to call a control, where its name will not do.
    **controls
        ``(low, high)`` or ``(low, high, step)`` for a slider; a list of numbers for a slider with
        those stops; any other list for a menu; True or False for a check box.

    Examples
    --------
    >>> @explorer(n=(1, 500), theta=(0.01, 0.99))
    ... def spread(ax, n=20, theta=0.5):
    ...     "The standard error of a proportion against the sample size."
    ...     sizes = np.arange(1, 501)
    ...     ax.plot(sizes, np.sqrt(theta * (1 - theta) / sizes))
    ...     return {"standard error": (theta * (1 - theta) / n) ** 0.5}
    >>> spread.frame(n=100).readout
    {'standard error': '0.05'}
    """
    return lambda function: Explorer(function, controls, labels)


def figure(function: Callable[..., Any]) -> Explorer:
    """Turn a function that draws into a still picture: an explorer with no controls."""
    return Explorer(function, {})
