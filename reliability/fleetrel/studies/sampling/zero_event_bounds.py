"""What could happen in a scenario, should a run never see it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from fleetrel.scenario import Scenario
from fleetrel.scenario.checks import workload
from fleetrel.scenario.keys.elements import RETIRE, Element, FailureMode
from fleetrel.scenario.values import natures
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.units import WEEK, Clock, Quantity
from fleetrel.studies.sampling.event_sizes import Possible, Sizer

__all__ = ["WRITE_OFF", "Possible", "Subject", "effect_on_totals", "has_chance", "possible_events", "possible_failures"]

Subject = tuple[str, str]
"""A section, "elements" or "services", and a name in it."""
WRITE_OFF = " write-off"
"""Stands among an element's modes for any of its failures that retires the vehicle."""


def possible_events(scenario: Scenario) -> dict[Subject, Possible]:
    """The largest event of each element and service."""
    found = {(section, name): Possible() for section in ("elements", "services") for name in getattr(scenario, section)}
    for subject, _, size in _events(scenario):
        found[subject] |= size
    return found


def possible_failures(scenario: Scenario, elements: Collection[str]) -> dict[tuple[str, str], Possible]:
    """The size of each failure that some elements could have, by element and mode."""
    found: dict[tuple[str, str], Possible] = {}
    for (_, name), mode, size in _events(scenario, elements):
        if mode is not None:
            found[name, mode] = found.get((name, mode), size) | size
    return found


def effect_on_totals(scenario: Scenario, event: Possible) -> dict[str, float]:
    """By total, how far one event moves it."""
    hours, vehicles = event.downtime_hours, sum(scenario.sizes.values())
    visit = max(event.failures, event.planned_replacements, event.services)
    shops = scenario.all_workshops.values()
    queues = any(0 < (shop.bays or 0) < vehicles or shop.counted or not shop.open.always for shop in shops)
    return vars(event) | {
        "visits": visit,
        "unstopped": event.failures,
        "up_hours": hours,
        "shortfall_hours": hours,
        "covered_hours": hours,
        "met_days": float(hours > 0),
        "worked_hours": hours,
        "bay_wait": hours * queues,
        "met": visit,
        **dict.fromkeys(("present_cost", "net_cost", "net_present_cost"), event.cost),
    }


@dataclass(frozen=True)
class _Reach:
    """The furthest that each of a vehicle's clocks can get."""

    clocks: dict[Clock, float]

    @classmethod
    def of(cls, scenario: Scenario, name: str) -> "_Reach":
        vehicle = scenario.fleet[name]
        past = workload.hours_lived(vehicle, scenario.rosters.get(name), 1.0)
        time = scenario.warm_up.value + scenario.horizon.value + past
        use = time if vehicle.schedule.always else (time / WEEK + 1) * vehicle.schedule.weekly_hours
        return cls({Clock.CALENDAR: time, Clock.HOUR_METER: use, Clock.ODOMETER: use * vehicle.speed})

    def meets(self, limit: Iterable[Quantity], factor: float = 1.0) -> bool:
        return any(factor * each.value < self.clocks[each.clock] for each in limit)

    def outlasts(self, life: Measure, factor: float) -> bool:
        return bool(factor * life.scale * life.sensor.table.starts[0] < self.clocks[life.clock])

    def can_retire(self, mode: FailureMode) -> bool:
        """Not where an earlier rule holds at every age that can be reached."""
        for rule in mode.rules:
            if RETIRE in rule.do:
                return True
            by_age = rule.max_repairs is None and not rule.if_in_stock
            if by_age and not self.meets((*rule.max_age, *rule.max_vehicle_age)):
                break
        return False


def _events(scenario: Scenario, only: Collection[str] | None = None) -> Iterator[tuple[Subject, str | None, Possible]]:
    """Each event's subject, its mode if it is a failure, and its size. With no chance, what didn't happen can't.

    `only` names the elements that are wanted, and leaves out services.
    """
    interval_factor = min((each.interval_factor for each in scenario.conditions.values()), default=1.0)
    for type_name, vehicle in scenario.fleet.items() if has_chance(scenario) else ():
        reach, sizer = _Reach.of(scenario, type_name), Sizer(scenario, vehicle)
        services, elements = scenario.services_of(vehicle), scenario.elements_of(vehicle)
        tasks = [scenario.services[done] for name in services for done in scenario.done_by(name)]
        tended = {name for service in tasks for name in (*service.replaces, *service.inspections)}
        failing = {name for name, element in elements.items() if _can_fail(scenario, name, element, reach)}
        failing |= {hit for name in failing for mode in elements[name].failure_modes.values() for hit in mode.damages}
        for name, element in ((name, each) for name, each in elements.items() if only is None or name in only):
            for mode_name, mode in element.failure_modes.items():
                if name in failing and mode.share:
                    yield ("elements", name), mode_name, sizer.failure(name, mode)
                    if reach.can_retire(mode):
                        yield ("elements", name), WRITE_OFF, sizer.write_off()
            if element.at_visit or name in tended or reach.meets((*element.replace_at, *element.opportunity_at)):
                yield ("elements", name), None, sizer.replacement(element)
        for name, service in services.items() if only is None else ():
            if service.dates or reach.meets(service.interval, interval_factor * (1 - service.early)):
                yield ("services", name), None, sizer.service(service)


def _can_fail(scenario: Scenario, name: str, element: Element, reach: _Reach) -> bool:
    shortest = min((each.life_factor for each in scenario.conditions.values()), default=1.0)
    shortest *= min([*(element.refurbished.life_factors if element.refurbished else ()), 1.0])
    shortest /= max(*scenario.monthly_wear(name), 1.0)
    wears_faster = any(vehicle.wear_per_year for vehicle in scenario.owners_of(name))
    return wears_faster or any(reach.outlasts(life, shortest) for life in element.lives)


def has_chance(scenario: Scenario) -> bool:
    """Whether replications can differ."""
    return natures.has_chance(scenario) or (scenario.history is not scenario and has_chance(scenario.history))
