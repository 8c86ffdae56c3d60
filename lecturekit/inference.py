"""Intervals and tests: the likelihood-ratio, Wald and score statistics, and their inversion."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtri

from .display import Table, Tabulated
from .errors import ParameterError
from .models.family import Family
from .models.loglik import LogLikelihood, bound, has_fisher
from .models.maximum import maximise, mle
from .models.model import Model, require_model
from .numerics import Array, Point, Range, inverse, one_of, over, quiet, stack, unstack
from .numerics.solvers import crossing

METHODS = {"likelihood": "Likelihood-ratio", "wald": "Wald", "score": "Score"}
SIDES = np.array([-1.0, 1.0])


@dataclass(frozen=True, repr=False)
class HypothesisTest(Tabulated):
    """A test's statistic, and its p-value from the χ² distribution with `df` degrees of freedom."""

    method: str
    null: str
    statistic: float
    df: int
    p_value: float

    @classmethod
    def of(
        cls, method: str, null: dict[str, float], statistic: float, df: int = 0
    ) -> "HypothesisTest":
        """Return the result for a null hypothesis, which has one degree of freedom a value."""
        stated = ", ".join(f"{name} = {value:g}" for name, value in null.items())
        statistic, df = max(statistic, 0.0), df or len(null)
        return cls(method, stated, statistic, df, float(chdtrc(df, statistic)))

    def sentence(self) -> str:
        """Return the test in words."""
        found = f"statistic {self.statistic:.4g}, df = {self.df}, p-value {self.p_value:.4g}"
        return f"{METHODS[self.method]} test of {self.null}: {found}."

    def table(self) -> Table:
        """Return the test as one row."""
        row = (self.null, self.statistic, self.df, self.p_value)
        return Table(f"{METHODS[self.method]} test", ("null", "statistic", "df", "p-value"), [row])


@quiet
def intervals(
    model: Model,
    samples: Any,
    name: str | None = None,
    level: float = 0.95,
    method: str = "likelihood",
) -> Array:
    """Return a confidence interval for each sample of a batch, as rows (low, high).

    The arguments are those of `Fit.interval`. A sample with no MLE or no interval gives NaN.

    >>> import lecturekit as lk
    >>> intervals(lk.Poisson(), [[2, 4, 3], [0, 0, 0]]).round(3)
    array([[1.442, 5.408],
           [0.   , 0.64 ]])
    """
    family = require_model(model).given(samples)
    sample = family.read(samples)
    loglik = LogLikelihood(family, family.respecify(sample) or family.sufficient(sample)).rows()
    maximum = Maximum(loglik, mle(loglik, single=sample.x.ndim == 1))
    return maximum.interval(name, level, method).reshape(*sample.x.shape[:-1], 2)


def quantity(family: Family, name: str | None) -> tuple[str, Range]:
    """Return the name and range of what is estimated. The only free parameter needs no naming."""
    if name is None and len(family.free) > 1:
        raise ParameterError(f"Name the parameter: one of {', '.join(family.free)}.")
    ranges = {**{free: family.ranges[free] for free in family.free}, **family.derived}
    name = family.free[0] if name is None else one_of(f"free parameter of {family}", name, ranges)
    return name, ranges[name]


def critical(level: float) -> float:
    """Return the z with P(|Z| ≤ z) = level."""
    return -ndtri((1 - Range(0, 1).check("level", level, True)) / 2)


