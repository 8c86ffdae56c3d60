"""A model known only by its log-density: derivatives and information by numerical methods."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..solvers import inverse
from .base import Model
from .differences import differences, ridge_axes
from .digest import LONG, Long
from .population import population
from .sample import Sample
from .search import search
from .space import REAL, Array, Point, quiet, stack

# A step should change ln f by about this much: far above rounding, far below curvature's reach.
CHANGE = 2e-4


class Numeric(Model):
    """The base of the models that `from_scipy` and `from_log_density` make."""

    _observed_errors = True
    _reach = 18.0  # a factor of 10⁸, beyond which a general formula's rounding decides
    _no_maximum = (
        "it is unbounded, because the density can pile up on one value (equal data, or a value "
        "at the edge of the support), or else it is zero for every parameter value tried"
    )

    @property
    def regular(self) -> bool:  # type: ignore[override]
        """Whether the score has mean zero, which fails when the support moves with θ."""
        return _has_centred_score(self)

    def _units(self, theta: Point) -> list[Array]:
        """Return a first guess at how far each parameter must move to matter."""
        return [abs(value) + (value == 0) for value in theta]

    def _guesses(self, name: str, guesses: dict[str, list]) -> list:
        """Return the starting values that are worth trying for a parameter."""
        return [guess for kind in guesses.values() for guess in kind]

    def _needs_no_search(self, sample: Sample, held: dict[str, Any]) -> bool:
        """Return whether a known estimator applies with these parameters held."""
        return False

    def _maximise(self, reduced: Sample, near: Point | None = None, /, **held: Any) -> Point:
        held = {**self.fixed, **held}
        if held.keys() == self._space.keys():
            return super()._maximise(reduced, **held)
        if isinstance(reduced, Long):
            theta = self._search(reduced.digest, held, near)
            if self._shortened(reduced, theta) is not reduced:
                return theta
        return self._search(reduced, held, near)

    def _search(self, sample: Sample, held: dict[str, Any], near: Point | None) -> Point:
        return search(self, sample, held, near)

    def _first_opinions(self) -> list[Point]:
        """Return the starts that every search on one sample adds to its guesses."""
        return [self._point(self.example)]

    def _second_opinions(self, sample: Sample) -> list[Point]:
        """Return costly starts, for one sample whose likelihood has no single clear peak."""
        return []

    def _charts(self, names: list[str]) -> tuple[list, Any]:
        """Return the model in coordinates that follow its cliffs, and in ones for its ridges."""
        return [], None

    def _reduce(self, sample: Sample) -> Sample:
        if sample.counts is not None or sample.x.shape[:-1] != (1,) or sample.n < LONG:
            return sample
        if not self.discrete:
            return Long(sample.x)
        values, counts = np.unique(sample.x, return_counts=True)
        return Sample(values[None], counts.astype(float))

    def _gradient(self, reduced: Sample, theta: Point) -> Array:
        return self._differentiate(reduced, theta, self.free)[0]

    def _derivatives(
        self, reduced: Sample, theta: Point, names: Sequence[str] | None = None
    ) -> tuple[Array, Array]:
        return self._differentiate(self._shortened(reduced, theta), theta, names or self.free)[:2]

    def _steps(self, theta: Point, names: Sequence[str]) -> Array:
        return CHANGE * self._pick(stack(self._units(theta)), 1, names)

    def _differentiate(
        self, sample: Sample, theta: Point, names: Sequence[str], h: Any = None, attempts: int = 8
    ) -> tuple[Array, Array, Array]:
        """Return (score, curvature, steps), with steps sized by their effect on ln f."""
        values = self._pick(stack(theta), 1, names)
        low, high = np.array([(self._space[k].low, self._space[k].high) for k in names]).T
        room = np.minimum(values - low, high - values) / 100
        h = self._steps(theta, names) if h is None else h
        h = (values + np.minimum(h, room)) - values
        score, curvature, change = differences(self, sample, theta, names, h)
        ratio = CHANGE / change
        good = (ratio > 0.2) & ((ratio < 5) | (h > room / 2))
        if good.all() or not attempts:
            return score, curvature, h
        h = h * np.where(good, 1, np.where(ratio > 0, np.minimum(ratio, 1e4), 1 / 16))
        if not h.ndim == sample.x.ndim == 2:
            return self._differentiate(sample, theta, names, h, attempts - 1)
        rows = np.flatnonzero(~good.all(1))
        theta = tuple(stack([*theta, h[:, 0]])[rows, :-1].T)
        again = self._differentiate(sample.take(rows), theta, names, h[rows], attempts - 1)
        score[rows], curvature[rows], h[rows] = again
        return score, curvature, h

    def _summit(self, sample: Sample, theta: Point, names: Sequence[str]) -> tuple[Array, ...]:
        """Return (score, inverse curvature, whether ℓ is a downward parabola near θ)."""
        sample = self._shortened(sample, theta)
        score, narrow, h = self._differentiate(sample, theta, names)
        covariance, definite = inverse(narrow)
        frame = None
        if np.any(abs(covariance * narrow) > 30):
            # On a narrow ridge the inverse magnifies every error, so step along and across it.
            frame = ridge_axes(narrow * h[..., :, None] * h[..., None, :])
            frame = frame * h[..., :, None] / h[..., None, :]
            narrow = differences(self, sample, theta, names, h, frame)[1]
            covariance, definite = inverse(narrow)
            covariance = frame @ covariance @ frame.mT
        # The curvature at a kink depends on the step.
        ratio = np.diagonal(
            differences(self, sample, theta, names, 4 * h, frame)[1] / narrow, 0, -2, -1
        )
        return score, covariance, (abs(ratio - 1) < 0.05).all(-1) & definite

    def _scores(self, sample: Sample, theta: Point) -> Array:
        # One step serves every value. Rare ones do not size it: they may touch a moving edge.
        counts = np.ones(sample.x.shape) if sample.counts is None else sample.counts
        common = Sample(sample.x, counts * (counts > counts.max(-1, keepdims=True) / 100))
        h = self._differentiate(common, theta, self.free)[2][..., None, :]
        columns = tuple(value[..., None] for value in theta)
        return differences(self, Sample(sample.x[..., None]), columns, self.free, h)[0]

    def _score_variance(self, table: Array, law: Sample | None = None) -> Array:
        """Return I₁ for each row of parameters: NaN if the score does not have mean zero there."""
        law = law or population(self, tuple(table.T), nodes=241)
        scores = self._scores(law, tuple(table.T))
        scores = np.moveaxis(np.where(np.isfinite(scores), scores, 0), -1, 0)
        square = law.mean(scores[:, None] * scores).T
        centred = 1e-3 * square.diagonal(0, 1, 2) > law.mean(scores).T ** 2
        return np.where(np.reshape(centred.all(1), (-1, 1, 1)), square, np.nan)

    def _expected(self, theta: Point) -> Array:
        if not self.regular:
            raise ParameterError(
                f"{self} has no Fisher information: its score does not have mean zero, as when "
                "the support depends on a free parameter."
            )
        table, k = stack(theta), len(self.free)
        distinct, places = np.unique(table.reshape(-1, len(theta)), axis=0, return_inverse=True)
        information = np.full((len(distinct), k, k), np.nan)
        valid = np.flatnonzero(self._inside(tuple(distinct.T)))
        for first in range(0, len(valid), 64):
            rows = valid[first : first + 64]
            information[rows] = self._score_variance(distinct[rows])
        return information[places.ravel()].reshape(*table.shape[:-1], k, k)

    def _covariance(self, reduced: Sample, theta: Point) -> Array:
        _, observed, smooth = self._summit(reduced, theta, self.free)
        if smooth.all():
            return observed
        smooth = smooth[:, None, None]
        n = np.asarray(reduced.n)[..., None, None]
        return np.where(smooth, observed, abs(self._bound(theta)) / n if self.regular else np.nan)

    def _levels_off(self, sample: Sample, theta: Point, name: str, se: float) -> bool:
        """Return whether the profile likelihood hardly falls towards an end of a bounded range."""
        space, value = self._space[name], self._quantity(name, theta)
        if space == REAL or se < min(value - space.low, space.high - value):
            return False
        beside = space.from_line(space.to_line(value) + np.array([-1, 1]))
        heights = self._loglik(sample, self._maximise(sample, theta, **{name: beside}))
        return bool(np.any(heights > self._loglik(sample, theta) - 1e-3))

    def _cautions(self, sample: Sample, theta: Point) -> list[str]:
        errors = np.sqrt(self._covariance(sample, theta)[0].diagonal())
        cautions = [
            f"The likelihood levels off, or still rises, towards an end of the range of {name}, "
            "so its estimate and standard error mean little. Rely on the likelihood interval."
            for name, se in zip(self.free, errors, strict=True)
            if self._levels_off(sample, theta, name, se)
        ]
        if not self.regular:
            cautions.append(
                "The score does not have mean zero, as when the support depends on a free "
                "parameter. Standard errors, intervals and tests may then be far out."
            )
        score, covariance, smooth = (part[0] for part in self._summit(sample, theta, self.free))
        if not smooth:
            cautions.append(
                "The maximum is at a kink, an edge or a flat stretch of the likelihood, so its "
                "curvature gives no standard errors. Any shown use the expected information."
            )
        # Without a parabola to measure the rest of the climb, only one dimension is sure.
        arrived = score @ covariance @ score < 1e-5 if smooth else len(self.free) == 1
        if not arrived and not self._needs_no_search(sample, self.fixed):
            cautions.append(
                "The search could not confirm that this is a maximum, so the likelihood may be "
                "higher elsewhere. Fixing a parameter makes the search more reliable."
            )
        return cautions


@lru_cache(maxsize=64)
@quiet
def _has_centred_score(model: Numeric) -> bool:
    return bool(np.isfinite(model._score_variance(stack(model._point(model.example))[None])).all())
