"""nbgrader's gradebook, which holds the marks and comments given by hand."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import asdict, dataclass
from pathlib import Path

import nbgrader
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, create_engine

from ...files import write
from . import HomeworkError
from .folder import Folder, read_json, write_json
from .formgrader import CONFIG
from .master import Master, new_notebook


@dataclass
class Mark:
    """What a person has given to one cell."""

    points: float | None = None
    extra: float | None = None
    comment: str | None = None


def _url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path.resolve()))


def _create(path: Path) -> None:
    """Make an empty gradebook. nbgrader's own way needs the alembic program on the PATH."""
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        scripts = ScriptDirectory(str(Path(nbgrader.__file__).with_name("alembic")))
        MigrationContext.configure(connection).stamp(scripts, "head")
    with engine.connect() as connection:
        write(path, connection.connection.serialize())
    engine.dispose()


class Gradebook(api.Gradebook):
    """The gradebook of a course folder, turned to one assignment."""

    def __init__(self, folder: Folder, master: Master) -> None:
        path, config = folder.root / "gradebook.db", folder.root / "nbgrader_config.py"
        if not path.exists():
            _create(path)
        if not config.exists():
            write(config, CONFIG)
        super().__init__(_url(path))
        self.folder, self.name = folder, master.name
        self.notices: list[str] = []
        self.update_or_create_assignment(self.name)
        maxima = {
            cell.name: cell.max_score
            for notebook in self.find_assignment(self.name).notebooks
            for cell in (*notebook.grade_cells, *notebook.task_cells)
        }
        cells = [part.cell(part.full) for part in master.parts if part.name]
        where = {"notebook": self.name, "assignment": self.name, "db_url": _url(path)}
        try:
            SaveCells().preprocess(new_notebook(cells), {"nbgrader": where})
        except RuntimeError:
            self.close()
            raise HomeworkError(
                f"{self.name} has been graded, so its nbgrader cells cannot be added, removed or "
                "renamed. Their text and points can change."
            ) from None
        self.db.expire_all()
        for student, marks in self.marks().items():
            outdated = {
                q.name
                for q in master.questions
                if (given := marks[q.name].points) is not None
                and (maxima.get(q.name, q.points) != q.points or given > q.points)
            }
            self.set_aside(student, outdated, "its maximum has changed", keep_comments=True)

    def set_aside(
        self, student: str, cells: Container[str], why: str, keep_comments: bool = False
    ) -> None:
        """Return some of a student's answers to the marking queue, and file what they had."""
        if not cells:
            return
        [notebook] = self.find_submission(self.name, student).notebooks
        removed: dict[str, Mark] = defaultdict(Mark)
        for grade in (grade for grade in notebook.grades if grade.name in cells):
            removed[grade.name] = Mark(grade.manual_score, grade.extra_credit)
            grade.manual_score = grade.extra_credit = None
            grade.needs_manual_grade = grade.auto_score is None
        for comment in notebook.comments:
            if comment.name in cells and not keep_comments:
                removed[comment.name].comment = comment.manual_comment
                comment.manual_comment = None
        if given := {cell: asdict(mark) for cell, mark in removed.items() if mark != Mark()}:
            record = read_json(self.folder.set_aside)
            record.setdefault(student, []).append({"why": why, "marks": given})
            write_json(self.folder.set_aside, record)
            self.notices.append(f"Set aside the marks of {student} for {', '.join(given)}: {why}.")
        self.db.commit()

    def withdraw(self, student: str) -> None:
        """Remove a student's work from the marker's view, with its marks and comments."""
        self.set_aside(student, self.marks()[student], "the work was withdrawn")
        self.remove_submission(self.name, student)
        self.folder.marking_copy(student).unlink(missing_ok=True)

    def record(self, student: str, name: str, scores: dict[str, float], flagged: bool) -> None:
        """Store a student's automatic points, and leave alone all that was given by hand."""
        # nbgrader's pages show names as HTML.
        self.update_or_create_student(student, last_name=name.replace("<", "‹"), first_name="")
        with self.db.no_autoflush:  # nbgrader queries while its new rows are half built
            [notebook] = self.update_or_create_submission(self.name, student).notebooks
        for grade in notebook.grades:
            grade.auto_score = scores.get(grade.name)
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        notebook.flagged = notebook.flagged or flagged
        self.db.commit()

    def marks(self) -> dict[str, dict[str, Mark]]:
        """Return the marks and comments by student and cell, for all who are in the gradebook."""
        marks: dict[str, dict[str, Mark]] = defaultdict(lambda: defaultdict(Mark))
        for table, field, column in [
            (api.Grade, "points", api.Grade.manual_score),
            (api.Grade, "extra", api.Grade.extra_credit),
            (api.Comment, "comment", api.Comment.manual_comment),
        ]:
            rows = (
                self.db.query(api.SubmittedAssignment.student_id, api.BaseCell.name, column)
                .select_from(table)
                .join(table.cell)
                .join(table.notebook)
                .join(api.SubmittedNotebook.assignment)
                .join(api.SubmittedAssignment.assignment)
                .filter(api.Assignment.name == self.name)
            )
            for student, cell, value in rows:
                setattr(marks[student][cell], field, value)
        return marks
