"""Bringing a course folder of an earlier format up to date."""

import re
import time
from dataclasses import asdict, replace
from pathlib import Path

from ...files import write
from . import HomeworkError
from .folder import FORMAT, Folder, read_json, write_json
from .formgrader import CONFIG
from .results import Result, digest
from .student import received


def upgrade(course: Path) -> None:
    """Upgrade a folder in place. The version is written last, so an interruption does no harm."""
    record = read_json(course / "course.json")
    version = record.get("format", FORMAT)
    if version == FORMAT:
        return
    if version != 1:
        raise HomeworkError(
            f"{course} has format {version}, and this lecturekit reads up to format {FORMAT}. "
            "Upgrade lecturekit."
        )
    for path in course.glob("results/*/*.json"):
        stored = read_json(path)
        result = Result(**{k: v for k, v in stored.items() if k not in ("shown", "fingerprint")})
        if result.cells:
            paths = re.findall(r"(?m)^replaces (.*), which scored", "\n".join(result.file_flags))
            replaced = {key: list(time.localtime(path.stat().st_mtime)[:6]) for key in paths}
            result = received(replace(result, replaced=replaced), path.stem, [result.upload])
            copy = Folder(course, path.parent.name).marking_copy(path.stem)
            if notebook := read_json(copy):
                notebook["metadata"]["work"] = digest(result.cells)
                write_json(copy, notebook)
        write_json(path, asdict(result))
    config = course / "nbgrader_config.py"
    if config.exists() and CONFIG not in (settings := config.read_text(encoding="utf-8")):
        write(config, f"{CONFIG}\n{settings}")  # the lecturer's own settings still come last
    write_json(course / "course.json", record | {"format": FORMAT})
    (course / "course.json").chmod(0o600)
