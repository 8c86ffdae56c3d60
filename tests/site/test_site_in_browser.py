"""A small site, built by the command and read in Chromium under a sub-path."""

import io
import math
import re
import shutil
from pathlib import Path

import lab
import nbformat
import numpy as np
import pytest
import visiting
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from typed import TYPED

import lecturekit as lk
from lecturekit.course.cli import main
from lecturekit.live.arithmetic import GRAMMAR
from lecturekit.live.showing import FRONT, bundle

pytest.importorskip("myst_nb", reason="the site needs the teach extra")

ROOT = Path(__file__).parents[2]
FIRST, SECOND = "notebooks/01-bernoulli-likelihood", "notebooks/02-made-up"
THIRD = "notebooks/03-hands"
PROSE = r"""# A made-up lesson

See [a heading](01-bernoulli-likelihood.ipynb#One-table,-read-two-ways)
and [a page](../docs/page.md).

$$
a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v + w + x
$$

In a line: $a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u$.

## Cramér–Rao: the bound's use

**Move.** Set $k$ to 37.
"""
CODE = """# Gauss's {set} & <b>
import lecturekit as lk

@lk.explorer(k=(1, 99), colour=["red", "<blue>"], double=False)
def block(ax, k=50, colour="red", double=False):
    "A block of colour, k hundredths of the way across."
    ax.axvspan(0, k, color=colour.strip("<>"))
    ax.set(xlim=(0, 100), title="Block")
    return {"total": k * (1 + double)}

@lk.figure
def still(ax):
    "A rising line."
    ax.plot([0, 1])

lk.exercise.choice("Pick.", {"Left": "No: $x < 1$.", "Right": "Yes."}, "Right")
"""
HANDS = """
import lecturekit as lk

@lk.explorer(a=(0, 40), step=(0, 2), settings={"Odd one": {"a": 13, "step": 1}}, play={"step": 0.1})
def dot(left, right, a=20, step=0):
    "A dot in the right panel."
    right.plot(a, step, "o")
    right.set(xlim=(0, 40), ylim=(-1, 3))
    lk.draggable(right, (a, step), x="a")
    return {"place": f"{a} {step}"}

lk.exercise.number("How many?", 3)
lk.exercise.predict("Which?", {"$x^2$": "Yes.", "Neither": "No."}, "$x^2$")
lk.exercise.progress()
"""
PAGE = """# A page

[The bound](../notebooks/02-made-up.ipynb#Cramér–Rao:-the-bound's-use), the [README](../README.md)
and [a master](../notebooks/homework/hw1.ipynb).
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = tmp_path_factory.mktemp("un cours d'été")
    shutil.copytree(ROOT / "notebooks/homework", course / "notebooks/homework")
    shutil.copy(ROOT / "notebooks/homework/hw1.ipynb", course / "notebooks/stray.ipynb")
    shutil.copy(ROOT / f"{FIRST}.ipynb", course / "notebooks")
    cells = [new_markdown_cell(PROSE), new_code_cell(CODE)]
    cells[1].metadata.jupyter = {"source_hidden": True}
    nbformat.write(new_notebook(cells=cells), course / f"{SECOND}.ipynb")
    nbformat.write(new_notebook(cells=[new_code_cell(HANDS)]), course / f"{THIRD}.ipynb")
    (course / "docs").mkdir()
    shutil.copy(ROOT / "docs/authoring.md", course / "docs")
    (course / "docs/page.md").write_text(PAGE, encoding="utf-8")
    (course / "README.md").write_text("# Read me\n\n![Red](docs/red.png)", encoding="utf-8")
    Image.new("RGB", (900, 90), "red").save(course / "docs/red.png")
    out = tmp_path_factory.mktemp("host") / "course"
    assert main(["site", str(out), "--course", str(course), "--frames", "24"]) == 0
    return out


@pytest.fixture(scope="module")
def browser(site):
    if not lab.CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with visiting.served(site) as address, lab.chromium() as page:
        yield page, address, visiting.watch(page, address)


@pytest.fixture
def visit(browser):
    """Return a function that opens a page. No test may leave an error or reach another host."""
    page, address, faults = browser

    def visit(name, size=visiting.DESKTOP, scheme="light", query=""):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        visiting.visit(page, f"{address}{name}.html{query}")
        return page

    faults.clear()
    yield visit
    assert not [fault for fault in faults if "ERR_INTERNET_DISCONNECTED" not in fault]


def settled(explorer):
    """Wait for the picture to follow the controls, and return the values shown beside them."""
    for control in explorer.locator(".lk-control:has([type=range])").all():
        text = control.get_by_role("slider").get_attribute("aria-valuetext")
        expect(control.get_by_role("spinbutton")).to_have_value(text)
    return [float(box.input_value()) for box in explorer.get_by_role("spinbutton").all()]


def test_no_link_is_broken(site):
    assert visiting.broken_links(site) == []


def test_there_is_no_homework(site):
    assert sorted(path.stem[:2] for path in site.rglob("*.ipynb")) == ["01", "02", "03"]
    pages = [path for path in site.rglob("*") if path.suffix in (".html", ".ipynb", ".js")]
    assert not [
        p for p in pages if re.search(rb"BEGIN SOLUTION|HIDDEN TESTS|/hw1\.", p.read_bytes())
    ]


@pytest.mark.parametrize(
    ("name", "size", "scheme"),
    [
        (FIRST, visiting.PHONE, "dark"),
        (SECOND, visiting.PHONE, "light"),
        (THIRD, visiting.PHONE, "dark"),
        ("docs/authoring", visiting.DESKTOP, "light"),
        ("README", visiting.PHONE, "light"),
        ("index", visiting.DESKTOP, "dark"),
    ],
)
def test_pages_are_accessible_typeset_and_no_wider_than_the_screen(visit, name, size, scheme):
    assert visiting.page_faults(visit(name, size, scheme)) == []


def test_links_reach_headings_named_as_in_jupyterlab(visit):
    page = visit("docs/page")
    page.get_by_role("link", name="The bound").click()
    expect(page.locator(":target > h2")).to_contain_text("Cramér–Rao")
    page.get_by_role("link", name="a heading").click()
    expect(page.locator(":target > h2")).to_contain_text("One table, read two ways")


def test_search_finds_a_lesson(visit):
    page = visit("search", query="?q=christenings")
    expect(page.locator("#search-results li a").first).to_contain_text("The likelihood function")


def test_code_and_solutions_are_folded_and_the_notebook_downloads(visit):
    page = visit(FIRST)
    expect(page.get_by_text("The births are independent, so multiply").last).to_be_hidden()
    page.get_by_text("Hint", exact=True).first.press("Enter")
    expect(page.get_by_text("The births are independent, so multiply").last).to_be_visible()
    expect(page.locator("pre", has_text="def two_humps")).to_be_hidden()
    expect(page.locator("pre", has_text="def probability")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this notebook").click()
    assert download.value.path().read_bytes() == (ROOT / f"{FIRST}.ipynb").read_bytes()
    expect(visit(SECOND).get_by_text("Code · Gauss's {set} & <b>").first).to_be_visible()


def test_frames_load_only_when_wanted(visit):
    page = visit(FIRST)
    names = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert sum(name.endswith(".webp") for name in names) <= 2 * page.locator(".lk-explorer").count()


def test_the_numbers_are_those_of_the_controls_after_every_key(visit):
    explorer = visit(FIRST).locator(".lk-explorer", has_text="L(b) / L(a)")
    seen = {tuple(settled(explorer))}
    moves = [("n", "ArrowRight"), ("a", "ArrowLeft"), ("n", "End"), ("b", "Home"), ("n", "Home")]
    for name, key in moves:
        explorer.get_by_role("slider", name=name, exact=True).press(key)
        n, first, second = values = tuple(settled(explorer))
        assert values not in seen
        seen.add(values)
        y = round(0.56 * n)
        log_ratio = y * math.log(second / first) + (n - y) * math.log((1 - second) / (1 - first))
        shown = explorer.locator(".lk-readout b").last.inner_text()
        assert float(shown) == pytest.approx(math.exp(log_ratio), rel=1e-3, abs=0)
        alt = explorer.get_by_role("img").get_attribute("alt")
        assert f"n = {n:g}, a = {first:g}, b = {second:g}" in alt and shown in alt


def test_the_picture_follows_a_drag_a_menu_and_a_check_box(visit):
    page = visit(SECOND)
    explorer = page.locator(".lk-explorer").first

    def area(colour):
        picture = Image.open(io.BytesIO(explorer.get_by_role("img").screenshot())).convert("RGB")
        return (np.abs(np.array(picture) - colour).max(axis=2) < 20).sum()

    half = area((255, 0, 0))
    track = explorer.get_by_role("slider").bounding_box()
    page.mouse.move(track["x"] + 0.5 * track["width"], track["y"] + 10)
    page.mouse.down()
    page.mouse.move(track["x"] + 0.38 * track["width"], track["y"] + 10, steps=4)
    page.mouse.up()
    assert settled(explorer) == [37]  # the value that the lesson names
    assert area((255, 0, 0)) / half == pytest.approx(37 / 50, abs=0.02)
    explorer.get_by_label("colour").select_option("<blue>")
    explorer.get_by_label("double").check()
    expect(explorer.locator(".lk-readout")).to_have_text("total: 74")
    assert area((255, 0, 0)) == 0
    assert area((0, 0, 255)) / half == pytest.approx(37 / 50, abs=0.02)
    expect(page.get_by_alt_text("A rising line.")).to_be_visible()


def test_a_new_sample_changes_the_numbers_and_not_the_controls(visit):
    explorer = visit(FIRST).locator(".lk-explorer", has_text="mean of the estimates")
    before = explorer.locator(".lk-readout").text_content()
    explorer.get_by_role("button", name="New sample").click()
    expect(explorer.locator(".lk-readout")).not_to_have_text(before)
    assert settled(explorer) == [100, 0.56]


def test_a_picture_that_fails_to_load_puts_the_slider_back(visit):
    page = visit(SECOND)
    page.route("**/*.webp", lambda route: route.abort("internetdisconnected"))
    page.get_by_role("slider").press("End")
    expect(page.locator(".lk-explorer").first).to_contain_text("could not be loaded")
    page.unroute("**/*.webp")
    assert settled(page.locator(".lk-explorer").first) == [50]


def test_the_site_works_from_the_disk(visit, site):
    page = visit("index")
    visiting.visit(page, (site / f"{SECOND}.html").as_uri())
    page.get_by_role("slider").press("End")
    expect(page.locator(".lk-readout").first).to_have_text("total: 99")


def test_a_phone_stacks_the_panels_and_the_dark_theme_inverts_them(visit):
    panels = visit(FIRST, visiting.PHONE, "dark").locator(".lk-panels-2").first
    upper, lower = (window.bounding_box() for window in panels.locator("> div").all())
    assert lower["y"] >= upper["y"] + upper["height"] - 1 and upper["width"] > 250
    expect(panels.locator("img").first).to_have_css("filter", re.compile("invert"))


def test_numbers_get_the_replies_that_python_gives(visit):
    form = visit(THIRD).locator(".lk-exercise").first
    exercise = lk.exercise.number("How many?", 3)
    for attempt in ("3", "6/2", "3.02", "3.1", "7", "", "1,000", "1/0", "<b>x</b>"):
        form.get_by_label("Your answer").fill(attempt)
        form.get_by_label("Your answer").press("Enter")
        reply = repr(exercise.check(attempt)).replace("`", "")
        assert form.get_by_role("status").inner_text().strip() == reply


def test_the_browser_reads_arithmetic_as_python_does(visit):
    script = f"([texts, grammar]) => {{ {bundle(FRONT / 'arithmetic.js')}; "
    script += "return texts.map((text) => readNumber(text, grammar)) }"
    values = visit("index").evaluate(script, [list(TYPED), GRAMMAR])
    assert dict(zip(TYPED, values, strict=True)) == pytest.approx(TYPED, nan_ok=True)


def test_answers_outlast_the_page_until_the_reader_starts_again(visit):
    page = visit(THIRD)
    page.get_by_role("textbox", name="Your answer").fill("sqrt(9)")
    page.keyboard.press("Enter")
    page.get_by_label("Neither").check()
    visit(THIRD)
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("sqrt(9)")
    expect(page.get_by_label("Neither")).to_be_checked()
    expect(page.get_by_text("1 of 1 exercise done")).to_be_visible()
    page.get_by_role("button", name="Start again").click()
    page.get_by_role("button", name="Clear them").click()
    expect(visit(THIRD).get_by_text("Not answered yet.")).to_have_count(2)


@pytest.mark.parametrize("size", [visiting.DESKTOP, visiting.PHONE])
def test_named_settings_play_and_points_need_no_kernel(visit, size):
    page = visit(THIRD, size)
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("place: 20 2")).to_be_visible()
    page.get_by_role("button", name="Odd one").click()
    expect(page.get_by_text("place: 13 1")).to_be_visible()
    page.get_by_role("slider", name="a", exact=True).hover()
    page.mouse.down()
    page.mouse.move(size["width"] - 1, 300, steps=4)
    page.mouse.up()
    expect(page.get_by_text("place: 40 ")).to_be_visible()


def test_a_prediction_waits_to_be_checked_and_a_choice_does_not(visit):
    form = visit(FIRST).locator(".lk-exercise", has_text="It is squared")
    form.get_by_label("It is squared").check()
    expect(form.get_by_role("status")).to_contain_text("Noted")
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text("Correct")
    form = visit(SECOND).locator(".lk-exercise")
    form.get_by_label("Left").check()
    expect(form.get_by_role("status")).to_contain_text("Not yet")
    expect(form.get_by_role("status").locator("mjx-container")).to_be_visible()
