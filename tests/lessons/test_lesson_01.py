"""Lesson 1's formulas, checked a second way, and the pictures that redraw the lecture's."""

import itertools
import math
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from drawing import labelled
from formulas import same, shown
from scipy import stats

ROOT = Path(__file__).parents[2]


def test_sample_distribution_and_estimator_by_enumeration():
    n, theta = 6, Fraction(2, 7)
    chance = {
        x: math.prod(theta if one else 1 - theta for one in x)
        for x in itertools.product((0, 1), repeat=n)
    }
    for y in range(n + 1):
        total = sum(p for x, p in chance.items() if sum(x) == y)
        assert total == shown("01", r"P(Y = y; \theta) =", {"n": n, "y": y, r"\theta": theta})
    assert sum(p * Fraction(sum(x), n) for x, p in chance.items()) == theta
    variance = sum(p * (Fraction(sum(x), n) - theta) ** 2 for x, p in chance.items())
    assert variance == shown(
        "01", r"\operatorname{Var}(\hat\theta) =", {"n": n, r"\theta^*": theta}
    )


def test_area_under_a_row_and_slope_of_the_log_likelihood():
    theta, y, n = sp.symbols("theta y n", positive=True)
    for k in range(6):
        row = shown("01", r"P(Y = y; \theta) =", {"n": 5, "y": k})
        assert sp.integrate(row, (theta, 0, 1)) == sp.Rational(1, 6)
    slope = sp.diff(y * sp.log(theta) + (n - y) * sp.log(1 - theta), theta)
    for side in (0, 1):
        assert same(slope, shown("01", r"\ell'(\theta) =", side=side))


def test_figures_4_and_5(lesson):
    frame = lesson("01").namespace["two_humps"].frame()
    y, chance = (values[1::3] for values in labelled(frame.axes[0], "P(Y = y; θ)"))
    assert list(y) == list(range(101))
    assert chance == pytest.approx(stats.binom.pmf(y, 100, 0.56))
    theta, height = labelled(frame.axes[1], "likelihood")
    assert height == pytest.approx(stats.binom.pmf(56, 100, theta) / stats.binom.pmf(56, 100, 0.56))
    assert theta[np.argmax(height)] == pytest.approx(0.56)


def test_numbers_quoted_from_the_explorers(lesson):
    ratio, christenings = (lesson("01").namespace[name] for name in ("ratio", "christenings"))
    assert ratio.frame().readout == {
        "y": "56", "R(θ₁)": "0.08819", "R(θ₂)": "0.472", "L(θ₂) / L(θ₁)": "5.352",
    }  # fmt: skip
    assert ratio.frame(n=200).readout["L(θ₂) / L(θ₁)"] == f"{5.35246398656**2:.4g}"
    assert float(ratio.frame(n=1000, first=0.2, second=0.3).readout["L(θ₂) / L(θ₁)"]) > 1e70
    # A Normal hump's width at half height is 2√(2 ln 2) standard errors.
    for years, se in ((1, 0.00501759409431124), (82, 0.000515925209199833)):
        width = christenings.frame(years=years).readout["width at half height"]
        assert width == f"{2 * math.sqrt(2 * math.log(2)) * se:.4f}"


def test_nbval_catches_a_five_percent_error_in_the_ratio(tmp_path):
    """The kernel imports a copy of the package, from the notebook's folder, with a faulty ratio."""
    shutil.copytree(ROOT / "lecturekit", tmp_path / "lecturekit")
    with (tmp_path / "lecturekit/likelihood.py").open("a", encoding="utf-8") as file:
        file.write("\n_right = Likelihood.ratio\nLikelihood.ratio = lambda *a: 1.05 * _right(*a)\n")
    notebook = shutil.copy(ROOT / "notebooks/01-bernoulli-likelihood.ipynb", tmp_path)
    settings = ["-c", ROOT / "pyproject.toml", "-p", "no:cacheprovider", "-n0", "-x"]
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "pytest", *settings, notebook],
        cwd=ROOT, capture_output=True, encoding="utf-8",
    )  # fmt: skip
    assert result.returncode == 1
    assert "L(0.62) / L(0.45) = 5.352" in result.stdout
    assert "L(0.62) / L(0.45) = 5.620" in result.stdout
