"""Grading a class: several sandboxes at once, with each result stored as soon as it is known."""

import os
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from tqdm import tqdm

from . import HomeworkError
from .folder import Folder, read_json, write_json
from .gradebook import Gradebook
from .intake import Upload, read_uploads
from .master import Master, read_master
from .match import Matching
from .migration import upgrade
from .owners import sort_uploads
from .rebuild import own_work
from .report import report
from .results import Result, digest
from .sandbox import Sandboxes
from .standing import standings
from .student import grade_student, received, to_consider, try_solution

MOST_AT_ONCE = 4  # each student's code may use gigabytes


@dataclass(frozen=True)
class Job:
    """One student's edition of the master, the files to try, and their result so far."""

    student: str
    master: Master
    uploads: list[Upload]
    earlier: Result


def grade(homework: str, submissions: Path, course: Path, seconds: float, protected: bool) -> str:
    """Grade what has changed, write the sheet and the feedback, and return a report."""
    upgrade(course)
    folder = Folder(course, Path(homework).name.removesuffix(".ipynb"))
    students = read_json(folder.enrolment)
    if not students:
        raise HomeworkError(f"{folder.name} has not been assigned in {course}. Run assign first.")
    if homework != folder.name and Path(homework).read_bytes() != folder.master.read_bytes():
        raise HomeworkError(f"{homework} has changed since it was assigned. Assign it again first.")
    old = [read_master(path) for path in folder.superseded.glob("*.ipynb")]
    texts = {part.public for version in old for part in version.parts}
    master = replace(read_master(folder.master), superseded=tuple(texts))
    results = {student: Result(**read_json(folder.result(student))) for student in students}
    uploads = read_uploads(submissions, course)
    files = {student: result.file for student, result in results.items()}
    piles, held = sort_uploads(uploads, students, master.name, files)
    new = [u for s, pile in piles.items() for u in pile if not results[s].has_seen(u)]

    def store(student: str, result: Result) -> None:
        if result.status != "error":  # or its files would not be tried again
            result = received(result, student, piles[student])
        write_json(folder.result(student), asdict(result))

    with Gradebook(folder, master) as gradebook:
        recorded, jobs = gradebook.marks(), []
        for student, earlier in results.items():
            edition = master.with_data(students[student]["data"])
            is_current = earlier.rules == [digest(edition.parts), seconds]
            can_mark = student in recorded and folder.marking_copy(student).exists()
            tried = to_consider(piles[student], earlier)
            if tried or (earlier.cells and not (is_current and can_mark)):
                jobs.append(Job(student, edition, tried, earlier))
                continue
            if student in recorded and not earlier.cells:
                gradebook.withdraw(student)
            store(student, earlier)
        with closing(_grade_all(jobs, [course, submissions], protected, seconds)) as graded:
            done = len(students) - len(jobs)
            progress = tqdm(graded, master.name, len(students), initial=done, unit="student")
            for job, result, notebook in progress:
                if job.student in recorded:
                    _review_marks(gradebook, job, result)
                if notebook and result.scores is not None:
                    write_json(folder.marking_copy(job.student), notebook)
                    name, flagged = students[job.student]["name"], result.status == "flagged"
                    gradebook.record(job.student, name, result.scores, flagged)
                store(job.student, result)
        rows = standings(folder, master, gradebook.marks())
        return report(folder, master, rows, _still_held(folder, held, new), gradebook.notices)


def _review_marks(gradebook: Gradebook, job: Job, result: Result) -> None:
    """Take back what was given by hand for work that no longer counts."""
    if job.earlier.cells:
        before, after = (
            own_work(Matching(job.master, r.upload.cells)) for r in (job.earlier, result)
        )
        changed = {question for question in after if before[question] != after[question]}
        gradebook.set_aside(job.student, changed, "a new answer was handed in")
        return
    # The result was deleted. If the very same work is back, its marks still apply.
    marked = read_json(gradebook.folder.marking_copy(job.student)).get("metadata", {}).get("work")
    if marked != digest(result.cells) and result.status != "error":
        gradebook.withdraw(job.student)


def _still_held(
    folder: Folder, held: list[tuple[Upload, str]], new: list[Upload]
) -> list[list[str]]:
    """Return the files of any run that have no owner. One that has since found one is settled."""
    record = read_json(folder.held)
    placed = {digest(upload.cells) for upload in new if upload.cells}
    paths = {str(upload.path) for upload in new}
    for path, entry in record.items():
        if entry["work"] in placed or path in paths:
            entry["reason"] = ""
    for upload, reason in held:
        entry = {"work": digest(upload.cells), "reason": reason}
        if record.get(str(upload.path)) != entry | {"reason": ""}:
            record[str(upload.path)] = entry
    write_json(folder.held, record)
    return [[path, entry["reason"]] for path, entry in record.items() if entry["reason"]]


def _grade_all(
    jobs: list[Job], private: list[Path], protected: bool, seconds: float
) -> Generator[tuple[Job, Result, dict[str, Any] | None], None, None]:
    """Yield each job with its result and marking copy, as they finish."""
    if not jobs:
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Starting a pair of sandboxes takes as long as grading ten students.
    count = min(cores or 1, MOST_AT_ONCE, 1 + len(jobs) // 10)
    pairs = [Sandboxes(private, protected) for _ in range(count)]
    idle: SimpleQueue[Sandboxes] = SimpleQueue()
    for pair in pairs:
        idle.put(pair)

    def work(job: Job) -> tuple[Job, Result, dict[str, Any] | None]:
        pair = idle.get()
        try:
            return job, *grade_student(pair, job.master, job.uploads, job.earlier, seconds)
        except Exception as error:
            notes = [f"grading failed: {error!r}"]
            return (
                job,
                replace(job.earlier, status="error", notes=notes, scores=None, rules=[]),
                None,
            )
        finally:
            idle.put(pair)

    with ThreadPoolExecutor(count) as pool:
        try:
            list(pool.map(lambda pair: try_solution(pair, jobs[0].master, seconds), pairs))
            for future in as_completed([pool.submit(work, job) for job in jobs]):
                yield future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for pair in pairs:
                pair.close()
