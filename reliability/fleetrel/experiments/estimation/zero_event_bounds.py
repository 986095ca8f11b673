"""What could happen in a scenario, and how large one such event would be, should a run never see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from fleetrel.model import plan
from fleetrel.model.clock import WEEK
from fleetrel.model.setup import Model
from fleetrel.scenario import Scenario
from fleetrel.scenario.checks import workload
from fleetrel.scenario.describe import measures


@dataclass(frozen=True)
class Possible:
    """For one element or service. Counts are 1 or 0."""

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


def possible_events(scenario: Scenario, model: Model) -> dict[int, Possible]:
    """By account. In a scenario with no chance in it, what didn't happen can't."""
    found = dict.fromkeys(model.subjects, Possible())
    for kind in model.plan.kinds if has_chance(scenario) else ():
        past = workload.hours_lived(scenario.fleet[kind.name], scenario.rosters.get(kind.name), 1.0)
        time = model.plan.end + past
        reach = _Reach(time, (time / WEEK + 1) * kind.runs.weekly if not kind.runs.always else time)
        for element in kind.elements:
            found[element.account] |= _for_element(model.plan, kind, element, reach)
        for service in kind.services:
            if reach.meets(service.every, min(c.interval_factor for c in kind.conditions) * (1 - service.early)):
                hours = service.time.mean
                found[service.account] |= Possible(0, 0, 0, 1, hours, _cost(model.plan, service.price, hours))
    return found


def event_sizes(scenario: Scenario, model: Model) -> dict[str, float]:
    """By total, how far one event that was never seen would move it."""
    largest = Possible.largest(possible_events(scenario, model).values())
    hours, plan = largest.downtime_hours, model.plan
    visit = max(largest.failures, largest.planned_replacements, largest.services)
    queues = 0 < plan.bays < sum(kind.size for kind in plan.kinds) or not plan.open.always
    return vars(largest) | {
        "visits": visit,
        "unstopped": largest.failures,
        "up_hours": hours,
        "shortfall_hours": hours,
        "covered_hours": hours * max(kind.required for kind in plan.kinds),
        "worked_hours": hours,
        "bay_wait": hours * queues,
        "met": visit,
        "present_cost": largest.cost,
    }


@dataclass(frozen=True)
class _Reach:
    """The furthest that a vehicle's clocks can get."""

    time: float
    use: float

    def meets(self, limit: plan.Limit, factor: float = 1.0) -> bool:
        return factor * min(limit.distance, limit.hours) < self.use or factor * limit.time < self.time

    def outlasts(self, life: plan.Law, factor: float) -> bool:
        return factor * life.scale * life.starts[0] < (self.use if life.on_use else self.time)


def _for_element(run: plan.Plan, kind: plan.Kind, element: plan.Element, reach: _Reach) -> Possible:
    options = [option for option in element.options if option.given]
    fails = any(reach.outlasts(o.life, min(c.life_factor for c in kind.conditions)) for o in options)
    towed = fails and any(mode.effect == plan.ROAD_CALL for mode in element.modes)
    tasks = [service.tasks[task][element.index] for service in kind.services for task in (plan.REPLACES, plan.INSPECTS)]
    planned = (
        element.asks_at_visit or any(tasks) or reach.meets(element.replace_at) or reach.meets(element.opportunity_at)
    )
    if not (fails or planned):
        return Possible()
    supplies = [run.supplies[option.shelf] for option in options if option.shelf >= 0]
    wait = max([towed * kind.recovery.mean, *(max(s.lead_time.mean, s.turnaround.mean) for s in supplies)])
    hours = max(option.time.mean for option in options) + fails * (wait + (WEEK - run.open.weekly) / 7)
    price = max(o.price for o in options) + fails * max(m.cost for m in element.modes) + towed * kind.recovery_cost
    return Possible(fails, towed, planned, 0, min(hours, run.end - run.warm_up), _cost(run, price, hours))


def _cost(run: plan.Plan, price: float, hours: float) -> float:
    return price + hours * (run.labour_rate + run.downtime_rate + run.shortfall_rate)


def has_chance(scenario: Scenario) -> bool:
    """Whether replications can differ."""
    if scenario.history is not scenario and has_chance(scenario.history):
        return True
    shares = [each.share for each in scenario.conditions.values()]
    shares += [chance for service in scenario.services.values() for chance in service.inspects.values()]
    for element in scenario.elements.values():
        shares += [mode.share for mode in element.modes.values()]
        shares += [share for rule in element.rules for share in rule.do.values()]
        shares += [element.refurbished.scrap] if element.refurbished else []
    return any(0 < share < 1 for share in shares) or any(not m.sensor.fixed for _, m in measures(scenario))
