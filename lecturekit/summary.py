"""What a simulation shows about each estimator, and how far Monte Carlo noise could move it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .display import Table, Tabulated, rounded
from .models.loglik import bound
from .numerics import REAL, Array, Values, plain, quiet

MEASURES = {"bias": "bias", "variance": "variance", "mse": "MSE"}


@dataclass(frozen=True, eq=False)
class Performance:
    """One estimator's results: numbers, or arrays over the free parameters.

    Each `_error` is a Monte Carlo standard error. The exact values are None where unknown.
    """

    mean: Any
    bias: Any
    bias_error: Any
    variance: Any
    variance_error: Any
    mse: Any
    mse_error: Any
    failures: int
    exact_bias: Any = None
    exact_variance: Any = None
    exact_mse: Any = None


class Summary(Tabulated):
    """The result of `Simulation.summary`. `summary[name]` is an estimator's `Performance`."""

    @quiet
    def __init__(self, sim: Any, target: Any = None) -> None:
        self._sim, self._of_theta = sim, target is None
        truth = sim.theta if target is None else REAL.check("target", target)
        self._rows = Values((name, self._measure(name, truth)) for name in sim.names)

    def __getitem__(self, name: str) -> Performance:
        return self._rows[name]

    @cached_property
    @quiet
    def bound(self) -> Any:
        """The Cramér–Rao bound for unbiased estimators, or None where it does not apply."""
        model = self._sim.model
        if not (model.regular and self._of_theta):
            return None
        variance = bound(model, model.checked(self._sim.theta)) / model.size(self._sim.n)
        return model.squeezed(variance.diagonal())

    def _measure(self, name: str, truth: Any) -> Performance:
        sim, values = self._sim, self._sim[name]
        finite = np.isfinite(values)
        if not finite.all():
            values = values[finite.reshape(sim.reps, -1).all(1)]
        values = np.asfortranarray(values)  # sums run far quicker along a column stored whole
        if np.ndim(truth) and np.shape(truth) != values.shape[1:]:
            truth = np.nan  # nothing says which parameter this estimates
        count = np.float64(len(values))
        mean, bias_error = average(values)
        spread, spread_error = average((values - mean) ** 2)
        variance, variance_error = (plain(v * count / (count - 1)) for v in (spread, spread_error))
        exact: tuple = ()
        is_mle = sim.estimators[name] == "mle" and self._of_theta
        if is_mle and count and (moments := sim.model.exact_mle(sim.theta, sim.n)):
            bias = moments[0] - truth
            exact = bias, moments[1], bias**2 + moments[1]
        return Performance(
            mean,
            plain(mean - truth),
            bias_error,
            variance,
            variance_error,
            *average((values - truth) ** 2),
            sim.reps - len(values),
            *exact,
        )

    def table(self) -> Table:
        """Return a row for each estimator, above the exact results and the bound."""
        sim, rows, notes = self._sim, [], ["± gives one Monte Carlo standard error."]
        for name, result in self._rows.items():
            cells = [(getattr(result, k), getattr(result, f"{k}_error")) for k in MEASURES]
            rows += self._lines(name, [np.vectorize(with_error)(*cell) for cell in cells])
            if result.exact_bias is not None:
                rows += self._lines(
                    f"{name}, exact", [getattr(result, f"exact_{k}") for k in MEASURES]
                )
            if result.failures:
                notes.append(
                    f"{name} failed in {result.failures} of {sim.reps} replications, left out here."
                )
            elif np.isnan(result.bias).all():
                notes.append(f"For the bias of {name}, give its true value as summary(target=...).")
        if self.bound is not None:
            rows += self._lines("Cramér–Rao bound", [None, self.bound, None])
        truth = zip(sim.model.free, np.atleast_1d(sim.theta), strict=True)
        at = ", ".join(f"{name} = {rounded(value)}" for name, value in truth)
        title = f"{sim.model} at {at}: {sim.reps} samples of n = {sim.n}"
        return Table(title, ("", *MEASURES.values()), rows, notes)

    def _lines(self, name: str, cells: list) -> list[list]:
        """Return a row for each number that the estimator gives."""
        columns = np.broadcast_arrays(*map(np.atleast_1d, cells))
        size, free = len(columns[0]), self._sim.model.free
        labels = free if size == len(free) else range(size)
        names = [name] if size == 1 else [f"{name}: {label}" for label in labels]
        return [list(row) for row in zip(names, *(c.tolist() for c in columns), strict=True)]


def average(values: Array) -> tuple[Any, Any]:
    """Return the mean over replications, and its Monte Carlo standard error."""
    count = np.float64(len(values))
    mean = values.sum(0) / count
    return plain(mean), plain(np.sqrt(((values - mean) ** 2).sum(0) / (count - 1) / count))


def with_error(value: float, error: float, digits: int = 4) -> str:
    if np.isnan(value):
        return ""
    return rounded(value) if np.isnan(error) else f"{rounded(value, digits)} ± {rounded(error, 2)}"
