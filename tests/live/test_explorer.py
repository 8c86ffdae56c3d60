"""The explorer engine: the quick path must draw what plain matplotlib would."""

import gc
import weakref

import ipywidgets
import numpy as np
import pytest
from drawing import labelled
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib.figure import Figure
from PIL import Image
from sketches import IN_PIXELS, OUTLINED, X, line, markers, titled

import lecturekit as lk
from lecturekit.live.panel import Panel
from lecturekit.live.showing import WIDGET_VIEW
from lecturekit.style import course_style


@pytest.mark.parametrize("draw", OUTLINED + IN_PIXELS)
def test_a_frame_depends_only_on_its_settings_and_matches_a_full_redraw(draw):
    moved = lk.explorer(n=(1, 6))(draw)
    for n in (5, 2, 3, 6):
        frame = moved.frame(n=n)
        quick = np.array(frame.image, dtype=int)[..., :3]
        fresh = lk.explorer(n=[n])(lambda ax, n: draw(ax, n)).frame()
        assert np.array_equal(quick, np.array(fresh.image)[..., :3]), n
        canvas = frame.canvas.board.canvas
        with course_style():
            canvas.draw()
        # The two differ only where a line crosses the frame, which is drawn beneath it here.
        assert np.mean(np.abs(quick - np.array(canvas.buffer_rgba())[..., :3]) > 40) < 2e-3


@pytest.mark.parametrize("draw", OUTLINED + IN_PIXELS)
def test_no_label_runs_off_the_picture(draw):
    ink = np.array(lk.explorer(n=(1, 6))(draw).frame(n=4).image.convert("L")) < 200
    assert ink.any() and not ink[[0, -1]].any() and not ink[:, [0, -1]].any()


def test_automatic_limits_hold_all_the_data():
    explorer = lk.explorer(n=(1, 30))(titled)
    for n in (1, 7, 30):
        (ax,) = explorer.frame(n=n).axes
        assert ax.get_xlim()[0] <= 1 and ax.get_xlim()[1] >= 2**n
        assert ax.get_ylim()[0] == 0 and ax.get_ylim()[1] >= np.histogram(X**n)[0].max()


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: (ax.axvline(7), ax.axhline(-3), ax.plot([1, np.nan, 2], [4, 9, 5])),
        lambda ax: (
            ax.bar([1, 5], [-2, 3]),
            ax.barh([9], [0], height=0),
            ax.fill([0, 1, 1], [0, 0, 8]),
        ),
        lambda ax: (
            ax.plot([], []),
            ax.plot([0, 9], [0, 9], transform=ax.transAxes),
            ax.axvspan(2, 3),
        ),
        lambda ax: (ax.plot([1, 2], [4, 9]), ax.set_xlim(0, 5), ax.set_ylim(0, None)),
        lambda ax: (ax.plot([1, 2], [4, 9]), ax.axvline(1), ax.autoscale(False), ax.plot([30])),
        lambda ax: (ax.hist(X), ax.relim(), ax.set(ylim=(9, 1)), ax.axvline(-4)),
    ],
)
def test_limits_are_matplotlibs_own(draw):
    plain, quick = Figure().add_subplot(), Figure().add_subplot(axes_class=Panel)
    draw(plain), draw(quick)
    # matplotlib takes a vertical line to pixels and back, which can change the last digit.
    assert quick.dataLim.get_points() == pytest.approx(plain.dataLim.get_points(), rel=1e-14)
    assert quick.axis() == pytest.approx(plain.axis(), rel=1e-14)


def test_moving_a_widget_changes_picture_numbers_and_alt_text():
    explorer = lk.explorer(n=(1, 6))(line)
    assert isinstance(explorer.widget, ipywidgets.VBox)
    explorer.inputs["n"].value = 5
    assert 'alt="A power curve. At n = 5. top: 32."' in explorer.screen.front.value
    assert "top: <b>32</b>" in explorer.screen.front.value
    assert labelled(explorer.frame().axes[0], "power")[1] == pytest.approx(X**5)


def test_scenery_that_holds_still_is_sent_once():
    explorer = lk.explorer(n=(1, 6))(markers)
    assert explorer.widget
    sent = []
    explorer.screen.back.observe(sent.append, "value")
    for n in (1, 6, 3):
        explorer.inputs["n"].value = n
    assert explorer.screen.back.value and not sent


def test_an_error_is_shown_and_raised_and_the_next_move_recovers():
    @lk.explorer(n=(0, 3))
    def fragile(ax, n=1):
        ax.plot([0, 1], [0, 1 / n])

    assert fragile.widget
    with pytest.raises(ZeroDivisionError):
        fragile.inputs["n"].value = 0
    front, back = fragile.screen.front, fragile.screen.back
    assert "ZeroDivisionError" in front.value and "<img" not in front.value + back.value
    fragile.inputs["n"].value = 2
    assert "<img" in front.value and "<img" in back.value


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
    (button,) = (w for w in noisy.widget.children[-1].children if w.description == "New sample")
    button.click()
    assert noise(0.9) != pytest.approx(before)


def test_text_stays_text():
    @lk.figure
    def odd(ax):
        """ "><script>"""
        return {"<i>": "<u>"}

    assert odd.widget
    html = odd.screen.front.value + odd.frame().stored()["text/html"]
    assert not any(tag in html for tag in ("<script", "<i>", "<u>"))


def test_pictures_are_saved_for_slides(tmp_path):
    explorer = lk.explorer(n=(1, 6))(line)
    explorer.save(tmp_path / "a.pdf")
    explorer.save(tmp_path / "a.png")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.png") as image:
        assert image.width == 2550


@pytest.mark.parametrize(
    ("controls", "message"),
    [
        ({"m": (1, 5)}, "'m' should be"),
        ({"n": (5, 1)}, "from 5 to 1"),
        ({"n": (3, 9)}, "n = 2 should lie from 3 to 9"),
        ({"n": [1, 3]}, "n = 2 should be one of"),
        ({"n": 4}, "n = 4 should be"),
        ({"n": (0.0, 9.0, 1e-9)}, "limit is 100,000"),
    ],
)
def test_bad_controls_are_named(controls, message):
    with pytest.raises(ValueError, match=message):
        lk.explorer(**controls)(line)


@pytest.fixture
def shell():
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("ending", ["", "picture"])
def test_a_cell_shows_its_explorer_once_and_a_rerun_frees_the_last(shell, ending):
    definition = "@lk.explorer(n=(1, 3))\ndef picture(ax, n=1): ax.plot([0, n])"
    cell = f"import lecturekit as lk\n{definition}\n{ending}"
    with capture_output() as captured:
        shell.run_cell(cell, cell_id="one")
    (output,) = captured.outputs
    assert {WIDGET_VIEW, "image/png", "text/plain"} <= output.data.keys()
    old = shell.user_ns["picture"]
    slider, figure = weakref.ref(old.inputs["n"]), weakref.ref(old.frame().axes[0].figure)
    with capture_output():
        shell.run_cell(cell, cell_id="one")
    gc.collect()
    assert figure() is None and (slider() is None or slider().comm is None)
