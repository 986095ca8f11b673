"""Demand that changes through the week."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.rules import bookings, queues, running, tracing
from fleetrel.model.rules.clock import step_value
from fleetrel.model.rules.downtime import accrue_coverage, hours_run
from fleetrel.model.rules.duties import call_foreman, read_meter_at, stand_by
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Group, Vehicle


@rule
def follow_demand(fleet: Fleet, group: Group) -> None:
    """When demand falls, vehicles with planned work due come off first, and then those longest on duty."""
    accrue_coverage(fleet, group)
    group.required = int(step_value(group.duties.demand, fleet.now))
    hours = hours_run(fleet, group)
    node = group.running.behind
    while group.on_duty > group.required and node.owner >= 0:
        vehicle, node = fleet.vehicles[node.owner], node.behind
        if vehicle.wanted > 0:
            _come_off_duty(fleet, vehicle, hours)
            bookings.make_bookings(fleet, vehicle)
    while group.on_duty > group.required:
        _come_off_duty(fleet, fleet.vehicles[queues.first(group.running)], hours)
    call_foreman(fleet)


@rule
def _come_off_duty(fleet: Fleet, vehicle: Vehicle, scheduled_hours: float) -> None:
    read_meter_at(vehicle, scheduled_hours)
    running.pay(fleet, vehicle)
    queues.leave(vehicle.for_duty)
    vehicle.on_duty = False
    vehicle.group.on_duty -= 1
    stand_by(fleet, vehicle)
    tracing.note_vehicle(fleet, events.OFF_DUTY, vehicle, 0.0)
