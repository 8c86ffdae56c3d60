"""Every slider of the lessons against `interact`, Restart and Run All, and the kernel's memory."""

import math
import sys
from collections.abc import Iterator, Sequence
from statistics import median

import nbformat
import psutil

from .notebook import session
from .timing import LESSONS, Result

FAR = 0.1  # seconds for a round trip, as to a hub
FIRST_EXPLORER = (
    "next(e for e in list(globals().values()) if isinstance(e, lk.Explorer)"
    " and any(control.slides for control in e.controls.values()))"
)


def kernel_megabytes() -> float:
    children = psutil.Process().children(recursive=True)
    kernels = [child for child in children if "ipykernel_launcher" in child.cmdline()]
    return max(kernel.memory_info().rss for kernel in kernels) / 2**20


def measure(starts: Sequence[str] = ("",)) -> Iterator[Result]:
    steps, far_steps, jumps, peer, far_peer = {}, {}, {}, [], []
    with session() as notebook:
        for lesson in (path for path in LESSONS if path.name.startswith(tuple(starts))):
            seconds = notebook.run(lesson.name, nbformat.read(lesson, 4))
            yield Result(f"Restart and Run All, {lesson.stem}: 10 s", seconds, 10, 1, 2, "s")
            for number, explorer in enumerate(notebook.page.locator(".lk-live:has(img)").all(), 1):
                for control in explorer.locator(".lk-slider").all():
                    name = control.locator(".lk-name").text_content()
                    key = f"lesson {lesson.stem[:2]}, picture {number}, {name}"
                    steps[key], jumps[key] = notebook.slider(control)
                    far_steps[key], _ = notebook.slider(control, FAR)
                    times = (
                        f"step {steps[key]:.0f}, far {far_steps[key]:.0f}, jump {jumps[key]:.0f}"
                    )
                    print(f"{key}: {times} ms", file=sys.stderr, flush=True)
            yield Result(f"Kernel of {lesson.stem}", kernel_megabytes(), 400, 1, unit="MB")
            output = notebook.add_interact(FIRST_EXPLORER)
            peer.append(notebook.interact(output))
            far_peer.append(notebook.interact(output, FAR))

    for what, times, theirs, must in (
        ("Step, loopback", steps, peer, 10),
        ("Step, 100 ms away", far_steps, far_peer, 12),
    ):
        yield Result(
            f"{what}: median of {len(times)}", median(times.values()), median(theirs), must
        )
        slowest = max(times, key=times.get)
        yield Result(f"{what}: slowest, {slowest}", times[slowest], median(theirs), 6)
    far = [time for time in jumps.values() if not math.isnan(time)]
    yield Result(f"Jump, loopback: median of {len(far)}", median(far), median(peer), 3.5)
