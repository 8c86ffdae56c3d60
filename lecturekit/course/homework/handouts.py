"""Assigning: from a master and a roster to a notebook for each student, and one for them all."""

import hashlib
import hmac
from contextlib import chdir
from pathlib import Path
from typing import Any

from ...files import write
from ...handout import fold, pack
from ..material import notebooks_folder
from . import HomeworkError, personal
from .folder import Folder, enrolled, read_json, write_json
from .gradebook import Gradebook
from .leaks import refuse_leaks
from .master import read_master
from .migration import upgrade
from .owners import spellings
from .roster import by_alias, is_safe, platform_number, read_roster, refuse_repeats


def find_master(homework: str, folder: Folder) -> Path:
    """Return the file at a path. A bare name is the course's own copy, or else a shipped master."""
    shipped = notebooks_folder() / "homework"
    places = [Path(homework)]
    if homework == folder.name:
        # The course's copy comes first, or an upgrade could change a late student's questions.
        places = [folder.master, shipped / f"{homework}.ipynb"]
    for path in places:
        if path.is_file():
            return path
    if names := ", ".join(sorted(path.stem for path in shipped.glob("*.ipynb"))):
        raise HomeworkError(
            f"There is no homework {homework!r}. Give a master's path, or: {names}."
        )
    raise HomeworkError(
        f"There is no homework {homework!r}. An installed lecturekit holds no masters, because "
        "students install it too. They are in notebooks/homework in the repository. Get a copy, "
        "and give a master's path, such as notebooks/homework/hw1.ipynb."
    )


def _recognised(listed: dict[str, Any], known: dict[str, Any]) -> dict[str, Any]:
    """Return a roster's students under the ids that the course already has for them."""
    ids, students = by_alias(known), []
    for student, entry in listed.items():
        matches = [ids[fold(alias)] for alias in entry["aliases"] if fold(alias) in ids]
        # Canvas's own number may by chance be someone else's id.
        number = platform_number(entry, "canvas")
        if number in known and spellings(known[number]["name"]) & spellings(entry["name"]):
            matches.append(number)
        student = student if student in known or not matches else matches[0]
        old = known.get(student, {})
        aliases = list(dict.fromkeys([*old.get("aliases", ()), *entry["aliases"]]))
        students.append((student, entry | {"aliases": aliases}))
    refuse_repeats(student for student, _ in students)
    return dict(students)


def assign(homework: str, roster: Path, course: Path, solutions: bool) -> str:
    """Write the handouts, and return what was done. Students once assigned keep their data."""
    upgrade(course)
    folder = Folder(course, Path(homework).name.removesuffix(".ipynb"))
    path = find_master(homework, folder)
    if not is_safe(folder.name) or path.suffix != ".ipynb":
        raise HomeworkError(f"Rename {path} with letters, digits, - or _, and then .ipynb.")
    master, listed = read_master(path), read_roster(roster)
    refuse_leaks(master)
    students = read_json(folder.enrolment)
    entries = _recognised(listed.students, enrolled(course))
    refuse_repeats({**students, **entries})
    earlier, secret = len(students), folder.secret()
    with chdir(path.parent):  # a recipe may read a file beside its master
        for student, entry in entries.items():
            if student not in students:
                students[student] = {
                    "data": personal.draw(master.recipe, secret, master.name, student)
                }
            rows = students[student].get("rows", {}) | entry["rows"]
            students[student] |= entry | {"rows": rows}
    editions = {student: master.with_data(entry["data"]) for student, entry in students.items()}
    with Gradebook(folder, master) as gradebook:
        lines = gradebook.notices
    if folder.master.exists() and (old := folder.master.read_bytes()) != path.read_bytes():
        write(folder.superseded / f"{hashlib.sha256(old).hexdigest()[:12]}.ipynb", old)
    write(folder.master, path.read_bytes())
    write_json(folder.enrolment, students)
    for student, edition in editions.items():
        write_json(folder.of("handouts", student, ".ipynb"), edition.handout(student))
        if solutions:
            write_json(folder.of("solutions", student, ".ipynb"), edition.handout(student, True))
    data = {student: personal.values(entry["data"]) for student, entry in students.items()}
    salt = hmac.new(secret.encode(), master.name.encode(), "sha256").hexdigest()[:16]
    write_json(folder.class_handout, master.class_handout(pack(data, by_alias(students), salt)))

    if listed.skipped:
        lines.append(f"Skipped, as they are not students: {'; '.join(listed.skipped)}")
    kinds = ["handouts", "solutions"] if solutions else ["handouts"]
    lines += [f"{len(students)} {kind} in {course / kind / folder.name}" for kind in kinds]
    lines.append(f"One handout for the whole class: {folder.class_handout}")
    if earlier:
        new = len(students) - earlier
        lines.append(f"{new} new; the {earlier} assigned before keep their data")
    return "\n".join(lines)
