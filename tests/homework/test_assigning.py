"""`lecturekit assign`: rosters, masters and personal data."""

import hmac
import json
import random

import nbformat
import pytest
from classroom import assign, find, quiz_cells, save_master

from lecturekit.checks import check
from lecturekit.course.homework import personal

RECIPE = """\
### BEGIN PERSONAL DATA: x
rng = np.random.RandomState(0)
truth = 123.456
x = rng.normal(truth, size=30).round(2)
### END PERSONAL DATA"""


def personal_master(folder, recipe=RECIPE):
    cells = quiz_cells()
    find({"cells": cells}, "data").source = recipe
    return save_master(folder / "quiz.ipynb", cells)


def handouts(folder):
    return {p.stem: p.read_text(encoding="utf-8") for p in folder.glob("course/handouts/*/*")}


@pytest.mark.parametrize(
    ("roster", "named"),
    [
        ("id,name\na1,Ann\na1,Al\n", "'a1' is repeated"),
        ("id,name\na1,Ann\nA1,Al\n", "'A1' is repeated"),
        ("id,name\nok,Al\n../up,Ann\n", "'../up' is unsafe"),
        ("id,name\nok,Al\ncon,Ann\n", "'con' is unsafe"),
        ("id,name\nok,Al\n,Ann\nb,Bo\n", "'Ann' has no id"),
        ("id,name\nok,Al\n2.02401E+11,Ann\n", "'2.02401E+11' of 'Ann' has been rounded"),
        ("ID,student,section,hw1\n,,,Manual Posting\n5,Al,A,1\n", "'Manual Posting' has no id"),
        ("code,name\nok,Al\n", "column 'id'"),
    ],
)
def test_a_bad_roster_is_refused_before_anything_is_written(tmp_path, capsys, roster, named):
    assert assign(tmp_path, roster) == 1
    assert named in capsys.readouterr().err
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize(
    ("cell", "source", "named"),
    [
        ("mean", "assert m == 3\n### END HIDDEN TESTS", "do not pair"),
        ("mean", "### HIDDEN AUTOTEST m", "AUTOTEST"),
        ("data", "### BEGIN SOLUTION\n1\n### END SOLUTION", "cell 2 holds a solution"),
        ("mean", "### END HIDDEN TESTS\nassert m == 3\n### BEGIN HIDDEN TESTS", "in cell 5"),
        ("mean", "### BEGIN HIDDEN TEST\nassert m == 3\n### END HIDDEN TEST", "cell 5 (mean)"),
        ("mean", "# begin hidden tests\nassert m == 3\n# end hidden tests", "cell 5 (mean)"),
        ("mean", "### BEGIN HIDEN TESTS\nassert m == 3\n### END HIDEN TESTS", "cell 5 (mean)"),
        ("mean", "### START HIDDEN_TESTS\nassert m == 3\n### STOP", "cell 5 (mean)"),
        ("mean", "### CREDIT m: It is 3.\nassert m == 3", "cell 5 (mean) has a CREDIT"),
        ("data", RECIPE.replace("PERSONAL", "PERSONEL"), "cell 2 (data)"),
        ("data", RECIPE.replace("RandomState", "default_rng"), "RandomState"),
        ("data", RECIPE.replace("x = ", "y = "), "KeyError"),
    ],
)
def test_a_faulty_master_is_refused(tmp_path, capsys, cell, source, named):
    cells = quiz_cells()
    find({"cells": cells}, cell).source = source
    assert assign(tmp_path, "id,name\na,Al\n", save_master(tmp_path / "q.ipynb", cells)) == 1
    assert named in capsys.readouterr().err
    assert not handouts(tmp_path)


@pytest.mark.parametrize(
    "source",
    [
        "=== BEGIN SOLUTION ===\nIt is skewed.\n=== END SOLUTION ===",
        "It is skewed.\n=== BEGIN MARK SCHEME ===\nAll or nothing.\n=== END MARK SCHEME ===",
        "=== Begin solution ===\nIt is skewed.\n=== End solution ===",
        "**Answer:** it is skewed.",
    ],
)
def test_a_written_answer_with_no_type_is_refused(tmp_path, capsys, source):
    cells = [*quiz_cells()[:-1], nbformat.v4.new_markdown_cell(source)]
    assert assign(tmp_path, "id,name\na,Al\n", save_master(tmp_path / "q.ipynb", cells)) == 1
    assert "cell 13" in capsys.readouterr().err
    assert not handouts(tmp_path)


def test_handouts_are_valid_personal_and_give_nothing_away(tmp_path):
    assert assign(tmp_path, "id,name\na,Al\nb,Bo\n", personal_master(tmp_path)) == 0
    secret = json.loads((tmp_path / "course/course.json").read_bytes())["secret"]
    data = set()
    for text in handouts(tmp_path).values():
        nbformat.validate(json.loads(text))
        assert not [word for word in (secret, "123.456", "MODEL", "HUSH", "31415") if word in text]
        data.add(find(json.loads(text), "data")["source"])
    assert len(data) == 2


def test_a_late_enrolment_or_a_new_recipe_changes_nobodys_data(tmp_path):
    assign(tmp_path, "id,name\na,Al\n", personal_master(tmp_path))
    before = handouts(tmp_path)
    assign(tmp_path, "id,name\nb,Bo\n", "quiz")
    assign(tmp_path, "id,name\nc,Cy\n", personal_master(tmp_path, RECIPE.replace("123", "9")))
    assert sorted(handouts(tmp_path)) == ["a", "b", "c"]
    assert handouts(tmp_path)["a"] == before["a"]


def test_personal_data_follow_the_secret_and_pythons_own_mersenne_twister():
    recipe = RECIPE.replace("rng.normal(truth, size=30).round(2)", "rng.random_sample()")
    for secret in ("one", "two"):
        digest = hmac.digest(secret.encode(), b'["hw1", "ada"]', "sha256")
        expected = random.Random(int.from_bytes(digest, "little")).random()
        assert personal.draw(recipe, secret, "hw1", "ada") == {"x": repr(expected)}


def test_a_course_in_a_newer_format_is_left_alone(tmp_path, capsys):
    (tmp_path / "course").mkdir()
    (tmp_path / "course/course.json").write_text('{"format": 3}', encoding="utf-8")
    assert assign(tmp_path, "id,name\na,Al\n") == 1
    assert "format 3" in capsys.readouterr().err


def test_a_missing_extra_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("lecturekit.course.homework.find_spec", lambda name: None)
    assert assign(tmp_path, "id,name\na,Al\n") == 1
    assert "teach" in capsys.readouterr().err


@pytest.mark.parametrize("answer", [None, "many", float("nan"), [2, 2], [], ..., 2.01])
def test_check_accepts_only_the_value(answer):
    with pytest.raises(AssertionError):
        check(answer, 2)


def test_check_accepts_three_figures_but_not_any_value_as_near():
    check([1.0, 1.01, -24_700], [1.004, 1.005, -24_651])
    for answer, options in [(1.001, {}), (1.01, {}), (1.0, {"rtol": 1e-3})]:
        with pytest.raises(AssertionError):
            check(answer, 1.004, **options)
