"""What the homework tests share: a small master in plain nbgrader format, and a course."""

import atexit
import csv
import io
import json
import shutil
import zipfile
from functools import cache
from pathlib import PurePosixPath
from unittest import mock

import pytest

pytest.importorskip("nbgrader", reason="homework needs the teach extra")

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook

from lecturekit.course.cli import main
from lecturekit.course.homework.intake import parse
from lecturekit.course.homework.results import Result
from lecturekit.course.homework.sandbox import Sandboxes
from lecturekit.course.homework.student import grade_student, to_consider

needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
FULL = {"mean": 1, "square": 2, "top": 4}


def marked(name, solution=False, points=None):
    fields = {"grade_id": name, "solution": solution, "locked": not solution, "schema_version": 3}
    fields |= {"grade": False} if points is None else {"grade": True, "points": points}
    return {"nbgrader": fields}


def question(name, points, prompt, answer, public, hidden):
    check = f"{public}\n### BEGIN HIDDEN TESTS\n{hidden}, 'HUSH'\n### END HIDDEN TESTS"
    return [
        new_markdown_cell(prompt),
        new_code_cell(answer, metadata=marked(f"{name}_answer", solution=True)),
        new_code_cell(check, metadata=marked(name, points=points)),
    ]


def quiz_cells():
    def solution(code, indent=""):
        lines = ["### BEGIN SOLUTION", f"{code}  # MODEL", "### END SOLUTION"]
        return "\n".join(indent + line for line in lines)

    return [
        new_markdown_cell("# A quiz on three numbers"),
        new_code_cell("import numpy as np\n\nx = np.array([1, 2, 6])", metadata=marked("data")),
        *question(
            *("mean", 1, "Store the mean in `m`.", solution("m = np.mean(x)")),
            *("assert m > 0", "assert m == 3"),
        ),
        *question(
            *("square", 2, "Write `sq`.", "def sq(t):\n" + solution("return t * t", "    ")),
            *("assert sq(2) == 4, 'Try sq(2).'", "assert sq(31415) == 986902225"),
        ),
        *question(
            *("top", 4, "Which is largest? Call it `big`.", solution("big = x.max()")),
            *("assert big in x", "assert big == 6"),
        ),
        new_markdown_cell("Explain why the mean exceeds the median."),
        new_markdown_cell("It is skewed. MODEL", metadata=marked("why", solution=True, points=5)),
    ]


def save_master(path, cells):
    nbformat.write(new_notebook(cells=cells), path)
    return path


@cache
def sandboxes():
    shared = Sandboxes()
    atexit.register(shared.close)
    return shared


def find(notebook, name):
    """Return the cell that has an nbgrader id."""
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)


def result_of(master, *notebooks, seconds=30):
    """Grade one student's notebooks, and return the result."""
    uploads = [
        parse(json.dumps(notebook).encode(), PurePosixPath(f"{number}.ipynb"), (number,))
        for number, notebook in enumerate(notebooks)
    ]
    return grade_student(sandboxes(), master, to_consider(uploads, Result()), Result(), seconds)[0]


def lecturekit(*words):
    return main([str(word) for word in words])


def assign(folder, roster, master=None):
    """Assign the quiz, or another master, in folder/course, and return the exit status."""
    (folder / "roster.csv").write_text(roster, encoding="utf-8")
    master = master or save_master(folder / "quiz.ipynb", quiz_cells())
    places = ["--roster", folder / "roster.csv", "--course", folder / "course"]
    return lecturekit("assign", master, *places, "--solutions")


def read_sheet(path):
    """Return a table's rows by their first cell."""
    with path.open(encoding="utf-8", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


def zipped(files):
    """Return a zip in which every file has the same time, as in a platform's download."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 1, 15, 9, 0, 0)), text)
    return content.getvalue()


class Course:
    """A course folder in which the quiz has been assigned, used as a lecturer would."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "course"

    def work(self, student, **answers):
        """Return the solution on a student's handout, with other text in some cells."""
        notebook = json.loads((self.root / f"solutions/quiz/{student}.ipynb").read_bytes())
        for name, source in answers.items():
            find(notebook, name)["source"] = source
        return json.dumps(notebook)

    def grade(self, files):
        """Grade a zip of these files, and return the sheet."""
        (self.folder / "in.zip").write_bytes(zipped(files))
        return self.grade_path(self.folder / "in.zip")

    def grade_path(self, submissions):
        # Starting sandboxes is most of a small run, so these runs borrow the shared ones.
        borrowed = mock.Mock(student=sandboxes().student, judge=sandboxes().judge)
        with mock.patch("lecturekit.course.homework.batch.Sandboxes", return_value=borrowed):
            assert lecturekit("grade", "quiz", submissions, "--course", self.root) == 0
        return read_sheet(self.root / "grades/quiz.csv")

    def mark(self, student, question, points, comment=None):
        with Gradebook(f"sqlite:///{self.root}/gradebook.db") as book:
            book.find_grade(question, "quiz", "quiz", student).manual_score = points
            if comment:
                book.find_comment(question, "quiz", "quiz", student).manual_comment = comment
            book.db.commit()

    def feedback(self, student):
        return (self.root / f"feedback/quiz/{student}.html").read_text(encoding="utf-8")

    def held(self):
        return list(read_sheet(self.root / "grades/quiz-unmatched.csv"))

    def export(self, *options):
        """Return the rows of the import file, or None if it is refused."""
        path = self.folder / "totals.csv"
        if lecturekit("export", "--course", self.root, "--to", path, *options):
            return None
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))
