"""Drawings of the kinds that a lecturer might put in an explorer, each with a control n."""

import numpy as np
import pandas as pd
from matplotlib import patheffects
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Circle, Rectangle

X = np.linspace(1, 2, 20)


def line(ax, n=2):
    """A power curve."""
    ax.plot(X, X**n, label="power")
    return {"top": 2.0**n}


def titled(ax, n=2):
    ax.hist(X**n, label=f"power {n}")
    ax.set_title(f"n = {n}")
    ax.legend()


def fickle(ax, n=2):
    ax.plot(X, X**n, label="power")
    ax.scatter(X, X)
    if n > 3:
        ax.set(yscale="log", xlabel="x", title="steep", xticks=[1, 1.3])
        ax.invert_xaxis()
        ax.text(1.5, 3, "note")
        ax.legend(loc="best")


def gridded(ax, n=2):
    ax.errorbar(X, X**n, 0.1, label="bars")
    ax.fill_between(X, X, X**n, label="band")
    ax.grid()
    ax.legend()


def sometimes_gridded(ax, n=2):
    ax.plot(X, X**n)
    if n > 3:
        ax.grid(True)


def with_colour_bar(ax, n=2):
    ax.figure.colorbar(ax.imshow(np.outer(X, X) ** n))


def with_twin(ax, n=2):
    ax.plot(X, X, label="line")
    ax.legend()
    if n != 3:
        twin = ax.twinx()
        twin.plot(X * n, X**n, "r", label="power")
        twin.set_ylabel("power")
        twin.tick_params(colors="red")
        twin.legend()


def with_levels(ax, n=2):
    levels = ax.contourf(np.outer(X, X) ** n, extend="max" if n > 2 else "neither")
    if n != 3:
        ax.figure.colorbar(levels, label=f"power {n}")


def with_bar_beneath(ax, n=2):
    ax.figure.colorbar(ax.contourf(np.outer(X, X) ** n), orientation="horizontal")


def only_a_bar(ax, n=2):
    ax.figure.colorbar(ScalarMappable(Normalize(0, n)), cax=ax)


def with_inset(ax, n=2):
    ax.inset_axes((0.1, 0.5, 0.3, 0.3)).plot(X, X**n)


def in_three_dimensions(ax, n=2):
    figure = ax.figure
    ax.remove()
    figure.add_subplot(projection="3d").plot_surface(*np.meshgrid(X, X), np.outer(X, X) ** n)


def with_categories(ax, n=2):
    ax.bar(list("abcdef"[-n:]) if n != 3 else [5, 7, 9], range(1, n + 1))


def with_dates(ax, n=2):
    ax.plot(np.datetime64("2000") + n * np.arange(20), X)


def headed(ax, n=2):
    ax.plot(X, X**n)
    ax.set_title("two\nlines")
    if n > 2:
        ax.figure.suptitle(f"n = {n}")


def long_labels(ax, n=2):
    ax.barh(["mean", "the median of the sample"], [1, n])


def wide_numbers(ax, n=2):
    ax.plot(X, -X * 10.0**-n)
    ax.set_ylabel("small")
    ax.twinx().plot(X, -X * 10.0**n)
    ax.figure.axes[1].set_ylabel("large")


def boxes(ax, n=2):
    ax.clear()
    ax.boxplot([X**k for k in range(n)])
    ax.set_yscale("symlog")


def pie(ax, n=2):
    ax.pie([1, n, 3], labels=list("abc"), startangle=10)


def by_pandas(ax, n=2):
    pd.DataFrame({"line": X, "power": X**n}).plot(ax=ax, secondary_y="power")


def two_twins(ax, n=2):
    ax.twinx().plot(X, X**n)
    ax.twinx().spines["right"].set_position(("axes", 1.15))


def slanted_labels(ax, n=2):
    ax.bar([0, 1], [1, n], tick_label=["mean", "the median of the sample"])
    ax.tick_params("x", labelrotation=60)


