"""Exercises that check themselves, and the count of those that are done.

Questions, hints and solutions are Markdown. Options and replies are sentences that may hold
``$mathematics$`` and `` `code` ``.
"""

import inspect
import json
import math
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np
from IPython.display import display

from ..errors import ParameterError
from . import answers
from .arithmetic import GRAMMAR, read_number
from .checks import Feedback, as_code, check_function, inline
from .showing import WAKE, Live, cells

__all__ = ["choice", "function", "number", "predict", "progress"]

_AMBIGUOUS = "{} can be read two ways. Use a decimal point, and no separator for thousands."
_UNREADABLE = "Give one number, such as 0.25, 1/4 or 0.5**2, not {}."


@dataclass(eq=False)
class Exercise(Live):
    """A question with the replies to known mistakes, hints and a solution."""

    question: str
    _: KW_ONLY
    mistakes: Any = None
    hints: Sequence[str] = ()
    solution: str = ""
    passed = False

    def __post_init__(self) -> None:
        self.question = inspect.cleandoc(self.question)
        self.mistakes = {slip: " ".join(r.split()) for slip, r in (self.mistakes or {}).items()}
        self.hints = [self.hints] if isinstance(self.hints, str) else self.hints
        # Without a label such as **Exercise 3.**, so that answers survive renumbering.
        self.key = " ".join(re.sub(r"^\*\*\w+ ?[\d.]*[.:]\*\*", "", self.question).split())
        self._prepare()
        super().__init__()

    def _prepare(self) -> None:
        """Check what the author gave, and complete it."""

    def _check(self, attempt: Any) -> Feedback:
        raise NotImplementedError

    def check(self, attempt: Any = None) -> Feedback:
        """Return the reply to an attempt."""
        blank = not attempt.strip() if isinstance(attempt, str) else attempt is None
        return Feedback("blank") if blank or attempt is ... else self._check(attempt)

    def folds(self) -> str:
        """Return the hints and the solution, folded, as Markdown."""
        names = ["Hint"] if len(self.hints) == 1 else [f"Hint {k}" for k in range(1, 100)]
        folds = [*zip(names, self.hints, strict=False), ("Solution", self.solution)]
        fold = "<details><summary>{}</summary>\n\n{}\n\n</details>"
        return "\n\n".join(fold.format(name, inspect.cleandoc(t)) for name, t in folds if t)

    def _state(self) -> dict[str, Any]:
        answer = answers.recall(self.key)
        self.passed = bool(answer.get("checked") and self.check(answer["attempt"]))
        return answer

    def _on_keep(self, answer: dict[str, Any]) -> dict[str, str]:
        return _keep({self.key: answer})

    def _ipython_display_(self) -> None:
        self.shown = True
        display({"text/markdown": self.question, "text/plain": self.question}, raw=True)
        if not isinstance(self, function):  # whose input is the student's own cell
            super()._ipython_display_()
        if folds := self.folds():
            display({"text/markdown": folds, "text/plain": folds}, raw=True)


@dataclass(eq=False)
class choice(Exercise):
    """A question that is checked at once. ``options`` maps each option to its reply."""

    options: Mapping[str, str]
    answer: str

    def _prepare(self) -> None:
        if self.answer not in self.options:
            raise ParameterError(f"The answer {self.answer!r} should be one of {[*self.options]}.")
        self.options = {option: " ".join(reply.split()) for option, reply in self.options.items()}
        self.mistakes = {option: r for option, r in self.options.items() if option != self.answer}
        solution = inspect.cleandoc(self.solution or self.options[self.answer])
        self.solution = f"*{self.answer}*\n\n{solution}"
        self.key += f" [{self.answer}]"  # the options may be all that sets two questions apart

    def _check(self, attempt: Any) -> Feedback:
        if not isinstance(attempt, str) or attempt not in self.options:
            return Feedback("wrong", f"Pick one of the options; {as_code(attempt)} is not one.")
        return Feedback("right" if attempt == self.answer else "wrong", self.options[attempt])

    def spec(self) -> dict[str, Any]:
        """Return the options, each with its reply."""
        options = [[option, inline(option), self.check(option).spec()] for option in self.options]
        return super().spec() | {"options": options}

    def _stored(self) -> dict[str, str]:
        items = "".join(f"<li>{inline(option)}</li>" for option in self.options)
        return {"text/html": f"<ul>{items}</ul>{WAKE}", "text/plain": "\n".join(self.options)}


class predict(choice):
    """A choice that the student commits to before an explorer, and checks after trying it."""


