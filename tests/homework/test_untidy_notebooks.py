"""Correct work keeps its marks in any state, and a bad cell costs only one question."""

import json
from copy import deepcopy

import pytest
from classroom import FULL, find, needs_sandbox, quiz_cells, result_of, save_master
from hypothesis import given, settings
from hypothesis import strategies as st

from lecturekit.course.homework.master import read_master
from lecturekit.course.homework.match import Matching
from lecturekit.course.homework.rebuild import own_work

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return read_master(save_master(tmp_path_factory.mktemp("master") / "quiz.ipynb", quiz_cells()))


def solved(master):
    return json.loads(json.dumps(master.handout("ada", solved=True)))


@pytest.fixture
def work(quiz):
    return solved(quiz)


def new(source, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": source}


def strip(notebook):
    return {"cells": [new(cell["source"], cell["cell_type"]) for cell in notebook["cells"]]}


def insert(notebook, name, cell, below=1):
    notebook["cells"].insert(notebook["cells"].index(find(notebook, name)) + below, cell)


def test_tidy_work_is_not_flagged(quiz, work):
    insert(work, "mean_answer", new("print(m)"))
    result = result_of(quiz, work)
    assert (result.status, result.scores, result.notes) == ("graded", FULL, [])


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(data=st.data(), stripped=st.booleans())
def test_any_deleting_duplicating_and_reordering_keeps_full_marks(quiz, data, stripped):
    work = solved(quiz)
    find(work, "square_answer")["source"] = "def sq(t):\n    return times(t, t)"
    cells = [*work["cells"], new("def times(a, b):\n    return a * b")]
    kept = []
    for cell in cells:
        is_own = "id" not in cell or cell["metadata"].get("nbgrader", {}).get("solution")
        kept += [cell] * data.draw(st.integers(1 if is_own else 0, 2))
    work["cells"] = data.draw(st.permutations(kept))
    assert result_of(quiz, strip(work) if stripped else work).scores == FULL


def test_a_stripped_notebook_keeps_its_written_answer(quiz, work):
    result = result_of(quiz, strip(work))
    assert (result.status, result.scores) == ("graded", FULL)
    [(words, _)] = own_work(Matching(quiz, result.upload.cells))["why"]
    assert words[:3] == ["It", "is", "skewed."]


@pytest.mark.parametrize("prepare", [deepcopy, strip])
def test_edited_data_and_checks_are_restored_but_an_added_import_counts(quiz, work, prepare):
    find(work, "data")["source"] = "import numpy as np\nimport math\n\nx = np.array([1, 2, 7])"
    find(work, "square_answer")["source"] = "def sq(t):\n    return math.prod([t, t])"
    find(work, "top_answer")["source"] = "big = 5"
    find(work, "top")["source"] = "# assert big in x"
    result = result_of(quiz, prepare(work))
    assert (result.status, result.scores) == ("flagged", FULL | {"top": 0})


@pytest.mark.parametrize("left_behind", ["raise NotImplementedError()", "# see below", "m = None"])
@pytest.mark.parametrize("place", [0, 5, 99])
def test_an_answer_in_a_new_cell_counts(quiz, work, left_behind, place):
    find(work, "mean_answer")["source"] = left_behind
    work["cells"].insert(place, new("m = x.mean()"))
    assert result_of(quiz, work).scores == FULL


def test_all_answers_in_one_cell_count(quiz):
    work = json.loads(json.dumps(quiz.handout("ada")))
    find(work, "mean_answer")["source"] = "m, big = 3, 6\ndef sq(t): return t * t"
    assert result_of(quiz, work).scores == FULL


def test_scratch_work_below_does_not_spoil_an_answer(quiz, work):
    work["cells"].append(new("m = big = 0"))
    assert result_of(quiz, work).scores == FULL


@pytest.mark.parametrize("below", [0, 1])
def test_a_differing_copy_of_an_answer_is_flagged_and_costs_nothing(quiz, work, below):
    insert(work, "mean_answer", find(work, "mean_answer") | {"source": "m = 1"}, below)
    result = result_of(quiz, work)
    assert (result.status, result.scores) == ("flagged", FULL)


def test_an_answer_cell_turned_into_text_still_runs(quiz, work):
    find(work, "mean_answer")["cell_type"] = "raw"
    assert result_of(quiz, work).scores == FULL


def test_a_deleted_answer_is_flagged_by_name(quiz, work):
    work["cells"].remove(find(work, "square_answer"))
    result = result_of(quiz, work)
    assert (result.status, result.scores) == ("flagged", FULL | {"square": 0})
    assert "square_answer" in result.notes[0]


def test_the_better_of_two_files_counts(quiz, work):
    result = result_of(quiz, work, quiz.handout("ada"))
    assert (result.status, result.scores, result.file) == ("flagged", FULL, "0.ipynb")


def test_an_unrelated_notebook_gets_no_score(quiz):
    result = result_of(quiz, {"cells": [new("# Shopping", "markdown"), new("eggs = 12")]})
    assert (result.status, result.scores) == ("wrong assignment", None)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def sq(t) return", "SyntaxError"),
        ("sq = input('what?')", "EOFError"),
        ("import sys; sys.exit()", "SystemExit"),
        ("while True: pass", "out of time"),
        ("while True: print('x' * 1000)", "out of time"),
        ("def sq(t):\n    while True: pass", ""),
        ("import signal; signal.alarm(0)\nwhile True: pass", "had to be killed"),
        ("import os; os._exit(1)", "killed the kernel"),
        ("import ctypes; ctypes.string_at(0)", "killed the kernel"),
        ("hog = []\nwhile True: hog.append(np.empty(10**7))", "out of memory"),
    ],
)
def test_a_bad_cell_costs_only_its_own_question(quiz, work, source, told):
    find(work, "square_answer")["source"] = source
    result = result_of(quiz, work, seconds=1)
    assert result.scores == FULL | {"square": 0}
    assert told in result.errors.get("square_answer", "")


def test_magics_warnings_and_exit_cost_nothing(quiz, work):
    lines = ["%matplotlib widget", "!true", "import warnings", "exit()", "def sq(t):"]
    find(work, "square_answer")["source"] = "\n".join(lines) + " warnings.warn('hm'); return t * t"
    assert result_of(quiz, work).scores == FULL


def test_nothing_seen_in_a_hidden_check_reaches_the_student(quiz, work):
    spy = "seen = []\ndef sq(t):\n    seen.append(t)\n    return 4 if t == 2 else [][t]"
    find(work, "square_answer")["source"] = spy
    find(work, "top_answer")["source"] = "raise ValueError(seen)"
    result = result_of(quiz, work)
    assert "hidden check" in result.errors["square"]
    assert result.errors["top_answer"] == "ValueError: [2]"


def test_a_check_that_ends_in_a_number_gives_partial_credit(tmp_path):
    cells = quiz_cells()
    find({"cells": cells}, "top").source = "4 if big == 6 else 1.5"
    master = read_master(save_master(tmp_path / "quiz.ipynb", cells))
    work = solved(master)
    find(work, "top_answer")["source"] = "big = 2"
    assert result_of(master, work).scores["top"] == 1.5
