"""Rows of cells, and the numbers that a cell may stand for."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import DataError

MAX_BYTES = 50_000_000
MAX_CELLS = 2_000_000
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "?"})
# For each decimal mark, the characters that may group thousands.
GROUPING = {".": ", \u2009\u202f'’", ",": ". \u2009\u202f'’"}
_PLAIN = {mark: str.maketrans(f"{mark}−–", ".--", GROUPING[mark]) for mark in GROUPING}
_FORM = r"(?ai)[-+−–]?(((\d+|[1-9]\d?\d?([{1}]\d\d\d)+)([{0}]\d*)?|[{0}]\d+)(e[-+−]?\d+)?|inf)"
_NUMBER = {mark: re.compile(_FORM.format(mark, GROUPING[mark])) for mark in GROUPING}


class Row(NamedTuple):
    """A row that is not blank, without its trailing empty cells. Lines count from 1."""

    line: int
    cells: list[str]
    after_blank: bool


class Stored(str):
    """A number that a workbook stores as a number, so that its decimal mark is in no doubt."""


def number(cell: str, mark: str) -> float | None:
    """Return the number that a cell stands for with this decimal mark, if any."""
    mark = "." if isinstance(cell, Stored) else mark
    if not _NUMBER[mark].fullmatch(cell):
        return None
    plain = cell.translate(_PLAIN[mark])
    return int(plain) if len(plain) < 19 and plain.lstrip("+-").isdigit() else float(plain)


def is_number(cell: str) -> bool:
    """Return whether a cell is a number with either decimal mark."""
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def tidy(lines: Iterable[tuple[int, list[str]]]) -> list[Row]:
    """Return the rows that hold anything, from each line's number and cells."""
    rows: list[Row] = []
    count, after_blank = 0, False
    for line, raw in lines:
        count += len(raw) or 1
        require_at_most(count, MAX_CELLS, "cells")
        cells = [cell if isinstance(cell, Stored) else _clean(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("```"):  # the fence round a pasted table
            rows.append(Row(line, cells, after_blank))
        after_blank = not cells
    return rows


def require_at_most(count: int, limit: int, unit: str) -> None:
    """Refuse a table that is past a limit."""
    if count > limit:
        raise DataError(f"it has more than {limit:,} {unit}. Use pandas for a table this big.")


def _clean(cell: str) -> str:
    # Labels that look alike must be equal, or one group would silently become two.
    return unicodedata.normalize("NFC", cell).replace("\u00a0", " ").strip()
