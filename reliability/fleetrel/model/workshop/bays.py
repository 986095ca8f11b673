"""Who gets a bay, and when: stopped vehicles first, then bookings, each by arrival."""

from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.downtime import accrue_waiting
from fleetrel.model.basics import queues
from fleetrel.model.basics.clock import SLACK, instant, next_closing, next_open, next_step
from fleetrel.model.plan.values import NEVER
from fleetrel.model.state.fleet import Fleet, Guests, Workshop
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.vehicles.duties import read_meter
from fleetrel.model.workshop import calls, mechanics, visits
from fleetrel.model.workshop.bookings import stop_wanting_bay
from fleetrel.model.workshop.calls import overflows_at

_LOOK_AGAIN: Final = -2  # a booking has moved to another workshop


@rule
def has_room(fleet: Fleet, workshop: Workshop) -> bool:
    """A bay is given only in open hours, and when a mechanic is free or can be taken from long work."""
    if workshop.plan.paced:
        return workshop.free_bays > 0 and workshop.spare > workshop.inbound
    return workshop.free_bays > 0 and next_open(workshop.plan.open, fleet.now) == fleet.now


@rule
def call_next(fleet: Fleet) -> int:
    """The number of the vehicle whose turn it is, or -1. One that is still up has a booking, and has yet to stop."""
    called = _LOOK_AGAIN
    while called == _LOOK_AGAIN:
        called = _call_to_bay(fleet) if fleet.wanting_bays > 0 else -1
        if fleet.plan.several_workshops and called < 0:
            called = _overflow(fleet)
    return called


@rule
def _call_to_bay(fleet: Fleet) -> int:
    for workshop in fleet.workshops:
        if workshop.wanting > 0 and has_room(fleet, workshop):
            stopped = queues.first(workshop.queue)
            if stopped >= 0:
                _leave_queue(fleet, workshop, fleet.vehicles[stopped])
                visits.take_bay(fleet, fleet.vehicles[stopped])
                return stopped
            booked = calls.oldest_callable(fleet, workshop)
            if booked.owner >= 0:
                return _call_booking(fleet, fleet.vehicles[booked.owner], booked.slot)
    return -1


@rule
def finish_round(fleet: Fleet) -> None:
    for workshop in fleet.workshops:
        if workshop.bay_guests.waiting + workshop.mechanic_guests.waiting > 0:
            _lend(fleet, workshop)
        if workshop.plan.paced and workshop.lacks_mechanic != (workshop.spare <= workshop.inbound):
            _change_reason_for_waiting(fleet, workshop)


@rule
def next_round(fleet: Fleet) -> float:
    """With all given out that can be, when that may change by itself."""
    time = NEVER
    if fleet.wanting_bays > 0:
        for workshop in fleet.workshops:
            if workshop.wanting > 0 and (workshop.free_bays > 0 or workshop.plan.overflows):
                time = min(time, _next_chance(fleet, workshop))
    return instant(fleet.plan, time) if time < NEVER else NEVER


@rule
def _leave_queue(fleet: Fleet, workshop: Workshop, vehicle: Vehicle) -> None:
    queues.leave(vehicle.for_bay)
    stop_wanting_bay(fleet, workshop)
    accrue_waiting(fleet, vehicle)


@rule
def _call_booking(fleet: Fleet, vehicle: Vehicle, slot: int) -> int:
    booking = vehicle.bookings[slot]
    read_meter(fleet, vehicle)
    vehicle.order_for, vehicle.site, vehicle.long_visit = booking.workshop, booking.site, booking.long
    return vehicle.index


@rule(inline=False)
def _overflow(fleet: Fleet) -> int:
    """Send on one that has waited too long for room, unless it has been sent on before."""
    for workshop in fleet.workshops:
        plan = workshop.plan
        if plan.overflows and workshop.wanting > 0:
            first = _first_not_sent_on(fleet, workshop)
            if first >= 0 and overflows_at(plan, fleet.vehicles[first].waiting_since) <= fleet.now + SLACK:
                vehicle = fleet.vehicles[first]
                _leave_queue(fleet, workshop, vehicle)
                visits.count_wait(fleet, vehicle, workshop)
                vehicle.site = plan.overflow_to
                events.note_visit(fleet, events.OVERFLOW, vehicle, vehicle.site, 0.0)
                return first
            full = next_open(plan.open, fleet.now) == fleet.now and not has_room(fleet, workshop)
            if full and calls.overflow_blocked(fleet, workshop):
                return _LOOK_AGAIN
    return -1


@rule
def _first_not_sent_on(fleet: Fleet, workshop: Workshop) -> int:
    node = workshop.queue.behind
    while node.owner >= 0 and fleet.vehicles[node.owner].order_for != workshop.plan.index:
        node = node.behind
    return node.owner


@rule(inline=False)
def _next_chance(fleet: Fleet, workshop: Workshop) -> float:
    plan, time = workshop.plan, NEVER
    opens = next_open(plan.open, fleet.now)
    if opens > fleet.now:
        return opens
    for group in fleet.groups:
        queue = workshop.bookings[group.duties.index]
        if queues.first(queue.head) >= 0:
            time = min(time, next_step(group.duties.demand, fleet.now), next_closing(plan.open, fleet.now))
            time = min(time, queue.next_deadline) if queue.next_deadline > fleet.now + SLACK else time
    first = _first_not_sent_on(fleet, workshop) if plan.overflows else -1
    return min(time, overflows_at(plan, fleet.vehicles[first].waiting_since)) if first >= 0 else time


@rule(inline=False)
def _change_reason_for_waiting(fleet: Fleet, workshop: Workshop) -> None:
    node = workshop.queue.behind
    while node.owner >= 0:
        accrue_waiting(fleet, fleet.vehicles[node.owner])
        node = node.behind
    workshop.lacks_mechanic = not workshop.lacks_mechanic


@rule(inline=False)
def _lend(fleet: Fleet, workshop: Workshop) -> None:
    """Users' processes get what no vehicle is ready for."""
    is_open = next_open(workshop.plan.open, fleet.now) == fleet.now
    while is_open and workshop.bay_guests.waiting > 0 and workshop.free_bays > 0:
        workshop.free_bays -= 1
        _admit(fleet, workshop, workshop.bay_guests, events.BAY_LENT)
    while is_open and workshop.mechanic_guests.waiting > 0 and (workshop.idle >= 1 or not workshop.plan.paced):
        _admit(fleet, workshop, workshop.mechanic_guests, events.MECHANIC_LENT)
        mechanics.share_out_again(fleet, workshop)


@rule
def _admit(fleet: Fleet, workshop: Workshop, guests: Guests, event: int) -> None:
    guests.waiting -= 1
    guests.holding += 1
    stop_wanting_bay(fleet, workshop)
    events.note(fleet, event, -1, -1, -1, workshop.plan.index, 0.0, 0.0)
