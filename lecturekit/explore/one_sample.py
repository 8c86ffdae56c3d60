"""Explorers of a single sample: its likelihood, and the climb to its maximum."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import newton_raphson, plots
from ..errors import NoMaximumError, ParameterError
from ..likelihood import Likelihood
from ..live.dragging import draggable
from ..live.explorer import Explorer
from ..models.model import Model
from ..plots import fits
from ..plots.likelihoods import window
from ..style import CHOSEN, ESTIMATE, EXACT, TRUTH, ceiling, hat
from .stage import Readout, Stage, say


def _prepare(model: Model, data: Any, counts: Any, options: dict) -> tuple[list[Stage], Callable]:
    """Return a stage for each parameter that moves, and a function from (n, θ, rng) to L."""
    both = len(model.free) == 2 and "name" not in options
    if data is not None:
        whole = Likelihood(model, data, counts)
        model, sliced = whole.model, whole.kernel.family.iid and whole.n <= 10**6
        options = {"theta": whole.mle, "n": (1 if sliced else whole.n, whole.n), **options}
        rows = _in_random_order(whole) if sliced else data
    stages: list[Stage] = []
    for name in model.free if both else [options.get("name") or model.free[0]]:
        chosen: dict[str, Any] = options | {"name": name, "simulated": data is None}
        chosen["over"] = None if stages else options.get("over")
        if data is not None and not chosen["over"] and (both or not (sliced and model.regular)):
            chosen["over"] = window(whole, name, depth=5)
        stages.append(Stage(model, **chosen))
    known = model if both else stages[0].known
    if data is None:
        return stages, lambda n, theta, rng: Likelihood(known, known.sample(theta, n, rng))
    first = lru_cache(1)(lambda n: Likelihood(known, *((rows[:n],) if sliced else (data, counts))))
    return stages, lambda n, *_: first(n)


def _in_random_order(L: Likelihood) -> np.ndarray:
    """Return the data, shuffled if they were sorted: their first n must be a fair sample."""
    x = np.repeat(L.data, 1 if L.counts is None else L.counts.astype(int))
    ranks = x.argsort(kind="stable").argsort()
    runs = L.n > 2 and np.corrcoef(ranks[1:], ranks[:-1])[0, 1] > min(0.99, 3 / L.n**0.5)
    return np.random.default_rng(0).permutation(x) if runs else x


def likelihood(model: Model, data: Any = None, counts: Any = None, **options: Any) -> Explorer:
    """Show a sample under the model, beside its likelihood: as contours for two parameters.

    The sample is simulated at the truth on the slider, or is the first n of your ``data``.

    >>> import lecturekit as lk
    >>> likelihood(lk.Poisson(), data=[3, 1, 2, 9]).frame(n=3).readout["estimate θ̂"]
    '2'
    """
    (stage, *second), source = _prepare(model, data, counts, options)
    look, point = (TRUTH, "truth") if data is None else (CHOSEN, "chosen point")
    label = point if second else stage.label
    if data is None and model.iid:
        ends = [s.known.quantile([[0.02], [0.98]], s.slider[:2]) for s in (stage, *second)]
    elif model.iid:
        ends = [*Likelihood(model, data, counts).observations.variables()]

    def sample_and_likelihood(
        left: Axes, right: Axes, n: int, theta: float, theta2: float = 0, rng: Any = None
    ) -> Readout:
        """One sample and its scaled likelihood."""
        L = source(n, at := (theta, theta2) if second else theta, rng)
        try:
            estimates = np.atleast_1d(L.mle)
        except NoMaximumError as error:
            return say(str(error), left, right)
        if second:
            plots.contours(L, right, over=(stage.axis, second[0].axis))
            right.plot(theta, theta2, "o", color=look["color"], label=label)
            draggable(right, (theta, theta2), x="theta", y="theta2")
        else:
            plots.likelihood(L, right, over=stage.axis)
            right.axvline(theta, **look, label=label)
        if model.iid:
            fits.under(L, at, left, fits.span_of(ends, model.discrete), **look, label=label)
        elif second:
            fits.terms(L, at, left)
        else:
            plots.likelihood(L, left, over=stage.axis, log=True, depth=20)
        left.legend()
        right.legend()
        readout = {f"estimate {hat(k)}": v for k, v in zip(L.model.free, estimates, strict=True)}
        return (
            readout
            | {f"scaled likelihood at the {label}": L.scaled(at)}
            | ({} if second else stage.held)
        )

    if not second:
        return stage.explorer(sample_and_likelihood)
    labels, defaults = {"theta2": second[0].label}, {"theta2": second[0].start[second[0].name]}
    return stage.explorer(sample_and_likelihood, labels, defaults, theta2=second[0].slider)


def newton(model: Model, data: Any = None, counts: Any = None, **options: Any) -> Explorer:
    """Show Newton–Raphson or scoring step by step, on a simulated sample or on your ``data``."""
    stages, source = _prepare(model, data, counts, options)
    stage, last, both = stages[0], stages[-1], len(stages) == 2

    def climb(
        left: Axes,
        right: Axes,
        n: int,
        theta: float,
        start: float,
        start2: float,
        steps: int,
        damped: bool,
        method: str = "newton",
        rng: Any = None,
    ) -> Readout:
        """Steps up the log-likelihood, and how the climb is going."""
        L = source(n, (theta, last.start[last.name]) if both else theta, rng)
        try:
            top = L.log(L.mle)
            trace = newton_raphson.newton(
                L, (start, start2) if both else start, method, damped, steps
            )
        except (NoMaximumError, ParameterError) as error:
            return say(str(error), left, right)
        if both:
            plots.contours(L, left, over=(stage.axis, last.axis), levels=(1e-20, 1e-6, 0.01, 0.5))
            left.plot(*trace.theta.T, **CHOSEN, marker="o", label="steps")
            draggable(left, (start, start2), x="start", y="start2")
            right.plot(np.maximum(top - trace.loglik, 1e-9), **CHOSEN, marker="o", label="steps")
            right.set(xlim=(-0.5, 10.5), yscale="log", ylim=(1e-10, 1e4))
            right.set(xlabel="step", ylabel="ℓ short of its maximum")
            readout = {"now at": tuple(trace.theta[-1]), "maximum at": tuple(L.mle)}
        else:
            readout = _tangent(L, trace, method, stage, left, right) | stage.held
        left.legend()
        right.legend()
        return readout

    places = [
        [low + step * round((high - low) / step * share) for share in (1 / 8, 3 / 4)[: 1 + both]]
        for low, high, step in (stage.slider, last.slider)
    ]
    # With two parameters the climb starts from the likeliest corner, since the rest may be far off.
    L = source(stage.sizes[-1], [*stage.start.values()], 0) if both else None
    starts = max(product(*places), key=L.log if L else len)
    scoring = model.axes and model.regular and type(data).__name__ != "CensoredData"
    return stage.explorer(
        climb,
        {"start": f"start {stage.letter}" if both else "start", "start2": f"start {last.letter}"},
        {"start": starts[0], "start2": starts[1], "steps": 1},
        theta=stage.slider if data is None else None,
        start=stage.slider,
        start2=last.slider if both else None,
        steps=(0, 10),
        method=["newton", "scoring"] if scoring else None,
        damped=both,
    )


def _tangent(
    L: Likelihood, trace: Any, method: str, stage: Stage, left: Axes, right: Axes
) -> Readout:
    """Draw the steps in one parameter, and the line through the score that gives the next."""
    top, starts = L.log(L.mle), np.linspace(*stage.slider[:2])
    depth = ceiling(np.clip(4 * (top - np.median(L.log(starts))), 4, 1e12))
    plots.likelihood(L, left, over=stage.axis, log=True, depth=depth)
    left.plot(trace.theta, trace.loglik - top, **CHOSEN, marker="o", label="steps")
    draggable(left, (trace.theta[0], trace.loglik[0] - top), x="start")
    plots.score(L, right, over=stage.axis)
    limit = ceiling(2 * np.median(np.abs(np.nan_to_num(L.score(starts)))) or 1)
    right.set_ylim(-limit, limit)
    here, slope = trace.theta[-1], trace.score[-1]
    if np.isfinite(slope):
        information = L.observed_information if method == "newton" else L.expected_information
        line = slope - information(here) * (np.array(stage.axis) - here)
        right.plot(stage.axis, line, **EXACT, label="next step")
        right.plot(here, slope, "o", color=ESTIMATE["color"])
    score = round(slope, 6) if np.isfinite(slope) else "outside the parameter space"
    return {f"{stage.letter} now": here, "score": score, "maximum at": L.mle}
