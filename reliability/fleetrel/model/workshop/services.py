"""Services: when they fall due, which go on an order, and what follows when they are done."""

from math import floor

from fleetrel.kernel.rules import rule
from fleetrel.model.basics.agenda import schedule
from fleetrel.model.basics.clock import SLACK
from fleetrel.model.basics.dates import next_date
from fleetrel.model.parts import wear
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import FIXED, ON_DATES, ONCE, REPAIR, Element, Service, Work
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import ServiceState
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.vehicles import ages
from fleetrel.model.workshop import punctuality
from fleetrel.model.workshop.punctuality import interval_in_time, interval_in_use


@rule(inline=False)
def set_due(vehicle: Vehicle, state: ServiceState, use: float, time: float) -> None:
    state.due_use, state.due_time = use, time
    schedule(vehicle.diary, state.service.line, use, time)


@rule(inline=False)
def start_service(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    """Count from when the vehicle was new."""
    service, new_at = state.service, vehicle.born_use
    state.done_use, state.done_time = new_at, vehicle.born_time if vehicle.born_time == fleet.now else NEVER
    state.on_order = state.included = state.grounds = False
    if service.timing == ON_DATES:
        set_due(vehicle, state, NEVER, next_date(fleet.plan.calendar, service.dates, fleet.now - 2 * SLACK))
    elif service.timing == ONCE:
        set_due(vehicle, state, ages.use_at(vehicle, service.every), vehicle.born_time + service.every.time)
    else:
        set_due(
            vehicle,
            state,
            new_at + interval_in_use(vehicle, service),
            vehicle.born_time + interval_in_time(vehicle, service),
        )


@rule(inline=False)
def count_from_now(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    service = state.service
    state.done_use, state.done_time = vehicle.use, fleet.now
    if service.timing == ONCE:
        set_due(vehicle, state, NEVER, NEVER)
    elif service.timing == ON_DATES:
        set_due(vehicle, state, NEVER, _next_date_to_meet(fleet, service))
    else:
        set_due(
            vehicle,
            state,
            vehicle.use + interval_in_use(vehicle, service),
            fleet.now + interval_in_time(vehicle, service),
        )


@rule
def _next_date_to_meet(fleet: Fleet, service: Service) -> float:
    """For a service that is done now. It meets the coming date if that is near, and nearer than the last."""
    calendar = fleet.plan.calendar
    coming = next_date(calendar, service.dates, fleet.now)
    is_near = coming - fleet.now <= service.early * service.every.time + SLACK
    if is_near and next_date(calendar, service.dates, 2 * fleet.now - coming) == coming:
        return next_date(calendar, service.dates, coming)
    return coming


@rule
def is_done_here(vehicle: Vehicle, work: Work) -> bool:
    """Whether the visit that is being ordered does some work."""
    if not work.placed:
        return True
    return (work.workshop < 0 or work.workshop == vehicle.order_for) and (vehicle.long_visit or not work.long)


@rule
def any_due_here(vehicle: Vehicle) -> bool:
    found = False
    for state in vehicle.service_states:
        found |= state.is_due and (state.grounds or is_done_here(vehicle, state.service.work))
    return found


@rule
def is_skipped(fleet: Fleet, vehicle: Vehicle, service: Service) -> bool:
    return vehicle.type.retires and ages.is_near_retirement(fleet, vehicle, service.not_within)


@rule
def is_wanted(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> bool:
    """Whether it is due, or near enough to join a visit that is made anyway."""
    return state.is_due or (_is_near(fleet, vehicle, state) and not is_skipped(fleet, vehicle, state.service))


@rule(inline=False)
def order_services(fleet: Fleet, vehicle: Vehicle) -> None:
    """Put on the order each service that is wanted, unless another includes it."""
    for state in vehicle.service_states:
        if is_wanted(fleet, vehicle, state) and (state.grounds or is_done_here(vehicle, state.service.work)):
            state.on_order = True
            for index in state.service.includes:
                vehicle.service_states[index].included = True
    for state in vehicle.service_states:
        if state.on_order and not state.included:
            vehicle.services.append(state)


@rule
def grounding_replaces(vehicle: Vehicle, element: Element) -> bool:
    """Whether a service that has grounded the vehicle replaces an element's parts."""
    found = False
    for state in vehicle.service_states:
        found |= state.grounds and state.service.tasks[element.index].replaces
    return found


@rule(inline=False)
def complete_services(fleet: Fleet, vehicle: Vehicle) -> None:
    """The order's services take effect, on the parts that are in use and aren't being replaced."""
    for element in vehicle.type.preventive:
        share = 0.0
        for state in vehicle.services:
            share = max(share, state.service.tasks[element.index].rejuvenation)
        for slot in range(element.first, element.first + element.count if share > 0 else 0):
            part = vehicle.parts[slot]
            if not part.dead and (not part.on_order or part.job.kind == REPAIR):
                wear.rejuvenate(fleet, vehicle, part, share)
    for state in vehicle.service_states:
        if state.on_order or state.included:
            _restart(fleet, vehicle, state)
    vehicle.services.clear()


@rule
def _restart(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    service, use, time = state.service, state.due_use, state.due_time
    if service.every.use == service.every.time == NEVER and state.on_order and time > state.fell_due_time:
        state.on_order = False  # a user's process has called the vehicle in again meanwhile
        return
    meets_due_point = state.on_order or _is_near(fleet, vehicle, state)
    punctuality.clear_due(fleet, vehicle, state)
    state.on_order = state.included = state.grounds = False
    count_from_now(fleet, vehicle, state)
    if service.timing == ON_DATES and meets_due_point:
        set_due(
            vehicle, state, NEVER, next_date(fleet.plan.calendar, service.dates, max(time, state.due_time - 2 * SLACK))
        )
    elif service.timing == FIXED and meets_due_point:
        by_use, by_time = interval_in_use(vehicle, service), interval_in_time(vehicle, service)
        use = _next_point(use, by_use, vehicle.use, service.early)
        set_due(vehicle, state, use, _next_point(time, by_time, fleet.now, service.early))
    elif service.timing == FIXED:
        set_due(vehicle, state, use, time)


@rule
def _next_point(due: float, interval: float, reading: float, early: float) -> float:
    """The due point after the one that was met. Missed ones merge, and a clock that was far from due starts again."""
    if interval == NEVER or due - reading > early * interval + SLACK:
        return reading + interval
    return due + interval * (max(floor((reading + SLACK - due) / interval), 0) + 1)


@rule
def _is_near(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> bool:
    """Whether it is in the last share of its interval, on either clock."""
    service = state.service
    use, time = interval_in_use(vehicle, service), interval_in_time(vehicle, service)
    by_use = use < NEVER and state.due_use - vehicle.use <= service.early * use + SLACK
    return by_use or (time < NEVER and state.due_time - fleet.now <= service.early * time + SLACK)
