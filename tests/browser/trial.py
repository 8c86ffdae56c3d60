"""A short lesson that uses every live part."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturekit.course.refresh import KERNEL

SET_UP = """
import time
import numpy as np
import lecturekit as lk
factor, drawn = 1, []
"""
ROOTS = """
@lk.explorer(
    n=lk.log_steps(1, 1000),
    power=(0.0, 1.0, 0.25),
    settings={"n = 400": {"n": 400}, "No power": {"power": 0.0}},
    play={"power": 0.2},
)
def roots(ax, rng, n=100, power=0.5):
    "A power of n."
    drawn.append((n, power))
    ax.plot([0, 1], [0, n**power])
    return {"root": factor * n**power, "luck": rng.random(), "inverse": 1 / (n - 7)}
"""
POINTS = """
@lk.explorer(a=(0, 10), b=(0, 10), c=[1, 10, 100, 1000])
def points(left, right, a=2, b=3, c=10):
    "A red dot, and a blue one on a log axis."
    left.plot(a, 50 - 2 * b, "o", color="red")
    left.set(xlim=(-1, 11), ylim=(25, 55))
    lk.draggable(left, (a, 50 - 2 * b), x="a")
    right.plot(c, b, "o", color="blue")
    right.set(xscale="log", xlim=(0.5, 2000), ylim=(11, -1))
    lk.draggable(right, (c, b), x="c", y="b")
    return {"place": f"{a} {b} {c}"}
"""
NUMBER = """
lk.exercise.number(
    "**Exercise 1.** What is the chance?", 0.0864, mistakes={0.216: "That is $0.6^3$."}
)
"""
CHOICES = r"""
right = r"Right, $\hat\theta$"
lk.exercise.choice("**Exercise 2.** Pick.", {"Left": "No.", right: "Yes."}, right)
lk.exercise.predict("**Predict.** Which way?", {"Up": "It rises.", "Down": "No, up."}, "Up")
square = lk.exercise.function("**Exercise 3.** Square it.", lambda x: x**2, cases=[3.0])
"""
CELLS = [SET_UP, ROOTS, POINTS, NUMBER, CHOICES, "square.check(lambda x: x * x)"]
CELLS += ["lk.exercise.progress()"]


def write(path, sources=CELLS):
    cells = [new_markdown_cell("# A trial"), *(new_code_cell(text.strip()) for text in sources)]
    for cell in cells[1:]:
        cell.metadata.jupyter = {"source_hidden": True}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)
