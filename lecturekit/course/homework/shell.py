"""Inside the sandbox: IPython without a Jupyter kernel, which runs cells and says what they did."""

import base64
import io
import resource
import signal
import sys
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .limits import MEMORY, PICTURE_BYTES, PICTURES, TEXT


class OutOfTime(BaseException):
    """The cell has run too long. A student's `except Exception` does not catch it."""


class Output(io.TextIOBase):
    """The beginning of what a cell prints and draws."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text, self.value = "", ""
        self.pictures: list[str] = []

    def write(self, text: str) -> int:
        self.text += text[: TEXT - len(self.text)]
        return len(text)

    def show(self, data: dict[str, Any]) -> None:
        picture = data.get("image/png")
        if isinstance(picture, bytes):
            picture = base64.b64encode(picture).decode()
        if picture and len(picture) <= PICTURE_BYTES and len(self.pictures) < PICTURES:
            self.pictures.append(picture)
        else:
            self.write(f"{data.get('text/plain', '')}\n")


class Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        Shell.instance().output.show(data)


class Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        output = Shell.instance().output
        output.show(format_dict)
        output.value = format_dict.get("text/plain", "")[:100]


class Shell(InteractiveShell):
    """A shell with no terminal, no event loop and no history."""

    output = Output()

    def enable_gui(self, gui: Any = None) -> None:
        """Let `%matplotlib` succeed."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """Draw inline whichever backend is asked for."""
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        """Carry on after `exit()`."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Format no traceback, which is slow. The reply names the error."""

    showsyntaxerror = showindentationerror = showtraceback

    def _tee(self, channel: str) -> Any:
        """Keep no second, unbounded copy of what is printed."""
        return nullcontext()

    def answer(self, source: str, seconds: float) -> dict[str, Any]:
        """Run a cell, with no limit of time if `seconds` is 0."""
        self.output = output = Output()
        stream: Any = output
        error: BaseException | None
        try:
            with redirect_stdout(stream), redirect_stderr(stream):
                signal.signal(signal.SIGALRM, _stop)
                signal.setitimer(signal.ITIMER_REAL, seconds)
                try:
                    result = self.run_cell(source)
                finally:
                    signal.setitimer(signal.ITIMER_REAL, 0)
            error = result.error_before_exec or result.error_in_exec
        except OutOfTime as late:
            error = late
        stop = "time" if isinstance(error, OutOfTime) else ""
        if isinstance(error, MemoryError) or (stop and _peak_memory() > MEMORY / 2):
            stop = "memory"
        return {
            "text": output.text,
            "pictures": output.pictures,
            "value": output.value,
            "error": "" if error is None else f"{type(error).__name__}: {error}"[:1000],
            "stop": stop,
        }


def _stop(*_: object) -> None:
    raise OutOfTime


def _peak_memory() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def warm_shell() -> Shell:
    """Return an empty shell, with the slow imports and the first picture already paid for."""
    shell = Shell.instance(
        config=Config(HistoryManager={"enabled": False}),
        display_pub_class=Publisher,
        displayhook_class=Hook,
        cache_size=0,
    )
    warm_up = [
        "import numpy.testing, pandas, scipy.optimize, scipy.stats, matplotlib.pyplot as plt",
        "get_ipython().display_formatter.active_types = ['text/plain', 'image/png']",
        "%matplotlib inline",
        "plt.plot([0, 1]); plt.title(r'$\\theta$'); plt.show()",
        "import lecturekit as lk; [getattr(lk, name) for name in lk.__all__]",
    ]
    for source in warm_up:
        shell.answer(source, 0)
    shell.reset(new_session=False)
    return shell
