"""Tables for spreadsheets, in which text stays text."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from ...files import write

Rows = Sequence[Sequence[Any]]


def _field(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.10g}"
    # A spreadsheet would take these for the start of a formula.
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    is_formula &= value != "-"  # Moodle's word for "never"
    return f"'{value}" if is_formula else value


def write_csv(path: Path, rows: Rows) -> None:
    """Write a table as CSV."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_field, row) for row in rows)
    write(path, text.getvalue())


def write_xlsx(path: Path, rows: Rows) -> None:
    """Write the table for Excel, which strips the zeros from ids in a CSV file."""
    book, content = Workbook(), io.BytesIO()
    [page] = book.worksheets
    for down, row in enumerate(rows, start=1):
        for across, value in enumerate(row, start=1):
            if isinstance(value, str):
                page.cell(down, across, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"
            else:
                page.cell(down, across, value)
    book.save(content)
    write(path, content.getvalue())
