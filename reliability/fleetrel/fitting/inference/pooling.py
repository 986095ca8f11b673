"""Lives reduced to a few thousand weighted ages, so that a likelihood costs the same for any fleet."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from fleetrel.fitting.inference.families import LawFamily
from fleetrel.fitting.inference.lives import Mask
from fleetrel.sensors.sources import Floats

_BINS = 1024


@dataclass(frozen=True, eq=False)
class PooledAges:
    failures: Floats
    failure_weights: Floats
    survivals: Floats
    survival_weights: Floats
    """Positive at the ages where lives were censored; negative where they entered late."""

    @classmethod
    def of(cls, exits: Floats, entries: Floats, failed: Mask) -> "PooledAges":
        censored, late = _condensed(exits[~failed]), _condensed(entries[entries > 0])
        return cls(*_condensed(exits[failed]), np.r_[censored[0], late[0]], np.r_[censored[1], -late[1]])

    def log_likelihood(self, law: LawFamily, parameters: list[float], stretch: float = 1.0) -> float:
        """Under a law whose lives are multiplied by `stretch`."""
        densities = law.log_density(self.failures / stretch, *parameters) - math.log(stretch)
        hazards = law.sensor(*parameters).hazard(self.survivals / stretch)
        return float((densities * self.failure_weights).sum() - (hazards * self.survival_weights).sum())

    def weibull_at(self, shape: float) -> tuple[float, float]:
        """The best Weibull scale for a shape, which has a closed form, and the log-likelihood there."""
        logs, count = np.log(np.r_[self.failures, self.survivals]), self.failure_weights.sum()
        log_mean = special.logsumexp(shape * logs, b=np.r_[self.failure_weights, self.survival_weights] / count)
        at_failures = (shape - 1) * logs[: len(self.failures)] @ self.failure_weights
        return float(np.exp(log_mean / shape)), float(count * (math.log(shape) - log_mean - 1) + at_failures)


def _condensed(ages: Floats) -> tuple[Floats, Floats]:
    """Ages and weights. Of many ages, each narrow bin keeps two, with its logs' mean and variance."""
    if len(ages) <= 2 * _BINS:
        distinct, counts = np.unique(ages, return_counts=True)
        return distinct, counts.astype(float)
    logs = np.log(ages)
    least, width = logs.min(), max(np.ptp(logs), 1e-9) / _BINS
    places = (logs - least) / width
    bins = places.astype(np.int64)
    places -= bins
    counts = np.bincount(bins)
    used = np.flatnonzero(counts)
    mean, square = (np.bincount(bins, power)[used] / counts[used] for power in (places, places * places))
    spread = np.sqrt(np.maximum(square - mean**2, 0.0))
    pairs = np.r_[used + mean - spread, used + mean + spread]
    return np.exp(least + width * pairs), np.tile(counts[used] / 2, 2)
