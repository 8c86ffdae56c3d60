"""The maximum of each log-likelihood of a batch: by the family's formula, or by a search."""

from typing import Any

import numpy as np

from ..errors import NoMaximumError
from ..numerics import Array, Point, stack, unstack
from .loglik import LogLikelihood
from .searching import Search


def mle(loglik: LogLikelihood, near: Point | None = None, single: bool = False) -> Array:
    """Return every high peak of each row, as (peak, row, parameter), with the MLE first.

    A row with no maximum is NaN, unless it is a `single` sample, when an error says why.
    """
    family = loglik.family
    peaks, smooth = _peaks(loglik, near, False, {})
    peaks[:, ~family.inside(unstack(peaks[0]))] = np.nan
    for name in () if family.has_limits else family.free:
        rough = np.flatnonzero(~smooth & ~np.isnan(peaks[0, :, 0]))
        if rough.size and not family.ranges[name].bounded:
            theta = unstack(peaks[0, rough])
            outwards = np.copysign(1, family.quantity(name, theta))
            part = loglik.take(rough)
            runs_off = levels_off(part, theta, name, outwards) | _overflows(part, theta)
            peaks[:, rough[runs_off]] = np.nan
    if single and np.isnan(peaks[0]).any():
        raise NoMaximumError(f"The {family} likelihood has no maximum: {family.unbounded}.")
    family.check_estimates(unstack(peaks[0]))
    return peaks


def maximise(loglik: LogLikelihood, near: Any = None, local: bool = False, /, **held: Any) -> Point:
    """Return the maximising θ for each row, with the fixed parameters and any others held.

    A search starts from `near`. Unless it is `local`, it also starts from guesses.
    """
    return unstack(_peaks(loglik, near, local, held)[0][0])


def levels_off(loglik: LogLikelihood, theta: Point, name: str, side: Any) -> Array:
    """Return whether the profile likelihood stays as high far to one side of the estimate."""
    space, value = loglik.family.ranges[name], loglik.family.quantity(name, theta)
    far = space.from_line(space.to_line(value) + side * (3 if space.bounded else abs(value) + 1))
    # Under separation the coefficients grow in proportion, unless one does so alone.
    grown, height = tuple(each * far / value for each in theta), loglik(theta)
    near = tuple(np.where(loglik.possible(grown) > height - 1, grown, theta))
    return loglik(maximise(loglik, near, True, **{name: far})) > height - 1e-4


def _overflows(loglik: LogLikelihood, theta: Point) -> Array:
    """Return whether the range of floats hides what lies further out, as in ln(1 + exp(710))."""
    flagged: list = []
    with np.errstate(over="call", call=lambda *flag: flagged.append(flag)):
        beyond = loglik(tuple(3 * value for value in theta))
    return ~np.isfinite(beyond) & bool(flagged)


def _peaks(loglik: LogLikelihood, near: Any, local: bool, held: dict) -> tuple[Array, Any]:
    """Return the peaks, and whether the highest is smooth."""
    family, sample = loglik.family, loglik.sample
    held = {name: np.asarray(value) for name, value in (family.fixed | held).items()}
    theta = dict(zip(family.parameters, near or family.typical, strict=True)) | held
    known = theta.values() if len(held) == len(theta) else family.estimate(sample, **held)
    table = stack([*(known or theta.values()), sample.zeros])[:, :-1]
    if known:
        return table[None], np.ones(len(table), dtype=bool)
    return Search(loglik, table, held).run(near is not None, local)
