"""Fits of several models to the same data, side by side."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from .display import Table, Tabulated
from .errors import DataError, ParameterError
from .fitting import Fit
from .hypotheses import HypothesisTest
from .likelihood import Likelihood
from .numerics import quiet


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabulated):
    """The result of `compare`. `test` is None unless there are two fits, and they are nested."""

    fits: tuple[Fit, ...]
    test: HypothesisTest | None

    def table(self) -> Table:
        """Return a row for each fit, above the test."""
        best = min(fit.aic for fit in self.fits)
        rows = [
            (
                fit.model,
                len(fit.model.free),
                *(f"{v:.2f}" for v in (fit.loglik, fit.aic, fit.aic - best)),
            )
            for fit in self.fits
        ]
        notes = [self.test.sentence()] if self.test else []
        header = "model", "parameters", "log-likelihood", "AIC", "above the best"
        return Table(f"Models fitted to n = {self.fits[0].likelihood.n}", header, rows, notes)


@quiet
def compare(*fits: Fit) -> Comparison:
    """Return each fit's ℓ and AIC, with the likelihood-ratio test if one model is inside another.

    >>> import lecturekit as lk
    >>> miles = lk.datasets.load("rivers")["miles"]
    >>> compare(lk.fit(lk.Gamma(), miles), lk.fit(lk.Gamma(alpha=2), miles))
    Models fitted to n = 141
    model           parameters  log-likelihood      AIC  above the best
    Gamma()                  2        -1013.11  2030.22            0.00
    Gamma(alpha=2)           1        -1015.49  2032.99            2.76
    Likelihood-ratio test of alpha = 2: statistic 4.764, df = 1, p-value 0.02906.
    """
    if len(fits) < 2 or not all(isinstance(fit, Fit) for fit in fits):
        raise ParameterError("compare needs two or more results of lk.fit, as in compare(a, b).")
    first, *others = (fit.likelihood for fit in fits)
    if not all(_same_data(first, other) for other in others):
        raise DataError("These fits are to different data, so their likelihoods do not compare.")
    smaller, *_, larger = sorted(fits, key=lambda fit: len(fit.model.free))
    if len(fits) == 2 and (null := _null(larger, smaller)):
        return Comparison(
            fits, HypothesisTest.of("likelihood", null, 2 * (larger.loglik - smaller.loglik))
        )
    for model, estimate in ((fit.model, fit.estimate) for fit in fits if fit.model.iid):
        x = model.quantile(0.5, estimate)  # which refuses a formula that has lost a term in x
        if abs(np.log(model.density(x, estimate)) - model.log_density(x, estimate)) > 1e-9:
            raise ParameterError(f"{model} leaves out a constant, which its AIC needs.")
    if len({fit.model.discrete for fit in fits if fit.model.iid}) > 1:
        raise ParameterError("A probability and a density do not compare: one model is discrete.")
    return Comparison(fits, None)


def _same_data(first: Likelihood, second: Likelihood) -> bool:
    """Return whether two likelihoods have the same n, and agree in every column that they share."""
    means: list[dict] = []
    for sample in first.observations, second.observations:
        data = sample.x.item() if sample.x.dtype == object else sample.mean()
        columns = data.items() if isinstance(data, Mapping) else [("", data)]
        means.append({k: np.mean(v) for k, v in columns if v.dtype.kind in "iuf"})
    a, b = means if first.model.iid == second.model.iid else ({}, {})
    return first.n == second.n and all(np.isclose(a[k], b[k], 1e-11, 0, True) for k in {*a} & {*b})


def _null(larger: Fit, smaller: Fit) -> dict[str, float]:
    """Return values of some parameters that turn the larger model into the smaller, if any do.

    They must lie inside their ranges, and each must matter there, or the test is not χ².
    """
    big, small, names = larger.likelihood, smaller.likelihood, larger.model.free
    order = sorted(small.model.free, key=lambda k: names.index(k) if k in names else 0)
    points = [{k: smaller.estimate[k] * share for k in small.model.free} for share in (1, 0.93)]
    for held in combinations(names, len(names) - len(order)) if len(order) < len(names) else ():
        options = [{0, 1, small.model.fixed.get(k, 0)} - {*big.model.bounds(k)} for k in held]
        for null in (dict(zip(held, values, strict=True)) for values in product(*options)):
            rest = [k for k in names if k not in held]
            inside = [null | dict(zip(rest, map(p.get, order), strict=True)) for p in points]
            with suppress(ParameterError):
                heights = [big.log(theta) for theta in inside]
                matters = all(big.log(inside[0] | {k: null[k] + 1e-3}) != heights[0] for k in held)
                if matters and np.allclose(heights, [small.log(p) for p in points], 1e-9):
                    return null
    return {}
