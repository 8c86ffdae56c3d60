"""The range of a parameter, or the support of the data."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from ..errors import ParameterError


class Range(NamedTuple):
    """An interval of numbers, which holds its finite ends if it is closed."""

    low: float = -np.inf
    high: float = np.inf
    closed: bool = False

    @classmethod
    def of(cls, name: str, ends: Any) -> "Range":
        """Return the closed range that a user's (low, high) stands for."""
        if isinstance(ends, Range):
            return ends
        if np.shape(ends) != (2,) or None in ends or not ends[0] < ends[1]:
            raise ParameterError(
                f"The range of {name} must be (low, high), such as (0, np.inf), not {ends!r}."
            )
        return cls(float(ends[0]), float(ends[1]), closed=True)

    @property
    def bounded(self) -> bool:
        """Whether either end is finite."""
        return self.low > -np.inf or self.high < np.inf

    @property
    def typical(self) -> float:
        """A round value inside the range."""
        return float(self.from_line(0.0)) if self.bounded else 0.5

    def holds(self, x: Any) -> Any:
        """Return whether each value lies in the range."""
        if self.closed:
            return (self.low <= x) & (x <= self.high) & (abs(x) < np.inf)
        return (self.low < x) & (x < self.high)

    def check(self, name: str, value: Any, single: bool = False) -> Any:
        """Return a parameter's value or values as floats, if all lie in the range."""
        try:
            values = np.asarray(value, dtype=float)[()]
        except (TypeError, ValueError):
            raise ParameterError(f"{name} must be a number, not {value!r}.") from None
        if single and values.ndim:
            raise ParameterError(f"{name} must be one number, not {value!r}.")
        if not (inside := self.holds(values)).all():
            raise ParameterError(f"{name} must lie in {self}, not {values[~inside][0]:.15g}.")
        return float(values) if single else values

    def to_line(self, x: Any) -> Any:
        """Map the range onto the whole line, where a search cannot step outside it."""
        if self.low == -np.inf:
            return -np.log(self.high - x) if self.bounded else x
        above = x - self.low
        return logit(above / (self.high - self.low)) if self.high < np.inf else np.log(above)

    def from_line(self, u: Any) -> Any:
        """Undo `to_line`."""
        if self.low == -np.inf:
            return self.high - np.exp(-u) if self.bounded else u
        return self.low + ((self.high - self.low) * expit(u) if self.high < np.inf else np.exp(u))

    def __str__(self) -> str:
        left = "[" if self.closed and self.low > -np.inf else "("
        right = "]" if self.closed and self.high < np.inf else ")"
        return f"{left}{self.low:g}, {self.high:g}{right}".replace("inf", "∞")


REAL = Range()
POSITIVE = Range(0)
NON_NEGATIVE = Range(0, closed=True)
PROBABILITY = Range(0, 1, closed=True)
