"""Von Neumann's rejection sampling."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor
from fleetrel.sensors.custom import Function, evaluate, name_of
from fleetrel.sensors.pointwise import Density
from fleetrel.sensors.sources import Floats, Seed, Source, source_of

_GRID = 2**15 + 1


@dataclass(frozen=True)
class Rejection(Sensor):
    """Any density on (low, high) that stays at or below `bound`. It need not integrate to 1.

    `sample` throws points at the rectangle and keeps those under the curve. A simulation, which spends one
    uniform number a value, draws from the same density by its integral.
    """

    density: Function
    low: float
    high: float
    bound: float

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise SensorError("rejection sampling needs a finite range, with low below high")
        if self.efficiency < 1e-6:
            raise SensorError(f"a bound of {self.bound:g} would reject nearly every point; lower it")

    def __str__(self) -> str:
        return name_of(self.density)

    @property
    def efficiency(self) -> float:
        """The share of points that are kept, which is 1 / (bound · (high - low)) for a density with unit area."""
        area = np.trapezoid(self._outline.heights, self._outline.values)
        return float(area) / (self.bound * (self.high - self.low))

    @property
    def upper(self) -> float:
        return self.high

    def sample(self, count: int, source: Source | Seed = None, *, seed: Seed = None) -> Floats:
        return np.concatenate([np.empty(0), *self._accepted(count, source_of(source, seed))])

    def hazard(self, x: Floats) -> Floats:
        return self._outline.hazard(x)

    def at_hazard(self, h: Floats) -> Floats:
        return self._outline.at_hazard(h)

    def _accepted(self, count: int, source: Source) -> Iterator[Floats]:
        while count:
            across, up = source(2 * count).reshape(count, 2).T
            x = self.low + (self.high - self.low) * across
            kept = x[up * self.bound <= self._heights(x)]
            count -= kept.size
            yield kept

    @cached_property
    def _outline(self) -> Density:
        x = np.linspace(self.low, self.high, _GRID)
        inside = np.clip(x, np.nextafter(self.low, self.high), np.nextafter(self.high, self.low))
        return Density(list(zip(x.tolist(), self._heights(inside).tolist(), strict=True)))

    def _heights(self, x: Floats) -> Floats:
        heights = evaluate(self.density, x)
        if np.any(bad := ~((heights >= 0) & (heights <= self.bound * (1 + 1e-12)))):
            worst = np.argmax(np.where(bad, np.abs(heights), -1))
            raise SensorError(f"{self} is {heights[worst]:g} at {x[worst]:g}, outside 0 to its bound of {self.bound:g}")
        return heights
