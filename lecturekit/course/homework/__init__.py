"""The parts of `lecturekit assign`, `grade` and `export`.

To assign: roster, master, leaks, personal and stamps make handouts, kept in a course folder. To
grade: intake reads files, platforms and owners say whose they are, match and rebuild put the
answers into the clean master, and scoring runs it in one sandbox while judging's checks run in
another (worker, shell and remote run inside). gradebook and marking_copy serve the marker, and
report, feedback and totals give the outcome. batch drives a whole class.
"""

from importlib.util import find_spec


class HomeworkError(ValueError):
    """Homework cannot be assigned or graded as asked."""


def require_nbgrader() -> None:
    """Explain what to install where the lecturer's extra is missing."""
    if find_spec("nbgrader") is None:
        raise HomeworkError(
            "Homework needs nbgrader, which comes with the teach extra. "
            'In a copy of the repository, run: pip install ".[teach]" '
            "(or, with uv: uv run --extra teach lecturekit ...)"
        )
