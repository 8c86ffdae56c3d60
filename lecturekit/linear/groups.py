"""The one-way analysis of variance, for groups of any sizes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any
from unicodedata import normalize

import numpy as np

from ..display import Table, Tabulated, rounded
from ..errors import DataError
from ..numerics.inputs import refuse
from .inputs import column, require_paired


@dataclass(frozen=True, repr=False, eq=False)
class Anova(Tabulated):
    """A one-way analysis of variance: F for equal means, and the sums of squares behind it.

    The p-value is exact for independent Normal observations with one variance.
    """

    f: float
    p_value: float
    ss_between: float
    ss_within: float
    df_between: int
    df_within: int
    _groups: tuple[tuple[Hashable, float, int], ...]

    @property
    def means(self) -> Mapping[Hashable, float]:
        """Each group's mean by its label, in order of first appearance."""
        return MappingProxyType({label: mean for label, mean, _ in self._groups})

    @property
    def sizes(self) -> Mapping[Hashable, int]:
        """Each group's number of observations by its label."""
        return MappingProxyType({label: size for label, _, size in self._groups})

    def table(self) -> Table:
        """Return the analysis-of-variance table."""
        between = (self.ss_between, self.df_between, self.ss_between / self.df_between)
        within = (self.ss_within, self.df_within, self.ss_within / self.df_within)
        df_total = self.df_between + self.df_within
        means = [f"{label}: {rounded(mean)}" for label, mean in self.means.items()]
        shown = means if len(means) <= 10 else [*means[:10], "…"]
        return Table(
            f"Analysis of variance, n = {df_total + 1} in {len(means)} groups",
            ("", "sum of squares", "df", "mean square", "F", "p-value"),
            [
                ("between", *between, self.f, self.p_value),
                ("within", *within, None, None),
                ("total", self.ss_between + self.ss_within, df_total, None, None, None),
            ],
            [f"Group means are {', '.join(shown)}"],
        )


def anova(y: Any, groups: Any) -> Anova:
    """Return the one-way analysis of variance of y, given the label of each value's group.

    Examples
    --------
    >>> anova([1, 2, 3, 6, 8], ["a", "a", "a", "b", "b"])
    Analysis of variance, n = 5 in 2 groups
             sum of squares  df  mean square     F  p-value
    between              30   1           30  22.5  0.01777
    within                4   3        1.333
    total                34   4
    Group means are a: 2, b: 7
    """
    from scipy.special import fdtrc  # slow to import, and least squares does not need it

    values = column(y, "y")
    labels, codes = _codes(groups)
    if len(codes) != len(values):
        raise DataError(f"y has {len(values)} values, but groups has {len(codes)} labels.")
    require_paired(y, groups, "groups")
    df_between, df_within = len(labels) - 1, len(values) - len(labels)
    if not df_between:
        raise DataError(f"There must be two groups or more, but every label is {labels[0]!r}.")
    if not df_within:
        raise DataError(
            "Every group has one observation, so the variance within groups cannot be estimated. "
            "The order of the arguments is anova(y, groups)."
        )
    if values.min() == values.max():
        raise DataError(f"Every value of y is {values[0]:g}, so there is no variance to analyse.")

    # Measuring each group from its own first value keeps the digits of data far from zero.
    sizes = np.bincount(codes)
    origins = values[np.unique(codes, return_index=True)[1]]
    offsets = values - origins[codes]
    shifts = np.bincount(codes, weights=offsets) / sizes
    centres = (origins - origins[0]) + shifts
    ss_between = float(sizes @ (centres - np.average(centres, weights=sizes)) ** 2)
    ss_within = float(np.sum((offsets - shifts[codes]) ** 2))
    f = (ss_between / df_between) / (ss_within / df_within) if ss_within else np.inf
    p_value = float(fdtrc(df_between, df_within, f))
    summary = tuple(zip(labels, (origins + shifts).tolist(), sizes.tolist(), strict=True))
    return Anova(f, p_value, ss_between, ss_within, df_between, df_within, summary)


def _codes(groups: Any) -> tuple[list[Hashable], np.ndarray]:
    """Return the distinct labels, and each observation's position among them."""
    labels: np.ndarray = np.ma.filled(np.ma.asarray(groups, dtype=object), np.nan)
    if labels.shape[1:] not in ((), (1,)) or not labels.ndim:
        raise DataError(f"groups must be one column of labels, but it has shape {labels.shape}.")
    positions: dict[Hashable, int] = {}
    codes = np.array([positions.setdefault(label, len(positions)) for label in labels.flat])
    spellings: dict[str, Hashable] = {}
    for label, code in positions.items():
        key = "".join(normalize("NFC", str(label)).casefold().split())
        # NaN and NaT differ from themselves, and pandas' NA will not say.
        if label is None or key in ("", "<na>") or label != label:
            refuse(labels.ravel(), codes == code, "Every observation needs its group's label")
        if spellings.setdefault(key, label) is not label:
            raise DataError(
                f"The labels {spellings[key]!r} and {label!r} are nearly the same. For one group, "
                "spell them alike. For two, make them differ by more than spaces or letter case."
            )
    return list(positions), codes
