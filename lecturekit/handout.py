"""What a homework handout runs on a student's machine: finding their data, and what is blank."""

import base64
import hashlib
import json
import re
import time
import unicodedata
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .errors import ParameterError


def fold(student: object) -> str:
    """Return an id in the one spelling by which it is looked up."""
    return unicodedata.normalize("NFC", str(student)).strip().casefold()


def _key(salt: str, student: object) -> str:
    return hashlib.sha256(f"{salt} {fold(student)}".encode()).hexdigest()[:16]


def pack(data: Mapping[str, dict[str, Any]], ids: Mapping[str, str], salt: str) -> str:
    """Return a class's data as text that holds no id. `ids` maps what may be typed to a student."""
    rows = [
        (sorted(_key(salt, typed) for typed in ids if ids[typed] == student), values)
        for student, values in data.items()
    ]
    rows.sort(key=lambda row: row[0])  # the roster's order would say whose each row is
    return base64.b64encode(zlib.compress(json.dumps([salt, rows]).encode(), 9)).decode()


def personal_data(student: object, packed: str) -> dict[str, Any]:
    """Return the data of the student who has this id, from the handout for the whole class."""
    if not fold(student):
        raise ParameterError("Type your student id between the quotation marks, and run again.")
    salt, rows = json.loads(zlib.decompress(base64.b64decode(packed)))
    wanted = _key(salt, student)
    for keys, values in rows:
        if wanted in keys:
            return {name: np.array(v) if isinstance(v, list) else v for name, v in values.items()}
    raise ParameterError(
        f"This handout has no student with the id {student!r}. Check it, with any leading zeros. "
        "If you enrolled late, ask your lecturer for a new handout."
    )


def report_blanks(assignment: str, answers: str) -> None:
    """Print which of the named answer cells are blank in the notebook as it was last saved.

    A kernel cannot see its notebook's text, so this reads the newest copy in the working folder.
    """
    for path in sorted(Path().glob("*.ipynb"), key=lambda p: p.stat().st_mtime, reverse=True):
        cells = _named_cells(path, assignment)
        if cells is not None:
            break
    else:
        print("No saved copy of this notebook is in the working folder, so look through it by eye.")
        return
    saved = time.strftime("%H:%M on %d %B", time.localtime(path.stat().st_mtime))
    print(f"In {path.name}, as saved at {saved}:")
    states = {name: _state(cells.get(name)) for name in answers.split()}
    lines = [f"  {name.removesuffix('_answer')} {state}" for name, state in states.items() if state]
    print("\n".join(lines) or "  nothing is blank. Hand in this file.")


def _named_cells(path: Path, assignment: str) -> dict[str, Any] | None:
    """Return a notebook's cells by their names, if it is a handout of this assignment."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        cells = json.loads(path.read_bytes())["cells"]
        if any(f'report_blanks("{assignment}"' in "".join(cell["source"]) for cell in cells):
            return {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in cells}
    return None


def _state(cell: dict[str, Any] | None) -> str:
    if cell is None:
        return "has lost its answer cell. Make sure that you have answered it in another."
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        return "" if source.replace("YOUR ANSWER HERE", "").strip() else "(written) is blank."
    code = re.sub(r"#.*", "", source)
    if "raise NotImplementedError" in code:
        return "is blank or unfinished: it still has `raise NotImplementedError()`."
    return "" if code.strip() else "is blank."
