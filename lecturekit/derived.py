"""Functions of the parameters, by invariance, the delta method and the profile likelihood."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from inspect import signature

import numpy as np

from .confidence import critical, interval
from .display import Table, Tabulated
from .errors import ParameterError
from .estimates import Maximum
from .hypotheses import check
from .models.family import Family
from .numerics import REAL, Array, quiet


class Derived(Tabulated):
    """The MLE g(θ̂) of a function g, with its delta-method `se` and its likelihood `interval`."""

    @quiet
    def __init__(self, g: Callable, name: str, level: float, fit: Maximum, basis: Maximum) -> None:
        self.name, self.level, self._z, self._basis = name, level, critical(level), basis
        self._g, peak = _of_free_parameters(g, fit.family), fit.family.pick(fit.peaks[0, 0])
        point = _around(fit.family, peak, fit.covariance[0])
        # Five-point differences, along axes on which the estimates are independent with variance 1.
        values = [[self._g(point(k * v / 256)) for k in (-2, -1, 1, 2)] for v in np.eye(len(peak))]
        slopes = np.array(values) @ [1, -8, 8, -1] * 256 / 12
        self.estimate, self.se = self._g(peak), float(np.hypot.reduce(abs(slopes)))

    @cached_property
    @quiet
    def interval(self) -> tuple[float, float]:
        """The least and the greatest g(θ) among the θ that the likelihood does not reject."""
        basis, free = self._basis, self._basis.family.free
        check(basis, "likelihood", *free)
        span = interval(basis, None, self.level, "likelihood")[0] if len(free) == 1 else [np.inf]
        if np.isfinite(span).all():
            values = [self._g(value) for value in np.linspace(span[0], span[1], 201)[:, None]]
        else:
            peaks = basis.family.pick(basis.rivals(self._z**2 / 2)[:, 0])
            values = [self._extreme(p, side) for p in peaks if p[0] == p[0] for side in (1, -1)]
        return float(np.min(values)), float(np.max(values))

    def _extreme(self, peak: Array, side: int) -> float:
        """Return how far g can go to one side, among the plausible θ around a peak."""
        from scipy.optimize import brentq, minimize

        basis, k = self._basis, len(peak)
        usable = (
            np.isfinite(covariance := basis.covariance[0]).all() and covariance.diagonal().all()
        )
        point = _around(basis.family, peak, covariance if usable else np.diag(peak**2 + 0.01) / 9)

        def spare(share: float, v: Array) -> float:
            height = basis.loglik.possible(basis.family.point(point(share * v)))
            return max((height - basis.height).item() + self._z**2 / 2, -100)

        def loss(v: Array) -> float:  # a θ that is rejected is drawn back to the last that is not
            share = 1 if spare(1, v) >= 0 else brentq(spare, 0, 1, (v,), xtol=1e-9) * (1 - 1e-8)
            return np.fmin(-side * self._g(point(share * v)), np.inf)

        rises = np.nan_to_num([loss(-v) - loss(v) for v in 0.01 * np.eye(k)])
        start = 2 * self._z * rises / np.hypot.reduce(abs(rises)) if rises.any() else np.ones(k)
        options = {"initial_simplex": start + np.eye(k + 1, k), "xatol": 1e-4, "fatol": np.inf}
        return -side * minimize(loss, start, method="Nelder-Mead", options=options).fun

    def table(self) -> Table:
        """Return the result as one row."""
        header = ("", "estimate", "standard error", f"{100 * self.level:g}% likelihood interval")
        row = (self.name, self.estimate, self.se, self.interval)
        return Table("A function of the parameters", header, [row])


def _around(family: Family, peak: Array, covariance: Array) -> Callable[[Array], Array]:
    """Return a function from a move, in independent standard errors, to a θ within its ranges."""
    pairs = zip((family.ranges[name] for name in family.free), peak, strict=True)
    ranges = [(r if r.low < v < r.high else REAL, v) for r, v in pairs]
    se = np.sqrt(covariance.diagonal())
    axes = np.diag(se)
    with suppress(np.linalg.LinAlgError):  # the estimates at a boundary can be tied to each other
        axes = np.linalg.cholesky(covariance + np.diag(1e-14 * se**2 + 1e-300))
    slopes = np.array([1 / (v - r.low) + 1 / (r.high - v) or 1 for r, v in ranges])  # of `to_line`
    return lambda move: np.array(
        [
            r.from_line(r.to_line(v) + u)
            for (r, v), u in zip(ranges, slopes * (axes @ move), strict=True)
        ]
    )


def _of_free_parameters(function: Callable, family: Family) -> Callable[[Array], float]:
    """Return a user's function as one of the vector of free parameters."""
    wanted = [""] * len(family.free)
    with suppress(ValueError):  # math.log and the like have no signature
        arguments = signature(function).parameters.values()
        if not any(a.kind == a.VAR_POSITIONAL for a in arguments):
            wanted = [a.name for a in arguments if a.default is a.empty and a.kind != a.VAR_KEYWORD]
    if set(wanted) <= {*family.parameters, *family.derived}:
        return lambda at: float(
            function(**{k: family.quantity(k, family.point(at)) for k in wanted})
        )
    if len(wanted) != len(family.free):
        names = ", ".join(family.free)
        raise ParameterError(f"The function must take {names}: some by name, or all in order.")
    return lambda at: float(function(*at))
