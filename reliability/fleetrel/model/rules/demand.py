"""Demand that changes through the week."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import bookings, queues, running, tracing
from fleetrel.model.rules.clock import SLACK, hours_until, next_in_week, step_value
from fleetrel.model.rules.downtime import accrue_coverage, hours_run
from fleetrel.model.rules.duties import call_foreman, read_meter_at, stand_by, watch_use
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Group, Vehicle


@rule
def follow_demand(fleet: Fleet, group: Group) -> None:
    accrue_coverage(fleet, group)
    before, group.required = group.required, int(step_value(group.duties.demand, fleet.now))
    if group.required < before:
        find_next_fall(fleet, group)
        _stand_down(fleet, group)
    call_foreman(fleet)


@rule
def find_next_fall(fleet: Fleet, group: Group) -> None:
    time = next_in_week(group.duties.falls, fleet.now + SLACK)
    group.hours_at_fall = hours_until(group.duties.runs, time) if time < NEVER else NEVER


@rule
def _stand_down(fleet: Fleet, group: Group) -> None:
    """Vehicles with planned work due come off first, and then those longest on duty."""
    hours, node = hours_run(fleet, group), group.running.behind
    while group.on_duty > group.required and node.owner >= 0:
        vehicle, node = fleet.vehicles[node.owner], node.behind
        if vehicle.wanted > 0:
            _come_off_duty(fleet, vehicle, hours)
            bookings.make_bookings(fleet, vehicle)
    node = group.running.behind
    while node.owner >= 0:
        vehicle, node = fleet.vehicles[node.owner], node.behind
        if group.on_duty > group.required:
            _come_off_duty(fleet, vehicle, hours)
        else:
            watch_use(fleet, vehicle)


@rule
def _come_off_duty(fleet: Fleet, vehicle: Vehicle, scheduled_hours: float) -> None:
    read_meter_at(vehicle, scheduled_hours)
    running.pay(fleet, vehicle)
    queues.leave(vehicle.for_duty)
    vehicle.on_duty = False
    vehicle.group.on_duty -= 1
    stand_by(fleet, vehicle)
    tracing.note_vehicle(fleet, events.OFF_DUTY, vehicle, 0.0)
