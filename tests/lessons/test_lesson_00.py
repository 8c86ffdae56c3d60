"""The orientation's first picture, and the paths that it offers through the course."""

import re
from pathlib import Path

import pytest
import sympy as sp
from drawing import pressed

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
