"""What every sensor of values can do.

A law is held as its cumulative hazard, H(x) = -ln P(X > x), and the inverse of that. Unlike a distribution
function, H keeps its digits far into the upper tail, where a part that is repaired again and again lives.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fleetrel.errors import SensorError
from fleetrel.sensors.sources import Floats, Seed, Source, source_of
from fleetrel.sensors.table import HUGE, Table, tabulate

_SLIGHT_SHIFT = 0.01  # of a mean, as negative values are left out


class Sensor:
    """A law of values. A subclass defines `hazard`, `at_hazard` or both.

    Its values may be negative, unless it stands in a scenario as a life, a time or a price.
    """

    reach = math.inf
    """The hazard up to which `at_hazard` can be trusted. Past it, the tail goes on as a power law."""

    @cached_property
    def lower(self) -> float:
        """0, or the least possible value where that is negative. A law known only by its `hazard` starts at 0."""
        if type(self).at_hazard is Sensor.at_hazard:
            return 0.0
        with np.errstate(all="ignore"):
            least = float(self.at_hazard(np.zeros(1))[0])
        return least if least < 0 else 0.0

    @property
    def upper(self) -> float:
        """The largest possible value."""
        return math.inf

    @property
    def corners(self) -> Sequence[float]:
        """Values at which the distribution function is known to jump or bend."""
        return ()

    def hazard(self, x: Floats) -> Floats:
        """The cumulative hazard at each value from `lower` up."""
        return first_where(lambda h: self.at_any_hazard(h) > x, x.shape)

    def at_hazard(self, h: Floats) -> Floats:
        """The least value at which the cumulative hazard reaches each `h`."""
        return first_where(lambda x: self.hazard(x) >= h, h.shape, self.lower)

    def cdf(self, x: ArrayLike) -> Floats:
        """The chance of a value no greater than `x`."""
        values = np.asarray(x, dtype=float)
        with np.errstate(all="ignore"):
            return -np.expm1(-self.any_hazard(values.ravel())).reshape(values.shape)[()]

    def quantile(self, u: ArrayLike) -> Floats:
        """The inverse of the distribution function."""
        shares = np.asarray(u, dtype=float)
        with np.errstate(all="ignore"):
            hazards = -np.log1p(-np.clip(shares.ravel(), 1e-300, 1 - 2.0**-53))
            return self.at_any_hazard(hazards).reshape(shares.shape)[()]

    def sample(self, count: int, source: Source | Seed = None, *, seed: Seed = None) -> Floats:
        """Draw values by the inverse function: x = F⁻¹(u).

        With no source or seed, each call differs. In a process of a study, it then draws from `depot.random`.

        Args:
            count: How many.
            source: Of the uniform numbers, such as a `Congruential` or a NumPy generator.
            seed: A whole number that makes the values repeatable.
        """
        return self.quantile(source_of(source, seed)(count))

    @property
    def in_scenario(self) -> "Sensor":
        """The law as a life, time or price. A slight tail below 0, such as a normal law has, is cut off."""
        return self

    @cached_property
    def table(self) -> Table:
        """The form in which a simulation draws from this sensor."""
        if self.lower < 0:
            raise SensorError(f"this law gives {self.lower:g}, and a life, time or price must be 0 or more")
        with np.errstate(all="ignore"):
            return tabulate(self.at_any_hazard, self._hazards_at_corners())

    @cached_property
    def mean(self) -> float:
        if self.lower == 0:
            return self.table.mean
        with np.errstate(all="ignore"):  # a table holds no negative value, so each side of 0 has its own
            breaks = self._hazards_at_corners()
            above = tabulate(lambda h: np.maximum(self.at_any_hazard(h), 0.0), breaks)
            below = tabulate(lambda h: np.maximum(-self.quantile(np.exp(-h)), 0.0), -np.log(-np.expm1(-breaks)))
        return above.mean - below.mean

    @property
    def fixed(self) -> bool:
        """Whether it always gives the same value."""
        return self.table.starts[0] == self.table.starts[-1] if self.lower == 0 else self.lower == self.upper

    def _keep(self, **fields: object) -> None:
        """Set the fields of a frozen law, from a constructor that takes other parameters than those."""
        vars(self).update(fields)

    def _hazards_at_corners(self) -> Floats:
        corners = np.asarray(self.corners, dtype=float)
        return self.any_hazard(np.r_[corners, np.nextafter(corners, -np.inf)]) if corners.size else corners

    def any_hazard(self, x: Floats) -> Floats:
        """`hazard`, which is 0 below the least value."""
        return np.where(x < self.lower, 0.0, self.hazard(np.maximum(x, self.lower)))

    def at_any_hazard(self, h: Floats) -> Floats:
        """`at_hazard`, checked, and carried on past its reach."""
        values = self._checked(np.minimum(h, self.reach))
        if np.any(far := h > self.reach):
            inner, edge = self._checked(np.array([self.reach / 2, self.reach]))
            power = math.log2(edge / inner) if 0 < inner <= edge < HUGE else 0.0
            values[far] = edge * (h[far] / self.reach) ** power
        return np.clip(values, -HUGE, min(self.upper, HUGE))

    def _checked(self, h: Floats) -> Floats:
        values = np.array(self.at_hazard(h), dtype=float)
        if np.any(bad := np.isnan(values) if self.lower < 0 else ~(values >= 0)):
            u = -math.expm1(-h[bad][0])
            raise SensorError(f"{self} gives {values[bad][0]:g} at u = {u:.6g}, which is outside its range")
        return values


@dataclass(frozen=True)
class CutAtZero(Sensor):
    """Another `sensor`, with its negative values left out: a truncated law."""

    sensor: Sensor
    lower = 0.0

    @property
    def upper(self) -> float:
        return self.sensor.upper

    @property
    def corners(self) -> Sequence[float]:
        return self.sensor.corners

    def hazard(self, x: Floats) -> Floats:
        return np.maximum(self.sensor.hazard(x) - self._spent, 0.0)

    def at_hazard(self, h: Floats) -> Floats:
        return np.maximum(self.sensor.at_any_hazard(h + self._spent), 0.0)

    @cached_property
    def _spent(self) -> float:
        """The hazard of the negative values."""
        with np.errstate(all="ignore"):
            return float(self.sensor.any_hazard(np.array([-1 / HUGE]))[0])


def slightly_cut(sensor: Sensor, name: str) -> Sensor:
    """A law without its negative values. It is refused, by `name`, where that makes it another law."""
    if sensor.lower == 0:
        return sensor
    cut = CutAtZero(sensor)
    shift = cut.mean / sensor.mean - 1 if sensor.mean > 0 else math.inf
    if shift > _SLIGHT_SHIFT:
        moved = f"by {shift:.1%}" if shift < 1 else "far"
        raise SensorError(
            f"values must be 0 or more, and cutting {name} off at zero moves its mean {moved}; use lognormal or gamma"
        )
    return cut


def first_where(holds: Callable[[Floats], np.ndarray], shape: tuple[int, ...], least: float = 0.0) -> Floats:
    """The first x, from `least` ≤ 0 up, at which each rising condition holds. It bisects the floats' bit patterns."""

    def value(rank: np.ndarray) -> Floats:
        return np.asarray(np.copysign(np.abs(rank).view(np.float64), rank))

    low = -np.full(shape, min(abs(least), HUGE), dtype=float).view(np.int64) - 1
    high = np.full(shape, HUGE).view(np.int64)
    while np.any(low + 1 < high):
        middle = (low | high) - ((low ^ high) >> 1)  # their mean, rounded up, with no overflow
        reached = holds(value(middle))
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return value(high)


def require_shares(shares: Sequence[float], count: int) -> None:
    if len(shares) != count or not count:
        raise SensorError(f"give one share for each choice: there are {len(shares)} for {count}")
    if min(shares) < 0 or not abs(sum(shares) - 1) <= 1e-3:
        raise SensorError(f"shares must be 0 or more and add to 100%; these add to {100 * sum(shares):g}%")
