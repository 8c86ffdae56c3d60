"""The totals of a course, in the form that the roster's platform imports."""

import re
from pathlib import Path
from typing import Any

from . import HomeworkError
from .folder import Folder, enrolled, read_json
from .gradebook import Gradebook
from .master import read_master
from .migration import upgrade
from .results import digest
from .roster import platform_of
from .sheet import write_csv, write_xlsx
from .standing import Standing, standings

# Canvas and Blackboard follow an assignment's title with their own number for it.
NUMBERED_TITLE = re.compile(r"(.*?) *(\(\d+\)|(\[.*\])? *\|\d+)")
WORKSHEET_ONLY = re.compile(
    r"Identifier|Status|.*grade.*|Last modified.*|Feedback.*", re.IGNORECASE
)


def export(course: Path, path: Path, names: list[str], partial: bool) -> str:
    """Write a row for each student and a column for each set, and return what was done."""
    upgrade(course)
    assigned = sorted(file.stem for file in (course / "assigned").glob("*.json"))
    graded = [name for name in assigned if Folder(course, name).grades(".csv").exists()]
    if not graded or not set(names) <= set(graded):
        listed_sets = ", ".join(graded) or "none"
        raise HomeworkError(f"Run grade first. The graded sets in {course} are: {listed_sets}.")
    sets = {name: _standings(Folder(course, name)) for name in names or graded}
    waiting = {
        (name, standing.id): reason
        for name, rows in sets.items()
        for standing in rows
        if (reason := _why_unfinished(Folder(course, name), standing))
    }
    if waiting and not partial:
        listed = [f"{name} of {student} {reason}" for (name, student), reason in waiting.items()]
        raise HomeworkError(
            f"Nothing was exported, because {len(listed)} totals are not final: "
            f"{'; '.join(listed[:5])}{'; ...' * (len(listed) > 5)}. Finish them, name only the "
            "finished sets, or pass --partial to leave them empty."
        )
    totals = {
        name: {s.id: s.total for s in rows if (name, s.id) not in waiting}
        for name, rows in sets.items()
    }
    students = enrolled(course)
    maxima = {name: rows[0].master.points for name, rows in sets.items()}
    kind = platform_of(students.values())
    # A worksheet is one assignment's own, and only the English one is known by its headers.
    own = read_json(Folder(course, next(iter(sets))).enrolment)
    if len(sets) == 1 and any(
        "Grade" in e.get("rows", {}).get("worksheet", ()) for e in own.values()
    ):
        kind, students = "one worksheet", own
    rows = {student: _row(student, entry, kind) for student, entry in students.items()}
    table = _table(kind, {student: row for student, row in rows.items() if row}, totals, maxima)
    if path.suffix.lower() == ".xlsx":
        write_xlsx(path, table)
    else:
        write_csv(path, table)

    lines = [f"Wrote the totals of {', '.join(sets)} to {path}."]
    if outside := [student for student, row in rows.items() if not row]:
        lines.append(f"Left out, as they are not in the platform's roster: {', '.join(outside)}")
    for name, rows_of_set in sets.items():
        if empty := [s.id for s in rows_of_set if totals[name].get(s.id) is None]:
            lines.append(f"{name} is left empty for {', '.join(empty)}")
        if held := sum(bool(e["reason"]) for e in read_json(Folder(course, name).held).values()):
            lines.append(f"{name} has files with no owner: {held}, in {name}-unmatched.csv")
    lines += [f"{name} has not been graded." for name in assigned if not names and name not in sets]
    return "\n".join(lines)


def _standings(folder: Folder) -> list[Standing]:
    master = read_master(folder.master)
    with Gradebook(folder, master) as gradebook:
        return standings(folder, master, gradebook.marks())


def _why_unfinished(folder: Folder, standing: Standing) -> str:
    result = standing.result
    if result.status == "error" or result.rules[:1] not in ([], [digest(standing.master.parts)]):
        return "must be graded again"
    return f"has {standing.unmarked} unmarked" if standing.unmarked else ""


def _row(student: str, entry: dict[str, Any], kind: str) -> dict[str, str] | None:
    rows = entry.get("rows", {})
    if kind == "table":
        return rows.get(kind) or {"id": student, "name": entry["name"]}
    if kind == "moodle":
        return rows.get(kind) or rows.get("worksheet")
    return rows.get(kind.removeprefix("one "))


def _table(
    kind: str,
    rows: dict[str, dict[str, str]],
    totals: dict[str, dict[str, float | None]],
    maxima: dict[str, float],
) -> list[list[Any]]:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    titles = {
        found[1].casefold(): found[0] for found in map(NUMBERED_TITLE.fullmatch, columns) if found
    }
    headings = [titles.get(name.casefold(), name) for name in totals]
    if kind == "canvas":
        columns = columns[: columns.index("Section") + 1]
    elif kind == "blackboard":
        columns = columns[: 3 + ("Student ID" in columns)]
    elif kind == "one worksheet":
        headings = ["Grade"]
        columns = [c for c in columns if c not in ("Grade", "Feedback comments")]
    else:
        columns = [c for c in columns if c not in totals and not WORKSHEET_ONLY.fullmatch(c)]
    table: list[list[Any]] = [[*columns, *headings]]
    if kind == "canvas":
        table.append(["    Points Possible", *[""] * (len(columns) - 1), *maxima.values()])
    for student, row in rows.items():
        table.append(
            [*(row.get(c, "") for c in columns), *(t.get(student) for t in totals.values())]
        )
    return table
