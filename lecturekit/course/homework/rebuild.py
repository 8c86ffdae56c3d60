"""A submission rebuilt from the clean master, the student's answers and their helper cells."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .master import Part
from .match import Matching
from .names import additions, names


@dataclass(frozen=True, eq=False)
class Step:
    """A cell of the rebuilt notebook. `own` says that the student wrote it."""

    kind: str
    source: str
    part: Part | None = None
    own: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def is_check(self) -> bool:
        """Whether running it earns automatic points."""
        return bool(self.part and self.part.is_check)

    @property
    def label(self) -> str:
        """What tells this cell from the others: its name in the master, or else its text."""
        return (self.part and self.part.name) or self.source


def by_question(matching: Matching) -> dict[str, list[Step]]:
    """Return each question's cells: those since the last, and the student's own just below it."""
    groups: dict[str, list[Step]] = {}
    group: list[Step] = []
    ended = False
    for step in _in_master_order(matching)[0]:
        if step.part and ended:
            group, ended = [], False
        group.append(step)
        if step.part and (step.part.is_check or step.part.is_written):
            groups[step.part.name], ended = group, True
    return groups


def own_work(matching: Matching) -> dict[str, list[Any]]:
    """Return what the student wrote for each question, under the name of each of its cells."""
    return {
        step.part.name: [(s.source.split(), s.attachments) for s in steps if s.own]
        for steps in by_question(matching).values()
        for step in steps
        if step.part
    }


def arrangements(matching: Matching) -> list[list[Step]]:
    """Return the orders in which the work may have been meant to run, the plainest first.

    A notebook in good order has only one. The others move a cell above the first that needs it,
    leave out further copies of an answer cell, or let a later cell take an answer's place.
    """
    steps, own = _in_master_order(matching)
    spares = _spares(matching)
    without_copies = [s for s in steps if s not in [own[cell] for cell in matching.rivals]]
    orders = [_supplied(steps, spares)]
    for order in (steps, without_copies, _later_versions_first(matching, steps)):
        if (supplied := _supplied(order, order + spares)) not in orders:
            orders.append(supplied)
    return orders


def _in_master_order(matching: Matching) -> tuple[list[Step], dict[int, Step]]:
    """Return the master's cells with the student's among them, and those by their index."""
    parts, places = matching.parts, matching.places
    before, after = defaultdict(list), defaultdict(list)
    own = {}
    for index, cell in enumerate(matching.cells):
        part = places.get(index)
        if part is not None and matching.answers.get(part) == index:
            own[index] = Step(parts[part].kind, cell.source, parts[part], True, cell.attachments)
            continue
        # Text typed into a question may be its answer, so the marker gets to see it.
        if part is not None and (parts[part].kind == "code" or matching.is_untouched(index, part)):
            continue
        own[index] = step = Step(cell.kind, cell.source, None, True, cell.attachments)
        if not cell.source.strip() or (part is not None and parts[part].is_answer):
            continue
        above, below = matching.neighbours(index) if part is None else (part, part)
        if below in matching.answers and above not in matching.answers:
            before[below].append(step)
        else:
            after[above].append(step)
    defined = {name for s in own.values() if s.kind == "code" for name in names(s.source).defines}
    steps = after[-1]
    for index, given in enumerate(parts):
        answer = matching.answers.get(index)
        # A blank answer's stub must not replace a function that the student wrote elsewhere.
        source = "" if given.is_answer and matching.targets(given) & defined else given.public
        step = Step(given.kind, source, given) if answer is None else own[answer]
        steps += [*before[index], step, *after[index]]
    return steps, own


def _spares(matching: Matching) -> list[Step]:
    """Return code to run only if needed: additions to given cells, and scaffolding left behind."""
    sources = [
        additions(matching.cells[cell].source, matching.parts[part].public)
        for cell, part in matching.copies.items()
        if not (matching.parts[part].is_answer or matching.is_untouched(cell, part))
        and matching.parts[part].kind == "code"
    ]
    left = (matching.parts[part] for part in matching.moved + matching.vacant("code"))
    sources += [additions(part.public, "") for part in left if part.kind == "code"]
    return [Step("code", source) for source in sources if source]


def _later_versions_first(matching: Matching, steps: list[Step]) -> list[Step]:
    """Move the last helper cell that redefines an answer to just below that answer."""
    steps = list(steps)
    for answer in list(steps):
        if answer.part and answer.part.is_answer:
            wanted = matching.targets(answer.part)
            helpers = [s for s in steps if s.kind == "code" and not s.part]
            for helper in [s for s in helpers if names(s.source).defines & wanted][-1:]:
                steps.remove(helper)
                steps.insert(steps.index(answer) + 1, helper)
    return steps


def _supplied(steps: list[Step], suppliers: list[Step]) -> list[Step]:
    """Put above each step the first supplier of any name that nothing has defined by then."""
    first: dict[str, Step] = {}
    for step in suppliers:
        if step.kind == "code" and not step.is_check:
            first = dict.fromkeys(names(step.source).defines, step) | first
    order: list[Step] = []
    started: set[Step] = set()
    defined: set[str] = set()

    def place(step: Step) -> None:
        if step in started:
            return
        started.add(step)
        if step.kind == "code":
            code = names(step.part.full if step.part and step.is_check else step.source)
            for name in sorted(code.needs & first.keys()):
                if name not in defined:
                    place(first[name])
            defined.update(code.defines)
        order.append(step)

    for step in steps:
        place(step)
    return order


def remarks(matching: Matching) -> tuple[list[str], list[str]]:
    """Return what a person should look at, and what was put right with no doubt."""
    parts, places = matching.parts, matching.places

    def listed(indices: Iterable[int], what: str) -> list[str]:
        labels = [parts[i].name or f"cell {i + 2}" for i in sorted(set(indices))]
        return [f"{what}: {', '.join(labels)}"] if labels else []

    vacant = matching.vacant("code") + matching.vacant("markdown")
    absent = [i for i in range(len(parts)) if i not in places.values()]
    edited = [
        part
        for cell, part in matching.copies.items()
        if not parts[part].is_answer and not matching.is_untouched(cell, part)
    ]
    elsewhere = [i for i in vacant if i not in absent and matching.free(parts[i].kind)]
    flags = [
        *listed((i for i in vacant if i in absent), "no cell could be matched to"),
        *listed(elsewhere, "blank, but the student's extra cells may hold the answer"),
        *listed(matching.rivals.values(), "differing copies of"),
        *listed(edited, "edited, and restored"),
    ]
    notes = [
        *listed((i for i in absent if i not in vacant and parts[i].name), "deleted, and restored"),
        *listed(matching.moved, "found by content or position"),
    ]
    return flags, notes