class Maximum:
    """The maximum for each row of a batch. `peaks` is (peak, row, parameter), the MLE first."""

    def __init__(self, loglik: LogLikelihood, peaks: Array) -> None:
        self.loglik, self.family, self.peaks = loglik, loglik.family, peaks
        self.theta = tuple(peaks[0].T)
        self.height = loglik(self.theta)
        self._intervals: dict[tuple, Array] = {}

    @cached_property
    def observed(self) -> Array:
        """The inverse of Jₙ: NaN unless ℓ is a smooth hill at the maximum."""
        if self.family.defines("curvature"):
            covariance, definite = inverse(self.loglik.information(self.theta))
            return np.where(definite[:, None, None], covariance, np.inf)
        derivatives, at, rows = self.loglik.differences(self.theta)
        return derivatives.covariance(at, rows)

    @cached_property
    def covariance(self) -> Array:
        """The inverse of Jₙ, or of Iₙ where the two are equal or where only that exists."""
        family, sample = self.family, self.loglik.sample
        if (known := family.covariance(sample, self.theta)) is not None:
            return known
        equal = family.defines("sufficient") and family.defines("fisher")
        if not equal and not (np.isnan(self.observed).any() and has_fisher(family, self.theta)):
            return self.observed
        expected = bound(family, self.theta) / np.reshape(sample.n, (-1, 1, 1))
        return (
            expected if equal else np.where(np.isnan(self.observed), abs(expected), self.observed)
        )

    def variance(self, name: str) -> Array:
        """Return the squared standard error of a parameter, or of a derived quantity."""
        if name not in self.family.free:
            return self.family.derived_variance(name, self.loglik.sample, self.theta)
        return self.covariance[:, self.family.free.index(name), self.family.free.index(name)]

    def rivals(self, depth: float) -> Array:
        """Return the peaks within `depth` of the highest, with NaN for the others."""
        known = self.family.peaks(self.loglik.sample, depth, **self.family.fixed)
        peaks = self.peaks if known is None else known
        high = self.loglik(unstack(peaks)) >= self.height - depth - 1e-9
        return np.where(high[..., None], peaks, np.nan)

    def at_edge(self, name: str) -> Array:
        """Return whether the least move of a parameter would make the data impossible."""
        if (
            self.family.defines("curvature")
            or not (rough := np.isnan(self.observed[:, 0, 0])).any()
        ):
            return np.zeros(len(self.height), dtype=bool)
        i, moved = self.family.parameters.index(name), np.array([self.peaks[0]] * 2)
        unit = (
            0 if self.family.ranges[name].bounded else np.ptp(self.loglik.sample.variables()[0], 1)
        )
        moved[..., i] += SIDES[:, None] * 1e-6 * (abs(self.theta[i]) + unit)
        impossible = self.family.inside(unstack(moved)) & ~(self.loglik(unstack(moved)) > -np.inf)
        return rough & impossible.any(0)

    def holding(self, **held: Array) -> Point:
        """Return the maximum for one sample, with some parameters held at each of some values."""
        family, near = self.family, self.theta
        if not family.defines("curvature") and np.isfinite(covariance := self.observed[0]).all():
            # The others start from their regression on these, unless that is a worse start.
            i, peak = [family.free.index(name) for name in held], family.pick(self.peaks[0])
            moves = stack([*held.values()]) - peak[:, i]
            along = family.point(peak + moves @ inverse(covariance[i][:, i])[0] @ covariance[i])
            alone = tuple(held.get(k, v) for k, v in zip(family.parameters, near, strict=True))
            better = self.loglik.possible(along) > self.loglik.possible(alone)
            near = tuple(np.where(better, *pair) for pair in zip(along, alone, strict=True))
        return maximise(self.loglik, near, **held)

    def statistic(self, method: str, null: Point, rows: Any = slice(None)) -> Array:
        """Return the likelihood-ratio or score statistic, given the maximum under the null."""
        loglik, family = self.loglik.take(rows), self.family
        if method == "likelihood":
            return 2 * loglik.log_ratio(tuple(self.peaks[0, rows].T), null, self.height[rows])
        score = loglik.score(null)[..., None]
        if self._has_fisher:
            variance = bound(family, null) / np.reshape(loglik.sample.n, (-1, 1, 1))
        else:
            variance, definite = inverse(loglik.information(null))
            variance[~definite] = np.nan
        return np.where(np.isinf(score).any((1, 2)), np.inf, (score.mT @ variance @ score)[:, 0, 0])

    def test(self, method: str, null: dict[str, float]) -> HypothesisTest:
        """Return the test that the named parameters take the given values, for a batch of one."""
        family = self.family
        if not null:
            raise ParameterError(f"State the null hypothesis, as in test({family.free[0]}=1).")
        held = {k: np.array([quantity(family, k)[1].check(k, v, True)]) for k, v in null.items()}
        self.check(method, *held)
        df = len(held)
        if family.defines("exact_p_value"):  # −2 ln p is then χ²(2)
            statistic, df = -2 * np.log(family.exact_p_value(self.loglik.sample, *held.values())), 2
        elif method != "wald":
            statistic = self.statistic(method, self.holding(**held))
        else:
            distance = np.array([family.quantity(k, self.theta) - v for k, v in held.items()])
            statistic = over(distance**2, self.variance(next(iter(held))))
            if df > 1:
                i = [
                    family.free.index(one_of("parameter for a joint test", k, family.free))
                    for k in held
                ]
                statistic = distance.T @ inverse(self.covariance[0, i][:, i])[0] @ distance
        if np.isnan(statistic):
            raise ParameterError(
                f"The {METHODS[method]} test needs an information that is positive, and here it "
                'is not. Use method="likelihood".'
            )
        return HypothesisTest.of(method, null, statistic.item(), df)

    def interval(self, name: str | None, level: float, method: str) -> Array:
        """Return, for each row, the least and greatest values that the test does not reject."""
        name, z, sample = quantity(self.family, name)[0], critical(level), self.loglik.sample
        self.check(method, name)
        if (name, z, method) not in self._intervals:
            ends = self.family.exact_interval(sample, level)
            if method == "wald":
                estimate, se = self.family.quantity(name, self.theta), np.sqrt(self.variance(name))
                ends = np.where(np.isinf(se), 0, estimate)[:, None] + SIDES * z * se[:, None]
            ends = self.span(name, z, method) if ends is None else ends
            none = np.isnan(self.peaks[0]).any(1) | self.at_edge(name)
            self._intervals[name, z, method] = np.where(none[:, None], np.nan, ends)
        return self._intervals[name, z, method]

    def span(self, name: str, z: float, method: str = "likelihood") -> Array:
        """Return where the statistic reaches z², searching outwards from the outermost peaks."""
        family, space = self.family, quantity(self.family, name)[1]
        peaks = self.rivals(z * z / 2) if method == "likelihood" else self.peaks[:1]
        values = family.quantity(name, unstack(peaks))
        outer = np.fmax(values[..., None] * SIDES, -np.inf).argmax(0)
        anchors, ends = np.take_along_axis(values.T, outer, 1), np.zeros(outer.shape) + space[:2]
        # An estimate at an end of its range is that end of the interval, and an undefined one both.
        row, end = np.nonzero((anchors != ends) & ~np.isnan(anchors))
        side, anchor, se = SIDES[end], anchors[row, end], np.sqrt(self.variance(name))[row]
        unit = abs(space.to_line(anchor + se / 1024) - space.to_line(anchor)) * 1024
        usual = 1 if space.bounded else np.nan_to_num(abs(anchor) / 10, posinf=1) + (anchor == 0)
        unit = np.where((unit > 0) & (unit < (1 if space.bounded else np.inf)), unit, usual)
        # A search follows the ridge through its last two points. The covariance shows the way out.
        searched, last = not family.defines("curvature"), peaks[outer[row, end], row]
        earlier, moving = last.copy(), family.pick(range(last.shape[1]))
        if searched:
            along = self.observed[row, family.free.index(name)] / se[:, None]
            earlier[:, moving] -= side[:, None] * np.nan_to_num(along)

        def root_statistic(u: Array, some: Array) -> Array:
            part, value = self.loglik.take(row[some]), space.from_line(side[some] * u)
            start = _ahead(part, earlier[some], last[some], name, value) if searched else None
            theta = maximise(part, start, True, **{name: value})
            statistic = self.statistic(method, theta, row[some])
            kept = some[statistic < 4 * z * z]
            earlier[kept], last[kept] = last[kept], stack(theta)[statistic < 4 * z * z]
            # The cap keeps secant steps useful where the statistic is infinite.
            return np.fmin(np.sqrt(statistic.clip(0, 100 * z * z + 100)), np.inf)

        longest = 1.5 if space.bounded and (searched or method == "score") else np.inf
        found = crossing(root_statistic, z, side * space.to_line(anchor), unit, longest, searched)
        ends[row, end] = space.from_line(side * found)
        family.check_estimates(unstack(last))
        return ends

    @cached_property
    def _has_fisher(self) -> bool:
        return has_fisher(self.family, tuple(np.nanmedian(self.peaks[0], axis=0)))

    def check(self, method: str, *names: str) -> None:
        """Refuse a method that does not hold for these parameters."""
        if one_of("method", method, METHODS) != "likelihood" and self.family.defines(
            "exact_interval"
        ):
            raise ParameterError(
                f"The {METHODS[method]} method needs Fisher information, and {self.family} has "
                "none because its support depends on theta. The default method is exact here."
            )
        for name in names if len(self.height) == 1 else ():
            if self.at_edge(name)[0]:
                raise ParameterError(
                    f"The estimate of {name} lies where the support meets the data, so no χ² "
                    f"interval or test holds at any n. Fix {name}, or use lk.simulate to find the "
                    "estimate's distribution. lk.Uniform() has exact intervals."
                )


def _ahead(loglik: LogLikelihood, earlier: Array, last: Array, name: str, value: Array) -> Point:
    """Return a start with a parameter moved on: along the line through two points, or alone."""
    i = loglik.family.parameters.index(name)
    share = (value - last[:, i]) / (last[:, i] - earlier[:, i])
    options = np.array([last, last + (last - earlier) * share[:, None]])
    options[..., i] = value
    return unstack(options[loglik.possible(unstack(options)).argmax(0), np.arange(len(last))])
