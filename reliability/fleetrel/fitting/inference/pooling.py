"""Lives reduced to a few thousand weighted ages, so that a likelihood costs the same for any fleet."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from fleetrel.fitting.inference.families import LawFamily
from fleetrel.fitting.inference.lives import Lives
from fleetrel.sensors.sources import Floats

_BINS = 1024


@dataclass(frozen=True, eq=False)
class PooledAges:
    failures: Floats
    failure_weights: Floats
    survivals: Floats
    survival_weights: Floats
    """Positive at the ages where lives were censored; negative where they entered late."""
    brackets: Floats
    """Two rows: the ages at which parts were last seen working, and those at which they were found failed."""
    bracket_weights: Floats

    @classmethod
    def of(cls, lives: Lives, start: Floats) -> "PooledAges":
        """`start` is the virtual age at which each run began."""
        exits, entries, found = start + lives.length, start + lives.entry, lives.unseen > 0
        failed, censored, late = (
            _pooled(ages[rows], lives.count[rows])
            for ages, rows in ((exits, lives.failed & ~found), (exits, ~lives.failed), (entries, entries > 0))
        )
        brackets, places = np.unique([exits[found] - lives.unseen[found], exits[found]], axis=1, return_inverse=True)
        weights = np.bincount(places.ravel(), lives.count[found]).astype(float)
        return cls(*failed, np.r_[censored[0], late[0]], np.r_[censored[1], -late[1]], brackets, weights)

    def log_likelihood(self, law: LawFamily, parameters: list[float], stretch: float = 1.0) -> float:
        """Under a law whose lives are multiplied by `stretch`."""
        hazard = law.sensor(*parameters).hazard
        densities = law.log_density(self.failures / stretch, *parameters) - math.log(stretch)
        hazards = hazard(self.survivals / stretch)
        total = (densities * self.failure_weights).sum() - (hazards * self.survival_weights).sum()
        if self.brackets.size:
            good, found = (hazard(ages / stretch) for ages in self.brackets)
            total += ((np.log(-np.expm1(good - found)) - good) * self.bracket_weights).sum()
        return float(total)

    def weibull_at(self, shape: float) -> tuple[float, float]:
        """The best Weibull scale for a shape, and the log-likelihood there. A bracket counts at its middle."""
        failures = np.r_[self.failures, self.brackets.mean(axis=0)]
        weights = np.r_[self.failure_weights, self.bracket_weights]
        logs, count = np.log(np.r_[failures, self.survivals]), weights.sum()
        log_mean = special.logsumexp(shape * logs, b=np.r_[weights, self.survival_weights] / count)
        at_failures = (shape - 1) * logs[: len(failures)] @ weights
        return float(np.exp(log_mean / shape)), float(count * (math.log(shape) - log_mean - 1) + at_failures)


def _pooled(ages: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Ages and weights. Of many ages, each narrow bin keeps two, with its logs' mean and variance."""
    if len(ages) <= 2 * _BINS:
        distinct, same = np.unique(ages, return_inverse=True)
        return distinct, np.bincount(same, weights).astype(float)
    logs = np.log(ages)
    least, width = logs.min(), max(np.ptp(logs), 1e-9) / _BINS
    places = (logs - least) / width
    bins = places.astype(np.int64)
    places -= bins
    counts = np.bincount(bins, weights)
    used = np.flatnonzero(counts)
    mean, square = (np.bincount(bins, weights * power)[used] / counts[used] for power in (places, places * places))
    spread = np.sqrt(np.maximum(square - mean**2, 0.0))
    pairs = np.r_[used + mean - spread, used + mean + spread]
    return np.exp(least + width * pairs), np.tile(counts[used] / 2, 2)
