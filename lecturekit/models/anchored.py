"""A SciPy family in coordinates that make its likelihood easy to climb."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from .climbs import Climbed
from .numeric import Numeric
from .sample import Sample
from .space import REAL, Array, Point, stack

MOVES = np.array([move for move in product((-1, 0, 1), (-1.001, 0, 1.001)) if any(move)])
# These tend to another family as a shape runs off, and their quantiles stay quick on the way.
RIDGED = {"beta", "betaprime", "burr", "burr12", "exponweib", "f", "fatiguelife"}
RIDGED |= {"gengamma", "genlogistic", "invgamma", "johnsonsb", "johnsonsu", "loggamma", "lomax"}
RIDGED |= {"loglaplace", "mielke", "weibull_max"}
# These do too, but have slow quantiles. Their one shape is roughly their centre, which serves.
CENTRED = {"foldnorm", "rice"}
# The shapes that cut these off below and above.
TRUNCATED = dict.fromkeys(("loguniform", "reciprocal", "truncnorm", "truncweibull_min"), ("a", "b"))
TRUNCATED |= {"truncexpon": ("", "b"), "truncpareto": ("", "c")}


class Anchored(Numeric):
    """A family with `loc` replaced by one quantile, and `scale` by the distance to another.

    The data fix both whatever the shapes are, so a ridge along which a shape runs off to a
    limiting family becomes straight. If `loc` is held, the distance runs from it to the first.

    A level of 0 or 1 is an end of the support. It is pinned to the nearest observation, which
    leaves a smooth likelihood where there was a cliff. `cuts` maps an end to the place in θ of a
    shape that only truncates there. That shape is replaced by the end itself, and pinned too.
    """

    _base: Any
    _levels: tuple[float, float]
    _cuts: dict[int, int]
    _pinned: list[str]

    def __init__(self, base: Any, names: tuple, levels: tuple, cuts: dict[int, int]) -> None:
        moving = [name for name in ("loc", "scale") if name in names]
        pinned = [name for name, p in zip(moving, levels, strict=False) if p in (0, 1)]
        free = tuple(name for name in names if base.parameters.index(name) not in cuts.values())
        vars(self).update(_base=base, _levels=levels, _cuts=cuts, _pinned=pinned, free=free)
        space = base._space | {base.parameters[i]: REAL for i in cuts.values()}
        vars(self).update(parameters=base.parameters, _space=space)

    def apply(
        self, climb: Callable[..., Climbed], sample: Sample, table: Array, firm: float = 0
    ) -> Climbed:
        """Return a climb's result in the usual parameters: ℓ = −∞ if an end would do better free.

        The climb is complete only if ℓ falls at least at the rate `firm` as a pinned end is freed.
        """
        origin, unit = self._marks(*table.T[:-2])
        table = stack([*table.T[:-2], table[:, -2] + table[:, -1] * origin, table[:, -1] * unit])
        least, most = sample.ends()
        # Rounding must not leave an observation outside.
        margin = 1e-12 * (most - least) + 4 * np.spacing(np.maximum(-least, most))
        ends = np.where(least < most, [least - margin, most + margin], np.nan)  # or it is a spike
        for end, i in self._cuts.items():
            table[:, i] = ends[end]
        if "loc" in self._pinned:
            table[:, -2] = ends[int(self._levels[0])]
        if "scale" in self._pinned:
            table[:, -1] = abs(ends[int(self._levels["loc" in self.free])] - table[:, -2])
        if names := [name for name in self.free if name not in self._pinned]:
            table, heights, done = climb(self, sample, table, names)
        else:
            heights, done = self._loglik(sample, tuple(table.T)), np.ones(len(table), dtype=bool)
        if self._pinned:
            moves = np.unique(MOVES * np.isin(["loc", "scale"], self._pinned), axis=0)
            place, width = table.T[-2:, None] + 1e-6 * table[:, -1] * moves.T[..., None]
            freed = self._loglik(sample, (*table.T[:-2], place, width))[moves.any(1)]
            rate = 1e6 * (heights - np.fmax(freed, -np.inf).max(0))
            heights, done = np.where(rate >= 0, heights, -np.inf), done & (rate >= firm)
        return stack(self._usual(*table.T)), np.fmax(heights, -np.inf), done & np.isfinite(heights)

    def _marks(self, *shapes: Array) -> tuple[Any, Any]:
        """Return the place and the distance at loc = 0 and scale = 1."""
        family = self._base._family
        if family.name in RIDGED:
            levels = np.reshape(self._levels, (2, *[1] * max(map(np.ndim, shapes))))
            first, second = family.ppf(levels, *shapes)
        elif self._pinned:  # no quantile is needed but the ends
            ends = family._get_support(*shapes)
            first = ends[int(self._levels[0])]
            second = ends[1] if self._levels[1] == 1 else first + 1
        else:
            return shapes[0] if family.name in CENTRED else 0, 1
        if "loc" not in self.free:
            return 0, abs(first)
        return first, abs(second - first) if "scale" in self.free else 1

    def _usual(self, *theta: Array) -> Point:
        *shapes, place, width = theta
        origin, unit = self._marks(*shapes)
        loc, scale = place - width / unit * origin, width / unit
        for i in self._cuts.values():
            shapes[i] = (shapes[i] - loc) / scale
        return *shapes, loc, scale

    def _log_density(self, x: Array, *theta: Array) -> Array:
        return self._base._log_density(x, *self._usual(*theta))

    def _inside(self, theta: Point) -> Any:
        inside = super()._inside(theta)
        if self._base._name in RIDGED:  # further out, rounding can pass for a higher likelihood
            inside = inside & (stack(theta[:-2]).max(-1) < 1e10)
        return inside

    def _units(self, theta: Point) -> list[Array]:
        return self._base._units(theta)


@lru_cache(maxsize=64)
def charts(model: Any, *names: str) -> tuple[list[Anchored], Anchored | None]:
    """Return the family pinned at each choice of the cliffs that can move, and pinned at none."""
    if model.discrete:
        return [], None
    shapes, moving = model._example[:-2], ("loc" in names) + ("scale" in names)
    ends = np.array(model._family._get_support(*shapes), dtype=float)
    steep = np.isfinite(model._extended(ends, *np.array([*shapes, 0, 1])))
    cliffs, cuts = np.flatnonzero(steep).tolist(), {}
    if len(cliffs) > moving and model._name in TRUNCATED:
        places = enumerate(TRUNCATED[model._name])
        cuts = {end: model.parameters.index(name) for end, name in places if name in names}
    cliffs = [end for end in cliffs if end not in cuts and moving and (ends[end] or "loc" in names)]
    choices = [(0, 1)] * (len(cliffs) == moving == 2) + [(end, 0.5) for end in cliffs]
    pinned = [Anchored(model, names, p, cuts) for p in choices + [(0.5, 0.5)] * bool(cuts)]
    ridged = model._name in RIDGED | (CENTRED if "loc" in names else set())
    ridged &= 0 < moving < len(names)
    return pinned, Anchored(model, names, (0.75, 0.25), {}) if ridged else None
