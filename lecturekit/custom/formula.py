"""A user's formula: its parameters, and the ranges over which it is finite."""

from collections.abc import Callable, Iterator, Sequence
from inspect import signature
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..models.model import Model
from ..numerics import PROBABILITY, REAL, Array, Point, Range, one_of
from ..numerics.guesses import guesses

Terms = Callable[[Point], Array]  # the formula at one θ, for some fixed data


class FormulaModel(Model):
    """A model made from function(data, first_parameter, second, ...)."""

    function: Callable[..., Any]
    defaults: dict[str, float]
    chosen: dict[str, Range]  # the ranges that the user gave

    def __init__(self, function: Any, bounds: Any, fixed: dict[str, float]) -> None:
        arguments = list(signature(function).parameters.values())[1:] if callable(function) else []
        arguments = [a for a in arguments if a.kind != a.KEYWORD_ONLY or a.default is a.empty]
        if not arguments or any(a.kind > a.POSITIONAL_OR_KEYWORD for a in arguments):
            raise ParameterError("The formula must be a function such as f(x, mu, sigma).")
        names = [argument.name for argument in arguments]
        chosen = {one_of("parameter", k, names): Range.of(k, v) for k, v in (bounds or {}).items()}
        ranges = {name: chosen.get(name, REAL) for name in names}
        defaults = {a.name: a.default for a in arguments if a.default is not a.empty}
        defaults = {name: ranges[name].check(name, v, True) for name, v in defaults.items()}
        vars(self).update(function=function, defaults=defaults, chosen=chosen, ranges=ranges)
        vars(self)["typical"] = [defaults.get(name, r.typical) for name, r in ranges.items()]
        super().__init__(**fixed)

    def attempt(self, data: Any, *theta: Any) -> Any:
        """Return the function's value: NaN where `math` or the like refuses its argument."""
        try:
            value = self.function(data, *theta)
        except (ArithmeticError, AttributeError, TypeError, ValueError):
            return np.nan
        if value is None:
            raise ParameterError(f"{self.name} returns nothing. Is its `return` missing?")
        return np.nan if isinstance(value, complex) else value

    def candidates(self, variables: Sequence[Array]) -> Iterator[Point]:
        """Yield values of θ at which the formula might be finite, the plainest first."""
        rng, k, pool = np.random.default_rng(0), len(self.parameters), guesses(variables)[0]
        plain = 0.41 + 0.07 * np.arange(k) / k**0.5  # all different, so no symmetry is an accident
        wild = rng.choice(pool[np.isfinite(pool) & (pool != 0)], (600, k)) * (0.9 + plain / 4)
        points = np.unique(np.where(rng.random((600, k)) < 0.5, plain, wild), axis=0)
        oddness = (abs(points) > 1).sum(1) + 2 * k * (points < 0).sum(1) + (points != plain).mean(1)
        for given in self.defaults | self.fixed, self.fixed:
            for point in np.vstack([plain, points[oddness.argsort()]]):
                yield tuple(
                    np.float64(given.get(name, v if r.holds(v) else r.from_line(np.tanh(v))))
                    for (name, r), v in zip(self.ranges.items(), point, strict=True)
                )

    def settle(self, terms: Terms, base: Point, size: float) -> None:
        """Find each range that the user did not give, from a θ at which the formula is finite.

        The data are at most about `size`, which shows at what scale or rate a mixture is finite.
        """
        found = {k: find_range(terms, base, i) for i, k in enumerate(self.ranges) if k in self.free}
        ends = [(found | self.chosen).get(name, Range(high=0)).high for name in self.ranges]
        factors = 1 + np.arange(len(base)) / 7
        points = [
            np.where(np.isinf(ends), unit * factors, base) for unit in (size, 1 / (size or 1))
        ]
        for i, name in enumerate(self.ranges):
            if name in found and any(_is_weight(terms, at, i) for at in (np.array(base), *points)):
                found[name] = PROBABILITY
        ranges = {**self.ranges, **found, **self.chosen}
        typical = [(self.defaults | self.fixed).get(name, r.typical) for name, r in ranges.items()]
        usable = np.isfinite(terms(tuple(np.array(typical))))[np.isfinite(terms(base))].all()
        vars(self).update(ranges=ranges, typical=typical if usable else base)

    def other_start(self, sample: Any) -> Any:
        return self.defaults and self.point(self.pick(self.typical))

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "").replace("<lambda>", "") or "formula"


def _is_weight(terms: Terms, at: Array, i: int) -> bool:
    """Return whether a parameter weights two densities, each with some parameter of its own."""

    def moved(weight: float, other: int = i) -> Array:
        others = np.where(np.arange(len(at)) == other, 0.9 * at, at)
        return np.atleast_2d(terms(tuple(np.where(np.arange(len(at)) == i, weight, others))))[0]

    none, half, whole = moved(0), moved(0.5), moved(1)
    linear = none.size == 1 or np.allclose(np.logaddexp(none, whole), half + np.log(2))
    if not (linear and np.isfinite([none, whole]).all()):
        return False
    idle = [{j for j in range(len(at)) if (moved(w, j) == moved(w)).all()} for w in (0, 1)]
    return bool(idle[0] - idle[1] and idle[1] - idle[0])


def find_range(terms: Terms, base: Point, i: int) -> Range:
    """Return a parameter's range, which ends at −1, 0 or 1 only if the formula itself does.

    Any other limit, or one that depends on the data, is left for the search to run into.
    """
    usable = np.isfinite(first := terms(base))

    def at(value: float, turned: int | None = None) -> Array:
        theta = [value if j == i else v + np.pi * (j == turned) for j, v in enumerate(base)]
        return terms(tuple(np.array(theta)))[usable]

    def ends(edge: int, side: int) -> bool:
        inside, outside = at(edge - side * 1e-9), at(edge + side * (1e-9 if edge else 1e-100))
        if np.isnan(outside).any():
            return not np.isnan(inside).any()
        if (edge, side) in ((0, -1), (1, 1)) and not np.isfinite(outside).any():  # as after an `if`
            return bool(np.isfinite(inside).any() and (not edge or ends(0, -1)))
        # ln Γ has values beyond its pole, between further poles, but they are no part of a model.
        finite = [np.isfinite(at(edge + side * step)).all() for step in (0, 2, 4, 2.5)]
        return finite == [False, False, False, True]

    def same(values: Array) -> bool:
        return np.allclose(values, first[usable], 1e-12, 1e-12)

    low = next((edge for edge in (1, 0, -1) if edge < base[i] and ends(edge, -1)), -np.inf)
    high = next((edge for edge in (-1, 0, 1) if edge > base[i] and ends(edge, 1)), np.inf)
    # If a change of sign gives the same model, as for σ² or a direction turned by π, keep one.
    mirrored = low < 0 < high and any(same(at(-base[i], j)) for j in range(len(base)))
    return Range(0 if mirrored and not same(at(0.9 * base[i])) else low, high, closed=True)
