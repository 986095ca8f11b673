"""Setting an element's age of replacement and, at need, its lives, so that its counts are the records'."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fleetrel.fitting.findings import ElementFit
from fleetrel.fitting.history.counts import RecordedVehicles
from fleetrel.sensors.sources import Floats

_MOST_CALIBRATION = 1.4  # A law whose lives are further out than this is no law of those parts.
_HALVINGS = 10


@dataclass(frozen=True, eq=False)
class Target:
    """What was recorded of one element."""

    vehicles: RecordedVehicles
    failures: int
    planned: int
    planned_ages: Floats
    """Of the working parts that were replaced, where they are known."""

    def met_by(self, element: ElementFit) -> bool:
        return self.vehicles.counts(element)[0].holds(self.failures)

    def with_policy(self, element: ElementFit) -> ElementFit:
        """With planned replacement at the usual age or, if that misses their count, at the age that gives it."""
        if not self.planned:
            return element
        cycle = element.count * self.vehicles.use.sum() / self.planned
        ages = self.planned_ages[self.planned_ages > 0]
        usual = replace(element, replace_at=float(np.median(ages)) if len(ages) else cycle)
        if self.vehicles.counts(usual)[1].holds(self.planned):
            return usual

        def count(age: float) -> float:
            return self.vehicles.counts(replace(element, replace_at=age))[1].mean

        shortest = 0.5 / self.vehicles.jobs_per_use
        return replace(element, replace_at=_where_count_falls_to(self.planned, count, shortest, 4 * cycle))

    def calibrated(self, element: ElementFit) -> ElementFit | None:
        """With its lives lengthened or shortened to give the count of failures. None if a little isn't enough."""

        def count(factor: float) -> float:
            return self.vehicles.counts(replace(element, calibration=factor))[0].mean

        for _ in range(2 if self.planned else 1):  # The best age of replacement moves with the lives.
            factor = _where_count_falls_to(self.failures, count, 1 / _MOST_CALIBRATION, _MOST_CALIBRATION)
            element = self.with_policy(replace(element, calibration=factor))
        return element if self.met_by(element) else None


def _where_count_falls_to(recorded: int, count: Callable[[float], float], low: float, high: float) -> float:
    """By bisection. A count may fall in jumps, so of the last two points the nearer is taken."""
    for _ in range(_HALVINGS):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if count(middle) > recorded else (low, middle)
    return min(low, high, key=lambda each: abs(count(each) - recorded))
