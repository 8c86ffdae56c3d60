"""Turn a lesson into the notebook that Sphinx renders, with HTML in place of its widgets."""

import contextlib
import math
import re
import traceback
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

import matplotlib
import nbformat
from nbformat.v4 import new_markdown_cell

from ...live.checks import mathematics
from ...live.exercise import Exercise, progress
from ...live.explorer import Explorer
from ..lessons import Lesson, run_lesson
from . import blocks, frames
from .grid import numbers_in

# This advice is for readers who have a kernel.
_RUN_ALL = re.compile(r"^Choose \*Run ▸ Run All Cells\* to bring .*$", re.MULTILINE)
_SUMMARY = re.compile(r"<summary>.*?</summary>")


def write_page(path: Path, source: Path, site: Path, most: int, room: float) -> None:
    """Write a lesson's page in ``source`` and its frames in ``site``."""
    matplotlib.use("agg")
    folder = site / "frames" / path.stem
    folder.mkdir(parents=True)
    with contextlib.chdir(path.parent):
        try:
            lesson = run_lesson(path)
        except Exception as error:
            cells = [f.filename for f in traceback.extract_tb(error.__traceback__)]
            where = next((cell.strip("<>") for cell in cells if path.name in cell), path.name)
            raise ValueError(f"{where} failed. {type(error).__name__}: {error}") from None
        drawn = _draw_all(lesson, folder, most, room)

    cells = []
    for index, cell in enumerate(lesson.notebook.cells):
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = _RUN_ALL.sub("", cell.source)
            cell.source = _SUMMARY.sub(lambda line: mathematics(line[0]), cell.source)
        elif cell.cell_type == "code":
            _fold(cell)
            if lesson.made[index]:
                cell.outputs = [output for output in cell.outputs if not _stands_in(output)]
            for live in lesson.made[index]:
                if isinstance(live, Explorer):
                    text = blocks.explorer_block(live, drawn[live], f"../frames/{quote(path.stem)}")
                elif isinstance(live, Exercise):
                    text = blocks.exercise_block(live)
                else:
                    text = blocks.progress_block(cast(progress, live))
                cells.append(new_markdown_cell(text))
    _offer_download(cells, path.name)
    page = nbformat.v4.new_notebook(cells=cells, metadata=lesson.notebook.metadata)
    nbformat.write(page, source / "notebooks" / path.name)


def _draw_all(lesson: Lesson, folder: Path, most: int, room: float) -> dict[Any, frames.Drawn]:
    """Draw each explorer. Those with few settings go first, and leave their room to the rest."""
    waiting = [
        (live, _numbers_near(lesson.notebook.cells, index))
        for index, made in lesson.made.items()
        for live in made
        if isinstance(live, Explorer)
    ]
    waiting.sort(key=lambda pair: math.prod(len(c.values) for c in pair[0].controls.values()))
    drawn = {}
    for done, (explorer, named) in enumerate(waiting):
        drawn[explorer] = frames.draw(explorer, named, folder, most, room / (len(waiting) - done))
        room -= drawn[explorer].stored
    return drawn


def _numbers_near(cells: list[Any], index: int) -> list[float]:
    """Return the numbers in the instructions before a cell, then in the explanation after it."""
    before, after = (
        cells[k].source if 0 <= k < len(cells) and cells[k].cell_type == "markdown" else ""
        for k in (index - 1, index + 1)
    )
    return numbers_in(before.rpartition("**Move")[2]) + numbers_in(after.partition("\n#")[0])


def _fold(cell: Any) -> None:
    """Collapse a cell that is collapsed in JupyterLab, under the comment that opens it."""
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        title = re.match(r"# *(.+)", cell.source)
        prompt = f"Code · {title[1]}" if title else "Code"
        cell.metadata.tags = [*cell.metadata.get("tags", []), "hide-input"]
        cell.metadata.mystnb = {"code_prompt_show": prompt, "code_prompt_hide": prompt}


def _stands_in(output: Any) -> bool:
    """Return whether an output is what a notebook stores in place of a widget."""
    data = output.get("data", {}) if output.output_type == "display_data" else {}
    return "text/markdown" in data or bool(
        re.search("lk-(stored|picture)", data.get("text/html", ""))
    )


def _offer_download(cells: list[Any], name: str) -> None:
    """Put a link to the notebook beneath the lesson's title, giving it one if it has none."""
    link = f'<p class="lk-download"><a href="{quote(name)}" download>Download this notebook</a></p>'
    if cells and cells[0].cell_type == "markdown" and cells[0].source.startswith("# "):
        title, _, rest = cells[0].source.partition("\n")
        cells[0].source = f"{title}\n\n{link}\n\n{rest}"
    else:
        cells.insert(0, new_markdown_cell(f"# {Path(name).stem}\n\n{link}"))
