"""Lesson 1's formulas, checked a second way, and the pictures that redraw the lecture's."""

import itertools
import math
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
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
        "y": "56", "R(a)": "0.08819", "R(b)": "0.472", "L(b) / L(a)": "5.352",
    }  # fmt: skip
    assert pressed(ratio, "200 trials").readout["L(b) / L(a)"] == f"{5.35246398656**2:.4g}"
    assert float(pressed(ratio, "Two poor values").readout["L(b) / L(a)"]) > 1e70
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
    settings = ["-c", ROOT / "pyproject.toml", "-p", "no:cacheprovider", "-n0"]
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "pytest", *settings, notebook],
        cwd=ROOT, capture_output=True, encoding="utf-8",
    )  # fmt: skip
    assert result.returncode == 1
    assert "L(0.62) / L(0.45) = 5.352" in result.stdout
    assert "L(0.62) / L(0.45) = 5.620" in result.stdout


def test_named_settings(lesson):
    names = lesson("01").namespace

    def readout(explorer, setting):
        return pressed(names[explorer], setting).readout

    assert readout("table", "No boys")["area under the row"] == f"{1 / 6:.3f}"
    assert readout("table", "Twenty births")["area under the row"] == f"{1 / 21:.3f}" == "0.048"
    smaller = readout("two_humps", "A smaller θ")
    assert (round(float(smaller["P(Y = y; θ)"]), 4), smaller["R(θ)"]) == (0.0071, "0.08819")
    hopeless = readout("two_humps", "A hopeless θ")
    exact = math.comb(1000, 560) * Fraction(1, 5) ** 560 * Fraction(4, 5) ** 440
    assert float(hopeless["P(Y = y; θ)"]) / float(exact) == pytest.approx(1, rel=1e-3)
    assert round(math.log10(float(hopeless["R(θ)"]))) == -136
    large = readout("ratio", "1,000 trials")
    assert (round(float(large["L(b) / L(a)"]), -6), round(float(large["R(b)"]), 4)) == (
        19e6,
        0.0005,
    )
    everything = readout("christenings", "All 82 years")
    assert (everything["n"], everything["θ̂"]) == ("938,223", "0.5163")
    assert -500 < float(everything["ℓ(θ) − ℓ(θ̂)"]) < -490
    for setting in ("100 studies", "1,000 studies"):
        spread = float(readout("dropping", setting)["standard deviation so far"])
        assert spread == pytest.approx(stats.binom.std(20, 0.56) / 20, abs=0.015)
    assert readout("studies", "400 trials")["exact"] == "0.0248"
    values, shares = labelled(pressed(names["studies"], "A rare event").axes[1], "simulated")
    assert (values[1], shares[1]) == (0, pytest.approx(0.95**10, abs=0.02))


def test_worked_example_and_derivations():
    six, three = (stats.expon.pdf([2, 5, 11], scale=mean).prod() for mean in (6, 3))
    assert float(shown("01", r"\frac{L(6)}{L(3)} =", side=1)) == pytest.approx(six / three)
    third_head = shown("01", r"\, \theta = 55", {r"\theta": 0.3})
    assert 55 * float(third_head) == pytest.approx(stats.nbinom.pmf(9, 3, 0.3))
    x, width = (
        np.array([0.3, 1.1, 2.8]),
        float(shown("01", "so the width is $", {"n": 3, r"\ln 2": sp.log(2)})),
    )
    edge, top = (stats.norm.pdf(x, x.mean() + step).prod() for step in (width / 2, 0))
    assert edge / top == pytest.approx(0.5)


def test_likelihood_of_the_three_lifetimes():
    density = stats.expon.pdf([2, 5, 11], scale=4).prod()
    names = {"n": 3, r"\sum x_k": 18, r"\theta": 4}
    for before in (r"e^{-x_k/\theta} =", r"= 18$, so $L(\theta) ="):
        assert float(shown("01", before, names)) == pytest.approx(density)
    assert round(float(shown("01", r"\frac{L(6)}{L(3)} =")), 2) == 2.51


def test_the_printed_matplotlib_lines_draw_the_figure(lesson, monkeypatch):
    run = lesson("01")
    (text,) = (cell.source for cell in run.notebook.cells if "```python" in cell.source)
    names = dict(run.namespace)
    monkeypatch.setattr(plt, "show", plt.close)
    exec(text.split("```python")[1].split("```")[0], names)
    for ax in (names["ax"], *names["three_lifetimes"].frame().axes):
        means, heights = ax.lines[0].get_data()
        assert heights == pytest.approx(-3 * np.log(means) - 18 / means)
