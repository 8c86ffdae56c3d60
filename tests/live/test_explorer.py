"""The explorer engine: the quick path must draw what plain matplotlib would."""

import gc
import io
import weakref

import numpy as np
import pytest
from drawing import ask, labelled
from IPython.utils.capture import capture_output
from PIL import Image
from sketches import SKETCHES, X, line, titled

import lecturekit as lk
from lecturekit.live.showing import WIDGET_VIEW
from lecturekit.style import course_style


@pytest.mark.parametrize("draw", SKETCHES)
def test_a_frame_depends_only_on_its_settings_and_matches_a_full_redraw(draw):
    moved = lk.explorer(n=(1, 6))(draw)
    for n in (5, 2, 3, 6):
        frame = moved.frame(n=n)
        quick = np.array(frame.image, dtype=int)[..., :3]
        fresh = lk.explorer(n=[n])(lambda ax, n: draw(ax, n)).frame()
        assert np.array_equal(quick, np.array(fresh.image)[..., :3]), n
        canvas = moved._canvas.canvas
        with course_style():
            canvas.draw()
        # The two differ only where a line crosses the frame, which is drawn beneath it here.
        assert np.mean(np.abs(quick - np.array(canvas.buffer_rgba())[..., :3]) > 40) < 2e-3


@pytest.mark.parametrize("draw", SKETCHES)
def test_no_label_runs_off_the_picture(draw):
    ink = np.array(lk.explorer(n=(1, 6))(draw).frame(n=4).image.convert("L")) < 200
    assert ink.any() and not ink[[0, -1]].any() and not ink[:, [0, -1]].any()


def test_automatic_limits_hold_all_the_data():
    explorer = lk.explorer(n=(1, 30))(titled)
    for n in (1, 7, 30):
        (ax,) = explorer.frame(n=n).axes
        assert ax.get_xlim()[0] <= 1 and ax.get_xlim()[1] >= 2**n
        assert ax.get_ylim()[0] == 0 and ax.get_ylim()[1] >= np.histogram(X**n)[0].max()


def test_a_frame_is_sent_as_a_picture_with_its_numbers_and_alt_text():
    reply = ask(lk.explorer(n=(1, 6))(line), "draw", [4, 0])
    assert reply["alt"] == "A power curve. At n = 5. top: 32."
    assert "top: <b>32</b>" in reply["readout"]
    assert Image.open(io.BytesIO(reply["bytes"])).size == (1632, 720)


def test_drawing_ahead_leaves_the_values_alone_and_a_move_sets_them():
    explorer = lk.explorer(n=(1, 6))(line)
    ask(explorer, "draw", [4, 0])
    assert explorer.values == {"n": 2}
    ask(explorer, "move", [4, 0])
    assert labelled(explorer.frame().axes[0], "power")[1] == pytest.approx(X**5)


def test_an_error_is_shown_and_the_next_move_recovers():
    @lk.explorer(n=(0, 3))
    def fragile(ax, n=1):
        ax.plot([0, 1], [0, 1 / n])

    assert "ZeroDivisionError" in ask(fragile, "draw", [0, 0])["error"]
    assert "n = 2" in ask(fragile, "draw", [2, 0])["alt"]


def test_a_name_from_a_cell_that_has_not_run_gets_advice():
    with pytest.raises(NameError, match="Run All Cells"):
        lk.figure(lambda ax: ax.plot(earlier))  # noqa: F821


def test_a_named_setting_starts_from_the_defaults():
    @lk.explorer(n=(1, 9), power=(0.0, 3.0, 0.1), settings={"Cube": {"power": 3.0}})
    def raised(ax, n=2, power=1.0):
        return {"value": n**power}

    ask(raised, "move", [8, 0, 0])
    assert raised.frame(**raised.settings["Cube"]).readout == {"value": "8"}


def test_a_ready_explorer_takes_named_settings():
    ready = lk.explore.likelihood(lk.Poisson(), data=[3, 1, 2, 9], settings={"Three": {"n": 3}})
    assert ready.frame(**ready.settings["Three"]).readout["estimate θ̂"] == "2"


def test_a_default_between_two_steps_is_a_stop():
    explorer = lk.explorer(n=(1, 7, 3))(line)
    assert list(explorer.controls["n"].values) == [1, 2, 4, 7]


