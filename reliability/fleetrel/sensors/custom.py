"""Sensors from a user's function."""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor
from fleetrel.sensors.sources import Floats

Function = Callable[[Any], Any]
REACH_FROM_BELOW = 18.0  # past this hazard, 1 - u has too few digits left
REACH_FROM_ABOVE = 600.0  # and past this one, survival is about to underflow
_EVERY_SCALE = np.geomspace(1e-3, 1e8, 1000)
_ABOUT_ONE = 1.2  # an area on that grid is rough


def name_of(function: object) -> str:
    return f"the sensor '{getattr(function, '__name__', type(function).__name__)}'"


def evaluate(function: Function, points: Floats) -> Floats:
    """Call a user's function, which may be written for arrays or for one number."""
    try:
        return np.asarray(function(points), dtype=float).reshape(points.shape)
    except Exception:
        return np.array([_evaluate_one(function, point) for point in points.tolist()])


def _evaluate_one(function: Function, point: float) -> float:
    try:
        return float(function(point))
    except OverflowError:
        return math.inf
    except Exception as error:
        raise SensorError(f"{name_of(function)} raised {error!r} when given {point:.6g}") from error


def _gives_chances(function: Function, inside: Floats) -> bool:
    """Whether a function whose values on (0, 1) are `inside` is a density, distribution or survival function.

    Those go on changing past 1, where a quantile function has ended, and their height or their area stays within 1.
    """
    counts = np.all(inside == np.round(inside)) and np.ptp(inside) > 0  # its search for a u past 1 may never end
    if counts or not 0 <= inside.mean() <= _ABOUT_ONE:
        return False
    x = np.r_[1e-300, _EVERY_SCALE]  # near 0, the falling quantile function of Pareto's law has no bound
    heights = _where_defined(function, x)
    x, heights = x[~np.isnan(heights)], heights[~np.isnan(heights)]
    if np.unique(heights[x > 1]).size < 2 or heights.min() < 0:
        return False
    return bool(min(heights.max(), np.trapezoid(heights[1:], x[1:])) <= _ABOUT_ONE)


def _where_defined(function: Function, points: Floats) -> Floats:
    """A function's values, and NaN where it raises."""
    values = np.full(points.shape, np.nan)
    with warnings.catch_warnings(action="ignore"):
        for index in range(points.size):
            with suppress(SensorError):
                values[index] = evaluate(function, points[index : index + 1])[0]
    return values


@dataclass(frozen=True)
class FromQuantile(Sensor):
    """Inverse-function sampling with a function of u that only rises, or only falls, as -ln(u) does."""

    function: Function

    def __str__(self) -> str:
        return name_of(self.function)

    @cached_property
    def _rises(self) -> bool:
        values = evaluate(self.function, np.linspace(0.001, 0.999, 200))
        if _gives_chances(self.function, values):
            raise SensorError(
                f"{self} gives densities or chances, and not a value for each u; give a quantile function, a whole "
                "distribution, sensors.FromCdf(cdf), or sensors.Empirical(values) for observed values"
            )
        steps = np.diff(values)
        if np.any(steps > 0) and np.any(steps < 0):
            raise SensorError(f"{self} both rises and falls as u grows; give a quantile function of u alone")
        return not np.any(steps < 0)

    @cached_property
    def reach(self) -> float:  # type: ignore[override]
        return REACH_FROM_BELOW if self._rises else REACH_FROM_ABOVE

    @cached_property
    def upper(self) -> float:
        try:
            with np.errstate(all="ignore"):
                end = float(evaluate(self.function, np.array([float(self._rises)]))[0])
        except SensorError:  # such as the logarithm of 0
            return math.inf
        return end if end > 0 else math.inf

    def at_hazard(self, h: Floats) -> Floats:
        u = -np.expm1(-h) if self._rises else np.exp(-h)
        return evaluate(self.function, np.clip(u, 2.0**-53 if self._rises else 1e-300, 1 - 2.0**-53))


@dataclass(frozen=True)
class FromCdf(Sensor):
    """Inverse-function sampling with a distribution function on [low, high], inverted by bisection."""

    function: Function
    low: float = 0.0
    high: float = math.inf
    reach = REACH_FROM_BELOW

    def __str__(self) -> str:
        return name_of(self.function)

    def __post_init__(self) -> None:
        x = _EVERY_SCALE[::10]
        chances = _where_defined(self.function, x[(x > self.low) & (x < self.high)])
        falls = np.diff(chances) < -1e-9
        has_risen = np.logical_or.accumulate((np.diff(chances) > 0) & (abs(chances[1:] - 1) < 1e-6))
        if np.any(falls & ~has_risen):  # once it has risen to 1, a numerical integral may go astray
            raise SensorError(f"{self} falls as x grows, so it is no distribution function; give P(X ≤ x)")

    @property
    def lower(self) -> float:
        return min(self.low, 0.0)

    @property
    def upper(self) -> float:
        return self.high

    def hazard(self, x: Floats) -> Floats:
        inside = (x >= self.low) & (x < self.high)
        chances = np.where(x < self.low, 0.0, 1.0)
        chances[inside] = evaluate(self.function, np.where(abs(x) < 1e-30, 1e-30, x)[inside])
        if np.any(bad := ~(chances >= -1e-9)):
            raise SensorError(f"{self} gives {chances[bad][0]:g} at {x[bad][0]:g}, which is not a chance")
        return np.asarray(-np.log1p(-np.clip(chances, 0.0, 1.0)))
