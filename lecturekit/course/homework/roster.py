"""The class list: ids that are safe as file names, with names."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ...tables import read_table
from . import HomeworkError

ID_HEADERS = ("id", "studentid", "idnumber", "studentnumber", "username")
NAME_HEADERS = ("name", "fullname", "studentname", "student")
FIRST_HEADERS = ("firstname", "givenname", "first")
LAST_HEADERS = ("lastname", "surname", "familyname", "last")

SAFE = re.compile(r"\w([\w .@+'-]{0,62}\w)?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def is_safe(name: str) -> bool:
    """Return whether every system accepts this as a file name.

    >>> [is_safe(name) for name in ("007", "zoë.b@uni", "../x", "=1", "NUL")]
    [True, True, False, False, False]
    """
    return bool(SAFE.fullmatch(name)) and not WINDOWS_DEVICE.fullmatch(name)


def refuse_repeats(ids: Iterable[str]) -> None:
    """Refuse two ids that would share a file on Windows or macOS, where case is ignored."""
    seen: dict[str, str] = {}
    for student in ids:
        if (key := student.casefold()) in seen:
            other = "" if seen[key] == student else f" (as {seen[key]!r})"
            raise HomeworkError(f"The id {student!r} is repeated{other}. Ids must differ.")
        seen[key] = student


def read_roster(path: Path) -> dict[str, str]:
    """Return each student's name by id, in the roster's order."""
    table = read_table(path, text=True).fillna("")
    headers = {re.sub(r"[\W_]", "", str(header)).casefold(): header for header in table.columns}

    def column(spellings: tuple[str, ...]) -> list[str]:
        found = [headers[spelling] for spelling in spellings if spelling in headers]
        cells = table[found[0]] if found else []
        return [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells]

    ids = column(ID_HEADERS)
    if not ids:
        columns = ", ".join(map(str, table.columns))
        raise HomeworkError(f"{path} needs students under a column 'id'. It has: {columns}.")
    halves = filter(None, [column(FIRST_HEADERS), column(LAST_HEADERS)])
    joined = [" ".join(words).strip() for words in zip(*halves, strict=True)]
    names = column(NAME_HEADERS) or joined or [""] * len(ids)
    for student, name in zip(ids, names, strict=True):
        if not student:
            raise HomeworkError(f"{path}: the student {name!r} has no id.")
        if not is_safe(student):
            raise HomeworkError(
                f"{path}: the id '{student}' is unsafe as a file name. "
                "Use up to 64 letters and digits, with any . _ - @ between them."
            )
    refuse_repeats(ids)
    return dict(zip(ids, names, strict=True))
