"""Maximum likelihood fits, with their standard errors, intervals, tests and cautions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import inference
from .derived import Derived
from .display import Table, Tabulated
from .errors import DataError, ParameterError
from .likelihood import Likelihood
from .models.base import Model
from .models.sample import BLOCK, Sample
from .models.space import Array, Values, generator, quiet, whole
from .models.uniform import MovingSupport


def fit(model: Model, data: Any, counts: Any = None) -> "Fit":
    """Fit a model by maximum likelihood. Data with no maximum raise NoMaximumError.

    Parameters
    ----------
    model : Model
    data : list, array or pandas object
    counts : optional
        How many times each value of the data occurred.

    Examples
    --------
    >>> import lecturekit as lk
    >>> fit(lk.Bernoulli(), [1, 0], counts=[56, 44])
    Bernoulli() fitted to n = 100, log-likelihood -68.59
           estimate  standard error      95% interval
    theta      0.56         0.04964  (0.4621, 0.6549)
    """
    likelihood = Likelihood(model, data, counts)
    model, top = likelihood.model, likelihood._top
    with np.errstate(all="ignore"):
        estimate = [
            (name, model._quantity(name, top).item()) for name in (*model.free, *model._derived)
        ]
    return Fit(model, likelihood, Values(estimate))


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Tabulated):
    """The result of `fit`. `estimate` and `se` map each parameter's name to a number."""

    model: Model
    likelihood: Likelihood
    estimate: Values

    @property
    def loglik(self) -> float:
        """The log-likelihood at the maximum."""
        return self.likelihood._height + self.likelihood._constant

    @cached_property
    @quiet
    def covariance(self) -> Any:
        """The inverse of the information at the maximum: a number if one parameter is free."""
        self._covariance.flags.writeable = False
        return self.model._matrix(self._covariance)

    @cached_property
    @quiet
    def se(self) -> Values:
        """The standard errors, from the observed information (for Laplace, the expected)."""
        return Values((k, np.sqrt(self._maximum.variance(k)).item()) for k in self.estimate)

    @cached_property
    @quiet
    def cautions(self) -> tuple[str, ...]:
        """Sentences on how the usual theory fails here; empty when it applies."""
        model, L = self.model, self.likelihood
        on_edge = [
            f"The maximum is on the boundary, at {name} = {value:g}, so the standard error and "
            "the Wald interval mean nothing, and χ² cut-offs are only a rough guide."
            for name, value in self.estimate.items()
            if np.isfinite(value) and value in model.bounds(name)
        ]
        extreme = [
            f"The square of {name} is beyond the range of floating-point numbers, so standard "
            "errors may be wrong. Change the data's units."
            for name, value in self.estimate.items()
            if model.bounds(name)[0] == 0 and value and not 1e-150 < value < 1e150
        ]
        return (*on_edge, *extreme, *self._rival_peaks(), *model._cautions(L._sample, L._top))

    @quiet
    def interval(
        self, name: str | None = None, level: float = 0.95, method: str = "likelihood"
    ) -> tuple[float, float]:
        """Return a confidence interval (low, high) for a parameter.

        `method` is "likelihood" (the profile likelihood), "wald" or "score". The default is exact
        for the Uniforms, and every method uses the respecified model for Neyman–Scott.
        """
        low, high = self._basis.limits(name, level, method)[0].tolist()
        return low, high

    @quiet
    def test(self, method: str = "likelihood", **null: float) -> inference.Verdict:
        """Test that the named parameters take the given values, as in `test(theta=0.5)`."""
        return inference.verdict(self._basis, method, null)

    def derived(
        self, function: Callable[..., float], name: str | None = None, level: float = 0.95
    ) -> Derived:
        """Return the MLE of a function of the parameters, with its standard error and interval.

        The function takes parameters by name, or all the free ones in order.
        """
        return Derived.of(self, function, name, level)

    @quiet
    def sandwich_se(self) -> Values:
        """Return standard errors from J⁻¹ (Σ sᵢsᵢ′) J⁻¹, which hold under a wrong model too."""
        model, sample = self.model, self.likelihood._sample.reshaped(lambda part: part[0])
        if isinstance(model, MovingSupport):
            raise ParameterError(
                f"{model} has no sandwich errors: its score is not zero at the MLE."
            )
        influence = model._scores(sample, self.likelihood._top) @ self._covariance
        return self._by_name(np.sqrt(sample.sum(influence.reshape(-1, len(model.free)).T ** 2)))

    @quiet
    def bootstrap_se(self, reps: int = 2000, seed: Any = 0) -> Values:
        """Return the standard deviation of the MLE over resamples of the observations."""
        model, sample, n = self.model, self.likelihood._sample, self.likelihood.n
        reps, rng = whole("reps", reps, least=2, most=10**7), generator(seed)
        size = sample.x.shape[-1]
        chances = (np.ones(size) if sample.counts is None else sample.counts.ravel()) / n
        parts, rows = [], max(1, BLOCK // size)
        for done in range(0, reps, rows):
            counts = rng.multinomial(n, chances, min(rows, reps - done)).astype(float)
            resamples = Sample(np.broadcast_to(sample.x, counts.shape), counts, sample.extra)
            parts.append(
                model._free_part(model._maximise(model._reduce(resamples), self.likelihood._top))
            )
        estimates = np.concatenate(parts)
        failed = np.isnan(estimates).any(-1)
        if failed.mean() > 0.01:
            raise DataError(
                f"{failed.sum()} of {reps} resamples have no MLE, too many to leave out: "
                "the data have too few distinct values for the bootstrap."
            )
        return self._by_name(estimates[~failed].std(0, ddof=1))

    def table(self) -> Table:
        """Return each estimate with its standard error and interval, above any cautions."""
        title = f"{self.model} fitted to n = {self.likelihood.n}, log-likelihood {self.loglik:.2f}"
        rows = [(k, value, self.se[k], self.interval(k)) for k, value in self.estimate.items()]
        return Table(title, ("", "estimate", "standard error", "95% interval"), rows, self.cautions)

    @cached_property
    @quiet
    def _covariance(self) -> Array:
        return self._maximum.covariance[0]

    @cached_property
    def _maximum(self) -> inference.Maximum:
        return inference.Maximum(self.model, self.likelihood._reduced, self.likelihood._top)

    @cached_property
    def _basis(self) -> inference.Maximum:
        """The maximum on which intervals and tests rest."""
        if type(self.model)._respecify is Model._respecify:
            return self._maximum
        reduced = self.model._respecify(self.likelihood._sample)
        return inference.Maximum(self.model, reduced, self.model._top(reduced))

    def _rival_peaks(self) -> list[str]:
        def spread(depth: float) -> Any:
            peaks = self.model._outer_peaks(self.likelihood._reduced, self.likelihood._top, depth)
            return peaks is not None and peaks[0, 0] < peaks[0, 1] and tuple(peaks[0])

        rivals = spread(inference.critical(0.95) ** 2 / 2)
        if not rivals:
            return []
        ties = spread(1e-9)
        low, high = ties or rivals
        return [
            f"The likelihood has several maxima, {'' if ties else 'almost '}equally high, from "
            f"{low:.6g} to {high:.6g}. The standard error describes only one of them. The "
            "likelihood interval spans them all, with any dips between."
        ]

    def _by_name(self, values: Array) -> Values:
        return Values(zip(self.model.free, values.tolist(), strict=True))
