"""A student's answers, in a file beside the lessons: ``{"format": 1, "answers": {...}}``."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from IPython import get_ipython

from ..files import write

NAME = ".lecturekit-answers.json"
FORMAT = 1

_unsaved: dict[str, Any] = {}  # what a read-only folder refused lasts as long as the kernel


def recall(key: str) -> dict[str, Any]:
    """Return the ``attempt`` at a question and whether it was ``checked``, or else nothing."""
    try:
        answer = (_read() | _unsaved).get(key)
    except (OSError, ValueError):
        answer = _unsaved.get(key)
    return answer if isinstance(answer, dict) and isinstance(answer.get("attempt"), str) else {}


def keep(changes: Mapping[str, Any]) -> str:
    """Save some answers and remove those that are empty. Return what went wrong, if anything."""
    _unsaved.update(changes)
    try:
        try:
            answers = _read()  # afresh, since other lessons write to the same file
        except ValueError:
            _path().rename(_path().with_name(f"lecturekit-answers-damaged-{time.time_ns()}.txt"))
            answers = {}
        answers = {key: answer for key, answer in (answers | _unsaved).items() if answer}
        text = json.dumps({"format": FORMAT, "answers": answers}, indent=1)
        write(_path(), text)
    except OSError as error:
        return f"This lasts only until the kernel stops, as {NAME} cannot be written: {error}"
    _unsaved.clear()
    return ""


def _path() -> Path:
    shell = get_ipython()
    return Path(shell.starting_dir if shell else "", NAME)


def _read() -> dict[str, Any]:
    match json.loads(_path().read_bytes()) if _path().exists() else None:
        case None:
            return {}
        case {"format": int(version)} if version > FORMAT:
            raise OSError("a newer lecturekit made it.")
        case {"format": 1, "answers": dict(answers)}:
            return answers
    raise ValueError(f"{NAME} is damaged.")
