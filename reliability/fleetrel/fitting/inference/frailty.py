"""Likelihoods in which each vehicle has a level of its own: a gamma frailty, or one of two classes.

Pooled, unlike vehicles blur a law's shape and mimic other effects, so every test of an effect allows for them.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from fleetrel.fitting.inference.families import LAWS
from fleetrel.fitting.inference.lives import Indices, Lives, Mask
from fleetrel.fitting.inference.newton import LogLikelihood, Peak, maximize
from fleetrel.sensors.sources import Floats

FALSE_ALARMS = 0.01
"""The chance of any false finding among all the tests of one kind."""
CLEAR_FACTOR = 1.5
"""Lives that differ by less than this are taken as alike."""


def least_gain(tests: int) -> float:
    """The gain in log-likelihood by which one more parameter shows itself, among so many `tests`."""
    return float(special.chdtri(1, FALSE_ALARMS / max(tests, 1))) / 2


class WeibullFit(NamedTuple):
    """A Weibull law, for a vehicle of the mean level."""

    log_likelihood: float
    shape: float
    scale: float
    variance: float = 0.0
    """Of the vehicles' hazards, whose mean is 1."""
    life_factor: float = 1.0
    """Of the marked runs, or of the shorter-lived class."""


@dataclass(frozen=True, eq=False)
class Exposure:
    """Runs between two virtual ages, each on a numbered vehicle. At least one ends in a failure."""

    entry: Floats
    exit: Floats
    failed: Mask
    vehicle: Indices

    @classmethod
    def of(cls, lives: Lives, ages: Floats, vehicle: Indices, life_factor: float = 1.0) -> "Exposure":
        """From runs that begin at virtual `ages`. Those of refurbished parts are divided by their `life_factor`."""
        stretch = np.where(lives.refurbished, 1 / life_factor, 1.0)
        entry = np.minimum(lives.entry, lives.length)  # A run may have ended before it was watched.
        return cls((ages + entry) * stretch, (ages + lives.length) * stretch, lives.failed, vehicle)

    @cached_property
    def failures(self) -> Floats:
        """By vehicle."""
        return self.by_vehicle(self.failed)

    def by_vehicle(self, values: Floats | Mask) -> Floats:
        """The sums of a value that each run has."""
        return np.bincount(self.vehicle, values).astype(float)

    def hazards(self, shape: float, scale: float) -> Floats:
        """Each run's cumulative hazard under a Weibull law."""
        at_entry, at_exit = np.exp(shape * (self._log_ages - np.log(scale)))
        return np.asarray(at_exit - at_entry)

    def levels(self, hazards: Floats, variance: float) -> Floats:
        """Each vehicle's level, given its failures, its runs' cumulative `hazards` and the frailty's `variance`."""
        return (1 + variance * self.failures) / (1 + variance * self.by_vehicle(hazards))

    def weibull(self, frail: bool = True, marked: Mask | None = None) -> WeibullFit:
        """The best Weibull law: with a gamma frailty if `frail`, and with a life factor for any `marked` runs."""
        marks = np.zeros(len(self.exit), dtype=bool) if marked is None else marked
        marked_failures = int((self.failed & marks).sum())

        @lru_cache(maxsize=8)
        def wear(shape: float) -> tuple[Floats, Floats | float]:
            hazards = self.hazards(shape, self._typical)
            return self.by_vehicle(hazards), 0.0 if marked is None else self.by_vehicle(hazards * marks)

        def unpack(point: Floats) -> tuple[float, float, float, float]:
            """The shape, the log of the rate, the frailty's variance, and the log of marked runs' hazard ratio."""
            return math.exp(point[0]), point[1], point[2] ** 2 if frail else 0.0, 0.0 if marked is None else point[-1]

        def log_likelihood(point: Floats) -> float:
            shape, log_rate, variance, log_ratio = unpack(point)
            whole, of_marked = wear(shape)
            expected = np.exp(log_rate) * (whole + np.expm1(log_ratio) * of_marked)
            return (
                self._at_failures(shape, log_rate) + log_ratio * marked_failures + self._over_levels(expected, variance)
            )

        peak = self._peak(log_likelihood, [*self._start, *[0.3] * frail, *[0.0] * (marked is not None)])
        shape, log_rate, variance, log_ratio = unpack(peak.point)
        scale, factor = np.exp(-np.array([log_rate, log_ratio]) / shape).tolist()
        return WeibullFit(peak.log_likelihood, shape, self._typical * scale, variance, factor)

    def best_of_any_law(self, frail: bool) -> float:
        """The greatest log-likelihood of the five laws, with a gamma frailty if `frail`."""
        weibull = self.weibull(frail)
        others = (self._under(name, weibull, frail) for name in ("lognormal", "gamma", "normal"))
        return max(weibull.log_likelihood, *others)

    def two_classes(self, start: WeibullFit) -> tuple[WeibullFit, Floats]:
        """A law that some vehicles keep to and others fall short of, and each one's chance of being among those."""

        def by_class(point: Floats) -> Floats:
            shape, log_rate, log_ratio, odds = math.exp(point[0]), *point[1:]
            expected = np.exp(log_rate) * self.by_vehicle(self.hazards(shape, self._typical))
            short = odds + self.failures * log_ratio - np.exp(log_ratio) * expected
            return np.asarray(np.array([-expected, short]) - np.logaddexp(0, odds))

        def log_likelihood(point: Floats) -> float:
            return self._at_failures(math.exp(point[0]), point[1]) + float(np.logaddexp(*by_class(point)).sum())

        log_rate, gap = start.shape * math.log(self._typical / start.scale), 2 * math.sqrt(start.variance)
        starts = ([math.log(start.shape), log_rate - gap / 2, gap, odds] for odds in (-2.0, 0.0, 2.0))
        peak = max((self._peak(log_likelihood, point) for point in starts), key=lambda peak: peak.log_likelihood)
        shape, log_rate, log_ratio = math.exp(peak.point[0]), *peak.point[1:3]
        chances = special.expit(np.sign(log_ratio) * np.diff(by_class(peak.point), axis=0)[0])
        scale, factor = np.exp(-np.array([log_rate + min(log_ratio, 0), abs(log_ratio)]) / shape).tolist()
        return WeibullFit(peak.log_likelihood, shape, self._typical * scale, 0.0, factor), chances

    def in_classes(self, chances: Floats, life_factor: float) -> float:
        """The best Weibull log-likelihood, where each vehicle has its chance of lives shorter by a `life_factor`."""
        own = chances[: len(self.failures)]

        def log_likelihood(point: Floats) -> float:
            shape = math.exp(point[0])
            expected = np.exp(point[1]) * self.by_vehicle(self.hazards(shape, self._typical))
            log_ratio = -shape * math.log(life_factor)
            short = np.log(own) + self.failures * log_ratio - np.exp(log_ratio) * expected
            return self._at_failures(shape, point[1]) + float(np.logaddexp(np.log1p(-own) - expected, short).sum())

        return self._peak(log_likelihood, self._start).log_likelihood

    def _under(self, name: str, weibull: WeibullFit, frail: bool) -> float:
        """The greatest log-likelihood under the law of some name, searching from the best Weibull law."""
        law, failed_at = LAWS[name], self.exit[self.failed]

        @lru_cache(maxsize=8)
        def terms(*parameters: float) -> tuple[float, Floats]:
            hazard = law.sensor(*parameters).hazard
            at_exit = hazard(self.exit)
            at_failures = float(law.log_density(failed_at, *parameters).sum() + at_exit[self.failed].sum())
            return at_failures, self.by_vehicle(at_exit - hazard(self.entry))

        def log_likelihood(point: Floats) -> float:
            at_failures, expected = terms(*np.exp(point[:2]).tolist())
            return at_failures + self._over_levels(expected, point[2] ** 2 if frail else 0.0)

        start = np.log(law.like_weibull(weibull.shape, weibull.scale)).tolist()
        return self._peak(log_likelihood, start + [max(math.sqrt(weibull.variance), 0.3)] * frail).log_likelihood

    def _over_levels(self, expected: Floats, variance: float) -> float:
        """The log of the mean of level^failures × exp(−level × expected), summed over vehicles."""
        if variance < 1e-9:
            return -float(expected.sum())
        rising = self._vehicles_above @ np.log1p(variance * np.arange(len(self._vehicles_above)))
        return float(rising - (self.failures + 1 / variance) @ np.log1p(variance * expected))

    def _at_failures(self, shape: float, log_rate: float) -> float:
        """The sum of the log hazards. Ages are in units of their geometric mean, so their logs add up to 0."""
        return float(self._count * (math.log(shape / self._typical) + log_rate))

    def _peak(self, log_likelihood: LogLikelihood, start: list[float]) -> Peak:
        def bounded(point: Floats) -> float:
            value = log_likelihood(point) if np.abs(point).max() < 100 else math.nan
            return value if math.isfinite(value) else -math.inf

        with np.errstate(all="ignore"):
            return maximize(bounded, np.array(start), np.full(len(start), 1e-4), 1e-4)

    @cached_property
    def _log_ages(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log([self.entry, self.exit])

    @cached_property
    def _start(self) -> list[float]:
        return [0.0, math.log(self._count / self.hazards(1.0, self._typical).sum())]

    @cached_property
    def _count(self) -> int:
        return int(self.failed.sum())

    @cached_property
    def _typical(self) -> float:
        """The geometric mean of the ages at failure."""
        return float(np.exp(np.log(self.exit[self.failed]).mean()))

    @cached_property
    def _vehicles_above(self) -> Floats:
        """How many vehicles have more than 0, 1, 2… failures."""
        return np.asarray(len(self.failures) - np.cumsum(np.bincount(self.failures.astype(int))), dtype=float)
