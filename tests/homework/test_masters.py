"""Every shipped master, graded as students would hand it in.

A master's plausible wrong answers are in wrong/<name>.toml. Each names an answer cell and the
slip, and makes it by replacing the text `right` of the model answer with `wrong`. Honest
methods that differ from the model answer are listed there in the same way.
"""

import json
import tomllib
from functools import cache
from pathlib import Path

import pytest
import rounding
from classroom import needs_sandbox, sandboxes

from lecturekit.course.homework import personal
from lecturekit.course.homework.feedback import BACKGROUND
from lecturekit.course.homework.leaks import refuse_leaks
from lecturekit.course.homework.master import CREDIT_LINE, read_master
from lecturekit.course.homework.match import Matching
from lecturekit.course.homework.names import names
from lecturekit.course.homework.rebuild import Step
from lecturekit.course.homework.scoring import score
from lecturekit.course.material import notebooks_folder

MASTERS = {path.stem: path for path in sorted((notebooks_folder() / "homework").glob("*.ipynb"))}
LISTED = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).with_name("wrong").glob("*.toml"))
}
WRONG = {name: listed["wrong"] for name, listed in LISTED.items()}
FAIR = {name: listed["fair"] for name, listed in LISTED.items()}
every_master = pytest.mark.parametrize("name", MASTERS)
pytestmark = needs_sandbox


@cache
def blank_master(name):
    return read_master(MASTERS[name])


def edition(name, student="ada"):
    master = blank_master(name)
    return master.with_data(personal.draw(master.recipe, "a secret", name, student))


def checks_of(master):
    """Return each code answer with the checks between it and the next."""
    groups = {}
    for part in master.parts:
        if part.is_answer and not part.is_written:
            groups[part.name] = checks = []
        elif part.is_check:
            checks.append(part)
    return groups


def run(parts, source, hidden=True):
    steps = [Step(part.kind, source(part), part) for part in parts]
    scored = score(sandboxes(), parts, steps, 60, hidden)
    errors = [out.error or out.stop for out in scored.outcomes.values() if out.failed]
    return scored.scores, errors


def alone(master, cell, edit=lambda source: source, hidden=True):
    """Run the set-up, one answer and its checks. Return the points lost, and the errors."""
    checks = checks_of(master)[cell]
    parts = [p for p in master.parts if p.is_personal or p.name == cell or p in checks]
    scores, errors = run(parts, lambda p: edit(p.solved) if p.is_answer else p.solved, hidden)
    return sum(check.points for check in checks) - sum(scores.values()), errors


def assert_accepted(master, cell, source):
    for hidden in (True, False):
        assert alone(master, cell, lambda _: source, hidden) == (0, []), source


def values_asked(master):
    """Return each answer that is variables, not functions, with their names."""
    answers = [p for p in master.parts if p.name in checks_of(master) and "def " not in p.public]
    return [(part, Matching(master, ()).targets(part)) for part in answers]


@every_master
def test_the_solution_earns_full_marks_and_a_blank_earns_none(name):
    master = edition(name)
    full = {part.name: part.points for part in master.parts if part.is_check}
    assert run(master.parts, lambda part: part.solved) == (full, [])
    assert run(master.parts, lambda part: part.solved, hidden=False) == (full, [])
    assert run(master.parts, lambda part: part.public)[0] == dict.fromkeys(full, 0)


@every_master
def test_each_answer_earns_its_marks_alone_on_another_students_data(name):
    master = edition(name, "bob")
    assert {cell: alone(master, cell) for cell in checks_of(master)} == {
        cell: (0, []) for cell in checks_of(master)
    }


@every_master
def test_a_classmates_numbers_lose_marks(name):
    master, theirs = edition(name), edition(name, "bob").recipe
    data = set(personal.declared(blank_master(name).recipe))
    using = [p.name for p in master.parts if p.is_answer and names(p.solved).needs & data]
    assert using
    for cell in set(using) & set(checks_of(master)):
        assert alone(master, cell, lambda source: f"{theirs}\n{source}")[0] > 0, cell


@every_master
def test_every_question_has_a_wrong_answer_on_file(name):
    assert {slip["cell"] for slip in WRONG[name]} == set(checks_of(blank_master(name)))


@pytest.mark.parametrize(
    ("name", "slip"),
    [pytest.param(name, s, id=f"{name}: {s['slip']}") for name in WRONG for s in WRONG[name]],
)
def test_a_plausible_wrong_answer_loses_marks(name, slip):
    def edit(source):
        assert slip["right"] in source
        return source.replace(slip["right"], slip["wrong"])

    lost, errors = alone(edition(name), slip["cell"], edit)
    assert lost > 0
    # A slip that only crashes would show nothing about the checks.
    assert all(error.startswith(("AssertionError", "KnownMistakeError")) for error in errors), (
        errors
    )


@pytest.mark.parametrize(
    ("name", "fair"),
    [
        pytest.param(name, f, id=f"{name} {f['cell']}: {f['method']}")
        for name in FAIR
        for f in FAIR[name]
    ],
)
def test_another_honest_method_earns_full_marks(name, fair):
    master = edition(name)
    [model] = [part.solved for part in master.parts if part.name == fair["cell"]]
    assert fair["right"] in model
    assert_accepted(master, fair["cell"], model.replace(fair["right"], fair["other"]))


@every_master
def test_the_rounding_that_the_handout_allows_costs_nothing(name):
    master = edition(name)
    for part, asked in values_asked(master):
        assert_accepted(master, part.name, rounding.at_the_end(part.solved, asked, 3))
        assert_accepted(master, part.name, rounding.as_it_goes(part.solved, asked, 3))
        every = names(part.solved).defines
        assert_accepted(master, part.name, rounding.as_it_goes(part.solved, every, 4))


@every_master
def test_one_wrong_value_costs_only_its_own_share(name):
    master = edition(name)
    for part, asked in values_asked(master):
        [check] = checks_of(master)[part.name]
        for value in asked:
            lost, _ = alone(master, part.name, lambda source, v=value: f"{source}\n{v} = None")
            assert lost == pytest.approx(check.points / len(asked), abs=0.005), value


@every_master
def test_every_value_has_advice_and_every_question_a_lesson(name):
    master = blank_master(name)
    for check in (part for part in master.parts if part.is_check):
        credits = CREDIT_LINE.findall(check.full)
        assert credits and all(advice for _, advice in credits), check.name
    texts = [part.full for part in master.parts if "### Question" in part.full]
    assert [len(BACKGROUND.findall(text)) for text in texts] == [1] * len(master.questions)


@every_master
def test_the_handout_holds_no_answer_hidden_check_guide_or_recipe(name):
    master = edition(name)
    refuse_leaks(blank_master(name))
    handout = json.dumps([master.handout("ada"), blank_master(name).class_handout("")])
    for marker in ("SOLUTION", "HIDDEN", "CREDIT", "MARK SCHEME", "PERSONAL DATA", "a secret"):
        assert marker not in handout
    assert all("BEGIN HIDDEN TESTS" in part.full for part in master.parts if part.is_check)
    written = [part for part in master.parts if part.is_written]
    assert written
    assert all("BEGIN MARK SCHEME" in part.full for part in written)
