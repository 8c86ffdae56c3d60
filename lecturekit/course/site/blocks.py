"""The elements in which the front end builds explorers, exercises and their count."""

import json
from html import escape
from typing import Any

from ...live import exercise
from ...live.explorer import Explorer
from .frames import Drawn


def _element(spec: dict[str, Any], inside: str = "") -> str:
    return f'<div class="lk-live" data-spec="{escape(json.dumps(spec))}">{inside}</div>'


def explorer_block(explorer: Explorer, drawn: Drawn, folder: str) -> str:
    """Return an explorer, which holds its first picture and numbers until the script has run."""
    opening, (width, height) = drawn.opening, drawn.size
    inside = (
        f'<img class="lk-picture" alt="{escape(opening["alt"])}" width="{width}" height="{height}" '
        f'loading="lazy" src="{folder}/{opening["file"]}"><p>{opening["readout"]}</p>'
    )
    files = {"folder": folder, "index": drawn.index, "cuts": drawn.cuts, "opening": opening}
    element = _element(explorer.spec() | files, inside)
    return f'<div class="lk-explorer" style="--width: {width}px">{element}</div>'


def exercise_block(task: exercise.Exercise) -> str:
    """Return an exercise as Markdown: its question, its inputs and its folds."""
    if isinstance(task, exercise.function):
        inputs = '<p class="lk-note">To have your function checked, download this notebook.</p>'
    else:
        inputs = _element(task.spec() | {"key": task.key})
    return "\n\n".join(['<div class="lk-task">', task.question, inputs, task.folds(), "</div>"])


def progress_block(count: exercise.progress) -> str:
    """Return the count of the page's exercises that are done."""
    return _element(count.spec())
