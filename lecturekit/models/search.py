"""Finding the maximum of a likelihood of unknown shape, with no starting values given."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .climbs import Climbed, level, newton, polish, spiked
from .guesses import best_guesses, sketch
from .sample import Sample
from .space import Array, Point, stack

if TYPE_CHECKING:
    from .numeric import Numeric

SKETCH = 1000  # order statistics that stand for a long sample


def search(model: "Numeric", sample: Sample, held: dict[str, Any], near: Point | None) -> Point:
    """Return the maximising θ for each row, or NaN where there is none.

    Newton's method runs from `near`, and from the best of many guesses made in the data's own
    units. Where it fails, as at a kink, Nelder and Mead's method takes over.
    """
    names = [name for name in model.parameters if name not in held]
    hint = dict(zip(model.parameters, model._example if near is None else near, strict=True))
    table = stack([*(hint | held).values(), sample.x[:, 0]])[:, :-1]
    pending = np.arange(len(table))
    # One parameter is cheap to search afresh, and is the usual case with several peaks.
    if near is not None and len(names) > 1:
        top, heights, converged = _ascend(model, sample, table, names, 40)
        converged &= _unbeaten(model, sample, top, heights, names)
        if len(sample.x) == 1:  # a lone sample is searched afresh too, unless it has hardly moved
            converged &= abs(heights - model._loglik(sample, near)) < 0.5
        table[converged], pending = top[converged], pending[~converged]
    if pending.size:
        sample, hints = sample.take(pending), table[pending]
        starts = best_guesses(model, sample, hints, names)
        if near is None and len(table) == 1 and tuple(names) == model.free:
            return tuple(_one_sample(model, sample, starts[0], names).T)
        table[pending] = _highest(model, sample, np.hstack([hints[:, None], starts]), names)
    return tuple(table.T)


def _one_sample(model: "Numeric", sample: Sample, starts: Array, names: list[str]) -> Array:
    """Return the peak on which every start agrees, or else the best of a wider search."""
    starts = np.vstack([*model._first_opinions(), starts])
    if sample.x.shape[1] <= 4 * SKETCH:
        tops, heights, converged = _ascend(model, sample, starts, names, 12)
        top = tops[[heights.argmax()]]
        agreed = converged.all() and np.ptp(heights) < 1e-7
        if agreed and _unbeaten(model, sample, top, heights.max(), names):
            return top
    starts = np.vstack([*model._second_opinions(sample), starts])
    return _highest(model, sample, starts[None], names)


def _highest(model: "Numeric", sample: Sample, starts: Array, names: list[str]) -> Array:
    """Return, for each row, the highest maximum that its starts lead to."""
    count = len(starts)
    if count == 1 and sample.x.shape[1] > 4 * SKETCH:
        starts = _rehearse(model, Sample(sketch(sample, SKETCH)), starts[0], names)[None]
    repeated = sample.take(np.arange(count).repeat(starts.shape[1]))
    tops, heights, converged = _ascend(model, repeated, np.concatenate(starts), names, 60)
    tops, rows = tops.reshape(starts.shape), np.arange(count)
    heights, converged = heights.reshape(count, -1), converged.reshape(count, -1)
    best = (heights + 1e-7 * converged).argmax(1)
    table, possible = tops[rows, best], heights[rows, best] > -np.inf
    done = converged[rows, best] & model._summit(sample, tuple(table.T), names)[2]
    rough = np.flatnonzero(possible & ~done)
    if rough.size:
        part = sample.take(rough)
        table[rough] = _finish(model, part, table[rough], heights[rows, best][rough], names)
        # An infinite spike is no estimate. An ordinary peak elsewhere is the usual one to report.
        spikes = rough[spiked(model, part, table[rough])]
        converged[rows, best] = False
        peaks = np.where(converged, heights, -np.inf)[spikes]
        table[spikes], possible[spikes] = tops[spikes, peaks.argmax(1)], converged[spikes].any(1)
    return np.where(possible[:, None], table, np.nan)


def _unbeaten(model: "Numeric", sample: Sample, table: Array, height: Any, names: list[str]) -> Any:
    """Return whether nothing close by is higher, as a kink is when differences round it off."""
    axes = np.eye(table.shape[1])[[model.parameters.index(name) for name in names], None]
    beside = table + np.vstack([axes, -axes]) * model._steps(tuple(table.T), model.parameters) / 20
    return ~(model._loglik(sample, tuple(np.moveaxis(beside, -1, 0))) > height + 1e-7).any(0)


def _rehearse(model: "Numeric", small: Sample, starts: Array, names: list[str]) -> Array:
    """Return the starts, each moved to the peak that it reaches on a sketch, without repeats."""
    tops, heights, converged = _ascend(model, small, starts, names, 60)
    _, distinct = np.unique(heights[converged].round(6), return_index=True)
    return np.concatenate([tops[converged][distinct], starts[~converged]])


def _ascend(
    model: "Numeric", sample: Sample, table: Array, names: list[str], steps: int
) -> Climbed:
    """Return where Newton's method leads: along a cliff, or else freely and then along a ridge."""
    pinned, straight = model._charts(names)
    tops, heights, done = table.copy(), np.full(len(table), -np.inf), np.zeros(len(table), bool)

    def improve(chart: Any, wanted: Array, starts: Array, steps: int) -> None:
        if (rows := np.flatnonzero(wanted)).size:
            climb, part = partial(newton, steps=steps), (sample.take(rows), starts[rows])
            # At a low cliff, a higher peak may well lie inland.
            found = chart.apply(climb, *part, firm=10) if chart else climb(model, *part, names)
            kept = found[1] > heights[rows] - 1e-9
            tops[rows[kept]], heights[rows[kept]], done[rows[kept]] = (a[kept] for a in found)

    for chart in pinned:
        improve(chart, heights == -np.inf, table, steps)
    first = min(steps, 12) if straight else steps
    improve(None, ~done, table, first)
    if steps > first:
        improve(straight, ~done & np.isfinite(heights), tops, steps - first)
    return tops, heights, done


def _finish(
    model: "Numeric", sample: Sample, table: Array, heights: Array, names: list[str]
) -> Array:
    """Return the maximum for rows that Newton's method left anywhere but on a smooth peak."""
    rows = np.flatnonzero(~spiked(model, sample, table))
    pinned, straight = model._charts(names)
    for chart in *pinned, straight:
        if rows.size:
            part = sample.take(rows), table[rows]
            top, height, done = chart.apply(level, *part) if chart else level(model, *part, names)
            done &= height > heights[rows] - 1e-3  # what rounding may have added, far along a ridge
            table[rows[done]], rows = top[done], rows[~done]
    if rows.size:
        table[rows] = polish(model, sample.take(rows), table[rows], names)
    return table
