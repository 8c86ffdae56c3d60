"""Simulations: their streams, estimators, failures, summaries, memory and interruption."""

import subprocess
import sys
import tracemalloc
from itertools import count

import numpy as np
import pytest
from pytest import approx
from scipy.special import digamma, polygamma

import lecturekit as lk
from lecturekit.numerics import batches


def test_the_seed_alone_decides_the_result():
    def run(**options):
        return lk.simulate(lk.Gamma(), (2, 1), 200, 2000, **options)["mle"]

    assert np.array_equal(run(seed=3, threads=1), run(seed=3, threads=5))
    assert np.array_equal(run(), run())
    assert np.array_equal(*(run(seed=np.random.default_rng(1)) for _ in range(2)))
    assert len(np.unique([run(seed=3)[:, 0], run(seed=4)[:, 0]])) == 4000


def test_every_kind_of_estimator_sees_the_same_samples():
    def spoiler(x):
        x[:] = 0
        return 0

    estimators = {
        "spoiler": spoiler,
        "mle": "mle",
        "batched": np.median,
        "single": lambda x: sorted(x)[2],
        "fit": lambda x: lk.fit(lk.Laplace(scale=1), x).estimate,
    }
    sim = lk.simulate(lk.Laplace(scale=1), 3.0, 5, 200, estimators=estimators)
    assert sim.names == tuple(estimators)
    for name in sim.names[2:]:
        assert np.array_equal(sim[name], sim["mle"])


def test_an_estimator_of_a_table_gets_both_its_axes():
    estimators = {"batched": np.mean, "single": lambda table: table.mean()}
    sim = lk.simulate(lk.NeymanScott(m=3), 1.0, 4, 50, estimators=estimators)
    assert sim["batched"] == approx(sim["single"])


def test_failures_are_counted_and_reported():
    estimators = {"mle": "mle", "inverse": lambda x: 1 / int(x.sum())}
    sim = lk.simulate(lk.Bernoulli(), 0.2, 3, 5000, estimators=estimators)
    zeros = int(np.sum(sim["mle"] == 0))
    assert sim.failures == {"mle": 0, "inverse": zeros}
    assert f"inverse failed in {zeros} of 5000" in repr(sim)
    assert sim.summary()["inverse"].mean == approx(np.nanmean(sim["inverse"]))
    assert "failed in 9 of 9" in repr(lk.simulate(lk.Normal(), (0, 1), 1, 9))


def test_a_tiny_gamma_shape_loses_no_replication():
    alpha, n = 0.005, 50
    sim = lk.simulate(lk.Gamma(beta=1), alpha, n, 20_000)
    # With the scale known, ψ(α̂) is the mean of the logarithms, whose moments are known.
    error = np.sqrt(polygamma(1, alpha) / n / 20_000)
    assert digamma(sim["mle"]).mean() == approx(digamma(alpha), abs=4 * error)
    both = lk.simulate(lk.Gamma(), (alpha, 1), n, 5000, estimators={"mle": "mle", "min": np.min})
    assert both.failures["mle"] == 0 and both["min"].min() > 0
    assert np.median(both["mle"][:, 0]) == approx(alpha, rel=0.04)


def test_the_summary_matches_its_definitions():
    sim = lk.simulate(lk.Normal(mu=0), 2.0, 5, estimators={"mle": "mle", "variance": np.var})
    summary, values = sim.summary(), sim["variance"]
    row = summary["variance"]
    assert (row.bias, row.variance) == approx((values.mean() - 2, values.var(ddof=1)))
    assert row.mse == approx(np.mean((values - 2) ** 2))
    assert row.bias_error == approx(values.std(ddof=1) / 100)
    assert row.exact_bias is None
    assert (summary["mle"].exact_variance, summary.bound) == approx((1.6, 1.6))
    assert sim.summary(target=1.6)["variance"].bias == approx(values.mean() - 1.6)
    assert lk.simulate(lk.Uniform(), 1, 5).summary().bound is None


def test_monte_carlo_errors_match_the_spread_between_runs():
    rows = [
        lk.simulate(lk.Exponential(), 2, 10, 1000, seed).summary()["mle"] for seed in range(300)
    ]
    for measure in "bias", "variance", "mse":
        errors = [getattr(row, f"{measure}_error") for row in rows]
        assert np.std([getattr(row, measure) for row in rows]) == approx(np.mean(errors), rel=0.15)


def test_sufficient_statistics_make_any_n_affordable():
    for model in lk.Bernoulli(), lk.Poisson(), lk.Exponential(), lk.Normal(), lk.NeymanScott():
        mle = lk.simulate(model, model.example, 10**12).summary()["mle"]
        assert mle.variance == approx(mle.exact_variance, rel=0.06, abs=0)


def test_memory_does_not_grow_with_the_values_drawn():
    tracemalloc.start()
    lk.simulate(lk.Logistic(scale=1), 0, 1000, 10_000, threads=2)  # 80 MB of samples
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6


def test_an_interrupt_stops_the_remaining_chunks():
    calls = count()

    def interrupted(x, axis):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return x.mean(axis)

    with pytest.raises(KeyboardInterrupt):
        lk.simulate(lk.Normal(), (0, 1), 10**4, 10**6, estimators={"f": interrupted}, threads=2)
    assert next(calls) < 20


def test_only_a_long_run_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(batches, "monotonic", count(step=2).__next__)
    monkeypatch.setattr(batches, "process_time", lambda: 0)
    quick = lk.simulate(lk.Gamma(), (2, 1), 200, 2000)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(batches, "process_time", count(step=2).__next__)
    slow = lk.simulate(lk.Gamma(), (2, 1), 200, 2000)
    assert "samples" in capsys.readouterr().err
    assert np.array_equal(quick["mle"], slow["mle"])


def test_the_mathematics_imports_nothing_heavy():
    code = (
        "import sys, lecturekit as lk; repr(lk.fit(lk.Gamma(), [1, 2, 4])); lk.from_scipy;"
        "repr(lk.simulate(lk.Normal(), (0, 1), 5));"
        "sys.exit(bool({'matplotlib', 'ipywidgets', 'pandas', 'scipy.stats'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
