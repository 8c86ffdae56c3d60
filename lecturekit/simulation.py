"""Sampling distributions of estimators, by simulation in seeded chunks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from .display import Table, Tabulated
from .errors import DataError, ParameterError
from .models.loglik import LogLikelihood
from .models.maximum import mle
from .models.model import MOST_VALUES, Model, require_model
from .numerics import Array, Point, Sample, Values, one_of, quiet, whole
from .numerics.batches import in_batches
from .summary import Summary

Estimator = str | Callable[..., Any]


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Tabulated):
    """The result of `simulate`. `sim[name]` holds one estimate a replication: NaN if it failed."""

    model: Model
    theta: Any
    n: int
    reps: int
    estimators: Mapping[str, Estimator]
    _estimates: Values

    @property
    def names(self) -> tuple[str, ...]:
        """The estimators' names."""
        return tuple(self._estimates)

    @property
    def failures(self) -> Values:
        """For each estimator, the number of replications in which it gave no finite value."""
        finite = {k: np.isfinite(self[k]).reshape(self.reps, -1).all(1) for k in self.names}
        return Values((name, int(np.sum(~ok))) for name, ok in finite.items())

    def __getitem__(self, name: str) -> Array:
        return self._estimates[name]

    def summary(self, target: Any = None) -> Summary:
        """Return each estimator's bias, variance and MSE, with their Monte Carlo errors.

        `target` is the true value of what the estimators estimate, if that is not θ.
        """
        return Summary(self, target)

    def table(self) -> Table:
        """Return the summary's table."""
        return self.summary().table()


def simulate(
    model: Model,
    theta: Any,
    n: int,
    reps: int = 10_000,
    seed: Any = 0,
    estimators: Mapping[str, Estimator] | None = None,
    threads: int | None = None,
) -> Simulation:
    """Draw `reps` samples of size n at θ, and apply every estimator to each.

    Parameters
    ----------
    model, theta, n, reps
        At most 10⁸ replications, and 10¹¹ observations drawn in all.
    seed : int or Generator
        The same seed gives the same result with any number of threads.
    estimators : mapping, default {"mle": "mle"}
        Each is "mle", "moments" or a function of one sample. A function that accepts `axis` is
        called on a whole batch. If the MLE alone is wanted, its sufficient statistic is drawn
        directly where the model allows, so the cost does not grow with n.
    threads : int, optional
        By default, one for each processor, up to 8.

    Examples
    --------
    >>> import lecturekit as lk
    >>> sim = simulate(lk.Laplace(scale=1), 0.0, n=11, estimators={"mle": "mle", "mean": np.mean})
    >>> sim["mean"].shape, sim.summary()["mle"].variance < sim.summary()["mean"].variance
    ((10000,), True)
    """
    truth = require_model(model).checked(theta, single=True)
    n, reps = whole("n", n), whole("reps", reps, most=MOST_VALUES)
    estimators = _checked({"mle": "mle"} if estimators is None else estimators)
    direct = model.defines("draw_sufficient") and all(e == "mle" for e in estimators.values())

    @quiet
    def replicate(chunks: list[tuple[Any, int]]) -> dict[str, Array]:
        drawn = [_draw(model, truth, n, count, rng, direct) for rng, count in chunks]
        return {name: _estimates(name, e, model, truth, drawn) for name, e in estimators.items()}

    size = 4 if direct else whole("n", n * getattr(model, "m", 1), most=MOST_VALUES)
    sharing = _sharing(model, estimators, threads, direct)
    estimates = in_batches(replicate, reps, size, seed, *sharing)
    theta = model.squeezed(model.pick(truth))
    return Simulation(model, theta, n, reps, estimators, Values(estimates))


def _draw(model: Model, theta: Point, n: int, count: int, rng: Any, direct: bool) -> tuple:
    """Return random samples, unless only their sufficient statistics are drawn, and their ℓ."""
    if direct:
        return None, LogLikelihood(model, model.draw_sufficient(rng, count, n, *theta))
    if both := model.draw_both(rng, (count, n), *theta):
        return both[0], LogLikelihood(model, both[1])
    samples = model.sample(model.pick(theta).squeeze(), n, rng, count)
    if model.iid:  # the model's own draws need no checking
        return samples, LogLikelihood(model, model.sufficient(Sample(samples)))
    return samples, model.reduced(samples)


def _estimates(name: str, estimator: Estimator, model: Model, truth: Point, drawn: list) -> Array:
    """Return an estimator's values on some chunks of samples."""
    if estimator != "mle":
        return np.concatenate([_apply(name, estimator, model, samples) for samples, _ in drawn])
    joined = Sample.joined([loglik.sample for _, loglik in drawn])
    return model.squeezed(model.pick(mle(LogLikelihood(drawn[0][1].family, joined), truth)[0]))


def _sharing(model: Model, estimators: Mapping, threads: Any, direct: bool) -> tuple[Any, int]:
    """Return how many threads to use, and how many chunks each takes at a time."""
    # A function of one sample gains nothing from threads, and may keep state of its own.
    if not (model.axes and all(isinstance(e, str) or _takes_axis(e) for e in estimators.values())):
        return 1, 1
    # Sufficient statistics are so soon solved that threads would mostly wait for each other.
    return threads, 4 if model.defines("sufficient") and not direct else 1


def _apply(name: str, estimator: Estimator, model: Model, samples: Any) -> Array:
    """Return an estimator's value on each sample."""
    if isinstance(estimator, str):
        return model.moment_estimate(samples)
    batch = samples.copy()  # an estimator may sort or change its sample
    if model.axes and _takes_axis(estimator):
        values = np.asarray(estimator(batch, axis=-1 if model.axes == 1 else (-2, -1)))
    else:
        values = np.array(np.broadcast_arrays(*(_attempt(estimator, x) for x in batch)))
    if values.shape[:1] != (len(batch),) or values.ndim > 2 or values.dtype.kind not in "biuf":
        raise ParameterError(
            f"The estimator {name!r} must return a number, or one for each parameter, for each "
            f"sample. For {len(batch)} samples it gave {values.dtype} of shape {values.shape}."
        )
    return values[:, 0] if values.shape[1:] == (1,) else values


def _attempt(estimator: Callable[..., Any], sample: Any) -> Any:
    """Return the estimate, or NaN if this sample has none."""
    try:
        value = estimator(sample)
    except (DataError, ArithmeticError):
        return np.nan
    return list(value.values()) if isinstance(value, Mapping) else value


def _checked(estimators: Any) -> dict[str, Estimator]:
    if not isinstance(estimators, Mapping) or not estimators:
        example = '{"mle": "mle", "mean": np.mean}'
        raise ParameterError(f"estimators must be a mapping such as {example}, not {estimators!r}.")
    return {
        k: e if callable(e) else one_of("estimator", e, ("mle", "moments"))
        for k, e in estimators.items()
    }


def _takes_axis(function: Callable[..., Any]) -> bool:
    try:
        return "axis" in signature(function).parameters
    except ValueError:  # built-in functions, such as max, have no signature
        return False
