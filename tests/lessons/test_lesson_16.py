"""Lesson 16's density, test, target and sandwich, checked a second way."""

import tempfile

import numpy as np
import pytest
import sympy as sp
from drawing import labelled
from formulas import same, shown
from scipy import stats


def test_frechet_density_and_fit_match_scipy(lesson):
    names = lesson("16").namespace
    miles = names["miles"]
    a, _, b = stats.invweibull.fit(miles, floc=0)
    law = stats.invweibull(a, scale=b)
    assert names["frechet_log_density"](miles, a, b) == pytest.approx(law.logpdf(miles))
    assert list(names["fit"].estimate.values()) == pytest.approx([a, b], rel=1e-4)
    assert law.sf([2000, 10_000]) == pytest.approx([0.027, 0.001], abs=5e-4)
    distance = names["distance"](names["cdfs"]["Fréchet"](miles, a, b))
    assert distance == pytest.approx(stats.kstest(miles, law.cdf).statistic)


def test_without_refitting_the_lognormal_passes(lesson):
    logs = np.log(lesson("16").namespace["miles"])
    test = stats.kstest(logs, stats.norm(logs.mean(), logs.std()).cdf)
    assert test.pvalue == pytest.approx(0.16, abs=0.01)


def test_target_and_sandwich_of_the_exponential_model():
    x, theta, mu, sigma = sp.symbols("x theta mu sigma", positive=True)
    log = -sp.log(theta) - x / theta

    def expected(polynomial):
        return sp.expand(polynomial).xreplace({x**2: mu**2 + sigma**2, x: mu})

    assert sp.solve(expected(log.diff(theta)), theta) == [mu]
    filling = expected(log.diff(theta) ** 2).subs(theta, mu)
    curvature = expected(-log.diff(theta, 2)).subs(theta, mu)
    sandwich = shown("16", r"\xrightarrow{d}\; N\big(0,", {"H": curvature, "K": filling})
    assert same(sandwich, sigma**2)


def test_q_q_plot_draws_the_rivers_against_gamma_quantiles(lesson):
    names = lesson("16").namespace
    miles, ax = np.sort(names["miles"]), names["check"].frame().axes[1]
    points = np.hstack([labelled(ax, "in the band"), labelled(ax, "outside")])
    law = stats.gamma(*stats.gamma.fit(miles, floc=0))
    assert np.sort(points[0]) == pytest.approx(law.ppf((np.arange(141) + 0.5) / 141), rel=1e-5)
    assert np.sort(points[1]) == pytest.approx(miles)
    assert names["check"].frame(model="Fréchet").readout["outside the band"] == "0 of 141"


@pytest.mark.parametrize("alpha", [0.25, 1, 4])
def test_coverage_is_lost_and_regained(lesson, alpha):
    ax = lesson("16").namespace["coverage"].frame(alpha=alpha).axes[2]
    n, covered = labelled(ax, "model")
    mean, reach = stats.gamma(alpha * n, scale=1 / (alpha * n)), 1.96 / np.sqrt(n)
    exact = mean.cdf(1 / (1 - reach)) - mean.cdf(1 / (1 + reach))
    assert covered == pytest.approx(exact, abs=0.03)
    assert exact[-1] == pytest.approx(2 * stats.norm.cdf(1.96 * np.sqrt(alpha)) - 1, abs=0.003)
    sandwich = labelled(ax, "sandwich")[1]
    assert sandwich[0] < 0.9
    assert sandwich[-1] == pytest.approx(0.95, abs=0.015)


def test_numbers_quoted_from_the_explorers(lesson):
    names = lesson("16").namespace
    fitted, true = names["target"].frame(n=10_000).readout["fitted P(X > 3)"].split(" (true ")
    assert float(fitted) == pytest.approx(np.exp(-3), abs=0.003)
    assert true == f"{stats.gamma.sf(3, 3, scale=1 / 3):.3f})" == "0.006)"
    short = names["bootstrap"].frame(n=10, alpha=0.25).readout["bootstrap too small in"]
    assert float(short.split("%")[0]) == pytest.approx(75, abs=3)


def test_reading_the_table_leaves_no_file(lesson, tmp_path, monkeypatch):
    names = lesson("16").namespace
    (cell,) = (
        cell
        for cell in lesson("16").notebook.cells
        if cell.cell_type == "code" and "read_table(" in cell.source
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    exec(cell.source, dict(names))
    assert not list(tmp_path.iterdir())
