"""Newton–Raphson and scoring, step by step."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .display import Table, Tabulated
from .errors import ParameterError
from .likelihood import Likelihood
from .models.loglik import fisher
from .numerics import Array, frozen, newton_steps, one_of, plain, quiet, stack, whole


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Tabulated):
    """The points that `newton` visited, the start first, with ℓ and the score at each.

    `converged` says whether the last is a local maximum. ℓ is NaN outside the parameter space.
    """

    names: tuple[str, ...]
    theta: Array
    loglik: Array
    score: Array
    converged: bool

    def table(self) -> Table:
        """Return a row for each step."""
        count = len(self.loglik)
        # A score that has reached rounding error would print differently on each platform.
        score = np.where(abs(self.score) < 1e-9 * abs(self.score[0]), 0, self.score)
        columns = np.column_stack([self.theta, self.loglik, score]).tolist()
        scores = ["score"] if len(self.names) == 1 else [f"score: {name}" for name in self.names]
        title = f"{'Converged' if self.converged else 'Not converged'} after {count - 1} steps"
        rows = [(step, *row) for step, row in enumerate(columns)]
        return Table(title, ("step", *self.names, "log-likelihood", *scores), rows)


@quiet
def newton(
    L: Likelihood, start: Any, method: str = "newton", damped: bool = True, steps: int = 50
) -> Trace:
    """Climb the likelihood from a start, and return every step.

    Parameters
    ----------
    L : Likelihood
    start : θ
    method : "newton" or "scoring"
        The step is Jₙ⁻¹s, with the observed information, or Iₙ⁻¹s, with the expected.
    damped : bool
        Whether to turn each step uphill and halve it until ℓ does not fall.
    steps : int
        The most steps to take.

    Examples
    --------
    >>> import lecturekit as lk
    >>> L = lk.Likelihood(lk.Logistic(scale=1), [0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1])
    >>> newton(L, 8, damped=False, steps=2).theta.round(2)
    array([ 8.  , -3.1 , 64.92])
    >>> newton(L, 8).converged
    True
    """
    one_of("method", method, ("newton", "scoring"))
    model, kernel = L.model, L.kernel
    first = model.pick(stack(model.checked(start, single=True)))
    if method == "scoring" or model.defines("exact_interval"):
        L.expected_information(start)  # which says so if there is none
    constant = L.log(start) - kernel(model.point(first))

    def loglik(free: Array, rows: Any) -> Array:
        theta = model.point(free)
        return np.where(model.inside(theta), kernel(theta) + np.nan_to_num(constant), np.nan)

    def derivatives(free: Array, rows: Any) -> tuple[Array, Array, Array]:
        theta = model.point(free)
        score, axes = kernel.score(theta), np.eye(len(first))
        if method == "scoring":
            return score, model.size(L.n) * fisher(model, theta), axes
        # Where ℓ is straight the step would be infinite, and no halving could shorten it.
        slight = 1e-15 * score[..., None] ** 2 * axes if damped else 0
        return score, kernel.information(theta) + slight, axes

    path = newton_steps(loglik, derivatives, first[None], whole("steps", steps, 0, 10**5), damped)
    states = [(theta[0].copy(), value[0], bool(done[0])) for theta, value, done in path]
    visited, heights, converged = (np.array(column) for column in zip(*states, strict=True))
    scores = np.where(np.isnan(heights)[:, None], np.nan, kernel.score(model.point(visited)))
    if len(visited) > 1:
        # A last step that goes nowhere, or only polishes rounding error, is not worth showing.
        move = visited[-1] - visited[-2]
        if not move.any() or (converged[-1] and abs(scores[-2] @ move) < 1e-20):
            visited, heights, scores = visited[:-1], heights[:-1], scores[:-1]
    arrays = map(frozen, (model.squeezed(visited), heights, model.squeezed(scores)))
    return Trace(model.free, *arrays, bool(converged[-1]))  # type: ignore[call-arg, arg-type]


def one_step(L: Likelihood, start: Any, method: str = "newton") -> Any:
    """Return the estimate after one full step: efficient, if the start is √n-consistent.

    >>> import lecturekit as lk
    >>> L = lk.Likelihood(lk.Logistic(scale=1), [0.5, 0.9, 1.3, 1.8, 2.2, 2.9, 3.5, 4.4, 5.8, 8.1])
    >>> round(one_step(L, 3.14), 4), round(one_step(L, 3.14, method="scoring"), 4)
    (2.7909, 2.8546)
    """
    trace = newton(L, start, method, damped=False, steps=1)
    if len(trace.theta) == 1 and not trace.converged:
        raise ParameterError(
            f"There is no {method} step from {start!r}: the information there is 0 or infinite."
        )
    return plain(trace.theta[-1])
