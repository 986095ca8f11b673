"""What could happen in a scenario, and how large one such event would be, should a run never see it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from fleetrel.scenario import Scenario
from fleetrel.scenario.checks import workload
from fleetrel.scenario.keys.elements import OPTIONS, Element, FailureMode
from fleetrel.scenario.keys.sections import VehicleType
from fleetrel.scenario.values import natures
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.units import WEEK, Clock, Quantity

Subject = tuple[str, str]
"""A section, "elements" or "services", and a name in it."""


@dataclass(frozen=True)
class Possible:
    """The size of one event. Counts are 1 or 0."""

    failures: float = 0.0
    road_calls: float = 0.0
    planned_replacements: float = 0.0
    services: float = 0.0
    downtime_hours: float = 0.0
    cost: float = 0.0

    def __or__(self, other: "Possible") -> "Possible":
        return Possible(*map(max, vars(self).values(), vars(other).values()))

    @classmethod
    def largest(cls, events: Iterable["Possible"]) -> "Possible":
        return reduce(or_, events, cls())


def possible_events(scenario: Scenario) -> dict[Subject, Possible]:
    """The largest event of each element and service."""
    found = {(section, name): Possible() for section in ("elements", "services") for name in getattr(scenario, section)}
    for subject, _, size in _events(scenario):
        found[subject] |= size
    return found


def possible_failures(scenario: Scenario) -> dict[tuple[str, str], Possible]:
    """The size of each failure that could happen, by element and mode."""
    found: dict[tuple[str, str], Possible] = {}
    for (_, name), mode, size in _events(scenario):
        if mode is not None:
            found[name, mode] = found.get((name, mode), size) | size
    return found


def effect_on_totals(scenario: Scenario, event: Possible) -> dict[str, float]:
    """By total, how far one event moves it."""
    hours, shop, sizes = event.downtime_hours, scenario.workshop, scenario.sizes
    visit = max(event.failures, event.planned_replacements, event.services)
    queues = 0 < (shop.bays or 0) < sum(sizes.values()) or not shop.open.always
    return vars(event) | {
        "visits": visit,
        "unstopped": event.failures,
        "up_hours": hours,
        "shortfall_hours": hours,
        "covered_hours": hours,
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


def _events(scenario: Scenario) -> Iterator[tuple[Subject, str | None, Possible]]:
    """Each event's subject, its mode if it is a failure, and its size. With no chance, what didn't happen can't."""
    conditions = scenario.conditions.values()
    interval_factor = min((each.interval_factor for each in conditions), default=1.0)
    life_factor = min((each.life_factor for each in conditions), default=1.0)
    for type_name, vehicle in scenario.fleet.items() if has_chance(scenario) else ():
        reach, services = _Reach.of(scenario, type_name), scenario.services_of(vehicle)
        tasks = [scenario.services[done] for name in services for done in scenario.done_by(name)]
        tended = {name for service in tasks for name in (*service.replaces, *service.inspects)}
        for name, element in scenario.elements_of(vehicle).items():
            shortest = life_factor * min([*(element.refurbished.life_factors if element.refurbished else ()), 1.0])
            if any(reach.outlasts(life, shortest) for life in element.lives):
                for mode_name, mode in element.failure_modes.items():
                    if mode.share:
                        yield ("elements", name), mode_name, _job_size(scenario, vehicle, element, mode)
            if element.at_visit or name in tended or reach.meets((*element.replace_at, *element.opportunity_at)):
                yield ("elements", name), None, _job_size(scenario, vehicle, element, None)
        for name, service in services.items():
            if reach.meets(service.every, interval_factor * (1 - service.early)):
                hours = service.time.mean
                cost = _cost(scenario, service.price, hours)
                yield ("services", name), None, Possible(services=1, downtime_hours=hours, cost=cost)


def _job_size(scenario: Scenario, vehicle: VehicleType, element: Element, mode: FailureMode | None) -> Possible:
    """One failure in this mode, or with None one planned replacement, by the dearest and slowest option."""
    options = [option for name in OPTIONS if (option := getattr(element, name))]
    price, hours = max(option.price for option in options), max(option.time.mean for option in options)
    if mode is None:
        return Possible(planned_replacements=1, downtime_hours=hours, cost=_cost(scenario, price, hours))
    towed = mode.effect == "road_call"
    supplies = [getattr(option, key, None) for option in options for key in ("lead_time", "turnaround")]
    hours += max([towed * vehicle.road_call.time.mean, *(wait.mean for wait in supplies if wait)])
    hours += (WEEK - scenario.workshop.open.weekly_hours) / 7
    cost = _cost(scenario, price + mode.cost + towed * vehicle.road_call.cost, hours)
    return Possible(failures=1, road_calls=towed, downtime_hours=min(hours, scenario.horizon.value), cost=cost)


def _cost(scenario: Scenario, price: float, hours: float) -> float:
    rates = scenario.costs
    return price + hours * (rates.labour_per_hour + rates.downtime_per_hour + rates.shortfall_per_hour)


def has_chance(scenario: Scenario) -> bool:
    """Whether replications can differ."""
    return natures.has_chance(scenario) or (scenario.history is not scenario and has_chance(scenario.history))