@dataclass(eq=False)
class number(Exercise):
    """A question whose answer is a number, right to within ``tolerance`` (by default, 1% of it).

    ``mistakes`` maps the numbers that known slips lead to, to their replies.
    """

    answer: float
    _: KW_ONLY
    tolerance: float | None = None

    def _prepare(self) -> None:
        self.solution = self.solution or f"{self.answer:.4g}"
        for mistake in filter(self.check, self.mistakes):
            problem = f"The mistake {mistake} would pass for the answer {self.answer}"
            raise ParameterError(f"{problem}; give a smaller tolerance.")

    def _bands(self) -> list[tuple[float, float, Feedback]]:
        """Return intervals with their replies. An attempt gets that of the first which holds it."""
        bands = [(*_around(self.answer, self.tolerance), Feedback("right"))]
        for mistake in sorted(self.mistakes):
            low, high = _around(mistake, self.tolerance)
            # Where two mistakes overlap, the nearer has the attempt.
            high = min([high, *((mistake + x) / 2 for x in self.mistakes if mistake < x)])
            bands.append((low, high, Feedback("wrong", self.mistakes[mistake])))
        close = Feedback("wrong", "That is close. Check your working, and keep more digits.")
        far = Feedback("wrong", f"Check your working{', or open a hint' * bool(self.hints)}.")
        near = _around(self.answer, 0.05 * abs(self.answer))
        return [*bands, (*near, close), (-math.inf, math.inf, far)]

    def _check(self, attempt: Any) -> Feedback:
        if isinstance(attempt, np.ndarray) and attempt.size == 1:
            attempt = attempt.item()
        if re.search(GRAMMAR["ambiguous"], str(attempt)):
            return Feedback("wrong", _AMBIGUOUS.format(as_code(attempt)))
        value = float(attempt) if isinstance(attempt, Real) else read_number(str(attempt))
        replies = (reply for low, high, reply in self._bands() if low <= value <= high)
        return next(replies, Feedback("wrong", _UNREADABLE.format(as_code(attempt))))

    def spec(self) -> dict[str, Any]:
        """Return the rules for reading an attempt, and the replies. JSON has no infinity."""
        return super().spec() | {
            "grammar": GRAMMAR,
            "bands": [[json.dumps(a), json.dumps(b), r.spec()] for a, b, r in self._bands()],
            "ambiguous": Feedback("wrong", _AMBIGUOUS.format("`?`")).spec(),
            "unreadable": Feedback("wrong", _UNREADABLE.format("`?`")).spec(),
        }

    def _stored(self) -> dict[str, str]:
        return {"text/html": WAKE, "text/plain": "The answer is a number."}


def _around(value: float, tolerance: float | None) -> tuple[float, float]:
    slack = (0.01 * abs(value) or 1e-9) if tolerance is None else tolerance
    slack = slack * (1 + 1e-9) if math.isfinite(value) else 0
    return float(value - slack), float(value + slack)


@dataclass(eq=False)
class function(Exercise):
    """A function for the student to write, and to pass to ``check`` in the next cell.

    It must agree with the function ``answer``, to a relative ``tolerance``, on each tuple of
    arguments in ``cases``. ``mistakes`` maps wrong functions to their replies.
    """

    answer: Callable[..., Any]
    _: KW_ONLY
    cases: Sequence[Any]
    tolerance: float = 1e-6

    def _prepare(self) -> None:
        if not self.cases:
            raise ParameterError("cases is empty; give at least one tuple of arguments.")
        self.cases = [case if isinstance(case, tuple) else (case,) for case in self.cases]
        if inspect.isfunction(self.answer) and self.answer.__name__ != "<lambda>":
            source = textwrap.dedent(inspect.getsource(self.answer)).strip()
            self.solution = f"{inspect.cleandoc(self.solution)}\n\n```python\n{source}\n```"

    def _check(self, attempt: Any) -> Feedback:
        feedback = check_function(attempt, self.answer, self.cases, self.mistakes, self.tolerance)
        self.passed = bool(feedback)
        _keep({})  # the function itself is kept by the notebook
        return feedback


class progress(Live):
    """The number of the lesson's exercises that are done, and a button to start again."""

    def _state(self) -> dict[str, Any]:
        passed = {x.key: x.passed for x in cells.holding(Exercise) if not isinstance(x, predict)}
        return {"done": sum(passed.values()), "total": len(passed)}

    def _stored(self) -> dict[str, str]:
        text = "Your progress is counted here."
        return {"text/html": f"<p>{text}</p>{WAKE}", "text/plain": text}

    def _on_reset(self) -> dict[str, str]:
        for task in cells.holding(Exercise):
            task.passed = False
        return _keep({task.key: {} for task in cells.holding(Exercise)})


def _keep(changes: Mapping[str, Any]) -> dict[str, str]:
    """Save any changed answers, and bring the widgets up to date."""
    trouble = answers.keep(changes) if changes else ""
    for live in (*cells.holding(Exercise), *cells.holding(progress)):
        if "widget" in vars(live):
            live.widget.state = live._state()
    return {"trouble": trouble}
