"""What is stored about one student's work, apart from the marks given by hand."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import Any

from .intake import Cell, Upload
from .platforms import read_label
from .stamps import read_stamp


def digest(value: object) -> str:
    """Return a short digest of plain data and dataclasses."""
    return hashlib.sha256(json.dumps(value, default=asdict).encode()).hexdigest()[:24]


def file_key(upload: Upload) -> str:
    """Return what tells a new file from one that has been seen, wherever it now lies."""
    return digest([upload.cells or [upload.path.name, upload.problem], upload.label.attempt])


@dataclass(frozen=True)
class Result:
    """One student's result.

    Attributes
    ----------
    scores, values, errors
        The points of each check, or None where nothing could be graded. Which values were right,
        and what failed, in words that feedback may show.
    file, cells, file_flags
        The work that counts, kept so that it can be regraded when its file is no longer at hand.
    rules
        The digest of the master that it was graded by, and the seconds that a cell was allowed.
    seen
        The keys of all files so far. One that has been seen never replaces later work.
    replaced
        From format 1, which kept no keys: the path of a replaced file, and when it was replaced.
    handouts
        The student whose handout each file was, where that is someone else.
    typed, prefix
        Text typed into the platform, and the name under which the platform takes feedback back.
    """

    status: str = "missing"
    notes: list[str] = field(default_factory=lambda: ["no file was found"])
    scores: dict[str, float] | None = None
    values: dict[str, list[tuple[str, bool, str]]] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    file: str = ""
    cells: list[dict[str, Any]] = field(default_factory=list)
    file_flags: list[str] = field(default_factory=list)
    rules: list[Any] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    replaced: dict[str, list[int]] = field(default_factory=dict)
    handouts: dict[str, str] = field(default_factory=dict)
    typed: list[str] = field(default_factory=list)
    prefix: str = ""

    @property
    def upload(self) -> Upload:
        """The work that counts."""
        path, cells = PurePosixPath(self.file), tuple(Cell(**cell) for cell in self.cells)
        assignment, student = read_stamp("\n".join(cell.source for cell in cells))
        return Upload(path, (), cells, "", assignment, student, read_label(path))

    def has_seen(self, upload: Upload) -> bool:
        """Return whether a file has been handed in before."""
        was_replaced = [] < list(upload.saved) <= self.replaced.get(str(upload.path), [])
        return was_replaced or file_key(upload) in self.seen
