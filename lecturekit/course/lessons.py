"""Run a lesson's code in this process, to reach its explorers and exercises without a kernel."""

import contextlib
import io
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from ..live.explorer import Explorer
from ..live.showing import Live, cells


@dataclass(frozen=True)
class Lesson:
    """A lesson that has been run: its variables, and the live objects made by each cell's index."""

    notebook: Any
    namespace: dict[str, Any]
    made: dict[int, list[Live]]

    @property
    def live(self) -> list[Live]:
        """Every explorer and exercise, in order."""
        return [live for made in self.made.values() for live in made]

    @property
    def explorers(self) -> list[Explorer]:
        """Every explorer and still picture, in order."""
        return [live for live in self.live if isinstance(live, Explorer)]


def run_lesson(path: Path) -> Lesson:
    """Run a notebook's code cells, which must be plain Python, and discard what they print."""
    lesson = Lesson(nbformat.read(path, as_version=4), {"__name__": "__main__"}, {})
    for index, cell in enumerate(lesson.notebook.cells):
        if cell.cell_type == "code":
            name = f"<{path.name}, cell {index + 1}>"
            # Tracebacks and exercises read source text from this cache.
            linecache.cache[name] = (len(cell.source), None, cell.source.splitlines(True), name)
            with _collect() as lesson.made[index], contextlib.redirect_stdout(io.StringIO()):
                exec(compile(cell.source, name, "exec"), lesson.namespace)
    return lesson


@contextlib.contextmanager
def _collect() -> Iterator[list[Live]]:
    """Yield a list that gathers each explorer and exercise made inside the block."""
    cells.collecting, cells.new = True, []
    try:
        yield cells.new
    finally:
        cells.collecting, cells.new = False, []
