"""The feedback page and Formgrader, in Chromium, with every outside address blocked."""

import base64
import io
import json
import re

import pytest
from classroom import Course, assign, find, needs_sandbox, quiz_cells, save_master
from nbgrader.api import Gradebook
from PIL import Image

pytest.importorskip("playwright", reason="needs the dev group")

from lab import CHROMIUM, chromium, jupyterlab
from playwright.sync_api import expect

pytestmark = [needs_sandbox, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]
TOP = """\
### BEGIN HIDDEN TESTS
from lecturekit.checks import check
### CREDIT big
check(big, 6, "HUSH", mistakes={1: "That is the smallest."})
### CREDIT a member
assert big in x
### END HIDDEN TESTS"""
WRITTEN = r"""Since $\bar x = \frac{9}{3}$ and $a<b$, <b>not bold</b> [no link](javascript:f())

$\text{<i>not italic</i>}$ $\href{javascript:f()}{x}$ $\mmlToken{mi}[href="javascript:f()"]{y}$

![my page](attachment:page.png) ![away](away.png)"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course, cells = Course(tmp_path_factory.mktemp("marking")), quiz_cells()
    find({"cells": cells}, "top").source = TOP
    cells[8].source += "\n\n*Background: lesson 2, on maxima.*"
    cells[5].source += "\n\n*Background: lesson 1, on squares.*"
    assign(
        course.folder, "id,name\nann,Ann Lee\n", save_master(course.folder / "quiz.ipynb", cells)
    )
    answers = {"top_answer": "big = 1", "square_answer": "def sq(t): return 5", "why": WRITTEN}
    work, photograph = json.loads(course.work("ann", **answers)), io.BytesIO()
    Image.new("RGB", (40, 30)).save(photograph, "PNG")
    picture = {"image/png": base64.b64encode(photograph.getvalue()).decode()}
    find(work, "why")["attachments"] = {"page.png": picture}
    course.grade({"ann.ipynb": json.dumps(work)})
    course.mark("ann", "square", 2)
    course.mark("ann", "why", 3, "**Good**, but $m_2$?")
    course.grade({})
    return course


@pytest.fixture
def page():
    with chromium() as page:
        page.route(re.compile(r"https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        yield page


def test_feedback_teaches(course, page):
    page.goto((course.root / "feedback/quiz/ann.html").as_uri())
    text = page.inner_text("body")
    wanted = ["Which is largest?", "big: not right. That is the smallest.", "a member: right."]
    wanted += ["top: 2 of 4", "To reread: lesson 2", "<b>not bold</b>", "square: 2 of 2"]
    assert [words for words in wanted if words not in text] == []
    # The check of square failed, but its marker gave full marks.
    assert [words for words in ("Try sq(2)", "lesson 1", "HUSH", "skewed") if words in text] == []
    assert page.locator(".answer mfrac").bounding_box()["height"] > 10
    assert page.locator(".comment strong", has_text="Good").count() == 1
    assert page.locator(".comment msub").count() == 1
    assert page.eval_on_selector_all("img", "all => all.map(img => img.naturalWidth)") == [40]
    assert page.locator(".answer :is(a, b, i, [href])").count() == 0


def test_formgrader_draws_mathematics_and_takes_a_mark(course, page):
    with Gradebook(f"sqlite:///{course.root}/gradebook.db") as book:
        submission = book.find_submission_notebook("quiz", "quiz", "ann").id
    with jupyterlab(course.root) as address:
        page.goto(address(""))  # JupyterLab sets the cookie that Formgrader saves marks with
        page.goto(re.sub(r"lab/tree/", f"formgrader/submissions/{submission}/", address("")))
        expect(page.locator("mjx-container [data-mml-node=mfrac]")).to_be_visible()
        page.wait_for_function("MathJax.loaded")
        assert page.locator("mjx-container a").count() == 0
        expect(page.locator("input#why")).to_have_value("3")
        with page.expect_response(re.compile("/api/grade/")):
            page.fill("input#why", "4.5")
            page.keyboard.press("Tab")
    assert course.grade({})["ann"]["why"] == "4.5"
