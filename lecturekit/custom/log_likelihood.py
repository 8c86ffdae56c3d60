"""A model from any log-likelihood: covariates, grouped data, mixtures or dependence."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from itertools import islice
from typing import Any, NoReturn, Self

import numpy as np

from ..errors import DataError, ParameterError
from ..models.model import Model
from ..numerics import Array, Point, quiet
from .data_sets import Batch, DataSets, changed, read_data
from .formula import FormulaModel


def from_log_likelihood(
    function: Callable[..., Any],
    /,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    sampler: Callable[..., Any] | None = None,
    **fixed: float,
) -> Model:
    """Return the model whose log-likelihood is `function(data, first_parameter, second, ...)`.

    Parameters
    ----------
    function : callable
        It returns a term for each observation, or their total. `data` is a NumPy array, or for a
        table, a mapping from each column's name to one. Any defaults are where the search starts.
    bounds : mapping from name to (low, high), optional
        By default a parameter ranges over wherever the function is finite.
    sampler : callable, optional
        `sampler(rng, n, **θ)` returns data, for whatever must draw them.
    **fixed
        Parameters to hold fixed.

    Examples
    --------
    >>> import lecturekit as lk
    >>> def accidents(data, rate):
    ...     return data["count"] * np.log(rate) - rate * data["years"]
    >>> lk.fit(from_log_likelihood(accidents), {"count": [3, 9], "years": [1, 2]}).estimate
    {'rate': 4}
    """
    return LogLikelihoodModel(function, bounds, sampler, fixed)


class Weights(np.ndarray):
    """Data for which 0 × ln 0 is 0, as y ln p + (1 − y) ln(1 − p) needs once p rounds to 1."""

    def __mul__(self, other: Any) -> Any:
        return super().__mul__(np.where((self == 0) & np.isinf(other), 0, other))

    __rmul__ = __mul__


class LogLikelihoodModel(FormulaModel):
    """The model that `from_log_likelihood` returns. It finds its ranges when it is given data."""

    iid = False
    axes = 0
    has_limits = False
    unbounded = (
        "it never falls as some parameter runs off. In a logistic or Poisson regression that is "
        "separation: the covariates predict some outcomes perfectly, so leave out or merge one. It "
        "also happens if parameters are collinear or unused, if the model can pile up on one "
        "value, or if the function overflows or returns minus the log-likelihood"
    )
    sampler: Callable[..., Any] | None
    terms = 1  # how many the function returns
    broadcasts = False  # whether it can take a column of values for each parameter

    def __init__(self, function: Any, bounds: Any, sampler: Any, fixed: dict[str, float]) -> None:
        super().__init__(function, bounds, fixed)
        vars(self)["sampler"] = sampler

    @quiet
    def given(self, data: Any) -> Self:
        sample, model = self.read(data).rows().take([0]), copy(self)
        data, variables = sample.x.item(), sample.variables()
        for base in self.candidates(variables):
            if np.isfinite(values := np.squeeze(self.attempt(data, *base))).all():
                break
        else:
            self.function(data, *next(self.candidates(variables)))  # shows any error of its own
            raise DataError(
                f"{self.name} is not finite for these data at any parameters tried. Check the "
                "data, or give a start as defaults, as in f(data, mu=10, sigma=2)."
            )
        if values.ndim > 1:
            raise ParameterError(
                f"{self.name} must return one term for each observation, or their total, not an "
                f"array of shape {values.shape}. If each row is an observation, add .sum(axis=1)."
            )
        vars(model).update(terms=values.size, broadcasts=False)
        others = np.array(base)[:, None, None] * [[1], [0.9], [1.03]]
        together, apart = self.attempt(data, *others), model.logpdf(data, *others)
        alike = np.shape(together) == apart.shape and np.allclose(together, apart, 1e-12, 0, True)
        vars(model)["broadcasts"] = alike
        tried = (self.attempt(data, *theta) for theta in islice(self.candidates(variables), 300))
        if not any(np.any(np.less(values, 0)) for values in tried):
            raise ParameterError(
                f"{self.name} is never negative. Return the logarithm of the likelihood, not the "
                "likelihood itself or minus its logarithm."
            )

        def terms(theta: Point) -> Array:
            # A second data set keeps a symmetry of these data from passing for the model's own.
            both = np.full((2, model.terms), np.nan)
            both[0] = model.logpdf(data, *theta)
            with suppress(LookupError):
                both[1] = model.logpdf(changed(data, lambda x: x + 1), *theta)
            return both

        model.settle(terms, base, max((abs(x).max() for x in variables), default=1))
        return model

    def read(self, data: Any) -> DataSets:
        x = np.empty((len(data), 1) if isinstance(data, Batch) else 1, dtype=object)
        for i, each in enumerate(data if isinstance(data, Batch) else [data]):
            x.flat[i] = read_data(each)
        return DataSets(x, extra=self.terms)

    def logpdf(self, data: Any, *theta: Array) -> Array:
        """Return a row of terms for each θ. The parameters come as columns."""
        values = self.attempt(data, *theta) if self.broadcasts else np.empty(0)
        if np.ndim(values) != 2:
            rows = (np.ravel(self.attempt(data, *point)) for point in np.column_stack(theta))
            values = np.array(np.broadcast_arrays(*rows), dtype=float)
        return values

    def attempt(self, data: Any, *theta: Any) -> Any:
        values = super().attempt(data, *theta)
        if np.isnan(values).any():
            return np.asarray(super().attempt(changed(data, lambda x: x.view(Weights)), *theta))
        return values

    def log_density(self, x: Any, theta: Any) -> Any:
        """Return the function's own terms."""
        return self.function(read_data(x), *self.checked(theta))

    def draw(self, rng: Any, shape: tuple, *theta: float) -> Any:
        if self.sampler is None:
            raise ParameterError(
                f"{self} cannot draw samples from a log-likelihood alone. Pass "
                "sampler=, a function sampler(rng, n, **θ) that returns data."
            )
        named = dict(zip(self.parameters, map(float, theta), strict=True))
        drawn = Batch(self.sampler(rng, shape[-1], **named) for _ in range(math.prod(shape[:-1])))
        return drawn if shape[:-1] else drawn[0]

    def fisher(self, *theta: Array) -> NoReturn:
        raise ParameterError(
            f"{self} has no expected information, since a log-likelihood does not say how the data "
            "are distributed. Use the observed information."
        )
