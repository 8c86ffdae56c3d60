"""The course folder: its format version, its secret, and where each thing is kept."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...files import write
from . import HomeworkError

FORMAT = 2


def write_json(path: Path, content: object) -> None:
    """Write JSON as Jupyter lays it out."""
    write(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """Return one of the folder's records, which is empty if it has not been written."""
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise HomeworkError(f"{path} is damaged ({error}). Restore it from a backup.") from None


def enrolled(course: Path) -> dict[str, Any]:
    """Return the students of all sets. Where rosters differ, the one assigned last prevails."""
    students: dict[str, Any] = {}
    for path in sorted(course.glob("assigned/*.json"), key=lambda path: path.stat().st_mtime):
        for student, entry in read_json(path).items():
            old = students.get(student, {})
            students[student] = old | entry | {"rows": old.get("rows", {}) | entry.get("rows", {})}
    return students


@dataclass(frozen=True)
class Folder:
    """One assignment's places in a course folder."""

    root: Path
    name: str

    def secret(self) -> str:
        """Return the course secret, starting the course if it is new."""
        path = self.root / "course.json"
        if not path.exists():
            if self.enrolment.parent.exists():
                raise HomeworkError(f"{path} is missing. Restore it from a backup.")
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_json(path, {"format": FORMAT, "secret": secrets.token_hex(32)})
            path.chmod(0o600)
        return read_json(path)["secret"]

    @property
    def master(self) -> Path:
        """The master as it was assigned, where nbgrader looks for it."""
        return self.root / "source" / self.name / f"{self.name}.ipynb"

    @property
    def enrolment(self) -> Path:
        """Each student's name, other ids, rows of the rosters and personal data."""
        return self.root / "assigned" / f"{self.name}.json"

    @property
    def superseded(self) -> Path:
        """The folder of masters that a correction has replaced."""
        return self.root / "superseded" / self.name

    @property
    def class_handout(self) -> Path:
        """The one handout that serves the whole class."""
        return self.root / "handouts" / f"{self.name}.ipynb"

    @property
    def held(self) -> Path:
        """The files that have no sure owner."""
        return self.root / "held" / f"{self.name}.json"

    @property
    def set_aside(self) -> Path:
        """The marks and comments that were given by hand to work that no longer counts."""
        return self.root / "set-aside" / f"{self.name}.json"

    def result(self, student: str) -> Path:
        """Return the record of a student's work."""
        return self.of("results", student, ".json")

    def of(self, kind: str, student: str, suffix: str) -> Path:
        """Return a student's handout, solution, result or feedback."""
        return self.root / kind / self.name / f"{student}{suffix}"

    def marking_copy(self, student: str) -> Path:
        """Return the notebook that nbgrader's interface shows."""
        return self.root / "autograded" / student / self.name / f"{self.name}.ipynb"

    def grades(self, ending: str) -> Path:
        """Return the grade sheet, or a table beside it."""
        return self.root / "grades" / f"{self.name}{ending}"
