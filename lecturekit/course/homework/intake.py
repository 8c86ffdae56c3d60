"""Reading what was handed in: a folder, a zip or one file. Nothing is written or unpacked."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO, Any

from . import HomeworkError, limits
from .platforms import Label
from .stamps import PACKED, read_stamp

CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
ZIP_DEPTH = 2  # a student's zip inside the platform's zip


@dataclass(frozen=True)
class Cell:
    """What counts in a student's cell. `name` is nbgrader's id for it."""

    kind: str
    source: str
    id: str = ""
    name: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Upload:
    """A file: its cells or the problem with it, and the handout it says it is."""

    path: PurePosixPath
    saved: tuple[int, ...] = ()
    cells: tuple[Cell, ...] = ()
    problem: str = ""
    assignment: str = ""
    student: str = ""
    label: Label = field(default_factory=Label)


def read_uploads(submissions: Path, course: Path) -> list[Upload]:
    """Return every file handed in. A course folder that lies among them is passed over."""
    if not submissions.exists():
        raise HomeworkError(f"There is no folder or zip at {submissions}.")
    root, course = submissions.resolve(), course.resolve()
    if root == course:
        raise HomeworkError("Keep the submissions in a folder of their own, not the course folder.")
    if root.is_file():
        with root.open("rb") as file:
            if root.suffix.lower() != ".zip":
                return list(_read(file, PurePosixPath(root.name), (), 0))
            try:
                return list(_unzip(file, PurePosixPath(), 1))
            except (zipfile.BadZipFile, HomeworkError) as error:
                raise HomeworkError(f"Cannot read {submissions}: {error}") from None
    uploads = []
    for path in sorted(root.rglob("*")):
        name = PurePosixPath(_text(path.relative_to(root).as_posix()))
        if _is_clutter(name) or (course.is_relative_to(root) and path.is_relative_to(course)):
            continue
        try:
            if path.is_symlink():  # it could point at a solution
                uploads.append(Upload(name, problem="is a link, which is not followed"))
            elif path.is_file():
                saved = datetime.fromtimestamp(path.stat().st_mtime).timetuple()[:6]
                with path.open("rb") as file:
                    uploads += _read(file, name, saved, 0)
        except OSError as error:
            uploads.append(Upload(name, problem=f"cannot be opened ({error.strerror})"))
    return uploads


def _is_clutter(path: PurePosixPath) -> bool:
    hidden = ("._", ".DS_Store", ".git", ".ipynb_checkpoints", ".venv", ".virtual_documents")
    return any(part in CLUTTER or part.startswith(hidden) for part in path.parts)


def _unzip(file: IO[bytes], path: PurePosixPath, depth: int) -> Iterator[Upload]:
    with zipfile.ZipFile(file) as archive:
        entries = archive.infolist()
        most = limits.ARCHIVE_BYTES if depth == 1 else limits.FILE_BYTES
        if len(entries) > limits.ARCHIVE_FILES or sum(e.file_size for e in entries) > most:
            raise HomeworkError(f"it holds over {limits.ARCHIVE_FILES} files or {most >> 20} MB")
        for entry in entries:
            name = path / entry.filename.replace("\\", "/").lstrip("/")
            if entry.is_dir() or _is_clutter(name):
                continue
            try:
                with archive.open(entry) as member:
                    yield from _read(member, name, entry.date_time, depth)
            except Exception as error:  # each compression and cipher has errors of its own
                yield Upload(name, problem=f"cannot be unpacked ({error})")


def _read(file: IO[bytes], path: PurePosixPath, saved: tuple[int, ...], depth: int) -> list[Upload]:
    is_zip = path.suffix.lower() == ".zip" and depth < ZIP_DEPTH
    if is_zip and not depth:
        content = b""
    elif len(content := file.read(limits.FILE_BYTES + 1)) > limits.FILE_BYTES:
        return [Upload(path, problem=f"is larger than {limits.FILE_BYTES >> 20} MB")]
    if not is_zip:
        return [parse(content, path, saved)]
    try:
        inside = list(_unzip(io.BytesIO(content) if depth else file, path, depth + 1))
    except (zipfile.BadZipFile, HomeworkError) as error:
        return [Upload(path, problem=f"cannot be unpacked ({error})")]
    return inside or [Upload(path, problem="is an empty zip")]


def parse(content: bytes, path: PurePosixPath, saved: tuple[int, ...]) -> Upload:
    """Return a notebook's cells, however little of its metadata is left."""
    cells: tuple[Cell, ...] = ()
    try:
        notebook = json.loads(content)
        cells = tuple(map(_cell, notebook["cells"]))
        assignment, student = read_stamp("\n".join(cell.source for cell in cells))
        if not (assignment or student):
            identity = _dig(notebook, "metadata", "lecturekit")
            assignment, student = (_text(_dig(identity, key)) for key in ("assignment", "student"))
        problem = "" if cells else "has no cells"
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        assignment, student = read_stamp(content.decode(errors="replace"))
        cut = isinstance(error, json.JSONDecodeError) and content.lstrip().startswith(b"{")
        problem = "is cut short or damaged" if cut else "is not a notebook"
    if len(cells) > limits.CELLS or sum(len(c.source) for c in cells) > limits.SOURCE_CHARACTERS:
        cells, problem = (), f"has over {limits.CELLS} cells or a million characters in them"
    return Upload(path, saved, cells, problem, assignment, student)


def _cell(cell: object) -> Cell:
    attachments = _dig(cell, "attachments")
    pictures = {
        _text(name): {kind: re.sub(r"[^A-Za-z0-9+/=]", "", picture)}
        for name in (attachments if isinstance(attachments, dict) else ())
        for kind in ("image/png", "image/jpeg", "image/gif")
        if (picture := _text(_dig(attachments, name, kind)))
    }
    return Cell(
        kind="code" if _dig(cell, "cell_type") == "code" else "markdown",
        source=PACKED.sub("", _text(_dig(cell, "source")).replace("\r\n", "\n")),
        id=_text(_dig(cell, "id")),
        name=_text(_dig(cell, "metadata", "nbgrader", "grade_id")),
        attachments=pictures,
    )


def _dig(node: object, *keys: str) -> object:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _text(value: object) -> str:
    """Return a notebook's string or list of lines, as text that can be written to a file."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()
