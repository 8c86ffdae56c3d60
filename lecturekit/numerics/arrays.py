"""The forms in which numbers are passed about."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..display import rounded

Array = NDArray[Any]
Point = tuple[Any, ...]  # a value, or an array of values, for every parameter in order

# Likelihoods meet log 0 and 1/0 at the edges of a range, where the infinite answer is right.
quiet = np.errstate(all="ignore")


class Values(dict[str, Any]):
    """Values by name, which cannot be changed and which display rounded."""

    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(f"{name!r} is not one of {', '.join(map(str, self))}")

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError("These values cannot be changed. Copy them with dict(...) first.")

    __setitem__ = __delitem__ = __ior__ = update = setdefault = pop = popitem = clear = _refuse

    def __reduce__(self) -> tuple:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{k!r}: {rounded(v, 6)}" for k, v in self.items()) + "}"


def plain(values: Any) -> Any:
    """Return a single value as a Python float, which prints without NumPy's wrapper."""
    return values if np.ndim(values) else float(values)


def frozen(values: Any) -> Array:
    """Return a copy that cannot be changed, since results are computed from it later."""
    values = np.array(values)
    values.flags.writeable = False
    return values


def stack(parts: Any) -> Array:
    """Return the parts, broadcast together, along a new last axis."""
    stacked = np.empty((*np.broadcast(*parts).shape, len(parts)))
    for i, part in enumerate(parts):
        stacked[..., i] = part
    return stacked


def unstack(table: Array) -> Point:
    """Undo `stack`."""
    return tuple(table[..., i] for i in range(table.shape[-1]))
