"""Sensors of events."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import SensorError
from fleetrel.sensors.base import require_shares
from fleetrel.sensors.sources import Source, default_source

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Chance:
    """An event that happens when u ≤ probability."""

    probability: float

    def __post_init__(self) -> None:
        if not 0 <= self.probability <= 1:
            raise SensorError(f"a probability lies between 0 and 1, and {self.probability:g} doesn't")

    def sample(self, count: int, source: Source | None = None) -> NDArray[np.bool_]:
        return (source or default_source())(count) <= self.probability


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

    def sample(self, count: int, source: Source | None = None) -> list[Outcome]:
        outcomes = list(self.shares)
        return [outcomes[i] for i in np.searchsorted(self.thresholds, (source or default_source())(count))]
