"""Laws made of other laws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor, require_shares
from fleetrel.sensors.parameters import Share
from fleetrel.sensors.sources import Floats


@dataclass(frozen=True, init=False)
class _Combined(Sensor):
    sensors: tuple[Sensor, ...]

    @property
    def corners(self) -> Sequence[float]:
        return [corner for sensor in self.sensors for corner in sensor.corners]

    def _hazards(self, x: Floats) -> Floats:
        return np.stack([sensor.hazard(x) for sensor in self.sensors], axis=-1)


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

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(self._hazards(x).sum(axis=-1))


@dataclass(frozen=True)
class Scaled(Sensor):
    """Another `sensor`'s values, multiplied by a `factor`."""

    sensor: Sensor
    factor: float

    @property
    def upper(self) -> float:
        return self.factor * self.sensor.upper

    def hazard(self, x: Floats) -> Floats:
        return self.sensor.hazard(x / self.factor)

    def at_hazard(self, h: Floats) -> Floats:
        return self.factor * self.sensor.at_any_hazard(h)
