"""Data as the formulas see them: checked, weighted, and one sample or a batch alike."""

from collections.abc import Callable, Iterator, KeysView, Sequence, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import DataError
from .space import Array, stack

BLOCK = 2**16  # numbers worked on at a time: few enough to stay in the processor's cache

# The GNU allocator returns freed memory to the system until it has once freed a larger block.
# Without this, fetching those pages again for every temporary array takes most of a simulation.
np.empty(2**21)


@dataclass(frozen=True)
class Sample:
    """Values along the last axis; any earlier axes run over the samples of a batch.

    A sufficient statistic is a Sample too: the mean of n values is one value with count n.
    `extra` is a second array that the model's formulas take after θ, such as the variance.
    """

    x: Array
    counts: Array | None = None
    extra: Array | None = None

    @classmethod
    def of_mean(cls, mean: Array, n: Any, extra: Array | None = None) -> "Sample":
        """Return the sample that stands for n values by one statistic, or two."""
        count = np.asarray(n, dtype=float)[..., None]
        return cls(mean[..., None], count, None if extra is None else extra[..., None])

    @classmethod
    def joined(cls, batches: Sequence["Sample"]) -> "Sample":
        """Return the rows of several batches as one batch."""
        parts = zip(*((batch.x, batch.counts, batch.extra) for batch in batches), strict=True)
        return cls(*(np.concatenate(p) if np.ndim(p[0]) == 2 else p[0] for p in parts))

    @property
    def n(self) -> Any:
        """The number of observations."""
        return self.x.shape[-1] if self.counts is None else self.counts.sum(-1)

    def statistics(self) -> tuple[Array, Array]:
        """Return the two statistics that `of_mean` was given."""
        assert self.extra is not None
        return self.x[..., 0], self.extra[..., 0]

    def reshaped(self, change: Callable[[Array], Array]) -> "Sample":
        """Return the sample with a change made to its batch axes."""
        counts, extra = (
            part if part is None or part.ndim < self.x.ndim else change(part)
            for part in (self.counts, self.extra)
        )
        return Sample(change(self.x), counts, extra)

    def rows(self) -> "Sample":
        """Return the same data as a batch with one leading axis."""
        return self.reshaped(lambda part: part.reshape(-1, part.shape[-1]))

    def take(self, rows: Any) -> "Sample":
        """Return some rows of a batch. A single row stands for every row."""
        return self if len(self.x) == 1 else self.reshaped(lambda part: part[rows])

    def less(self, origin: Array) -> "Sample":
        """Return the values measured from an origin, which may differ from row to row."""
        return Sample(self.x - origin[..., None], self.counts)

    def sum(self, terms: Any) -> Any:
        """Return the sum over observations; a list of terms gives a new last axis."""
        if isinstance(terms, list):
            shape = getattr(terms[0], "shape", ())
            alike = len(shape) >= self.x.ndim and all(np.shape(t) == shape for t in terms[1:])
            if alike and terms[0].size < 2048:  # short terms cost less in one sum than in several
                return self.sum(np.array(terms)).transpose(*range(1, len(shape)), 0)
            return stack([self.sum(term) for term in terms])
        if np.broadcast(terms, self.x).shape != np.shape(terms):
            terms = terms + np.zeros(self.x.shape)
        if self.counts is None:
            # einsum is quicker on many short rows, and sum keeps more digits on long ones.
            short = terms.shape[-1] <= 256 < terms.size / 8 and terms.dtype == float
            return np.einsum("...i->...", terms) if short else np.add.reduce(terms, -1)
        if self.x.shape[-1] == 1:
            return (terms * self.counts)[..., 0]
        return np.where(self.counts > 0, terms * self.counts, 0).sum(-1)

    def total(self, formula: Callable[..., Any], *theta: Any) -> Any:
        """Return the sum of formula(x, *theta) over observations, in bounded memory."""
        batch, size = np.broadcast(self.x[..., 0], *theta), self.x.shape[-1]
        blocks = batch.size * size // BLOCK
        if blocks > 2 and self.x.ndim == 2 and (count := batch.shape[-1]) > 1:
            step = -(-count // blocks)
            wide = [np.broadcast_arrays(value, np.empty(count))[0] for value in theta]
            totals = [
                self.take(rows).total(formula, *(value[..., rows] for value in wide))
                for rows in (slice(i, i + step) for i in range(0, count, step))
            ]
            return np.concatenate(totals, axis=batch.ndim - 1)
        width = max(64, BLOCK // max(1, batch.size))
        if width >= size or blocks <= 2:
            extra = () if self.extra is None else (self.extra,)
            return self.sum(formula(self.x, *(value[..., None] for value in theta), *extra))
        parts = (self.x, self.counts, self.extra)
        pieces = (
            [p if p is None else p[..., i : i + width] for p in parts]
            for i in range(0, size, width)
        )
        return sum(Sample(*piece).total(formula, *theta) for piece in pieces)  # type: ignore[arg-type]

    def mean(self, terms: Array | None = None) -> Array:
        """Return the mean of the values, or of one term for each."""
        return self.sum(self.x if terms is None else terms) / self.n

    def moments(self) -> tuple[Array, Array]:
        """Return the mean and the variance with divisor n, which is exactly 0 for equal values."""
        first = self.x[..., :1] if self.counts is None else self.ends()[0][..., None]
        shifted = self.x - first
        offset = self.mean(shifted)
        shifted -= offset[..., None]
        return first[..., 0] + offset, self.mean(np.square(shifted, out=shifted))

    def ends(self) -> tuple[Array, Array]:
        """Return the least and the greatest value."""
        seen = True if self.counts is None else self.counts > 0
        return self.x.min(-1, where=seen, initial=np.inf), self.x.max(
            -1, where=seen, initial=-np.inf
        )

    def middle(self) -> tuple[Array, Array]:
        """Return the two middle values, which are the same one when n is odd."""
        if self.counts is None:
            ordered = np.sort(self.x)
            return ordered[..., (self.n - 1) // 2], ordered[..., self.n // 2]
        return self.central(0)

    def central(self, margin: Any) -> tuple[Array, Array]:
        """Return the range of points with n/2 ± margin of the values below them."""
        order = self.x.argsort()
        ordered = np.take_along_axis(self.x, order, -1)
        counts = np.broadcast_to(1.0 if self.counts is None else self.counts, order.shape)
        below = np.take_along_axis(counts, order, -1).cumsum(-1)
        least, most = (np.asarray(self.n / 2 + side * margin)[..., None] for side in (-1, 1))
        lower = np.where(below >= least, np.where(least > 0, ordered, -np.inf), np.inf).min(-1)
        return lower, np.where(below > most, ordered, np.inf).min(-1)

    def median(self) -> Array:
        """Return the median."""
        lower, upper = self.middle()
        return lower / 2 + upper / 2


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


def _is_number(value: Any) -> bool:
    try:
        float(np.nan if value is None else value)  # None is a missing number
    except (TypeError, ValueError):
        return False
    return True
