"""Mistakes that lie between a scenario's sections, each of which is right in itself."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from fleetrel.errors import InputError
from fleetrel.io.currencies import currency_named, may_be_same
from fleetrel.io.numbers import spelling_of
from fleetrel.scenario import paths
from fleetrel.scenario.checks.references import damages_of, jobs_of, measured_by, unknown_names
from fleetrel.scenario.checks.structure import structure_problems
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.rules import RETIRE, Rule
from fleetrel.scenario.keys.sections import Condition, Description, Season, units_named_in
from fleetrel.scenario.keys.services import Service
from fleetrel.scenario.keys.systems import System
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.keys.workshops import Store, Workshop
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.settings import key_at
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.natures import ON_A_CLOCK, Nature, walk
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import UNITS, Clock, Cycles, own_units

if TYPE_CHECKING:
    from fleetrel.scenario.scenario import Scenario

_NAMED: dict[str, type[Section]] = {
    "fleet": VehicleType,
    "elements": Element,
    "services": Service,
    "conditions": Condition,
    "seasons": Season,
    "workshops": Workshop,
    "systems": System,
    "stores": Store,
}
_EXPONENTIAL_SPREAD = math.log(0.1) / math.log(0.9)  # its B90 over its B10
_PRICE_IT = "add new: {price: …, time: …}, with a price of 0 if it really is free"


def sound_entries(document: Mapping[str, Any]) -> Description:
    """The entries of a faulty document that are right in themselves, so that they can be checked too."""
    sound: dict[str, Any] = {key: {} for key in _NAMED}
    units = units_named_in(document)
    for key, section in _NAMED.items():
        for name, entry in paths.mapping(document.get(key)).items():
            with suppress(ValidationError), own_units(units):
                sound[key][str(name)] = section.model_validate(entry)
    return Description.model_construct(**sound, start=document.get("start"))


def inconsistencies(
    scenario: Description, document: Mapping[str, Any], history: Description | None = None
) -> Iterator[Problem]:
    """Yield the mistakes between sections that can be found before types have their duties.

    Args:
        scenario: The entries to check.
        document: The scenario as written, which may name entries that couldn't be read.
        history: The scenario that this one varies, if any.
    """
    used = history and any(vehicle.starting_age or vehicle.roster for vehicle in history.fleet.values())
    past = history.elements if history and used else {}
    names = {key: dict.fromkeys(map(str, paths.mapping(document.get(key)))) for key in _NAMED}
    yield from unknown_names(scenario, names | {"members": names["elements"] | names["systems"]})
    yield from structure_problems(scenario)
    yield from _depot_problems(scenario, history)
    yield from _lifetime_problems(scenario)
    for name, vehicle in scenario.fleet.items():
        users = _clocks_used(scenario, name, vehicle)
        yield from (Problem(("fleet", name), text) for text in missing_clocks(scenario, vehicle, users))
    for name in scenario.services:
        if any(name in scenario.services[done].includes for done in scenario.done_by(name)):
            yield Problem(("services", name, "includes"), "this leads back to the service itself")
    for name in scenario.elements:
        yield from (problem.under("elements", name) for problem in _effect_mistakes(scenario, name))
        if _empty_pool_is_needed(scenario, name, past.get(name)):
            where = " at each workshop's store, or at one that supplies it" * bool(scenario.stores)
            reason = "a planned or deferred job could never get a part from an empty pool"
            yield Problem(("elements", name, "refurbished", "stock"), f"{reason}; give it a stock of 1 or more{where}")


def mixed_currencies(document: Mapping[str, Any]) -> Iterator[Problem]:
    """Amounts are only added up, so all that name a currency must name the same one."""
    label = str(document.get("currency"))[:200].casefold()
    named = [currency for word in label.split() if (currency := currency_named(word.strip("().")))][:1]
    for path, value in paths.leaves(document):
        spelling = spelling_of(value) if isinstance(value, str) else None
        if not (spelling and spelling.currency) or spelling.currency in named:
            continue
        if key_at(paths.dotted(path)).nature is not Nature.PRICE:
            continue
        if other := next((other for other in named if not may_be_same(other, spelling.currency)), None):
            yield Problem(path, f"this is in {spelling.currency}, and the scenario is in {other}; convert it")
        else:
            named.append(spelling.currency)


def _clocks_used(scenario: Description, name: str, vehicle: VehicleType) -> dict[Clock | Cycles, str]:
    """Each with the first key that uses it."""
    used: dict[Clock | Cycles, str] = {}
    parts: dict[str, Mapping[str, Section]] = {
        "fleet": {name: vehicle},
        "elements": scenario.elements_of(vehicle),
        "services": scenario.services_of(vehicle),
    }
    for section, entries in parts.items():
        for entry, keys in entries.items():
            for clock, key in _clocks_in(keys):
                used.setdefault(clock, f"{section}.{entry}.{key}")
    rates = vehicle.running_costs | {f"usage.{unit}": rate for unit, rate in vehicle.usage.items()}
    return {rate.clock: f"fleet.{name}.{key}" for key, rate in rates.items()} | used


@remembered
def _clocks_in(section: Section) -> list[tuple[Clock | Cycles, str]]:
    first: dict[Clock | Cycles, str] = {}
    for path, nature, value in walk(section):
        if nature in ON_A_CLOCK and not isinstance(value, float):  # which would be a share of an interval
            for span in value if isinstance(value, tuple) else [value]:
                first.setdefault(span.clock, path)
    return list(first.items())


def missing_clocks(scenario: Description, vehicle: VehicleType, users: Mapping[Clock | Cycles, str]) -> Iterator[str]:
    """What a type lacks for the clocks in use, each of which is given with a key that uses it."""
    for clock, key in users.items():
        if isinstance(clock, Cycles) and clock not in vehicle.cycles:
            yield f"{key} counts each {clock.value}, so give this type its rate under usage"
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
    if pool is None or pool.turnaround is None:
        return False
    levels = scenario.stock_by_store(pool)
    workshops = [pool.workshop or scenario.home_of(vehicle) for vehicle in scenario.owners_of(name)]
    stores = {scenario.store_of(workshop) for workshop in workshops} or {scenario.top_store}
    if all(any(map(levels.get, (store, *scenario.suppliers_of(store)))) for store in stores):
        return False
    if element.replace_with == "refurbished" and scenario.planners_of(name):
        return True
    carried_over = past and past is not element and (past.hides or any(map(past.defers, past.failure_modes.values())))
    modes = element.failure_modes.values()
    deferred = [mode for mode in modes if carried_over or scenario.defers(name, mode) or mode.effect == "hidden"]
    return any("refurbished" in rule.do and not rule.if_in_stock for mode in deferred for rule in mode.rules)


def _effect_mistakes(scenario: Description, name: str) -> Iterator[Problem]:
    element = scenario.elements[name]
    modes, idle = element.failure_modes, "this counts from a deferred failure; add effect: deferred, or remove it"
    deferred = {key for key, mode in modes.items() if scenario.defers(name, mode)}
    if element.ground_after and not deferred:
        yield Problem(("ground_after",), idle)
    for key, mode in modes.items():
        if key and element.modes[key].ground_after and key not in deferred:
            yield Problem(("modes", key, "ground_after"), idle)
        if mode.uses(RETIRE) and (key in deferred or mode.effect == "hidden"):
            path = ("modes", key) if key else ("on_failure",)
            yield Problem(path, "retire is for a failure that stops the vehicle; give it a mode that does")


def _depot_problems(scenario: Description, history: Description | None) -> Iterator[Problem]:
    for name, vehicle in scenario.fleet.items():
        leader = scenario.fleet.get(vehicle.duties_of or "")
        if leader and leader.duties_of:
            remedy = "name another type" if leader is vehicle else "name the type that gives the duties"
            yield Problem(("fleet", name, "duties_of"), f"{vehicle.duties_of} has no duties of its own; {remedy}")
        written = history.fleet.get(name) if history else None
        if written and written.windows and not (vehicle.windows or vehicle.runs or vehicle.duties_of):
            remedy = f"set runs too, or change one window, as in fleet.{name}.required.0.vehicles"
            yield Problem(("fleet", name, "required"), f"this drops the hours, so it would run all day; {remedy}")
    for name, workshop in scenario.workshops.items():
        if workshop.overflow and workshop.overflow.to == name:
            yield Problem(("workshops", name, "overflow", "to"), "this is the workshop itself; name another")
    if scenario.workshop.overflow:
        yield Problem(("workshop", "overflow"), "this needs another workshop; list both by name under workshops")
    yield from _overlapping_seasons(scenario)


def _overlapping_seasons(scenario: Description) -> Iterator[Problem]:
    earlier: dict[str, list[str]] = {}
    for name, season in scenario.seasons.items():
        for element in season.wear:
            others = earlier.setdefault(element, [])
            if first := next((other for other in others if scenario.seasons[other].months & season.months), None):
                message = f"{first} sets this too, in some of the same months; keep one factor for each month"
                yield Problem(("seasons", name, "wear", element), message)
            else:
                others.append(name)


def working_time_problems(scenario: Description) -> Iterator[Problem]:
    """A law that mixes hours and days may be sound with days of 24 h, and not with working days."""
    for path, job in jobs_of(scenario):
        try:
            scenario.time_of(job)
        except InputError as error:
            where = (*path, "labour" if job.labour else "time")
            day = scenario.working_hours(job).hours_in(UNITS["days"])
            yield Problem(where, f"a working day is {day:.4g} h here, and then: {error}")


def _lifetime_problems(scenario: Description) -> Iterator[Problem]:
    for name, vehicle in scenario.fleet.items():
        retiring = [key for key, element in scenario.elements_of(vehicle).items() if element.uses(RETIRE)]
        if retiring and not vehicle.priced:
            yield Problem(("fleet", name), f"a failure of {retiring[0]} may retire it, so add the price of a new one")
    for name, element in scenario.elements.items():
        for path in (path for path, damages in damages_of(name, element) if name in damages):
            yield Problem((*path, name), "this is the element itself; name another")
        for key in (key for key in measured_by(scenario, name) if not all(map(_wears_out, element.lives))):
            cause = f"{name} doesn't wear out by its law, so no reading could foretell its failure"
            remedy = "give it a warning and a chance here, or a law such as weibull with a shape above 1"
            yield Problem(("services", key, "inspects", name, "above"), f"{cause}; {remedy}")


def _wears_out(life: Measure) -> bool:
    """Whether it is less spread than the exponential law, whose parts fail at any age alike."""
    return life.quantile(0.9) < 0.99 * _EXPONENTIAL_SPREAD * life.quantile(0.1)


def unpriced_options(scenario: "Scenario") -> Iterator[Problem]:
    """A free and instant new part would win every study."""
    for name, element in scenario.elements.items():
        if "new" in element.options:
            continue
        unpriced = [mode for mode in element.failure_modes.values() if "new" not in mode.options]
        pool = element.refurbished
        if any("new" in rule.do for mode in unpriced for rule in _reached(scenario, name, mode.rules)):
            choose = f"choose {' or '.join(element.options)}, or " if element.options else ""
            cause = "a failure would get a new part, which has no price or time"
            if any(rule.conditions == ["max_age"] for rule in element.rules):
                cause = f"past its max_age, {cause} (a study looks past the horizon)"
            yield Problem(("elements", name, "on_failure"), f"{cause}; {choose}{_PRICE_IT}")
        elif pool and (pool.scrap or pool.max_rebuilds):
            cause = "a scrapped part's successor is a new one, which has no price"
            yield Problem(("elements", name, "new"), f"{cause}; {_PRICE_IT}")
        elif element.replace_with == "new" and (planners := scenario.planners_of(name)):
            cause = f"{planners[0]} would fit a new part, which has no price or time"
            yield Problem(("elements", name, "new"), f"{cause}; {_PRICE_IT}")


def _reached(scenario: "Scenario", name: str, rules: tuple[Rule, ...]) -> Iterator[Rule]:
    """An element's rules, up to one that holds at every age that the run can reach."""
    run = scenario.warm_up.value + scenario.horizon.value
    owners = {kind: vehicle for kind, vehicle in scenario.fleet.items() if vehicle.has(name)}
    for rule in rules:
        yield rule
        if rule.conditions == ["max_age"] and all(
            limit.value > vehicle.pace(limit.clock) * (run + scenario.hours_lived(kind, 1.0))
            for kind, vehicle in owners.items()
            for limit in rule.max_age
        ):
            return
