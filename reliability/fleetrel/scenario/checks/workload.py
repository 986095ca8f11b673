"""How many events a scenario should be expected to have, so that a slip of units is caught before a run."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from fleetrel.scenario import limits
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.sections import Description, VehicleType
from fleetrel.scenario.problems import KeyPath, Problem
from fleetrel.scenario.roster import Roster
from fleetrel.scenario.values.units import YEAR, Quantity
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
    """Failures, replacements and services in one replication, roughly, by the key that causes them."""
    events: dict[KeyPath, float] = Counter()  # type: ignore[assignment]
    conditions = scenario.conditions.values()
    life_factor = min((each.life_factor for each in conditions), default=1.0)
    interval_factor = min((each.interval_factor for each in conditions), default=1.0)
    run = scenario.warm_up.value + scenario.horizon.value
    for name, vehicle in scenario.fleet.items():
        size, past = size_of(vehicle, rosters.get(name)), hours_lived(vehicle, rosters.get(name), 0.6) * with_past
        for key, element in scenario.elements_of(vehicle).items():
            blocks = [q for s in scenario.services.values() if key in s.replaces for q in s.every]
            kept = min(run + past, hours_to(vehicle, (*element.replace_at, *blocks)))
            between = _between_jobs(element, vehicle, kept, life_factor)
            job = min(option.time.mean for option in element.options.values())
            events["elements", key] += size * element.count * (run / (between + job) + past / between)
        for key, service in scenario.services_of(vehicle).items():
            between = max(interval_factor * hours_to(vehicle, service.every), 1e-30)
            events["services", key] += size * (run / (between + service.time.mean) + past / between)
    return events


def hours_to(vehicle: VehicleType, limit: tuple[Quantity, ...]) -> float:
    return min((each.value / pace for each in limit if (pace := vehicle.pace(each.clock))), default=np.inf)


def _between_jobs(element: Element, vehicle: VehicleType, kept: float, life_factor: float) -> float:
    """The mean calendar time between jobs on one position, whose part is kept for at most `kept`."""
    if element.refurbished and element.uses("refurbished"):
        life_factor *= min(element.refurbished.life_factor, 1.0)
    gaps = []
    for life in element.lives:
        hours = life_factor * life.scale / vehicle.pace(life.clock)
        gaps.append(float(np.mean(np.minimum(hours * life.sensor.quantile(_PROBES), kept))))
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
        if (vehicle.required or 0) > sizes[name]:
            yield Problem(("fleet", name, "required"), f"there are only {sizes[name]} vehicles")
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
