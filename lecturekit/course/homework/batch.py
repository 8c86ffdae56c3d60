"""Grading a class: several sandboxes at once, with each result stored as soon as it is known."""

import os
from collections import Counter
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from tqdm import tqdm

from ...display import Table
from ...files import write
from . import HomeworkError, sheet
from .feedback import feedback_page
from .folder import Folder, read_json, write_json
from .gradebook import Gradebook
from .intake import Upload, read_uploads
from .master import Master, read_master
from .owners import Pile, sort_uploads
from .sandbox import Sandbox
from .student import Result, fingerprint, grade_student, try_solution

Job = tuple[Master, Pile, Result | None]
Graded = tuple[str, Result, dict[str, Any] | None]
MOST_SANDBOXES = 4  # each may use gigabytes


def grade(homework: str, submissions: Path, course: Path, seconds: float, protected: bool) -> str:
    """Grade what has changed, write the sheet and the feedback, and return a report."""
    folder = Folder(course, Path(homework).name.removesuffix(".ipynb"))
    students = read_json(folder.enrolment)
    if not students:
        raise HomeworkError(f"{folder.name} has not been assigned in {course}. Run assign first.")
    if homework != folder.name and Path(homework).read_bytes() != folder.master.read_bytes():
        raise HomeworkError(f"{homework} has changed since it was assigned. Assign it again first.")
    old = [read_master(path) for path in folder.superseded.glob("*.ipynb")]
    texts = {part.public for version in old for part in version.parts}
    master = replace(read_master(folder.master), superseded=tuple(texts))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, MOST_SANDBOXES)
    sandboxes = [Sandbox([course, submissions], protected) for _ in range(count)]
    piles, strays = sort_uploads(read_uploads(submissions, course), students, master.name)

    with Gradebook(folder, master) as gradebook:
        recorded = gradebook.marks()
        results, jobs = {}, {}
        for student, entry in students.items():
            edition = master.with_data(entry["data"])
            stored = read_json(folder.of("results", student, ".json"))
            earlier = Result(**stored) if stored else None
            can_mark = student in recorded and folder.marking_copy(student).exists()
            whole = earlier and (can_mark or not earlier.cells)
            if earlier and whole and _is_current(earlier, edition, piles[student], seconds):
                results[student] = earlier
            else:
                jobs[student] = (edition, piles[student], earlier)
        graded = _grade_all(sandboxes, jobs, seconds)
        try:
            progress = tqdm(
                graded, master.name, len(students), initial=len(results), unit="student"
            )
            for student, result, notebook in progress:
                if notebook and result.scores is not None:
                    write_json(folder.marking_copy(student), notebook)
                    name, flagged = students[student]["name"], result.status == "flagged"
                    gradebook.record(student, name, result.scores, flagged)
                if result.fingerprint:
                    write_json(folder.of("results", student, ".json"), asdict(result))
                results[student] = result
        finally:
            graded.close()
        marks = gradebook.marks()
    standings = [
        sheet.Standing(master, student, entry["name"], results[student], marks[student])
        for student, entry in students.items()
    ]
    return _report(folder, master, standings, strays)


def _is_current(result: Result, master: Master, pile: Pile, seconds: float) -> bool:
    """Return whether a stored result stands. Work graded before need not be handed in again."""
    now, then = fingerprint(master, pile, seconds), result.fingerprint
    if pile.uploads or pile.flags or result.status == "missing":
        return now == then
    return now["rules"] == then["rules"] or not result.cells


def _grade_all(
    sandboxes: list[Sandbox], jobs: dict[str, Job], seconds: float
) -> Generator[Graded, None, None]:
    """Yield each student with their result and marking copy, as they finish."""
    idle: SimpleQueue[Sandbox] = SimpleQueue()
    for sandbox in sandboxes:
        idle.put(sandbox)

    def work(student: str) -> Graded:
        master, pile, earlier = jobs[student]
        sandbox = idle.get()
        try:
            result, notebook = grade_student(sandbox, master, pile, earlier, seconds)
            return (
                student,
                replace(result, fingerprint=fingerprint(master, pile, seconds)),
                notebook,
            )
        except Exception as error:  # not stored, so the next run tries again
            return student, Result("error", [f"grading failed: {error!r}"]), None
        finally:
            idle.put(sandbox)

    with_work = [master for master, pile, earlier in jobs.values() if pile.uploads or earlier]
    with ThreadPoolExecutor(len(sandboxes)) as pool:
        try:
            if with_work:
                starting = sandboxes[: len(with_work)]
                list(pool.map(lambda box: try_solution(box, with_work[0], seconds), starting))
            for future in as_completed([pool.submit(work, student) for student in jobs]):
                yield future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for sandbox in sandboxes:
                sandbox.close()


def _report(
    folder: Folder, master: Master, standings: list[sheet.Standing], strays: list[Upload]
) -> str:
    rows, summary = sheet.grade_sheet(master, standings), sheet.summary(master, standings)
    unmatched = [[str(upload.path), _why_stray(upload)] for upload in strays]
    sheet.write_csv(folder.grades(".csv"), rows)
    sheet.write_xlsx(folder.grades(".xlsx"), rows)
    sheet.write_csv(folder.grades("-summary.csv"), summary)
    sheet.write_csv(folder.grades("-unmatched.csv"), [["file", "reason"], *unmatched])
    for standing in standings:
        write(folder.of("feedback", standing.id, ".html"), feedback_page(standing))

    counts = Counter(standing.result.status for standing in standings)
    title = f"{master.name}: " + ", ".join(f"{n} {status}" for status, n in counts.most_common())
    notes = [f"Not graded: {path!r} {reason}" for path, reason in unmatched]
    if waiting := sum(standing.unmarked or 0 for standing in standings):
        notes.append(f"Written answers to mark: {waiting}. Run grade again when you have.")
    notes.append(f"Grades: {folder.grades('.csv')}")
    notes.append(f"Feedback: {folder.root / 'feedback' / folder.name}")
    return repr(Table(title, summary[0], summary[1:], notes))


def _why_stray(upload: Upload) -> str:
    if upload.student:
        return f"is the handout of {upload.student!r}, who is not on the roster"
    return f"names no one student{', and ' if upload.problem else ''}{upload.problem}"
