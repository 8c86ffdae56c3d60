"""One JupyterLab and one browser for each file of tests."""

import itertools

import lab
import pytest
import trial
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """Yield a page, the server's folder, and a function from a path in it to an address."""
    if not lab.CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    root = tmp_path_factory.mktemp("lab")
    with lab.jupyterlab(root) as address, lab.chromium(height=2400, touch=True) as page:
        page.on("dialog", lambda dialog: dialog.accept())  # on leaving an unsaved notebook
        yield page, root, address


@pytest.fixture(scope="module")
def new_lesson(jupyter):
    """Return a function that runs the trial lesson in a new folder, and returns the notebook."""
    page, root, address = jupyter
    numbers = itertools.count()

    def start():
        path = root / f"folder-{next(numbers)}" / "trial.ipynb"
        path.parent.mkdir()
        trial.write(path)
        page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
        lab.open_notebook(page, address(path.relative_to(root).as_posix()))
        lab.run_all(page)
        expect(page.get_by_text("exercises done")).to_be_visible()
        return path

    return start
