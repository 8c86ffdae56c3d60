"""Which settings get a picture, and how a picture is stored."""

import io
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lecturekit as lk
from lecturekit.course.site import pictures
from lecturekit.course.site.grid import plan
from lecturekit.live.controls import make_control

N = make_control("n", "n", lk.log_steps(1, 1000), 100)
THETA = make_control("theta", "θ", (0.0, 1.0, 0.01), 0.56)
MENU = make_control("model", "model", ["a", "b", "c", "d"], "b")
BOX = make_control("log", "log", False)
OFF_STEP = make_control("k", "k", (0, 100, 10), 33)
HUGE = make_control("m", "m", (1, 10**9), 5)


def at(controls, point):
    return tuple(control.values[k] for control, k in zip(controls, point, strict=False))


def values(controls, named=(), budget=200):
    points = plan(controls, named, budget, random=False)
    return [at(controls, point) for point in points]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from([N, THETA, MENU, BOX, OFF_STEP, HUGE]), max_size=5),
    st.integers(1, 120),
    st.booleans(),
)
def test_a_plan_starts_at_the_default_and_keeps_to_its_budget(controls, budget, random):
    points = plan(controls, [0.2, 400.0], budget, random)
    assert len(set(points)) == len(points) <= budget
    assert at(controls, points[0]) == tuple(c.default for c in controls)
    assert all(0 <= p[k] < len(c.values) for p in points for k, c in enumerate(controls))


def test_a_small_explorer_is_drawn_at_every_setting():
    assert set(values([N, MENU])) == set(product(N.values, "abcd"))


def test_stops_are_close_through_the_default_and_reach_every_corner():
    chosen = values([N, THETA, THETA])
    along = sorted(theta for n, theta, other in chosen if (n, other) == (100, 0.56))
    assert max(np.diff(along)) < 0.08
    assert set(product((1, 1000), (0, 1), (0, 1))) <= set(chosen)
    assert len(chosen) > 190


def test_settings_that_the_lesson_names_are_drawn_together():
    assert (400, 0.07, 0.33) in values([N, THETA, THETA], named=[400.0, 0.07, 0.33])


def test_a_slider_that_plays_has_every_stop():
    points = plan([THETA, N, THETA], [], 100, random=False, played=[1])
    assert {p[1] for p in points if p[0] == p[2] == 56} == set(range(len(N.values)))


def test_a_sheet_over_the_backdrop_is_the_picture():
    @lk.explorer(top=[1, 2, 50])
    def line(ax, top=1):
        ax.fill_between([0, 1], [0, top], alpha=0.05)  # nearly white, and still to be seen
        ax.set(title="A line", xlabel="x", ylim=(0, max(2, top)))

    first, second, unseen = (pictures.pixels_of(line.frame(top=top)) for top in (1, 2, 50))
    backdrop = pictures.backdrop_of([first, second])
    shown = Image.new("RGBA", unseen.shape[::-1], "white")
    for layer in (pictures.webp(backdrop), pictures.webp(unseen, backdrop)):
        shown.alpha_composite(Image.open(io.BytesIO(layer)).convert("RGBA"))
    error = np.abs(np.array(shown, int) - np.array(line.frame(top=50).image))
    assert error.max() < 16 and error.mean() < 0.2
    assert len(pictures.webp(second, backdrop)) < len(pictures.webp(second)) / 2
