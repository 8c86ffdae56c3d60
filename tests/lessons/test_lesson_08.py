"""Lesson 8's formulas for tables and for the analysis of variance, checked a second way."""

import numpy as np
import pytest
import sympy as sp
from drawing import labelled, pressed
from formulas import same, shown
from scipy import optimize, stats


def test_relative_frequencies_solve_the_lagrange_conditions():
    counts, cells = sp.symbols("n:4", positive=True), sp.symbols("p:4", positive=True)
    multiplier = sp.Symbol("lambda")
    ell = sum(n * sp.log(p) for n, p in zip(counts, cells, strict=True))
    answer = {
        p: shown("08", r"\hat\pi_{ij} =", {"n_{ij}": n, "n": sum(counts)})
        for n, p in zip(counts, cells, strict=True)
    }
    for unknown in (*cells, multiplier):
        slope = sp.diff(ell - multiplier * (sum(cells) - 1), unknown)
        assert sp.cancel(slope.subs(answer | {multiplier: sum(counts)})) == 0


def test_covariance_is_the_difference_of_the_cross_products():
    a, b, c = sp.symbols("a b c")
    d = 1 - a - b - c
    names = {r"\pi_{11}": a, r"\pi_{12}": b, r"\pi_{21}": c, r"\pi_{22}": d}
    assert same(d - (c + d) * (b + d), shown("08", r"$$\theta_3 =", names))


def test_variance_of_the_log_ratio_from_the_full_information_matrix():
    counts = [100, 25, 60, 5]
    row, beta, log_psi = unknowns = sp.symbols("row beta log_psi")
    first, second = 1 / (1 + sp.exp(-beta)), 1 / (1 + sp.exp(-beta - log_psi))
    cells = [(1 - row) * (1 - first), (1 - row) * first, row * (1 - second), row * second]
    ell = sum(n * sp.log(p) for n, p in zip(counts, cells, strict=True))
    peak = {row: 65 / 190, beta: np.log(25 / 100), log_psi: np.log(100 * 5 / (25 * 60))}
    assert [float(ell.diff(u).subs(peak)) for u in unknowns] == pytest.approx([0] * 3, abs=1e-9)
    information = -np.array(sp.hessian(ell, unknowns).subs(peak), dtype=float)
    names = dict(zip(["n_{11}", "n_{12}", "n_{21}", "n_{22}"], counts, strict=True))
    se = shown("08", r"\operatorname{se}(\ln\hat\psi) =", names)
    assert np.linalg.inv(information)[2, 2] == pytest.approx(float(se**2))


def sums_of_squares(groups):
    """Return ESS, RSS and TSS, with each group's observations along the last axis."""
    everything = np.concatenate(groups, axis=-1)
    ess = sum(x.shape[-1] * (x.mean(-1) - everything.mean(-1)) ** 2 for x in groups)
    rss = sum(x.shape[-1] * x.var(-1) for x in groups)
    return ess, rss, everything.shape[-1] * everything.var(-1)


def test_f_is_a_likelihood_ratio_in_an_unbalanced_design():
    groups = [np.array([4.0, 7, 5, 8]), np.array([9.0]), np.array([1.0, 3])]
    x, label = np.concatenate(groups), np.repeat([0, 1, 2], [4, 1, 2])
    ess, rss, tss = sums_of_squares(groups)
    assert ess + rss == pytest.approx(tss)

    def highest(index):
        def loss(p):
            return -stats.norm.logpdf(x, p[index], np.exp(p[-1])).sum()

        return -optimize.minimize(loss, [5, 5, 5, 1]).fun

    f = stats.f_oneway(*groups).statistic
    names = {"g": 3, "N": 7, "F": f, r"\text{TSS}": tss, r"\text{RSS}": rss}
    ratio = np.exp(highest(label) - highest(0 * label))
    for side in (0, 1):
        assert ratio == pytest.approx(float(shown("08", "one mean}} =", names, side=side)))


