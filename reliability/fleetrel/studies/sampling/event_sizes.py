"""How large one event could be. Its prices and waits are read by the keys' natures, so a new key counts by itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.elements import Element, FailureMode
from fleetrel.scenario.keys.options import Job
from fleetrel.scenario.keys.sections import Service, VehicleType
from fleetrel.scenario.values.natures import Nature, walk
from fleetrel.scenario.values.prices import Price
from fleetrel.scenario.values.units import WEEK
from fleetrel.studies.sampling.cycles import calendar_hours

_DEAR = np.array([0.975])  # the quantile at which a price's law is taken
_PROBES = (np.arange(256) + 0.5) / 256


@dataclass(frozen=True)
class Possible:
    """The size of one event. Counts are 1 or 0."""

    failures: float = 0.0
    road_calls: float = 0.0
    planned_replacements: float = 0.0
    services: float = 0.0
    retirements: float = 0.0
    downtime_hours: float = 0.0
    failed_hours: float = 0.0
    cost: float = 0.0

    def __or__(self, other: "Possible") -> "Possible":
        return Possible(*map(max, vars(self).values(), vars(other).values()))

    @classmethod
    def largest(cls, events: Iterable["Possible"]) -> "Possible":
        return reduce(or_, events, cls())


class Sizer:
    """Sizes the events of one vehicle type, each by its dearest and slowest option."""

    def __init__(self, scenario: Scenario, vehicle: VehicleType) -> None:
        self._scenario, self._vehicle = scenario, vehicle
        shops, costs, promise = scenario.all_workshops, scenario.costs, scenario.guarantee
        self._wage = max(each.rate for shop in shops.values() for each in shop.staffing)
        self._closed = (WEEK - shops[scenario.home_of(vehicle)].open.weekly_hours) / 7
        penalty = 100 * promise.penalty_per_point / (promise.period * sum(scenario.sizes.values())) if promise else 0.0
        self._hour_down = costs.downtime_per_hour + costs.shortfall_per_hour + penalty

    def service(self, service: Job) -> Possible:
        return replace(self._job(service), services=1)

    def replacement(self, element: Element) -> Possible:
        return replace(Possible.largest(map(self._job, element.options.values())), planned_replacements=1)

    def write_off(self) -> Possible:
        return replace(self._longer(Possible(), self._vehicle.delivery.mean, self._vehicle.price), retirements=1)

    def failure(self, name: str, mode: FailureMode) -> Possible:
        """With the damage that it does, at its chance: an unseen damage has an allowance of its own."""
        size, elements = self._failure_alone(name, mode), self._scenario.elements_of(self._vehicle)
        for hit, chance in mode.damages.items():
            modes = elements[hit].failure_modes.values() if hit in elements else ()
            damage = Possible.largest(self._failure_alone(hit, each) for each in modes)
            size = replace(size, cost=size.cost + chance * damage.cost)
        return size

    def _failure_alone(self, name: str, mode: FailureMode) -> Possible:
        element, towed, options = self._scenario.elements[name], mode.effect == "road_call", mode.options.values()
        recovery = [self._vehicle.road_call] if towed else []
        waits = [law.mean for law in _values(recovery, Nature.DURATION)]
        waits += [law.mean for job in options for law in _values([job], Nature.DURATION) if law is not job.work]
        dead = self._hours_dead(name, mode)
        extra = sum(map(_dear, (mode.cost, *_values(recovery, Nature.PRICE))))
        size = Possible.largest(map(self._job, options))
        size = self._longer(size, max(waits, default=0.0) + self._closed, extra + dead * element.cost_per_hour_failed)
        return replace(size, failures=1, road_calls=towed, failed_hours=dead)

    def _hours_dead(self, name: str, mode: FailureMode) -> float:
        scenario, vehicle, element = self._scenario, self._vehicle, self._scenario.elements[name]
        if mode.effect == "hidden":
            limit = [each for _, service in services_tending(scenario, name) for each in service.interval]
            return min(calendar_hours((*limit, *element.replace_at), vehicle), scenario.horizon.value)
        return element.defers(mode) * min(calendar_hours(element.defer_at_most, vehicle), scenario.horizon.value)

    def _job(self, job: Job) -> Possible:
        hours, price = self._scenario.time_of(job).mean, sum(map(_dear, _values([job], Nature.PRICE)))
        return self._longer(Possible(), hours, price + hours * job.crew * self._wage)

    def _longer(self, size: Possible, hours: float, price: float) -> Possible:
        down = min(size.downtime_hours + hours, self._scenario.horizon.value)
        return replace(size, downtime_hours=down, cost=size.cost + price + hours * self._hour_down)


def services_tending(scenario: Scenario, element: str) -> list[tuple[Service, Service]]:
    """Each task that replaces, inspects or rejuvenates an element, with the service that has it done."""
    return [
        (task, service)
        for name, service in scenario.services.items()
        for task in (scenario.services[done] for done in scenario.done_by(name))
        if element in (*task.replaces, *task.inspections, *task.rejuvenates)
    ]


def price_laws(scenario: Scenario, element: str, mode: str) -> list[Price]:
    """Those that a failure in a mode may draw from."""
    failure = scenario.elements[element].failure_modes[mode]
    recoveries = [each.road_call for each in scenario.owners_of(element) if failure.effect == "road_call"]
    prices = [failure.cost, *_values([*failure.options.values(), *recoveries], Nature.PRICE)]
    return [each for each in prices if each.sensor]


def tail_excess(price: Price, share: float) -> float:
    """By how much the dearest `share` of a law's draws exceed, on average, the cheapest of them."""
    assert price.sensor is not None
    tail = price.sensor.quantile(1 - share * np.r_[1.0, _PROBES])
    return float(tail[1:].mean() - tail[0])


def _values(sections: Iterable[object], nature: Nature) -> list[Any]:
    return [value for each in sections for _, own, value in walk(each) if own is nature]


def _dear(price: float) -> float:
    law = price.sensor if isinstance(price, Price) else None
    return max(float(law.quantile(_DEAR)[0]), price) if law else price
