"""Maximum likelihood fits, with their standard errors, intervals, tests and cautions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .cautions import cautions
from .confidence import interval
from .derived import Derived
from .display import Table, Tabulated
from .errors import DataError, ParameterError
from .estimates import Maximum
from .hypotheses import HypothesisTest, hypothesis_test
from .likelihood import Likelihood
from .models.loglik import LogLikelihood
from .models.maximum import mle
from .models.model import Model
from .numerics import BLOCK, Array, Values, frozen, generator, quiet, whole


@quiet
def fit(model: Model, data: Any, counts: Any = None) -> "Fit":
    """Fit a model by maximum likelihood. Data with no maximum raise NoMaximumError.

    Parameters
    ----------
    model : Model
    data : list, array, pandas object or scipy.stats.CensoredData
    counts : optional
        How many times each value of the data occurred.

    Examples
    --------
    >>> import lecturekit as lk
    >>> fit(lk.Bernoulli(), [1, 0], counts=[56, 44])
    Bernoulli() fitted to n = 100, log-likelihood -68.59
           estimate  standard error  95% likelihood interval
    theta      0.56         0.04964         (0.4621, 0.6549)
    """
    L = Likelihood(model, data, counts)
    theta_hat = L.maximum.theta
    names = (*model.free, *model.derived)
    estimate = Values((name, model.quantity(name, theta_hat).item()) for name in names)
    return Fit(L.model, L, estimate)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Tabulated):
    """The result of `fit`. `estimate` and `se` map each parameter's name to a number."""

    model: Model
    likelihood: Likelihood
    estimate: Values

    @cached_property
    def loglik(self) -> float:
        """The log-likelihood at the maximum."""
        return self.likelihood.log(self.likelihood.mle)

    @property
    def aic(self) -> float:
        """Akaike's criterion, 2k − 2ℓ(θ̂) for k free parameters. The lower, the better."""
        return 2 * len(self.model.free) - 2 * self.loglik

    @cached_property
    @quiet
    def covariance(self) -> Any:
        """The inverse of the information at the maximum: a number if one parameter is free."""
        return self.model.squeezed(frozen(self.likelihood.maximum.covariance[0]), 2)

    @cached_property
    @quiet
    def se(self) -> Values:
        """The standard errors, from the observed information (for Laplace, the expected)."""
        maximum = self.likelihood.maximum
        return Values((name, np.sqrt(maximum.variance(name)).item()) for name in self.estimate)

    @cached_property
    def cautions(self) -> tuple[str, ...]:
        """Sentences on how the usual theory fails here; empty when it applies."""
        return cautions(self.likelihood)

    @quiet
    def interval(
        self, name: str | None = None, level: float = 0.95, method: str = "likelihood"
    ) -> tuple[float, float]:
        """Return a confidence interval (low, high) for a parameter.

        `method` is "likelihood" (the profile likelihood), "wald" or "score". The default is exact
        for the Uniforms, and every method uses the respecified model for Neyman–Scott.
        """
        low, high = interval(self._basis, name, level, method)[0].tolist()
        return low, high

    @quiet
    def test(self, method: str = "likelihood", **null: float) -> HypothesisTest:
        """Test that the named parameters take the given values, as in `test(theta=0.5)`."""
        return hypothesis_test(self._basis, method, null)

    def derived(
        self, function: Callable[..., float], name: str | None = None, level: float = 0.95
    ) -> Derived:
        """Return the MLE of a function of the parameters, with its standard error and interval.

        The function takes parameters by name, or all the free ones in order.
        """
        name = name or getattr(function, "__name__", "g").replace("<lambda>", "g")
        return Derived(function, name, level, self.likelihood.maximum, self._basis)

    @quiet
    def sandwich_se(self) -> Values:
        """Return standard errors from J⁻¹ (Σ sᵢsᵢ′) J⁻¹, which hold under a wrong model too."""
        maximum, (terms, counts) = self.likelihood.maximum, self._terms()
        if self.model.defines("exact_interval") or np.isnan(maximum.covariance).any():
            raise ParameterError(
                f"{self.model} has no sandwich errors: its score is not zero at the MLE."
            )
        influence = terms.rows().scores(maximum.theta)[0] @ maximum.covariance[0]
        return self._by_name(np.sqrt(counts @ influence**2))

    @quiet
    def bootstrap_se(self, reps: int = 2000, seed: Any = 0) -> Values:
        """Return the standard deviation of the MLE over resamples of the observations."""
        reps, rng = whole("reps", reps, least=2, most=10**7), generator(seed)
        (terms, counts), n = self._terms(), self.likelihood.n
        family, x, parts, rows = terms.family, terms.sample.x, [], max(1, BLOCK // len(counts))
        for done in range(0, reps, rows):
            drawn = rng.multinomial(n, counts / n, min(rows, reps - done)).astype(float)
            resamples = replace(
                terms.sample, x=np.broadcast_to(x, (len(drawn), len(x))), counts=drawn
            )
            loglik = LogLikelihood(family, family.sufficient(resamples))
            parts.append(family.pick(mle(loglik, self.likelihood.maximum.theta)[0]))
        estimates = np.concatenate(parts)
        failed = np.isnan(estimates).any(-1)
        if failed.mean() > 0.01:
            raise DataError(
                f"{failed.sum()} of {reps} resamples have no MLE, too many to leave out: "
                "the data have too few distinct values for the bootstrap."
            )
        return self._by_name(estimates[~failed].std(0, ddof=1))

    @quiet
    def table(self) -> Table:
        """Return each estimate with its standard error and interval, above any cautions."""
        n, exact, rows = self.likelihood.n, self.model.defines("exact_interval"), []
        for name, value in self.estimate.items():
            ends = "none" if self._basis.at_edge(name)[0] else self.interval(name)
            rows.append((name, value, "none" if np.isnan(self.se[name]) else self.se[name], ends))
        title = f"{self.model} fitted to n = {n}, log-likelihood {self.loglik:.2f}"
        header = (
            "",
            "estimate",
            "standard error",
            f"95% {'exact' if exact else 'likelihood'} interval",
        )
        small = [f"At n = {n} the level of 95% is approximate."] if n < 30 and not exact else []
        return Table(title, header, rows, [*self.cautions, *small])

    @cached_property
    @quiet
    def _basis(self) -> Maximum:
        """The maximum on which intervals and tests rest."""
        if (sample := self.model.respecify(self.likelihood.observations)) is None:
            return self.likelihood.maximum
        loglik = LogLikelihood(self.model, sample.rows())
        return Maximum(loglik, mle(loglik, single=True))

    def _terms(self) -> tuple[LogLikelihood, Array]:
        """Return ℓ with a term for each observation, and how often each term counts."""
        sample = self.likelihood.observations
        terms = sample.terms(
            self.likelihood.kernel.family.logpdf, *self.model.checked(self.estimate)
        )
        counts = np.ones(terms.size) if sample.counts is None else sample.counts
        if counts.sum() < self.likelihood.n:
            raise ParameterError(f"This needs a term for each observation: {self.model} sums them.")
        return replace(self.likelihood.kernel, sample=sample), counts

    def _by_name(self, values: Array) -> Values:
        return Values(zip(self.model.free, values.tolist(), strict=True))
