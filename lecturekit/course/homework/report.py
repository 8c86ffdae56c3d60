"""What a run of `grade` writes: the sheet, the summary, the held files and the feedback."""

import io
import zipfile
from collections import Counter
from statistics import fmean
from typing import Any

from ...display import Table
from ...files import write
from .feedback import feedback_page
from .folder import Folder
from .master import Master
from .sheet import Rows, write_csv, write_xlsx
from .standing import Standing

BEFORE = ("id", "name", "status", "score", "max_score")
AFTER = ("total", "max_total", "unmarked", "file", "notes", "late")


def report(
    folder: Folder, master: Master, standings: list[Standing], held: Rows, notices: list[str]
) -> str:
    """Write them all, and return what to print."""
    rows, summary = _grade_sheet(master, standings), _summary(master, standings)
    write_csv(folder.grades(".csv"), rows)
    write_xlsx(folder.grades(".xlsx"), rows)
    write_csv(folder.grades("-summary.csv"), summary)
    write_csv(folder.grades("-unmatched.csv"), [["file", "reason"], *held])

    notes = [*notices, *(f"Held, not graded: {path!r} {reason}" for path, reason in held)]
    if waiting := sum(standing.unmarked or 0 for standing in standings):
        notes.append(f"Written answers to mark: {waiting}. Run grade again when you have.")
    notes += [f"Grades: {folder.grades('.csv')}", *_write_feedback(folder, standings)]
    counts = Counter(standing.status for standing in standings)
    title = f"{master.name}: " + ", ".join(f"{n} {status}" for status, n in counts.most_common())
    return repr(Table(title, summary[0], summary[1:], notes))


def _write_feedback(folder: Folder, standings: list[Standing]) -> list[str]:
    """Write each student's page, and a zip of those that a platform can take back."""
    pages = folder.root / "feedback" / folder.name
    content, path = io.BytesIO(), pages.with_name(f"{folder.name}.zip")
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for standing in standings:
            page = feedback_page(standing)
            write(folder.of("feedback", standing.id, ".html"), page)
            if standing.result.prefix:
                archive.writestr(f"{standing.result.prefix}feedback.html", page)
    if not archive.namelist():
        path.unlink(missing_ok=True)
        return [f"Feedback: {pages}"]
    write(path, content.getvalue())
    lines = [f"Feedback: {pages}, and {path} for the platform"]
    if others := [s.id for s in standings if s.result.file and not s.result.prefix]:
        lines.append(f"Not in the zip, as their work came another way: {', '.join(others)}")
    return lines


def _grade_sheet(master: Master, standings: list[Standing]) -> Rows:
    questions = master.questions
    columns = [f"question {q.name}" if q.name in BEFORE + AFTER else q.name for q in questions]
    max_score = sum(question.points for question in questions if question.is_check)
    rows = [
        [
            *(s.id, s.name, s.status, s.score, max_score),
            *map(s.points, questions),
            *(s.total, master.points, s.unmarked, s.result.file, "; ".join(s.notes)),
            "late" if s.result.upload.label.late else "",
        ]
        for s in standings
    ]
    return [[*BEFORE, *columns, *AFTER], *rows]


def _summary(master: Master, standings: list[Standing]) -> Rows:
    """Return a header and a row for each question, over the students who have points for it."""
    rows: list[list[Any]] = [["question", "points", "students", "mean", "full_marks", "zero"]]
    for question in master.questions:
        given = [points for s in standings if (points := s.points(question)) is not None]
        mean = round(fmean(given), 2) if given else None
        full = sum(points >= question.points for points in given)
        rows.append([question.name, question.points, len(given), mean, full, given.count(0)])
    return rows
