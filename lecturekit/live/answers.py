"""A student's answers, in a file beside the lessons: ``{"format": 1, "answers": {...}}``."""

import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from IPython import get_ipython

from ..files import write

NAME = ".lecturekit-answers.json"

_unsaved: dict[str, Any] = {}  # what a read-only folder refused lasts as long as the kernel


def recall(key: str) -> dict[str, Any]:
    """Return the ``attempt`` at a question and whether it was ``checked``, or else nothing."""
    try:
        answer = (({} if _shared() else _read() or {}) | _unsaved).get(key)
    except OSError:
        answer = _unsaved.get(key)
    return answer if isinstance(answer, dict) and isinstance(answer.get("attempt"), str) else {}


def keep(changes: Mapping[str, Any]) -> str:
    """Save some answers and remove those that are empty. Return what went wrong, if anything."""
    _unsaved.update(changes)
    if _shared():
        return ""
    try:
        answers = _read()  # afresh, since other lessons write to the same file
        if answers is None and _path().exists():
            _path().rename(_path().with_name(f"lecturekit-answers-unread-{time.time_ns()}.txt"))
        answers = {key: answer for key, answer in ((answers or {}) | _unsaved).items() if answer}
        write(_path(), json.dumps({"format": 1, "answers": answers}, indent=1))
    except OSError as error:
        return f"This lasts only until the kernel stops, as {NAME} cannot be written: {error}"
    _unsaved.clear()
    return ""


def _shared() -> bool:
    """Return whether Voila is serving the lesson. Its visitors share a folder, but not answers."""
    return "VOILA_REQUEST_URL" in os.environ


def _path() -> Path:
    return Path(shell.starting_dir if (shell := get_ipython()) else "", NAME)


def _read() -> dict[str, Any] | None:
    """Return the answers in the file, unless it is missing, damaged or in a later format."""
    try:
        stored = json.loads(_path().read_bytes())
        return dict(stored["answers"]) if stored["format"] == 1 else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
