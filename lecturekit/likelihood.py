"""The likelihood function of one data set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .display import Table, Tabulated
from .errors import DataError, ParameterError
from .estimates import Maximum, quantity
from .models.loglik import LogLikelihood, fisher
from .models.maximum import maximise, mle
from .models.model import Model, require_model
from .numerics import Array, Sample, frequencies, frozen, numbers, plain, quiet


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Likelihood(Tabulated):
    """The likelihood L(θ) of a model for the data, computed through its logarithm.

    It takes the same arguments as `fit`.

    >>> import lecturekit as lk
    >>> L = Likelihood(lk.Bernoulli(), [1, 0], counts=[56, 44])
    >>> L.mle, round(L.scaled(0.45), 4), round(L.ratio(0.62, 0.45), 3)
    (0.56, 0.0882, 5.352)
    """

    model: Model
    data: Any
    counts: Array | None
    n: int
    observations: Sample
    kernel: LogLikelihood  # ℓ less a constant

    @quiet
    def __init__(self, model: Model, data: Any, counts: Any = None) -> None:
        family = require_model(model).given(data)
        if family.axes:
            data = numbers(data)
            data = frozen(data[:, 0] if family.axes == 1 and data.shape[1:] == (1,) else data)
            if data.ndim > family.axes:
                form = "one column of values" if family.axes == 1 else "one table"
                raise DataError(f"{model} needs {form}, not data of shape {data.shape}.")
        if counts is not None:
            counts = frozen(frequencies(counts))
            shape: tuple = np.shape(data) if family.iid else (getattr(family, "terms", None),)
            if None in shape:
                raise DataError(f"{model} takes no counts: these data are not IID numbers.")
            if counts.shape != shape:
                raise DataError(
                    f"There are {np.prod(shape)} values but counts has shape {counts.shape}."
                )
        if counts is not None and family.iid:
            family.read(np.where(counts > 0, data, data[counts > 0][0]))  # errors give positions
            data, counts = frozen(data[counts > 0]), frozen(counts[counts > 0])
        sample = family.read(data) if counts is None else replace(family.read(data), counts=counts)
        vars(self).update(
            model=family if isinstance(family, Model) else model,
            data=data,
            counts=counts,
            n=int(sample.n),
            observations=sample,
            kernel=LogLikelihood(family, family.sufficient(sample)),
        )

    @property
    def mle(self) -> Any:
        """The maximum likelihood estimate. Data that have none raise NoMaximumError."""
        return self.model.squeezed(self.model.pick(self.maximum.peaks[0, 0]))

    @quiet
    def log(self, theta: Any) -> Any:
        """Return the log-likelihood ℓ(θ), with every constant of the density."""
        return plain(self._log(self.model.checked(theta)) + self._constant)

    def scaled(self, theta: Any) -> Any:
        """Return L(θ) / L(θ̂), which is 1 at the maximum."""
        return self.ratio(theta, self.mle)

    @quiet
    def ratio(self, theta: Any, other: Any) -> Any:
        """Return L(θ) / L(other): how many times more probable θ makes the data."""
        point, base = self.model.checked(theta), self.model.checked(other)
        ratio = np.exp(-self.kernel.log_ratio(base, point, self._log(base)))
        if np.ndim(ratio) == 0 and np.isnan(ratio):
            raise ParameterError(
                f"The data are impossible at both {theta} and {other}, so the ratio is 0 / 0."
            )
        return plain(ratio)

    @quiet
    def score(self, theta: Any) -> Any:
        """Return the score s(θ), the slope of ℓ."""
        return self.model.squeezed(self.kernel.score(self.model.checked(theta)))

    @quiet
    def observed_information(self, theta: Any) -> Any:
        """Return Jₙ(θ), minus the second derivative of ℓ."""
        return self.model.squeezed(self.kernel.information(self.model.checked(theta)), 2)

    @quiet
    def expected_information(self, theta: Any) -> Any:
        """Return Iₙ(θ), the mean of Jₙ(θ) over samples of this size drawn at θ."""
        if self.kernel.family is not self.model:
            fisher(self.kernel.family, ())  # which refuses censored data
        return self.model.information(theta, self.n)

    @quiet
    def profile(self, name: str, values: Any) -> Any:
        """Return ℓ at each value of one parameter, maximised over the others."""
        name, space = quantity(self.model, name)
        values, loglik = space.check(name, values), self.kernel.rows()
        if not values.size:
            raise ParameterError(f"Give at least one value of {name}.")
        # A family with formulas has a profile even where it has no maximum.
        held, direct = {name: values.ravel()}, loglik.family.defines("curvature")
        theta = maximise(loglik, **held) if direct else self.maximum.holding(**held)
        heights = loglik(theta) + self._constant
        return plain(np.fmax(heights, -np.inf).reshape(values.shape))

    @cached_property
    @quiet
    def maximum(self) -> Maximum:
        """The maximum, with what its standard errors and intervals have in common."""
        return Maximum(self.kernel.rows(), mle(self.kernel.rows(), single=True))

    def table(self) -> Table:
        """Return the model and the sample size."""
        rows = [(str(self.model), ", ".join(self.model.free), self.n)]
        return Table("Likelihood", ("model", "function of", "n"), rows)

    def _log(self, theta: tuple) -> Array:
        return np.fmax(self.kernel(theta), -np.inf)

    @cached_property
    def _constant(self) -> float:
        return float(self.kernel.family.constant(self.observations) or 0)
