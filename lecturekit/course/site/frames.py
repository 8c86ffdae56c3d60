"""Draw an explorer ahead of time, and write the files that a page swaps as its sliders move."""

import json
import math
import sys
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from ...live import canvas
from ...live.explorer import Explorer
from ...live.frame import Frame
from . import pictures
from .grid import Point, plan

DPI = 144  # one and a half pixels to each of CSS's
FULL_WIDTH = canvas.WIDTH
NARROW_WIDTH = 5.5  # inches: one panel of this width can be read whole on a phone
BLOCK = 4096  # a file takes up whole blocks of a disk


@dataclass(frozen=True)
class Drawn:
    """What a page needs to show an explorer. Files are named within the folder of frames."""

    opening: dict[str, Any]
    index: str
    size: tuple[int, int]
    cuts: list[float]
    stored: int


def draw(
    explorer: Explorer, named: Collection[float], folder: Path, most: int, room: float
) -> Drawn:
    """Write at most ``most`` frames, in about ``room`` bytes, and their index."""
    controls = list(explorer.controls.values())
    trials = _trials(explorer, plan(controls, (), 1 + 2 * len(controls), random=False))
    backdrop = pictures.backdrop_of(trials)
    typical = np.mean([len(pictures.webp(trial, backdrop)) for trial in trials]) + BLOCK / 2
    buttons = [tuple(point) for point in explorer.named.values()]
    budget = max(1, min(most, int(room / typical)) - len(buttons))
    played = [k for k, name in enumerate(explorer.controls) if name in explorer.play]
    points = list(
        dict.fromkeys([*plan(controls, named, budget, explorer.random, played), *buttons])
    )
    sizes = {}

    def write(content: bytes, suffix: str = "webp") -> str:
        # A name made from the content stores a repeat once, and is never stale in a cache.
        name = f"{sha256(content).hexdigest()[:16]}.{suffix}"
        (folder / name).write_bytes(content)
        sizes[name] = BLOCK * math.ceil(len(content) / BLOCK)
        return name

    first = explorer.draw(*explorer.at(points[0]))
    panels = [ax.get_position(original=True).intervalx * first.image.width for ax in first.axes]
    if len(first.axes[0].figure.axes) > len(panels):
        panels = []  # a colour bar or a twin axis may lie in the gap between two panels
    ink, index, entries = pictures.ink_by_column(trials[0]), "", []
    if len(points) > 1:
        opening = first.description.rstrip(".")  # of every alt text, so it is stored once
        for point in points:
            if frame := _attempt(explorer, point):
                picture = pictures.pixels_of(frame)
                ink += pictures.ink_by_column(picture)
                sheet = write(pictures.webp(picture, backdrop))
                alt = frame.alt.removeprefix(opening)
                entries.append(frame.details() | {"point": point, "file": sheet, "alt": alt})
        listing = {
            "backdrop": write(pictures.webp(backdrop)),
            "description": opening,
            "frames": entries,
        }
        text = json.dumps(listing, separators=(",", ":"))
        index = write(f"document.currentScript.listing={text}".encode(), "js")
    explorer.close()
    return Drawn(
        opening=first.details() | {"point": points[0], "file": write(pictures.webp(trials[0]))},
        index=index,
        size=(first.image.width * 96 // DPI, first.image.height * 96 // DPI),
        cuts=pictures.cuts(ink, panels),
        stored=sum(sizes.values()),
    )


def _trials(explorer: Explorer, points: list[Point]) -> list[np.ndarray]:
    """Settle the size of the pictures, and return those at a few points."""
    # Each lesson is drawn in a process that does nothing else, so the size is ours to set.
    canvas.DPI, trials = DPI, []
    alone = len(explorer.frame().axes) == 1
    for canvas.WIDTH in (NARROW_WIDTH, FULL_WIDTH) if alone else (FULL_WIDTH,):
        explorer.close()  # forgets the figure of the earlier size
        frames = (_attempt(explorer, point) for point in points)
        trials = [pictures.pixels_of(frame) for frame in frames if frame]
        if not any(pictures.ink_by_column(trial)[[0, 1, -2, -1]].any() for trial in trials):
            break  # no title or legend runs over the edge
    return trials


def _attempt(explorer: Explorer, point: Point) -> Frame | None:
    """Return a frame, or say why there is none: the sliders then pass over that setting."""
    try:
        return explorer.draw(*explorer.at(point))
    except Exception as error:
        where = f"{explorer.name} has no picture at {explorer.at(point)[0]}"
        print(f"{where}. {type(error).__name__}: {error}", file=sys.stderr)
        return None
