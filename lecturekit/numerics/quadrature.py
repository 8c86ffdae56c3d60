"""The distribution function of a log-density, as a table."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.special import expit

from .arrays import Array
from .ranges import Range

DISTANCES = np.geomspace(1e-100, 1e100, 1001)
LEVELS = expit(np.linspace(-25, 25, 2001))


def tabulate(logpdf: Callable, theta: tuple, support: Range, discrete: bool) -> tuple:
    """Return a grid that follows the mass in any units, the cdf along it, and ln ∫f, or NaN."""

    def integrate(grid: Array) -> tuple[Array, Array, float]:
        grid = np.unique(grid.round() if discrete else grid)
        grid = grid[support.holds(grid)]
        logs = logpdf(grid, *theta)
        logs = np.where(logs < np.inf, logs, -np.inf)
        f, width = np.exp(logs - logs.max()), np.diff(grid)
        # On the integers each point counts once, and those between points are interpolated.
        cdf = (np.r_[0, (width - discrete) * (f[1:] + f[:-1]) / 2] + discrete * f).cumsum()
        return grid, cdf / cdf[-1], np.log(cdf[-1]) + logs.max()

    origins = np.array([0, support.low, support.high])[:, None]
    # A formula with x! in it would never return from a huge x, so whole numbers go out by stages.
    for reach in 2.0 ** np.arange(6, 52, 2) if discrete else [np.inf]:
        steps = np.r_[0, np.arange(min(reach, 512) * discrete), DISTANCES[reach > DISTANCES]]
        grid, cdf, total = integrate(origins + np.r_[-steps, steps])
        far = abs(grid - origins).min(0) > reach / 2
        if np.diff(cdf, prepend=0)[far].sum() < 1e-14 and np.isfinite(total):
            break
    for _ in range(8):  # each pass puts more points where the last found the mass
        coarse = np.diff(cdf)[np.diff(grid) > discrete]
        if not np.max(coarse, initial=0) > 5e-4:
            break
        grid, cdf, total = integrate(np.r_[grid, np.interp(LEVELS, cdf, grid)])
        grid, cdf, total = integrate(np.r_[grid, grid[1:] / 2 + grid[:-1] / 2])
    least, most = np.interp([0.001, 0.999], cdf, grid)
    diverges = not max(-least, most) < (1e14 if discrete else 1e90)
    return grid, cdf, np.nan if diverges else total


def between(ends: Array, support: Range, discrete: bool) -> tuple[Array, Array]:
    """Return nodes and weights for integrals between some ends, which are then smooth in θ."""
    ends = np.unique(ends[np.isfinite(ends)])
    if discrete:
        return np.arange(max(support.low, ends[0] - 2000), ends[-1] + 2000), np.ones(1)
    steps = (np.ptp(ends) or abs(ends[0]) or 1) * 4.0 ** np.arange(-20, 21)
    edges = np.r_[ends, np.linspace(ends[0], ends[-1], 30), ends[0] - steps, ends[-1] + steps]
    edges = np.r_[edges, support[:2], support.low + steps, support.high - steps]
    edges, (nodes, weights) = np.unique(edges[support.holds(edges)]), leggauss(8)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()
