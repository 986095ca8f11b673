"""Mistakes in how systems nest, how stores supply each other, and how types succeed each other."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fleetrel.scenario import limits
from fleetrel.scenario.checks.references import jobs_of, supplies_of
from fleetrel.scenario.checks.sizes import places_of
from fleetrel.scenario.keys.options import New
from fleetrel.scenario.keys.rules import RETIRE
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.problems import Problem

if TYPE_CHECKING:
    from fleetrel.scenario.scenario import Scenario


def structure_problems(scenario: Description) -> Iterator[Problem]:
    """Yield the mistakes in the systems, stores and successors of a `scenario`, which may lack some entries."""
    yield from list(_nesting_problems(scenario)) or _lacking_members(scenario)
    yield from _store_problems(scenario)
    for name, vehicle in scenario.fleet.items():
        for message in _successor_mistakes(scenario, name, vehicle):
            yield Problem(("fleet", name, "successor"), message)


def _nesting_problems(scenario: Description) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for name, system in scenario.systems.items():
        above = scenario.systems_above(name)
        if name in scenario.elements:
            yield Problem(("systems", name), "an element has this name too; rename one of them")
        elif name in above:
            yield Problem(("systems", name, "of"), "this leads back to the system itself")
        elif len(above) == limits.SYSTEM_DEPTH:
            yield Problem(("systems", name), f"systems may nest {limits.SYSTEM_DEPTH} deep, and this is deeper")
        for member in system.of:
            if member in owners:
                remedy = "name it once, and use count for like copies"
                yield Problem(("systems", name, "of"), f"{member} is already in {owners[member]}; {remedy}")
            owners[member] = name


def _lacking_members(scenario: Description) -> Iterator[Problem]:
    """A type may lack a whole system, but not some of the members that `at_least` counts."""
    counting = {name: system for name, system in scenario.systems.items() if system.at_least}
    for kind, vehicle in scenario.fleet.items():
        if not counting or vehicle.elements is None:
            continue
        had = {name for element in vehicle.elements for name in (element, *scenario.systems_above(element))}
        for name in (name for name in counting if name in had):
            if lacking := [member for member in counting[name].of if member not in had]:
                cause = f"this lacks {lacking[0]}, which at_least counts in the system {name}"
                yield Problem(("fleet", kind, "elements"), f"{cause}; add it, or give the type a system of its own")


def _store_problems(scenario: Description) -> Iterator[Problem]:
    tops = [name for name, store in scenario.stores.items() if store.supplied_by is None]
    for name in tops[1:]:
        yield Problem(("stores", name), f"suppliers deliver to one store, which is {tops[0]}; add supplied_by")
    for name in (name for name in scenario.stores if name in scenario.suppliers_of(name)):
        yield Problem(("stores", name, "supplied_by"), "this leads back to the store itself")
    for path, option in supplies_of(scenario):
        if tops and option.reorder_at is not None and option.reorder_at >= scenario.stock_by_store(option)[tops[0]]:
            yield Problem((*path, "reorder_at"), f"this is for {tops[0]}, and must be below its stock there")


def _successor_mistakes(scenario: Description, name: str, vehicle: VehicleType) -> Iterator[str]:
    if vehicle.successor is None or vehicle.successor.type not in scenario.fleet:
        return
    heir = vehicle.successor.type
    leader = vehicle.duties_of or name
    if name in scenario.successors_of(name):
        yield "this leads back to the type itself; with no successor, the same model is bought"
    elif len(scenario.successors_of(name)) > limits.SUCCESSORS:
        yield f"the limit is {limits.SUCCESSORS} successors in turn"
    elif (scenario.fleet[heir].duties_of or heir) != leader:
        yield f"{heir} must take over its duties; give {heir} duties_of: {leader}"
    if not scenario.fleet[heir].priced:
        yield f"{heir} has no price, so changing to it would be free; add one"
    if vehicle.successor.first_day and scenario.start is None:
        yield "a date needs the scenario's own; add start, as in start: 2027-01-01"


def pointless_keys(scenario: "Scenario") -> Iterator[Problem]:
    """Yield what could never apply in a `scenario` as written. A variant may shed vehicles or stock, and keep these."""
    if scenario.mission and scenario.mission.needs > (size := sum(scenario.sizes.values())):
        yield Problem(("mission", "needs"), f"this is more than the whole fleet, which is {size}")
    for path, job in jobs_of(scenario):
        if isinstance(job, New) and job.order_cost and not job.shelved:
            yield Problem((*path, "order_cost"), "a part that is always at hand is never ordered; add a lead_time")


def cap_problems(scenario: "Scenario") -> Iterator[Problem]:
    """Yield a `scenario`'s cap if its last value, which goes on for good, is too little for some successor."""
    if scenario.purchases is None:
        return
    last, places = scenario.purchases.at_most[-1], places_of(scenario)
    for name, vehicle in scenario.fleet.items():
        may_be_written_off = any(element.uses(RETIRE) for element in scenario.elements_of(vehicle).values())
        has_dates = name in scenario.rosters and scenario.rosters[name].has_retirements
        bought = vehicle.successor.type if vehicle.successor else name
        price = scenario.fleet[bought].price
        if places[name] and (vehicle.retire_at or has_dates or may_be_written_off) and price > last:
            cause = f"{last:,.12g} a year could never buy one {bought}, at {price:,.12g}"
            yield Problem(("purchases", "at_most"), f"{cause}, as what is unspent is lost; raise the last value")
            return
