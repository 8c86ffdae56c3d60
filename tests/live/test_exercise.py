"""Exercises reply helpfully to whatever a student hands them."""

import numpy as np
import pytest
from typed import TYPED

import lecturekit as lk
from lecturekit.live.arithmetic import read_number


@pytest.fixture
def quarter():
    return lk.exercise.number("?", 0.25, mistakes={0.5: "That is the sd."}, hints=["Square it."])


@pytest.mark.parametrize(
    "attempt", [0.25, "0.25", " .25 ", "0,25", "0,250", "1/4", "25%", "2.5e-1", np.array([0.251])]
)
def test_a_number_may_be_written_in_many_ways(quarter, attempt):
    assert quarter.check(attempt).status == "right"


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        ("1/2", "That is the sd."),
        (0.26, "close"),
        (7, "open a hint"),
        ("nan", "Give one number"),
        ("a quarter", "Give one number"),
        ("1/0", "Give one number"),
        ([1, 2], "Give one number"),
        ("1,250", "two ways"),
    ],
)
def test_a_wrong_number_gets_a_sentence(quarter, attempt, words):
    feedback = quarter.check(attempt)
    assert feedback.status == "wrong" and words in feedback.message


@pytest.mark.parametrize(("text", "value"), TYPED.items())
def test_arithmetic_is_read_and_nothing_else_is(text, value):
    assert read_number(text) == pytest.approx(value, nan_ok=True)


def test_the_nearer_of_two_close_mistakes_replies_and_an_answer_may_be_infinite():
    mistakes = {10.1: "Upper.", 10: "Lower."}
    exercise = lk.exercise.number("?", np.inf, mistakes=mistakes)
    assert [exercise.check(x).message for x in (9.95, 10.04, 10.06)] == ["Lower."] * 2 + ["Upper."]
    assert exercise.check("∞") and not exercise.check(1e300)


def variance(x):
    return np.mean((x - x.mean()) ** 2)


def spoils_its_argument(x):
    x -= x.mean()
    return x @ x / len(x)


@pytest.mark.parametrize(
    ("attempt", "status", "words"),
    [
        (np.var, "right", "2 checks"),
        (spoils_its_argument, "right", ""),
        (lambda x: ..., "blank", "Replace"),
        (lambda x: None, "wrong", "`return`"),
        (lambda x: x.var(ddof=1), "wrong", "Divide by n."),
        (lambda x: x[9], "wrong", "IndexError"),
        (lambda: 1, "wrong", "TypeError"),
        (lambda x: "small", "wrong", "not numbers"),
        (lambda x: x**2, "wrong", "it should return one number"),
        (lambda x: np.log(-x[0]), "wrong", "returned `nan`; it should return `2`"),
        (lambda x: max(np.var(x), 1e-13), "wrong", "it should return `1e-18`"),
        (lambda x: np.mean((x - x.mean()) ^ 2), "wrong", "`x**2`"),
        (lambda x: sum(int(v) ^ 2 for v in x), "wrong", "`x**2`"),
        (2.0, "wrong", "without brackets"),
    ],
)
def test_replies_to_functions(attempt, status, words):
    cases = [np.array([1.0, 1.0, 4.0]), np.array([1e-9, 3e-9])]
    mistakes = {lambda x: np.var(x, ddof=1): "Divide by n."}
    exercise = lk.exercise.function("?", variance, cases=cases, mistakes=mistakes)
    feedback = exercise.check(attempt)
    assert feedback.status == status and words in feedback.message
    assert list(cases[0]) == [1, 1, 4] and "def variance(x):" in exercise.solution


def test_zero_is_matched_to_within_rounding():
    exercise = lk.exercise.function("?", lambda x: x - 0.3, cases=[0.3, 2.0])
    assert exercise.check(lambda x: x - 0.1 - 0.2).status == "right"


def test_an_exercise_that_cannot_work_is_refused():
    with pytest.raises(ValueError, match="would pass for the answer"):
        lk.exercise.number("?", 100, mistakes={99.5: "Too few."})
    with pytest.raises(ValueError, match="'C' should be one of"):
        lk.exercise.choice("?", {"A": "", "B": ""}, "C")
