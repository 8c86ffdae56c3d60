"""Grading one student: from their files to a result that can be stored."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from . import HomeworkError, rebuild
from .intake import Upload
from .limits import FILES_PER_STUDENT
from .marking_copy import marking_copy
from .master import Master
from .match import Matching
from .results import Result, digest, file_key
from .sandbox import STOPS, Sandboxes
from .scoring import Scored, messages, score


@dataclass(frozen=True)
class Attempt:
    """One file, run in the order that served it best."""

    upload: Upload
    matching: Matching
    scored: Scored

    @property
    def is_familiar(self) -> bool:
        """Whether it is surely this assignment. Ids alone prove little: every master has a q1."""
        matching = self.matching
        given = {i for i, part in enumerate(matching.parts) if not part.is_answer}
        intact = {
            part for cell, part in matching.copies.items() if matching.is_untouched(cell, part)
        }
        return bool(self.upload.assignment) or 2 * len(intact & given) > len(given)


def attempt(sandboxes: Sandboxes, master: Master, upload: Upload, seconds: float) -> Attempt:
    """Run one file."""
    matching = Matching(master, upload.cells)
    full_marks = sum(part.points for part in master.parts if part.is_check)
    runs = []
    for steps in rebuild.arrangements(matching):
        runs.append(score(sandboxes, master.parts, steps, seconds))
        if runs[-1].total >= full_marks:
            break
    return Attempt(upload, matching, max(runs, key=lambda run: run.total))


def try_solution(sandboxes: Sandboxes, master: Master, seconds: float) -> None:
    """Refuse to grade where the model answers fail, since a whole class would then score 0."""
    steps = [rebuild.Step(part.kind, part.solved, part) for part in master.parts]
    scored = score(sandboxes, master.parts, steps, seconds)
    if any(out.failed for step in steps if step.is_check for _, out in scored.of(step)):
        (step, _), outcome = next(item for item in scored.outcomes.items() if item[1].failed)
        raise HomeworkError(
            f"Nothing was graded, because the model answers of {master.name} fail in the sandbox: "
            f"cell {steps.index(step) + 1} {STOPS.get(outcome.stop) or 'raised ' + outcome.error}"
        )


def _lateness(upload: Upload) -> tuple[Any, ...]:
    """Return a key that orders files: by the platform's attempt, the time saved, then "(2)"."""
    return upload.label.attempt, upload.saved, [*map(int, re.findall(r"\d+", upload.path.name))]


def to_consider(uploads: list[Upload], earlier: Result) -> list[Upload]:
    """Return the files that may change a result, the latest first."""
    files = sorted((u for u in uploads if not u.label.is_typed), key=_lateness, reverse=True)
    if not earlier.cells:
        return files
    counted = earlier.upload
    new = [upload for upload in files if not earlier.has_seen(upload)]
    if any(upload.cells == counted.cells for upload in files):
        return [u for u in files if u in new or u.cells == counted.cells] if new else []
    return [upload for upload in new if not 0 < upload.label.attempt < counted.label.attempt]


def grade_student(
    sandboxes: Sandboxes, master: Master, uploads: list[Upload], earlier: Result, seconds: float
) -> tuple[Result, dict[str, Any] | None]:
    """Return a student's result, and the marker's notebook if there was work to grade."""
    flags, status = [], "missing"
    attempts: list[Attempt] = []
    for upload in uploads:
        if upload.problem:
            flags.append(f"{upload.path} {upload.problem}")
            status = "unreadable"
        elif upload.assignment not in ("", master.name):
            flags.append(f"{upload.path} is {upload.assignment}, not {master.name}")
            status = "wrong assignment"
        elif any(upload.cells == tried.upload.cells for tried in attempts):
            continue
        elif len(attempts) == FILES_PER_STUDENT:
            flags.append(f"{upload.path} was not run: only the {FILES_PER_STUDENT} newest are")
        elif (one := attempt(sandboxes, master, upload, seconds)).is_familiar or one.scored.total:
            attempts.append(one)
        else:
            flags.append(f"{upload.path} does not look like {master.name}")
            status = "wrong assignment"
    if not attempts and earlier.cells:
        attempts = [attempt(sandboxes, master, earlier.upload, seconds)]
        kept = f"{earlier.file}, from an earlier run, still counts"
        flags = [*flags, kept] if flags else list(earlier.file_flags)
    if not attempts:
        return replace(earlier, status=status, notes=flags, file=str(uploads[0].path)), None

    best = max(attempts, key=lambda tried: tried.scored.total)  # the first, so the latest, of a tie
    if len(attempts) > 1:
        files = ", ".join(f"{one.upload.path} scores {one.scored.total:g}" for one in attempts)
        flags.append(f"several files ({files}), of which {best.upload.path} counts")
    if earlier.cells and earlier.upload.cells != best.upload.cells:
        before = sum((earlier.scores or {}).values())
        flags.append(f"replaces {earlier.file}, which scored {before:g}")
    doubts, notes = rebuild.remarks(best.matching)
    doubts += best.scored.stops
    doubts += ["most of the handout's cells are gone"] * (not best.is_familiar)
    doubts += ["no question is answered"] * (not best.matching.answers)
    result = replace(
        earlier,
        status="flagged" if flags or doubts else "graded",
        notes=flags + doubts + notes,
        scores=best.scored.scores,
        values=best.scored.values,
        errors=messages(sandboxes, master.parts, best.scored, seconds),
        file=str(best.upload.path),
        cells=list(map(asdict, best.upload.cells)),
        file_flags=flags,
        rules=[digest(master.parts), seconds],
    )
    return result, marking_copy(best.scored, digest(result.cells))


def received(result: Result, student: str, uploads: list[Upload]) -> Result:
    """Return a result with what is known of some files from their names and first cells alone."""
    others = {str(u.path): u.student for u in uploads if u.student not in ("", student)}
    typed = {str(upload.path) for upload in uploads if upload.label.is_typed}
    # Canvas takes feedback only on the latest attempt, whichever one counts.
    new = [u for u in uploads if not (result.has_seen(u) or u.label.is_typed)]
    sent = [upload.label for upload in new if upload.label.platform in ("canvas", "moodle")]
    latest = max(sent, key=lambda label: label.attempt, default=None)
    is_later = latest and latest.attempt >= result.upload.label.attempt
    return replace(
        result,
        seen=sorted({*result.seen, *map(file_key, uploads)}),
        handouts=result.handouts | others,
        typed=sorted({*result.typed, *typed}),
        prefix=latest.prefix if latest and is_later else result.prefix,
    )
