"""A vehicle that is up: it runs on a duty or stands by for one, until something falls due."""

from fleetrel.kernel.processes import set_alarm
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.basics import queues
from fleetrel.model.basics.clock import SLACK, hours_until, instant, time_at
from fleetrel.model.state import TO_BOOK, UNBOOKED, Fleet, Group, Vehicle


@rule
def call_foreman(fleet: Fleet) -> None:
    """Have bays and duties given out, once all else at this instant has happened."""
    if fleet.foreman.wakes_at != fleet.now:
        set_alarm(fleet.foreman, fleet.now, False)


@rule
def read_meter(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.on_duty:
        vehicle.read_at = hours_until(vehicle.type.runs, fleet.now)
        use = vehicle.read_at - vehicle.idle
        exact = abs(use - vehicle.next_use) <= SLACK  # so that the rounding of instants doesn't build up in lives
        vehicle.use = vehicle.next_use if exact else use


@rule
def next_due(fleet: Fleet, vehicle: Vehicle) -> float:
    """When a part next fails, or planned work is to be booked."""
    use, time = vehicle.failures.use.first, vehicle.failures.time.first
    if vehicle.booking == UNBOOKED:
        use = min(use, min(vehicle.jobs_due.use.first, vehicle.services_due.use.first))
        time = min(time, min(vehicle.jobs_due.time.first, vehicle.services_due.time.first))
    elif vehicle.booking == TO_BOOK:
        time = min(time, vehicle.waiting_since)
    vehicle.next_use = use
    if use <= vehicle.use + SLACK:
        return fleet.now
    if vehicle.on_duty:
        time = min(time, time_at(vehicle.type.runs, use + vehicle.idle))
    return instant(fleet.plan, max(time, fleet.now))


@rule
def has_free_duty(group: Group) -> bool:
    return group.on_duty < group.type.required


@rule
def take_duty(fleet: Fleet, vehicle: Vehicle) -> None:
    vehicle.on_duty = True
    vehicle.group.on_duty += 1
    vehicle.idle += hours_until(vehicle.type.runs, fleet.now) - vehicle.read_at
    events.note_vehicle(fleet, events.DUTY, vehicle, 0.0)


@rule
def stand_by(fleet: Fleet, vehicle: Vehicle) -> None:
    queues.join(fleet, vehicle.group.standby, vehicle.for_duty)
    if has_free_duty(vehicle.group):
        call_foreman(fleet)


@rule
def give_up_duty(fleet: Fleet, vehicle: Vehicle) -> None:
    if not vehicle.on_duty:
        queues.leave(vehicle.for_duty)
        return
    vehicle.on_duty = False
    vehicle.group.on_duty -= 1
    if queues.first(vehicle.group.standby) >= 0:
        call_foreman(fleet)


@rule
def give_duty(fleet: Fleet) -> int:
    """Give a free duty to the vehicle that has stood by longest. Returns its number, or -1."""
    for group in fleet.groups:
        if has_free_duty(group) and queues.first(group.standby) >= 0:
            vehicle = fleet.vehicles[queues.first(group.standby)]
            queues.leave(vehicle.for_duty)
            take_duty(fleet, vehicle)
            return vehicle.index
    return -1
