"""The likelihood of a law, a life factor and a restoration, over coordinates that have no bounds.

A positive parameter's coordinate is its log. Restoration's is an angle, r = sin²(angle), so that a best
fit at 0 or 1 is an ordinary peak.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import special

from fleetrel.fitting.inference.families import LawFamily
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.inference.newton import Peak, maximize
from fleetrel.sensors.sources import Floats

_BINS = 1024


@dataclass(frozen=True, eq=False)
class PooledAges:
    """Lives as a few thousand weighted ages, so that a likelihood costs the same for any fleet."""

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


class Evidence:
    """One group's lives, as samples that every law shares."""

    def __init__(self, lives: Lives) -> None:
        self.lives = lives
        self.has_repairs = bool((lives.repaired & lives.observed).any())
        self.has_refurbished = bool(lives.refurbished.any())
        kinds = (~lives.refurbished, lives.refurbished) if self.has_refurbished else (~lives.refurbished,)
        self._kinds = [np.flatnonzero(kind & lives.observed) for kind in kinds]
        self._runs = [lives[runs] for runs in self._kinds]
        self.samples = cache(self._samples)

    def _samples(self, restoration: float, kijima: int) -> list[PooledAges]:
        """The new parts' sample, and then any refurbished parts'."""
        ages = self.lives.virtual_ages(restoration, kijima)
        starts = (ages[runs] for runs in self._kinds)
        return [PooledAges.of(runs, start) for start, runs in zip(starts, self._runs, strict=True)]

    @cached_property
    def rough_weibull(self) -> tuple[float, float]:
        """A shape and scale near the best."""
        sample = self.samples(0.5, 1)[0]
        tried = {float(shape): sample.weibull_at(shape) for shape in np.geomspace(0.1, 1000, 21)}
        shape = max(tried, key=lambda shape: np.nan_to_num(tried[shape][1], nan=-np.inf))
        return shape, tried[shape][0]


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log-likelihood of one law for some lives, as a function of a point's coordinates."""

    evidence: Evidence
    law: LawFamily
    kijima: int | None
    """None where restoration is not estimated."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The parameter of each coordinate."""
        factor = ("life_factor",) if self.evidence.has_refurbished else ()
        return self.law.free + factor + (("restoration",) if self.kijima else ())

    def __call__(self, point: Floats) -> float:
        if not np.all(np.abs(point) < 300):
            return -math.inf
        values = self.values(point)
        parameters = [values[name] for name in self.law.parameters]
        samples = self.evidence.samples(values.get("restoration", 0.5), self.kijima or 1)
        stretches = (1.0, values.get("life_factor", 1.0))
        total = sum(
            sample.log_likelihood(self.law, parameters, stretch)
            for sample, stretch in zip(samples, stretches, strict=False)
        )
        return total if math.isfinite(total) else -math.inf

    def values(self, point: Floats) -> dict[str, float]:
        """The parameters at a point."""
        return self.law.known | {
            name: math.sin(place) ** 2 if name == "restoration" else math.exp(place)
            for name, place in zip(self.names, point.tolist(), strict=True)
        }

    def maximum(self, restoration: float | None = None) -> Peak:
        """`restoration` is where to look for that, if another law has shown it."""
        start = np.zeros(len(self.names))
        shape = self.law.known.get("shape", self.evidence.rough_weibull[0])
        scale = self.evidence.samples(0.5, 1)[0].weibull_at(shape)[0]
        rough = dict(zip(self.law.parameters, self.law.like_weibull(shape, scale), strict=True))
        start[: len(self.law.free)] = np.log([rough[name] for name in self.law.free])
        if self.kijima:  # There may be more than one peak in restoration.
            angles = np.linspace(0.1, 1.47, 7) if restoration is None else np.clip([angle_of(restoration)], 0.1, 1.47)
            tried = {angle: self.held(-1, angle, start) for angle in angles.tolist()}
            angle = max(tried, key=lambda angle: tried[angle].log_likelihood)
            start = np.r_[tried[angle].point, angle]
        peak = maximize(self, start, self._increments, self._tolerance)
        return self._along_ridge(peak) if self.kijima and peak.covariance is None else peak

    def _along_ridge(self, end: Peak) -> Peak:
        """Where the data say nothing of restoration, the other parameters may still have a peak."""
        rest = self.held(-1, end.point[-1], end.point)
        if rest.covariance is None:
            return end
        covariance = np.eye(len(end.point))
        covariance[:-1, :-1] = rest.covariance
        return Peak(np.r_[rest.point, end.point[-1]], rest.log_likelihood, covariance)

    def held(self, index: int, place: float, start: Floats) -> Peak:
        """The peak over the other coordinates, while one is held in place."""
        free = np.delete(np.arange(len(start)), index)
        start = start.copy()
        if self.kijima:  # The slope in the angle is zero at both ends, so a search could never leave them.
            start[-1] = np.clip(angle_of(math.sin(start[-1]) ** 2), 0.1, 1.47)

        def log_likelihood(others: Floats) -> float:
            point = np.full(len(start), place)
            point[free] = others
            return self(point)

        return maximize(log_likelihood, start[free], self._increments[free], max(self._tolerance, 1e-3))

    @cached_property
    def _increments(self) -> Floats:
        """For finite differences. The tighter the lives, the smaller."""
        step = 1e-4 * min(1.0, 10 / self.law.known.get("shape", self.evidence.rough_weibull[0]))
        return np.array([2e-3 if name == "restoration" else step for name in self.names])

    @property
    def _tolerance(self) -> float:
        return 1e-8 * (10 + self.evidence.lives.failures)


def angle_of(restoration: float) -> float:
    """A restoration's coordinate."""
    return math.asin(math.sqrt(restoration))
