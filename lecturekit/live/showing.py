"""How a live object appears in a notebook, hears from the front end, and is released."""

import re
import threading
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython import get_ipython
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
FRONT = Path(__file__).with_name("front")
WAKE = "<p><i>Choose Run ▸ Run All Cells to bring this to life.</i></p>"
# A widget saved from an earlier kernel reopens as an error. The stored form before it hides that.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(.lk-stored) + * > "
    ".lm-Panel:not(:has(.lk-live)) { display: none }</style>"
)
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def bundle(entry: Path) -> str:
    """Return a JavaScript module, after those of the front end that it needs, as one text."""
    texts = [entry.read_text(encoding="utf-8")]
    for text in texts:  # grows as imports are found
        texts += [(FRONT / Path(name).name).read_text("utf-8") for name in _IMPORT.findall(text)]
    joined = "\n".join(dict.fromkeys(reversed(texts)))
    return re.sub(r"(?m)^export (?!default)", "", _IMPORT.sub("", joined))


class Widget(anywidget.AnyWidget):
    """The front end in a notebook. ``spec`` says what to show, and ``state`` where it stands."""

    _esm = bundle(FRONT / "notebook.js")
    _css = (FRONT / "live.css").read_text(encoding="utf-8")
    spec = traitlets.Dict().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)


class Live:
    """Something with a widget, shown once beneath the cell that makes it."""

    def __init__(self) -> None:
        self.shown = False
        if (shell := get_ipython()) or cells.collecting:
            cells.new.append(self)
        if shell:
            shell.events.register("pre_run_cell", cells.before)
            shell.events.register("post_run_cell", cells.after)

    def spec(self) -> dict[str, Any]:
        """Return what the front end needs to show this, in a notebook or on the web site."""
        return {"kind": type(self).__name__.lower()}

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    def _stored(self) -> dict[str, str]:
        """Return, by MIME type, what a reader with no kernel sees."""
        raise NotImplementedError

    @cached_property
    def widget(self) -> Widget:
        """The widget, built when first needed."""
        widget = Widget(spec=self.spec(), state=self._state())
        widget.on_msg(self._receive)
        return widget

    def _receive(self, widget: Widget, request: dict[str, Any], _buffers: Any) -> None:
        """Pass a request to the method ``_on_NAME``, and send back its reply, if it has one."""
        began = time.perf_counter()
        if reply := getattr(self, f"_on_{request['name']}")(*request["arguments"]):
            reply |= {"id": request["id"], "milliseconds": 1000 * (time.perf_counter() - began)}
            widget.send(reply, [reply.pop("bytes", b"")])

    def _ipython_display_(self) -> None:
        self.shown = True
        stored = self._stored()
        html = f'<div class="lk-stored">{stored["text/html"]}{_HIDE_DEAD_WIDGET}</div>'
        display(stored | {"text/html": html}, raw=True)
        view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view}, raw=True)

    def close(self) -> None:
        """Release the widget, which ipywidgets would keep for the life of the kernel."""
        cells.drawn.discard(self)
        if widget := vars(self).pop("widget", None):
            widget.layout.close()
            widget.close()


class Cells:
    """What the kernel's cells have made, and whether one of them is running."""

    def __init__(self) -> None:
        self.made: dict[str, list[Live]] = {}
        self.new: list[Live] = []
        self.drawn: set[Live] = set()
        self.running = False
        self.collecting = False  # whether a lesson is being run with no kernel
        # JupyterLab's requests arrive on a thread of their own, and matplotlib's settings are
        # global. So a frame is drawn under this lock, and never while a cell runs.
        self.lock = threading.RLock()

    def holding(self, kind: type) -> list[Any]:
        """Return the live objects of a kind that are still in the notebook."""
        return [x for made in (*self.made.values(), self.new) for x in made if isinstance(x, kind)]

    def before(self, _info: Any) -> None:
        """Wait for the frame that is being drawn, and hold back the rest."""
        with self.lock:
            self.running = True

    def after(self, result: Any) -> None:
        """Show what the cell made, in place of what it made last time."""
        cell = result and result.info.cell_id
        with self.lock:
            self.running = False
            for earlier in self.made.pop(cell, []) if cell else []:
                earlier.close()
            new, self.new = self.new, []
            self.made.setdefault(cell, []).extend(new)
            for live in new:
                if not live.shown:
                    display(live)
            while self.drawn:  # the cell may have changed the data that their frames show
                self.drawn.pop().widget.send({"forget": True})


cells = Cells()
