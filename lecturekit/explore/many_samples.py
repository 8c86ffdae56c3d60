"""Explorers of repeated sampling: estimates, scores, the Cramér–Rao bound and coverage."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from ..confidence import intervals
from ..display import rounded
from ..hypotheses import METHODS
from ..live.explorer import Explorer
from ..models.model import Model
from ..simulation import Estimator, simulate
from ..style import CHOSEN, ESTIMATE, EXACT, GUIDE, LIKELIHOOD, SAMPLING, TRUTH, ceiling
from ..summary import average, with_error
from .stage import Readout, Stage, say


def _mean(values: np.ndarray) -> str:
    """Return the mean over the replications that gave a value, with its Monte Carlo error."""
    values = values[np.isfinite(values)]
    return with_error(*average(values), digits=3) if values.size > 1 else "undefined"


def _variance(values: np.ndarray) -> str:
    values = values[np.isfinite(values)]
    return _mean((values - values.mean()) ** 2) if values.size else "undefined"


def sampling(
    model: Model,
    estimators: Mapping[str, Estimator] | None = None,
    reps: int = 2000,
    **options: Any,
) -> Explorer:
    """Show the sampling distribution of the MLE, or of ``estimators`` as `simulate` takes them."""
    stage = Stage(model, **options)
    index = model.free.index(stage.name)

    def sampling_distribution(ax: Axes, n: int, theta: float, rng: Any) -> Readout:
        """Estimates from many samples, with the truth marked."""
        sim = simulate(model, stage.truth(theta), n, reps, rng, estimators)
        plots.sampling(sim, ax, name=stage.name, over=stage.axis)
        readout: Readout = {}
        for name in sim.names:
            values = sim[name] if sim[name].ndim == 1 else sim[name][:, index]
            readout[name] = f"mean {_mean(values)}, variance {_variance(values)}"
            if failed := sim.failures[name]:
                readout[name] += f", {failed} of {reps} failed"
        if "mle" in sim.names and (exact := model.exact_mle(sim.theta, n)):
            mean, variance = (rounded(np.atleast_1d(part)[index], 3) for part in exact)
            readout["exact for the MLE"] = f"mean {mean}, variance {variance}"
        if (bounds := sim.summary().bound) is not None:
            readout["Cramér–Rao bound"] = bound = np.atleast_1d(bounds)[index]
            z = np.linspace(-4, 4, 101)
            bell = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi * bound)
            ax.plot(theta + z * np.sqrt(bound), bell, **EXACT, label="Normal limit")
            ax.set_ylim(0, max(ax.get_ylim()[1], ceiling(bell.max())))
            ax.legend()
        return readout

    return stage.explorer(sampling_distribution)


def score(model: Model, reps: int = 1000, **options: Any) -> Explorer:
    """Show score curves from many samples, and their distribution at a θ that you choose."""
    stage = Stage(model, **options)
    known, letter = stage.known, stage.letter
    grid = np.linspace(*stage.slider[:2], 41)

    def scores(left: Axes, right: Axes, n: int, theta: float, at: float, rng: Any) -> Readout:
        """Score curves from twenty samples, and the histogram of many more at one value."""
        samples = known.sample(theta, n, rng, reps)
        values, curves = known.score(samples, at), known.score(samples[:20], grid[:, None])
        finite = values[np.isfinite(values)]
        if not finite.size:
            return say(f"Every sample is impossible at {letter} = {at:g}.", left, right)
        limit = ceiling(np.quantile(abs(finite), 0.99) * 1.2 or 1)
        x = np.tile(np.append(grid, np.nan), curves.shape[1])
        y = np.vstack([curves, np.full(curves.shape[1], np.nan)]).T.ravel()
        left.plot(x, y, color=LIKELIHOOD["color"], linewidth=0.8, alpha=0.7)
        left.axhline(0, **GUIDE)
        left.axvline(theta, **TRUTH, label=stage.label)
        left.axvline(at, **CHOSEN, label=f"slice at {letter}")
        left.set(xlim=stage.slider[:2], ylim=(-limit, limit), xlabel=letter, ylabel="score")
        tallest = plots.histogram(values, right, over=(-limit, limit), label="simulated")
        right.axvline(0, **GUIDE)
        right.set(ylim=(0, ceiling(tallest or 1)), xlabel="score at the slice", ylabel="density")
        left.legend()
        right.legend()
        readout: Readout = {"mean score": _mean(values), "variance": _variance(values)}
        if known.regular:
            readout[f"Iₙ({letter}*)"] = known.information(theta, n)
        return readout | stage.held

    return stage.explorer(
        scores, {"at": f"slice at {letter}"}, {"at": stage.start[stage.name]}, at=stage.slider
    )


def cramer_rao(
    model: Model, estimator: Estimator = "mle", reps: int = 1000, **options: Any
) -> Explorer:
    """Show an estimator against the score, and its variance against the Cramér–Rao bound."""
    stage = Stage(model, **options)
    known, sizes = stage.known, np.array(stage.sizes)

    def against_the_bound(left: Axes, right: Axes, n: int, theta: float, rng: Any) -> Readout:
        """Estimates against the score at the truth, and their variance against the sample size."""
        both = {"estimate": estimator, "score": lambda x, axis=None: known.score(x, theta)}
        sim = simulate(known, theta, n, reps, rng, both)
        estimates, variance = sim["estimate"], sim.summary()["estimate"].variance
        dots = {"marker": ".", "linestyle": "none", "color": SAMPLING["color"]}
        left.plot(sim["score"][:400], estimates[:400], **dots, label="samples")
        left.axhline(theta, **TRUTH, label=stage.label)
        limit = ceiling(np.quantile(abs(sim["score"]), 0.99) * 1.1 or 1)
        left.set(
            xlim=(-limit, limit), ylim=stage.axis, xlabel="score at the truth", ylabel="estimate"
        )

        readout: Readout = {"bias": _mean(estimates - theta), "variance": _variance(estimates)}
        shown = [variance] if variance > 0 else []
        if known.regular:
            bounds = [1 / known.information(theta, size) for size in stage.sizes]
            right.plot(sizes, bounds, **EXACT, label="Cramér–Rao bound")
            readout["bound"], shown = 1 / known.information(theta, n), shown + bounds
        else:
            readout["bound"] = "none, as the model is not regular"
            if estimator == "mle" and known.exact_mle(theta, n):
                exact = [moments[1] for size in sizes if (moments := known.exact_mle(theta, size))]
                right.plot(sizes, exact, **EXACT, label="exact variance")
                shown += exact
        right.plot(n, variance, "o", color=ESTIMATE["color"], markersize=9, label="simulated")
        decades = np.log10(shown or [1])
        right.set(xscale="log", yscale="log", xlabel="n", ylabel="variance")
        right.set_xlim(0.8 * sizes[0], 1.25 * sizes[-1])
        right.set_ylim(10 ** np.floor(decades.min() - 0.1), 10 ** np.ceil(decades.max() + 0.1))
        left.legend()
        right.legend()
        return readout | stage.held

    return stage.explorer(against_the_bound)


def coverage(model: Model, **options: Any) -> Explorer:
    """Show a hundred confidence intervals, and which of them miss the truth."""
    stage = Stage(model, **options)

    def hundred_intervals(
        ax: Axes, n: int, theta: float, level: float, rng: Any, method: str = "likelihood"
    ) -> Readout:
        """Confidence intervals from a hundred samples, with those that miss drawn heavier."""
        samples = model.sample(stage.truth(theta), n, rng, 100)
        ends = intervals(model, samples, stage.name, level, method)
        plots.intervals(ends, theta, ax)
        ax.set(ylim=stage.axis, ylabel=stage.letter)
        ax.legend()
        noise = 100 * np.sqrt(level * (1 - level) / 100)
        readout: Readout = {
            "cover the truth": f"{np.sum((ends[:, 0] <= theta) & (theta <= ends[:, 1]))} of 100",
            "an exact method would give": f"{100 * level:.0f} ± {noise:.1f}",
        }
        if failed := int(np.isnan(ends).any(axis=1).sum()):
            readout["no interval"] = failed
        return readout

    methods = None if model.defines("exact_interval") else list(METHODS)
    return stage.explorer(
        hundred_intervals, None, {"level": 0.95}, level=[0.5, 0.8, 0.9, 0.95, 0.99], method=methods
    )
