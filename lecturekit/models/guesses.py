"""Starting values for a search, in the data's own units."""

from typing import TYPE_CHECKING

import numpy as np

from .sample import Sample
from .space import Array, stack

if TYPE_CHECKING:
    from .numeric import Numeric

MOST_GUESSES = 30_000
PILOTS = 8  # the rows of a large batch that try every guess
STARTS = 3  # the best guesses, each of which is climbed


def sketch(sample: Sample, size: int) -> Array:
    """Return up to `size` evenly spaced order statistics of each row, from least to greatest."""
    n = round(np.max(sample.n))
    ranks = np.linspace(0, n - 1, min(n, size)).round().astype(int)
    if sample.counts is None:
        return np.sort(sample.x)[:, ranks]
    order = sample.x.argsort()
    below = np.take_along_axis(np.broadcast_to(sample.counts, order.shape), order, -1).cumsum(-1)
    places = np.array([np.searchsorted(row, ranks, side="right") for row in below])
    return np.take_along_axis(sample.x, np.take_along_axis(order, places, -1), -1)


def _guesses(x: Array) -> dict[str, list]:
    """Return plausible values, for each sorted row, of each kind of parameter."""
    mean, sd, least, most = x.mean(1), x.std(1), x[:, 0], x[:, -1]
    deciles = x[:, np.linspace(0, x.shape[1] - 1, 11).round().astype(int)].T
    below = [least - sd * share for share in (0.01, 1, 5)]
    logs, reach = np.log(abs(x)), [1.001 * (end - mean) / sd for end in (least, most)]
    return {
        "location": [*deciles[1:-1], mean, *below, most + sd, 0],
        "scale": [
            sd,
            sd / 5,
            3 * sd,
            (deciles[7] - deciles[3]) / 2,
            abs(deciles[5]),
            sd**2 / abs(mean),
            1.1 * (most - least),
            1.1 * abs(x).max(1),
        ],
        "shape": [-2, -0.3, 0.1, 0.5, 1.2, 2, 5, 30, (mean / sd) ** 2, logs.std(1), *reach],
        "other": [sd**2, sd**-2, 1 / sd, 1 / mean, mean / sd**2, logs.mean(1)],
    }


def best_guesses(model: "Numeric", sample: Sample, hints: Array, names: list[str]) -> Array:
    """Return, for each row, the few combinations of guesses with the highest likelihood."""
    x = sketch(sample, 41)
    kinds = _guesses(x)
    if "loc" in names and "scale" not in names and "scale" in model.parameters:
        # A held scale far above the data's spread needs a distant loc, and a shape to match.
        scale = hints[:, model.parameters.index("scale")]
        kinds["location"].append(np.median(x, 1) - scale)
        kinds["shape"] += [scale / x.std(1), x.std(1) / scale]
    options = [
        stack([*(model._guesses(name, kinds) if name in names else []), hint])
        for name, hint in zip(model.parameters, hints.T, strict=True)
    ]
    sizes = [option.shape[1] for option in options]
    if np.prod(sizes, dtype=float) <= MOST_GUESSES:
        picks = np.indices(sizes).reshape(len(sizes), -1)
    else:
        picks = np.random.default_rng(0).integers(sizes, size=(MOST_GUESSES, len(sizes))).T

    def heights(rows: Array, picks: Array, x: Array) -> Array:
        theta = tuple(option[rows][:, pick] for option, pick in zip(options, picks, strict=True))
        values = model._loglik(Sample(x[:, None]).take(rows), theta)
        return np.where(model._inside(theta) & (values < np.inf), values, -np.inf)

    def leaders(rows: Array, picks: Array, count: int) -> Array:
        return np.argsort(-heights(rows, picks, x), kind="stable")[:, :count]

    rows = np.arange(len(hints))
    if len(rows) == 1 and picks.shape[1] > 500:  # the two extreme values rule many guesses out
        possible = heights(rows, picks, x[:, [0, -1]])[0] > -np.inf
        picks = picks[:, possible] if possible.sum() >= STARTS else picks
    if len(rows) > 2 * PILOTS and len(names) > 1:
        # Guesses are in each row's own units, so those that suit a few rows serve for the rest.
        pilots = np.linspace(0, rows[-1], PILOTS).astype(int)[:, None]
        picks = picks[:, np.unique([leaders(pilot, picks, 20) for pilot in pilots])]
    blocks = np.array_split(rows, min(len(rows), 1 + len(rows) * picks.shape[1] // 1000))
    chosen = picks[:, np.concatenate([leaders(block, picks, STARTS) for block in blocks])]
    return stack([each[rows[:, None], pick] for each, pick in zip(options, chosen, strict=True)])
