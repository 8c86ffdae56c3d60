"""Two-panel pictures, drawn by lecturekit and by its peers: the cells that `sliders` times."""

SET_UP = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np, lecturekit as lk
%matplotlib inline
%config InlineBackend.figure_format = "retina"
grid = np.linspace(0.001, 0.999, 300)

def curve(n):
    log = 0.56 * n * np.log(grid) + 0.44 * n * np.log(1 - grid)
    return np.exp(log - log.max())

def estimates(n):
    return np.random.default_rng(1).binomial(n, 0.56, 4000) / n

def heights(n):
    return np.histogram(estimates(n), 30, (0, 1), density=True)[0]

def fixed_limits(left, right, n=20):
    left.plot(grid, curve(n), label="likelihood")
    left.axvline(0.56, linestyle="--", label="truth")
    left.set(xlim=(0, 1), ylim=(0, 1.05), xlabel="θ", ylabel="scaled likelihood")
    left.legend(loc="upper left")
    right.hist(estimates(n), bins=30, range=(0, 1), density=True)
    right.set(xlim=(0, 1), ylim=(0, 20), xlabel="estimate", ylabel="density")

def free_limits(left, right, n=20):
    left.plot(grid, n * curve(n), label="likelihood")
    left.set_title(f"n = {n}")
    left.legend()
    right.hist(estimates(n), bins=30)

def stems_and_logs(left, right, n=20):
    left.stem(*np.unique(np.round(estimates(n), 2), return_counts=True))
    right.loglog(np.arange(1, n + 2), 0.25 / np.arange(1, n + 2), label=f"n = {n}")
    right.grid(True)
    right.legend()

def named_bars(left, right, n=20):
    left.bar(["bias", "variance", "MSE"], [0.1, 1 / n, 0.01 + 1 / n])
    right.plot(grid, curve(n))
    right.set_xlabel(r"$\\theta$")
    left.figure.suptitle(f"n = {n}")

def coloured_points(left, right, n=20):
    x, y = np.random.default_rng(1).normal(0, n**-0.2, (2, 1000))
    left.scatter(x, y, 8, x * y)
    left.set(xlim=(-2, 2), ylim=(-2, 2))
    right.imshow(np.outer(curve(n), curve(20))[::4, ::4])

def colour_bar(left, right, n=20):
    left.plot(grid, curve(n))
    right.figure.colorbar(right.contourf(np.outer(curve(n), curve(20))[::4, ::4]))

def twin_axes(left, right, n=20):
    left.plot(grid, curve(n))
    left.twinx().plot(grid, np.log(curve(n) + 1e-300), color="red")
    right.boxplot(estimates(n).reshape(-1, 4)[:200])

def under_interact(draw):
    @ipywidgets.interact(n=(1, 500))
    def picture(n=20):
        _, axes = plt.subplots(1, 2, figsize=(8.5, 3.75), dpi=96)
        draw(*axes, n)
        plt.show()
"""

OWN = (
    "fixed_limits",
    "free_limits",
    "stems_and_logs",
    "named_bars",
    "coloured_points",
    "colour_bar",
    "twin_axes",
)
READY = {
    "likelihood": "lk.Gamma()",
    "sampling": "lk.Logistic(scale=1)",
    "score": "lk.Poisson()",
    "cramer_rao": "lk.Exponential()",
    "newton": "lk.Cauchy(scale=1)",
    "coverage": "lk.Bernoulli()",
}

OTHERS = {
    "one short line, the floor": """
slider, text = ipywidgets.IntSlider(20, 1, 500), ipywidgets.HTML()
drawing = '<svg height="9"><path class="line" d="M0 0H{}" stroke="red"/></svg>'
slider.observe(lambda change: text.set_trait("value", drawing.format(change.new)), "value")
ipywidgets.VBox([slider, text])
""",
    "bqplot": """
import bqplot as bq
def panel(kind, x, y, top):
    scales = {"x": bq.LinearScale(min=0, max=1), "y": bq.LinearScale(min=0, max=top)}
    axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
    size = {"width": "408px", "height": "360px"}
    return bq.Figure(marks=[kind(x=x, y=y, scales=scales)], axes=axes, layout=size)
centres = (np.arange(30) + 0.5) / 30
panels = [panel(bq.Lines, grid, curve(20), 1), panel(bq.Bars, centres, heights(20), 20)]
def update_marks(change):
    panels[1].marks[0].y, panels[0].marks[0].y = heights(change.new), curve(change.new)
slider = ipywidgets.IntSlider(20, 1, 500)
slider.observe(update_marks, "value")
ipywidgets.VBox([slider, ipywidgets.HBox(panels)])
""",
    "ipympl": """
%matplotlib widget
with plt.ioff():
    figure, axes = plt.subplots(1, 2, figsize=(8.5, 3.75), dpi=96)
fixed_limits(*axes)
def update_artists(change):
    axes[0].lines[0].set_ydata(curve(change.new))
    for bar, height in zip(axes[1].patches, heights(change.new)):
        bar.set_height(height)
    figure.canvas.draw_idle()
slider = ipywidgets.IntSlider(20, 1, 500)
slider.observe(update_artists, "value")
ipywidgets.VBox([slider, figure.canvas])
""",
}
