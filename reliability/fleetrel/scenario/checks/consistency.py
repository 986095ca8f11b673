"""Mistakes that lie between a scenario's sections."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from fleetrel.io.currencies import currency_named, may_be_same
from fleetrel.io.numbers import spelling_of
from fleetrel.scenario import paths
from fleetrel.scenario.checks.depot import depot_problems
from fleetrel.scenario.checks.lifetime import lifetime_problems
from fleetrel.scenario.checks.references import unknown_names
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.sections import Condition, Description, Season, Service, VehicleType, Workshop
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.natures import ON_A_CLOCK, Nature, walk
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.settings import key_at
from fleetrel.scenario.values.units import Clock

_NAMED: dict[str, type[Section]] = {
    "fleet": VehicleType,
    "elements": Element,
    "services": Service,
    "conditions": Condition,
    "seasons": Season,
    "workshops": Workshop,
}


def salvage(document: Mapping[str, Any]) -> Description:
    """The entries of a faulty document that are right in themselves, so that they can be checked too."""
    sound: dict[str, Any] = {key: {} for key in _NAMED}
    for key, section in _NAMED.items():
        for name, entry in _entries(document, key).items():
            with suppress(ValidationError):
                sound[key][str(name)] = section.model_validate(entry)
    return Description.model_construct(**sound)


def inconsistencies(
    scenario: Description, document: Mapping[str, Any], history: Description | None = None
) -> Iterator[Problem]:
    used = history and any(vehicle.starting_age or vehicle.roster for vehicle in history.fleet.values())
    past = history.elements if history and used else {}
    names = {key: dict.fromkeys(map(str, _entries(document, key))) for key in _NAMED}
    yield from unknown_names(scenario, names)
    yield from depot_problems(scenario, history)
    yield from lifetime_problems(scenario)
    for name, vehicle in scenario.fleet.items():
        users = _clocks_used(scenario, name, vehicle)
        yield from (Problem(("fleet", name), text) for text in missing_clocks(scenario, vehicle, users))
    for name in scenario.services:
        if any(name in scenario.services[done].includes for done in scenario.done_by(name)):
            yield Problem(("services", name, "includes"), "this leads back to the service itself")
    for name in scenario.elements:
        if _empty_pool_is_needed(scenario, name, past.get(name)):
            reason = "a planned or deferred job could never get a part from an empty pool"
            yield Problem(("elements", name, "refurbished", "stock"), f"{reason}; give it a stock of 1 or more")


def mixed_currencies(document: Mapping[str, Any]) -> Iterator[Problem]:
    """Amounts are only added up, so all that name a currency must name the same one."""
    label = str(document.get("currency"))[:200].casefold()
    named = [currency for word in label.split() if (currency := currency_named(word.strip("().")))][:1]
    for path, value in paths.leaves(document):
        spelling = spelling_of(value) if isinstance(value, str) else None
        if not (spelling and spelling.currency) or spelling.currency in named:
            continue
        if key_at(".".join(map(str, path))).nature is not Nature.PRICE:
            continue
        if other := next((other for other in named if not may_be_same(other, spelling.currency)), None):
            yield Problem(path, f"this is in {spelling.currency}, and the scenario is in {other}; convert it")
        else:
            named.append(spelling.currency)


def _entries(document: Mapping[str, Any], key: str) -> Mapping[Any, Any]:
    entries = document.get(key)
    return entries if isinstance(entries, Mapping) else {}


def _clocks_used(scenario: Description, name: str, vehicle: VehicleType) -> dict[Clock, str]:
    """Each with the first key that uses it."""
    used: dict[Clock, str] = {}
    parts: dict[str, Mapping[str, Section]] = {
        "fleet": {name: vehicle},
        "elements": scenario.elements_of(vehicle),
        "services": scenario.services_of(vehicle),
    }
    for section, entries in parts.items():
        for entry, keys in entries.items():
            for clock, key in _clocks_in(keys):
                used.setdefault(clock, f"{section}.{entry}.{key}")
    return used


@remembered
def _clocks_in(section: Section) -> list[tuple[Clock, str]]:
    first: dict[Clock, str] = {}
    for path, nature, value in walk(section):
        if nature in ON_A_CLOCK and not isinstance(value, float):  # which would be a share of an interval
            for each in value if isinstance(value, tuple) else [value]:
                first.setdefault(each.clock, path)
    return list(first.items())


def missing_clocks(scenario: Description, vehicle: VehicleType, users: Mapping[Clock, str]) -> Iterator[str]:
    """What a type lacks for the clocks in use, each of which is given with a key that uses it."""
    leader = scenario.fleet.get(vehicle.duties_of) if vehicle.duties_of else vehicle
    if leader is None:
        return
    distance = leader.distance_per_day or leader.distance_per_year
    where = f" to {vehicle.duties_of}" if vehicle.duties_of else ""
    if Clock.ODOMETER in users and not distance:
        yield f"{users[Clock.ODOMETER]} uses a distance, so add distance_per_day or distance_per_year{where}"
    if Clock.HOUR_METER in users and distance and not (leader.runs or leader.windows):
        yield (
            f"{users[Clock.HOUR_METER]} uses running hours, so add runs{where}, such as "
            '{days: mon-fri, hours: "08:00-18:00"}, or runs: always if it really runs 24 h a day'
        )


def _empty_pool_is_needed(scenario: Description, name: str, past: Element | None) -> bool:
    element = scenario.elements[name]
    pool = element.refurbished
    if pool is None or pool.turnaround is None or pool.stock:
        return False
    if element.replace_with == "refurbished" and scenario.planners_of(name):
        return True
    carried_over = past and past is not element and (past.hides or any(map(past.defers, past.failure_modes.values())))
    modes = element.failure_modes.values()
    deferred = [mode for mode in modes if carried_over or element.defers(mode) or mode.effect == "hidden"]
    return any("refurbished" in rule.do and not rule.if_in_stock for mode in deferred for rule in mode.rules)
