"""Each mistake raises an error that names the value and what was expected."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lecturekit as lk

NORMAL, COIN, TABLE = lk.Normal(), lk.Bernoulli(), lk.BivariateBernoulli()
FIT, UNIFORM = lk.fit(NORMAL, [1, 2, 4]), lk.fit(lk.Uniform(), [1, 2])

DATA = {
    "empty": lambda: lk.fit(NORMAL, []),
    "NaN at position 1": lambda: lk.fit(NORMAL, [1, None, 2]),
    "position 2": lambda: lk.fit(NORMAL, pd.Series([1, 2, pd.NA], dtype="Int64")),
    "<NA> at position 0": lambda: lk.fit(NORMAL, pd.Series([pd.NA, 1, 2], dtype=object)),
    "NaN at position 0": lambda: lk.fit(NORMAL, np.ma.array([9, 1, 2], mask=[1, 0, 0])),
    r"inf at position 0 \(and 1 more\)": lambda: lk.fit(NORMAL, [np.inf, 1, -np.inf]),
    "'n/a' at position 1": lambda: lk.fit(NORMAL, pd.Series(["1.5", "n/a"])),
    "real numbers, not complex": lambda: lk.fit(NORMAL, [1j, 2]),
    "real numbers, not datetime": lambda: lk.fit(NORMAL, pd.to_datetime(["2020-01-01"])),
    r"one column of values, not data of shape \(2, 2\)": lambda: lk.fit(NORMAL, np.eye(2)),
    "a sequence of values": lambda: lk.fit(NORMAL, 3.0),
    "same length": lambda: lk.fit(lk.NeymanScott(), [[1, 2], [3]]),
    "rows and columns": lambda: lk.fit(lk.NeymanScott(), [1, 2]),
    r"in \[0, 1\], but found 2 at position 1": lambda: lk.fit(COIN, [1, 2]),
    "whole numbers, but found 0.5": lambda: lk.fit(COIN, [1, 0.5]),
    r"in \[0, ∞\), but found -1": lambda: lk.fit(lk.Poisson(), [1, -1]),
    r"in \(0, ∞\), but found -2": lambda: lk.fit(lk.Gamma(), [1, -2]),
    "but found -3": lambda: lk.fit(lk.from_scipy(stats.weibull_min, loc=0), [1, -3]),
    "2×2": lambda: lk.fit(TABLE, np.ones((2, 3))),
    "0 or more, but found -4": lambda: lk.fit(TABLE, [[1, 2], [3, -4]]),
    "0 or more, but found 1.5": lambda: lk.fit(COIN, [1, 0], [1.5, 2]),
    "every count is 0": lambda: lk.fit(COIN, [1, 0], [0, 0]),
    "2 values but counts": lambda: lk.fit(COIN, [1, 0], [1, 2, 3]),
    "found 7 at position 2": lambda: lk.fit(COIN, [1, 0, 7], [0, 2, 3]),
    "change the units": lambda: lk.fit(NORMAL, [1e-200, 3e-200]),
    "takes no counts": lambda: lk.fit(lk.PoissonTrend(), [1, 2], [1, 1]),
}
PARAMETERS = {
    "'sigma': expected one of mu, sigma2": lambda: lk.Normal(sigma=1),
    r"sigma2 must lie in \(0, ∞\), not -1": lambda: lk.Normal(sigma2=-1),
    r"theta must lie in \[0, 1\], not 1.2": lambda: lk.Likelihood(COIN, [1]).log([0.5, 1.2]),
    "not nan": lambda: lk.Likelihood(COIN, [1]).log(np.nan),
    "must be a number, not 'a'": lambda: COIN.sample("a", 5, 0),
    "needs values for mu, sigma2, not 1": lambda: FIT.likelihood.log(1),
    "'sd': expected one of mu, sigma2": lambda: FIT.likelihood.log({"mu": 0, "sd": 1}),
    "one value for each": lambda: lk.simulate(COIN, [0.1, 0.2], 5),
    "sum to 1, not 1.5": lambda: TABLE.sample((0.5, 0.5, 0.5), 5, 0),
    "sum to 1, not 0.4": lambda: TABLE.sample([0.1] * 4, 5, 0),
    "n must be a whole number of at least 1, not 0": lambda: lk.simulate(COIN, 0.5, 0),
    "not 2.5": lambda: COIN.sample(0.5, 2.5, 0),
    "m must be a whole number of at least 2": lambda: lk.NeymanScott(m=1),
    "reps = 1,000,000,000,000 is above the limit of 100,000,000": lambda: lk.simulate(
        COIN, 0.5, 5, 10**12
    ),
    "limit of 100,000,000,000": lambda: lk.simulate(lk.Gamma(), (1, 1), 10**6, 10**6),
    "seed must be": lambda: lk.simulate(COIN, 0.5, 5, seed=-1),
    "seed must be .* not 0.5": lambda: COIN.sample(0.5, 5, 0.5),
    "'median': expected one of mle, moments": lambda: lk.simulate(
        COIN, 0.5, 5, estimators={"a": "median"}
    ),
    "must be a mapping": lambda: lk.simulate(COIN, 0.5, 5, estimators=[np.mean]),
    "'a' must return a number": lambda: lk.simulate(
        COIN, 0.5, 5, 9, estimators={"a": lambda x: None}
    ),
    "with its brackets": lambda: lk.fit(lk.Normal, [1, 2]),
    "no free parameter": lambda: lk.fit(lk.Poisson(theta=1), [1]),
    "Name the parameter": lambda: FIT.interval(),
    "'sigma': expected": lambda: FIT.interval("sigma"),
    r"level must lie in \(0, 1\), not 95": lambda: FIT.interval("mu", level=95),
    "'exact': expected one of likelihood, wald, score": lambda: FIT.interval("mu", method="exact"),
    "State the null": lambda: FIT.test(),
    "must take mu, sigma2": lambda: FIT.derived(lambda s: s),
    "default method is exact": lambda: UNIFORM.interval(method="wald"),
    "no sandwich": lambda: UNIFORM.sandwich_se(),
    "no Fisher information": lambda: lk.newton(UNIFORM.likelihood, 3),
    "no newton step": lambda: lk.one_step(lk.Likelihood(lk.Laplace(scale=1), [1, 2, 4]), 0),
    "no mean": lambda: lk.Cauchy().moment_estimate([1, 2, 4]),
    "not IID": lambda: lk.NormalTrend().cdf(1, 1),
    "no brackets after it": lambda: lk.from_scipy(stats.norm()),
    "'shape': expected one of a, loc, scale": lambda: lk.from_scipy(stats.gamma, shape=1),
    "must be whole numbers": lambda: lk.from_scipy(stats.binom),
    "such as f": lambda: lk.from_log_density(lambda x: -x),
    "no usual range": lambda: lk.from_log_density(lambda x, a: -a * np.log(x)).sample(2, 5, 0),
}


@pytest.mark.parametrize("message", DATA)
def test_bad_data(message):
    with pytest.raises(lk.DataError, match=message):
        DATA[message]()


@pytest.mark.parametrize("message", PARAMETERS)
def test_bad_parameters(message):
    with pytest.raises(lk.ParameterError, match=message):
        PARAMETERS[message]()


@pytest.mark.parametrize("data", [["1", "2"], [1, "2"], np.array([1, "2"], dtype=object)], ids=str)
def test_text_is_refused_even_if_it_spells_a_number(data):
    with pytest.raises(lk.DataError, match=r"not text, but found '[12]'"):
        lk.fit(lk.Normal(), data)


def test_a_ratio_of_two_impossibilities_is_refused():
    with pytest.raises(lk.ParameterError, match="impossible at both 1 and 2"):
        lk.Likelihood(lk.Uniform(), [3.0]).ratio(1, 2)


def test_two_cauchy_values_are_not_called_equal():
    with pytest.raises(lk.NoMaximumError, match="just two values"):
        lk.fit(lk.Cauchy(), [1, 5])
