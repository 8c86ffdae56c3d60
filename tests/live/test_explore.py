"""The ready explorers work for every model, and draw what they claim to."""

import numpy as np
import pytest
from drawing import corners, labelled, shows_data
from scipy import special, stats

import lecturekit as lk

MODELS = {
    "Bernoulli": lk.Bernoulli,
    "Poisson": lk.Poisson,
    "Exponential": lk.Exponential,
    "Normal": lk.Normal,
    "Normal variance": lambda: lk.Normal(mu=1),
    "Gamma": lk.Gamma,
    "Laplace": lambda: lk.Laplace(scale=1),
    "Logistic": lk.Logistic,
    "Cauchy": lambda: lk.Cauchy(scale=1),
    "Uniform": lk.Uniform,
    "ShiftedUniform": lk.ShiftedUniform,
    "PoissonTrend": lk.PoissonTrend,
    "NormalTrend": lk.NormalTrend,
    "BivariateBernoulli": lk.BivariateBernoulli,
    "NeymanScott": lk.NeymanScott,
    "from_scipy": lambda: lk.from_scipy(stats.weibull_min, loc=0),
    "from_scipy, discrete": lambda: lk.from_scipy(stats.geom, loc=0),
}


@pytest.mark.parametrize("kind", lk.explore.__all__)
@pytest.mark.parametrize("model", MODELS)
def test_every_model_at_the_corners(model, kind):
    few = {"reps": 60} if kind in ("sampling", "score", "cramer_rao") else {}
    explorer = getattr(lk.explore, kind)(MODELS[model](), n=(1, 40), **few)
    # New axes for each menu choice are the slow part, so the corners are taken menu by menu.
    menus = [name for name, control in explorer.controls.items() if not control.slides]
    settings = sorted(corners(explorer), key=lambda values: [values[name] for name in menus])
    for values in settings[:: 1 + len(settings) // 9]:
        frame = explorer.frame(**values)
        assert any(shows_data(ax) for ax in frame.axes), values
        assert frame.readout and "nan" not in frame.alt.split(), (values, frame.alt)


def test_likelihood_of_your_own_data_in_large_units():
    hours = 1e9 * np.array([3.0, 1, 2, 9, 5])
    explorer = lk.explore.likelihood(lk.Exponential(), data=hours)
    theta, height = labelled(explorer.frame(n=3).axes[1], "likelihood")
    expected = stats.expon.logpdf(hours[:3], scale=theta[:, None]).sum(axis=1)
    assert height == pytest.approx(np.exp(expected - expected.max()))
    assert theta[height.argmax()] == pytest.approx(2e9) and not explorer.random


def test_the_read_out_says_which_parameters_are_treated_as_known():
    readout = lk.explore.likelihood(lk.Normal(), data=[1, 2, 6], name="mu").frame().readout
    assert readout["σ² held at"] == f"{14 / 3:.4g}"


def test_sampling_draws_a_density_centred_on_the_truth():
    frame = lk.explore.sampling(lk.Poisson(), theta=2).frame(n=50, theta=3.0)
    x, y = labelled(frame.axes[0], "MLE")
    assert abs(np.trapezoid(y, x)) == pytest.approx(1)
    assert np.trapezoid(x * y, x) / np.trapezoid(y, x) == pytest.approx(3, abs=0.03)
    assert frame.readout["Cramér–Rao bound"] == "0.06"


@pytest.mark.parametrize(("at", "expected"), [(2.0, 0), (1.0, 20 * (2 / 1 - 1))])
def test_the_score_has_mean_zero_only_at_the_truth(at, expected):
    readout = lk.explore.score(lk.Poisson(), theta=2).frame(n=20, theta=2.0, at=at).readout
    mean, error = map(float, readout["mean score"].split("±"))
    assert abs(mean - expected) < 4 * error


def test_few_replications_give_as_many_score_curves():
    (curves, *_) = lk.explore.score(lk.Poisson(), reps=10).frame().axes[0].lines
    assert np.isnan(curves.get_xdata()).sum() == 10  # a gap follows each curve


def test_an_efficient_estimator_is_a_line_in_the_score():
    frame = lk.explore.cramer_rao(lk.Exponential(), theta=2).frame(n=10, theta=2.0)
    score, estimate = labelled(frame.axes[0], "samples")
    assert estimate == pytest.approx(2 + score * 2**2 / 10)
    n, bound = labelled(frame.axes[1], "Cramér–Rao bound")
    assert bound == pytest.approx(4 / n)


def test_newton_draws_the_reference_steps():
    data = [0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1]
    frame = lk.explore.newton(lk.Logistic(scale=1), data).frame(start=8.0, steps=2)
    assert labelled(frame.axes[0], "steps")[0] == pytest.approx([8, -3.0988, 64.9226], abs=1e-4)


def test_coverage_counts_the_intervals_that_it_draws():
    frame = lk.explore.coverage(lk.Normal(sigma2=1)).frame(n=25, theta=0.0, level=0.8)
    covers, misses = (labelled(frame.axes[0], k)[1].reshape(-1, 3) for k in ("covers", "misses"))
    assert covers[:, 1] - covers[:, 0] == pytest.approx(2 * stats.norm.ppf(0.9) / 5)
    assert (covers[:, 0] * covers[:, 1] < 0).all() and (misses[:, 0] * misses[:, 1] > 0).all()
    assert frame.readout["cover the truth"] == f"{len(covers)} of {len(covers) + len(misses)}"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "thetta"}, "thetta"),
        ({"theta": 2}, "2"),
        ({"n": (0, 9)}, "1 ≤ low"),
        ({"over": (0, 3)}, "3"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lk.explore.sampling(lk.Bernoulli(), **options)


def orings(data, a, b):
    return stats.binom.logpmf(data["damaged"], 6, special.expit(a + b * data["temperature_f"]))


def test_two_parameters_get_contours_and_newtons_path_across_them():
    flights, model = lk.datasets.load("challenger"), lk.from_log_likelihood(orings)
    frame = lk.explore.likelihood(model, flights).frame()
    assert np.ravel(labelled(frame.axes[1], "estimate")) == pytest.approx(
        [5.08498, -0.115601], 1e-5
    )
    assert frame.axes[1].collections[-1].get_paths()[-1].contains_point((5.085, -0.1156))
    frame = lk.explore.newton(model, flights).frame(start=0.0, start2=0.0, steps=8)
    path = np.transpose(labelled(frame.axes[0], "steps"))
    x = np.column_stack([np.ones(23), flights["temperature_f"]])
    first = np.linalg.solve(1.5 * x.T @ x, x.T @ (flights["damaged"] - 3))
    assert path[[1, -1]] == pytest.approx(np.array([first, [5.08498, -0.115601]]), rel=1e-4)


def noise(rng, n, mu, sd):
    return rng.normal(mu, sd, n)


@pytest.mark.parametrize("kind", lk.explore.__all__)
def test_a_log_likelihood_with_a_sampler_has_every_explorer(kind):
    model = lk.from_log_likelihood(
        lambda x, mu=1, sd=2: stats.norm.logpdf(x, mu, sd), sampler=noise
    )
    few = {"reps": 30} if kind in ("sampling", "score", "cramer_rao") else {}
    frame = getattr(lk.explore, kind)(model, **few).frame()
    assert all(shows_data(ax) for ax in frame.axes) and "nan" not in frame.alt.split()


@pytest.mark.parametrize("kind", ["likelihood", "newton"])
@pytest.mark.parametrize(
    ("model", "data", "counts", "estimate"),
    [
        (lk.Poisson(), [3], None, "3"),
        (lk.Poisson(), [0, 1, 4], [5, 4, 1], "0.8"),
        (lk.Exponential(), stats.CensoredData([1, 2], right=[6]), None, "4.5"),
        (
            lk.from_log_density(
                lambda x, m: x * np.log(m) - m - special.gammaln(x + 1), discrete=True
            ),
            [1, 4],
            None,
            "2.5",
        ),
    ],
    ids=str,
)
def test_data_of_every_form(kind, model, data, counts, estimate):
    assert (
        estimate in getattr(lk.explore, kind)(model, data, counts=counts).frame().readout.values()
    )


def test_the_first_n_of_sorted_data_are_a_fair_sample():
    hours = lk.datasets.load("proschan")["hours"]
    explorer = lk.explore.likelihood(lk.Exponential(), hours)
    estimate = float(explorer.frame(n=8).readout["estimate θ̂"])
    assert abs(estimate - hours.mean()) < 2 * hours.std() / 8**0.5 and estimate != hours[:8].mean()
