"""The class list, from a plain table or from a learning platform's export."""

import re
import shutil
import unicodedata
from codecs import BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...handout import fold
from ...tables import read_table
from . import HomeworkError

# In order of preference. Canvas's ID and Moodle's Identifier are numbers that no student knows.
ID_HEADERS = ("id", "sisuserid", "studentid", "idnumber", "studentnumber", "username", "sisloginid")
NAME_HEADERS = ("name", "fullname", "studentname", "student")
FIRST_HEADERS = ("firstname", "givenname", "first")
LAST_HEADERS = ("lastname", "surname", "familyname", "last")
# Moodle has two kinds of list: its participants, and one assignment's grading worksheet.
KINDS = ("canvas", "blackboard", "moodle", "worksheet", "table")

SAFE = re.compile(r"\w([\w .@+'-]{0,62}\w)?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
PARTICIPANT = re.compile(r"\D{7,}\d+")
MAXIMUM = re.compile(r"\d+[.,]00")

Row = dict[str, str]


@dataclass(frozen=True)
class Roster:
    """Each student's name, other ids and whole row, and the rows that are not students."""

    students: dict[str, dict[str, Any]]
    skipped: list[str]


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


def by_alias(students: dict[str, Any]) -> dict[str, str]:
    """Return the student for each id, and for each username or address that only one has."""
    holders = defaultdict(set)
    for student, entry in students.items():
        for alias in entry.get("aliases", ()):
            holders[fold(alias)].add(student)
    unique = {alias: found.pop() for alias, found in holders.items() if len(found) == 1}
    return unique | {fold(student): student for student in students}


def platform_of(entries: Iterable[dict[str, Any]]) -> str:
    """Return the kind of list that a class came from. A platform's outranks a plain table."""
    present = {kind for entry in entries for kind in entry.get("rows", ())}
    return next((kind for kind in KINDS if kind in present), "table")


def platform_number(entry: dict[str, Any], platform: str) -> str | None:
    """Return the number that Canvas or Moodle puts in the names of a student's files."""
    if row := entry.get("rows", {}).get("canvas" if platform == "canvas" else "worksheet"):
        return row["ID"] if platform == "canvas" else re.sub(r"\D", "", next(iter(row.values())))
    return None


def read_roster(path: Path) -> Roster:
    """Return the students by id, in the roster's order."""
    with TemporaryDirectory() as scratch:
        # Blackboard's "xls" is no workbook, but tab-separated text.
        is_text = path.suffix.lower() == ".xls" and path.read_bytes().startswith(BOM_UTF16_LE)
        source = shutil.copy(path, Path(scratch, f"{path.stem}.tsv")) if is_text else path
        table = read_table(source, text=True).fillna("")
    rows = [
        {str(k): unicodedata.normalize("NFC", " ".join(v.split())) for k, v in row.items()}
        for row in table.to_dict("records")
    ]
    headers = {re.sub(r"[\W_]", "", header).casefold(): header for header in rows[0]}
    emails = [h for h in rows[0] if 2 * sum(bool(EMAIL.fullmatch(r[h])) for r in rows) > len(rows)]
    kind = _kind(headers, rows, emails)
    skipped = [next(filter(None, row.values())) for row in rows if _is_extra(row, kind)]
    rows = [row for row in rows if not _is_extra(row, kind)]
    known = [headers[h] for h in ID_HEADERS if h in headers] + emails
    numbers = {"canvas": ["ID"], "worksheet": [str(table.columns[0])]}.get(kind, [])
    known = [column for column in known if column not in numbers]
    columns = known + numbers
    if not (columns and rows):
        listed = ", ".join(headers.values())
        raise HomeworkError(f"{path} needs students under a column 'id'. It has: {listed}.")
    complete = [c for c in columns if kind != "table" and all(row[c] for row in rows)]
    key = (complete or columns)[0]
    for row in rows:
        name = _name(row, headers, kind).strip() or next(filter(None, row.values()), "")
        _require_id(path, row[key], name, [row[column] for column in columns])
    refuse_repeats(row[key] for row in rows)
    students = {
        row[key]: {
            "name": _name(row, headers, kind),
            "aliases": [row[column] for column in known if row[column]],
            "rows": {kind: row},
        }
        for row in rows
    }
    return Roster(students, skipped)


def _kind(headers: dict[str, str], rows: list[Row], emails: list[str]) -> str:
    order, columns = list(headers), list(headers.values())
    if "Section" in columns and "ID" in columns[1:3] and columns[0] in ("Student", "LastName"):
        return "canvas"
    if order[:3] == ["lastname", "firstname", "username"]:
        return "blackboard"
    # Moodle translates its headers, so its lists are known by their contents too.
    is_numbered = all(PARTICIPANT.fullmatch(row[columns[0]]) for row in rows)
    if is_numbered and (order[0] == "identifier" or any(map(MAXIMUM.fullmatch, rows[0].values()))):
        return "worksheet"
    is_plain = order[0] in ID_HEADERS + NAME_HEADERS
    return "moodle" if emails and columns.index(emails[0]) >= 2 and not is_plain else "table"


def _is_extra(row: Row, kind: str) -> bool:
    """Return whether a row holds settings, or the account with which a lecturer tries things."""
    if kind == "canvas":
        made_up = re.fullmatch(r"[0-9a-f]{40}", row.get("SIS Login ID", ""))
        is_test = made_up or ", ".join(list(row.values())[:2]).startswith("Student, Test")
        return not row["ID"] or bool(is_test and not row.get("SIS User ID"))
    return kind == "blackboard" and list(row.values())[2].endswith("_previewuser")


def _name(row: Row, headers: dict[str, str], kind: str) -> str:
    def cell(spellings: tuple[str, ...]) -> str:
        return next((row[headers[h]] for h in spellings if h in headers), "")

    if kind == "canvas" and "Student" in row:
        return " ".join(reversed(row["Student"].split(", ", 1)))
    by_position = {"moodle": slice(0, 2), "worksheet": slice(1, 2)}.get(kind, slice(0))
    named = cell(NAME_HEADERS) or f"{cell(FIRST_HEADERS)} {cell(LAST_HEADERS)}".strip()
    return named or " ".join(list(row.values())[by_position])


def _require_id(path: Path, student: str, name: str, ids: list[str]) -> None:
    for rounded in filter(ROUNDED.fullmatch, ids):
        raise HomeworkError(
            f"{path}: the id '{rounded}' of {name!r} has been rounded by a spreadsheet. Export "
            "the roster again, and do not open and save it, or format the column as text first."
        )
    if not student:
        raise HomeworkError(
            f"{path}: the row of {name!r} has no id. Give it one, or delete it. A platform's "
            "export needs neither if its headers and their order are left as they came."
        )
    if not is_safe(student):
        raise HomeworkError(
            f"{path}: the id '{student}' is unsafe as a file name. "
            "Use up to 64 letters and digits, with any . _ - @ between them."
        )
