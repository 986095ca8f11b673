"""Running means, variances and covariances, which can be built in pieces and merged."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fleetrel.sensors.sources import Floats

Indices = NDArray[np.intp]
NO_PAIRS: Indices = np.empty((2, 0), dtype=np.intp)
_STEADY = 1e-4  # a variance below this share of the squared mean
_CACHED_FIGURES = 80_000  # stay in the processor's cache from one sum to the next


@dataclass(frozen=True)
class Moments:
    """Of each column of some rows. `squares` and `products` are sums over deviations from the mean."""

    count: int
    mean: Floats
    squares: Floats
    pairs: Indices
    """Two rows of column numbers, whose covariances are kept too."""
    products: Floats

    @classmethod
    def of(cls, rows: Floats, pairs: Indices = NO_PAIRS) -> "Moments":
        """A column that hardly varies is taken less its first value, so that its variance keeps its digits."""
        count, (left, right) = len(rows), (rows[:, side] for side in pairs)
        mean, squares = _sums(rows)
        steady = np.flatnonzero(squares < _STEADY * count * mean * mean)
        mean[steady], squares[steady] = _sums(rows[:, steady] - rows[0, steady])
        mean[steady] += rows[0, steady]
        products = np.einsum("ij,ij->j", left - mean[pairs[0]], right - mean[pairs[1]])
        return cls(count, mean, np.maximum(squares, 0.0), pairs, products)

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


def _sums(rows: Floats) -> tuple[Floats, Floats]:
    """Each column's mean, and its sum of squared deviations."""
    pieces = np.array_split(rows, min(rows.size // _CACHED_FIGURES + 1, len(rows)))
    total, squares = np.sum(
        [(np.einsum("ij->j", piece), np.einsum("ij,ij->j", piece, piece)) for piece in pieces], axis=0
    )
    return total / len(rows), squares - total * total / len(rows)
