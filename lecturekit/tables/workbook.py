"""The rows of an xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from ..errors import DataError, ParameterError
from .cells import MAX_BYTES, Row, Stored, require_at_most, tidy


def workbook_rows(path: Path, sheet: str | None) -> list[Row]:
    """Return the rows of the named sheet, or of the only visible sheet that holds a table."""
    from openpyxl import load_workbook  # slow to import, and most files are text

    try:
        with ZipFile(path) as archive:
            require_at_most(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes")
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),  # about styles
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            if sheet is not None and sheet not in book:
                raise ParameterError(f"There is no sheet named {sheet!r}, only {book.sheetnames}.")
            return tidy(_lines(book[sheet] if sheet else _choose(book.worksheets)))
    except (BadZipFile, KeyError, ParseError) as error:
        raise DataError("it is not an xlsx workbook, or is damaged or has a password.") from error


def _choose(sheets: list[Any]) -> Any:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    used = [sheet for sheet in visible if _holds_a_table(sheet)]
    if len(used) > 1:
        titles = [sheet.title for sheet in used]
        raise DataError(f"it has several sheets, {titles}. Choose one, as sheet={titles[0]!r}.")
    return (used or visible)[0]


def _holds_a_table(sheet: Any) -> bool:
    """Return whether a sheet holds more than a few sentences of notes."""
    rows = tidy(islice(_lines(sheet), 200))
    sentences = sum(" " in row.cells[0] for row in rows)
    return any(len(row.cells) > 1 for row in rows) or 2 * sentences < len(rows)


def _lines(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs record the wrong size, which would cut rows off
    return enumerate(([_text(cell) for cell in row] for row in sheet.iter_rows()), start=1)


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float):
        if value % 1 == 0 and re.fullmatch("00+", cell.number_format):  # an id shown as 00042
            return f"{int(value):0{len(cell.number_format)}d}"
        return Stored(repr(value).removesuffix(".0"))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
