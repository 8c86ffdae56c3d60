"""The trial lesson in Notebook 7."""

import re

import lab
import pytest
import trial
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    trial.write(folder / "trial.ipynb")
    with lab.jupyterlab(folder, app="notebook") as address, lab.chromium(height=2400) as page:
        page.address = address("trial.ipynb")
        lab.open_notebook(page, page.address)
        lab.run_all(page)
        expect(page.get_by_text("exercises done")).to_be_visible()
        yield page


def test_a_slider_follows_the_mouse_the_keys_and_its_box(page):
    explorer = page.locator(".lk-live", has_text="New sample")
    lab.drag(page, explorer.get_by_role("slider", name="power"), 1)
    expect(explorer).to_contain_text("root: 100")
    page.keyboard.press("ArrowLeft")
    expect(explorer).to_contain_text(f"root: {100**0.75:.4g}")
    explorer.get_by_label("Value of n").fill("200")
    page.keyboard.press("Enter")
    expect(explorer.get_by_role("img")).to_have_attribute(
        "alt", re.compile("n = 200, power = 0.75")
    )


def test_a_point_is_dragged(page):
    page.get_by_role("slider", name="a", exact=True).hover()
    page.mouse.down()
    page.mouse.move(1200, 900, steps=5)
    page.mouse.up()
    expect(page.locator(".lk-readout", has_text="place")).to_contain_text("10 3 10")


def test_the_lesson_and_its_answers_are_there_the_next_day(page):
    page.get_by_role("textbox", name="Your answer").fill("0.6^3")
    page.keyboard.press("Enter")
    expect(page.locator(".lk-wrong mjx-container")).to_be_visible()
    lab.stop_kernel(page)
    lab.open_notebook(page, page.address)
    expect(page.get_by_text("model not found")).to_have_count(6)
    expect(page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    expect(page.get_by_alt_text("A power of n.")).to_be_visible()
    lab.run_all(page)
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("0.6^3")