def markers(ax, n=2):
    for k, marker in enumerate(["o", "s", "^", "|", "x", "$θ$"]):
        ax.plot(X, k + np.sin(n * X), marker=marker, markersize=11, alpha=0.5, fillstyle="left")
    ax.plot([1.5] * n, [7] * n, "ko", markersize=40, alpha=0.15)  # darker as they pile up
    ax.plot([1, np.nan, 2, np.inf, 1e300], [8, 8, 8, 8, 8], "r*", markersize=20, clip_on=False)
    ax.set(xlim=(1, 2), ylim=(-1, 8))


def strokes(ax, n=2):
    for k, cap in enumerate(["butt", "round", "projecting"]):
        ax.plot([1.2, 1.5, 1.8], [k, k + n / 3, k], linewidth=18, solid_capstyle=cap)
    ax.plot(X, 4 + X, linestyle=(1, (4, 1, 1, 1)), linewidth=7, gapcolor="black")
    ax.step(X, np.where(X < 1.5, 3 + X**n, np.nan), linewidth=4)
    ax.plot([1.1, 1.11], [0, 1e12], path_effects=[patheffects.withStroke(linewidth=9)])
    ax.set(xlim=(1, 2), ylim=(-1, 8), facecolor="wheat")


def shapes(ax, n=2):
    ax.bar([1, 2, 3], [3, n, 5], 1, color=["red", "green", "blue"], alpha=0.5)
    ax.add_patch(Rectangle((4, 1), 1, n, angle=20, facecolor="none", edgecolor="k", linewidth=6))
    ax.add_patch(Circle((6, 6), n / 2, color="purple"))
    ax.scatter(X * 3, X**2, s=300 * X, c=X, edgecolors="black")
    ax.axhspan(6, 6.5, color="orange", alpha=0.4)
    ax.set(xlim=(0, 7), ylim=(0, 7))


def bars(ax, n=2):
    ax.hist([X**n, X], label=["power", "line"], edgecolor="black", alpha=0.6)
    ax.bar(X * 9, X - 4, 2, alpha=0.3)  # these overlap
    ax.bar([20, 22, 24, 26, 28], [9, np.nan, -3, 0, n], edgecolor="red", linewidth=4)
    ax.barh(range(10, 16), range(6), left=n)
    ax.set(xlabel="value", ylabel="count")
    ax.minorticks_on()


def log_bars(ax, n=2):
    ax.hist(X**n, log=True)
    ax.tick_params(top=True, right=True, direction="in", length=9)
    ax.set(ylabel="count", ylim=(0.7, 5 * n))
    ax.grid(which="both")


def words(ax, n=2):
    ax.text(0.1, 0.4, f"<b>θ̂ & {n}%s</b>\n\n \nlines", fontsize=28, color="red")
    ax.text(0.6, 0.1, rf"$\sqrt{{x^{n}}}/\sigma$", fontsize=36, rotation=30, bbox={"color": "pink"})
    ax.annotate("here", (0.1, 0.1), (0.3, n / 12), arrowprops={"width": 6})
    ax.set_title("left", loc="left")


def surface(ax, n=2):
    heights = np.ma.masked_greater(np.outer(X, X) ** n, 3**n)
    ax.pcolormesh(X, X, heights)
    ax.contourf(X + 1.1, X, heights, 4)
    ax.clabel(ax.contour(X + 1.1, X, heights, 3, colors="white"))


def crossed(ax, n=2):
    ax.plot(X - 1.5, X**n - 2)
    ax.spines["left"].set_position(("data", 0))
    ax.set(xlim=(-n / 4, 0.5), ylim=(-2, 9))


def covered(ax, n=2):
    ax.fill_between(X, 9, label="beneath the legend", color="navy")
    ax.plot(X, X**n, label="power", color="orange")
    ax.legend(loc="center", frameon=True, framealpha=1)


def with_image(ax, n=2):
    ax.imshow(np.outer(X, X) ** n)


SKETCHES = [line, titled, fickle, gridded, sometimes_gridded, with_categories, with_dates, headed]
SKETCHES += [markers, strokes, shapes, bars, log_bars, words, surface, crossed, covered]
SKETCHES += [with_twin, with_levels, long_labels, wide_numbers, boxes, pie, by_pandas]
SKETCHES += [with_colour_bar, with_bar_beneath, with_inset, in_three_dimensions]
SKETCHES += [only_a_bar, two_twins, slanted_labels, with_image]
