"""A few hundred weighted values over which a smooth function has a long sample's sum."""

from functools import cached_property

import numpy as np

from .sample import Sample

LONG = 1000  # from here on a digest saves more than it costs
GROWTH = 0.04  # each run of ordered values is this share of its distance from the nearer end


class Long(Sample):
    """A batch of one long sample, which keeps its digest once that has been needed."""

    @cached_property
    def digest(self) -> Sample:
        """Two values for each run of neighbours, with the run's count and first three moments.

        That is Gauss's rule, which is exact for cubics. The runs shrink to single values in the
        tails, where a log-density bends most.
        """
        x = np.sort(self.x[0])
        half = len(x) / 2
        ranks = np.geomspace(1, half, round(np.log(half) / GROWTH)).astype(int)
        cuts = np.unique(np.r_[0, ranks, len(x) - ranks])
        counts = np.diff(cuts, append=len(x))
        least, most = x[cuts], x[cuts + counts - 1]
        width = np.where(most > least, most - least, 1)
        x -= least.repeat(counts)
        x /= width.repeat(counts)
        square = x * x
        mean, second, third = (np.add.reduceat(v, cuts) / counts for v in (x, square, square * x))
        variance = second - mean**2
        lean = np.where(most > least, (third - mean**3) / variance - 3 * mean, 0) / 2
        reach = np.sqrt(lean**2 + variance)
        upper = np.where(most > least, (1 - lean / reach) / 2, 0)
        values = (least + width * (mean + lean + np.array([-reach, reach]))).clip(least, most)
        weights = counts * np.array([1 - upper, upper])
        return Sample(values[weights > 0][None], weights[weights > 0])
