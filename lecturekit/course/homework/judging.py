"""What the judge runs: the master's checks and given code, with no line of a student's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .master import CREDIT_LINE, HIDDEN_REGION, Part
from .names import imports, names


@dataclass(frozen=True, eq=False)
class Task:
    """Code for the judge, and the student's variables to fetch before it.

    A task with a `credit` decides the share of the points that one value earns.
    """

    source: str
    fetch: tuple[str, ...] = ()
    counts: bool = False
    credit: str = ""
    advice: str = ""


def plan(parts: Sequence[Part], hidden: bool) -> dict[str, list[Task]]:
    """Return the tasks of each check. They begin with the given code since the check before."""
    code = [part for part in parts if part.kind == "code"]
    setup = next((part.full for part in code if part.is_personal), "")
    # The data and the libraries are the judge's own, whatever a student binds to their names.
    fixed = names(setup).defines.union(*(names(imports(part.full)).defines for part in code))
    needed = _needed(code, fixed)
    tasks: dict[str, list[Task]] = {}
    waiting: list[Task] = []
    theirs: set[str] = set()
    read: set[str] = set()  # a given function may call an answer that stands below it
    for part in code:
        used = names(part.full)
        fetch = tuple(sorted(theirs & {*re.findall(r"\w+", part.full), *read}))
        if part.is_answer:
            theirs |= (used.defines | used.changes) - fixed
            waiting.append(Task(imports(part.full)))
        elif part.is_check:
            tasks[part.name] = [*waiting, Task(setup, fetch), *_pieces(part, hidden)]
            waiting = []
        elif part.id in needed:
            waiting.append(Task(part.full, fetch))
            theirs -= used.defines
            read |= used.needs
    return {name: [t for t in listed if t.source or t.fetch] for name, listed in tasks.items()}


def _needed(code: list[Part], fixed: frozenset[str]) -> set[str]:
    """Return the given cells, less those that only show answers, such as a plot."""
    answered = {name for part in code if part.is_answer for name in names(part.full).defines}
    kept: set[str] = set()
    wanted: set[str] = set()
    for part in reversed([part for part in code if not part.is_answer]):
        used = names(part.full)
        shows = used.needs & (answered - fixed) and not (used.defines | used.changes) & wanted
        if part.is_check or not shows:
            kept.add(part.id)
            wanted |= used.needs
    return kept


def _pieces(check: Part, hidden: bool) -> Iterator[Task]:
    """Split a check by its credit lines. Where it has any, its public part only advises."""
    shared, *rest = CREDIT_LINE.split("\n".join(HIDDEN_REGION.findall(check.full)))
    if not (hidden and rest):
        yield Task(check.full if hidden else check.public, counts=True)
        return
    yield Task(shared)
    for credit, advice, source in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield Task(source, counts=True, credit=credit.strip(), advice=advice)
