"""Sliders, boxes, buttons and points, used in a real JupyterLab."""

import io
import re

import lab
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def page(jupyter, new_lesson):
    new_lesson()
    return jupyter[0]


@pytest.fixture
def roots(page):
    explorer = page.locator(".lk-live", has_text="New sample")
    explorer.get_by_role("button", name="n = 400").click()
    shows(explorer, "n = 400, power = 0.5")
    return explorer


@pytest.fixture
def points(page):
    explorer = page.locator(".lk-live", has_text="place:")
    for name, value in (("a", "2"), ("b", "3"), ("c", "10")):
        type_in(explorer, name, value)
    shows(explorer, "a = 2, b = 3, c = 10")
    return explorer


def shows(explorer, settings):
    expect(explorer.get_by_role("img")).to_have_attribute("alt", re.compile(f"At {settings}\\. "))


def type_in(explorer, name, text):
    explorer.get_by_label(f"Value of {name}").fill(text)
    explorer.get_by_label(f"Value of {name}").press("Enter")


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def dot(explorer, colour):
    """Return where on the page the picture has a dot of this colour."""
    image = explorer.get_by_role("img")
    shot = image.screenshot(style=".lk-handle { opacity: 0 }")
    near = np.abs(np.array(Image.open(io.BytesIO(shot)).convert("RGB")) - colour).max(axis=2) < 60
    box = image.bounding_box()
    return np.argwhere(near).mean(axis=0)[::-1] + np.array([box["x"], box["y"]])


@pytest.mark.parametrize(("typed", "stop"), [("200", 200), ("212", 200), ("1e9", 1000), ("", 400)])
def test_a_typed_value_goes_to_the_nearest_stop(roots, typed, stop):
    type_in(roots, "n", typed)
    shows(roots, f"n = {stop}, power = 0.5")
    expect(roots.get_by_label("Value of n")).to_have_value(str(stop))


def test_the_left_arrow_after_a_click_on_the_track_moves_the_slider_and_folds_nothing(page, roots):
    slider = roots.get_by_role("slider", name="power")
    slider.click(position={"x": slider.bounding_box()["width"] - 3, "y": 12})
    shows(roots, "n = 400, power = 1")
    page.keyboard.press("ArrowLeft")
    shows(roots, "n = 400, power = 0.75")
    expect(page.get_by_text("exercises done")).to_be_visible()


def test_enter_presses_a_button_and_a_letter_cuts_no_cell(page, roots):
    roots.get_by_role("button", name="No power").press("x")
    page.keyboard.press("Enter")
    shows(roots, "n = 100, power = 0")


def test_a_named_setting_restores_the_other_controls_and_the_sample(roots):
    luck = f"luck: {np.random.default_rng(1).random():.4g}"
    roots.get_by_role("button", name="New sample").click()
    expect(roots).to_contain_text(f"luck: {np.random.default_rng(2).random():.4g}")
    roots.get_by_role("button", name="No power").click()
    shows(roots, "n = 100, power = 0")
    expect(roots).to_contain_text(luck)
    expect(roots.get_by_role("button", pressed=True)).to_have_text("No power")


def test_play_shows_every_stop_and_ends_and_then_starts_over(roots):
    roots.evaluate("""root => {
        window.seen = [];
        const note = () => seen.push(root.querySelector("img").alt.match(/power = (.*?)\\. /)[1]);
        new MutationObserver(note).observe(root.querySelector(".lk-readout"), { childList: true });
    }""")
    for expected in ("0.75 1", "0 0.25 0.5 0.75 1"):
        roots.get_by_role("button", name="Play").click()
        roots.page.wait_for_function("expected => seen.join(' ') == expected", arg=expected)
        expect(roots.get_by_role("button", name="Play")).to_be_visible()
        roots.evaluate("seen.length = 0")
    roots.get_by_role("button", name="Step power back").click()
    shows(roots, "n = 400, power = 0.75")


def test_play_is_slow_for_a_reader_who_asks_for_less_motion(page, roots):
    page.emulate_media(reduced_motion="reduce")
    roots.get_by_role("button", name="Play").click()
    page.wait_for_timeout(500)  # more than two stops at the usual pace
    roots.get_by_role("button", name="Pause").click()
    shows(roots, "n = 400, power = 0.75")
    page.emulate_media(reduced_motion="no-preference")


