"""Choose the settings at which an explorer is drawn, given how many pictures it may have.

A reader mostly moves one control and leaves the rest alone. So each control has a line of close
stops through the default, and a coarser grid covers the other combinations.
"""

import math
import re
from collections.abc import Collection, Sequence
from itertools import pairwise, product

from ...live.controls import Control

# The position of each control, and last the number of the sample, counted from 0.
Point = tuple[int, ...]

LINES_SHARE = 0.4
SAMPLES_SHARE = 0.12
MOST_SAMPLES = 8


def numbers_in(prose: str) -> list[float]:
    r"""Return the numbers that a paragraph mentions, without subscripts and powers.

    >>> numbers_in(r"Set $n$ to 1,000, and $\theta_1$ to $-0.20$ or $10{,}000$.")
    [1000.0, -0.2, 10000.0]
    """
    text = re.sub(r"[_^](\{[^}]*\}|\w)|(?<=\d)(,|\{,\})(?=\d{3})", "", prose).replace("−", "-")
    return [float(number) for number in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)]


def plan(
    controls: Sequence[Control],
    named: Collection[float],
    budget: int,
    random: bool,
    played: Collection[int] = (),
) -> list[Point]:
    """Return at most ``budget`` points, starting with the default.

    Values in ``named``, which the lesson tells the reader to try, come before other stops.
    Next come the stops of the controls whose numbers are in ``played``.
    """
    wanted = [_wanted(control, named) for control in controls]
    stops = [_filled(c, first, budget) for c, first in zip(controls, wanted, strict=True)]
    start = tuple(ranked[0] for ranked in stops)
    samples = _samples(start, wanted)[: math.ceil(SAMPLES_SHARE * (budget - 1))] if random else []
    budget -= len(samples)
    fine, coarse = [1] * len(controls), [1] * len(controls)

    def grow(sizes: list[int], most: list[int], limit: float) -> None:
        """Give the controls a stop each in turn, for as long as the points fit the limit."""
        for size in range(2, max(most, default=0) + 1):
            for k in (k for k in range(len(sizes)) if sizes[k] == size - 1 < most[k]):
                sizes[k] += 1
                off_grid = sum(max(f - c, 0) for f, c in zip(fine, coarse, strict=True))
                if math.prod(coarse) + off_grid > limit:
                    sizes[k] -= 1

    every, essential = [len(ranked) for ranked in stops], [len(first) for first in wanted]
    grow(fine, essential, budget)
    grow(fine, [n if k in played else 1 for k, n in enumerate(every)], LINES_SHARE * budget)
    grow(fine, every, LINES_SHARE * budget)
    grow(coarse, [1 if c.slides else n for c, n in zip(controls, every, strict=True)], budget)
    grow(coarse, essential, budget)
    grow(coarse, every, budget)
    grow(fine, every, budget)
    lines = (_moved(start, k, p) for k, ranked in enumerate(stops) for p in ranked[: fine[k]])
    grid = product(*(ranked[:size] for ranked, size in zip(stops, coarse, strict=True)))
    # Neighbours are drawn one after another, since they share their axes.
    others = sorted({*lines, *grid} - {start})
    return [(*point, 0) for point in (start, *others)] + samples


def _moved(point: Point, control: int, position: int) -> Point:
    return (*point[:control], position, *point[control + 1 :])


def _wanted(control: Control, named: Collection[float]) -> list[int]:
    """Return the positions that matter most: the default, the ends, and those named."""
    values = control.values
    if control.slides:
        # A range finds an int at once, but searches from end to end for a float.
        whole = isinstance(values, range)
        numbers = [int(x) for x in named if x.is_integer()] if whole else named
        rest = [len(values) - 1, 0, *(values.index(x) for x in numbers if x in values)]
    else:
        rest = list(range(len(values)))
    return list(dict.fromkeys([control.position(control.default), *rest]))


def _filled(control: Control, first: list[int], most: int) -> list[int]:
    """Extend the positions, each time splitting the widest gap at its roundest value."""

    def digits(position: int) -> float:
        figures = f"{abs(control.values[position]):.9e}".partition("e")[0].rstrip("0.")
        return len(figures.replace(".", "")) - 0.5 * figures.endswith("5")

    ranked = list(first)
    while len(ranked) < min(most, len(control.values)):
        low, high = max(pairwise(sorted(ranked)), key=lambda gap: gap[1] - gap[0])
        margin, middle = max(1, (high - low) // 3), (low + high) // 2
        near = range(max(low + margin, middle - 500), min(high - margin, middle + 500) + 1)
        ranked.append(min(near, key=lambda p: (digits(p), abs(p - middle))))
    return ranked


def _samples(start: Point, wanted: list[list[int]]) -> list[Point]:
    """Return new samples: several at the default, then a few at each setting that matters."""
    points = [(*start, sample) for sample in range(1, MOST_SAMPLES)]
    # Named positions follow the default and the two ends, so they lead once the list is turned.
    turned = [[*first[3:], *first[1:3]] for first in wanted]
    turns = sorted((rank, k, p) for k, first in enumerate(turned) for rank, p in enumerate(first))
    return points + [(*_moved(start, k, p), sample) for _, k, p in turns for sample in (1, 2, 3)]
