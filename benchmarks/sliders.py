"""Real JupyterLab in Chromium: slider to pixels, Restart and Run All, and the kernel's memory."""

import math
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import nbformat
import psutil
from playwright.sync_api import Locator, Page, expect

from lecturekit.course.refresh import KERNEL
from tests import lab

from . import peers
from .timing import LESSONS, Result

MOVE = Path(__file__).with_name("move.js").read_text(encoding="utf-8")


class Latency(NamedTuple):
    """The median milliseconds from a move until its picture has loaded, and has been painted."""

    loaded: float
    painted: float


def latency(slider: Locator) -> Latency:
    times = slider.evaluate(MOVE)
    return Latency(median(times["loaded"]), median(times["painted"] or [math.nan]))


def kernel_megabytes() -> float:
    children = psutil.Process().children(recursive=True)
    kernels = [child for child in children if "ipykernel_launcher" in child.cmdline()]
    return max(kernel.memory_info().rss for kernel in kernels) / 2**20


def restart_and_run_all(page: Page, explorers: int) -> float:
    start = time.perf_counter()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => {})")
    lab.command(page, "notebook:run-all-cells")
    page.wait_for_function(
        f"document.querySelectorAll('.lk-live .lk-picture').length == {explorers}"
    )
    return time.perf_counter() - start


def close(page: Page) -> None:
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.evaluate("jupyterapp.shell.currentWidget.context.model.dirty = false")


def time_cells(
    page: Page, folder: str, address: Callable[[str], str], *cells: str
) -> list[Latency]:
    """Return the latency of each cell's slowest slider.

    The cells get a kernel to themselves, since importing ipympl takes `interact` off inline plots.
    """
    name = f"{uuid.uuid4()}.ipynb"
    sources = [nbformat.v4.new_code_cell(cell.strip()) for cell in (peers.SET_UP, *cells)]
    notebook = nbformat.v4.new_notebook(cells=sources, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, Path(folder, name))
    lab.open_notebook(page, address(name))
    lab.command(page, "notebook:run-all-cells")
    outputs = page.locator(".jp-OutputArea:has(.widget-slider)")
    expect(outputs).to_have_count(len(cells))
    page.wait_for_timeout(2000)
    times = [max(map(latency, out.locator(".widget-slider").all())) for out in outputs.all()]
    close(page)
    return times


def measure() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.jupyterlab(folder) as address,
        lab.chromium(density=2) as page,
    ):
        timed, peer_times = partial(time_cells, page, folder, address), []
        for kind in peers.OWN:
            ours, peer = timed(f"lk.explorer(n=(1, 500))({kind})", f"under_interact({kind})")
            peer_times.append(peer)
            yield Result(f"Your own explorer, {kind}: interact", ours.loaded, peer.loaded, 4, 6)
            yield Result(f"(Your own explorer, {kind}, until painted)", ours.painted, peer.painted)
        interact = Latency(*map(median, zip(*peer_times, strict=True)))
        for name, model in peers.READY.items():
            call = f"lk.explore.{name}({model})"
            yield Result(f"{call}: interact", timed(call)[0].loaded, interact.loaded, goal=4)
        for name, cell in peers.OTHERS.items():
            yield Result(f"({name}: interact)", timed(cell)[0].loaded, interact.loaded)

        every = []
        for lesson in LESSONS:
            shutil.copy(lesson, folder)
            lab.open_notebook(page, address(lesson.name))
            seconds = restart_and_run_all(page, lesson.read_text("utf-8").count('"image/png"'))
            yield Result(f"Restart and Run All, {lesson.stem}: 10 s", seconds, 10, 1, 2, "s")
            page.wait_for_timeout(1500)
            for number, explorer in enumerate(
                page.locator(".lk-live:has(.widget-slider)").all(), 1
            ):
                for slider in explorer.locator(".widget-slider").all():
                    name = slider.locator(".widget-label").text_content()
                    every.append(latency(slider))
                    what = f"Slider {name}, explorer {number}, lesson {lesson.stem[:2]}"
                    yield Result(what, every[-1].loaded, interact.loaded, 3, 4)
            yield Result(f"Kernel of {lesson.stem}", kernel_megabytes(), 400, 1, unit="MB")
            close(page)
        loaded, painted = zip(*every, strict=True)
        yield Result(f"Median of all {len(every)} sliders", median(loaded), interact.loaded, 5, 6)
        yield Result("(Median slider, until painted)", median(painted), interact.painted)
        yield Result("(Slowest slider, until painted)", max(painted), interact.painted)
