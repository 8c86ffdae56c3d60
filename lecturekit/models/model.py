"""The methods that every model offers: checked arguments in, plain results out."""

from copy import copy
from typing import Any, Self

import numpy as np

from ..errors import DataError, ParameterError
from ..numerics import (
    PROBABILITY,
    Point,
    Range,
    Values,
    generator,
    one_of,
    plain,
    quiet,
    stack,
    whole,
)
from .censored import Censored
from .distribution import cdf, log_density, quantile
from .family import Family
from .loglik import LogLikelihood, fisher, has_fisher
from .maximum import mle

MOST_VALUES = 10**8  # in one array: 800 MB


class Model(Family):
    """A family of distributions. A keyword holds a parameter fixed; the rest are free.

    θ is a number, or an array of values, where one parameter is free. Where several are, it is a
    sequence in the order of `free`, or a mapping, and results gain trailing parameter axes.
    `samples` is one sample or a batch of them, whose leading axes broadcast against θ.

    To write a model of your own, subclass this one and define what `Family` describes.

    >>> import lecturekit as lk
    >>> model = lk.Normal(sigma2=4)
    >>> model.free, model.mle([1, 2, 6]), model.information(0.0, n=100)
    (('mu',), 3.0, 25.0)
    """

    def __init__(self, **fixed: float) -> None:
        ranges = Values((name, Range.of(name, ends)) for name, ends in self.ranges.items())
        for name in fixed:
            one_of(f"{self.name} parameter", name, ranges)
        vars(self).update(
            ranges=ranges,
            typical=self.typical or [space.typical for space in ranges.values()],
            parameters=tuple(ranges),
            free=tuple(name for name in ranges if name not in fixed),
            fixed=Values((k, r.check(k, fixed[k], True)) for k, r in ranges.items() if k in fixed),
        )
        if not isinstance(type(self).support, property):
            vars(self)["support"] = Range.of("the data", self.support)

    def fix(self, /, **values: float) -> Self:
        """Return the same model with more parameters held fixed."""
        model = copy(self)
        Model.__init__(model, **{**self.fixed, **values})
        return model

    def bounds(self, name: str) -> tuple[float, float]:
        """Return the ends of a parameter's range."""
        ranges = {**self.ranges, **self.derived}
        low, high, _ = ranges[one_of(f"{self.name} parameter", name, ranges)]
        return float(low), float(high)

    @property
    def example(self) -> Values:
        """A typical value of each free parameter."""
        return Values(zip(self.free, map(float, self.pick(self.typical)), strict=True))

    @property
    def smallest_n(self) -> int:
        """The least sample size that has an MLE."""
        return max(1, len(self.free))

    @property
    @quiet
    def regular(self) -> bool:
        """Whether the score has mean zero and variance Iₙ, so that the Cramér–Rao bound holds."""
        return has_fisher(self, self.checked(self.example))

    @quiet
    def log_density(self, x: Any, theta: Any) -> Any:
        """Return ln f(x; θ) for each observation: −∞ outside the support."""
        if not self.iid:
            return plain(self.read(x).terms(self.logpdf, *self.checked(theta)))
        return plain(
            log_density(self, np.asarray(x, float), *self.checked(theta), normalised=False)
        )

    @quiet
    def density(self, x: Any, theta: Any) -> Any:
        """Return the density, or the probability, of each observation."""
        if not self.iid:
            return plain(np.exp(self.log_density(x, theta)))
        return plain(np.exp(log_density(self, np.asarray(x, float), *self.checked(theta))))

    @quiet
    def cdf(self, x: Any, theta: Any) -> Any:
        """Return P(X ≤ x)."""
        require_iid(self, "distribution function")
        return plain(cdf(self, np.asarray(x, float), *self.checked(theta)))

    @quiet
    def quantile(self, p: Any, theta: Any) -> Any:
        """Return the least x with P(X ≤ x) ≥ p."""
        require_iid(self, "quantile function")
        return plain(quantile(self, PROBABILITY.check("p", p), *self.checked(theta)))

    @quiet
    def sample(self, theta: Any, n: int, rng: Any, reps: int | None = None) -> Any:
        """Return a sample of size n, or `reps` of them as rows. `rng` is a Generator or a seed.

        With one seed, a single sample of up to 10,000 moves smoothly with θ and extends with n.
        """
        point, rng = self.checked(theta, single=True), generator(rng)
        shape = (whole("n", n),) if reps is None else (whole("reps", reps), whole("n", n))
        whole("n × reps", int(n) * int(reps or 1), most=MOST_VALUES)
        inverts = reps is None and n <= 10_000 and self.defines("inverse_cumulative")
        drawn = None if inverts and self.inverts else self.draw(rng, shape, *point)
        return quantile(self, rng.random(shape), *point) if drawn is None else drawn

    @quiet
    def loglik(self, samples: Any, theta: Any) -> Any:
        """Return the log-likelihood ℓ(θ) of each sample."""
        constant = self.constant(self.read(samples)) if self.defines("constant") else 0
        return plain(self.reduced(samples)(self.checked(theta)) + constant)

    @quiet
    def score(self, samples: Any, theta: Any) -> Any:
        """Return the score s(θ) of each sample."""
        return self.squeezed(self.reduced(samples).score(self.checked(theta)))

    @quiet
    def observed_information(self, samples: Any, theta: Any) -> Any:
        """Return the observed information Jₙ(θ) of each sample."""
        return self.squeezed(self.reduced(samples).information(self.checked(theta)), 2)

    @quiet
    def information(self, theta: Any, n: int = 1) -> Any:
        """Return the expected information Iₙ(θ)."""
        information = fisher(self, self.checked(theta))
        if np.isnan(information).all():
            raise ParameterError(
                f"{self} has no Fisher information at {theta}: its score does not have mean zero, "
                "as when the support depends on a free parameter."
            )
        return self.squeezed(self.size(whole("n", n)) * information, 2)

    @quiet
    def mle(self, samples: Any) -> Any:
        """Return the MLE of each sample. In a batch, a sample that has none gives NaN."""
        loglik = require_model(self).reduced(samples)
        shape = loglik.sample.x.shape[:-1]
        estimates = mle(loglik.rows(), single=not shape)[0]
        return self.squeezed(self.pick(estimates).reshape(*shape, -1))

    @quiet
    def moment_estimate(self, samples: Any) -> Any:
        """Return the θ that matches each sample's moments. In a batch, a failure gives NaN."""
        if (theta := self.match_moments(sample := self.read(samples), **self.fixed)) is None:
            raise ParameterError(f"{self} has no moment estimator.")
        estimates = np.where(
            np.expand_dims(self.inside(theta), -1), self.pick(stack(theta)), np.nan
        )
        if sample.x.ndim == 1 and np.isnan(estimates).any():
            raise DataError(f"No parameters of {self} match the moments of these data.")
        return self.squeezed(estimates)

    @quiet
    def exact_mle(self, theta: Any, n: int) -> tuple[Any, Any] | None:
        """Return the MLE's exact mean and variance, or None where they have no closed form."""
        point = self.checked(theta)
        if (exact := self.exact_moments(whole("n", n), *point)) is None:
            return None
        mean, variance = (self.squeezed(self.pick(stack([*part, *point]))) for part in exact)
        return mean, variance

    def checked(self, theta: Any, single: bool = False) -> Point:
        """Return every parameter's value or values, from θ in any of its forms."""
        if hasattr(theta, "keys") and all(isinstance(key, str) for key in theta.keys()):  # noqa: SIM118
            names = [k for k in dict(theta) if k not in self.derived]
            given = {one_of(f"free parameter of {self}", k, self.free): theta[k] for k in names}
        else:
            entries = list(theta) if len(self.free) != 1 and np.iterable(theta) else [theta]
            given = dict(zip(self.free, entries, strict=False))
            given = given if len(entries) == len(self.free) else {}
        if len(given) != len(self.free):
            raise ParameterError(f"{self} needs values for {', '.join(self.free)}, not {theta!r}.")
        point = tuple(r.check(k, (self.fixed | given)[k]) for k, r in self.ranges.items())
        if single and any(value.size != 1 for value in point):
            raise ParameterError(
                f"Give one value for each of {', '.join(self.free)}, not {theta!r}."
            )
        return tuple(value.reshape(())[()] for value in point) if single else point

    def given(self, data: Any) -> Family:
        return Censored(self) if type(data).__name__ == "CensoredData" else self

    def reduced(self, samples: Any) -> LogLikelihood:
        """Return ℓ for one sample or a batch, through its sufficient statistic."""
        family = self.given(samples)
        return LogLikelihood(family, family.sufficient(family.read(samples)))

    def squeezed(self, values: Any, axes: int = 1) -> Any:
        """Return a vector or a matrix, without its axes where one parameter is free."""
        return plain(values[(..., *[0] * axes)]) if len(self.free) == 1 else values

    @property
    def name(self) -> str:
        """What the family is called."""
        return type(self).__name__

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{k}={v:g}' for k, v in self.fixed.items())})"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.name, *self.fixed.items()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A model cannot be changed: use fix({name}=...) to make another.")


def require_model(model: Any, free: bool = True) -> Model:
    """Return the argument, if it is a model with something to estimate."""
    if not isinstance(model, Model):
        raise ParameterError(
            f"Expected a model, such as lk.Normal() with its brackets or lk.from_scipy(...), "
            f"not {getattr(model, '__name__', type(model).__name__)}."
        )
    if free and not model.free:
        raise ParameterError(f"{model} has no free parameter to estimate.")
    return model


def require_iid(model: Model, what: str) -> None:
    """Refuse a model that has no single distribution for an observation."""
    if not model.iid:
        raise ParameterError(f"{model} has no {what}: its data are not IID numbers.")
