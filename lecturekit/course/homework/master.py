"""A master in nbgrader's format, and the handouts and solutions made from it."""

import hashlib
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator

from . import HomeworkError, personal, stamps

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME", "PERSONAL DATA")
MARKER_LINE = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", re.MULTILINE)
HIDDEN_REGION = re.compile(r"BEGIN HIDDEN TESTS.*\n((?s:.*?))^.*END HIDDEN TESTS", re.MULTILINE)
CREDIT_LINE = re.compile(r"^### CREDIT ([^:\n]+):? *(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Part:
    """One cell of a master: as handed out (public), with its answer (solved), and in full."""

    id: str
    kind: str
    public: str
    solved: str
    full: str
    metadata: dict[str, Any]
    attachments: dict[str, Any]
    is_personal: bool

    def _says(self, key: str) -> Any:
        return self.metadata.get("nbgrader", {}).get(key)

    @property
    def name(self) -> str:
        """nbgrader's id for the cell, if it has one."""
        return self._says("grade_id") or ""

    @property
    def points(self) -> float:
        """What the cell is worth."""
        return float(self._says("points") or 0)

    @property
    def is_answer(self) -> bool:
        """Whether the student writes here."""
        return bool(self._says("solution"))

    @property
    def is_written(self) -> bool:
        """Whether a person marks it."""
        return bool(self._says("task") or (self._says("grade") and self.is_answer))

    @property
    def is_check(self) -> bool:
        """Whether running it earns automatic points."""
        return bool(self._says("grade")) and not self.is_written

    def cell(self, source: str, attachments: dict[str, Any] | None = None) -> NotebookNode:
        """Return this cell with the given text and any further pictures, and no output."""
        cell = new_cell(self.kind, source, self.id, self.attachments | (attachments or {}))
        cell.metadata = nbformat.from_dict(self.metadata)
        if self.name:
            cell.metadata.nbgrader.cell_type = self.kind
            cell.metadata.nbgrader.checksum = utils.compute_checksum(
                NotebookNode(cell, source=self.public)
            )
        return cell


def new_cell(kind: str, source: str, cell_id: str, attachments: dict[str, Any]) -> NotebookNode:
    """Return a cell that carries only the pictures its text shows."""
    cell = NotebookNode(cell_type=kind, id=cell_id, metadata={}, source=source)
    if kind == "code":
        cell.update(execution_count=None, outputs=[])
    elif shown := {key: item for key, item in attachments.items() if f"attachment:{key}" in source}:
        cell.attachments = shown
    return cell


def new_notebook(cells: list[NotebookNode], **metadata: object) -> NotebookNode:
    """Return a notebook for the Python kernel."""
    return NotebookNode(
        cells=cells, metadata={"kernelspec": KERNEL, **metadata}, nbformat=4, nbformat_minor=5
    )


@dataclass(frozen=True)
class Master:
    """An assignment's cells, and the other texts that its handouts hold or have held."""

    name: str
    parts: tuple[Part, ...]
    superseded: tuple[str, ...] = ()

    @property
    def recipe(self) -> str:
        """The cell that holds the personal data, if there is one."""
        return next((part.full for part in self.parts if part.is_personal), "")

    @property
    def questions(self) -> list[Part]:
        """The cells that carry points."""
        return [part for part in self.parts if part.is_check or part.is_written]

    @property
    def points(self) -> float:
        """What the whole assignment is worth."""
        return sum(question.points for question in self.questions)

    def with_data(self, data: dict[str, str]) -> "Master":
        """Return one student's edition."""
        if set(data) != set(personal.declared(self.recipe)):
            raise HomeworkError(
                f"{self.name} names other personal data than its students were given. If no "
                f"handout has gone out, delete assigned/{self.name}.json and assign again."
            )
        text = personal.fill(self.recipe, data)
        texts: dict[str, Any] = dict.fromkeys(("public", "solved", "full"), text)
        parts = (replace(part, **texts) if part.is_personal else part for part in self.parts)
        forms = (data, personal.looked_up(personal.declared(self.recipe)))
        superseded = (
            personal.fill(s, form) for s in (self.recipe, *self.superseded) for form in forms
        )
        return Master(self.name, tuple(parts), tuple(superseded))

    def handout(self, student: str, solved: bool = False) -> NotebookNode:
        """Return the notebook a student gets, or the same with the model answers filled in."""
        stamp = _locked("markdown", stamps.STAMP.format(self.name, student), "handout")
        return self._notebook([stamp], solved, student)

    def class_handout(self, packed: str) -> NotebookNode:
        """Return the notebook in which any student finds their own data by typing their id."""
        data = _locked("code", stamps.CLASS_DATA.format(packed), "class-data")
        data.metadata["jupyter"] = {"source_hidden": True}
        opening = [
            _locked("markdown", stamps.CLASS_STAMP.format(self.name), "handout"),
            data,
            new_cell("code", stamps.OWN_DATA.format(""), "student-id", {}),
        ]
        edition = self.with_data(personal.looked_up(personal.declared(self.recipe)))
        return edition._notebook(opening, solved=False, student="")

    def _notebook(self, opening: list[NotebookNode], solved: bool, student: str) -> NotebookNode:
        cells = [part.cell(part.solved if solved else part.public) for part in self.parts]
        answers = " ".join(part.name for part in self.parts if part.is_answer)
        last = _locked("code", stamps.LAST_CELL.format(self.name, answers), "still-blank")
        identity = {"assignment": self.name, "student": student}
        return new_notebook([*opening, *cells, last], lecturekit=identity)


def _locked(kind: str, source: str, cell_id: str) -> NotebookNode:
    cell = new_cell(kind, source, cell_id, {})
    cell.metadata = {"deletable": False, "editable": False}
    return cell


def read_master(path: Path) -> Master:
    """Return the master in a file, or say what is wrong with it."""
    try:
        master = Master(path.stem, tuple(_parts(nbformat.read(path, as_version=4), path.stem)))
    except OSError:
        raise
    except Exception as error:  # nbformat and nbgrader raise many kinds
        reason = str(error).partition("\n")[0]
        raise HomeworkError(f"{path} cannot be used as a master: {reason}") from error
    if not master.questions:
        raise HomeworkError(f"{path} has no cell with points in nbgrader's format.")
    return master


def _parts(full: NotebookNode, name: str) -> Iterator[Part]:
    for cell in full.cells:
        MetadataValidator().upgrade_cell_metadata(cell)
    MetadataValidator().validate_nb(full)
    _require_regions(full)
    preprocessors.LockCells().preprocess(full, {})
    solved = deepcopy(full)
    preprocessors.ClearHiddenTests().preprocess(solved, {})
    preprocessors.ClearMarkScheme(enforce_metadata=False).preprocess(solved, {})
    public, _ = preprocessors.ClearSolutions().preprocess(deepcopy(solved), {})
    seen: list[str] = []
    for cell, answered, blank in zip(full.cells, solved.cells, public.cells, strict=True):
        # Ids survive a corrected master, and differ between assignments.
        seen.append(cell.metadata.get("nbgrader", {}).get("grade_id") or blank.source)
        identity = f"{name} {seen[-1]} {seen.count(seen[-1])}"
        kept = ("nbgrader", "deletable", "editable", "tags")
        yield Part(
            id=hashlib.sha256(identity.encode()).hexdigest()[:12],
            kind=cell.cell_type,
            public=blank.source,
            solved=MARKER_LINE.sub("", answered.source).strip("\n"),
            full=cell.source,
            metadata={key: cell.metadata[key] for key in kept if key in cell.metadata},
            attachments=cell.get("attachments", {}),
            is_personal=bool(personal.declared(cell.source)),
        )


def _require_regions(notebook: NotebookNode) -> None:
    """Refuse regions that do not pair up, or that stand in the wrong type of cell."""
    if notebook.metadata.get("kernelspec", {}).get("language", "python") != "python":
        raise ValueError("it is not a Python notebook")
    recipes = 0
    for number, cell in enumerate(notebook.cells, start=1):
        for region in REGIONS:
            markers = re.findall(f"(BEGIN|END) {region}", cell.source)
            if markers != ["BEGIN", "END"] * (len(markers) // 2):
                raise ValueError(f"in cell {number}, BEGIN {region} and END {region} do not pair")
        if "BEGIN SOLUTION" in cell.source and not utils.is_solution(cell):
            raise ValueError(f"cell {number} holds a solution, but its type is not an answer")
        if "BEGIN HIDDEN TESTS" in cell.source and not utils.is_grade(cell):
            raise ValueError(f"cell {number} holds hidden tests, but its type is not tests")
        if re.search(r"^\s*###.*\bAUTOTEST\b", cell.source, re.MULTILINE):
            raise ValueError(f"cell {number} uses AUTOTEST. Write its checks out")
        if "BEGIN PERSONAL DATA" in cell.source:
            recipes += cell.source.count("BEGIN PERSONAL DATA")
            marked = utils.is_grade(cell) or utils.is_solution(cell)
            if recipes > 1 or marked or not personal.declared(cell.source):
                raise ValueError(
                    f"see cell {number}. Personal data go in one read-only cell, from a line "
                    "'### BEGIN PERSONAL DATA: names' followed by 'rng = np.random.RandomState(0)'"
                )
