"""The interface that every model shares: checked arguments in, plain results out."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import numpy as np

from ..errors import DataError, NoMaximumError, ParameterError
from .family import Family
from .sample import Sample, numbers
from .space import PROBABILITY, Array, Point, Values, generator, one_of, plain, quiet, stack, whole

MOST_VALUES = 10**8  # in one array: 800 MB


class Model(Family):
    """A family of distributions. A keyword holds a parameter fixed; the rest are free.

    θ is a number, or an array of values, where one parameter is free. Where several are, it is a
    sequence in the order of `free`, or a mapping, and results gain trailing parameter axes.
    `samples` is one sample or a batch of them, whose leading axes broadcast against θ.

    >>> import lecturekit as lk
    >>> model = lk.Normal(sigma2=4)
    >>> model.free, model.mle([1, 2, 6]), model.information(0.0, n=100)
    (('mu',), 3.0, 25.0)
    """

    def __init__(self, **fixed: float) -> None:
        for name in fixed:
            one_of(f"{self._name} parameter", name, self._space)
        vars(self).update(
            parameters=tuple(self._space),
            free=tuple(name for name in self._space if name not in fixed),
            fixed=Values(
                (k, s.check_one(k, fixed[k])) for k, s in self._space.items() if k in fixed
            ),
        )

    def fix(self, /, **values: float) -> Self:
        """Return the same model with more parameters held fixed."""
        model = copy(self)
        Model.__init__(model, **{**self.fixed, **values})
        return model

    def bounds(self, name: str) -> tuple[float, float]:
        """Return the ends of a parameter's range."""
        spaces = self._space | self._derived
        space = spaces[one_of(f"{self._name} parameter", name, spaces)]
        return float(space.low), float(space.high)

    @property
    def example(self) -> Values:
        """A typical value of each free parameter."""
        typical = dict(zip(self.parameters, self._example, strict=True))
        return Values((name, float(typical[name])) for name in self.free)

    @property
    def smallest_n(self) -> int:
        """The least sample size that has an MLE."""
        return max(1, len(self.free))

    @quiet
    def log_density(self, x: Any, theta: Any) -> Any:
        """Return ln f(x; θ) for each observation: −∞ outside the support."""
        return plain(self._extended(np.asarray(x, dtype=float), *self._point(theta)))

    @quiet
    def density(self, x: Any, theta: Any) -> Any:
        """Return the density, or the probability, of each observation."""
        return plain(np.exp(self.log_density(x, theta)))

    @quiet
    def cdf(self, x: Any, theta: Any) -> Any:
        """Return P(X ≤ x)."""
        self._require_iid("distribution function")
        x, low, high = np.asarray(x, dtype=float), self._support.low, self._support.high
        within = self._cdf(np.floor(x) if self.discrete else x, *self._point(theta))
        return plain(np.where(x < low, 0, np.where(x >= high, 1, within)))

    @quiet
    def quantile(self, p: Any, theta: Any) -> Any:
        """Return the least x with P(X ≤ x) ≥ p."""
        self._require_iid("quantile function")
        return plain(self._quantile(PROBABILITY.check("p", p), *self._point(theta)))

    @quiet
    def sample(self, theta: Any, n: int, rng: Any, reps: int | None = None) -> Array:
        """Return a sample of size n, or `reps` of them as rows. `rng` is a Generator or a seed.

        With one seed, a single sample of up to 10,000 moves smoothly with θ and extends with n.
        """
        point, rng = self._one_point(theta), generator(rng)
        shape = (whole("n", n),) if reps is None else (whole("reps", reps), whole("n", n))
        whole("n × reps", n * (reps or 1), most=MOST_VALUES)
        if reps is None and n <= 10_000 and self._axes == 1 and self._inverts:
            return self._quantile(rng.random(shape), *point)
        return self._draw(rng, shape, *point)

    @quiet
    def loglik(self, samples: Any, theta: Any) -> Any:
        """Return the log-likelihood ℓ(θ) of each sample."""
        sample = self._read(samples)
        reduced = self._reduce(sample)
        return plain(self._loglik(reduced, self._point(theta)) + self._constant(sample, reduced))

    @quiet
    def score(self, samples: Any, theta: Any) -> Any:
        """Return the score s(θ) of each sample."""
        return self._vector(self._gradient(self._reduce(self._read(samples)), self._point(theta)))

    @quiet
    def observed_information(self, samples: Any, theta: Any) -> Any:
        """Return the observed information Jₙ(θ) of each sample."""
        reduced = self._reduce(self._read(samples))
        return self._matrix(self._derivatives(reduced, self._point(theta))[1])

    @quiet
    def information(self, theta: Any, n: int = 1) -> Any:
        """Return the expected information Iₙ(θ)."""
        return self._matrix(self._size(whole("n", n)) * self._expected(self._point(theta)))

    @quiet
    def mle(self, samples: Any) -> Any:
        """Return the MLE of each sample. In a batch, a sample that has none gives NaN."""
        sample, shape = self._read_rows(samples)
        reduced = self._reduce(sample)
        estimates = self._free_part(self._maximise(reduced) if shape else self._top(reduced))
        return self._vector(estimates.reshape(*shape, -1))

    @quiet
    def moment_estimate(self, samples: Any) -> Any:
        """Return the θ that matches each sample's moments. In a batch, a failure gives NaN."""
        sample, shape = self._read_rows(samples)
        estimates = self._free_part(self._match_moments(sample, **self.fixed))
        if not shape and np.isnan(estimates).any():
            raise DataError(f"No parameters of {self} match the moments of these data.")
        return self._vector(estimates.reshape(*shape, -1))

    @quiet
    def exact_mle(self, theta: Any, n: int) -> tuple[Any, Any] | None:
        """Return the MLE's exact mean and variance, or None where they have no closed form."""
        point = self._point(theta)
        exact = self._exact(whole("n", n), *point)
        if exact is None:
            return None
        mean, variance = (stack([*part, *point])[..., : len(point)] for part in exact)
        return self._vector(self._pick(mean, 1)), self._vector(self._pick(variance, 1))

    def _point(self, theta: Any) -> Point:
        """Return every parameter's value, checked, from θ in any of its forms."""
        if hasattr(theta, "keys") and all(isinstance(key, str) for key in theta.keys()):  # noqa: SIM118
            given = {k: v for k, v in dict(theta).items() if k not in self._derived}
            for name in given:
                one_of(f"free parameter of {self}", name, self.free)
        elif len(self.free) == 1:
            given = {self.free[0]: theta}
        else:
            entries = list(theta) if np.iterable(theta) else []
            given = (
                dict(zip(self.free, entries, strict=True)) if len(entries) == len(self.free) else {}
            )
        if len(given) != len(self.free):
            raise ParameterError(f"{self} needs values for {', '.join(self.free)}, not {theta!r}.")
        values: Mapping[str, Any] = {**self.fixed, **given}
        return tuple(space.check(name, values[name]) for name, space in self._space.items())

    def _one_point(self, theta: Any) -> Point:
        point = self._point(theta)
        if any(value.size != 1 for value in point):
            raise ParameterError(
                f"Give one value for each of {', '.join(self.free)}, not {theta!r}."
            )
        return tuple(value.reshape(())[()] for value in point)

    def _read(self, samples: Any) -> Sample:
        """Return one sample or a batch, checked."""
        x = numbers(samples)
        if x.ndim < self._axes:
            form = "a sequence of values" if self._axes == 1 else "a table with rows and columns"
            raise DataError(f"{self} needs {form}, not data of shape {x.shape}.")
        self._check(x)
        return self._observations(x)

    def _read_rows(self, samples: Any) -> tuple[Sample, tuple[int, ...]]:
        """Return the samples as the rows of a batch, and the shape that the batch came in."""
        sample = self._read(samples)
        return sample.rows(), sample.x.shape[:-1]

    def _for(self, data: Array) -> Self:
        """Return the model with any dimensions that it takes from the data."""
        return self

    def _top(self, reduced: Sample) -> Point:
        """Return the maximum for a batch of one, or say why there is none."""
        self._require_free()
        theta = self._maximise(reduced)
        if not np.all(self._inside(theta)):
            why = self._why_no_maximum(reduced)
            raise NoMaximumError(f"The {self} likelihood has no maximum: {why}.")
        return theta

    def _why_no_maximum(self, reduced: Sample) -> str:
        return self._no_maximum

    def _free_part(self, theta: Point) -> Array:
        """Return the free parameters along a last axis: NaN where θ is outside its space."""
        return np.where(self._inside(theta)[..., None], self._pick(stack(theta), 1), np.nan)

    def _vector(self, values: Array) -> Any:
        return plain(values[..., 0]) if len(self.free) == 1 else values

    def _matrix(self, values: Array) -> Any:
        return plain(values[..., 0, 0]) if len(self.free) == 1 else values

    def _require_free(self) -> None:
        if not self.free:
            raise ParameterError(f"{self} has no free parameter to estimate.")

    def _require_iid(self, what: str) -> None:
        if not self.iid:
            raise ParameterError(f"{self} has no {what}: its data are not IID numbers.")

    @property
    def _name(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return f"{self._name}({', '.join(f'{k}={v:g}' for k, v in self.fixed.items())})"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self._name, *self.fixed.items()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A model cannot be changed: use fix({name}=...) to make another.")


def require_model(model: Any) -> Model:
    """Return the argument, if it is a model."""
    if not isinstance(model, Model):
        raise ParameterError(
            f"Expected a model, such as lk.Normal() with its brackets or lk.from_scipy(...), "
            f"not {getattr(model, '__name__', type(model).__name__)}."
        )
    return model
