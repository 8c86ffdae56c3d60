"""Assigning: from a master and a roster to a notebook for each student."""

import hashlib
from contextlib import chdir
from pathlib import Path

from ...files import write
from ..material import notebooks_folder
from . import HomeworkError, personal
from .folder import Folder, read_json, write_json
from .gradebook import Gradebook
from .master import read_master
from .roster import is_safe, read_roster, refuse_repeats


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
    names = ", ".join(sorted(path.stem for path in shipped.glob("*.ipynb")))
    raise HomeworkError(f"There is no homework {homework!r}. Give a master's path, or: {names}.")


def assign(homework: str, roster: Path, course: Path, solutions: bool) -> str:
    """Write the handouts, and return what was done. Students once assigned keep their data."""
    folder = Folder(course, Path(homework).name.removesuffix(".ipynb"))
    path = find_master(homework, folder)
    if not is_safe(folder.name) or path.suffix != ".ipynb":
        raise HomeworkError(f"Rename {path} with letters, digits, - or _, and then .ipynb.")
    master, names = read_master(path), read_roster(roster)
    students = read_json(folder.enrolment)
    refuse_repeats({**students, **names})
    earlier, secret = len(students), folder.secret()
    with chdir(path.parent):  # a recipe may read a file beside its master
        for student, name in names.items():
            if student not in students:
                data = personal.draw(master.recipe, secret, master.name, student)
                students[student] = {"name": name, "data": data}
            students[student]["name"] = name
    editions = {student: master.with_data(entry["data"]) for student, entry in students.items()}
    Gradebook(folder, master).close()
    if folder.master.exists() and (old := folder.master.read_bytes()) != path.read_bytes():
        write(folder.superseded / f"{hashlib.sha256(old).hexdigest()[:12]}.ipynb", old)
    write(folder.master, path.read_bytes())
    write_json(folder.enrolment, students)
    for student, edition in editions.items():
        write_json(folder.of("handouts", student, ".ipynb"), edition.handout(student))
        if solutions:
            write_json(folder.of("solutions", student, ".ipynb"), edition.handout(student, True))
    kinds = ["handouts", "solutions"] if solutions else ["handouts"]
    lines = [f"{len(students)} {kind} in {course / kind / folder.name}" for kind in kinds]
    if earlier:
        lines.append(
            f"{len(students) - earlier} new; the {earlier} assigned before keep their data"
        )
    return "\n".join(lines)
