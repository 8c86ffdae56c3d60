"""The rows of a text file, whatever divides its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import DataError
from .cells import MAX_BYTES, MAX_CELLS, Row, is_number, require_at_most, tidy

# In order of preference: a comma may also be a decimal mark, and the others are seldom data.
SEPARATORS = ("\t", ";", "|", ",")


def read_text(path: Path, encoding: str | None) -> str:
    """Return a text file's contents."""
    require_at_most(path.stat().st_size, MAX_BYTES, "bytes")
    data = path.read_bytes()
    if encoding:
        text = data.decode(encoding, errors="replace")
    else:
        text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text or (encoding and "\ufffd" in text):
        raise DataError(
            f"it is not {encoding or 'plain'} text. "
            'Save it as "CSV UTF-8" or as xlsx, or give its true encoding as that option.'
        )
    return re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))


def text_rows(
    text: str, separator: str | None, decimal: str | None, width: int
) -> tuple[list[Row], str | None]:
    """Return the rows, and the separator if any. `width` counts the names given, if any."""
    require_at_most(text.count("\n"), MAX_CELLS, "cells")
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):  # a first line that Excel obeys
        separator, text = separator or hint[1], text[hint.end() :]
    separator = separator or _find_separator(text[:200_000], decimal, width)
    rows = tidy(_split(text, separator))
    if separator is None and text.endswith('\n""\n'):  # how pandas saves a final missing value
        rows.append(Row(text.count("\n"), [""], after_blank=False))
    return rows, separator


def _split(text: str, separator: str | None, strict: bool = True) -> Iterator[tuple[int, list]]:
    file = io.StringIO(text)
    reader = csv.reader(file, delimiter=separator or "\0", skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"line {line} has a quotation mark that does not end its cell.") from error


def _find_separator(text: str, decimal: str | None, width: int) -> str | None:
    best = max(SEPARATORS, key=lambda separator: _agreement(text, separator))
    found = best if _agreement(text, best) else None
    lines = {i: s.strip() for i, s in enumerate(text.split("\n")[:200], 1) if s.strip()}
    if found in (None, ",") and (line := _divided_by_spaces(lines)):
        if not width:
            raise DataError(
                f"{lines[line]!r} on line {line} could be one value or several. For several "
                'columns, pass separator=" ". For one, pass separator=";".'
            )
        if width > 1 and not found:
            return " "
    if found == "," and _commas_are_in_numbers(lines, width or int(decimal == ",")):
        return None
    return found


def _agreement(text: str, separator: str) -> int:
    """Return how many of the first lines a separator cuts into the same number of cells."""
    sizes: list[int] = []
    with suppress(DataError):  # the full reading reports it
        rows = _split(text, separator, strict=False)
        sizes.extend(len(cells) for _, cells in rows if "".join(cells).strip())
    widths = Counter(size for size in sizes if size > 1)
    enough = widths.total() >= max(min(2, len(sizes)), len(sizes) / 3)
    return max(widths.values(), default=0) if enough else 0


def _divided_by_spaces(lines: dict[int, str]) -> int | None:
    """Return a typical line, if spaces part the header's words and most of the numbers."""
    numeric = [i for i, line in lines.items() if any(map(is_number, line.split(" ")))]
    spaced = [i for i in numeric if " " in lines[i] and not re.search(r"\D,|,\D", lines[i])]
    if 2 * len(spaced) < len(numeric) or 3 * len(spaced) <= len(lines):
        return None
    typical = spaced[len(spaced) // 2]
    header = lines[max((i for i in lines if i < typical and i not in numeric), default=min(lines))]
    one_name = "," in header or not re.search(r" [^ (\[]", header)  # as "Length (km)" is
    unit, *others = {lines[i].split()[-1] for i in spaced}
    return None if one_name or not (others or is_number(unit)) else typical


def _commas_are_in_numbers(lines: dict[int, str], width: int) -> bool:
    """Return whether this is one column, which has no other separator to give its commas away."""
    digits = re.compile(r"[-+−]?\d[\d.]*(,\d+)*(\.\d+)?([eE][-+]?\d+)?")
    numeric = [i for i, line in lines.items() if digits.fullmatch(line)]
    first = min(numeric, default=0)
    header = lines.get(max((i for i in lines if i < first), default=0), "")
    commas = [i for i, line in lines.items() if i >= first and "," in line and line[0] != '"']
    # A comma that prose would use, as in "Height, cm", does not make a header two columns.
    if re.search(",(?! )", header) or not commas or not set(commas) <= set(numeric):
        return False
    if width or len(numeric) > len(commas):
        return width <= 1
    if any(re.search(r"\.\d{1,2}(,|$)|,\d+\.|\.\d{4}", lines[i]) for i in commas):
        return False  # decimal points are in use
    raise DataError(
        f"{lines[first]!r} on line {first} could be one number or several. Pass "
        'decimal="," for one column with decimal commas, separator=";", decimal="." for one '
        'with grouped thousands, or separator="," for several columns.'
    )
