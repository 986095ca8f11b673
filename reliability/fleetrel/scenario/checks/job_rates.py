"""How often one vehicle needs each job, roughly."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.options import Job
from fleetrel.scenario.keys.sections import Description, VehicleType
from fleetrel.scenario.problems import KeyPath
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.units import YEAR, Clock, Quantity
from fleetrel.sensors import Sensor

_PROBES = (np.arange(16) + 0.5) / 16
_AGES = np.geomspace(1e-6, 1, 200)
_AT_ONE_INSTANT = 2_000  # more failures than this, at a life's upper bound, end the run


class Paces(NamedTuple):
    """How far a vehicle's meters move in a calendar hour."""

    km: float
    hours: float

    @classmethod
    def usual(cls, vehicle: VehicleType) -> "Paces":
        return cls(vehicle.past_pace(Clock.ODOMETER), vehicle.past_pace(Clock.HOUR_METER))

    @classmethod
    def on_duty(cls, vehicle: VehicleType) -> "Paces":
        return cls(vehicle.pace(Clock.ODOMETER), vehicle.pace(Clock.HOUR_METER))

    def on(self, clock: Clock) -> float:
        return self.km if clock is Clock.ODOMETER else self.hours if clock is Clock.HOUR_METER else 1.0

    def hours_to(self, limit: tuple[Quantity, ...]) -> float:
        """The calendar hours in which a limit is reached."""
        hours = (each.value / pace for each in limit if (pace := self.on(each.clock)))
        return max(min(hours, default=np.inf), 1e-30)


def jobs_of_one(
    scenario: Description, vehicle: VehicleType, run: float, past: float
) -> Iterator[tuple[KeyPath, float]]:
    """One vehicle's jobs by the key that causes them, in so many calendar hours of a run and of a past."""
    conditions, elements, paces = scenario.conditions.values(), scenario.elements_of(vehicle), Paces.usual(vehicle)
    oldest = max(min(run + past, paces.hours_to(vehicle.retire_at)), past)
    growth = min(math.log1p(vehicle.wear_per_year) * oldest / YEAR, 50)
    ageing = math.expm1(growth) / growth if growth else 1.0  # the mean over a vehicle's life
    life_factor = min((each.life_factor for each in conditions), default=1.0) / ageing
    wear = {key: fmean(scenario.monthly_wear(key)) for season in scenario.seasons.values() for key in season.wear}
    kept: dict[str, float] = {}
    for service in (service for service in scenario.services.values() if not service.at):
        kept |= {key: min(kept.get(key, oldest), paces.hours_to(service.interval)) for key in service.replaces}
    hours = scenario.working_hours(Job())
    for key, element in elements.items():
        between, job = _cycle(element, paces, kept.get(key, oldest), life_factor / (wear.get(key) or 1), hours)
        jobs = element.count * (run / (between + job) + past / between)
        yield ("elements", key), jobs
        for mode in element.failure_modes.values():
            if mode.damages:
                yield from ((("elements", k), jobs * mode.share * p) for k, p in mode.damages.items() if k in elements)
    interval_factor = min((each.interval_factor for each in conditions), default=1.0)
    for key, service in scenario.services_of(vehicle).items():
        between = max(interval_factor * paces.hours_to(service.interval), oldest if service.at else 0, 1e-30)
        yield ("services", key), run / (between + scenario.time_of(service).mean) + past / between


@remembered
def _cycle(element: Element, paces: Paces, kept: float, life_factor: float, hours: Schedule) -> tuple[float, float]:
    """The mean calendar time between jobs on one position, whose part is kept for at most `kept`; and the least job."""
    kept = min(kept, paces.hours_to(element.replace_at))
    if element.refurbished and element.uses("refurbished"):
        life_factor *= min(*element.refurbished.life_factors, 1.0)
    warning = element.warning if element.defect_at else None
    gaps, delay = [], warning.mean / paces.on(warning.clock) if warning else 0.0
    for life in element.lives:
        scale = life_factor * life.scale / paces.on(life.clock)
        gaps.append(float(np.minimum(scale * life.sensor.quantile(_PROBES) + delay, kept).sum()) / len(_PROBES))
        if element.uses("repair"):
            oldest = min(kept, max(paces.hours_to(rule.max_age) for rule in element.rules if "repair" in rule.do))
            gaps.append(scale * _between_repairs(element, life.sensor, oldest / scale))
    jobs = [job.time_in(hours).mean for mode in element.failure_modes.values() for job in mode.options.values()]
    return max(min(gaps), 1e-30), min(jobs, default=0.0)


def _between_repairs(element: Element, life: Sensor, oldest: float) -> float:
    """The mean use between failures of a part that is repaired up to an age, in its sensor's values."""
    assert element.repair is not None
    restoration = element.repair.restoration
    modes = element.failure_modes.values()
    repaired = sum(mode.share * max((rule.do.get("repair", 0) for rule in mode.rules), default=0) for mode in modes)
    allowed = max(np.inf if r.max_repairs is None else r.max_repairs for r in element.rules if "repair" in r.do)
    # Kijima I slows ageing. Kijima II, like a replacement, sets a bound to the failures that a part's wear reflects.
    ageing, renewed = (1 - restoration, 1 - repaired) if element.repair.kijima == 1 else (1, 1 - repaired + restoration)
    most = min(allowed + 1, 1 / renewed if renewed > 0 else np.inf)
    if not ageing or most <= 1:
        return np.inf
    with np.errstate(all="ignore"):
        failures = np.minimum(
            np.nan_to_num(life.hazard(ageing * oldest * _AGES), posinf=_AT_ONE_INSTANT) / ageing, most
        )
    last = int(np.argmax(failures))
    return float(oldest * _AGES[last] / failures[last]) if failures[last] > 1 else np.inf
