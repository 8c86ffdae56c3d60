"""What a student runs: the handout for the whole class, and the cell that lists what is blank."""

import json
import subprocess
import sys

import nbformat
import pytest
from classroom import Course, assign, find, needs_sandbox, quiz_cells, save_master

ROSTER = """\
First name,Last name,ID number,Email address
Ann,Leeward,00731945,alee@example.edu
Ben,Okafor,20250002,bokafor@example.edu
"""
RECIPE = """\
### BEGIN PERSONAL DATA: x, word
rng = np.random.RandomState(0)
x = rng.normal(123.456, size=3).round(6)
word = "mean"
### END PERSONAL DATA"""
# A student has none of the lecturer's packages.
STUDENTS_INSTALL = "import sys; sys.modules['nbgrader'] = sys.modules['sqlalchemy'] = None\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder, cells = tmp_path_factory.mktemp("class"), quiz_cells()
    find({"cells": cells}, "data").source = RECIPE
    find({"cells": cells}, "mean").source = "assert m == x.mean()"
    find({"cells": cells}, "top").source = "assert big == x.max()"
    assign(folder, ROSTER, save_master(folder / "quiz.ipynb", cells))
    return Course(folder)


def handout(course, typed):
    notebook = json.loads((course.root / "handouts/quiz.ipynb").read_bytes())
    cell = notebook["cells"][2]
    cell["source"] = cell["source"].replace('""', f'"{typed}"', 1)
    return notebook


def run(cells, folder, then=""):
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    command = [sys.executable, "-X", "utf8", "-c", f"{STUDENTS_INSTALL}{code}\n{then}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return done.stdout + done.stderr


def test_the_class_handout_names_nobody_and_gives_nothing_away(course):
    notebook = handout(course, "")
    nbformat.validate(notebook)
    private = ("Leeward", "Okafor", "00731945", "20250002", "alee@", "123.456", "MODEL", "HUSH")
    assert not [word for word in private if word in json.dumps(notebook)]


@pytest.mark.parametrize("typed", ["00731945", " ALee@example.edu "])
def test_an_id_gives_the_data_of_that_students_own_handout(course, tmp_path, typed):
    own = json.loads(course.work("00731945"))["cells"][:3]
    show = "print(repr(x), word)"
    assert "array" in run(own, tmp_path, show)
    assert run(handout(course, typed)["cells"][:5], tmp_path, show) == run(own, tmp_path, show)


@pytest.mark.parametrize(
    ("typed", "said"), [("", "Type your student id"), ("731945", "no student")]
)
def test_a_wrong_id_gives_no_data(course, tmp_path, typed, said):
    assert said in run(handout(course, typed)["cells"][:5], tmp_path)


@needs_sandbox
def test_work_on_the_class_handout_is_graded_like_any_other(course):
    def solved(typed):
        notebook = handout(course, typed)
        for name in ("mean_answer", "square_answer", "top_answer", "why"):
            find(notebook, name)["source"] = find(json.loads(course.work("20250002")), name)[
                "source"
            ]
        return json.dumps(notebook)

    ann = course.grade({"quiz.ipynb": solved("alee@example.edu")})["00731945"]
    assert (ann["status"], ann["score"], ann["notes"]) == ("graded", "7", "")
    sheet = course.grade({"Ben Okafor_7_assignsubmission_file/quiz.ipynb": solved("00731945")})
    assert [row["status"] for row in sheet.values()] == ["flagged", "flagged"]


def test_the_last_cell_lists_what_is_blank(course, tmp_path):
    notebook = handout(course, "")
    last = notebook["cells"][-1:]
    assert "No saved copy" in run(last, tmp_path)

    find(notebook, "mean_answer")["source"] = "# raise NotImplementedError()\nm = 3"
    notebook["cells"].remove(find(notebook, "top_answer"))
    (tmp_path / "mine.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    (tmp_path / "other.ipynb").write_text("not a notebook", encoding="utf-8")
    heading, *lines = run(last, tmp_path).splitlines()
    assert "mine.ipynb" in heading
    assert [line.split()[0] for line in lines] == ["square", "top", "why"]

    (tmp_path / "mine.ipynb").write_text(course.work("20250002"), encoding="utf-8")
    assert "nothing is blank" in run(last, tmp_path)
