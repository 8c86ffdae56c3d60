"""Pictures of a likelihood: its curve, its score, and its contours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..confidence import span
from ..errors import ParameterError
from ..likelihood import Likelihood
from ..models.model import Model
from ..numerics import quiet
from ..style import BLUE, ESTIMATE, GUIDE, LIKELIHOOD, hat, symbol
from .marks import Span, new_axes

POINTS = 241


def parameter_of(model: Model, name: str | None) -> str:
    """Return the free parameter that is named, or else the first."""
    if name is not None and name not in model.free:
        raise ParameterError(f"{model} has no free parameter {name!r}; try {list(model.free)}.")
    return name or model.free[0]


def grid_within(bounds: Span, over: Span, points: int = POINTS) -> np.ndarray:
    """Return evenly spaced values across a span, kept just inside a parameter's bounds."""
    margin = 1e-9 * (over[1] - over[0])
    low, high = max(over[0], bounds[0] + margin), min(over[1], bounds[1] - margin)
    if not low < high:
        raise ParameterError(f"over = {over} should be (low, high), and overlap {bounds}.")
    return np.linspace(low, high, points)


@quiet
def window(L: Likelihood, name: str, depth: float = 6) -> Span:
    """Return a span of a parameter over which the log-likelihood falls by about ``depth``."""
    peak, bounds = L.model.quantity(name, L.maximum.theta).item(), L.model.bounds(name)
    reach = abs(span(L.maximum, name, (2 * depth) ** 0.5)[0] - peak)
    # A profile that never falls so far is shown out to a few times its other side.
    reach = np.where(reach < np.inf, reach, 3 * np.nan_to_num(reach.min(), posinf=abs(peak) or 1))
    low, high = grid_within(bounds, peak + [-1, 1] * (reach + reach.sum() / 10), 2)
    return low, high


def _curve(L: Likelihood, name: str, peak: float, over: Span, depth: float) -> tuple:
    """Return points of ℓ or its profile, less the maximum, closing in on a narrow hump."""
    xs, ys, centre, single = [], [], np.clip(peak, *over), len(L.model.free) == 1
    points = POINTS if single or L.kernel.family.defines("curvature") else 61
    for _ in range(5):
        grid = grid_within(L.model.bounds(name), over, points)
        xs.append(x := np.append(grid, centre))
        ys.append((L.log(x) if single else L.profile(name, x)) - L.log(L.mle))
        hump, step = np.append(x[ys[-1] > -depth], centre), grid[1] - grid[0]
        if hump.size > points / 2 or step < 1e-12 * abs(centre):
            break
        over = (hump.min() - step, hump.max() + step)
    x, order = np.unique(np.concatenate(xs), return_index=True)
    return x, np.concatenate(ys)[order]


def likelihood(
    L: Likelihood,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    over: Span | None = None,
    log: bool = False,
    depth: float = 6,
    **look: Any,
) -> Axes:
    """Draw the scaled likelihood and mark its peak.

    With two free parameters it draws contours, or the profile likelihood of the one named.
    ``over`` is the parameter's span, by default fitted to the hump. ``log`` draws ℓ(θ) − ℓ(θ̂), down
    to ``-depth``. Other keywords go to matplotlib.
    """
    if name is None and len(L.model.free) == 2:
        return contours(L, ax)
    ax = ax or new_axes()[0]
    name = parameter_of(L.model, name)
    over, peak = over or window(L, name, depth), L.model.quantity(name, L.maximum.theta).item()
    x, y = _curve(L, name, peak, over, depth)
    letter = symbol(name)
    label = "likelihood" if len(L.model.free) == 1 else "profile likelihood"
    look = LIKELIHOOD | {"label": f"log-{label}" if log and " " not in label else label} | look
    ax.plot(x, np.maximum(y, -1e3 * depth) if log else np.exp(y), **look)
    ax.axvline(peak, **ESTIMATE, label=f"estimate {hat(name)}")
    ax.set(xlim=over, ylim=(-depth, 0.05 * depth) if log else (0, 1.05), xlabel=letter)
    ax.set_ylabel(f"ℓ({letter}) − ℓ({hat(name)})" if log else "scaled likelihood")
    return ax


def score(L: Likelihood, ax: Axes | None = None, *, over: Span | None = None, **look: Any) -> Axes:
    """Draw the score of a model with one free parameter, and the zero that it crosses."""
    name, *others = L.model.free
    if others:
        raise ParameterError(f"A score curve needs one free parameter; fix {others} in {L.model}.")
    ax = ax or new_axes()[0]
    over = over or window(L, name, depth=3)
    grid = grid_within(L.model.bounds(name), over, 2 * POINTS)[1:-1]
    grid = grid[np.isfinite(L.log(grid))]
    look.setdefault("label", "score")
    ax.axhline(0, **GUIDE)
    ax.plot(grid, L.score(grid), **LIKELIHOOD | look)
    ax.axvline(L.mle, **ESTIMATE, label=f"estimate {hat(name)}")
    ax.set(xlim=over, xlabel=symbol(name), ylabel=f"score s({symbol(name)})")
    return ax


def contours(
    L: Likelihood,
    ax: Axes | None = None,
    *,
    over: tuple[Span, Span] | None = None,
    levels: tuple[float, ...] = (0.01, 0.1, 0.5),
) -> Axes:
    """Shade where the scaled likelihood of two parameters exceeds each level; mark its peak."""
    if len(L.model.free) != 2:
        raise ParameterError(f"Contours need two free parameters; {L.model} has {L.model.free}.")
    ax = ax or new_axes()[0]
    spans = over or [window(L, name, 0.5 - np.log(min(levels))) for name in L.model.free]
    first, second = L.model.free
    x, y = (grid_within(L.model.bounds(k), spans[k == second], 71) for k in L.model.free)
    drop = np.maximum(L.log((x[None, :], y[:, None])) - L.log(L.mle), -1e6)
    shades = [(BLUE, alpha) for alpha in np.linspace(0.15, 0.65, len(levels))]
    ax.contourf(x, y, drop, [*np.log(sorted(levels)), 1], colors=shades)
    ax.plot(*np.asarray(L.mle), "+", color=ESTIMATE["color"], ms=12, mew=2.5, label="estimate")
    ax.set(xlim=spans[0], ylim=spans[1], xlabel=symbol(first), ylabel=symbol(second))
    return ax
