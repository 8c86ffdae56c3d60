"""Exercises that check themselves: `predict`, `choice`, `number` and `function`.

Questions, hints and solutions are Markdown. Options and replies are sentences that may hold
``$mathematics$`` and `` `code` ``. `progress` counts those that are done.
"""

import inspect
import json
import math
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from IPython.display import display

from ..errors import ParameterError
from . import answers
from .arithmetic import GRAMMAR, read_number
from .checks import Feedback, as_code, check_function, inline, uses_caret
from .showing import WAKE, Live, cells

__all__ = ["choice", "function", "number", "predict", "progress"]

_AMBIGUOUS = "{} can be read two ways. Use a decimal point, and no separator for thousands."
_UNREADABLE = "Give one number, such as 0.25, 1/4 or 0.5**2, not {}."


class Exercise(Live):
    """A question with its answer, the replies to known mistakes, hints and a solution."""

    def __init__(
        self,
        question: str,
        answer: Any,
        mistakes: Mapping[Any, str],
        hints: Sequence[str] | str,
        solution: str,
    ) -> None:
        self.question = inspect.cleandoc(question)
        self.answer = answer
        self.mistakes = {mistake: " ".join(reply.split()) for mistake, reply in mistakes.items()}
        self.hints = [inspect.cleandoc(h) for h in ([hints] if isinstance(hints, str) else hints)]
        self.solution = inspect.cleandoc(solution)
        # Without a label such as **Exercise 3.**, so that answers survive renumbering.
        self.key = " ".join(re.sub(r"^\*\*\w+ ?[\d.]*[.:]\*\*", "", self.question).split())
        super().__init__()

    def check(self, attempt: Any = None) -> Feedback:
        """Return the reply to an attempt."""
        blank = not attempt.strip() if isinstance(attempt, str) else attempt is None
        return Feedback("blank") if blank or attempt is ... else self._check(attempt)

    def _check(self, attempt: Any) -> Feedback:
        raise NotImplementedError

    def done(self) -> bool:
        """Return whether the student has had a right answer checked."""
        answer = self._state()
        return bool(answer.get("checked") and self.check(answer["attempt"]))

    def folds(self) -> str:
        """Return the hints and the solution, folded, as Markdown."""
        names = ["Hint"] if len(self.hints) == 1 else [f"Hint {k}" for k in range(1, 100)]
        folds = [*zip(names, self.hints, strict=False), ("Solution", self.solution)]
        return "\n\n".join(
            f"<details><summary>{name}</summary>\n\n{body}\n\n</details>"
            for name, body in folds
            if body
        )

    def _state(self) -> dict[str, Any]:
        return answers.recall(self.key)

    def _on_keep(self, answer: dict[str, Any]) -> dict[str, str]:
        trouble = answers.keep({self.key: answer})
        _update_widgets()
        return {"trouble": trouble}

    def _ipython_display_(self) -> None:
        self.shown = True
        display(_markdown(self.question), raw=True)
        if not isinstance(self, function):  # whose input is the student's own cell
            super()._ipython_display_()
        if folds := self.folds():
            display(_markdown(folds), raw=True)


def _markdown(text: str) -> dict[str, str]:
    return {"text/markdown": text, "text/plain": text}


class choice(Exercise):
    """A question with one right option, checked as soon as one is picked.

    ``options`` maps each option to the reply it gets, and ``answer`` is the right one.

    >>> quiz = choice("Is L a density in θ?", {"Yes": "Find its area.", "No": "Indeed."}, "No")
    >>> quiz.check("Yes")
    Not yet. Find its area.
    """

    def __init__(
        self,
        question: str,
        options: Mapping[str, str],
        answer: str,
        *,
        hints: Sequence[str] | str = (),
        solution: str = "",
    ) -> None:
        if answer not in options:
            raise ParameterError(f"The answer {answer!r} should be one of {list(options)}.")
        self.options = {option: " ".join(reply.split()) for option, reply in options.items()}
        mistakes = {option: reply for option, reply in options.items() if option != answer}
        solution = f"*{answer}*\n\n{inspect.cleandoc(solution or self.options[answer])}"
        super().__init__(question, answer, mistakes, hints, solution)
        self.key += f" [{answer}]"  # the options may be all that sets two questions apart

    def _check(self, attempt: Any) -> Feedback:
        if not isinstance(attempt, str) or attempt not in self.options:
            return Feedback("wrong", f"Pick one of the options; {as_code(attempt)} is not one.")
        return Feedback("right" if attempt == self.answer else "wrong", self.options[attempt])

    def spec(self) -> dict[str, Any]:
        """Return the options, each with its reply."""
        options = [[option, inline(option), self.check(option).spec()] for option in self.options]
        return {"kind": "predict" if isinstance(self, predict) else "choice", "options": options}

    def _stored(self) -> dict[str, str]:
        items = "".join(f"<li>{inline(option)}</li>" for option in self.options)
        return {"text/html": f"<ul>{items}</ul>{WAKE}", "text/plain": "\n".join(self.options)}


class predict(choice):
    """A choice that the student commits to before an explorer, and checks after trying it."""


