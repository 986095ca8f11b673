"""Sensors from a user's function."""

import math
from collections.abc import Callable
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


@dataclass(frozen=True)
class FromQuantile(Sensor):
    """Inverse-function sampling with a function of u that only rises, or only falls, as -ln(u) does."""

    function: Function

    def __str__(self) -> str:
        return name_of(self.function)

    @cached_property
    def _rises(self) -> bool:
        steps = np.diff(evaluate(self.function, np.linspace(0.001, 0.999, 200)))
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

    @property
    def upper(self) -> float:
        return self.high

    def hazard(self, x: Floats) -> Floats:
        inside = (x >= self.low) & (x < self.high)
        chances = np.where(x < self.low, 0.0, 1.0)
        chances[inside] = evaluate(self.function, np.maximum(x[inside], 1e-30))
        if np.any(bad := ~(chances >= -1e-9)):
            raise SensorError(f"{self} gives {chances[bad][0]:g} at {x[bad][0]:g}, which is not a chance")
        return np.asarray(-np.log1p(-np.clip(chances, 0.0, 1.0)))
