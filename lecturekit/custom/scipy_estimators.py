"""The MLEs of the SciPy families that need no search, under SciPy's names."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ..models.gamma import Gamma
from ..models.laplace import Laplace
from ..models.logistic import Logistic
from ..models.normal import Normal
from ..numerics import Array, Point, Sample, root

BUILT_IN = {"laplace": Laplace(), "logistic": Logistic()}
# SciPy's own `fit` is exact for these, once the parameters beside each are fixed.
EXACT = {
    **dict.fromkeys(["expon", "uniform", "halfnorm", "rayleigh", "gumbel_r", "gumbel_l"], ()),
    **dict.fromkeys(["halflogistic", "halfcauchy", "vonmises"], ()),
    **dict.fromkeys(["pareto", "powerlaw", "truncpareto", "invgauss"], ("loc",)),
    "beta": ("loc", "scale"),
}


def known_estimate(family: Any, sample: Sample, held: Mapping[str, Array]) -> Point | None:
    """Return every parameter's MLE for each row, or None if it must be searched for."""
    name, loc, scale = family.name, held.get("loc"), held.get("scale")
    if name in BUILT_IN:
        return BUILT_IN[name].estimate(sample, loc, scale)
    if name == "norm":
        return _normal(sample, loc, scale)
    if name in ("gamma", "lognorm", "weibull_min") and loc is not None:
        above, shape = Sample(sample.x - loc[..., None], sample.counts), held.get(family.shapes)
        if name == "gamma":
            shape, scale = Gamma().estimate(Gamma().sufficient(above), shape, scale)
            return shape, loc, scale
        logs, centre = (
            Sample(np.log(above.x), above.counts),
            None if scale is None else np.log(scale),
        )
        if name == "lognorm" or scale is None:
            centre, shape = (_normal if name == "lognorm" else _weibull)(logs, centre, shape)
            return shape, loc, np.exp(centre)
    plain = np.max(sample.n) <= 10**6 and not any(map(np.ndim, held.values()))
    if plain and name in EXACT and {*EXACT[name]} <= held.keys() <= {"loc", "scale"}:
        return scipy_fit(family, sample, held)
    return None


def scipy_fit(family: Any, sample: Sample, held: Mapping[str, Any]) -> Point:
    """Return SciPy's own estimate for each row, or NaN."""
    fixed, rows = {f"f{name}": float(value) for name, value in held.items()}, sample.x
    if sample.counts is not None:
        rows = map(np.repeat, rows, np.broadcast_to(sample.counts, rows.shape).astype(int))
    found = np.full((family.numargs + 2, len(sample.x)), np.nan)
    with warnings.catch_warnings(action="ignore"):
        for i, x in enumerate(rows):
            with suppress(ArithmeticError, RuntimeError, ValueError):
                found[:, i] = family.fit(x, **fixed)
    return tuple(found)


def _normal(sample: Sample, mean: Any, sd: Any) -> Point:
    mean, variance = Normal().estimate(Normal().sufficient(sample), mean)
    return mean, np.sqrt(np.where(variance > 0, variance, np.nan)) if sd is None else sd


def _weibull(logs: Sample, centre: Any, c: Any) -> Point:
    """Return (ln scale, c). At the best scale for c, the score for c is zero at a single root."""
    largest = logs.ends()[1]
    below = Sample(logs.x - largest[:, None], logs.counts)
    if c is None:
        mean, variance = below.moments()
        start = np.pi / np.sqrt(6 * variance)

        def score(u: Array, rows: Any) -> Array:
            part, shape = below.take(rows), start[rows] * np.exp(u)
            weights = np.exp(shape[:, None] * part.x)
            return -np.log(shape * (part.sum(weights * part.x) / part.sum(weights) - mean[rows]))

        c = start * np.exp(root(score, 0 * start, scale=0.6))
    return largest + np.log(below.mean(np.exp(c[..., None] * below.x))) / c, c
