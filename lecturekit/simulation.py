"""Sampling distributions of estimators, by simulation in seeded chunks."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from inspect import signature
from numbers import Integral
from time import monotonic, process_time
from typing import Any

import numpy as np

from .display import Table, Tabulated
from .errors import DataError, ParameterError
from .models.base import MOST_VALUES, Model, require_model
from .models.numeric import Numeric
from .models.sample import Sample
from .models.space import Array, Point, Values, generator, one_of, quiet, stack, whole
from .summary import Summary

CHUNK = 2**16  # observations drawn from one stream; a change alters every seeded result
MOST_DRAWS = 10**11  # about an hour's work
Estimator = str | Callable[..., Any]


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Tabulated):
    """The result of `simulate`. `sim[name]` holds one estimate a replication: NaN if it failed."""

    model: Model
    theta: Any
    n: int
    reps: int
    _estimators: Mapping[str, Estimator]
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
    require_model(model)._require_free()
    point = model._one_point(theta)
    n, reps = whole("n", n), whole("reps", reps, most=MOST_VALUES)
    estimators = _checked({"mle": "mle"} if estimators is None else estimators)
    mle_only = all(e == "mle" for e in estimators.values())
    direct = mle_only and model._draw_reduced is not None
    width = 4 if direct else whole("n", n * getattr(model, "m", 1), most=MOST_VALUES)
    whole("n × reps", width * reps, most=MOST_DRAWS)
    # Chunks and their seeds depend on the request alone, never on the threads that run them.
    rows = max(1, CHUNK // width)
    entropy = _entropy(seed)
    # A quick estimator takes several chunks at a time, or threads would mostly wait for each other.
    quick = mle_only and rows > 1 and not (direct or isinstance(model, Numeric))
    job = rows * (min(max(reps // (4 * rows), 1), 4) if quick else 1)

    def draw(first: int) -> tuple[Array, Sample]:
        stream = np.random.SeedSequence(entropy, spawn_key=(first // rows,))
        rng, count = np.random.Generator(np.random.SFC64(stream)), min(rows, reps - first)
        if direct:
            return np.empty(0), model._draw_reduced(rng, count, n, *point)
        return model._draw_both(rng, (count, n), point)

    @quiet
    def run(first: int) -> dict[str, Array]:
        if job == rows:
            return _estimates(model, point, *draw(first), estimators)
        reduced = Sample.joined([draw(start)[1] for start in range(first, reps)[:job:rows]])
        return _estimates(model, point, np.empty(0), reduced, estimators)

    # A function of one sample gains nothing from threads, and may keep state of its own.
    if not all(isinstance(e, str) or _takes_axis(e) for e in estimators.values()):
        threads = 1
    threads = (
        min(os.cpu_count() or 1, 8) if threads is None else whole("threads", threads, most=256)
    )
    threads = min(threads, max(1, MOST_VALUES // 10 // width))  # long samples share the memory
    estimates: dict[str, Array] = {}
    firsts = range(0, reps, job)
    with closing(_with_progress(_in_order(run, firsts, threads), job, reps)) as chunks:
        for chunk, first in zip(chunks, firsts, strict=True):
            for name, values in chunk.items():
                if not first:
                    estimates[name] = np.empty((reps, *values.shape[1:]))
                estimates[name][first : first + job] = values
    for values in estimates.values():
        values.flags.writeable = False
    truth = model._vector(model._pick(stack(point), 1))
    return Simulation(model, truth, n, reps, estimators, Values(estimates))


def _estimates(
    model: Model, theta: Point, samples: Array, reduced: Sample, estimators: Mapping[str, Estimator]
) -> dict[str, Array]:
    """Return every estimator's values on one batch of samples."""

    def apply(name: str, estimator: Estimator) -> Array:
        if estimator == "mle":
            return model._vector(model._free_part(model._maximise(reduced, theta)))
        if isinstance(estimator, str):
            matched = model._match_moments(model._observations(samples), **model.fixed)
            return model._vector(model._free_part(matched))
        batch = samples.copy()  # an estimator may sort or change its sample
        if _takes_axis(estimator):
            values = np.asarray(estimator(batch, axis=-1 if model._axes == 1 else (-2, -1)))
        else:
            values = np.array(np.broadcast_arrays(*(_attempt(estimator, x) for x in batch)))
        if (
            values.shape[:1] != batch.shape[:1]
            or values.ndim > 2
            or values.dtype.kind not in "biuf"
        ):
            raise ParameterError(
                f"The estimator {name!r} must return a number, or one for each parameter, for each "
                f"sample. For {len(batch)} samples it gave {values.dtype} of shape {values.shape}."
            )
        return values[:, 0] if values.shape[1:] == (1,) else values

    return {name: apply(name, estimator) for name, estimator in estimators.items()}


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


def _entropy(seed: Any) -> Any:
    rng = generator(seed)
    return seed if isinstance(seed, Integral) else rng.integers(2**63, size=2).tolist()


def _in_order(run: Callable[[int], Any], jobs: range, threads: int) -> Iterator[Any]:
    """Yield each job's result. Few jobs wait at a time, so an interrupt stops the rest."""
    if threads == 1 or len(jobs) < 4:
        yield from map(run, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(run, job))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _with_progress(chunks: Iterator[Any], rows: int, reps: int) -> Any:
    """Yield the chunks, with a progress bar once the run has proved long."""
    wall, work, done = monotonic(), process_time(), 0
    for chunk in chunks:
        yield chunk
        done += rows
        # A short run that merely waits on a busy machine must not print a bar into a notebook.
        elapsed = min(monotonic() - wall, process_time() - work)
        if elapsed > 1 and elapsed * (reps - done) / done > 2:
            from tqdm import tqdm

            with tqdm(
                total=reps, initial=done, unit=" samples", unit_scale=True, leave=False
            ) as bar:
                for chunk in chunks:
                    yield chunk
                    bar.update(min(rows, reps - bar.n))
