"""Holding a fitted element to its recorded counts of failures and planned replacements.

The law that fits the lives best can still miss their count: its tail may be wrong, or real planned
work less regular than a scenario's. So each candidate is back-tested alone before it is chosen.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, SimulationError
from fleetrel.fitting.columns import scenario_name
from fleetrel.fitting.findings import ElementFit, FleetFit, HardUse, Recorded, ServiceFit
from fleetrel.fitting.history.vehicles import fit_vehicle_type
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.fitting.result import Fit
from fleetrel.sensors.sources import Floats

_JOBS_SIMULATED = 100_000  # in each trial
_LEAST_HISTORIES, _MOST_HISTORIES = 20, 100
_NEAR = 0.4  # of the width of the range that holds 90% of histories, so well inside it
_EXACT = 0.01  # The share of a count within which it is met, however narrow its range.
_MOST_CALIBRATION = 1.4  # A law whose lives are further out than this is no law of those parts.
_MOST_TRIALS = 10  # in one search


class Count(NamedTuple):
    """A simulated number of jobs."""

    mean: float
    width: float
    """Of the range that holds 90% of histories."""

    def holds(self, recorded: int) -> bool:
        """Whether a recorded count is one that the simulation often gives."""
        return abs(recorded - self.mean) <= max(_NEAR * self.width, _EXACT * recorded, 0.5)


class Counts(NamedTuple):
    failures: Count
    planned: Count


@dataclass(frozen=True, eq=False)
class Target:
    """What was recorded of one element, on one type of vehicle."""

    name: str
    vehicle_type: str
    history: JobHistory
    recorded: Recorded
    failures: int
    planned: int
    planned_ages: Floats
    """Of the working parts that were replaced, where they are known."""
    finds: int
    """The working parts that an inspection condemned, which `planned` leaves out."""
    services: Mapping[str, ServiceFit]
    hard_use: HardUse | None = None
    binding: bool = True
    """False where a true law needn't give these counts, so that any is taken to."""

    def met_by(self, element: ElementFit) -> bool:
        """Whether an element gives the recorded count of failures."""
        return not self.binding or self._simulate(element).failures.holds(self.failures)

    def with_policy(self, element: ElementFit) -> ElementFit:
        """With planned replacement at the usual age or, if that misses their count, at the age that gives it."""
        if not self.planned:
            return element
        use = element.count * self.history.vehicles_of(self.vehicle_type)["use"].sum()
        ages = self.planned_ages[self.planned_ages > 0]
        usual_age = float(np.median(ages) if len(ages) else use / self.planned)
        usual = replace(element, replace_at=usual_age)
        if self.finds or not self.binding:
            return usual
        counts = self._simulate(usual)
        if counts.planned.holds(self.planned) or math.isinf(counts.failures.mean):
            return usual

        def count(age: float) -> float:
            return self._simulate(replace(element, replace_at=age)).planned.mean

        shortest, longest = use / (self.failures + self.planned) / 2, 4 * use / self.planned
        age = _where_count_falls_to(self.planned, count, element.replace_at or usual_age, shortest, longest)
        return replace(element, replace_at=age)

    def calibrated(self, element: ElementFit) -> ElementFit | None:
        """With its lives lengthened or shortened to give the count of failures. None if a little isn't enough."""

        def count(factor: float) -> float:
            return self._simulate(replace(element, calibration=factor)).failures.mean

        limits = 1 / _MOST_CALIBRATION, _MOST_CALIBRATION
        for _ in range(2 if self.planned else 1):  # The best age of replacement moves with the lives.
            factor = _where_count_falls_to(self.failures, count, element.calibration, *limits)
            element = self.with_policy(replace(element, calibration=factor))
            if self.met_by(element):
                return element
        return None

    def _simulate(self, element: ElementFit) -> Counts:
        """Its jobs on the recorded vehicles. A law that no scenario can run has endless failures."""
        histories = np.clip(_JOBS_SIMULATED // (self.failures + self.planned), _LEAST_HISTORIES, _MOST_HISTORIES)
        try:
            figures = self._alone(element).backtest(replications=int(histories), seed=1)
        except (InputError, SimulationError):
            return Counts(Count(math.inf, 0.0), Count(0.0, 0.0))
        own = figures[figures["element"] == scenario_name(self.name)].set_index("metric")
        own = own[["mean", "low", "high"]].reindex(["failures", "planned_replacements"], fill_value=0)
        return Counts(*map(Count, own["mean"], own["high"] - own["low"]))

    def _alone(self, element: ElementFit) -> Fit:
        """A fit of this element alone. A meter with no unit is given one, which changes no count."""
        history, totals, unit = self.history, self.recorded.totals, self.history.unit or "km"
        new, refurbished = (replace(group, unit=unit) for group in element.own_lives or (element.life,) * 2)
        life, own_lives = replace(element.life, unit=unit), element.own_lives and (new, refurbished)
        elements = {self.name: replace(element, life=life, own_lives=own_lives)}
        own_totals = totals[totals["element"] == scenario_name(self.name)]
        recorded = replace(self.recorded, unit=unit, totals=own_totals, stops=self.recorded.stops[:0])
        services = {name: self.services[name] for name in element.tended_by}
        services = {name: replace(service, unit=service.unit or unit) for name, service in services.items()}
        vehicles = fit_vehicle_type(self.vehicle_type, history, recorded, elements, services)
        return Fit(
            source=history.source,
            unit=unit,
            confidence=0.95,
            groups={},
            refused={},
            set_aside=pd.DataFrame(),
            by_element=elements,
            vehicles=vehicles.vehicles,
            fleet=FleetFit({self.vehicle_type: vehicles}, services, recorded, None, {}, self.hard_use),
        )


def _where_count_falls_to(
    recorded: int, count: Callable[[float], float], start: float, low: float, high: float
) -> float:
    """The value between `low` and `high` at which a falling count is nearest the recorded one.

    Each trial is a simulation, so this takes secant steps on log scales. Counts may fall in jumps,
    so a step that would leave the bracket halves it.
    """
    misses: dict[float, float] = {}
    value, slope = float(np.clip(start, low, high)), -1.0
    for _ in range(_MOST_TRIALS):
        miss = math.log((count(value) + 0.5) / (recorded + 0.5))
        if misses:
            last, last_miss = next(reversed(misses.items()))
            slope = (miss - last_miss) / math.log(value / last)
        misses[value] = miss
        low, high = (value, high) if miss > 0 else (low, value)
        if abs(miss) <= _EXACT / 2 or high / low < 1 + _EXACT / 10:
            break
        step = -miss / slope if slope < 0 else math.nan
        within = math.log(low / value) < step < math.log(high / value)
        value = value * math.exp(step) if within else math.sqrt(low * high)
    return min(misses, key=lambda tried: abs(misses[tried]))
