"""The orientation's first picture, and the paths that it offers through the course."""

import itertools
import re
from pathlib import Path

import pytest
import sympy as sp
from drawing import pressed
from formulas import shown

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def line_of(number, start):
    (path,) = NOTEBOOKS.glob(f"{number:02}-*.ipynb")
    return next(line for line in path.read_text(encoding="utf-8").splitlines() if start in line)


def test_four_times_the_measurements_halve_the_spread(lesson):
    experiments = lesson("00").namespace["experiments"]
    larger = pressed(experiments, "100 measurements").readout
    for readout, spread in ((experiments.frame().readout, 0.04), (larger, 0.02)):
        simulated, error = map(float, readout["spread of the means"].split(" ± "))
        assert float(readout["exact"]) == spread
        assert simulated == pytest.approx(spread, abs=4 * error)


def test_the_short_paths_skip_no_prerequisite():
    core, additions = line_of(0, "**The short path**").split(" Add ")
    for addition in ("", *additions.split(", or ")):
        path = {int(number) for number in re.findall(r"\d+", f"0 {core} {addition}")}
        for number in path:
            needed = re.findall(r"\((\d\d)-", line_of(number, "**Before you start:**"))
            assert set(map(int, needed)) <= path, f"lesson {number}"


def test_each_experiment_adds_one_brick_at_its_mean(lesson):
    dropping = lesson("00").namespace["dropping"]
    for k in (1, 7):
        left, right = dropping.frame(k=k).axes
        pile, brick = (patch.get_xy() for patch in right.patches)
        assert pile[1:-2:2, 1].sum() == k
        assert brick[:, 0].min() < left.lines[0].get_xdata().mean() < brick[:, 0].max()
    readout = pressed(dropping, "1,000 experiments").readout
    assert 5.35 <= float(readout["lowest mean"]) < float(readout["highest"]) <= 5.65


def test_the_two_balances_tie_at_twelve_readings():
    n = sp.Symbol("n")
    assert sp.solve(0.2**2 / n - (0.1**2 / n + 0.05**2)) == [pytest.approx(12)]


def test_variance_of_a_mean_and_chebyshev_by_enumeration():
    """Three throws of a die, for which one throw has mean 7/2 and variance 35/12."""
    throws = list(itertools.product(range(1, 7), repeat=3))
    errors = [sp.Rational(sum(x), 3) - sp.Rational(7, 2) for x in throws]
    mse = sum(error**2 for error in errors) / len(errors)
    names = {"n": 3, r"\sigma^2": sp.Rational(35, 12)}
    assert (sum(errors), mse) == (0, shown("00", r"\operatorname{Var}(X_k) =", names))

    def bound(mse, miss):
        names = {r"\operatorname{MSE}": mse, r"\varepsilon": miss}
        return shown("00", r"\varepsilon \big) \le", names)

    for miss in (1, 2, sp.Rational(5, 2)):
        misses = [error for error in errors if abs(error) >= miss]
        assert 0 < sp.Rational(len(misses), len(errors)) <= bound(mse, miss)
    # Errors of −2, 0 and 2, with chances 1/8, 3/4 and 1/8, attain the bound.
    assert bound(1, 2) == sp.Rational(1, 4)
