"""A scenario that is too large to run is refused first. Most often a unit has slipped."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from fleetrel.scenario import limits
from fleetrel.scenario.checks.references import supplies_of
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.problems import KeyPath, Problem
from fleetrel.scenario.values.units import WEEK, YEAR

if TYPE_CHECKING:
    from fleetrel.scenario.scenario import Scenario

_CHANGE_OF_DUTY = 1 / 20  # its cost to simulate, beside a job's
_INSTANT = 1e-30  # hours


class Fitted(NamedTuple):
    """What each element, by name, adds to one vehicle of a type."""

    positions: dict[str, int]
    jobs_per_hour: dict[str, float]
    """Its positions over its mean life or its `replace_at`, in calendar hours."""


def fitted_to_each(scenario: Description, before: Mapping[str, Fitted]) -> dict[str, Fitted]:
    """Return what the elements add to each type.

    Args:
        scenario: One whose types have their duties. It may have only the elements that have changed.
        before: The same for the scenario that it is made from, where it lacks the others.
    """
    life_factor = min((condition.life_factor for condition in scenario.conditions.values()), default=1.0)
    all_positions, fitted = {name: scenario.positions(name) for name in scenario.elements}, {}
    for kind, vehicle in scenario.fleet.items():
        kept = before.get(kind, Fitted({}, {}))
        positions, jobs = dict(kept.positions), dict(kept.jobs_per_hour)
        for name, element in scenario.elements_of(vehicle).items():
            life = life_factor * element.life.mean / vehicle.past_pace(element.life.clock)
            positions[name] = all_positions[name]
            jobs[name] = positions[name] / max(min(life, vehicle.hours_to(element.replace_at)), _INSTANT)
        fitted[kind] = Fitted(positions, jobs)
    return fitted


def crowded_sections(document: Mapping[str, object]) -> Iterator[Problem]:
    """Yield each section that has too many entries. This comes before any is read, so that the refusal is quick.

    Args:
        document: A scenario as it was written.
    """
    for key, most in limits.ENTRIES.items():
        if isinstance(entries := document.get(key), Mapping) and len(entries) > most:
            yield Problem((key,), f"this has {len(entries):,} entries, and the limit is {most:,}")


def size_problems(scenario: "Scenario", checked: Description) -> Iterator[Problem]:
    """Yield what is past the limits on vehicles, parts, ages and jobs.

    Args:
        scenario: One whose types have their duties.
        checked: The same, less any elements that are known to be within the limits.
    """
    parts, places = 0, places_of(scenario)
    for name, vehicle in scenario.fleet.items():
        parts += places[name] * sum(scenario.fitted[name].positions.values())
        if not vehicle.duties.size:
            remedy = "a type may start with none only if it shares another's duties, by duties_of"
            yield Problem(("fleet", name, "vehicles"), f"no vehicle would do these duties; {remedy}")
            return
        if vehicle.required and vehicle.duties.peak > vehicle.duties.size:
            counts = f"{vehicle.duties.peak} on duty, and there are only {vehicle.duties.size} vehicles"
            yield Problem(("fleet", name, "required"), f"this needs {counts}")
        if scenario.hours_lived(name, 0.999) > limits.YEARS * YEAR:
            key = "roster" if vehicle.roster else "starting_age"
            yield Problem(("fleet", name, key), f"this is over {limits.YEARS} years of use; check its unit")
    if sum(places.values()) > limits.VEHICLES or parts > limits.PARTS:
        heirs = ", counting each successor of another type" * (places != scenario.sizes)
        yield Problem(("fleet",), f"the limits are {limits.VEHICLES:,} vehicles and {limits.PARTS:,} parts{heirs}")
    yield from _too_many(checked)
    if scenario.stores and len(scenario.stores) * len(list(supplies_of(scenario))) > limits.SHELVES:
        yield Problem(
            ("stores",), f"the limit is {limits.SHELVES:,} shelves, one for each stocked option at each store"
        )
    jobs = rough_jobs(scenario)
    if (total := sum(jobs.values())) > limits.EVENTS:
        yield Problem(
            max(jobs, key=jobs.__getitem__),
            f"this makes about {total:.0e} events in one replication, and the limit is {limits.EVENTS:.0e}; "
            "check the units of its life and intervals, and of the horizon",
        )


def _too_many(scenario: Description) -> Iterator[Problem]:
    for name in scenario.elements if scenario.systems else ():
        if scenario.positions(name) > limits.POSITIONS:
            cause = f"with the copies of its systems, this has {scenario.positions(name):,} positions"
            yield Problem(("elements", name), f"{cause}, and the limit is {limits.POSITIONS:,}")


def places_of(scenario: "Scenario") -> dict[str, int]:
    """Return how many vehicles each type of a `scenario` may come to have: its own, and those that it succeeds."""
    places = dict(scenario.sizes)
    for name, size in scenario.sizes.items():
        for heir in scenario.successors_of(name):
            places[heir] += size
    return places


def rough_jobs(scenario: "Scenario", with_past: bool = True) -> dict[KeyPath, float]:
    """Return the hours of one replication over each mean life and interval, by the key that gives it.

    This shows a slip of units, and is no forecast: repairs of a part that wears out can be far more.

    Args:
        scenario: One whose types have their duties.
        with_past: Whether to count what used vehicles have lived, which is simulated too.
    """
    jobs: dict[KeyPath, float] = defaultdict(float)
    run = scenario.warm_up.value + scenario.horizon.value
    places = places_of(scenario)
    for name, vehicle in scenario.fleet.items():
        hours = places[name] * run + with_past * scenario.sizes[name] * scenario.hours_lived(name, 0.5)
        for element, rate in scenario.fitted[name].jobs_per_hour.items():
            jobs["elements", element] += hours * rate
        for path, count, between in _recurring(scenario, name, vehicle):
            jobs[path] += count * hours / max(between, _INSTANT)
        if vehicle.windows:
            jobs["fleet", name, "required"] = _CHANGE_OF_DUTY * _weekly_changes(vehicle) * run / WEEK
    return dict(jobs)


def _recurring(scenario: "Scenario", name: str, vehicle: VehicleType) -> Iterator[tuple[KeyPath, int, float]]:
    """A type's services and its retirement, with how many jobs each makes and the calendar hours between them."""
    interval_factor = min((condition.interval_factor for condition in scenario.conditions.values()), default=1.0)
    for key, service in scenario.services_of(vehicle).items():
        if not service.at:
            yield ("services", key), 1, interval_factor * vehicle.hours_to(service.interval)
    yield ("fleet", name, "retire_at"), 1 + len(scenario.fitted[name].positions), vehicle.hours_to(vehicle.retire_at)


def _weekly_changes(vehicle: VehicleType) -> int:
    """Each change of demand, and each vehicle that it sends out or brings in. Gaps change nobody's duty."""
    counts = [stretch.vehicles for stretch in vehicle.duties.demand]
    return len(counts) + sum(abs(later - earlier) for earlier, later in pairwise([*counts, counts[0]]))
