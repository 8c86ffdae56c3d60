"""The grade sheet and the class summary."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from ...files import write
from .gradebook import Mark
from .master import Master, Part
from .student import Result

Rows = Sequence[Sequence[Any]]
BEFORE = ("id", "name", "status", "score", "max_score")
AFTER = ("total", "max_total", "unmarked", "file", "notes")


@dataclass(frozen=True)
class Standing:
    """One student's automatic result, joined with what was given by hand."""

    master: Master
    id: str
    name: str
    result: Result
    marks: dict[str, Mark]

    def points(self, question: Part) -> float | None:
        """Return a question's points. A mark given by hand overrides the automatic one."""
        by_hand = self.marks.get(question.name, Mark()).points
        return (self.result.scores or {}).get(question.name) if by_hand is None else by_hand

    @property
    def score(self) -> float | None:
        """The points from checks."""
        points = (self.points(part) or 0 for part in self.master.questions if part.is_check)
        return None if self.result.scores is None else sum(points)

    @property
    def extra(self) -> float:
        """Extra credit, given by hand."""
        return sum(mark.extra or 0 for mark in self.marks.values())

    @property
    def total(self) -> float | None:
        """All points given so far, with any extra credit."""
        points = sum(self.points(part) or 0 for part in self.master.questions)
        return None if self.result.scores is None else points + self.extra

    @property
    def unmarked(self) -> int | None:
        """The number of written answers that await a mark."""
        waiting = sum(self.points(part) is None for part in self.master.questions)
        return None if self.result.scores is None else waiting


def grade_sheet(master: Master, standings: list[Standing]) -> Rows:
    """Return a header and a row for each student."""
    questions = master.questions
    columns = [f"question {q.name}" if q.name in BEFORE + AFTER else q.name for q in questions]
    max_score = sum(question.points for question in questions if question.is_check)
    max_total = sum(question.points for question in questions)
    rows = [
        [
            *(s.id, s.name, s.result.status, s.score, max_score),
            *map(s.points, questions),
            *(s.total, max_total, s.unmarked, s.result.file, "; ".join(s.result.notes)),
        ]
        for s in standings
    ]
    return [[*BEFORE, *columns, *AFTER], *rows]


def summary(master: Master, standings: list[Standing]) -> Rows:
    """Return a header and a row for each question, over the students who have points for it."""
    rows: list[list[Any]] = [["question", "points", "students", "mean", "full_marks", "zero"]]
    for question in master.questions:
        given = [points for s in standings if (points := s.points(question)) is not None]
        mean = round(fmean(given), 2) if given else None
        full = sum(points >= question.points for points in given)
        rows.append([question.name, question.points, len(given), mean, full, given.count(0)])
    return rows


def _field(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.10g}"
    # A spreadsheet would take these for the start of a formula.
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def write_csv(path: Path, rows: Rows) -> None:
    """Write a table in which text stays text."""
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
