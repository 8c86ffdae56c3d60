"""Which of a student's cells is which cell of the master.

The evidence is taken from strongest to weakest: ids, exact text, the names that a cell defines,
similar text, and position. Whatever is left over is one of the student's own helper cells.
"""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from .intake import Cell
from .master import Master, Part
from .names import names
from .stamps import without_stamps

SIMILAR = 0.6
STUB_LINE = re.compile(r"# YOUR CODE HERE|raise NotImplementedError\(\)|YOUR ANSWER HERE")


def _plain(source: str) -> str:
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


def _similarity(one: str, other: str) -> float:
    first, second = (re.findall(r"\w+", text)[:1000] for text in (one, other))
    return SequenceMatcher(None, first, second).ratio()


class Matching:
    """A student's cells against the master's parts. Both are referred to by their index.

    Attributes
    ----------
    answers
        The cell that answers each part, for the parts that were answered.
    copies
        The part that each cell is an untouched or an edited copy of, for all other matched cells.
    rivals
        The part that each further, differing copy of an answer cell was made from.
    moved
        The parts whose answer was found in a cell not marked as theirs.
    """

    def __init__(self, master: Master, cells: tuple[Cell, ...]) -> None:
        self.parts = master.parts
        self.superseded = set(map(_plain, master.superseded))
        bare = ((cell, replace(cell, source=without_stamps(cell.source))) for cell in cells)
        self.cells = [rest for cell, rest in bare if rest.source.strip() or rest == cell]
        self.answers: dict[int, int] = {}
        self.copies: dict[int, int] = {}
        self.rivals: dict[int, int] = {}
        self.moved: list[int] = []
        self._by_identity()
        self._by_names(anywhere=False)
        self._by_similarity()
        self._by_names(anywhere=True)
        self._by_position()

    @property
    def places(self) -> dict[int, int]:
        """The part of each matched cell."""
        return self.copies | {cell: part for part, cell in self.answers.items()}

    def free(self, kind: str) -> list[int]:
        """Return the unmatched cells of a kind that have something in them."""
        places = self.places
        filled = (i for i, cell in enumerate(self.cells) if cell.source.strip())
        return [i for i in filled if i not in places and self.cells[i].kind == kind]

    def is_untouched(self, cell: int, part: int) -> bool:
        """Return whether a cell says just what the handout said."""
        own, text = self.parts[part], _plain(self.cells[cell].source)
        if own.is_answer:
            return text == _plain(own.public)
        return text in (_plain(own.public), _plain(own.full)) or text in self.superseded

    def targets(self, part: Part) -> frozenset[str]:
        """Return the names that an answer must define for the checks."""
        defined = names(part.solved).defines if part.kind == "code" else frozenset()
        checks = [names(check.full).needs for check in self.parts if check.is_check]
        given = [names(p.full).defines for p in self.parts if p.kind == "code" and not p.is_answer]
        needed = defined & frozenset().union(*checks)
        return needed.difference(*given) or needed

    def vacant(self, kind: str) -> list[int]:
        """Return the parts of a kind that still lack an answer."""
        slots = (i for i, part in enumerate(self.parts) if part.is_answer and part.kind == kind)
        return [i for i in slots if i not in self.answers]

    def neighbours(self, cell: int) -> tuple[int, int]:
        """Return the parts of the nearest matched cells above and below a cell."""
        places = self.places
        above = max((i for i in places if i < cell), default=-1)
        below = min((i for i in places if i > cell), default=-1)
        return places.get(above, -1), places.get(below, len(self.parts))

    def _is_near(self, cell: int, part: int) -> bool:
        above, below = self.neighbours(cell)
        return above <= part <= below

    def _by_identity(self) -> None:
        ids = {part.id: i for i, part in enumerate(self.parts)}
        labels = {part.name: i for i, part in enumerate(self.parts) if part.name}
        texts: dict[str, list[int]] = {}
        for i, given in enumerate(self.parts):
            texts.setdefault(_plain(given.public), []).append(i)
        last = -1
        for index, cell in enumerate(self.cells):
            part = ids.get(cell.id, labels.get(cell.name))
            if part is None and cell.source.strip() and (same := texts.get(_plain(cell.source))):
                part = next((i for i in same if i > last), same[-1])
            if part is not None:
                last = part
                self._claim(index, part)

    def _claim(self, index: int, part: int) -> None:
        cell, own = self.cells[index], self.parts[part]
        content = STUB_LINE.sub("", cell.source)
        if own.kind == "code" and not own.is_written:
            content = re.sub(r"#.*", "", content)
        if not own.is_answer or self.is_untouched(index, part) or not content.strip():
            self.copies[index] = part
        elif (first := self.answers.setdefault(part, index)) != index:
            if _plain(cell.source) == _plain(self.cells[first].source):
                self.copies[index] = part
            elif cell.id == own.id != self.cells[first].id:  # a copy was pasted above the original
                self.answers[part], self.rivals[first] = index, part
            else:
                self.rivals[index] = part

    def _take(self, part: int, candidates: list[int]) -> None:
        if candidates:
            self.answers[part] = candidates[0]
            self.rivals.pop(candidates[0], None)
            self.moved.append(part)

    def _by_names(self, anywhere: bool) -> None:
        for part in self.vacant("code"):
            wanted = self.targets(self.parts[part])
            found = [i for i in self.free("code") if names(self.cells[i].source).defines & wanted]
            self._take(part, [i for i in found if anywhere or self._is_near(i, part)])

    def _by_similarity(self) -> None:
        for index, part in enumerate(self.parts):
            if part.is_answer or index in self.copies.values():
                continue
            defined = names(part.public).defines if part.kind == "code" else None
            for cell in set(self.free(part.kind)) - set(self.rivals):
                source = self.cells[cell].source
                redefines = defined and names(source).defines == defined and not part.is_check
                if redefines or _similarity(source, part.public) > SIMILAR:
                    self.copies[cell] = index
                    break

    def _by_position(self) -> None:
        for kind in ("code", "markdown"):
            for part in self.vacant(kind):
                self._take(part, [i for i in self.free(kind) if self._is_near(i, part)])
