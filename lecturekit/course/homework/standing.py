"""Where each student stands: the automatic result, joined with what was given by hand."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from .folder import Folder, read_json
from .gradebook import Mark
from .master import Master, Part
from .results import Result


@dataclass(frozen=True)
class Standing:
    """One student's points. `shared` names the handouts that they and others have mixed up."""

    master: Master
    id: str
    name: str
    result: Result
    marks: dict[str, Mark]
    shared: list[str]

    @property
    def status(self) -> str:
        """The word for the sheet."""
        return "flagged" if self.shared and self.result.status == "graded" else self.result.status

    @property
    def notes(self) -> list[str]:
        """All that a lecturer should know."""
        typed = [f"typed text was not read: {path}" for path in self.result.typed]
        return [*self.shared, *self.result.notes, *typed]

    def mark(self, question: Part) -> Mark:
        """Return what a person has given to a question."""
        return self.marks.get(question.name, Mark())

    def points(self, question: Part) -> float | None:
        """Return a question's points. A mark given by hand overrides the automatic one."""
        by_hand = self.mark(question).points
        return (self.result.scores or {}).get(question.name) if by_hand is None else by_hand

    def _sum(self, questions: list[Part], extra: float = 0) -> float | None:
        points = extra + sum(self.points(question) or 0 for question in questions)
        return None if self.result.scores is None else round(points, 6)

    @property
    def score(self) -> float | None:
        """The points from checks."""
        return self._sum([question for question in self.master.questions if question.is_check])

    @property
    def extra(self) -> float:
        """Extra credit, given by hand."""
        return sum(mark.extra or 0 for mark in self.marks.values())

    @property
    def total(self) -> float | None:
        """All points given so far, with any extra credit."""
        return self._sum(self.master.questions, self.extra)

    @property
    def unmarked(self) -> int | None:
        """The number of written answers that await a mark."""
        waiting = sum(self.points(part) is None for part in self.master.questions)
        return None if self.result.scores is None else waiting


def standings(folder: Folder, master: Master, marks: dict[str, dict[str, Mark]]) -> list[Standing]:
    """Return every student's standing, from the stored results."""
    students: dict[str, Any] = read_json(folder.enrolment)
    results = {student: Result(**read_json(folder.result(student))) for student in students}
    shared = defaultdict(list)
    for sender, result in results.items():
        for path, other in result.handouts.items():
            for student in (sender, other):
                shared[student].append(
                    f"{sender} handed in {path}, which is the handout of {other}"
                )
    return [
        Standing(master.with_data(entry["data"]), s, entry["name"], results[s], marks[s], shared[s])
        for s, entry in students.items()
    ]
