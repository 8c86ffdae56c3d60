"""Pictures of data beside a model: is the fit any good, and do its intervals cover?"""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..errors import ParameterError
from ..fitting import Fit
from ..likelihood import Likelihood
from ..style import DATA, EXACT, GREY, GUIDE, RED, TRUTH, Look, ceiling
from .likelihoods import likelihood
from .marks import Span, histogram, new_axes, rug, stems

MOST_MARKS = 400
REPLICAS = 200


def _empirical(L: Likelihood) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct values and their shares: for censored data, those of highest likelihood.

    That is Turnbull's estimate, which for right censoring is Kaplan and Meier's.
    """
    low, counts, high = astuple(L.observations)
    values, last = np.unique(low if high is None else high, return_inverse=True)
    shares = np.bincount(last, counts) / L.n
    first = np.minimum(values.searchsorted(low, "right"), last)
    for _ in range(0 if high is None else 500):
        below = np.r_[0, shares.cumsum()]
        weights, size = counts / (below[last + 1] - below[first]), len(below)
        shares *= (
            np.bincount(first, weights, size) - np.bincount(last + 1, weights, size)
        ).cumsum()[:-1] / L.n
    return values, shares


def _order_statistics(L: Likelihood, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return at most ``most`` evenly spaced shares, and the data that have them below."""
    values, shares = _empirical(L)
    levels = (np.linspace(0, L.n - 1, min(L.n, most)).round() + 0.5) / L.n
    return levels, values[shares.cumsum().searchsorted(levels)]


def under(L: Likelihood, theta: Any, ax: Axes, over: Span, **look: Any) -> None:
    """Draw a random sample under the model's density, or censored data under P(X > x)."""
    model, (values, shares), x = L.model, _empirical(L), np.linspace(*over, MOST_MARKS)
    if not L.kernel.family.iid:
        edges, below = np.r_[over[0], values[values < np.inf], over[1]], np.r_[0, shares.cumsum()]
        ax.stairs(1 - below[: len(edges) - 1], edges, baseline=None, color=GREY, lw=2, label="data")
        ax.plot(x, 1 - model.cdf(x, theta), **look)
        ax.set(xlim=over, ylim=(0, 1.05), xlabel="x", ylabel="P(X > x)")
        return
    if model.discrete:
        width, tallest = np.clip(120 / (over[1] - over[0]), 1, 14), shares.max()
        stems(values, shares, ax, color=GREY, linewidth=width, zorder=1, label="data")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        x = np.unique(x.round())
        look |= {"marker": "o", "markersize": 7 if x.size < 40 else 2, "linestyle": "none"}
    else:
        values = _order_statistics(L, 100_000)[1]
        if L.n <= MOST_MARKS:
            rug(values, ax, label="data" if L.n < 10 else None)
        tallest = histogram(values, ax, over=over, color=GREY, label="data") if L.n >= 10 else 0
    heights = np.nan_to_num(model.density(x, theta), posinf=np.nan)
    ax.plot(x, heights, **look)
    # A density that is infinite at the end of its support must not flatten everything else.
    top = min(np.nanmax(heights), np.inf if model.discrete else 3 * np.nanquantile(heights, 0.98))
    ax.set(xlim=over, ylim=(0, 1.05 * ceiling(max(top, tallest) or 1)), xlabel="x")
    ax.set_ylabel("probability" if model.discrete else "density")


def terms(L: Likelihood, theta: Any, ax: Axes) -> None:
    """Draw each observation's term of the log-likelihood. Low ones are poorly fitted."""
    values = np.ravel(L.model.log_density(L.data, theta))
    ax.plot(np.arange(1, values.size + 1), values, **DATA, label="data")
    ax.set(xlabel="position in the data", ylabel="term of the log-likelihood")


def span_of(values: ArrayLike, discrete: bool) -> Span:
    """Return a span that holds the values with some room to spare."""
    low, high = float(np.min(values)), float(np.max(values))
    pad = max(0.08 * (high - low), 0.6 if discrete else 0) or abs(high) or 1.0
    return low - pad, high + pad


