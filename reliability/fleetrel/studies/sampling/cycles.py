"""How long a scenario takes to forget its start, as far as its lives and intervals tell."""

import math
from collections.abc import Iterable, Iterator

from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.keys.elements import RETIRE, Element
from fleetrel.scenario.keys.sections import VehicleType
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.natures import Nature, walk
from fleetrel.scenario.values.units import DAY, WEEK, YEAR, Quantity

BEYOND_PLANNING = 60 * YEAR
"""What comes round less often than this is a rare event, and no cycle."""


def longest_cycle(scenario: Scenario) -> float:
    """The longest mean life, interval or wait for parts, in calendar hours."""
    schedules = [*(w.open for w in scenario.all_workshops.values()), *(v.schedule for v in scenario.fleet.values())]
    steady = all(each.always for each in schedules) and not any(v.windows for v in scenario.fleet.values())
    return max([DAY if steady else WEEK, *(hours for hours, _ in _cycles(scenario) if hours < BEYOND_PLANNING)])


def fixed_cycle(scenario: Scenario) -> float:
    """The longest cycle with no chance in it, whose waves never die away. 0 if there is none."""
    return max((hours for hours, fixed in _cycles(scenario) if fixed and hours < BEYOND_PLANNING), default=0.0)


def cycle_of(scenario: Scenario, section: str, name: str) -> float:
    """How long a change to one element or service takes to work through. For anything else, the longest cycle."""
    if section not in ("elements", "services") or name not in getattr(scenario, section):
        return longest_cycle(scenario)
    tasks = [scenario.services[each] for each in scenario.done_by(name)] if section == "services" else []
    names = {each for task in tasks for each in (*task.replaces, *task.inspections, *task.rejuvenates)}
    names |= {name} if section == "elements" else set()
    names |= {hit for each in names for mode in scenario.elements[each].failure_modes.values() for hit in mode.damages}
    cycles = [YEAR]
    for kind, vehicle in scenario.fleet.items():
        if vehicle.wear_per_year or vehicle_life(scenario, vehicle) < math.inf or names & {*ageing_in(scenario, kind)}:
            return longest_cycle(scenario)  # it depends on the vehicle's age
        cycles += [hours for each in names for hours, _ in _element_cycles(scenario.elements[each], vehicle)]
        cycles += [calendar_hours(service.interval, vehicle) for service in tasks]
    return max(hours for hours in cycles if hours < BEYOND_PLANNING)


def calendar_hours(limit: Iterable[Quantity], vehicle: VehicleType) -> float:
    """In which a mean vehicle reaches a limit."""
    return min((each.value / pace for each in limit if (pace := vehicle.mean_pace(each.clock))), default=math.inf)


def vehicle_life(scenario: Scenario, vehicle: VehicleType) -> float:
    """Roughly how long a vehicle is kept until it is sold or written off, in calendar hours. Infinite if for good."""
    write_offs = (hours for each in scenario.elements_of(vehicle).values() for hours in _write_offs(each, vehicle))
    life = min([calendar_hours(vehicle.retire_at, vehicle), *write_offs])
    return life if life < BEYOND_PLANNING else math.inf


def _write_offs(element: Element, vehicle: VehicleType) -> Iterator[float]:
    """The mean age at which each rule that retires a vehicle would do so."""
    between = element.life.mean / vehicle.mean_pace(element.life.clock) / element.count
    for mode in (mode for mode in element.failure_modes.values() if mode.share):
        spared = 0.0
        for rule in mode.rules:
            if RETIRE in rule.do:
                yield spared + between / (mode.share * rule.do[RETIRE])
            repairs = math.inf if rule.max_repairs is None else rule.max_repairs * between
            holds_for = min(calendar_hours((*rule.max_age, *rule.max_vehicle_age), vehicle), repairs)
            spared = max(spared, holds_for if holds_for < math.inf else 0.0)


def _cycles(scenario: Scenario) -> Iterator[tuple[float, bool]]:
    """Everything that comes round again: its calendar hours, and whether they are always the same."""
    if scenario.seasons:
        yield YEAR, True
    if scenario.guarantee:
        yield scenario.guarantee.period, True
    for vehicle in scenario.fleet.values():
        retired = calendar_hours(vehicle.retire_at, vehicle)
        yield retired, True
        yield vehicle_life(scenario, vehicle), False
        cycles = [
            (YEAR if service.dates else calendar_hours(service.interval, vehicle), not service.at)
            for service in scenario.services_of(vehicle).values()
        ]
        cycles += [each for part in scenario.elements_of(vehicle).values() for each in _element_cycles(part, vehicle)]
        yield from (each for each in cycles if each[0] < retired)  # a vehicle that retires renews everything


def _element_cycles(element: Element, vehicle: VehicleType) -> Iterator[tuple[float, bool]]:
    planned, lives = calendar_hours(element.replace_at, vehicle), [(life, 1.0) for life in element.lives]
    if element.refurbished and element.uses("refurbished"):
        lives.append((element.life, max(element.refurbished.life_factors)))
    warning = element.warning if element.defect_at else None
    delay = warning.mean / vehicle.mean_pace(warning.clock) if warning else 0.0
    for life, factor in lives:
        hours = 0.0 if life.sensor.table.memoryless else factor * life.mean / vehicle.mean_pace(life.clock)
        yield min(hours + delay, planned), life.sensor.fixed
    yield planned, all(list(rule.do) == ["repair"] for rule in element.rules)
    for rule in element.rules:
        yield calendar_hours((*rule.max_age, *rule.max_vehicle_age), vehicle), False
    for _, nature, value in walk(element):
        if nature is Nature.DURATION and isinstance(value, Measure):
            yield value.mean, False


def never_renewed(scenario: Scenario) -> dict[str, object]:
    """What ages in vehicles that are kept for good, so that its cost never settles, each as it was written."""
    kept = (name for name, vehicle in scenario.fleet.items() if vehicle_life(scenario, vehicle) == math.inf)
    return {name: written for kind in kept for name, written in ageing_in(scenario, kind).items()}


def ageing_in(scenario: Scenario, kind: str) -> dict[str, object]:
    """What makes a type's upkeep rise with age: elements that are only ever repaired, and its own yearly wear."""
    vehicle = scenario.fleet[kind]
    recurring = (name for name, service in scenario.services_of(vehicle).items() if service.every or service.dates)
    renewed: set[str] = set()
    for task in (scenario.services[done] for name in recurring for done in scenario.done_by(name)):
        found = (name for name, each in task.inspections.items() if scenario.elements[name].warning or each.above)
        renewed.update(task.replaces, task.rejuvenates, found)
    elements = (k for k, each in scenario.elements_of(vehicle).items() if k not in renewed and _ages_for_good(each))
    wear: dict[str, object] = {kind: vehicle.wear_per_year} if vehicle.wear_per_year else {}
    return wear | {name: paths.lookup(scenario.document, f"elements.{name}") for name in elements}


def _ages_for_good(element: Element) -> bool:
    repair, modes = element.repair, element.failure_modes.values()
    if repair is None or element.replace_at or element.opportunity_at or element.at_visit:
        return False
    only_repaired = all([list(rule.do) for rule in mode.rules] == [["repair"]] for mode in modes)
    keeps_its_wear = repair.restoration == 0 or (repair.kijima == 1 and repair.restoration < 1)
    return only_repaired and keeps_its_wear and not element.life.sensor.table.memoryless
