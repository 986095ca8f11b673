"""How long a scenario takes to forget its start, as far as its lives and intervals tell."""

import math
from collections.abc import Iterable, Iterator

from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.units import DAY, WEEK, YEAR, Clock, Quantity

_BEYOND_PLANNING = 60 * YEAR  # what comes round less often than this is a rare event, and no cycle


def longest_cycle(scenario: Scenario) -> float:
    """The longest mean life, interval or wait for parts, in calendar hours."""
    weekly = not all(hours.always for hours in (scenario.workshop.open, *(v.schedule for v in scenario.fleet.values())))
    return max([WEEK if weekly else DAY, *(hours for hours, _ in _cycles(scenario) if hours < _BEYOND_PLANNING)])


def fixed_cycle(scenario: Scenario) -> float:
    """The longest cycle with no chance in it, whose waves never die away. 0 if there is none."""
    return max((hours for hours, fixed in _cycles(scenario) if fixed and hours < _BEYOND_PLANNING), default=0.0)


def _cycles(scenario: Scenario) -> Iterator[tuple[float, bool]]:
    """Everything that comes round again: its calendar hours, and whether they are always the same."""
    for vehicle in scenario.fleet.values():
        paces = {clock: vehicle.mean_pace(clock) for clock in Clock}
        for service in scenario.services_of(vehicle).values():
            yield _hours(service.every, paces), True
        for element in scenario.elements_of(vehicle).values():
            yield from _element_cycles(element, paces)


def _element_cycles(element: Element, paces: dict[Clock, float]) -> Iterator[tuple[float, bool]]:
    planned, lives = _hours(element.replace_at, paces), [(life, 1.0) for life in element.lives]
    if element.refurbished and any("refurbished" in rule.do for rule in element.rules):
        lives.append((element.life, element.refurbished.life_factors[0]))
    for life, factor in lives:
        if not _is_memoryless(life):
            yield min(factor * life.mean / paces[life.clock], planned), life.sensor.fixed
    yield planned, all(list(rule.do) == ["repair"] for rule in element.rules)
    for rule in element.rules:
        yield _hours(rule.max_age, paces), False
    for option in (element.new, element.refurbished):
        waits = (getattr(option, key, None) for key in ("time", "lead_time", "turnaround"))
        yield from ((wait.mean, False) for wait in waits if wait)


def _hours(limit: Iterable[Quantity], paces: dict[Clock, float]) -> float:
    return min((each.value / paces[each.clock] for each in limit if paces[each.clock]), default=math.inf)


def _is_memoryless(life: Measure) -> bool:
    """Whether it is exponential, however it was written."""
    return all(math.isclose(life.quantile(p), -life.mean * math.log1p(-p), rel_tol=1e-3) for p in (0.1, 0.5, 0.9))


def never_renewed(scenario: Scenario) -> dict[str, object]:
    """The elements that age and are only ever repaired, so that their cost never settles, each as it was written."""
    found = {}
    for vehicle in scenario.fleet.values():
        services = [
            scenario.services[done]
            for name, service in scenario.services_of(vehicle).items()
            for done in (scenario.done_by(name) if service.every else ())
        ]
        renewed = {name for service in services for name in (*service.replaces, *service.rejuvenates)}
        renewed |= {name for service in services for name in service.inspects if scenario.elements[name].warning}
        for name, element in scenario.elements_of(vehicle).items():
            if name not in renewed and _ages_for_good(element):
                found[name] = paths.lookup(scenario.document, f"elements.{name}")
    return found


def _ages_for_good(element: Element) -> bool:
    repair, modes = element.repair, element.failure_modes.values()
    if repair is None or element.replace_at or element.opportunity_at or element.at_visit:
        return False
    only_repaired = all([list(rule.do) for rule in mode.rules] == [["repair"]] for mode in modes)
    keeps_its_wear = repair.restoration == 0 or (repair.kijima == 1 and repair.restoration < 1)
    return only_repaired and keeps_its_wear and not _is_memoryless(element.life)
