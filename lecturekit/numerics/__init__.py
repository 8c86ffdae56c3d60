"""Checks of input, samples, solvers and threads. Nothing here knows any model."""

from .arrays import Array, Point, Values, frozen, plain, quiet, stack, unstack
from .inputs import frequencies, generator, numbers, one_of, refuse, whole
from .ranges import NON_NEGATIVE, POSITIVE, PROBABILITY, REAL, Range
from .sample import BLOCK, Sample
from .solvers import inverse, newton_steps, root
from .special import over