def _replicas(result: Fit) -> tuple[np.ndarray, np.ndarray]:
    """Return data that are not a random sample, and samples like them from the fitted model."""
    L = result.likelihood
    draws = L.model.sample(L.mle, L.n, 1, REPLICAS).astype(float)
    seen = np.asarray(L.data, dtype=float)
    if hasattr(L.model, "m"):  # the groups' means are no part of the fit, so they are taken out
        seen, draws = (x - x.mean(axis=-1, keepdims=True) for x in (seen, draws))
    return seen.ravel(), draws.reshape(REPLICAS, -1)


def qq(result: Fit, ax: Axes | None = None) -> Axes:
    """Plot the sorted data against the fitted model's quantiles. A good fit follows the line."""
    ax = ax or new_axes()[0]
    L = result.likelihood
    if L.model.iid:
        levels, seen = _order_statistics(L, 5 * MOST_MARKS)
        seen, expected = seen[seen < np.inf], L.model.quantile(levels[seen < np.inf], L.mle)
    elif not L.model.axes:
        raise ParameterError(f"A Q-Q plot needs a distribution, and {L.model} has none.")
    else:
        seen, draws = _replicas(result)
        seen, expected = np.sort(seen), np.sort(draws).mean(axis=0)
    ends = [np.min(expected), np.max(expected)]
    ax.plot(ends, ends, **GUIDE, label="perfect fit")
    ax.plot(expected, seen, **DATA, label="data")
    ax.set(xlabel="fitted quantile", ylabel="observed quantile")
    return ax


def fit(result: Fit, ax: Axes | Sequence[Axes] | None = None) -> Axes | Sequence[Axes]:
    """Draw the data under the fitted model, and a Q-Q plot.

    ``ax`` is a pair of Axes, or one Axes for the first picture alone. A model that is only a
    log-likelihood gets each observation's term of it, and the likelihood.
    """
    axes = new_axes(2) if ax is None else ax
    first, *rest = [axes] if isinstance(axes, Axes) else axes
    L = result.likelihood
    if L.model.iid:
        over = span_of(L.observations.variables(), L.model.discrete)
        under(L, L.mle, first, over, **EXACT, label="fit")
    elif not L.model.axes:
        terms(L, L.mle, first)
    else:
        seen, draws = _replicas(result)
        order = np.arange(1, seen.size + 1)
        band = np.quantile(draws, [0.025, 0.975], axis=0)
        first.fill_between(order, *band, color=GREY, alpha=0.3, lw=0, label="middle 95% of the fit")
        first.plot(order, seen, **DATA, label="data")
        first.set(xlabel="position in the data", ylabel="x")
    first.legend()
    for second in rest[:1]:
        qq(result, second) if L.model.axes else likelihood(L, second)
    return axes


def intervals(ends: ArrayLike, truth: float, ax: Axes | None = None) -> Axes:
    """Draw intervals, given as rows of (low, high), side by side. Those that miss are heavier."""
    ax = ax or new_axes()[0]
    ends = np.asarray(ends, dtype=float)
    reach = 1e6 * np.median(np.append(np.abs(ends[np.isfinite(ends)] - truth), abs(truth) or 1))
    ends = np.clip(ends, truth - reach, truth + reach)  # an infinite end runs off the picture
    covers = (ends[:, 0] <= truth) & (truth <= ends[:, 1])
    looks: dict[str, tuple[np.ndarray, Look]] = {
        "covers": (covers, {"color": GREY, "linewidth": 1.5}),
        "misses": (~covers, {"color": RED, "linewidth": 3, "marker": "o", "markersize": 4}),
    }
    for label, (chosen, look) in looks.items():
        gaps = np.full((chosen.sum(), 1), np.nan)
        x = np.repeat(np.flatnonzero(chosen) + 1, 3)
        ax.plot(x, np.hstack([ends[chosen], gaps]).ravel(), **look, label=label)
    ax.axhline(truth, **TRUTH, label="truth")
    ax.set(xlim=(0, len(ends) + 1), xlabel="sample")
    return ax
