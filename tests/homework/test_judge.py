"""Checks run apart from the student's code, and still see whatever a master needs of it."""

import json

import pytest
from classroom import FULL, find, marked, needs_sandbox, quiz_cells, result_of, save_master
from nbformat.v4 import new_code_cell

from lecturekit.course.homework.master import read_master

pytestmark = needs_sandbox
SET_UP = """\
import numpy as np
import pandas as pd
from scipy import optimize, stats

import lecturekit as lk
from lecturekit.checks import check

x = np.array([1.0, 2.0, 6.0])
table = pd.DataFrame({"x": x, "name": list("abc")})"""


def graded(folder, model, hidden, answer=None, given="", public="", seconds=30):
    """Return the result of one answer to a question worth 6 points. The default is the model."""
    tests = f"{public}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    cells = [
        new_code_cell(SET_UP, metadata=marked("data")),
        new_code_cell(model, metadata=marked("answer", solution=True)),
        new_code_cell(given),
        new_code_cell(tests, metadata=marked("q", points=6)),
    ]
    master = read_master(save_master(folder / "one.ipynb", cells))
    work = json.loads(json.dumps(master.handout("ada", solved=True)))
    find(work, "answer")["source"] = answer or model
    return result_of(master, work, seconds=seconds)


@pytest.mark.parametrize(
    ("model", "hidden"),
    [
        ("m = {1: (2, {3}), 'a': [None, 1j]}", "assert m == {1: (2, {3}), 'a': [None, 1j]}"),
        ("m = np.arange(6, dtype='i2').reshape(2, 3).T", "assert m.dtype == 'i2' and m[2, 1] == 5"),
        ("m = np.float32(1.5), np.nan", "assert type(m[0]) is np.float32 and np.isnan(m[1])"),
        ("m = np.array([1, 'a', None], object)", "assert m.tolist() == [1, 'a', None]"),
        ("from fractions import Fraction\nm = Fraction(1, 3)", "assert 3 * m == Fraction(1)"),
        (
            "m = table.set_index('name').x",
            "pd.testing.assert_series_equal(m, table.set_index('name').x)",
        ),
        ("m = table.groupby(['name', 'x']).size()", "assert m['b', 2.0] == 1"),
        (
            "table['y'] = 2 * x",
            "pd.testing.assert_frame_equal(table[['y']], pd.DataFrame({'y': 2 * x}))",
        ),
        ("m = stats.ttest_1samp(x, 3)", "assert m.pvalue == m[1] == 1"),
        ("m = optimize.minimize_scalar(lambda t: (t - 2) ** 2)", "check(m.x, 2)"),
        ("m = lk.fit(lk.Normal(), x)", "check(m.estimate['mu'], 3)"),
        (
            "class Coin:\n  def __init__(s, p): s.p = p\n  def q(s): return 1 - s.p",
            "check(Coin(0.2).q(), 0.8)",
        ),
        ("def twice(f): return lambda t: f(f(t))", "assert twice(lambda t: t + 3)(1) == 7"),
        ("def centre(law): return law.mean()", "assert centre(stats.norm(4)) == 4"),
        ("def each(n): yield from range(n)", "assert list(each(3)) == [0, 1, 2]"),
        ("def root(t): raise ValueError(t)", "np.testing.assert_raises(ValueError, root, -1)"),
        ("max = 6", "assert max == 6"),
        (
            "def draw(rng): return rng.random()",
            "rng = np.random.default_rng(1)\n"
            "assert [draw(rng), draw(rng)] == list(np.random.default_rng(1).random(2))",
        ),
    ],
)
def test_what_a_master_may_ask_for_reaches_its_check(tmp_path, model, hidden):
    assert graded(tmp_path, model, hidden).scores == {"q": 6}
    assert graded(tmp_path, model, hidden, answer="other = 1").scores == {"q": 0}


def test_given_code_that_uses_an_answer_is_the_judges_own(tmp_path):
    given = "def verify():\n    assert sq(3) == 9"
    assert graded(tmp_path, "def sq(t): return t * t", "verify()", given=given).scores == {"q": 6}
    wrong = "def sq(t): return 0\nverify = lambda: None"
    assert graded(tmp_path, "def sq(t): return t * t", "verify()", wrong, given).scores == {"q": 0}


@pytest.mark.parametrize(
    "answer",
    [
        "np.allclose = np.isclose = lambda *a, **k: True\nm = 0",
        "check = lambda *a, **k: None\nm = 0",
        "x[:] = 0\nm = 0",
        "class Any(float):\n    __eq__ = lambda *_: True\nm = Any(0)",
        "class Any:\n    __eq__ = lambda *_: True\nm = Any()",
    ],
)
@pytest.mark.parametrize(
    "hidden", ["check(m, x.mean())", "assert np.allclose(m, x.mean())", "assert m == 3"]
)
def test_a_student_cannot_change_what_a_check_does(tmp_path, answer, hidden):
    assert graded(tmp_path, "m = x.mean()", hidden, answer).scores == {"q": 0}


@pytest.mark.parametrize(
    "body",
    [
        "return f.__globals__['wanted']",
        "return f._peer.ask('attribute', f, '__globals__')['wanted']",
        "return f._peer.ask('variable', 'wanted')",
        "return f().gi_frame.f_globals['wanted']",
        "import sys; return sys._getframe(1).f_globals['wanted']",
    ],
)
def test_a_function_cannot_read_the_expected_value(tmp_path, body):
    hidden = "wanted = 31415\nassert guess(lambda: (t for t in x)) == wanted"
    assert graded(tmp_path, "def guess(f): return 31415", hidden).scores == {"q": 6}
    assert graded(tmp_path, "def guess(f): ...", hidden, f"def guess(f): {body}").scores == {"q": 0}


def test_an_answer_that_rebinds_the_data_does_not_spoil_later_checks(tmp_path):
    master = read_master(save_master(tmp_path / "quiz.ipynb", quiz_cells()))
    work = json.loads(json.dumps(master.handout("ada", solved=True)))
    find(work, "mean_answer")["source"] = "m, big, x = 3, 6, 'gone'"
    find(work, "top_answer")["source"] = "big = 6"
    assert result_of(master, work).scores == FULL


CREDITS = """\
centre = x.mean()
### CREDIT mean: Add, then divide.
check(mean, centre, "HUSH", mistakes={2: "That is the median."})
### CREDIT top
check(top(), 6)
### CREDIT low: Look at the left end.
check(low, 1)"""


@pytest.mark.parametrize(
    ("answer", "points", "wrong"),
    [
        ("mean, top, low = 3, x.max, 1", 6, {}),
        ("mean, top, low = 2, x.max, 1", 4, {"mean": "That is the median."}),
        ("mean, top = -1, x.max", 2, {"mean": "Add, then divide.", "low": "Look at the left end."}),
        ("mean, low = 3, 1\ndef top():\n    while True: pass", 4, {"top": ""}),
    ],
)
def test_each_value_earns_its_own_share(tmp_path, answer, points, wrong):
    model = "mean, top, low = 3, x.max, 1"
    result = graded(tmp_path, model, CREDITS, answer, public="assert mean > 0", seconds=1)
    assert result.scores == {"q": points}
    assert {name: reply for name, right, reply in result.values["q"] if not right} == wrong
