"""Data as the formulas see them: weighted, and one sample or a batch alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .arrays import Array, stack

BLOCK = 2**16  # numbers worked on at a time: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Sample:
    """Values along the last axis; any earlier axes run over the samples of a batch.

    A sufficient statistic is a Sample too: the mean of n values is one value with count n.
    `extra` is a second array that the model's formulas take after θ, such as the variance.
    """

    x: Any
    counts: Any = None
    extra: Any = None

    @classmethod
    def of_mean(cls, mean: Array, n: Any, extra: Array | None = None) -> Self:
        """Return the sample that stands for n values by one statistic, or two."""
        count = np.asarray(n, dtype=float)[..., None]
        return cls(mean[..., None], count, None if extra is None else extra[..., None])

    @staticmethod
    def joined(batches: Sequence["Sample"]) -> "Sample":
        """Return the rows of several batches as one batch."""
        if len(batches) == 1:
            return batches[0]
        parts = zip(*((batch.x, batch.counts, batch.extra) for batch in batches), strict=True)
        return Sample(*(np.concatenate(p) if np.ndim(p[0]) == 2 else p[0] for p in parts))

    @property
    def n(self) -> Any:
        """The number of observations."""
        return self.x.shape[-1] if self.counts is None else self.counts.sum(-1)

    @property
    def zeros(self) -> Array:
        """A zero for each sample of the batch, to broadcast against."""
        return np.zeros(self.x.shape[:-1])

    def reshaped(self, change: Callable[[Array], Array]) -> Self:
        """Return the sample with a change made to its batch axes."""
        parts = self.x, self.counts, self.extra
        return type(self)(*(change(a) if np.ndim(a) == self.x.ndim else a for a in parts))

    def rows(self) -> Self:
        """Return the same data as a batch with one leading axis."""
        return self.reshaped(lambda part: part.reshape(-1, part.shape[-1]))

    def take(self, rows: Any) -> Self:
        """Return some rows of a batch. A single row stands for every row."""
        return self if len(self.x) == 1 else self.reshaped(lambda part: part[rows])

    def terms(self, formula: Callable[..., Any], *theta: Any) -> Any:
        """Return formula(x, *theta) for each observation."""
        extra = () if self.extra is None else (self.extra,)
        return formula(self.x, *(np.asarray(value)[..., None] for value in theta), *extra)

    def sum(self, terms: Any) -> Any:
        """Return the sum over observations; a list of terms gives a new last axis."""
        if isinstance(terms, list):
            return stack([self.sum(term) for term in terms])
        if np.broadcast(terms, self.x).shape != np.shape(terms):
            terms = terms + np.zeros(self.x.shape)
        if self.counts is not None:
            return np.where(self.counts > 0, terms * self.counts, 0).sum(-1)
        # einsum is quicker on many short rows, and sum keeps more digits on long ones.
        short = terms.shape[-1] <= 256 and terms.dtype == float
        return np.einsum("...i->...", terms) if short else terms.sum(-1)

    def total(self, formula: Callable[..., Any], *theta: Any) -> Any:
        """Return the sum of formula(x, *theta) over observations, in bounded memory."""
        width = max(64, BLOCK // max(1, np.broadcast(self.x[..., 0], *theta).size))
        total, parts = 0, [self.x, self.counts, self.extra]
        for i in range(0, self.x.shape[-1], width):
            piece = Sample(*(a if a is None else a[..., i : i + width] for a in parts))
            total = total + piece.sum(piece.terms(formula, *theta))
        return total

    def thinned(self, size: Any) -> Self:
        """Return at most `size` evenly spaced order statistics of each row, to stand for it."""
        if self.x.shape[-1] <= size or self.counts is not None or self.extra is not None:
            return self
        ranks = np.linspace(0, self.n - 1, size).round().astype(int)
        return replace(self, x=np.sort(self.x)[:, ranks], counts=np.full(size, self.n / size))

    def variables(self) -> Sequence[Array]:
        """Return the values of each variable, from which a search takes its units."""
        return [self.x if self.extra is None else np.where(self.x > -np.inf, self.x, self.extra)]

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
        x, seen = self.x, True if self.counts is None else self.counts > 0
        return x.min(-1, where=seen, initial=np.inf), x.max(-1, where=seen, initial=-np.inf)

    def middle(self) -> tuple[Array, Array]:
        """Return the two middle values, which are the same one when n is odd."""
        if self.counts is None:
            ordered = np.sort(self.x)
            return ordered[..., (self.n - 1) // 2], ordered[..., self.n // 2]
        x, counts = np.broadcast_arrays(self.x, self.counts)
        ordered, counts = (np.take_along_axis(a, x.argsort(), -1) for a in (x, counts))
        excess = 2 * counts.cumsum(-1) - counts.sum(-1, keepdims=True)
        return tuple(np.where(past, ordered, np.inf).min(-1) for past in (excess >= 0, excess > 0))

    def median(self) -> Array:
        """Return the median."""
        lower, upper = self.middle()
        return lower / 2 + upper / 2
