"""The comparison by value that homework notebooks check their answers with."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class KnownMistakeError(AssertionError):
    """An answer is one of the wrong values that a check foresaw. The message is the reply."""


def check(
    answer: ArrayLike,
    expected: ArrayLike,
    hint: str = "",
    *,
    rtol: float | None = None,
    atol: float = 0.0,
    mistakes: Mapping[Any, str] | None = None,
) -> None:
    """Raise an AssertionError unless an answer has the expected shape and value.

    Parameters
    ----------
    answer, expected
        Numbers, or arrays of them.
    hint
        What to tell a student whose answer differs. The expected value is never shown.
    rtol, atol
        The answer may be off by ``atol + rtol * abs(expected)``. By default `rtol` is 0.001,
        and the expected value rounded to three significant figures is accepted too.
    mistakes
        Wrong values that students really give, as numbers or tuples, each with its own reply.

    Examples
    --------
    >>> check(1.23, 1.2345)
    >>> check(0.5, 1 / 3, mistakes={1 / 2: "Divide by n, not by n - 1."})
    Traceback (most recent call last):
    lecturekit.checks.KnownMistakeError: Divide by n, not by n - 1.
    """
    target = np.asarray(expected, dtype=float).squeeze()
    try:
        value = np.asarray(answer, dtype=float).squeeze()
    except (TypeError, ValueError):
        raise AssertionError(f"Expected numbers, not {type(answer).__name__}. {hint}") from None
    if value.shape != target.shape:
        wanted = f"shape {target.shape}" if target.ndim else "one number"
        found = f"shape {value.shape}" if value.ndim else "one number"
        raise AssertionError(f"Expected {wanted}, not {found}. {hint}")
    is_near = _agrees(value, target, rtol, atol)
    if is_near and _agrees(value, target, None, 0):
        return
    # A wide tolerance may take in a mistake, which is then known by its every digit.
    tolerance = (1e-6, 0.0) if is_near else (rtol, atol)
    for wrong, reply in (mistakes or {}).items():
        if _agrees(value, np.asarray(wrong, dtype=float), *tolerance):
            raise KnownMistakeError(reply)
    if not is_near:
        raise AssertionError(hint or "This is not the expected value.")


def _agrees(value: NDArray, target: NDArray, rtol: float | None, atol: float) -> bool:
    close = np.isclose(value, target, rtol=1e-3 if rtol is None else rtol, atol=atol)
    if rtol is None:
        # A value on the edge between two roundings may go either way.
        for nearby in (target * (1 - 1e-4), target * (1 + 1e-4)):
            rounded = np.reshape([float(f"{x:.3g}") for x in nearby.flat], nearby.shape)
            close |= np.isclose(value, rounded, rtol=1e-7, atol=0)
    return bool(np.all(close))
