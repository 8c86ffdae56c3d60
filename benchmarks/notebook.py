"""Real JupyterLab in Chromium, reached through a relay that can make it seem far away."""

import asyncio
import math
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import Locator, expect

from tests import lab

UNDER_INTERACT = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
%matplotlib inline
%config InlineBackend.figure_format = "retina"

def under_interact(explorer):
    name, control = next((k, c) for k, c in explorer.controls.items() if c.slides)
    last, panels = len(control.values) - 1, len(explorer.frame().axes)

    @ipywidgets.interact(stop=(0, last))
    def picture(stop=min(control.position(control.default), last - 1)):
        _, axes = plt.subplots(1, panels, figsize=(8.5, 3.75), dpi=96, squeeze=False)
        random = {"rng": np.random.default_rng(1)} if explorer.random else {}
        explorer.function(*axes[0], **explorer.values | {name: control.values[stop]}, **random)
        plt.show()
"""


class Relay:
    """Passes bytes to and from a port on 127.0.0.1, each way after half of ``round_trip``."""

    def __init__(self, target: int) -> None:
        self.target, self.port, self.round_trip = target, lab.free_port(), 0.0
        threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True).start()

    async def _serve(self) -> None:
        await (await asyncio.start_server(self._connect, "127.0.0.1", self.port)).serve_forever()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))

    async def _pass(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop, due = asyncio.get_running_loop(), 0.0
        while data := await reader.read(2**20):
            due = max(due + 1e-6, loop.time() + self.round_trip / 2)  # which keeps the order
            loop.call_at(due, writer.write, data)
        loop.call_at(due + 1e-6, writer.close)


class Session:
    """One browser page, in which notebooks are run and timed."""

    def __init__(self, page, folder: str, address) -> None:
        self.page, self.folder, self.address = page, Path(folder), address
        self.relay = Relay(urlsplit(address("")).port)
        page.add_init_script(path=Path(__file__).with_name("move.js"))

    def run(self, name: str, notebook) -> float:
        """Open a notebook, and return the seconds that Restart and Run All takes."""
        self.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
        nbformat.write(notebook, self.folder / name)
        address = self.address(name).replace(f":{self.relay.target}/", f":{self.relay.port}/")
        lab.open_notebook(self.page, address)
        start = time.perf_counter()
        restart = "jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => {})"
        self.page.evaluate(restart)
        lab.command(self.page, "notebook:run-all-cells")
        self.page.wait_for_function(
            "document.querySelectorAll('.lk-live').length"
            " >= document.querySelectorAll('.lk-stored').length"
        )
        return time.perf_counter() - start

    def add_interact(self, explorer: str) -> Locator:
        """Show an explorer's function under `interact`, in a new last cell."""
        outputs = self.page.locator(".jp-OutputArea:has(.widget-slider):has(img)")
        before = outputs.count()
        self.page.evaluate(
            """source => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({ cell_type: "code", source });
                notebook.deselectAll();
                notebook.activeCellIndex = notebook.widgets.length - 1;
            }""",
            f"{UNDER_INTERACT}\nunder_interact({explorer})",
        )
        lab.command(self.page, "notebook:run-cell")
        expect(outputs).to_have_count(before + 1)
        return outputs.last

    def interact(self, output: Locator, round_trip: float = 0) -> float:
        """Return the median milliseconds of a move under `interact`."""
        return _median(self._evaluate(output, "output => timeInteract(output)", round_trip))

    def slider(self, control: Locator, round_trip: float = 0) -> tuple[float, float]:
        """Return the median milliseconds of a step and, on loopback, of a jump, if one is far."""
        script = f"control => timeSlider(control, {int(not round_trip)})"
        times = self._evaluate(control, script, round_trip)
        return _median(times["steps"]), _median(times["jumps"])

    def _evaluate(self, element: Locator, script: str, round_trip: float):
        self.relay.round_trip = round_trip
        try:
            return element.evaluate(script)
        finally:
            self.relay.round_trip = 0


def _median(times: list[float]) -> float:
    """Return the median, in which a picture that was never painted counts as endless."""
    return median(t if t > 0 else math.inf for t in times) if times else math.nan


@contextmanager
def session() -> Iterator[Session]:
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.jupyterlab(folder) as address,
        lab.chromium(density=2) as page,
    ):
        page.on("dialog", lambda dialog: dialog.accept())
        yield Session(page, folder, address)
