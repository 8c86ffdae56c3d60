"""What a student finds after a restart, or on coming back to a lesson."""

import re

import lab
import nbformat
import pytest
import trial
from playwright.sync_api import expect

from lecturekit.live.answers import NAME


@pytest.fixture
def page(jupyter):
    return jupyter[0]


def exercise(page, text):
    return page.locator(".lk-exercise", has_text=text)


def answer_everything(page):
    exercise(page, "Up").get_by_label("Down").check()
    exercise(page, "Up").get_by_role("button").click()
    exercise(page, "Left").get_by_label("Right").check()
    page.get_by_role("textbox", name="Your answer").fill("0.6**3*0.4")
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 of 3 exercises done")).to_be_visible()


def test_the_lesson_reopens_whole_and_its_answers_come_back(jupyter, new_lesson, page):
    _, root, address = jupyter
    path = new_lesson()
    answer_everything(page)
    lab.stop_kernel(page)
    lab.open_notebook(page, address(path.relative_to(root).as_posix()))
    dead = page.get_by_text("model not found")
    expect(dead).to_have_count(6)
    expect(dead.filter(visible=True)).to_have_count(0)
    expect(page.get_by_alt_text("A power of n.")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="Down")).to_be_visible()
    expect(page.get_by_text("Run All Cells to bring").filter(visible=True)).to_have_count(6)

    # The lecturer has since moved and renumbered an exercise.
    lab.stop_kernel(page)
    moved = trial.NUMBER.replace("Exercise 1", "Exercise 4")
    trial.write(path, [*trial.CELLS[:3], *trial.CELLS[4:6], moved, trial.CELLS[-1]])
    lab.open_notebook(page, address(path.relative_to(root).as_posix()))
    lab.run_all(page)
    expect(page.get_by_text("3 of 3 exercises done")).to_be_visible()
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("0.6**3*0.4")
    expect(exercise(page, "Your answer").get_by_role("status")).to_contain_text("Correct")
    expect(exercise(page, "Up").get_by_role("status")).to_have_text("Not yet. No, up.")
    expect(page.get_by_text("Run All Cells to bring").filter(visible=True)).to_have_count(0)


def test_changing_an_answer_removes_its_reply_and_starting_again_clears_them(new_lesson, page):
    path = new_lesson()
    answer_everything(page)
    page.keyboard.type("1")
    expect(exercise(page, "Your answer").get_by_role("status")).to_have_text("Not checked yet.")
    expect(page.get_by_text("2 of 3 exercises done")).to_be_visible()
    exercise(page, "Up").get_by_label("Up").check()
    expect(exercise(page, "Up").get_by_role("status")).to_contain_text("Noted")
    expect(exercise(page, "Left").locator("label mjx-container")).to_be_visible()

    page.get_by_role("button", name="Start again").click()
    page.get_by_role("button", name="Clear them").click()
    expect(page.get_by_text("0 of 3 exercises done")).to_be_visible()
    expect(page.get_by_text("Not answered yet.")).to_have_count(3)
    expect(page.locator(".lk-exercise :checked")).to_have_count(0)
    assert "attempt" not in (path.parent / NAME).read_text(encoding="utf-8")


def test_after_a_restart_the_picture_and_the_answer_say_what_to_do(new_lesson, page):
    new_lesson()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => {})")
    explorer = page.locator(".lk-live", has_text="New sample")
    explorer.get_by_role("slider", name="n", exact=True).press("End")
    expect(explorer.get_by_role("alert")).to_contain_text(re.compile("out of date.*Run All"))
    expect(explorer.get_by_label("Value of n")).to_have_value("100")
    exercise(page, "Left").get_by_label("Left").check()
    expect(exercise(page, "Left").get_by_role("alert")).to_contain_text("Not saved")
    lab.run_all(page)
    expect(explorer.get_by_role("alert")).to_have_text("")
    explorer.get_by_role("slider", name="n", exact=True).press("End")
    expect(explorer.get_by_label("Value of n")).to_have_value("1000")


def test_a_notebook_saved_on_another_computer_shows_its_pictures(jupyter, new_lesson, page):
    _, root, address = jupyter
    path = new_lesson()
    lab.stop_kernel(page)
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += "!"  # Jupyter no longer knows its signature, and will not trust it
    nbformat.write(notebook, root / "copy.ipynb")
    lab.open_notebook(page, address("copy.ipynb"))
    expect(page.get_by_alt_text("A power of n.")).to_be_visible()
    text = page.locator(".jp-Notebook").inner_text()
    assert "Run All Cells" in text and not re.search("widget|renderer|display: none", text)
