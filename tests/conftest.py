"""What tests in several folders share."""

import functools
import os
from pathlib import Path

import matplotlib
import pytest

matplotlib.use("agg")

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"


@pytest.fixture(scope="session")
def lesson():
    """Return a function that runs a lesson, given the start of its name such as "01"."""
    from lecturekit.course.lessons import run_lesson

    @functools.lru_cache(maxsize=2)
    def run(start):
        (path,) = NOTEBOOKS.glob(f"{start}*.ipynb")
        return run_lesson(path)

    return run


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Return an IPython shell that has run nothing, started in an empty folder."""
    from IPython.core.interactiveshell import InteractiveShell

    from lecturekit.live import answers, showing

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(answers, "_unsaved", {})
    monkeypatch.setattr(showing.cells, "made", {})
    monkeypatch.setattr(showing.cells, "new", [])
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is installed, a skip means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("LECTUREKIT_NO_SKIPS"):
        reason = str(report.longrepr)
        # The NIST files are not part of the project, so a clone may rightly lack them.
        if "NIST" not in reason:
            report.outcome, report.longrepr = "failed", f"No skip is allowed here: {reason}"
    return report
