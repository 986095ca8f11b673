"""Services: when they fall due, which go on an order, and what they ask for."""

from fleetrel.model.agenda import due_at, is_due, schedule
from fleetrel.model.clock import SLACK
from fleetrel.model.parts import rejuvenate
from fleetrel.model.plan import NEVER, REJUVENATES, Element, Service
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.state import Fleet, Vehicle


@rule
def interval_in_use(vehicle: Vehicle, service: Service) -> float:
    return min(service.every.distance, service.every.hours) * vehicle.condition.interval_factor


@rule
def interval_in_time(vehicle: Vehicle, service: Service) -> float:
    return service.every.time * vehicle.condition.interval_factor


@side_rule
def restart_counter(fleet: Fleet, vehicle: Vehicle, service: Service) -> None:
    use, time = interval_in_use(vehicle, service), interval_in_time(vehicle, service)
    schedule(vehicle.services_due, service.index, vehicle.use + use, fleet.now + time)


@side_rule
def order_services(fleet: Fleet, vehicle: Vehicle) -> None:
    """Put on the order each service that is due, or near enough, unless another includes it."""
    for counter in vehicle.counters:
        service = counter.service
        if is_due(fleet, vehicle, vehicle.services_due, service.index) or _is_near(fleet, vehicle, service):
            counter.on_order = True
            for index in service.includes:
                vehicle.counters[index].included = True
    for counter in vehicle.counters:
        if counter.on_order and not counter.included:
            vehicle.services.append(counter)


@rule
def task_for(vehicle: Vehicle, element: Element, task: int) -> float:
    """The largest chance or share with which the order's services name an element."""
    strongest = 0.0
    for counter in vehicle.services:
        strongest = max(strongest, counter.service.tasks[task][element.index])
    return strongest


@side_rule
def complete_services(fleet: Fleet, vehicle: Vehicle) -> None:
    """The order's services take effect, on working parts that have no job."""
    for element in vehicle.kind.tended:
        share = task_for(vehicle, element, REJUVENATES)
        for slot in range(element.first, element.first + element.count if share > 0 else 0):
            part = vehicle.parts[slot]
            if not part.failed and not part.on_order:
                rejuvenate(fleet, vehicle, part, share)
    for counter in vehicle.counters:
        if counter.on_order or counter.included:
            restart_counter(fleet, vehicle, counter.service)
        counter.on_order = False
        counter.included = False
    vehicle.services.clear()


@rule
def _is_near(fleet: Fleet, vehicle: Vehicle, service: Service) -> bool:
    """Whether it is in the last share of its interval, on either clock."""
    due, use, time = vehicle.services_due, interval_in_use(vehicle, service), interval_in_time(vehicle, service)
    by_use = use < NEVER and due_at(due.use, service.index) - vehicle.use <= service.early * use + SLACK
    return by_use or (time < NEVER and due_at(due.time, service.index) - fleet.now <= service.early * time + SLACK)
