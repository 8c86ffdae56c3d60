"""What Chromium paints for a live explorer is what matplotlib itself would draw."""

import io

import lab
import numpy as np
import pytest
from matplotlib import rc_context
from PIL import Image, ImageFilter
from sketches import IN_PIXELS, OUTLINED

import lecturekit as lk
from lecturekit.style import course_style

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def page():
    with lab.chromium(width=816, height=360, density=2) as page:
        yield page


def painted(page, explorer):
    sheets = explorer.screen.back.value + explorer.screen.front.value
    style = "img { position: fixed; inset: 0; width: 100% } p { display: none }"
    page.set_content(f"<style>{style}</style>{sheets}")
    return Image.open(io.BytesIO(page.screenshot()))


def drawn_whole(explorer, outlined):
    canvas = explorer.frame().canvas.board.canvas
    # Hinting bends letters to fit the pixels, and outlines have none to fit.
    with course_style(), rc_context({"text.hinting": "no_hinting"} if outlined else {}):
        canvas.draw()
    return Image.fromarray(np.array(canvas.buffer_rgba()))


def differing_pixels(one, other):
    """Count them after a blur, since matplotlib moves text and straight lines to whole pixels."""
    a, b = (
        np.array(image.convert("RGB").filter(ImageFilter.BoxBlur(4)), int) for image in (one, other)
    )
    return np.count_nonzero(np.abs(a - b).max(axis=2) > 45)


@pytest.mark.parametrize("draw", OUTLINED + IN_PIXELS)
def test_the_live_picture_matches_matplotlibs(page, draw):
    explorer = lk.explorer(n=(1, 6))(draw)
    assert explorer.widget
    for n in (5, 2, 4):
        explorer.inputs["n"].value = n
        outlined = "image/svg" in explorer.screen.front.value
        assert outlined == (draw in OUTLINED)
        assert differing_pixels(painted(page, explorer), drawn_whole(explorer, outlined)) < 20, n
