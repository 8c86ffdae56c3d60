"""One look for the whole course.

Each idea keeps its colour and its line style in every lesson, so a line can be named without its
colour. Pass a look to any matplotlib line: ``ax.axvline(0.5, **TRUTH, label="truth θ*")``.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from cycler import cycler

Look = dict[str, Any]

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, GREY, BLACK = "#CC79A7", "#56B4E9", "#8C8C8C", "#1A1A1A"

DATA: Look = {"color": "#4D4D4D", "marker": "o", "markersize": 5, "linestyle": "none"}
LIKELIHOOD: Look = {"color": BLUE, "linewidth": 2.5}
SAMPLING: Look = {"color": ORANGE, "alpha": 0.6, "linewidth": 0}
EXACT: Look = {"color": BLACK, "linewidth": 1.5}
TRUTH: Look = {"color": GREEN, "linestyle": "--", "linewidth": 2}
ESTIMATE: Look = {"color": RED, "linestyle": ":", "linewidth": 2.5}
CHOSEN: Look = {"color": PURPLE, "linestyle": "-.", "linewidth": 2}
GUIDE: Look = {"color": GREY, "linewidth": 1}
RIVALS: tuple[Look, ...] = (
    {"color": ORANGE, "linestyle": "-", "linewidth": 2.5},
    {"color": BLUE, "linestyle": (0, (4, 1.2)), "linewidth": 2.5},
    {"color": PURPLE, "linestyle": (0, (1, 1)), "linewidth": 2.5},
    {"color": SKY, "linestyle": (0, (4, 1, 1, 1)), "linewidth": 2.5},
)

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#4D4D4D",
    "axes.facecolor": "white",
    "axes.formatter.limits": (-4, 6),
    "axes.formatter.useoffset": False,
    "axes.labelsize": 12,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "figure.facecolor": "white",
    "font.size": 11,
    "legend.columnspacing": 1.2,
    "legend.fontsize": 11,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 2,
    "pdf.fonttype": 42,
}

_SYMBOLS = {"theta": "θ", "mu": "μ", "sigma": "σ", "sigma2": "σ²", "alpha": "α", "beta": "β"}


@contextmanager
def course_style() -> Iterator[None]:
    """Draw in the course's look within a block, leaving the user's own settings as they were."""
    # rc_context would copy and check some 300 settings on every move of a slider.
    before = {key: matplotlib.rcParams[key] for key in _SETTINGS}
    matplotlib.rcParams.update(_SETTINGS)
    try:
        yield
    finally:
        matplotlib.rcParams.update(before)


def symbol(name: str) -> str:
    """Return the way a parameter's name is written for readers: ``theta`` is θ."""
    return _SYMBOLS.get(name, name.replace("_", " "))


def hat(name: str) -> str:
    """Return the symbol of a parameter's estimate, such as θ̂."""
    text = symbol(name)
    return f"{text[0]}\u0302{text[1:]}" if len(text) <= 2 else f"of {text}"


def ceiling(value: float) -> float:
    """Return the next of 1, 2, 5, 10, 20, ... at or above a positive value.

    An axis limit chosen this way changes rarely as a slider moves, so the picture holds still.

    >>> ceiling(0.13), ceiling(5), ceiling(730)
    (0.2, 5.0, 1000.0)
    """
    if not 0 < value < math.inf:
        raise ValueError(f"ceiling needs a positive, finite number, not {value}.")
    power = math.floor(math.log10(value))
    levels = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return next(level for level in levels if level >= value * (1 - 1e-12))
