"""Services' intervals, whether they start on time, and the backlog of those that are due."""

from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.basics.agenda import unschedule
from fleetrel.model.basics.clock import SLACK, hours_until, time_at
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import FIXED, ON_DATES, Service
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import ServiceState
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.scenario.values.units import MONTH

GRACE_SHARE: Final = 0.1
GRACE_DAYS: Final = 3
"""A service is on time within that share of its interval, or so many working days if that is more.

One on set dates, or done once, has a month.
"""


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
    by_use = time_at(runs, hours_until(runs, fleet.now) + left) if left > 0 else fleet.now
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
    return time_at(workshop.open, hours_until(workshop.open, state.fell_due_time) + GRACE_DAYS * workshop.working_day)


@rule
def _judge(vehicle: Vehicle, state: ServiceState, on_time: bool) -> None:
    state.counters.judged += 1
    state.counters.on_time += on_time
    vehicle.payer.counters.services_judged += 1
    vehicle.payer.counters.services_on_time += on_time