def test_an_error_takes_the_place_of_the_picture_until_the_next_move(roots):
    type_in(roots, "n", "7")
    expect(roots.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(roots.get_by_role("img")).to_have_count(0)
    type_in(roots, "n", "8")
    shows(roots, "n = 8, power = 0.5")


def test_a_point_follows_the_mouse_on_a_log_axis_and_an_inverted_one(page, points):
    start = dot(points, (0, 0, 255))
    assert middle(points.get_by_role("slider", name="c and b")) == pytest.approx(start, abs=2)
    type_in(points, "c", "1000"), type_in(points, "b", "8")
    shows(points, "a = 2, b = 8, c = 1000")
    page.mouse.move(*dot(points, (0, 0, 255)))
    page.mouse.down()
    page.mouse.move(*start, steps=6)
    page.mouse.up()
    shows(points, "a = 2, b = 3, c = 10")


def test_a_point_follows_a_finger_as_far_as_its_slider_goes(page, points):
    x, y = middle(points.get_by_role("slider", name="a", exact=True))
    touch = page.context.new_cdp_session(page)
    for kind, shift in (("touchStart", 0), ("touchMove", 100), ("touchMove", 600), ("touchEnd", 0)):
        fingers = [{"x": x + shift, "y": y}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    shows(points, "a = 10, b = 3, c = 10")


def test_a_point_goes_the_way_of_an_arrow_key(points):
    handle = points.get_by_role("slider", name="c and b")
    handle.press("ArrowRight"), handle.press("ArrowUp")
    shows(points, "a = 2, b = 2, c = 100")
    expect(handle).to_have_attribute("aria-valuetext", "100 and 2")


def test_frames_are_drawn_ahead_while_the_hand_is_there_and_a_cell_makes_them_void(page, roots):
    type_in(roots, "n", "50")
    roots.get_by_role("slider", name="n", exact=True).hover()
    # The kernel is asked by a cell, which starts the drawing afresh. So leave it time in between.
    for _ in range(60):
        page.wait_for_timeout(1000)
        if lab.execute(page, "print({(40, 0.5), (60, 0.5)} <= set(drawn))") == "True":
            break
    else:
        pytest.fail("Nothing was drawn ahead.")
    page.wait_for_timeout(1000)
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    lab.execute(page, "time.sleep(0.5); factor = 0; drawn.clear()")
    page.wait_for_timeout(500)
    assert lab.execute(page, "print(len(drawn))") == "0"
    roots.get_by_role("slider", name="n", exact=True).press("ArrowRight")
    expect(roots).to_contain_text("root: 0 ")
    lab.execute(page, "factor = 1")


def test_a_busy_kernel_marks_the_picture_until_it_catches_up(page, roots):
    # The cell watches for the course's style, which a frame drawn beside it would let in.
    cell = """
import matplotlib
print("busy", flush=True)
sizes = set()
try:
    while True:
        sizes.add(matplotlib.rcParams["axes.labelsize"])
except KeyboardInterrupt:
    pass
"""
    lab.execute(page, cell, wait=False)
    roots.get_by_role("slider", name="n", exact=True).press("Home")
    expect(roots.get_by_role("alert")).to_contain_text(re.compile("out of date.*Run All"))
    expect(roots.get_by_label("Value of n")).to_have_value("400")
    lab.command(page, "notebook:interrupt-kernel")
    shows(roots, "n = 1, power = 0.5")
    expect(roots.get_by_role("alert")).to_have_text("")
    assert lab.execute(page, "print(*sizes)") == "medium"


def test_the_kernel_and_a_reloaded_page_know_where_the_sliders_are(page, roots):
    type_in(roots, "n", "25")
    shows(roots, "n = 25, power = 0.5")
    lab.command(page, "docmanager:save")
    for _ in range(100):
        if lab.execute(page, "time.sleep(0.1); print(roots.values['n'])") == "25":
            break
    page.reload()
    shows(roots, "n = 25, power = 0.5")
