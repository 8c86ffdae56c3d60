"""Functions whose textbook forms lose every digit to cancellation somewhere in their range."""

from typing import Any

import numpy as np
from scipy.special import digamma, gammaln, zeta

from .arrays import Array

LARGE = 50  # from here on, the asymptotic series below are exact to double precision


def over(top: Any, bottom: Any) -> Array:
    """Return top / bottom, taking 0 / 0 as 0: a term that never occurred adds nothing."""
    return np.where(top == 0, 0, top / bottom)


def log_ratio(x: Any, m: Any) -> Array:
    """Return ln(x / m), however near or far apart the two are."""
    d = (x - m) / m
    return np.where(abs(d) < 0.5, np.log1p(d), np.log(x) - np.log(m))


def excess(x: Any, m: Any) -> Array:
    """Return r − 1 − ln r for r = x / m."""
    d = (x - m) / m
    return np.where(abs(d) < 1e-4, d * d * (1 / 2 - d * (1 / 3 - d / 4)), d - log_ratio(x, m))


def stirling(a: Any) -> Array:
    """Return a ln a − a − ln Γ(a)."""
    t = 1 / (a * a)
    series = np.log(a / (2 * np.pi)) / 2 - (1 / 12 - t * (1 / 360 - t / 1260)) / a
    return np.where(a < LARGE, a * np.log(a) - a - gammaln(a), series)


def digamma_gap(a: Any) -> Array:
    """Return ln a − ψ(a)."""
    t = 1 / (a * a)
    series = 0.5 / a + t * (1 / 12 - t * (1 / 120 - t * (1 / 252 - t / 240)))
    return np.where(a < LARGE, np.log(a) - digamma(a), series)


def trigamma_gap(a: Any) -> Array:
    """Return a ψ′(a) − 1."""
    t = 1 / (a * a)
    series = 0.5 / a + t * (1 / 6 - t * (1 / 30 - t * (1 / 42 - t / 30)))
    return np.where(a < LARGE, a * zeta(2, a) - 1, series)
