"""What every sensor of values can do.

A law is held as its cumulative hazard, H(x) = -ln P(X > x), and the inverse of that. Unlike a distribution
function, H keeps its digits far into the upper tail, where a part that is repaired again and again lives.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fleetrel.errors import SensorError
from fleetrel.sensors.sources import Floats, Seed, Source, source_of
from fleetrel.sensors.table import HUGE, Table, tabulate


class Sensor:
    """A law of values that are never negative. A subclass defines `hazard`, `at_hazard` or both."""

    reach = math.inf
    """The hazard up to which `at_hazard` can be trusted. Past it, the tail goes on as a power law."""

    @property
    def upper(self) -> float:
        """The largest possible value."""
        return math.inf

    @property
    def corners(self) -> Sequence[float]:
        """Values at which the distribution function is known to jump or bend."""
        return ()

    def hazard(self, x: Floats) -> Floats:
        """The cumulative hazard at each value."""
        return first_where(lambda h: self.at_any_hazard(h) > x, x.shape)

    def at_hazard(self, h: Floats) -> Floats:
        """The least value at which the cumulative hazard reaches each `h`."""
        return first_where(lambda x: self.hazard(x) >= h, h.shape)

    def cdf(self, x: ArrayLike) -> Floats:
        """The chance of a value no greater than `x`."""
        values = np.asarray(x, dtype=float)
        with np.errstate(all="ignore"):
            chances = -np.expm1(-self.hazard(np.maximum(values, 0.0).ravel()))
        return np.where(values < 0, 0.0, chances.reshape(values.shape))[()]

    def quantile(self, u: ArrayLike) -> Floats:
        """The inverse of the distribution function."""
        shares = np.asarray(u, dtype=float)
        with np.errstate(all="ignore"):
            hazards = -np.log1p(-np.clip(shares.ravel(), 1e-300, 1 - 2.0**-53))
            return self.at_any_hazard(hazards).reshape(shares.shape)[()]

    def sample(self, count: int, source: Source | Seed = None, *, seed: Seed = None) -> Floats:
        """Draw values by the inverse function: x = F⁻¹(u). Each call differs, unless it has a source or a seed.

        Args:
            count: How many.
            source: Of the uniform numbers, such as a `Congruential` or a NumPy generator.
            seed: A whole number that makes the values repeatable.
        """
        return self.quantile(source_of(source, seed)(count))

    @cached_property
    def table(self) -> Table:
        """The form in which a simulation draws from this sensor."""
        with np.errstate(all="ignore"):
            corners = np.asarray(self.corners, dtype=float)
            breaks = self.hazard(np.r_[corners, np.nextafter(corners, 0)]) if corners.size else corners
            return tabulate(self.at_any_hazard, breaks)

    @property
    def mean(self) -> float:
        return self.table.mean

    @property
    def fixed(self) -> bool:
        """Whether it always gives the same value."""
        return self.table.starts[0] == self.table.starts[-1]

    def _keep(self, **fields: object) -> None:
        """Set the fields of a frozen law, from a constructor that takes other parameters than those."""
        vars(self).update(fields)

    def at_any_hazard(self, h: Floats) -> Floats:
        """`at_hazard`, checked, and carried on past its reach."""
        values = self._checked(np.minimum(h, self.reach))
        if np.any(far := h > self.reach):
            inner, edge = self._checked(np.array([self.reach / 2, self.reach]))
            power = math.log2(edge / inner) if 0 < inner <= edge < HUGE else 0.0
            values[far] = edge * (h[far] / self.reach) ** power
        return np.minimum(values, min(self.upper, HUGE))

    def _checked(self, h: Floats) -> Floats:
        values = np.array(self.at_hazard(h), dtype=float)
        if np.any(bad := ~(values >= 0)):
            u = -math.expm1(-h[bad][0])
            raise SensorError(f"{self} gives {values[bad][0]:g} at u = {u:.6g}; values must be 0 or more")
        return values


def first_where(holds: Callable[[Floats], np.ndarray], shape: tuple[int, ...]) -> Floats:
    """Bisect over the floats' bit patterns for the least x ≥ 0 at which each rising condition holds."""
    low = np.full(shape, -1, dtype=np.int64)
    high = np.full(shape, HUGE).view(np.int64)
    while np.any(high - low > 1):
        middle = high - (high - low) // 2
        reached = holds(middle.view(np.float64))
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return high.view(np.float64)


def require_shares(shares: Sequence[float], count: int) -> None:
    if len(shares) != count or not count:
        raise SensorError(f"give one share for each choice: there are {len(shares)} for {count}")
    if min(shares) < 0 or not abs(sum(shares) - 1) <= 1e-3:
        raise SensorError(f"shares must be 0 or more and add to 100%; these add to {100 * sum(shares):g}%")
