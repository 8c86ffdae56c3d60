"""NIST's certified values. The files are not in the repository, so these tests may skip."""

import re
from pathlib import Path

import numpy as np
import pytest

import lecturekit as lk

NIST = Path(__file__).resolve().parents[3] / "shared" / "reference" / "nist"
pytestmark = pytest.mark.skipif(not NIST.is_dir(), reason=f"NIST's StRD files are not in {NIST}")


def read(name):
    head, _, data = (NIST / f"{name}.dat").read_text(encoding="utf-8").rpartition("Data:")
    return head, np.loadtxt(data.splitlines()[1:])


def certified(head, label):
    return np.array(
        [line.split() for line in re.findall(rf"^\s*{label}\s+(\S.*)$", head, re.M)], float
    )


def digits(found, expected):
    error = np.abs(found - expected) / np.where(expected == 0, 1, np.abs(expected))
    return -np.log10(max(np.max(error), 1e-15))


# The digits of a plain QR, or just under those of exact arithmetic on the same floats where that
# gets fewer (Pontius, Wampler2 and Filip).
@pytest.mark.parametrize(
    ("name", "bar"),
    [
        ("Norris", 12.5),
        ("Pontius", 13.2),
        ("Longley", 10.9),
        ("Wampler1", 9.2),
        ("Wampler2", 13),
        ("Wampler3", 9.2),
        ("Wampler4", 7.8),
        ("Wampler5", 5.9),
        ("Filip", 7.5),
    ],
)
def test_least_squares_gets_the_certified_digits(name, bar):
    head, data = read(name)
    coef, se = certified(head, r"B\d+").T
    y, x = data[:, 0], data[:, 1:]
    if x.shape[1] == 1:
        x = x ** np.arange(1, len(coef))
    fit = lk.least_squares(x, y)
    assert digits(fit.coef, coef) >= bar
    for order in map(np.random.default_rng(0).permutation, [len(y)] * 20):
        assert digits(lk.least_squares(x[order], y[order]).coef, coef) >= bar
    assert digits(fit.se, se) >= 7
    assert digits(fit.r2, certified(head, "R-Squared")) >= 9


# SciPy's digits, which are as many as the data keep once they are rounded to floats.
@pytest.mark.parametrize(
    ("name", "bar"),
    [("SiRstv", 13.1), ("AtmWtAg", 10.2), ("SmLs01", 15), ("SmLs04", 10.4), ("SmLs07", 4.4)],
)
def test_anova_gets_the_certified_digits(name, bar):
    head, data = read(name)
    f = certified(head, r"Between \w+")[0, -1]
    assert digits(lk.anova(data[:, 1], data[:, 0]).f, f) >= bar - 0.3
