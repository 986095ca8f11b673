"""Laws given point by point: a list of values, or a density drawn with straight lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor, require_shares
from fleetrel.sensors.laws import BY_MOMENTS
from fleetrel.sensors.parameters import Amount, Share, given_as
from fleetrel.sensors.sources import Floats


@dataclass(frozen=True, init=False)
class Discrete(Sensor):
    """One of some `values`, by their `shares`, which add to 1."""

    values: tuple[float, ...]
    weights: tuple[float, ...]

    def __init__(self, values: Sequence[Amount], shares: Sequence[Share]) -> None:
        require_shares(shares, len(values))
        self._keep(values=tuple(values), weights=tuple(shares))

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        """The values that can occur, rising, and the hazard once each is passed."""
        values, index = np.unique(self.values, return_inverse=True)
        weights = np.bincount(index, self.weights)
        values, weights = values[weights > 0], weights[weights > 0]
        above = np.cumsum(weights[::-1])[::-1]
        return values.astype(float), np.r_[np.log(above[0] / above[1:]), np.inf]

    @property
    def upper(self) -> float:
        return float(self._steps[0][-1])

    @property
    def corners(self) -> Sequence[float]:
        return self.values

    def hazard(self, x: Floats) -> Floats:
        values, hazards = self._steps
        return np.asarray(np.r_[0.0, hazards][np.searchsorted(values, x, side="right")])

    def at_hazard(self, h: Floats) -> Floats:
        values, hazards = self._steps
        return values[np.searchsorted(hazards, h * (1 - 1e-14))]


class Empirical(Discrete):
    """One of some observed `values`, each as likely as another."""

    def __init__(self, values: Sequence[Amount]) -> None:
        if not len(values):
            raise SensorError("give at least one value")
        self._keep(values=tuple(values), weights=(1.0,) * len(values))


@dataclass(frozen=True, init=False)
class Density(Sensor):
    """A density that joins `points`, each a value and a height, by straight lines. It need not integrate to 1."""

    values: tuple[float, ...]
    heights: tuple[float, ...]

    def __init__(self, points: Sequence[tuple[Amount, float]]) -> None:
        self._keep(values=tuple(value for value, _ in points), heights=tuple(height for _, height in points))
        if len(self.values) < 2 or np.any(np.diff(self.values) < 0):
            raise SensorError("give two or more points, with their values in rising order")
        if min(self.heights) < 0 or not np.trapezoid(self.heights, self.values) > 0:
            raise SensorError("heights must be 0 or more, with some area under them")

    @property
    def upper(self) -> float:
        return self.values[-1]

    @property
    def corners(self) -> Sequence[float]:
        return self.values

    def at_hazard(self, h: Floats) -> Floats:
        x, f = np.array(self.values, dtype=float), np.array(self.heights, dtype=float)
        lower = _value_at_area(x, f, -np.expm1(-h))
        return np.where(h < 0.7, lower, -_value_at_area(-x[::-1], f[::-1], np.exp(-h)))

    def hazard(self, x: Floats) -> Floats:
        knots, f = np.array(self.values, dtype=float), np.array(self.heights, dtype=float)
        below, above = _area_below(knots, f, x), _area_below(-knots[::-1], f[::-1], -x)
        return np.where(below < 0.5, -np.log1p(-below), -np.log(above))


class Uniform(Density):
    """Any value from `min` to `max` is as likely as another. Or give its `mean` with its `cv` or `sd`."""

    def __init__(
        self,
        min: Amount | None = None,
        max: Amount | None = None,
        *,
        mean: Amount | None = None,
        cv: float | None = None,
        sd: Amount | None = None,
    ) -> None:
        given = given_as(
            ("min and max", *BY_MOMENTS), ("min", "max", "mean"), min=min, max=max, mean=mean, cv=cv, sd=sd
        )
        if min is None or max is None:
            min, max = (given["mean"] + side * math.sqrt(3) * given["sd"] for side in (-1, 1))
        if not min < max:
            raise SensorError("min must be below max")
        super().__init__([(min, 1.0), (max, 1.0)])


class Triangular(Density):
    """A three-point estimate: from `min` to `max`, and most likely at `mode`."""

    def __init__(self, min: Amount, mode: Amount, max: Amount) -> None:
        if not (min <= mode <= max and min < max):
            raise SensorError("min, mode and max must be in rising order")
        super().__init__([(min, 0.0), (mode, 1.0), (max, 0.0)])


def _segments(x: Floats, f: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """The start, width, first height, slope and preceding area of each segment, for a total area of 1."""
    width = np.diff(x)
    area = width * (f[:-1] + f[1:]) / 2
    kept, f = area > 0, f / area.sum()
    before = (np.cumsum(area) - area) / area.sum()
    return x[:-1][kept], width[kept], f[:-1][kept], np.diff(f)[kept] / width[kept], before[kept]


def _area_below(x: Floats, f: Floats, values: Floats) -> Floats:
    start, width, height, slope, before = _segments(x, f)
    i = np.maximum(np.searchsorted(start, values, side="right") - 1, 0)
    run = np.clip(values - start[i], 0.0, width[i])
    return np.asarray(before[i] + run * (height[i] + slope[i] * run / 2))


def _value_at_area(x: Floats, f: Floats, areas: Floats) -> Floats:
    start, width, height, slope, before = _segments(x, f)
    i = np.maximum(np.searchsorted(before, areas) - 1, 0)
    rest = areas - before[i]
    root = height[i] + np.sqrt(np.maximum(height[i] ** 2 + 2 * slope[i] * rest, 0.0))
    return np.asarray(start[i] + np.minimum(2 * rest / np.maximum(root, 1e-300), width[i]))