@pytest.mark.parametrize(("last_mean", "mean_ess"), [(0, 2), (5, 62)])
def test_only_rss_stays_chi_squared_when_the_means_differ(last_mean, mean_ess):
    rng = np.random.default_rng(0)
    groups = [rng.normal(mu, 1, (20_000, n)) for mu, n in ((0, 2), (0, 2), (last_mean, 6))]
    ess, rss, tss = sums_of_squares(groups)
    assert ess.mean() == pytest.approx(mean_ess, abs=4 * stats.sem(ess))
    df = int(shown("08", r"\frac{\text{RSS}}{\sigma^{*2}} \sim \chi^2", {"N": 10, "g": 3}))
    assert stats.kstest(rss, stats.chi2(df).cdf).pvalue > 0.01
    laws = (ess, stats.chi2(2)), (tss, stats.chi2(9)), (ess / 2 / (rss / 7), stats.f(2, 7))
    for values, law in laws:
        assert (stats.kstest(values, law.cdf).pvalue > 0.01) == (last_mean == 0)


def test_numbers_quoted_from_the_tables(lesson):
    four_counts, pooling = (lesson("08").namespace[name] for name in ("four_counts", "pooling"))
    well, ill = (four_counts.settings[name] for name in ("More of the well", "More of the ill too"))
    for counts, se in (({}, "0.51"), (well, "0.49"), (ill, "0.16")):
        readout = four_counts.frame(**counts).readout
        assert (readout["ψ̂"], readout["its standard error"]) == ("0.2", se)
    x, height = labelled(four_counts.frame().axes[1], "profile")
    assert x[np.argmax(height)] == pytest.approx(np.log(0.2))
    assert list(pressed(pooling, "The men's choices").readout.values()) == [
        "44.5%",
        "51.6%",
        "51%",
        "1.33",
    ]


def test_sums_of_squares_as_the_groups_move(lesson):
    names = lesson("08").namespace
    squares, (control, first, second) = names["squares"], names["groups"]
    bars = labelled(squares.frame(second=1.0, kept=3).axes[1], "_sums")[1][1::3]
    assert bars == pytest.approx(sums_of_squares([control, first, second[:3] + 1]))
    f = stats.f_oneway(control, first, second).statistic
    assert pressed(squares, "Half the scatter").readout["F"] == f"{4 * f:.2f}"
    assert pressed(squares, "Second treatment + 1").readout["RSS"] == "10.49"
    level = pressed(squares, "Level means").readout
    assert level["RSS"] == "10.49" and float(level["F"]) < 0.01


def test_the_f_curve_and_the_share_beyond_its_cut_off(lesson):
    chance = lesson("08").namespace["chance"]
    assert pressed(chance, "Groups of 100").readout["mean of ESS/σ*²"].endswith("(exact 2.00)")
    frame = pressed(chance, "A real difference")
    x, density = labelled(frame.axes[1], "F(2, N − 3)")
    assert density == pytest.approx(stats.f.pdf(x, 2, 27))
    power = stats.ncf.sf(stats.f.isf(0.05, 2, 27), 2, 27, 5)
    assert round(power, 2) == 0.46
    assert float(frame.readout["F beyond it"].split()[0]) == pytest.approx(power, abs=0.02)


def test_the_test_of_independence(lesson):
    names = lesson("08").namespace
    exact = stats.chi2_contingency(names["trial"], correction=False, lambda_="log-likelihood")
    assert names["D"] == pytest.approx(exact.statistic)
    assert round(exact.statistic, 1) == 47.9 and exact.pvalue < 1e-11
    assert names["beyond"] == pytest.approx(0.05, abs=0.006)
    assert names["spread"] == pytest.approx(1.02 * 0.1975, abs=0.001)


def test_worked_example_and_derivations():
    groups = [np.array([1.0, 3]), np.array([4.0, 6, 8]), np.array([9.0, 11])]
    assert sums_of_squares(groups) == pytest.approx((64, 12, 76))
    assert round(stats.f_oneway(*groups).statistic, 2) == 10.67
    ess = shown("08", r"\frac{n_1 n_2}{N} d^2 =", {"d": 2 - 6, "n_1": 2, "n_2": 3})
    assert float(ess) == pytest.approx(sums_of_squares(groups[:2])[0])
    theta = sp.Symbol("theta", positive=True)
    chances = (theta**2, 2 * theta * (1 - theta), (1 - theta) ** 2)
    information = sum(p.diff(theta) ** 2 / p for p in chances)
    assert same(information, shown("08", r"so $I_n(\theta) =", {"n": 1}))
