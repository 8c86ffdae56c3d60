"""From columns of text to columns of numbers, with no guess about the decimal mark."""

import math
import re

from ..errors import DataError, ParameterError
from .cells import MAX_CELLS, MISSING, Row, Stored, number, require_at_most


class Column:
    """A column's cells by line, and the numbers that they stand for with each decimal mark."""

    def __init__(self, name: str, cells: dict[int, str], text: bool, missing: list[str]) -> None:
        self.name, self.cells, self.text, self.missing = name, cells, text, missing
        absent = MISSING | {marker.lower() for marker in missing}
        present = {i: cell for i, cell in cells.items() if cell.lower() not in absent}
        self.values = {
            mark: {i: x for i, cell in present.items() if (x := number(cell, mark)) is not None}
            for mark in ".,"
        }
        self.numbers = self.values["."].keys() | self.values[","].keys()
        self.words = [i for i in present if i not in self.numbers]
        typed = [cells[i] for i in self.numbers]
        # Leading zeros, or more digits than a float holds, mark an identifier.
        ids = all(cell.isdigit() for cell in typed) and any(
            re.fullmatch(r"0\d+|\d{16,}", cell) and not isinstance(cell, Stored) for cell in typed
        )
        self.numeric = not text and not ids and len(self.words) <= len(self.numbers)

    def marks(self) -> set[str]:
        """Return the decimal mark that some cell proves, as 1,5 does and 1,500 does not."""
        comma, point = (min(self.numbers - self.values[mark].keys(), default=0) for mark in ".,")
        if comma and point:
            raise DataError(
                f"column {self.name!r} mixes decimal commas and points: {self.cells[comma]!r} on "
                f"line {comma} and {self.cells[point]!r} on line {point}. Write them all alike."
            )
        return {","} if comma else {"."} if point else set()


def to_columns(
    names: list[str], body: list[Row], text: list[str], missing: list[str]
) -> list[Column]:
    """Return the cells under each name. A column with no name is called by its position."""
    require_at_most(len(names) * len(body), MAX_CELLS, "cells")
    for row in body:
        if len(row.cells) > len(names):
            raise DataError(
                f"line {row.line} has {len(row.cells)} cells, ending in {row.cells[-1]!r}, but "
                f"there are names for {len(names)}. Name every column, and put quotation marks "
                "round any value that holds the separator."
            )
    columns: dict[str, Column] = {}
    for j, given in enumerate(names):
        name = str(given) or f"column {j + 1}"
        cells = {row.line: row.cells[j] if j < len(row.cells) else "" for row in body}
        if name in columns:
            raise DataError(f"two columns are named {name!r}. Rename one of them.")
        if given or any(cells.values()):
            columns[name] = Column(name, cells, name in text or given in text, missing)
    if not set(text) <= {*columns, *names}:
        raise ParameterError(f"text names the columns {text}, but they are {list(columns)}.")
    return list(columns.values())


def convert(columns: list[Column], decimal: str | None, separator: str | None) -> dict[str, list]:
    """Return each column as numbers where it holds numbers, with NaN for a missing value."""
    proved = {column: column.marks() for column in columns if column.numeric}
    anywhere = set().union(*proved.values())
    if decimal and anywhere and decimal not in anywhere:
        raise DataError(f'its decimal mark is "{min(anywhere)}". Leave out the option decimal.')
    table: dict[str, list] = {}
    for column in columns:
        if column.numeric:
            _refuse_words(column, [other.name for other in columns])
            marks = proved[column] or set(decimal or anywhere)
            values = column.values[min(marks) if len(marks) == 1 else _mark(column, separator)]
            table[column.name] = [values.get(line, math.nan) for line in column.cells]
        else:  # among words, "NA" and "None" may well be labels
            gaps = [] if column.text else ["", *column.missing]
            table[column.name] = [math.nan if c in gaps else str(c) for c in column.cells.values()]
    return table


def _refuse_words(column: Column, names: list[str]) -> None:
    if not column.words:
        return
    line, words = column.words[0], list(dict.fromkeys(column.cells[i] for i in column.words))
    other = f"last={line - 1} if the data end above it"
    if line < min(column.numbers):
        other = f"header={line}, names={names} if the data start below it"
    raise DataError(
        f"line {line} has {words[0]!r} among the numbers of column {column.name!r}. Correct it, "
        f"or pass {other}, missing={column.missing + words[:10]} if there is no value, or "
        f"text=[{column.name!r}] to keep the column as text."
    )


def _mark(column: Column, separator: str | None) -> str:
    """Return the point, unless a mark in this column could as well be grouping thousands."""
    # Semicolons come with continental spelling, and 735 beside 1.459 suggests it too.
    whole = any(cell.isdigit() and len(cell) > 1 for cell in column.cells.values())
    continental = separator == ";" or (separator != "," and whole)
    for line, point in column.values["."].items():
        cell, comma = column.cells[line], column.values[","][line]
        if point != comma and (continental or "," in cell):
            raise DataError(
                f"{cell!r} on line {line}, in column {column.name!r}, could be {point} or {comma}. "
                'Pass decimal="." for the first, or decimal="," for the second.'
            )
    return "."
