"""Censored data: each value is known only to lie in an interval."""

import re
from typing import Any, NoReturn

import numpy as np

from ..errors import DataError, NoMaximumError, ParameterError
from ..numerics import Array, Sample, refuse
from ..numerics.quadrature import between
from .distribution import cdf, log_density
from .family import Family


class Censored(Family):
    """A family whose observation x, with `high` after θ, stands for x < X ≤ high."""

    iid = False
    axes = 0
    unbounded = "it keeps rising, as when too few distinct values were seen exactly"

    def __init__(self, family: Family) -> None:
        if not family.iid:
            raise DataError(f"{family} has no distribution function, which censored data need.")
        self.family = family
        for name in "ranges", "typical", "parameters", "free", "fixed", "check_estimates":
            setattr(self, name, getattr(family, name))

    def read(self, data: Any) -> Sample:
        # A CensoredData's only public account of its values is its repr, which names four kinds.
        with np.printoptions(threshold=2**31 - 1, formatter={"float_kind": str}):
            kinds = dict(re.findall(r"(\w+)=array\((\[[^()]*\])", repr(data)))
        seen, left, right, within = (
            np.array(re.findall(r"[^][,\s]+", kinds.get(kind, "")), dtype=float)
            for kind in ("uncensored", "left", "right", "interval")
        )
        low: Array = np.r_[seen, left - np.inf, right, within[::2]]
        high, support = np.r_[seen, left, right + np.inf, within[1::2]], self.family.support
        if seen.size or not low.size:
            self.family.read(seen)
        named = np.asarray(np.where(low > -np.inf, low, high))
        outside = (low < high) & ((high < support.low) | (low >= support.high))
        refuse(named, outside, f"{self} needs data in {support}")
        if np.isinf(low).all() or np.isinf(high).all():
            raise NoMaximumError("There is no maximum: every value is censored on the same side.")
        pairs, counts = np.unique([low, high], axis=1, return_counts=True)
        return Sample(pairs[0], counts, pairs[1])

    def logpdf(self, x: Array, *args: Any) -> Array:
        (*theta, high), family = args, self.family
        low, high = (end.reshape(-1, x.shape[-1])[0] for end in (x, high))  # the same in every row
        seen, terms = low == high, np.empty(np.broadcast(x, *theta).shape)
        terms[..., seen] = log_density(family, low[seen], *theta)
        if family.defines("cumulative"):
            below, above = zip(
                *(self._tails(end[~seen], *theta) for end in (low, high)), strict=True
            )
            chance = np.where(below[0] < 0.5, below[1] - below[0], above[0] - above[1])
        else:
            x, weights = between(np.r_[low, high], family.support, family.discrete)
            masses = np.exp(log_density(family, x, *theta)) * weights
            beyond = masses[..., ::-1].cumsum(-1)[..., ::-1]
            first, last = (x.searchsorted(end[~seen], "right") for end in (low, high))
            chance = beyond[..., first] - beyond[..., last.clip(max=len(x) - 1)]
        terms[..., ~seen] = np.log(chance)
        return terms

    def _tails(self, x: Array, *theta: Array) -> tuple[Array, Array]:
        below, above = cdf(self.family, x, *theta), self.family.survival(x, *theta)
        far = (below > 0.5) & (x < self.family.support.high)  # where 1 − below loses digits
        return below, 1 - below if above is None else np.where(far, above, 1 - below)

    def fisher(self, *theta: Array) -> NoReturn:
        raise ParameterError(
            "The expected information of censored data depends on how they came to be censored. "
            "Use the observed information."
        )

    def __repr__(self) -> str:
        return repr(self.family)
