"""The trial lesson in JupyterLab, in Firefox."""

import firefox
import lab
import pytest
import trial

NOTEBOOK = "jupyterapp.shell.currentWidget"
RUN_ALL = "jupyterapp.commands.execute('notebook:run-all-cells').then(() => true)"

pytestmark = pytest.mark.skipif(not firefox.PROGRAM, reason="Firefox is not on the PATH")


def open_lesson(tab):
    tab.open(tab.address)
    tab.wait(f"{NOTEBOOK}.sessionContext.session.kernel.status == 'idle'")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    trial.write(folder / "trial.ipynb")
    with lab.jupyterlab(folder) as address, firefox.tab() as tab:
        tab.address = address("trial.ipynb")
        open_lesson(tab)
        tab.evaluate(RUN_ALL)
        tab.wait_for_text("1 of 3 exercises done")
        tab.wait("document.querySelectorAll('.lk-live').length == 6")
        yield tab


def test_a_slider_follows_the_mouse_and_then_the_keys(tab):
    tab.drag("[type=range][aria-label=power]", 300)
    tab.wait_for_text("root: 100")
    tab.type(firefox.LEFT)
    tab.wait_for_text(f"root: {100**0.75:.4g}")
    assert tab.evaluate("document.querySelector('.lk-live img').naturalWidth") == 1632


def test_a_point_is_dragged(tab):
    tab.drag(".lk-handle", 500)
    tab.wait_for_text("place: 10 3 10")
    assert tab.evaluate("document.querySelector('[aria-label=\"Value of a\"]').value") == "10"


def test_the_lesson_and_its_answers_are_there_the_next_day(tab):
    tab.drag(".lk-exercise [type=text]", 0)
    tab.type("0.6**3*0.4" + firefox.ENTER)
    tab.wait_for_text("2 of 3 exercises done")
    tab.evaluate(f"{NOTEBOOK}.context.save().then(() => {NOTEBOOK}.sessionContext.shutdown())")
    open_lesson(tab)
    tab.wait("document.body.textContent.includes('model not found')")
    text = tab.evaluate("document.body.innerText")
    assert "Run All Cells" in text and "model not found" not in text
    tab.evaluate(RUN_ALL)
    tab.wait_for_text("2 of 3 exercises done")