def test_a_draggable_point_knows_its_sliders_values_along_the_axis():
    @lk.explorer(slip=(-50, 50))
    def clerk(ax, slip=10):
        ax.set(xlim=(0, 4), ylim=(100, 200))
        lk.draggable(ax, (1, 150 + 2 * slip), y="slip", scale=2)

    frame = clerk.frame()
    (handle,), box = frame.handles, frame.axes[0].get_position()
    inside = (box.x0 + 0.25 * box.width, box.y0 + 0.7 * box.height)
    assert handle["at"] == pytest.approx(inside, abs=1e-4)
    assert handle["moves"][0]["values"] == pytest.approx([-25, 25])
    assert clerk.frame(slip=50).handles[0]["at"][1] == pytest.approx(box.y1, abs=1e-4)
    with pytest.raises(ValueError, match="'m', which is not a slider"):
        lk.figure(lambda ax: lk.draggable(ax, (0, 0), x="m"))


def test_a_mistake_that_shows_only_when_drawn_is_raised_by_frame():
    @lk.explorer(n=(1, 2))
    def label(ax, n=1):
        ax.set_title("$x$" if n == 1 else r"$\nonsense$")

    with pytest.raises(ValueError, match="nonsense"):
        label.frame(n=2)


def test_random_numbers_are_reused_until_a_new_sample_is_asked_for():
    @lk.explorer(theta=(0.0, 1.0))
    def noisy(ax, rng, theta=0.5):
        ax.plot(theta + rng.normal(size=5), label="draws")

    def noise(theta):
        return labelled(noisy.frame(theta=theta).axes[0], "draws")[1] - theta

    before = noise(0.1)
    assert noise(0.9) == pytest.approx(before)
    ask(noisy, "move", [0, 1])
    assert noise(0.9) != pytest.approx(before)


def test_text_stays_text():
    @lk.figure
    def odd(ax):
        """ "><script>"""
        return {"<i>": "<u>"}

    html = ask(odd, "draw", [0])["readout"] + odd.frame().stored()["text/html"]
    assert not any(tag in html for tag in ("<script", "<i>", "<u>"))


def test_pictures_are_saved_for_slides(tmp_path):
    explorer = lk.explorer(n=(1, 6))(line)
    explorer.save(tmp_path / "a.pdf")
    explorer.save(tmp_path / "a.png")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.png") as image:
        assert image.width == 2550
        beneath = np.array(image.convert("L"))[1125:]
    explorer.values["n"] = 5
    explorer.save(tmp_path / "b.png")
    with Image.open(tmp_path / "b.png") as image:  # the line beneath the picture gives n
        assert beneath.min() < 50 and (np.array(image.convert("L"))[1125:] != beneath).any()


@pytest.mark.parametrize(
    ("controls", "message"),
    [
        ({"m": (1, 5)}, "'m' should be"),
        ({"n": (5, 1)}, "from 5 to 1"),
        ({"n": (3, 9)}, "n = 2 should lie from 3 to 9"),
        ({"n": [1, 3]}, "n = 2 should be one of"),
        ({"n": 4}, "n = 4 should be"),
        ({"n": (0.0, 9.0, 1e-9)}, "limit is 100,000"),
        ({"n": (1, 5), "settings": {"Big": {"n": 9}}}, "n has no stop at 9"),
        ({"n": (1, 5), "settings": {"Big": {"m": 3}}}, "No control is named 'm'"),
        ({"n": (1, 5), "play": "m"}, "should name a slider"),
    ],
)
def test_bad_controls_are_named(controls, message):
    with pytest.raises(ValueError, match=message):
        lk.explorer(**controls)(line)


@pytest.mark.parametrize("ending", ["", "picture"])
def test_a_cell_shows_its_explorer_once_and_a_rerun_frees_the_last(shell, ending):
    definition = "@lk.explorer(n=(1, 3))\ndef picture(ax, n=1): ax.plot([0, n])"
    cell = f"import lecturekit as lk\n{definition}\n{ending}"
    with capture_output() as captured:
        shell.run_cell(cell, cell_id="one")
    stored, live = captured.outputs
    assert {"image/png", "text/plain"} <= stored.data.keys() and WIDGET_VIEW in live.data
    old = shell.user_ns["picture"]
    widget, figure = old.widget, weakref.ref(old.frame().axes[0].figure)
    with capture_output():
        shell.run_cell(cell, cell_id="one")
    gc.collect()
    assert figure() is None and widget.comm is None
