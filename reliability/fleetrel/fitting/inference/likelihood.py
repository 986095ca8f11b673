"""The likelihood of a law, a life factor and a restoration, over coordinates that have no bounds.

A positive parameter's coordinate is its log. Restoration's is an angle, r = sin²(angle), so that a best
fit at 0 or 1 is an ordinary peak.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from fleetrel.fitting.inference.families import LawFamily
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.inference.newton import Peak, maximize
from fleetrel.fitting.inference.pooling import PooledAges
from fleetrel.sensors.sources import Floats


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
        shape = max(tried, key=lambda each: np.nan_to_num(tried[each][1], nan=-np.inf))
        return shape, tried[shape][0]


@dataclass(frozen=True, eq=False)
class Likelihood:
    evidence: Evidence
    law: LawFamily
    kijima: int | None
    """None where restoration is not estimated."""

    @cached_property
    def names(self) -> tuple[str, ...]:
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
            angle = max(tried, key=lambda each: tried[each].log_likelihood)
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
    return math.asin(math.sqrt(restoration))
