"""Columns for a linear model, from lists, arrays and pandas objects."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import DataError
from ..numerics.inputs import numbers


def column(values: Any, name: str) -> np.ndarray:
    """Return one column of finite numbers, in units whose squares neither overflow nor vanish."""
    array = numbers(values, f"values of {name}")
    if array.shape[1:] not in ((), (1,)) or not array.ndim:
        raise DataError(f"{name} must be one column of values, but it has shape {array.shape}.")
    if (size := np.abs(array).max()) and not 1e-60 <= size <= 1e60:
        raise DataError(f"{name} reaches {size:.3g}. Change its units, to between 1e-60 and 1e60.")
    return array.ravel()


def regressors(x: Any) -> tuple[list[str], list[np.ndarray]]:
    """Return the names and the columns of one regressor or several."""
    if isinstance(x, Mapping) or hasattr(x, "columns"):
        pairs = [(str(name), values) for name, values in x.items()]
    elif (array := numbers(x, "values of x")).ndim == 2:
        pairs = [(f"x{j}", values) for j, values in enumerate(array.T, start=1)]
    else:
        pairs = [("x" if getattr(x, "name", None) is None else str(x.name), array)]
    columns = [column(values, name) for name, values in pairs]
    if len(lengths := set(map(len, columns))) != 1:
        raise DataError(f"x needs columns of one length, but their lengths are {sorted(lengths)}.")
    return [name for name, _ in pairs], columns


def require_paired(y: Any, other: Any, name: str) -> None:
    """Refuse pandas objects whose rows would be paired differently by label and by position."""
    first, second = getattr(y, "index", None), getattr(other, "index", None)
    if first is None or second is None or callable(first) or callable(second):
        return
    if not first.equals(second) and set(first) == set(second):
        raise DataError(
            f"{name} and y have the same row labels in different orders. Sort them alike, or "
            "use .to_numpy() to pair them by position."
        )
