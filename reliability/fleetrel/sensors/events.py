"""Sensors of events."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import SensorError
from fleetrel.sensors.base import require_shares
from fleetrel.sensors.sources import Seed, Source, source_of

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Chance:
    """An event that happens when u ≤ probability."""

    probability: float

    def __post_init__(self) -> None:
        if not 0 <= self.probability <= 1:
            raise SensorError(f"a probability lies between 0 and 1, and {self.probability:g} doesn't")

    def sample(self, count: int, source: Source | Seed = None, *, seed: Seed = None) -> NDArray[np.bool_]:
        """Whether it happens, `count` times over. `source` and `seed` are as in `Sensor.sample`."""
        return source_of(source, seed)(count) <= self.probability


@dataclass(frozen=True)
class OneOf(Generic[Outcome]):
    """One of several outcomes: (0, 1] is cut into stretches as long as their shares."""

    shares: Mapping[Outcome, float]

    def __post_init__(self) -> None:
        require_shares(list(self.shares.values()), len(self.shares))

    @property
    def thresholds(self) -> list[float]:
        """The end of each outcome's stretch. The last is exactly 1."""
        sums = list(accumulate(self.shares.values()))
        return [value / sums[-1] for value in sums]

    def sample(self, count: int, source: Source | Seed = None, *, seed: Seed = None) -> list[Outcome]:
        """Draw `count` outcomes. `source` and `seed` are as in `Sensor.sample`."""
        outcomes = list(self.shares)
        return [outcomes[i] for i in np.searchsorted(self.thresholds, source_of(source, seed)(count))]