class number(Exercise):
    """A question whose answer is a number, right to within ``tolerance`` (by default, 1% of it).

    ``mistakes`` maps the numbers that known slips lead to, to their replies.

    >>> half = number("What is the variance of one toss?", 0.25, mistakes={0.5: "That is the sd."})
    >>> half.check("1/4"), half.check(0.5)
    (Correct., Not yet. That is the sd.)
    """

    def __init__(
        self,
        question: str,
        answer: float,
        *,
        tolerance: float | None = None,
        mistakes: Mapping[float, str] | None = None,
        hints: Sequence[str] | str = (),
        solution: str = "",
    ) -> None:
        self.tolerance = tolerance
        super().__init__(question, answer, mistakes or {}, hints, solution or f"{answer:.4g}")
        for mistake in self.mistakes:
            if self.check(mistake):
                raise ParameterError(
                    f"The mistake {mistake} would pass for the answer {answer}; "
                    "give a smaller tolerance."
                )

    def _bands(self) -> list[tuple[float, float, Feedback]]:
        """Return intervals with their replies. An attempt gets that of the first which holds it."""
        bands = [(*_around(self.answer, self.tolerance), Feedback("right"))]
        for mistake, reply in self.mistakes.items():
            low, high = _around(mistake, self.tolerance)
            # Where two mistakes overlap, the nearer has the attempt.
            halfway = [(mistake + other) / 2 for other in self.mistakes if math.isfinite(other)]
            low = max([low, *(x for x in halfway if x < mistake)])
            high = min([high, *(x for x in halfway if x > mistake)])
            bands.append((low, high, Feedback("wrong", reply)))
        close = Feedback("wrong", "That is close. Check your working, and keep more digits.")
        far = Feedback("wrong", f"Check your working{', or open a hint' * bool(self.hints)}.")
        near = _around(self.answer, 0.05 * abs(self.answer))
        return [*bands, (*near, close), (-math.inf, math.inf, far)]

    def _check(self, attempt: Any) -> Feedback:
        if isinstance(attempt, np.ndarray) and attempt.size == 1:
            attempt = attempt.item()
        if isinstance(attempt, str) and re.search(GRAMMAR["ambiguous"], attempt):
            return Feedback("wrong", _AMBIGUOUS.format(as_code(attempt)))
        text = attempt if isinstance(attempt, str) else ""
        value = float(attempt) if isinstance(attempt, Real) else read_number(text)
        replies = (reply for low, high, reply in self._bands() if low <= value <= high)
        return next(replies, Feedback("wrong", _UNREADABLE.format(as_code(attempt))))

    def spec(self) -> dict[str, Any]:
        """Return the rules for reading an attempt, and the replies. JSON has no infinity."""
        return {
            "kind": "number",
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


class function(Exercise):
    """A function for the student to write, and to pass to ``check`` in the next cell.

    It must agree with the function ``answer``, to a relative ``tolerance``, on each tuple of
    arguments in ``cases``. ``mistakes`` maps wrong functions to their replies. The solution
    shows the source of ``answer``.

    >>> import math
    >>> root = function("Write the square root.", math.sqrt, cases=[(4,), (9,)])
    >>> root.check(lambda x: x / 2)
    Not yet. Called with `9`, your function returned `4.5`; it should return `3`.
    """

    def __init__(
        self,
        question: str,
        answer: Callable[..., Any],
        *,
        cases: Sequence[Any],
        tolerance: float = 1e-6,
        mistakes: Mapping[Callable[..., Any], str] | None = None,
        hints: Sequence[str] | str = (),
        solution: str = "",
    ) -> None:
        if not cases:
            raise ParameterError("cases is empty; give at least one tuple of arguments.")
        self.cases = [case if isinstance(case, tuple) else (case,) for case in cases]
        self.tolerance = tolerance
        self.passed = False
        solution = inspect.cleandoc(solution)
        if inspect.isfunction(answer) and answer.__name__ != "<lambda>":
            solution += f"\n\n```python\n{textwrap.dedent(inspect.getsource(answer)).strip()}\n```"
        super().__init__(question, answer, mistakes or {}, hints, f"\n{solution}")

    def _check(self, attempt: Any) -> Feedback:
        feedback = check_function(attempt, self.answer, self.cases, self.mistakes, self.tolerance)
        if feedback.status == "wrong" and uses_caret(attempt):
            feedback = Feedback("wrong", "In Python a power is `x**2`. The sign `^` is not one.")
        self.passed = bool(feedback)
        _update_widgets()
        return feedback

    def done(self) -> bool:
        """Return whether the last function that was checked passed."""
        return self.passed


class progress(Live):
    """The number of the lesson's exercises that are done, and a button to start again."""

    def spec(self) -> dict[str, Any]:
        """Return the kind, which is all that the front end needs."""
        return {"kind": "progress"}

    def _state(self) -> dict[str, Any]:
        counted = [task for task in _exercises() if not isinstance(task, predict)]
        return {"done": sum(task.done() for task in counted), "total": len(counted)}

    def _stored(self) -> dict[str, str]:
        text = "Your progress is counted here."
        return {"text/html": f"<p>{text}</p>{WAKE}", "text/plain": text}

    def _on_reset(self) -> dict[str, str]:
        trouble = answers.keep({task.key: {} for task in _exercises()})
        for task in _exercises():
            if isinstance(task, function):
                task.passed = False
        _update_widgets()
        return {"trouble": trouble}


def _exercises() -> list[Exercise]:
    return list({x.key: x for x in cells.everything() if isinstance(x, Exercise)}.values())


def _update_widgets() -> None:
    for live in cells.everything():
        if isinstance(live, Exercise | progress) and "widget" in vars(live):
            live.widget.state = live._state()
