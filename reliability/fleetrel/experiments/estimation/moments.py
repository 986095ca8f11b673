"""Running means, variances and covariances, which can be built in pieces and merged."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fleetrel.sensors.sources import Floats

Indices = NDArray[np.intp]
NO_PAIRS: Indices = np.empty((2, 0), dtype=np.intp)


@dataclass(frozen=True)
class Moments:
    """Of each column of some rows. Deviations are summed, never raw squares, so no digits are lost."""

    count: int
    mean: Floats
    squares: Floats
    pairs: Indices
    """Two rows of column numbers, whose covariances are kept too."""
    products: Floats

    @classmethod
    def of(cls, rows: Floats, pairs: Indices = NO_PAIRS) -> "Moments":
        """This overwrites `rows`, as a copy would take as long as all the rest."""
        first = rows[0].copy()
        shifted = np.subtract(rows, first, out=rows)  # so that a column that never varies has a variance of exactly 0
        offset = np.einsum("ij->j", shifted) / len(rows)
        squares = np.einsum("ij,ij->j", shifted, shifted) - len(rows) * offset * offset
        products = np.einsum("ij,ij->j", *(shifted[:, side] for side in pairs))
        products -= len(rows) * offset[pairs[0]] * offset[pairs[1]]
        return cls(len(rows), first + offset, np.maximum(squares, 0.0), pairs, products)

    def merge(self, other: "Moments") -> "Moments":
        """Welford's update, for a whole piece at once."""
        count, gap = self.count + other.count, other.mean - self.mean
        weight = self.count * other.count / count
        return Moments(
            count,
            self.mean + gap * (other.count / count),
            self.squares + other.squares + weight * gap * gap,
            self.pairs,
            self.products + other.products + weight * gap[self.pairs[0]] * gap[self.pairs[1]],
        )

    @property
    def variance(self) -> Floats:
        return self.squares / self._degrees

    @property
    def covariance(self) -> Floats:
        """Of each pair."""
        return self.products / self._degrees

    @property
    def standard_error(self) -> Floats:
        return np.sqrt(self.variance / self.count)

    def ratios(self) -> tuple[Floats, Floats]:
        """Each pair's ratio of totals, and its standard error by the delta method."""
        top, bottom = self.pairs
        with np.errstate(all="ignore"):
            ratio = np.where(self.mean[bottom] > 0, self.mean[top] / self.mean[bottom], np.nan)
            spread = self.variance[top] - 2 * ratio * self.covariance + ratio * ratio * self.variance[bottom]
            return ratio, np.sqrt(np.maximum(spread, 0.0) / self.count) / self.mean[bottom]

    @property
    def _degrees(self) -> float:
        return self.count - 1 or np.nan
