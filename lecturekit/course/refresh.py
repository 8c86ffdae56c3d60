"""Run notebooks and store their outputs, so that an unchanged lesson gives unchanged bytes."""

import argparse
import hashlib
from pathlib import Path
from typing import Any

from ..files import write
from .material import notebooks_folder

SECONDS_PER_CELL = 120
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
# What JupyterLab and its extensions note about one run or one window.
_PASSING = ("execution", "ExecuteTime", "scrolled", "collapsed", "trusted", "lines_to_next_cell")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "paths", nargs="*", type=Path, help="notebooks, or folders of them (default: the course)"
    )


def run(options: argparse.Namespace) -> None:
    """Refresh each notebook named."""
    for path in options.paths or [notebooks_folder()]:
        found = sorted(path.rglob("*.ipynb")) if path.is_dir() else [path]
        notebooks = [book for book in found if ".ipynb_checkpoints" not in book.parts]
        if not notebooks:
            raise ValueError(f"{path} holds no notebook.")
        for notebook in notebooks:
            print(f"{notebook.name}: {'updated' if refresh(notebook) else 'unchanged'}", flush=True)


def refresh(path: Path) -> bool:
    """Run and store one notebook, and return whether it changed. One that fails is untouched."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    before = path.read_text(encoding="utf-8")
    try:
        notebook = nbformat.reads(before, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None
    client = NotebookClient(
        notebook,
        timeout=SECONDS_PER_CELL,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise ValueError(f"{path} was left as it was, because a cell failed.\n{error}") from None
    _settle(notebook, numbered='"id":' in before)
    after = nbformat.writes(notebook) + "\n"
    if after != before:
        write(path, after)
    return after != before


def _settle(notebook: Any, numbered: bool) -> None:
    """Remove whatever would differ between two runs, or reopen as a missing widget."""
    from ..live.showing import WIDGET_VIEW

    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.kernelspec = KERNEL
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for index, cell in enumerate(notebook.cells):
        if not numbered or "id" not in cell:
            cell.id = hashlib.sha256(f"{index} {cell.source}".encode()).hexdigest()[:8]
        for key in _PASSING:
            cell.metadata.pop(key, None)
        for output in list(cell.get("outputs", [])):
            if output.get("data", {}).pop(WIDGET_VIEW, None) and not output.data:
                cell.outputs.remove(output)
