"""Lesson 1 under Voila, at the size of a projector."""

import re
import secrets
import shutil
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import lab
import pytest
from playwright.sync_api import expect

LESSON = Path(__file__).parents[2] / "notebooks/01-bernoulli-likelihood.ipynb"

pytestmark = [
    pytest.mark.skipif(not lab.CHROMIUM, reason="Chromium is not on the PATH"),
    pytest.mark.skipif(not find_spec("voila"), reason="Voila comes with the teach extra"),
]


def wait_until_live(page):
    """Wait for every widget. A busy Voila may miss some, so reload as the manual says."""
    live, count = page.locator(".lk-live"), LESSON.read_text("utf-8").count('"lk-stored')
    for _ in range(2):
        with suppress(AssertionError):
            return expect(live).to_have_count(count, timeout=30_000)
        page.reload()
    return expect(live).to_have_count(count)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("voila"), lab.free_port()
    shutil.copy(LESSON, folder)
    token = secrets.token_hex()
    arguments = [
        *("voila", ".", "--theme=dark", f"--token={token}"),
        *("--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"),
    ]
    with lab.serve(arguments, port, folder), lab.chromium(1280, 720) as page:
        home = f"http://127.0.0.1:{port}/"
        # Voila's page asks a public host for an icon font, which no lesson needs.
        page.route(lambda url: not url.startswith(home), lambda route: route.abort())
        page.goto(f"{home}voila/render/{LESSON.name}?token={token}")
        wait_until_live(page)
        yield page


def test_code_is_hidden_and_its_output_is_not(page):
    expect(page.get_by_text("short form: 0.03456")).to_be_visible()
    assert not re.search(r"import numpy|def probability|lk\.explorer\(", page.inner_text("body"))


def test_a_slider_moves_the_picture_and_its_numbers(page):
    explorer = page.locator(".lk-live", has_text="L(b) / L(a)")
    before = explorer.locator(".lk-picture").get_attribute("src")
    lab.drag(page, explorer.get_by_role("slider").first, 1)
    ratio = (0.62 / 0.45) ** 560 * (0.38 / 0.55) ** 440
    expect(explorer.locator(".lk-readout")).to_contain_text(f"{ratio:.0f}")
    assert explorer.locator(".lk-picture").get_attribute("src") != before


def test_mathematics_renders_in_prose_questions_and_replies(page):
    for text in ("Independence lets us multiply", "What is the probability that four births"):
        expect(page.locator("p", has_text=text).locator("mjx-container").first).to_be_visible()
    exercise = page.locator(".lk-live", has_text="Your answer").first
    exercise.get_by_label("Your answer").fill("0.216")
    exercise.get_by_label("Your answer").press("Enter")
    expect(exercise.get_by_role("status").locator("mjx-container")).to_be_visible()
    expect(page.locator("mjx-merror")).to_have_count(0)


def test_each_explorer_is_dark_large_and_fits_the_screen(page):
    explorers = page.locator(".lk-live:has(.lk-picture)").all()
    assert len(explorers) >= 3
    for explorer in explorers:
        expect(explorer.locator(".lk-picture")).to_have_css("filter", re.compile("invert"))
        box = explorer.bounding_box()
        assert box["width"] > 1000 and box["height"] <= 720


def test_the_next_visitor_sees_no_earlier_answer(page):
    box = page.locator(".lk-live", has_text="Your answer").first.get_by_label("Your answer")
    box.fill("0.5")
    box.press("Enter")
    expect(page.get_by_text("Not yet").first).to_be_visible()
    page.reload()
    wait_until_live(page)
    expect(box).to_have_value("")
