"""The likelihood-ratio, Wald and score tests."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc

from .display import Table, Tabulated
from .errors import ParameterError
from .estimates import Maximum, quantity
from .models.loglik import bound
from .numerics import Array, Point, inverse, one_of, over

METHODS = {"likelihood": "Likelihood-ratio", "wald": "Wald", "score": "Score"}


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


def hypothesis_test(maximum: Maximum, method: str, null: dict[str, float]) -> HypothesisTest:
    """Return the test that the named parameters take the given values, for a batch of one."""
    family = maximum.family
    if not null:
        raise ParameterError(f"State the null hypothesis, as in test({family.free[0]}=1).")
    held = {k: np.array([quantity(family, k)[1].check(k, v, True)]) for k, v in null.items()}
    check(maximum, method, *held)
    df = len(held)
    if family.defines("exact_p_value"):  # −2 ln p is then χ²(2)
        value, df = -2 * np.log(family.exact_p_value(maximum.loglik.sample, *held.values())), 2
    elif method != "wald":
        value = statistic(maximum, method, maximum.holding(**held))
    else:
        distance = np.array([family.quantity(k, maximum.theta) - v for k, v in held.items()])
        value = over(distance**2, maximum.variance(next(iter(held))))
        if df > 1:
            names = [one_of("parameter for a joint test", k, family.free) for k in held]
            i = [*map(family.free.index, names)]
            value = distance.T @ inverse(maximum.covariance[0, i][:, i])[0] @ distance
    if np.isnan(value):
        raise ParameterError(
            f"The {METHODS[method]} test needs an information that is positive, and here it "
            'is not. Use method="likelihood".'
        )
    return HypothesisTest.of(method, null, value.item(), df)


def statistic(maximum: Maximum, method: str, null: Point, rows: Any = ...) -> Array:
    """Return the likelihood-ratio or score statistic, given the maximum under the null."""
    loglik, family = maximum.loglik.take(rows), maximum.family
    if method == "likelihood":
        return 2 * loglik.log_ratio(tuple(maximum.peaks[0, rows].T), null, maximum.height[rows])
    score = loglik.score(null)[..., None]
    if maximum.regular:
        variance = bound(family, null) / np.reshape(loglik.sample.n, (-1, 1, 1))
    else:
        variance, definite = inverse(loglik.information(null))
        variance[~definite] = np.nan
    return np.where(np.isinf(score).any((1, 2)), np.inf, (score.mT @ variance @ score)[:, 0, 0])


def check(maximum: Maximum, method: str, *names: str) -> None:
    """Refuse a method that does not hold for these parameters."""
    exact = maximum.family.defines("exact_interval")
    if one_of("method", method, METHODS) != "likelihood" and exact:
        raise ParameterError(
            f"The {METHODS[method]} method needs Fisher information, and {maximum.family} has "
            "none because its support depends on theta. The default method is exact here."
        )
    for name in names if len(maximum.height) == 1 else ():
        if maximum.at_edge(name)[0]:
            raise ParameterError(
                f"The estimate of {name} lies where the support meets the data, so no χ² "
                f"interval or test holds at any n. Fix {name}, or use lk.simulate to find the "
                "estimate's distribution. lk.Uniform() has exact intervals."
            )
