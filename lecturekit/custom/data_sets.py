"""Whole data sets, as the function of `from_log_likelihood` receives them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from ..errors import DataError
from ..numerics import BLOCK, Array, Sample, Values, frozen, numbers, refuse, stack


class Batch(list):
    """Several data sets, as opposed to a list that is one."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Batch(found) if isinstance(index, slice) else found


class Columns(Values):
    """A table's columns as arrays. One with a gap is refused only if the function asks for it."""

    def __init__(self, table: Any) -> None:
        super().__init__((name, frozen(values)) for name, values in table.items())
        self.used: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self.used:
            column = super().__getitem__(name)
            words = column.dtype == object and np.isin(column.astype(str), ["None", "nan", "<NA>"])
            gaps = np.isnan(column) if column.dtype.kind == "f" else np.asarray(words)
            refuse(column, gaps, f"The column {name!r} must have no missing value")
            self.used[name] = column
        return self.used[name]


def read_data(data: Any) -> Any:
    """Return a table as its columns, and anything else as an array of numbers."""
    if not isinstance(data, Mapping) and not hasattr(data, "columns"):
        checked = numbers(data)  # whole numbers stay whole, since they may serve as an index
        return frozen(checked.astype(np.int64) if np.asarray(data).dtype.kind == "i" else checked)
    if not any(map(np.size, (columns := Columns(data)).values())):
        raise DataError("The data are empty: at least one value is needed.")
    return columns


def changed(data: Any, change: Callable[[Array], Array]) -> Any:
    """Return the data with a change made to every column of numbers."""
    if isinstance(data, dict):
        return {name: changed(column, change) for name, column in data.items()}
    return change(data) if data.dtype.kind in "biuf" else data


class DataSets(Sample):
    """A batch in which each row holds one data set. `extra` is the number of terms in ℓ."""

    @property
    def n(self) -> Any:
        """The number of terms, or for a bare total, of rows in the data."""
        if self.counts is not None:
            return self.counts.sum(-1)
        columns = data.values() if isinstance(data := self.x.flat[0], Columns) else [data]
        return self.extra if self.extra > 1 else max(len(np.atleast_1d(c)) for c in columns)

    def terms(self, formula: Callable[..., Any], *theta: Any) -> Array:
        if self.x.size > 1:  # data sets may differ in length
            return self.total(formula, *theta)[..., None]
        table = stack(theta)
        terms = formula(self.x.item(), *table.reshape(-1, len(theta)).T[..., None])
        return np.broadcast_to(terms, (len(terms), self.extra)).reshape(*table.shape[:-1], -1)

    def total(self, formula: Callable[..., Any], *theta: Any) -> Array:
        table = stack([*theta, np.arange(self.x.size).reshape(self.x.shape[:-1])])
        flat, totals = table.reshape(-1, len(theta) + 1), np.empty(table[..., 0].size)
        rows, size = flat[:, -1].astype(int), max(1, BLOCK // self.extra)
        shared = self.x.flat[0] is self.x.flat[-1]  # as in the bootstrap, which only weights terms
        for group in np.arange(len(flat)).reshape(-1, 1 if shared else self.x.size).T:
            for block in np.split(group, range(size, len(group), size)):
                terms = formula(self.x.flat[rows[block[0]]], *flat[block, :-1].T[..., None])
                weights = 1 if self.counts is None else np.atleast_2d(self.counts)[rows[block]]
                totals[block] = np.where(weights, terms * weights, 0).sum(-1)
        return totals.reshape(table.shape[:-1])

    def thinned(self, size: Any) -> Self:
        return self

    def variables(self) -> Sequence[Array]:
        data = self.x.flat[0]
        columns = (data.used or data).values() if isinstance(data, Columns) else [data]
        found = [c[np.isfinite(c)][None].astype(float) for c in columns if c.dtype.kind in "iuf"]
        return [c for c in found if len(np.unique(c)) > 2] or found
