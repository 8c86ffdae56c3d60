"""`lk.simulate` beside loops of SciPy fits, and beside NumPy vectorised by hand."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import special, stats

import lecturekit as lk

from .timing import Result, milliseconds

REPS = 40_000
LOOPED = 300  # a loop's cost is proportional to its length, so a short one is timed and scaled


def gamma_by_hand(shape: float, n: int, seed: int) -> np.ndarray:
    x = np.random.default_rng(seed).gamma(shape, 1.5, (REPS, n))
    gap = np.log(x.mean(1)) - np.log(x).mean(1)
    alpha = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
    for _ in range(3):
        alpha -= (np.log(alpha) - special.digamma(alpha) - gap) / (
            1 / alpha - special.zeta(2, alpha)
        )
    return alpha


def logistic_by_hand(theta: float, n: int, seed: int) -> np.ndarray:
    x = np.random.default_rng(seed).logistic(theta, 1, (REPS, n))
    estimate = x.mean(1, keepdims=True)
    for _ in range(4):
        t = np.tanh((x - estimate) / 2)
        estimate += 2 * t.sum(1, keepdims=True) / (1 - t * t).sum(1, keepdims=True)
    return estimate


def looped(family: stats.rv_continuous, truth: tuple, n: int, **fixed: float) -> float:
    """Return the milliseconds that a loop of SciPy fits takes for each replication."""

    def loop(count: int, seed: int) -> None:
        for x in family.rvs(*truth, size=(count, n), random_state=np.random.default_rng(seed)):
            family.fit(x, **fixed)

    count = LOOPED if milliseconds(partial(loop, 1), 1) < 1 else LOOPED // 10
    return milliseconds(partial(loop, count), 3) / count


def ours(model: lk.Model, theta: object, n: int, reps: int = REPS) -> float:
    return milliseconds(lambda seed: lk.simulate(model, theta, n, reps, seed))


def solved_numerically() -> Iterator[Result]:
    for n, shape, centre in ((20, 0.6, -3.0), (50, 2.0, 0.0), (200, 11.0, 40.0)):
        time = ours(lk.Gamma(), (shape, 1.5), n)
        peer = milliseconds(partial(gamma_by_hand, shape, n))
        yield Result(f"Gamma MLE, n = {n}: NumPy by hand", time, peer, 2, 3)
        time = ours(lk.Logistic(scale=1), centre, n)
        peer = milliseconds(partial(logistic_by_hand, centre, n))
        yield Result(f"Logistic MLE, n = {n}: NumPy by hand", time, peer, 2, 3)


def by_sufficient_statistics(reps: int = 10_000, n: int = 1000) -> Iterator[Result]:
    size, new = (reps, n), np.random.default_rng
    cases: list[tuple[lk.Model, object, Callable[[int], object]]] = [
        (lk.Bernoulli(), 0.3, lambda seed: (new(seed).random(size) < 0.3).mean(1)),
        (lk.Poisson(), 2.5, lambda seed: new(seed).poisson(2.5, size).mean(1)),
        (lk.Exponential(), 4, lambda seed: new(seed).exponential(4, size).mean(1)),
        (lk.Normal(), (1, 4), lambda seed: new(seed).normal(1, 2, size).var(1)),
        (lk.NeymanScott(), 4, lambda seed: new(seed).normal(0, 2, (2, *size)).var(0).mean(1)),
    ]
    for model, theta, whole_samples in cases:
        time = ours(model, theta, n, reps)
        yield Result(f"{model}, n = {n}: NumPy", time, milliseconds(whole_samples, 3), 2, 3)
        yield Result(
            f"{model}, n = 10⁶: itself at n = {n}", ours(model, theta, 10**6, reps), time, goal=0.8
        )


def from_scipy() -> Iterator[Result]:
    cases = [
        (stats.weibull_min, {"loc": 0}, (1.7, 0, 3.0), 50, 10),
        (stats.gamma, {"loc": 0}, (2.5, 0, 3.0), 50, 10),
        (stats.lognorm, {"loc": 0}, (0.6, 0, 480.0), 50, 10),
        # The others need only be about level with the loop.
        (stats.norm, {}, (10, 2.0), 50, 0.7),
        (stats.expon, {}, (1, 2.0), 50, 0.7),
        (stats.logistic, {}, (3, 1), 50, 0.7),
        (stats.gumbel_r, {}, (10, 2.0), 25, 0.7),
        (stats.beta, {"loc": 0, "scale": 1}, (2.0, 5.0, 0, 1), 50, 0.7),
        (stats.lognorm, {}, (0.5, 0, 3.0), 50, 0.7),
        (stats.pareto, {"loc": 0}, (2.6, 0, 3.0), 50, 0.7),
        (stats.invgamma, {"loc": 0}, (4.0, 0, 500.0), 200, 0.7),
        (stats.genextreme, {}, (-0.1, 10.0, 2.0), 50, 0.7),
        (stats.genpareto, {}, (0.2, 1.0, 2.0), 50, 0.7),
        (stats.t, {}, (5.0, 1.0, 2.0), 50, 0.7),
        (stats.skewnorm, {}, (3.0, 1.0, 2.0), 50, 0.7),
    ]
    for family, fixed, truth, n, must in cases:
        model = lk.from_scipy(family, **fixed)
        theta = {k: v for k, v in zip(model.parameters, truth, strict=True) if k not in fixed}
        reps = 2000 if must > 1 else 300
        time = ours(model, theta, n, reps)
        peer = reps * looped(family, truth, n, **{f"f{k}": v for k, v in fixed.items()})
        yield Result(f"from_scipy: {model}, n = {n}: SciPy loop", time, peer, must)


def measure() -> Iterator[Result]:
    yield from solved_numerically()
    yield from by_sufficient_statistics()
    yield from from_scipy()
