"""Services: when they fall due, which go on an order, whether they start on time, and what follows them."""

from math import floor
from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import FIXED, ON_DATES, ONCE, REPAIR, Element, Service, Work
from fleetrel.model.rules import ages, wear
from fleetrel.model.rules.agenda import schedule, unschedule
from fleetrel.model.rules.clock import SLACK, next_date, time_after
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import ServiceState
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.scenario.values.units import MONTH

GRACE_SHARE: Final = 0.1
GRACE_DAYS: Final = 3
"""A service is on time within that share of its interval, or so many working days if that is more.

One on set dates, or done once, has a month.
"""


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
        _count_from(vehicle, state, new_at, vehicle.born_time)


@rule(inline=False)
def count_from_now(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    service = state.service
    state.done_use, state.done_time = vehicle.use, fleet.now
    if service.timing == ONCE:
        set_due(vehicle, state, NEVER, NEVER)
    elif service.timing == ON_DATES:
        set_due(vehicle, state, NEVER, _next_date_to_meet(fleet, service))
    else:
        _count_from(vehicle, state, vehicle.use, fleet.now)


@rule
def _count_from(vehicle: Vehicle, state: ServiceState, use: float, time: float) -> None:
    service = state.service
    set_due(vehicle, state, use + interval_in_use(vehicle, service), time + interval_in_time(vehicle, service))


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
    clear_due(fleet, vehicle, state)
    state.on_order = state.included = state.grounds = False
    count_from_now(fleet, vehicle, state)
    if service.timing == ON_DATES and meets_due_point:
        after = max(time, state.due_time - 2 * SLACK)
        set_due(vehicle, state, NEVER, next_date(fleet.plan.calendar, service.dates, after))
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


@rule
def interval_in_use(vehicle: Vehicle, service: Service) -> float:
    return service.every.use * (vehicle.condition.interval_factor if service.timing <= FIXED else 1.0)


@rule
def interval_in_time(vehicle: Vehicle, service: Service) -> float:
    return service.every.time * (vehicle.condition.interval_factor if service.timing <= FIXED else 1.0)


@rule
def fall_due(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    if not state.is_due:
        state.is_due = True
        state.fell_due_use = vehicle.use
        state.fell_due_time = min(max(state.due_time, min(fleet.now, 0.0)), fleet.now)
        change_backlog(fleet, 1)


@rule
def clear_due(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    if state.is_due:
        state.is_due = False
        change_backlog(fleet, -1)
        if state.service.ground_line >= 0:
            unschedule(vehicle.diary, state.service.ground_line)


@rule
def change_backlog(fleet: Fleet, change: int) -> None:
    fleet.step.backlog_hours += fleet.backlog * (fleet.now - fleet.backlog_since)
    fleet.backlog_since = fleet.now
    fleet.backlog += change


@rule(inline=False)
def begin(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    """Work on a service starts, by itself or within another."""
    counters = state.counters
    if state.done_time < NEVER:
        counters.intervals += 1
        counters.interval_hours += vehicle.use - state.done_use
        counters.interval_km += (vehicle.use - state.done_use) * vehicle.type.speed
        counters.interval_days += (fleet.now - state.done_time) / 24
    if state.on_order or state.is_due:
        _judge(vehicle, state, not (state.is_due and _is_late(fleet, vehicle, state)))
    clear_due(fleet, vehicle, state)


@rule(inline=False)
def abandon(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    """The run ends, or the vehicle goes. A service that is already late counts."""
    if state.is_due and _is_late(fleet, vehicle, state):
        _judge(vehicle, state, False)
    clear_due(fleet, vehicle, state)


@rule(inline=False)
def late_from(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> float:
    """The earliest that a service which is due could be late, should the vehicle go on running."""
    if state.service.timing >= ON_DATES:
        return state.fell_due_time + MONTH
    runs, left = vehicle.type.runs, _last_use(vehicle, state) - vehicle.use
    by_use = time_after(runs, fleet.now, left) if left > 0 else fleet.now
    return max(_after_working_days(fleet, vehicle, state), min(by_use, _last_time(vehicle, state)))


@rule
def _is_late(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> bool:
    if state.service.timing >= ON_DATES:
        return fleet.now > state.fell_due_time + MONTH + SLACK
    past_share = vehicle.use > _last_use(vehicle, state) + SLACK or fleet.now > _last_time(vehicle, state) + SLACK
    return past_share and fleet.now > _after_working_days(fleet, vehicle, state) + SLACK


@rule
def _last_use(vehicle: Vehicle, state: ServiceState) -> float:
    return max(state.due_use, state.fell_due_use) + GRACE_SHARE * interval_in_use(vehicle, state.service)


@rule
def _last_time(vehicle: Vehicle, state: ServiceState) -> float:
    return max(state.due_time, state.fell_due_time) + GRACE_SHARE * interval_in_time(vehicle, state.service)


@rule
def _after_working_days(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> float:
    named = state.service.work.workshop
    workshop = fleet.plan.workshops[named if named >= 0 else vehicle.type.home]
    return time_after(workshop.open, state.fell_due_time, GRACE_DAYS * workshop.working_day)


@rule
def _judge(vehicle: Vehicle, state: ServiceState, on_time: bool) -> None:
    state.counters.judged += 1
    state.counters.on_time += on_time
    vehicle.payer.counters.services_judged += 1
    vehicle.payer.counters.services_on_time += on_time
