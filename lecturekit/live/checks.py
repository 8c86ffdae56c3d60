"""Replies to a student, and the comparison of a student's function with the answer."""

import copy
import dis
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from types import CodeType
from typing import Any, Literal

import numpy as np

_OPENINGS = {"blank": "Not answered yet.", "right": "Correct.", "wrong": "Not yet."}
_CARET = " In Python a power is written `x**2`, and `^` means something else."


@dataclass(frozen=True, repr=False)
class Feedback:
    """The reply to one attempt."""

    status: Literal["blank", "right", "wrong"]
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{_OPENINGS[self.status]} {self.message}".strip()

    def _repr_markdown_(self) -> str:
        return f"**{_OPENINGS[self.status]}** {self.message}".strip()

    def spec(self) -> dict[str, str]:
        """Return the reply for the front end."""
        html = f"<b>{_OPENINGS[self.status]}</b> {inline(self.message)}"
        return {"status": self.status, "html": html}


def inline(text: str) -> str:
    """Return the HTML of a sentence that may hold ``$mathematics$`` and `` `code` ``."""
    return mathematics(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


def mathematics(html: str) -> str:
    """Mark each ``$formula$`` in some HTML for MathJax."""
    return re.sub(r"\$([^$]+)\$", r'<span class="math">\\(\1\\)</span>', html)


def as_code(text: object) -> str:
    """Return a student's text as a short span of Markdown code, which is never interpreted."""
    line = " ".join(str(text).replace("`", "'").replace("$", "＄").split())
    return f"`{line if len(line) <= 120 else line[:117] + '...'}`"


def check_function(
    attempt: Any,
    answer: Callable[..., Any],
    cases: Sequence[tuple[Any, ...]],
    mistakes: Mapping[Callable[..., Any], str],
    tolerance: float,
) -> Feedback:
    """Return the reply to a function, having called it on each case."""
    if not callable(attempt):
        advice = "Pass the function itself, by its name and without brackets"
        return Feedback("wrong", f"{advice}, not a value of type `{type(attempt).__name__}`.")
    caret = _CARET * _uses_caret(getattr(attempt, "__code__", None))
    results = []
    for case in cases:
        call = f"Called with {as_code(', '.join(map(_brief, case)))}, your function"
        try:
            result = _call(attempt, case)
        except NotImplementedError:
            result = ...
        except Exception as error:
            cause = as_code(f"{type(error).__name__}: {error}")
            return Feedback("wrong", f"{call} raised {cause}.{caret}")
        if result is ...:
            return Feedback("blank", "Replace the `...` with your code, and run the cell again.")
        if result is None:
            return Feedback("wrong", f"{call} returned nothing. Does it end with `return`?")
        if (numbers := _numbers(result)) is None:
            return Feedback("wrong", f"{call} returned {as_code(repr(result))}, not numbers.")
        results.append((call, numbers))

    def first_difference(function: Callable[..., Any]) -> str | None:
        targets = [np.asarray(_call(function, case), dtype=float) for case in cases]
        typical = np.median([np.abs(t[np.isfinite(t)]).max(initial=0) for t in targets])
        for wanted, (call, got) in zip(targets, results, strict=True):
            if got.shape != wanted.shape:
                return f"{call} returned {_extent(got)}; it should return {_extent(wanted)}."
            # An answer of zero is often reached only to within rounding error.
            slack = 1e-14 * typical
            if not np.isclose(got, wanted, rtol=tolerance, atol=slack, equal_nan=True).all():
                return f"{call} returned `{_brief(got)}`; it should return `{_brief(wanted)}`."
        return None

    difference = first_difference(answer)
    if difference is None:
        return Feedback("right", f"Your function passes all {len(cases)} checks.")
    known = (reply for mistake, reply in mistakes.items() if first_difference(mistake) is None)
    return Feedback("wrong", next(known, difference + caret))


def _uses_caret(code: Any) -> bool:
    steps = dis.get_instructions(code) if isinstance(code, CodeType) else []
    return any(step.argrepr in ("^", "^=") or _uses_caret(step.argval) for step in steps)


def _call(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
    # Copies keep a function that changes its arguments from spoiling the next attempt.
    with warnings.catch_warnings(action="ignore"):
        return function(*copy.deepcopy(case))


def _numbers(result: Any) -> np.ndarray | None:
    try:
        array = np.asarray(result)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _extent(array: np.ndarray) -> str:
    return "one number" if array.ndim == 0 else f"an array of shape {array.shape}"


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | float):
        digits: Any = {"float_kind": "{:.6g}".format}
        return np.array2string(np.asarray(value), threshold=8, separator=", ", formatter=digits)
    return getattr(value, "__name__", repr(value))
