"""Running a rebuilt notebook, so that a cell which fails costs only its own question."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...checks import KnownMistakeError
from .judging import Task, plan
from .limits import STALLS
from .master import Part
from .rebuild import Step
from .sandbox import STOPS, Outcome, Sandboxes

# A student's cell has no task. A check has one for each thing that the judge runs.
Job = tuple[Step, Task | None]


@dataclass(frozen=True)
class Scored:
    """A notebook that has been run and checked."""

    steps: list[Step]
    outcomes: dict[Job, Outcome]

    def of(self, step: Step) -> list[tuple[Task | None, Outcome]]:
        """Return what a cell did, piece by piece."""
        jobs = self.outcomes.items()
        return [(task, out) for (s, task), out in jobs if s is step and (not task or task.counts)]

    @property
    def scores(self) -> dict[str, float]:
        """The points of each check."""
        checks = ((step.part, self.of(step)) for step in self.steps if step.is_check)
        return {part.name: _points(part, pieces) for part, pieces in checks if part}

    @property
    def total(self) -> float:
        """The automatic points."""
        return round(sum(self.scores.values()), 6)

    @property
    def values(self) -> dict[str, list[tuple[str, bool, str]]]:
        """For each check: every value with credit of its own, whether it is right, and a reply."""
        values = defaultdict(list)
        for (step, task), outcome in self.outcomes.items():
            if step.part and task and task.credit:
                kind, _, said = outcome.error.partition(": ")
                reply = said if kind == KnownMistakeError.__name__ else task.advice
                values[step.part.name].append((task.credit, not outcome.failed, reply))
        return dict(values)

    @property
    def stops(self) -> list[str]:
        """A sentence for each way in which cells had to be stopped."""
        labels: dict[str, dict[str, None]] = defaultdict(dict)
        for (step, _), outcome in self.outcomes.items():
            if outcome.stop:
                labels[outcome.stop][(step.part and step.part.name) or "an extra cell"] = None
        return [f"{', '.join(cells)} {STOPS[stop]}" for stop, cells in labels.items()]


def _points(check: Part, pieces: list[tuple[Task | None, Outcome]]) -> float:
    """Return a check's points. As in nbgrader, one that ends in a number awards that many."""
    passed = [outcome for _, outcome in pieces if not outcome.failed]
    if passed and not any(task and task.credit for task, _ in pieces):
        with suppress(ValueError):
            value = float(passed[0].value.removeprefix("np.float64(").removesuffix(")"))
            if 0 <= value <= check.points:
                return value
    if len(passed) == len(pieces):
        return check.points
    return round(check.points * len(passed) / len(pieces), 2)


def score(
    sandboxes: Sandboxes,
    parts: Sequence[Part],
    steps: list[Step],
    seconds: float,
    hidden: bool = True,
    stopped: dict[Job, Outcome] | None = None,
) -> Scored:
    """Run a notebook. When a cell takes its process down, start again without that cell."""
    tasks, stopped = plan(parts, hidden), dict(stopped or {})
    jobs: list[Job] = []
    for step in (step for step in steps if step.kind == "code"):
        is_judged = step.part and step.is_check
        jobs += [(step, task) for task in (tasks[step.label] if is_judged else [None])]
    while True:
        outcomes: dict[Job, Outcome] = {}
        with sandboxes.student.run() as student, sandboxes.judge.run() as judge:
            for job in jobs:
                step, task = job
                stalls = len(stopped) + sum(o.stop == "time" for o in outcomes.values())
                if job in stopped or (step, None) in stopped:
                    outcomes[job] = stopped.get(job) or stopped[step, None]
                elif task:
                    outcomes[job] = judge.check(task.source, task.fetch, student, seconds)
                elif not step.part and stalls >= STALLS:
                    outcomes[job] = Outcome(stop="skipped")
                else:
                    outcomes[job] = student.cell(step.source, seconds)
                if outcomes[job].fatal and not {job, (step, None)} & stopped.keys():
                    stopped[job] = outcomes[job]
                    break
            else:
                return Scored(steps, outcomes)


def messages(
    sandboxes: Sandboxes, parts: Sequence[Part], scored: Scored, seconds: float
) -> dict[str, str]:
    """Return what a student may be told about each cell that failed, by its label.

    A function that a hidden check has called can repeat its arguments in any later message. So
    the wording comes from a second run, which meets only the public checks.
    """
    stopped: dict[Job, Outcome] = {
        (step, None): outcome for (step, _), outcome in scored.outcomes.items() if outcome.stop
    }
    told = {step.label: f"This cell {STOPS[out.stop]}." for (step, _), out in stopped.items()}
    failed = [s for s in scored.steps if any(outcome.failed for _, outcome in scored.of(s))]
    if errors := [step for step in failed if step.label not in told]:
        steps = scored.steps[: scored.steps.index(errors[-1]) + 1]
        public = score(sandboxes, parts, steps, seconds, hidden=False, stopped=stopped)
        for step in errors:
            error = "".join(outcome.error for _, outcome in public.of(step))
            if error.startswith("NotImplementedError"):
                error = "No answer was given, or the line that raises an error was left in."
            elif step.is_check and not error and step.label not in scored.values:
                error = "The checks in your notebook pass, but a hidden check does not."
            told[step.label] = error.removeprefix("AssertionError: ")
    return told
