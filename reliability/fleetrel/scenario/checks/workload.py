"""How many events a scenario should be expected to have, so that a slip of units is caught before a run."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from statistics import fmean

import numpy as np

from fleetrel.scenario import limits
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.sections import Description, VehicleType
from fleetrel.scenario.problems import KeyPath, Problem
from fleetrel.scenario.roster import Roster
from fleetrel.scenario.values.units import WEEK, YEAR, Quantity
from fleetrel.sensors import Sensor

_PROBES = (np.arange(16) + 0.5) / 16
_AGES = np.geomspace(1e-6, 1, 200)
_AT_ONE_INSTANT = 2_000  # more failures than this, at a life's upper bound, end the run


def size_of(vehicle: VehicleType, roster: Roster | None) -> int:
    return vehicle.vehicles or (len(roster.vehicles) if roster else 1)


def hours_lived(vehicle: VehicleType, roster: Roster | None, share: float) -> float:
    """A quantile of the calendar time that a type's vehicles have lived at the start."""
    if roster:
        return float(np.quantile([v.age.value / vehicle.pace(v.age.clock) for v in roster.vehicles], share))
    age = vehicle.starting_age
    return age.quantile(share) / vehicle.pace(age.clock) if age else 0.0


def expected_events(
    scenario: Description, rosters: Mapping[str, Roster], with_past: bool = True
) -> dict[KeyPath, float]:
    """Jobs, retirements and changes of duty in one replication, roughly, by the key that causes them."""
    events: dict[KeyPath, float] = defaultdict(float)
    run = scenario.warm_up.value + scenario.horizon.value
    for name, vehicle in scenario.fleet.items():
        size, past = size_of(vehicle, rosters.get(name)), hours_lived(vehicle, rosters.get(name), 0.6) * with_past
        for key, count in _jobs_of_one(scenario, vehicle, run, past):
            events[key] += size * count
        if vehicle.retire_at:
            renewed = 1 + len(scenario.elements_of(vehicle))  # the vehicle, and each of its elements
            events["fleet", name, "retire_at"] = renewed * size * run / hours_to(vehicle, vehicle.retire_at)
        if vehicle.windows:
            counts = [each.vehicles for each in vehicle.duties.demand]
            changes = len(counts) + sum(abs(later - earlier) for earlier, later in pairwise(counts))
            events["fleet", name, "required"] = changes * run / WEEK
    return events


def _jobs_of_one(
    scenario: Description, vehicle: VehicleType, run: float, past: float
) -> Iterator[tuple[KeyPath, float]]:
    conditions, elements = scenario.conditions.values(), scenario.elements_of(vehicle)
    life_factor = min((each.life_factor for each in conditions), default=1.0)
    interval_factor = min((each.interval_factor for each in conditions), default=1.0)
    oldest = max(min(run + past, hours_to(vehicle, vehicle.retire_at)), past)
    growth = min(math.log1p(vehicle.wear_per_year) * oldest / YEAR, 50)
    ageing = math.expm1(growth) / growth if growth else 1.0  # the mean over a vehicle's life
    for key, element in elements.items():
        blocks = [q for s in scenario.services.values() if key in s.replaces and not s.at for q in s.interval]
        kept = min(oldest, hours_to(vehicle, (*element.replace_at, *blocks)))
        between = _between_jobs(element, vehicle, kept, life_factor / (ageing * fmean(scenario.monthly_wear(key))))
        modes = element.failure_modes.values()
        job = min((scenario.time_of(option).mean for mode in modes for option in mode.options.values()), default=0.0)
        jobs = element.count * (run / (between + job) + past / between)
        yield ("elements", key), jobs
        for mode in modes:
            yield from ((("elements", k), jobs * mode.share * p) for k, p in mode.damages.items() if k in elements)
    for key, service in scenario.services_of(vehicle).items():
        between = max(interval_factor * hours_to(vehicle, service.interval), oldest if service.at else 0, 1e-30)
        yield ("services", key), run / (between + scenario.time_of(service).mean) + past / between


def hours_to(vehicle: VehicleType, limit: tuple[Quantity, ...]) -> float:
    """The calendar hours on duty in which a limit is reached."""
    hours = (each.value / pace for each in limit if (pace := vehicle.pace(each.clock)))
    return max(min(hours, default=np.inf), 1e-30)


def _between_jobs(element: Element, vehicle: VehicleType, kept: float, life_factor: float) -> float:
    """The mean calendar time between jobs on one position, whose part is kept for at most `kept`."""
    if element.refurbished and element.uses("refurbished"):
        life_factor *= min(*element.refurbished.life_factors, 1.0)
    warning = element.warning if element.defect_at else None
    gaps, delay = [], warning.mean / vehicle.pace(warning.clock) if warning else 0.0
    for life in element.lives:
        hours = life_factor * life.scale / vehicle.pace(life.clock)
        gaps.append(float(np.mean(np.minimum(hours * life.sensor.quantile(_PROBES) + delay, kept))))
        if element.uses("repair"):
            gaps.append(hours * _between_repairs(element, life.sensor, _repaired_for(element, vehicle, kept) / hours))
    return max(min(gaps), 1e-30)


def _repaired_for(element: Element, vehicle: VehicleType, kept: float) -> float:
    return min(kept, max(hours_to(vehicle, rule.max_age) for rule in element.rules if "repair" in rule.do))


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


def crowded_sections(document: Mapping[str, object]) -> Iterator[Problem]:
    """Checked before anything else, so that the refusal is quick."""
    for key, most in limits.ENTRIES.items():
        if isinstance(entries := document.get(key), Mapping) and len(entries) > most:
            yield Problem((key,), f"this has {len(entries):,} entries, and the limit is {most:,}")


def size_problems(scenario: Description, rosters: Mapping[str, Roster]) -> Iterator[Problem]:
    sizes = {name: size_of(vehicle, rosters.get(name)) for name, vehicle in scenario.fleet.items()}
    parts = 0
    for name, vehicle in scenario.fleet.items():
        parts += sizes[name] * sum(element.count for element in scenario.elements_of(vehicle).values())
        if vehicle.required and vehicle.duties.peak > vehicle.duties.size:
            counts = f"{vehicle.duties.peak} on duty, and there are only {vehicle.duties.size} vehicles"
            yield Problem(("fleet", name, "required"), f"this needs {counts}")
        if hours_lived(vehicle, rosters.get(name), 0.999) > limits.YEARS * YEAR:
            key = "roster" if name in rosters else "starting_age"
            yield Problem(("fleet", name, key), f"this is over {limits.YEARS} years of use; check its unit")
    if sum(sizes.values()) > limits.VEHICLES or parts > limits.PARTS:
        yield Problem(("fleet",), f"the limits are {limits.VEHICLES:,} vehicles and {limits.PARTS:,} parts")
    events = expected_events(scenario, rosters)
    if (total := sum(events.values())) > limits.EVENTS:
        yield Problem(
            max(events, key=events.__getitem__),
            f"this makes about {total:.0e} events in one replication, and the limit is {limits.EVENTS:.0e}; "
            "check the units of its life and intervals, and of the horizon",
        )
