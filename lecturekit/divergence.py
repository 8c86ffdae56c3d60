"""The Kullback–Leibler divergence."""

from typing import Any

import numpy as np

from .models.distribution import log_density, population
from .models.model import Model, require_iid, require_model
from .numerics import plain, quiet


@quiet
def kl(model: Model, truth: Any, theta: Any, other: Model | None = None) -> Any:
    """Return KL(truth ‖ θ) for one observation: the mean of ln f(X; truth) − ln f(X; θ).

    X follows `model` at `truth`. θ belongs to `other`, if that is given, and may be an array.

    >>> import lecturekit as lk
    >>> round(kl(lk.Bernoulli(), 0.56, 0.45), 5)
    0.02428
    >>> round(kl(lk.Gamma(), (2, 1), 2.0, other=lk.Exponential()), 5)
    0.11593
    """
    other = model if other is None else other
    for each in (model, other):
        require_iid(require_model(each, free=False), "divergence for one observation")
    true_point, point = model.checked(truth, single=True), other.checked(theta)
    law = population(model, true_point)
    divergence = law.total(lambda x, *at: log_density(model, x, *at), *true_point)
    divergence = divergence - law.total(lambda x, *at: log_density(other, x, *at), *point)
    # A density gives no probability to the single values that a discrete law takes, and conversely.
    return plain(np.maximum(divergence, 0 if model.discrete == other.discrete else np.inf))
