"""Laws made of other laws."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor, require_shares
from fleetrel.sensors.parameters import Share
from fleetrel.sensors.sources import Floats


@dataclass(frozen=True, init=False)
class _Combined(Sensor):
    sensors: tuple[Sensor, ...]

    @property
    def lower(self) -> float:
        return min(sensor.lower for sensor in self.sensors)

    @property
    def corners(self) -> Sequence[float]:
        return [corner for sensor in self.sensors for corner in sensor.corners]

    def _hazards(self, x: Floats) -> Floats:
        return np.stack([sensor.any_hazard(x) for sensor in self.sensors], axis=-1)


@dataclass(frozen=True, init=False)
class Mixture(_Combined):
    """One of several `sensors`, chosen by their `shares`: a weak batch among sound parts, say."""

    shares: tuple[float, ...]

    def __init__(self, sensors: Sequence[Sensor], shares: Sequence[Share]) -> None:
        require_shares(shares, len(sensors))
        self._keep(sensors=tuple(sensors), shares=tuple(shares))

    @property
    def upper(self) -> float:
        return max(sensor.upper for sensor, share in zip(self.sensors, self.shares, strict=True) if share)

    @cached_property
    def in_scenario(self) -> Sensor:
        return Mixture([sensor.in_scenario for sensor in self.sensors], self.shares) if self.lower < 0 else self

    def hazard(self, x: Floats) -> Floats:
        hazards, shares = self._hazards(x), np.array(self.shares) / sum(self.shares)
        below = -np.expm1(-hazards) @ shares
        return np.asarray(np.where(below < 0.5, -np.log1p(-below), -np.logaddexp.reduce(np.log(shares) - hazards, -1)))


@dataclass(frozen=True, init=False)
class FirstOf(_Combined):
    """The earliest of several independent `sensors`: competing risks, or a bathtub curve."""

    def __init__(self, sensors: Sequence[Sensor]) -> None:
        if not sensors:
            raise SensorError("give at least one sensor")
        self._keep(sensors=tuple(sensors))

    @property
    def upper(self) -> float:
        return min(sensor.upper for sensor in self.sensors)

    @cached_property
    def in_scenario(self) -> Sensor:
        return FirstOf([sensor.in_scenario for sensor in self.sensors]) if self.lower < 0 else self

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(self._hazards(x).sum(axis=-1))


@dataclass(frozen=True)
class Scaled(Sensor):
    """Another `sensor`'s values, multiplied by a `factor`."""

    sensor: Sensor
    factor: float

    def __post_init__(self) -> None:
        if not self.factor >= 0:
            raise SensorError(f"factor must be 0 or more, not {self.factor:g}")

    @cached_property
    def in_scenario(self) -> Sensor:
        return Scaled(self.sensor.in_scenario, self.factor) if self.lower < 0 else self

    @property
    def upper(self) -> float:
        return self.factor * self.sensor.upper

    def hazard(self, x: Floats) -> Floats:
        return self.sensor.hazard(x / self.factor)

    def at_hazard(self, h: Floats) -> Floats:
        return self.factor * self.sensor.at_any_hazard(h)
