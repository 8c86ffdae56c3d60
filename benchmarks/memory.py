"""Peak memory of long simulations, and growth over many slider moves and reruns of a cell."""

import subprocess
import sys
from collections.abc import Iterator

from .timing import Result

# Not getrusage, whose peak includes that of the process which started this one.
PEAK = """
import lecturekit as lk
lk.simulate({})
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""

GROWTH = """
import gc, psutil, lecturekit as lk
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell = InteractiveShell.instance()
CELL = "import lecturekit as lk; e = lk.explore.sampling(lk.Poisson(), n=(1, 10000))"

def rerun(_):
    with capture_output():
        shell.run_cell(CELL, cell_id="one").raise_error()

def move(k):
    e = shell.user_ns["e"]
    point = [(k * 7 + j) % len(control.values) for j, control in enumerate(e.controls.values())]
    e.draw(*e.at([*point, 0])).live()

def megabytes(action, times):
    for k in range(times):
        action(k)
    gc.collect()
    return psutil.Process().memory_info().rss / 2**20

rerun(0)
warm = megabytes({action}, {warm})
print(megabytes({action}, {times}) - warm)
"""


def megabytes(code: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.DEVNULL))


def measure() -> Iterator[Result]:
    for call in (
        "lk.Gamma(), (2, 1), 1000, 10**6",
        "lk.Normal(), (0, 1), 1000, 10**7",
        "lk.Logistic(scale=1), 0, 10_000, 10**4",
    ):
        yield Result(f"Peak: simulate({call})", megabytes(PEAK.format(call)), 500, 1, unit="MB")
    # The allocator's own pool takes some dozens of reruns to reach its full size.
    for action, warm, times in (
        ("move", 300, 2000),
        ("move", 300, 20_000),
        ("rerun", 100, 50),
        ("rerun", 100, 500),
    ):
        growth = megabytes(GROWTH.format(action=action, warm=warm, times=times))
        yield Result(f"Growth over {times:,} {action}s", max(growth, 0), 20, 1, unit="MB")
