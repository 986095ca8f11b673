"""Laws made of other laws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor, Share, require_shares
from fleetrel.sensors.sources import Floats


@dataclass(frozen=True)
class _Combined(Sensor):
    sensors: tuple[Sensor, ...]

    @property
    def corners(self) -> Sequence[float]:
        return [corner for sensor in self.sensors for corner in sensor.corners]

    def _hazards(self, x: Floats) -> Floats:
        return np.stack([sensor.hazard(x) for sensor in self.sensors], axis=-1)


@dataclass(frozen=True)
class Mixture(_Combined):
    """One of several laws, chosen by share: a weak batch among sound parts, say."""

    shares: tuple[float, ...]

    def __post_init__(self) -> None:
        require_shares(self.shares, len(self.sensors))

    @property
    def upper(self) -> float:
        return max(sensor.upper for sensor, share in zip(self.sensors, self.shares, strict=True) if share)

    def hazard(self, x: Floats) -> Floats:
        hazards, shares = self._hazards(x), np.array(self.shares) / sum(self.shares)
        below = -np.expm1(-hazards) @ shares
        return np.asarray(np.where(below < 0.5, -np.log1p(-below), -np.logaddexp.reduce(np.log(shares) - hazards, -1)))


@dataclass(frozen=True)
class FirstOf(_Combined):
    """The earliest of several independent laws: competing risks, or a bathtub curve."""

    def __post_init__(self) -> None:
        if not self.sensors:
            raise SensorError("give at least one sensor")

    @property
    def upper(self) -> float:
        return min(sensor.upper for sensor in self.sensors)

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(self._hazards(x).sum(axis=-1))


@dataclass(frozen=True)
class Scaled(Sensor):
    """Another law's values, multiplied."""

    sensor: Sensor
    factor: float

    @property
    def upper(self) -> float:
        return self.factor * self.sensor.upper

    def hazard(self, x: Floats) -> Floats:
        return self.sensor.hazard(x / self.factor)

    def at_hazard(self, h: Floats) -> Floats:
        return self.factor * self.sensor.at_any_hazard(h)


def mixture(sensors: Sequence[Sensor], shares: Sequence[Share]) -> Sensor:
    return Mixture(tuple(sensors), tuple(shares))


def first_of(sensors: Sequence[Sensor]) -> Sensor:
    return FirstOf(tuple(sensors))
