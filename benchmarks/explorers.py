"""A lecturer's own explorers and the ready ones, each against its function under `interact`."""

from collections.abc import Iterator

from nbformat.v4 import new_code_cell, new_notebook

from lecturekit.course.refresh import KERNEL

from .notebook import session
from .timing import Result

SET_UP = """
import numpy as np, lecturekit as lk
grid = np.linspace(0.001, 0.999, 300)

def curve(n):
    log = 0.56 * n * np.log(grid) + 0.44 * n * np.log(1 - grid)
    return np.exp(log - log.max())

def estimates(n):
    return np.random.default_rng(1).binomial(n, 0.56, 4000) / n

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


def measure() -> Iterator[Result]:
    calls = [f"lk.explorer(n=(1, 500))({kind})" for kind in OWN]
    calls += [f"lk.explore.{name}({model})" for name, model in READY.items()]
    sources = [SET_UP, *(f"explorer_{k} = {call}" for k, call in enumerate(calls))]
    cells = [new_code_cell(source) for source in sources]
    with session() as notebook:
        notebook.run("own.ipynb", new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))
        for k, call in enumerate(calls):
            control = notebook.page.locator(".lk-live").nth(k).locator(".lk-slider").first
            step, jump = notebook.slider(control)
            peer = notebook.interact(notebook.add_interact(f"explorer_{k}"))
            yield Result(f"Step, {call}", step, peer, goal=6)
            yield Result(f"Jump, {call}", jump, peer)
