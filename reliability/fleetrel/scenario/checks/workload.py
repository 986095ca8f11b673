"""How many events a scenario should be expected to have, so that a slip of units is caught before a run."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from fleetrel.scenario.checks.job_rates import Paces, jobs_of_one
from fleetrel.scenario.keys.sections import Description, VehicleType
from fleetrel.scenario.problems import KeyPath
from fleetrel.scenario.roster import Roster
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.units import WEEK

_CHANGE_OF_DUTY = 1 / 20  # its cost to simulate, beside a job's


def size_of(vehicle: VehicleType, roster: Roster | None) -> int:
    return vehicle.vehicles or (len(roster.vehicles) if roster else 1)


def hours_lived(vehicle: VehicleType, roster: Roster | None, share: float) -> float:
    """A quantile of the calendar time that a type's vehicles have lived at the start."""
    if roster:
        return _lived_by_listed(roster, Paces.usual(vehicle), share)
    age = vehicle.starting_age
    return age.quantile(share) / vehicle.past_pace(age.clock) if age else 0.0


@remembered
def _lived_by_listed(roster: Roster, paces: Paces, share: float) -> float:
    return float(np.quantile([each.age.value / paces.on(each.age.clock) for each in roster.vehicles], share))


def expected_events(
    scenario: Description, rosters: Mapping[str, Roster], with_past: bool = True
) -> Mapping[KeyPath, float]:
    """Jobs, retirements and changes of duty in one replication, roughly, by the key that causes them."""
    loads = tuple(
        (size_of(vehicle, rosters.get(name)), hours_lived(vehicle, rosters.get(name), 0.6) * with_past)
        for name, vehicle in scenario.fleet.items()
    )
    return _events(scenario, loads)


@remembered
def _events(scenario: Description, loads: tuple[tuple[int, float], ...]) -> Mapping[KeyPath, float]:
    """`loads` has each type's size, and the hours of its past."""
    events: dict[KeyPath, float] = defaultdict(float)
    run = scenario.warm_up.value + scenario.horizon.value
    for (name, vehicle), (size, past) in zip(scenario.fleet.items(), loads, strict=True):
        for key, count in jobs_of_one(scenario, vehicle, run, past):
            events[key] += size * count
        if vehicle.retire_at:
            renewed = 1 + len(scenario.elements_of(vehicle))  # the vehicle, and each of its elements
            events["fleet", name, "retire_at"] = renewed * size * run / Paces.usual(vehicle).hours_to(vehicle.retire_at)
        if vehicle.windows:
            events["fleet", name, "required"] = _CHANGE_OF_DUTY * _weekly_changes(vehicle) * run / WEEK
    return dict(events)


@remembered
def _weekly_changes(vehicle: VehicleType) -> int:
    """Each change of demand, and each vehicle that it sends out or brings in. Gaps change nobody's duty."""
    counts = [each.vehicles for each in vehicle.duties.demand]
    return len(counts) + sum(abs(later - earlier) for earlier, later in pairwise([*counts, counts[0]]))
