"""Services: when they fall due, which go on an order, and what they ask for."""

from fleetrel.kernel.min_tree import value_of
from fleetrel.kernel.rules import rule
from fleetrel.model.basics.agenda import is_due, schedule
from fleetrel.model.basics.clock import SLACK
from fleetrel.model.parts.wear import rejuvenate
from fleetrel.model.plan import NEVER, REJUVENATES, Element, Service
from fleetrel.model.state import Fleet, Vehicle


@rule
def interval_in_use(vehicle: Vehicle, service: Service) -> float:
    return min(service.every.distance, service.every.hours) * vehicle.condition.interval_factor


@rule
def interval_in_time(vehicle: Vehicle, service: Service) -> float:
    return service.every.time * vehicle.condition.interval_factor


@rule(inline=False)
def restart_counter(fleet: Fleet, vehicle: Vehicle, service: Service) -> None:
    use, time = interval_in_use(vehicle, service), interval_in_time(vehicle, service)
    schedule(vehicle.services_due, service.index, vehicle.use + use, fleet.now + time)


@rule(inline=False)
def order_services(fleet: Fleet, vehicle: Vehicle) -> None:
    """Put on the order each service that is due, or near enough, unless another includes it."""
    for state in vehicle.service_states:
        service = state.service
        if is_due(fleet, vehicle, vehicle.services_due, service.index) or _is_near(fleet, vehicle, service):
            state.on_order = True
            for index in service.includes:
                vehicle.service_states[index].included = True
    for state in vehicle.service_states:
        if state.on_order and not state.included:
            vehicle.services.append(state)


@rule
def task_for(vehicle: Vehicle, element: Element, task: int) -> float:
    """The largest chance or share with which the order's services name an element."""
    strongest = 0.0
    for state in vehicle.services:
        strongest = max(strongest, state.service.tasks[task][element.index])
    return strongest


@rule(inline=False)
def complete_services(fleet: Fleet, vehicle: Vehicle) -> None:
    """The order's services take effect, on working parts that have no job."""
    for element in vehicle.type.preventive:
        share = task_for(vehicle, element, REJUVENATES)
        for slot in range(element.first, element.first + element.count if share > 0 else 0):
            part = vehicle.parts[slot]
            if not part.failed and not part.on_order:
                rejuvenate(fleet, vehicle, part, share)
    for state in vehicle.service_states:
        if state.on_order or state.included:
            restart_counter(fleet, vehicle, state.service)
        state.on_order = False
        state.included = False
    vehicle.services.clear()


@rule
def _is_near(fleet: Fleet, vehicle: Vehicle, service: Service) -> bool:
    """Whether it is in the last share of its interval, on either clock."""
    due, use, time = vehicle.services_due, interval_in_use(vehicle, service), interval_in_time(vehicle, service)
    by_use = use < NEVER and value_of(due.use, service.index) - vehicle.use <= service.early * use + SLACK
    return by_use or (time < NEVER and value_of(due.time, service.index) - fleet.now <= service.early * time + SLACK)
