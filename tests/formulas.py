"""Read a formula out of a lesson's text, so that a test checks what the student sees."""

import re
from pathlib import Path

import nbformat
import sympy as sp

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SPACING = r"\\[,;!]|\\[Bb]ig\b|\\cdot|\s"
NAME = r"\\psi'|\\begin\{pmatrix\}|\\[a-zA-Z]+(?:_\w)?|[a-zA-Z](?:_\w|_\{\w+\})?"
CLOSING = {"(": ")", "[": "]", "{": "}"}
ENDS = {*"+-=<)]},.$&", r"\\", r"\quad", r"\qquad", r"\le", r"\approx", r"\sim", r"\end"}
FUNCTIONS = {
    r"\ln": sp.log,
    r"\sqrt": sp.sqrt,
    r"\Gamma": sp.gamma,
    r"\psi": sp.digamma,
    r"\psi'": sp.trigamma,
}


def shown(number, before, names=None, *, side=0, nth=0):
    """Return the expression that follows some LaTeX in a lesson, or a later side of its equation.

    `names` gives values to pieces of LaTeX. Any other letter is a positive symbol of that name.
    `nth` passes over earlier places where the same LaTeX stands.
    """
    (path,) = NOTEBOOKS.glob(f"{number}-*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    text = " ".join(" ".join(c.source for c in cells).split())
    text = text.replace("$$ ", "$$")
    assert text.count(before) > nth, f"Lesson {number} no longer shows {before}"
    reader = Reader(text.split(before, nth + 1)[-1], names or {})
    for _ in range(side):
        reader.sum()
        assert reader.tokens.pop() == "="
    return reader.sum()


def same(first, second):
    """Return whether two expressions or matrices are identically equal."""
    return sp.simplify(sp.Matrix([first - second])).is_zero_matrix


class Reader:
    """A parser for the little LaTeX that these formulas use."""

    def __init__(self, latex, names):
        self.names = names
        given = [re.escape(name) for name in sorted(names, key=len, reverse=True)]
        # As in TeX, \frac12 has two arguments.
        latex = re.sub(r"(\\[dt]?frac)(\d)", r"\1{\2}", latex)
        tokens = re.findall("|".join([*given, SPACING, NAME, r"\d+|\\\\|."]), latex)
        self.tokens = [token for token in reversed(tokens) if not re.fullmatch(SPACING, token)]

    def sum(self):
        terms = [] if self.tokens[-1] == "-" else [self.product()]
        while self.tokens[-1] in ("+", "-"):
            terms.append({"+": 1, "-": -1}[self.tokens.pop()] * self.product())
        return sum(terms[1:], terms[0])

    def product(self):
        value = self.power()
        while self.tokens[-1] not in ENDS:
            if self.tokens[-1] == "/":
                self.tokens.pop()
                value /= self.power()
            else:
                value *= self.power()
        return value

    def power(self):
        value = self.atom()
        if self.tokens[-1] == "^":
            self.tokens.pop()
            value **= self.atom()
        if self.tokens[-1] == "!":
            self.tokens.pop()
            value = sp.factorial(value)
        return value

    def atom(self):
        token = self.tokens.pop()
        if token in self.names:
            return sp.sympify(self.names[token])
        if token in CLOSING:
            value = self.sum()
            assert self.tokens.pop() == CLOSING[token]
            return value
        if token in FUNCTIONS:
            return FUNCTIONS[token](self.atom())
        if token in (r"\frac", r"\dfrac", r"\tfrac"):
            return self.atom() / self.atom()
        if token == r"\binom":
            return sp.binomial(self.atom(), self.atom())
        if token == r"\begin{pmatrix}":
            return self.matrix()
        if token.isdigit():
            return sp.Integer(token)
        assert re.fullmatch(NAME, token), f"Cannot read {token!r}"
        return sp.E if token == "e" else sp.Symbol(token.lstrip("\\"), positive=True)

    def matrix(self):
        rows = [[self.sum()]]
        while (token := self.tokens.pop()) != r"\end":
            if token == r"\\":
                rows.append([])
            rows[-1].append(self.sum())
        del self.tokens[-len("{pmatrix}") :]
        return sp.Matrix(rows)
