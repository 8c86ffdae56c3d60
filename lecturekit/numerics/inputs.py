"""The checks on what callers pass. Each returns its argument, or names what is wrong."""

from collections.abc import Collection, Iterator, KeysView, ValuesView
from numbers import Real
from typing import Any

import numpy as np

from ..errors import DataError, ParameterError
from .arrays import Array


def numbers(data: Any, what: str = "data") -> Array:
    """Return a list, an array or a pandas object as finite floats, or name the entry at fault."""
    if isinstance(data, Iterator | KeysView | ValuesView):
        data = list(data)
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        given = np.asarray(data)
    except ValueError:
        raise DataError(f"The rows of the {what} must all have the same length.") from None
    if given.dtype.kind in "cmM":
        raise DataError(f"The {what} must be real numbers, not {given.dtype}.")
    if given.dtype.kind in "OSU" and given.size:
        given = np.array(data, dtype=object)  # NumPy turns numbers beside text into text
        refuse(given, ~np.vectorize(_is_number)(given), f"The {what} must be numbers")
        texts = np.vectorize(lambda value: isinstance(value, str | bytes))(given)
        refuse(given, texts, f"The {what} must be numbers, not text")
    x = given.astype(float, copy=False)
    if not x.size:
        raise DataError(f"The {what} are empty: at least one value is needed.")
    refuse(x, ~np.isfinite(x), f"The {what} must be finite numbers, with none missing")
    return x


def frequencies(counts: Any) -> Array:
    """Return counts as floats, if they are whole, none is negative and not all are zero."""
    counts = numbers(counts, "counts")
    refuse(counts, (counts < 0) | (counts % 1 != 0), "Counts must be whole numbers, 0 or more")
    if not counts.any():
        raise DataError("The data are empty: every count is 0.")
    return counts


def refuse(x: Array, bad: Array, rule: str, error: type[DataError] = DataError) -> None:
    """Raise an error that states the rule and names the first value to break it, if any does."""
    if bad.any():
        index = np.unravel_index(bad.argmax(), bad.shape)
        value = x.item(index)
        shown = f"{value:.15g}".replace("nan", "NaN") if isinstance(value, float) else repr(value)
        where = f" at position {', '.join(map(str, index))}" if index else ""
        others = f" (and {bad.sum() - 1} more)" if bad.sum() > 1 else ""
        raise error(f"{rule}, but found {shown[:60]}{where}{others}.")


def one_of(what: str, name: Any, known: Collection[str]) -> str:
    """Return the name, if it is a known one."""
    if not isinstance(name, str) or name not in known:
        raise ParameterError(f"Unknown {what} {name!r}: expected one of {', '.join(known)}.")
    return name


def whole(name: str, value: Any, least: int = 1, most: float = 1e15) -> int:
    """Return a size as an integer, if it is a whole number within its limits."""
    if not isinstance(value, Real) or not least <= float(value) < np.inf or float(value) % 1:
        raise ParameterError(f"{name} must be a whole number of at least {least}, not {value}.")
    if float(value) > most:
        raise ParameterError(f"{name} = {float(value):,.0f} is above the limit of {most:,.0f}.")
    return int(float(value))


def generator(seed: Any) -> np.random.Generator:
    """Return the random generator that a seed names. A Generator names itself."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        rule = "a whole number, 0 or more, or a Generator"
        raise ParameterError(f"The seed must be {rule}, not {seed!r}.") from None


def _is_number(value: Any) -> bool:
    try:
        float(np.nan if value is None else value)  # None is a missing number
    except (TypeError, ValueError):
        return False
    return True
