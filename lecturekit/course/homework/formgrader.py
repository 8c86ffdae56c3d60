"""The settings that a course folder's nbgrader_config.py gives to nbgrader's interface."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from nbgrader.server_extensions.formgrader.handlers import template_path

CONFIG = """\
from lecturekit.course.homework.formgrader import configure

c = get_config()
configure(c)
"""


def configure(config: Any) -> None:
    """Keep hidden checks out of nbgrader's own feedback, and draw mathematics with no internet."""
    config.ClearMarkScheme.enforce_metadata = False
    config.GenerateFeedback.preprocessors = [
        "nbgrader.preprocessors.ClearHiddenTests",
        "nbgrader.preprocessors.ClearMarkScheme",
        "nbgrader.preprocessors.ClearOutput",
        "nbgrader.preprocessors.GetGrades",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    ours = str(Path(__file__).with_name("templates"))
    config.HTMLExporter.extra_template_basedirs = [ours, template_path]
    config.HTMLExporter.filters = {"mathjax_script": _mathjax_script}


def _mathjax_script(name: str) -> str:
    return (files("mathjax") / "static/mathjax/es5" / name).read_text(encoding="utf-8")
