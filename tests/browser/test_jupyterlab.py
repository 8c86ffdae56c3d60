"""Lesson 1 in a real JupyterLab, used with the mouse and the keyboard."""

import re
import shutil
from pathlib import Path

import lab
import pytest
from playwright.sync_api import expect

LESSON = Path(__file__).parents[2] / "notebooks/01-bernoulli-likelihood.ipynb"

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    shutil.copy(LESSON, folder)
    with lab.jupyterlab(folder) as address, lab.chromium() as page:
        lab.open_notebook(page, address(LESSON.name))
        # Before anything runs, a reader has the stored pictures and their numbers.
        expect(page.get_by_alt_text(re.compile("5.352"))).to_be_attached()
        lab.run_all(page)
        yield page


def live(page, text):
    return page.locator(".lk-live", has_text=text)


def test_dragging_a_slider_changes_the_picture_and_its_numbers(page):
    explorer = live(page, "L(b) / L(a)")
    picture = explorer.locator(".lk-picture")
    before = picture.get_attribute("src")
    lab.drag(page, explorer.get_by_role("slider").first, 1)
    expect(explorer.locator(".lk-readout")).to_contain_text(f"{5.35246398656**10:.0f}")
    expect(picture).to_have_attribute("alt", re.compile("n = 1000"))
    assert picture.get_attribute("src") != before
    assert picture.evaluate("image => image.naturalWidth") > 1000


def test_sliders_have_names_and_follow_the_keyboard(page):
    explorer = live(page, "width at half height")
    explorer.get_by_role("slider", name="years", exact=True).press("ArrowRight")
    expect(explorer.locator(".lk-readout")).to_contain_text(f"{5218 + 4683 + 4858 + 4457:,}")


def test_a_picture_is_saved_as_pdf(page):
    explorer = live(page, "area under the row")
    explorer.get_by_role("button", name="Save picture").click()
    with page.expect_download() as download:
        explorer.get_by_role("link", name="table.pdf").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_answering_exercises(page):
    number = live(page, "Your answer").first
    for attempt, reply in (("0.3456", "in any order"), ("0.0864", "Correct")):
        number.get_by_label("Your answer").fill(attempt)
        number.get_by_label("Your answer").press("Enter")
        expect(number.get_by_role("status")).to_contain_text(reply)
    prediction = live(page, "It is squared")
    prediction.get_by_label("It is squared").check()
    expect(prediction.get_by_role("status")).to_contain_text("Noted")
    prediction.get_by_role("button").click()
    expect(prediction.get_by_role("status")).to_contain_text("Correct")


def test_mathematics_renders_and_the_dark_theme_darkens_pictures(page):
    expect(page.locator("mjx-container").first).to_be_attached()
    expect(page.locator("mjx-merror")).to_have_count(0)
    lab.command(page, "apputils:change-theme", {"theme": "JupyterLab Dark"})
    expect(page.locator(".lk-picture").first).to_have_css("filter", re.compile("invert"))
