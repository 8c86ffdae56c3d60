"""Where the table lies among a file's rows: under any title, and above any footnote."""

import re
from collections import Counter

from ..errors import DataError, ParameterError
from .cells import MISSING, Row, is_number


def locate(
    rows: list[Row], header: int | None, names: list[str], last: int | None, units: bool
) -> tuple[list[str], list[Row], list[str]]:
    """Return the names, the rows of data, and remarks on anything left out that might be data."""
    rows = [row for row in rows if last is None or row.line <= last]
    if not rows:
        raise DataError("it is empty.")
    remarks = []
    if header is not None or not names:
        found = [row for row in rows if row.line == header]
        if header is not None and not found:
            raise ParameterError(f"header={header!r} is not a line with names on it. Count from 1.")
        top = found[0] if found else _find_header(rows[:200])
        if not found and top != rows[0] and len(top.cells) == 1 and not top.after_blank:
            remarks.append(f"Took {top.cells[0]!r}, on line {top.line}, as the header.")
        names, rows = names or top.cells, rows[rows.index(top) + 1 :]
        # Exports that were pasted together repeat their header.
        rows = [row for row in rows if len(names) == 1 or row.cells != top.cells]
        if units and rows and _starts_with_units(rows, len(names)):
            remarks += on_lines(f"Left out as units, {rows[0].cells}:", [rows.pop(0).line])
    notes = _footnotes(rows, len(names)) if last is None else []
    body = rows[: len(rows) - len(notes)]
    if not body:
        raise DataError(f"it has no rows of data under the names {names}.")
    remarks += on_lines("Left out as a note:", [r.line for r in notes if r.cells[0][:2] != "# "])
    blanks = [row.line - 1 for row in body if row.after_blank and len(names) == 1]
    return names, body, remarks + on_lines("Left out as blank, or a missing value:", blanks)


def on_lines(remark: str, lines: list[int]) -> list[str]:
    """Return a remark with the first few lines that it concerns, if there are any."""
    more = f" and {len(lines) - 5} more" if len(lines) > 5 else ""
    listed = ", ".join(map(str, lines[:5]))
    return [f"{remark} line{'s' * (len(lines) > 1)} {listed}{more}."] if lines else []


def _find_header(rows: list[Row]) -> Row:
    """Return the row that names the columns."""
    widths = Counter(_filled(row) for row in rows if not _is_note(row))
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    # A data frame's index is saved under an empty name, so an empty first cell counts.
    wide = [
        index
        for index, row in enumerate(rows)
        if _filled(row) + (not row.cells[0] and len(row.cells) == usual) >= usual
        and (row.cells[0][:2] != "# " or any(map(_has_number, rows[index + 1 : index + 2])))
    ] or [0]
    index = wide[0]
    for later in wide[1:10]:
        index = later if _is_title(rows, index, later, usual) else index
    header, above = rows[index], rows[index - 1]
    if above.line == header.line - 1 and _filled(above) > 1 and " " not in "".join(above.cells):
        raise DataError(
            f"line {above.line} has too few names for the cells below it. Name every column, "
            f"or pass header={header.line} if the names are on that line."
        )
    for cell in filter(is_number, header.cells):
        raise DataError(
            f"line {header.line} should name the columns, but it holds the number {cell!r}. If the "
            'file has no header, pass names=["x", ...], with a name for each column. Otherwise '
            f"give the header's line, such as header={header.line}."
        )
    return header


def _is_title(rows: list[Row], index: int, later: int, usual: int) -> bool:
    """Return whether a row is set apart from a later one that has words, and numbers below."""
    title, words = rows[index], [cell for cell in rows[later].cells if cell]
    between, below = rows[index + 1 : later], rows[later + 1 : later + 4]
    sentence = usual == 1 and " " in title.cells[0] and not re.search(r"\d", "".join(words))
    return (
        (sentence or any(row.after_blank for row in [*between, rows[later]]))
        and all(word[0].isalpha() and word.lower() not in MISSING for word in words)
        and not any(_has_number(row) and _filled(row) >= usual for row in [*between, rows[later]])
        and {_has_number(row) for row in below} == {True}
    )


def _footnotes(body: list[Row], width: int) -> list[Row]:
    """Return the notes beneath the data."""
    end = len(body)
    while end and _is_note(body[end - 1]):
        end -= 1
    # A sentence is a note once it is set apart. In a column of names, a blank row is too little.
    blank_is_enough = width > 1 or (end > 0 and _has_number(body[end - 1]))
    for index, row in enumerate(body[end:], start=end):
        labelled = re.match(r"(?i)# |(source|note)s?:", row.cells[0])
        if labelled or (row.after_blank and blank_is_enough):
            return body[index:]
    return []


def _starts_with_units(body: list[Row], width: int) -> bool:
    """Return whether the first row has only words, in brackets or just where numbers follow."""
    words = {j: cell for j, cell in enumerate(body[0].cells) if cell.lower() not in MISSING}
    numeric = {j for row in body[1:4] for j, cell in enumerate(row.cells) if is_number(cell)}
    placed = all(word[0] in "([" for word in words.values()) or (width > 1 and numeric >= {*words})
    return placed and not numeric.isdisjoint(words) and not _has_number(body[0])


def _has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _is_note(row: Row) -> bool:
    sentence = len(row.cells) == 1 and " " in row.cells[0] and not _has_number(row)
    return sentence or row.cells[0].startswith("# ")


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")
