"""What every lesson must satisfy: its stored form, its explorers and its exercises."""

import json
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from drawing import corners, shows_data

import lecturekit as lk
from lecturekit.live.exercise import Exercise

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))


@pytest.fixture(scope="module", params=LESSONS)
def run(request, lesson):
    with warnings.catch_warnings(action="error"):
        return lesson(request.param)


@pytest.mark.parametrize(
    "path",
    sorted(NOTEBOOKS.glob("[!.]*/*.ipynb")) + sorted(NOTEBOOKS.glob("*.ipynb")),
    ids=lambda p: p.stem,
)
def test_notebook_is_stored_executed_and_clean(path):
    text = path.read_text(encoding="utf-8")
    code = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell["outputs"]]
    assert outputs
    assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    for banned in (
        "vnd.jupyter.widget",
        "pip install",
        "sys.path",
        "NBVAL_",
        "nbval-",
        "np.float64(",
    ):
        assert banned not in text


def test_explorers_draw_something_at_every_corner(run):
    for explorer in run.explorers:
        for values in (*corners(explorer), *explorer.settings.values()):
            with warnings.catch_warnings(action="error"):
                frame = explorer.frame(**values)
            assert all(shows_data(ax) for ax in frame.axes), (explorer.name, values)
            assert not re.search(r"\bnan\b", frame.alt), (explorer.name, frame.alt)


def test_every_control_matters_and_leaves_no_trace(run):
    for explorer in run.explorers:
        explorer.close()  # forgets the kept images
        first = np.array(explorer.frame().image)
        for name, control in explorer.controls.items():
            others = [v for v in (control.values[0], control.values[-1]) if v != control.default]
            frames = (explorer.frame(**{name: value}) for value in others)
            assert any(not np.array_equal(f.image, first) for f in frames), (explorer.name, name)
        assert np.array_equal(explorer.frame().image, first), explorer.name


def test_explorers_have_words_and_numbers(run):
    for explorer in run.explorers:
        assert len(explorer.description.split()) >= 6, explorer.name
        assert explorer.frame().readout or not explorer.controls, explorer.name


def test_named_settings_draw_different_pictures_and_are_named_in_the_text(run):
    prose = " ".join(c.source for c in run.notebook.cells if c.cell_type == "markdown")
    for explorer in run.explorers:
        pictures = {
            explorer.frame(**values).image.tobytes() for values in explorer.settings.values()
        }
        assert len(pictures) == len(explorer.settings), explorer.name
        assert not [name for name in explorer.settings if name not in prose], explorer.name


def test_exercises_pass_the_solution_only_and_answer_each_mistake(run):
    for exercise in (live for live in run.live if isinstance(live, Exercise)):
        assert exercise.check(exercise.answer).status == "right", exercise.question
        assert exercise.check().status == "blank"
        assert len(set(exercise.mistakes.values())) == len(exercise.mistakes) > 0, exercise.question
        for mistake, reply in exercise.mistakes.items():
            feedback = exercise.check(mistake)
            assert (feedback.status, feedback.message) == ("wrong", reply), exercise.question


def test_each_question_keeps_its_own_answer(run):
    keys = [live.key for live in run.live if isinstance(live, Exercise)]
    assert len(set(keys)) == len(keys)


def test_stubs_are_stored_unanswered(run):
    stubs = [c for c in run.notebook.cells if c.cell_type == "code" and ".check(" in c.source]
    assert len(stubs) == sum(isinstance(live, lk.exercise.function) for live in run.live)
    for cell in stubs:
        assert cell.outputs[-1].data["text/plain"].startswith("Not answered yet."), cell.source


def test_lesson_has_its_parts(run):
    prose = "\n".join(cell.source for cell in run.notebook.cells if cell.cell_type == "markdown")
    if prose.startswith("# Start here"):
        assert any(explorer.controls for explorer in run.explorers)
        return
    predictions = [live for live in run.live if isinstance(live, lk.exercise.predict)]
    exercises = [e for e in run.live if isinstance(e, Exercise) and e not in predictions]
    assert len(predictions) >= sum(bool(explorer.controls) for explorer in run.explorers) >= 3
    assert len(exercises) >= 5 and all(exercise.hints for exercise in exercises)
    for part in (
        "**Before you start:**",
        "**Length:**",
        "## Summary",
        "### Common mistakes",
        "### Sources",
    ):
        assert part in prose
    for index, made in run.made.items():
        assert not made or run.notebook.cells[index].metadata["jupyter"]["source_hidden"]


@pytest.mark.parametrize("name", LESSONS)
def test_links_lead_somewhere(name):
    text = (NOTEBOOKS / f"{name}.ipynb").read_text(encoding="utf-8")
    targets = set(re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))", text))
    assert targets
    assert not [target for target in targets if not (NOTEBOOKS / target).exists()]
