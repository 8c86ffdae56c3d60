"""Lesson 16's density, test, target and sandwich, checked a second way."""

import copy

import nbformat
import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed, shows_data
from formulas import same, shown
from quoted import assert_quoted
from scipy import stats

from lecturekit.course.lessons import run_lesson


def test_frechet_density_and_fit_match_scipy(lesson):
    names = lesson("16").namespace
    miles = names["miles"]
    a, _, b = stats.invweibull.fit(miles, floc=0)
    law = stats.invweibull(a, scale=b)
    assert names["frechet_log_density"](miles, a, b) == pytest.approx(law.logpdf(miles))
    assert list(names["fit"].estimate.values()) == pytest.approx([a, b], rel=1e-4)
    assert law.sf([2000, 10_000]) == pytest.approx([0.027, 0.001], abs=5e-4)
    distance = names["distance"](names["cdf"](names["frechet"], miles, {"a": a, "b": b}))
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
    assert pressed(names["check"], "Fréchet").readout["outside the band"] == "0 of 141"
    assert pressed(names["check"], "A small sample").readout["outside the band"] == "0 of 15"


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
    readout = pressed(names["target"], "Shape 3, n = 10,000").readout
    fitted, true = readout["fitted P(X > 3)"].split(" (true ")
    assert float(fitted) == pytest.approx(np.exp(-3), abs=0.003)
    assert true == f"{stats.gamma.sf(3, 3, scale=1 / 3):.3f})" == "0.006)"
    short = pressed(names["bootstrap"], "Ten observations").readout["bootstrap too small in"]
    assert float(short.split("%")[0]) == pytest.approx(75, abs=3)


def test_the_first_bootstrap_samples_show_what_the_text_says(lesson):
    bootstrap = lesson("16").namespace["bootstrap"]
    few, many = (pressed(bootstrap, name).readout for name in bootstrap.settings)
    assert float(few["bootstrap"]) < float(few["true"])
    assert float(many["bootstrap"]) == pytest.approx(float(many["true"]), rel=0.15)


@pytest.mark.parametrize(("n", "alpha"), [(10, 0.25), (100, 0.5), (400, 0.25)])
def test_bootstrap_read_out_says_how_often_a_sample_does_well(lesson, n, alpha):
    law = stats.gamma(alpha)
    ratios = law.rvs((5000, n), random_state=0).std(axis=1) / law.std()
    readout = lesson("16").namespace["bootstrap"].frame(n=n, alpha=alpha).readout
    share = float(readout["bootstrap within 15% in"].split("%")[0]) / 100
    assert share == pytest.approx(np.mean(abs(ratios - 1) <= 0.15), abs=0.035)


@pytest.mark.parametrize(
    ("law", "n", "model"),
    [
        (stats.gamma(3, scale=2), 12, "Gamma"),
        (stats.norm(-2, 3), 60, "Normal"),
        (stats.lognorm(1, scale=0.001), 40, "lognormal"),
    ],
    ids=["twelve rows", "negative values", "tiny values"],
)
def test_changing_one_cell_analyses_another_file(lesson, tmp_path, law, n, model):
    values, file = law.rvs(n, random_state=0), tmp_path / "mine.csv"
    file.write_text("size\n" + "\n".join(map(str, values)), encoding="utf-8")
    notebook = copy.deepcopy(lesson("16").notebook)
    (cell,) = (cell for cell in notebook.cells if cell.source.startswith("table = "))
    cell.source = f"table = lk.read_table({str(file)!r}); column = 'size'; threshold = {law.mean()}"
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    names = run_lesson(tmp_path / "mine.ipynb").namespace
    fixed = {"floc": 0} if values.min() > 0 else {}
    best = law.dist.logpdf(values, *law.dist.fit(values, **fixed)).sum()
    assert names["fits"][model].loglik == pytest.approx(best)
    assert names["count"].estimate["theta"] == pytest.approx(np.mean(values > law.mean()))
    assert names["check"].frame().readout["outside the band"].endswith(f"of {n}")
    for setting in names["check"].settings:
        assert all(map(shows_data, pressed(names["check"], setting).axes))


@pytest.mark.parametrize(
    ("explorer", "setting", "key", "number"),
    [
        ("target", "Shape 3, n = 10,000", "fitted P(X > 3)", "0.006"),
        ("coverage", "Shape 0.25", "model", "67.3%"),
    ],
)
def test_named_settings_give_the_quoted_numbers(lesson, explorer, setting, key, number):
    assert_quoted(lesson("16"), explorer, setting, key, number)


def test_the_four_long_rivers_as_one_system(lesson):
    names = lesson("16").namespace
    systems = names["miles"][~np.isin(names["miles"], [2315, 2348, 2533])]
    assert sorted(names["systems"]) == sorted(systems)
    law = stats.invweibull(*stats.invweibull.fit(systems, floc=0))
    assert law.sf(2000) == pytest.approx(0.022, abs=5e-4)


def test_design_effect_is_the_sum_of_the_covariances():
    covariance = np.kron(np.eye(5), 0.3 + 0.7 * np.eye(4))
    names = {r"\sigma": 1, "n": 20, "m": 4, r"\rho": 0.3}
    variance = shown("16", r"\operatorname{Var}(\bar X) =", names)
    assert covariance.mean() == pytest.approx(float(variance))


def test_sandwich_of_a_normal_variance_under_laplace_data():
    x = np.random.default_rng(0).laplace(size=(20_000, 200))
    sandwich = shown("16", "the sandwich is $K/H^2 =", {r"\kappa": 6, r"\sigma": 2**0.5})
    assert 200 * np.mean(x**2, axis=1).var() == pytest.approx(float(sandwich), rel=0.05)
