"""The one reader for users' own tables: CSV, TSV and xlsx, as people save them."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..errors import DataError, ParameterError
from .columns import convert, to_columns
from .layout import locate, on_lines
from .text import read_text, text_rows
from .totals import refuse_totals
from .workbook import workbook_rows


def read_table(
    path: str | os.PathLike[str],
    *,
    text: bool | Sequence[str] = False,
    decimal: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    names: Sequence[str] | None = None,
    last: int | None = None,
    missing: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return the table in a CSV, TSV or xlsx file.

    The separator, the decimal mark and the header are found from the file. Where it can be read
    in two ways, a DataError names the line, the value and the option that settles it. A missing
    value becomes NaN, with a warning. The limits are 50 MB and two million cells.

    `header` and `last` are the line of names and the last line of data, counting from 1. `names`
    supplies or replaces the names. `text` lists columns to keep as text, or is True for all.
    `missing` lists further codes for no value. `decimal`, `separator`, `sheet` and `encoding`
    override what is found. docs/data.md has examples.
    """
    path, suffix = Path(path).expanduser(), Path(path).suffix.lower()
    if decimal not in (None, ".", ","):
        raise ParameterError(f'decimal must be "." or ",", not {decimal!r}.')
    if separator is not None and len(separator) != 1:
        raise ParameterError(f"separator must be one character, not {separator!r}.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path.absolute()}")
    names = [] if names is None else _listed(names)
    try:
        if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
            raise DataError(f"{suffix} files are not supported. Save it as xlsx or CSV.")
        if suffix in (".xlsx", ".xlsm"):
            rows, separator = workbook_rows(path, sheet), None
        else:
            rows, separator = text_rows(read_text(path, encoding), separator, decimal, len(names))
        names, body, remarks = locate(rows, header, names, last, units=text is False)
        kept = (names if text else []) if isinstance(text, bool) else _listed(text)
        columns = to_columns(names, body, kept, _listed(missing))
        if last is None:
            refuse_totals(body, columns)
        table = pd.DataFrame(convert(columns, decimal, separator))
    except DataError as error:
        raise DataError(f"Cannot read {path.name}: {error}") from None
    for name in table.columns[table.isna().any()]:
        gaps = [body[index].line for index in table.index[table[name].isna()]]
        remarks += on_lines(f"Column {name!r} has no value on", gaps)
    if remarks:
        warnings.warn(f"{path.name}: {' '.join(remarks)}", stacklevel=2)
    return table


def _listed(value: Sequence[str]) -> list[str]:
    return [value] if isinstance(value, str) else [str(item) for item in value]
