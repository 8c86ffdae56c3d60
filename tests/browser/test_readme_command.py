"""The first lesson as a newcomer meets it: under the README's command, with nothing yet run."""

import re
import shutil
from pathlib import Path

import lab
import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
FIRST = "notebooks/00-start-here.ipynb"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not lab.CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    copy = tmp_path_factory.mktemp("checkout")
    for name in ("notebooks", "docs"):
        shutil.copytree(ROOT / name, copy / name)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    arguments = re.search(r"uv run jupyter lab ([^#\n]*)", readme)[1].split()
    with lab.jupyterlab(copy, *arguments) as address, lab.chromium() as page:
        page.on("dialog", lambda dialog: dialog.accept())
        yield page, address(FIRST)


def show_cell(page, words):
    """Select the first cell that holds some words."""
    cells = nbformat.read(ROOT / FIRST, 4).cells
    index = next(k for k, cell in enumerate(cells) if words in cell.source)
    page.evaluate("k => { jupyterapp.shell.currentWidget.content.activeCellIndex = k }", index)
    page.evaluate("k => jupyterapp.shell.currentWidget.content.scrollToItem(k)", index)


def test_a_link_to_the_manual_opens_the_page_at_its_section(server):
    page, address = server
    lab.open_notebook(page, address)
    show_cell(page, "docs/teaching.md#")
    page.locator("a[href*='teaching.md']").first.click()
    manual = page.locator(".jp-MarkdownViewer")
    expect(manual.get_by_role("heading", name="When sliders do not appear")).to_be_in_viewport()
    expect(manual.get_by_role("heading", level=1)).not_to_be_in_viewport()
    expect(manual.get_by_role("row", name="NameError")).to_contain_text("Run All Cells")
