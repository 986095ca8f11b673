"""How many jobs a fitted element would have had on the recorded vehicles.

A law that fits the lives best can still miss their count, so each is tried here before it is chosen. One element
alone needs no workshop and no clock, and a few thousand parts can be followed side by side in an instant.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fleetrel.fitting.findings import ElementFit
from fleetrel.fitting.inference.lives import Indices
from fleetrel.fitting.orders.actions import OPTIONS
from fleetrel.sensors import Sensor
from fleetrel.sensors.sources import Floats

_JOBS_FOLLOWED = 100_000
_STEADY_JOBS, _STEADY_RENEWALS = 200, 5  # After so many of both, a part's jobs come at a steady rate.
_LEAST_PAIRS, _MOST_PAIRS = 20, 20_000
_LONGEST_SETTLING = 8 * 365.0  # days
_NEAR = 1.3  # standard deviations: well inside the range that holds 90% of histories
_REPAIR = list(OPTIONS).index("repair")


class Count(NamedTuple):
    mean: float
    sd: float

    def holds(self, recorded: int) -> bool:
        return abs(recorded - self.mean) <= max(_NEAR * self.sd, 0.01 * recorded, 0.5)


def settling_days(cycle: float) -> float:
    """Vehicles of unknown age are taken to be from once to twice this old, given the days between their jobs."""
    return min(2 * cycle, _LONGEST_SETTLING)


@dataclass(frozen=True, eq=False)
class RecordedVehicles:
    ages: Floats
    """At the start. NaN where they aren't known."""
    use: Floats
    jobs_per_use: float
    """The element's recorded jobs, for one part."""
    renewing: float
    """The share of those that fitted another part."""
    pause: float
    """How long a failed part waits without ageing, where lives run on the calendar."""

    def counts(self, element: ElementFit) -> tuple[Count, Count]:
        """The failures and planned replacements to be expected. Infinite where the failures run away."""
        random = np.random.default_rng(1)
        settling = settling_days(1 / self.jobs_per_use)
        steady = max(_STEADY_JOBS, _STEADY_RENEWALS / max(self.renewing, 1e-9)) / self.jobs_per_use
        all_ages, all_use = np.minimum(self.ages, steady), np.minimum(self.use, steady)
        jobs_each = self.jobs_per_use * (np.nan_to_num(all_ages, nan=2 * settling) + all_use)
        pairs = int(np.clip(_JOBS_FOLLOWED / 2 / (1 + jobs_each.mean()), _LEAST_PAIRS, _MOST_PAIRS))
        vehicles = np.tile(np.argsort(self.use)[(np.arange(pairs) * 2 + 1) * len(self.use) // (2 * pairs)], 2)
        ages, use = all_ages[vehicles], all_use[vehicles]
        start = np.where(np.isnan(ages), settling * random.uniform(1, 2, len(ages)), ages)
        most_jobs = int(3 * jobs_each.max()) + 100
        with np.errstate(all="ignore"):
            counted = _follow(element, start, start + use, self.pause, most_jobs, random)
        if counted is None:
            return Count(math.inf, 0.0), Count(0.0, 0.0)
        parts = element.count * self.use.sum() / use.sum()  # that each one followed stands for
        first, second = np.split(counted, 2, axis=1)
        means, variances = parts * counted.sum(axis=1), parts * np.square(first - second).sum(axis=1)
        return Count(means[0], math.sqrt(variances[0])), Count(means[1], math.sqrt(variances[1]))


def _lives(element: ElementFit) -> tuple[tuple[Sensor, float], ...]:
    """The laws of new and of refurbished parts, each with the factor on its lives."""
    new, refurbished = (group.chosen.sensor for group in element.own_lives or (element.life, element.life))
    assert new is not None and refurbished is not None  # noqa: PT018
    factor = 1.0 if element.own_lives else element.life.chosen.values.get("life_factor", 1.0)
    return (new, element.calibration), (refurbished, element.calibration * factor)


def _follow(
    element: ElementFit, start: Floats, end: Floats, pause: float, most_jobs: int, random: np.random.Generator
) -> Floats | None:
    """Each part's failures and planned replacements between two ages of its vehicle, from new."""
    lives, chosen = _lives(element), element.life.chosen
    kept = 1 - chosen.values.get("restoration", 0.0)
    shares = np.array([element.on_failure.get(option, 0) for option in OPTIONS], dtype=float)
    shares[0] += not shares.any()  # With no failure on record, one would get a new part.
    thresholds = np.cumsum(shares)[:-1] / shares.sum()
    planned_option = list(OPTIONS).index(element.replace_with)
    counted = np.zeros((2, len(start)))
    parts: Indices = np.arange(len(start))
    now, age, virtual, fitted = np.zeros((4, len(start)))
    for _ in range(most_jobs):
        run = np.empty(len(parts))
        for kind, (life, factor) in enumerate(lives):
            if (its := fitted == kind).any():
                hazard = life.hazard(virtual[its] / factor) + random.exponential(size=its.sum())
                run[its] = factor * life.at_hazard(hazard) - virtual[its]
        left = (element.replace_at or math.inf) - age
        failed, run = run < left, np.fmin(run, left)
        now = now + run
        counted[1 - failed, parts] += (now > start[parts]) & (now < end[parts])
        option = np.where(failed, np.searchsorted(thresholds, random.random(len(parts))), planned_option)
        repaired = option == _REPAIR
        virtual = repaired * (virtual + kept * run if chosen.kijima == 1 else kept * (virtual + run))
        now, age, fitted = now + pause * failed, repaired * (age + run), np.where(repaired, fitted, option)
        going = now < end[parts]
        parts, (now, age, virtual, fitted) = parts[going], (each[going] for each in (now, age, virtual, fitted))
        if not len(parts):
            return counted
    return None
