"""Checks of mathematics that lessons 2, 6 and 9 rely on. They guard no notebook."""

import numpy as np
import pytest

SAMPLE = np.array([0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1])
LOGISTIC_MLE = 2.79981470480


def test_the_mean_usually_misses_the_flat_top():
    x = np.random.default_rng(0).random((2000, 100))
    assert np.mean((x.mean(1) < x.max(1) - 0.5) | (x.mean(1) > x.min(1) + 0.5)) > 0.6


def test_steps_to_a_digit_with_an_extra_factor_of_n():
    theta, steps = LOGISTIC_MLE + 0.01, 0
    while theta - LOGISTIC_MLE > 0.001:
        theta, steps = theta + np.tanh((SAMPLE - theta) / 2).sum() / (10 * 10 / 3), steps + 1
    assert steps == 26


def test_the_rule_fails_on_one_side_with_24_failures():
    estimates = np.random.default_rng(0).exponential(64, (100_000, 24)).mean(axis=1)
    z = (estimates - 64) / (estimates / np.sqrt(24))
    assert np.mean(z < -1.96) == pytest.approx(0.0679, abs=0.003)
    assert np.mean(z > 1.96) == pytest.approx(0.0025, abs=0.0006)
