"""The plots draw the right numbers."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from drawing import labelled, shows_data
from matplotlib.figure import Figure
from scipy import stats

import lecturekit as lk
from lecturekit import plots


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.mark.parametrize("over", [None, (0, 1)])
@pytest.mark.parametrize(("y", "n"), [(56, 100), (0, 20), (1, 1), (561_234, 10**6), (0, 10**6)])
def test_the_likelihood_is_right_and_its_hump_is_resolved(ax, y, n, over):
    plots.likelihood(lk.Likelihood(lk.Bernoulli(), [1, 0], counts=[y, n - y]), ax, over=over)
    theta, height = labelled(ax, "likelihood")
    exact = np.exp(stats.binom.logpmf(y, n, theta) - stats.binom.logpmf(y, n, y / n))
    assert height == pytest.approx(exact, abs=1e-7)
    assert height.max() == pytest.approx(1) and np.abs(np.diff(height)).max() < 0.15


def test_the_default_span_follows_the_units_and_shows_a_jump(ax):
    plots.likelihood(lk.Likelihood(lk.Uniform(), [1e-9, 4e-9, 2e-9]), ax)
    theta, height = labelled(ax, "likelihood")
    assert height == pytest.approx(np.where(theta >= 4e-9, (4e-9 / theta) ** 3, 0))
    assert ax.get_xlim()[0] < 4e-9 < ax.get_xlim()[1] < 1e-7


def test_profile_score_and_contours(ax):
    x = np.array([1.0, 2, 4, 7])
    plots.likelihood(lk.Likelihood(lk.Normal(), x), ax, name="mu", log=True)
    mu, drop = labelled(ax, "profile likelihood")
    assert drop == pytest.approx(-2 * np.log1p((mu - 3.5) ** 2 / x.var()))
    theta, score = labelled(plots.score(lk.Likelihood(lk.Poisson(), x), ax), "score")
    assert score == pytest.approx(14 / theta - 4)
    plots.likelihood(lk.Likelihood(lk.Normal(), x), ax)
    assert np.ravel(labelled(ax, "estimate")) == pytest.approx([3.5, x.var()])
    assert ax.collections[-1].get_paths()[-1].contains_point((3.5, x.var()))


@pytest.mark.parametrize("n", [7, 100, 1234])
def test_a_histogram_of_proportions_does_not_alias(ax, n):
    plots.histogram(np.tile(np.arange(n + 1) / n, 9), ax, over=(-0.2, 1.2), label="flat")
    heights = labelled(ax, "flat")[1]
    assert np.ptp(heights[heights > 0][:-2]) < 1e-9  # only the last bin may be part empty


def test_values_beyond_the_span_still_count(ax):
    plots.histogram([*np.linspace(0, 1, 500), *[50] * 500, np.nan], ax, over=(-1, 2), label="half")
    x, y = labelled(ax, "half")
    assert abs(np.trapezoid(y, x)) == pytest.approx(0.5)


def test_sampling_draws_each_estimator(ax):
    sim = lk.simulate(lk.Normal(), (1, 4), 30, estimators={"mle": "mle", "matched": "moments"})
    plots.sampling(sim, ax, name="sigma2")
    x, y = labelled(ax, "MLE")
    assert np.trapezoid(x * y, x) == pytest.approx(4 * 29 / 30, rel=0.02)
    assert labelled(ax, "truth")[0][0] == 4 and labelled(ax, "matched")


def test_fit_draws_the_density_and_the_quantiles():
    hours = lk.datasets.load("proschan")["hours"]
    left, right = plots.fit(lk.fit(lk.Exponential(), hours))
    x, density = labelled(left, "fit")
    assert density == pytest.approx(stats.expon.pdf(x, scale=hours.mean()))
    expected, seen = labelled(right, "data")
    assert list(seen) == sorted(hours)
    assert expected == pytest.approx(stats.expon.ppf((np.arange(36) + 0.5) / 36, 0, hours.mean()))
    plt.close("all")


def test_fit_respects_counts(ax):
    plots.fit(lk.fit(lk.Poisson(), [2, 0, 1], counts=[1, 6, 3]), ax)
    assert labelled(ax, "data")[1][1::3] == pytest.approx([0.6, 0.3, 0.1])


@pytest.mark.parametrize("model", [lk.PoissonTrend(), lk.NeymanScott(m=3), lk.BivariateBernoulli()])
def test_fit_of_data_that_are_not_a_random_sample(model):
    axes = Figure().subplots(1, 2)
    plots.fit(lk.fit(model, model.sample(model.example, 30, 1)), axes)
    assert all(shows_data(ax) for ax in axes)
    assert np.corrcoef(*labelled(axes[1], "data"))[0, 1] > 0.9


def test_censored_data_are_drawn_as_kaplan_and_meiers_curve():
    treated = lk.datasets.load("leukaemia").query("treatment == '6-MP'")
    data = stats.CensoredData.right_censored(treated["weeks"], treated["relapsed"] == 0)
    left, right = plots.fit(lk.fit(lk.Exponential(), data), Figure().subplots(1, 2))
    heights, edges, _ = left.patches[0].get_data()
    assert heights == pytest.approx(stats.ecdf(data).sf.evaluate(edges[:-1]), abs=1e-6)
    x, survival = labelled(left, "fit")
    assert survival == pytest.approx(stats.expon.sf(x, scale=359 / 9), rel=1e-5)
    assert shows_data(right)


def test_a_log_likelihood_is_drawn_term_by_term_beside_its_profile():
    def line(data, a, b, sd):
        return stats.norm.logpdf(data["y"], a + b * data["x"], sd)

    x, y = np.arange(6.0), np.array([1, 3, 2, 6, 5, 9])
    fit = lk.fit(lk.from_log_likelihood(line), {"x": x, "y": y})
    left, right = plots.fit(fit, Figure().subplots(1, 2))
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    assert labelled(left, "data")[1] == pytest.approx(
        stats.norm.logpdf(residuals, 0, residuals.std())
    )
    a, height = labelled(right, "profile likelihood")
    squares = [np.linalg.lstsq(x[:, None], y - value)[1][0] for value in a]
    assert height == pytest.approx((residuals @ residuals / squares) ** 3, abs=1e-6)
    with pytest.raises(lk.ParameterError, match="needs a distribution"):
        plots.qq(fit, left)
