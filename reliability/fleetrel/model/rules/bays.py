"""Who gets a bay, and when: stopped vehicles first, then bookings, each by arrival.

Before calling a booking in, the foreman asks whether its vehicle will be back before it is needed.
"""

from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.plan.depot import WorkshopPlan
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import bookings, mechanics, queues, tracing, visits
from fleetrel.model.rules.bookings import stop_wanting_bay
from fleetrel.model.rules.clock import SLACK, instant, next_closing, next_open, next_step, time_after
from fleetrel.model.rules.downtime import accrue_waiting
from fleetrel.model.rules.duties import read_meter
from fleetrel.model.rules.sparing import back_after, can_spare, can_spare_one_now, mean_trip
from fleetrel.model.state.fleet import BookingQueue, Fleet, Guests, Workshop
from fleetrel.model.state.parts import QueueNode
from fleetrel.model.state.vehicles import UP, Booking, Group, Vehicle

_LOOK_AGAIN: Final = -2  # a booking has moved to another workshop


@rule
def has_room(fleet: Fleet, workshop: Workshop) -> bool:
    """A bay is given only in open hours, and when a mechanic is free or can be taken from long work."""
    if workshop.plan.paced:
        return workshop.free_bays > 0 and workshop.spare > workshop.inbound
    return workshop.free_bays > 0 and _is_open(fleet, workshop)


@rule
def _is_open(fleet: Fleet, workshop: Workshop) -> bool:
    """It brings `opens_at` and `closes_at` up to date."""
    if workshop.plan.open.has_gaps and fleet.now + SLACK >= workshop.closes_at:
        _find_opening(fleet, workshop)
    return not workshop.plan.open.has_gaps or fleet.now + SLACK >= workshop.opens_at


@rule(inline=False)
def _find_opening(fleet: Fleet, workshop: Workshop) -> None:
    workshop.opens_at = next_open(workshop.plan.open, fleet.now)
    workshop.closes_at = next_closing(workshop.plan.open, workshop.opens_at)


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
            booked = oldest_callable(fleet, workshop)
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
                tracing.note_visit(fleet, events.OVERFLOW, vehicle, vehicle.site, 0.0)
                return first
            full = _is_open(fleet, workshop) and not has_room(fleet, workshop)
            if full and overflow_blocked(fleet, workshop):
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
    if not _is_open(fleet, workshop):
        return workshop.opens_at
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
    is_open = _is_open(fleet, workshop)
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
    tracing.note(fleet, event, -1, -1, -1, workshop.plan.index, 0.0, 0.0)


@rule
def oldest_callable(fleet: Fleet, workshop: Workshop) -> QueueNode:
    """The booking's node, or one with no owner."""
    chosen = workshop.queue
    for group in fleet.groups:
        queue = workshop.bookings[group.duties.index]
        if queues.first(queue.head) >= 0:
            node = _first_callable(fleet, workshop, group, queue.head.behind)
            if node.owner >= 0 and (chosen.owner < 0 or node.serial < chosen.serial):
                chosen = node
    return chosen


@rule(inline=False)
def overflow_blocked(fleet: Fleet, workshop: Workshop) -> bool:
    """Send on a booking that could have gone in, but has long found no room. Returns whether there was one."""
    for group in fleet.groups:
        queue, soonest = workshop.bookings[group.duties.index], NEVER
        node = queue.head.behind
        while node.owner >= 0:
            vehicle = fleet.vehicles[node.owner]
            booking, node = vehicle.bookings[node.slot], node.behind
            if booking.site != booking.workshop or vehicle.stage != UP:
                continue
            if not fleet.now + SLACK < booking.overflows_at < NEVER and _may_go(fleet, workshop, vehicle, booking):
                booking.overflows_at = min(booking.overflows_at, overflows_at(workshop.plan, fleet.now))
                if booking.overflows_at <= fleet.now + SLACK:
                    bookings.overflow(fleet, vehicle, booking, workshop.plan.overflow_to)
                    return True
            soonest = min(soonest, booking.overflows_at if booking.overflows_at > fleet.now + SLACK else NEVER)
        if soonest < NEVER:
            _look_again(fleet, queue, soonest)
    return False


@rule
def overflows_at(workshop: WorkshopPlan, since: float) -> float:
    return max(time_after(workshop.open, since, workshop.overflow_after), since)


@rule(inline=False)
def _first_callable(fleet: Fleet, workshop: Workshop, group: Group, node: QueueNode) -> QueueNode:
    """The head of the queue, if there is none."""
    queue = workshop.bookings[group.duties.index]
    if not queue.needs_scan and fleet.now + SLACK < queue.next_deadline and not can_spare_one_now(fleet, group):
        return queue.head
    queue.needs_scan, queue.next_deadline = False, NEVER
    while node.owner >= 0:
        vehicle = fleet.vehicles[node.owner]
        booking = vehicle.bookings[node.slot]
        if vehicle.stage != UP or (booking.long and not _has_room_for_long(workshop, vehicle)):
            queue.needs_scan = True
        elif _may_go(fleet, workshop, vehicle, booking):
            queue.needs_scan = True
            return node
        node = node.behind
    return node


@rule
def _has_room_for_long(workshop: Workshop, vehicle: Vehicle) -> bool:
    plan = workshop.plan
    at_limit = plan.index == vehicle.type.home and workshop.long_visits >= plan.long_bays
    return not at_limit and (not plan.paced or workshop.idle > workshop.inbound)


@rule
def _may_go(fleet: Fleet, workshop: Workshop, vehicle: Vehicle, booking: Booking) -> bool:
    """If it can be spared; or has waited long enough; or could never be spared, and then one at a time."""
    duties = vehicle.group.duties
    any_time_is_as_good = not (duties.spaced or duties.runs.has_gaps or workshop.plan.open.has_gaps)
    return any_time_is_as_good or _is_a_good_time(fleet, workshop, vehicle, booking)


@rule(inline=False)
def _is_a_good_time(fleet: Fleet, workshop: Workshop, vehicle: Vehicle, booking: Booking) -> bool:
    group, plan, duties = vehicle.group, workshop.plan, vehicle.group.duties
    if duties.size - group.down - 1 >= duties.peak + duties.reserve:
        return True
    if booking.hours < 0:
        bookings.assess(fleet, vehicle, booking)
    if can_spare(fleet, vehicle, back_after(fleet, vehicle, plan, booking.hours, False)):
        return True
    overdue_at = min(booking.since + duties.postpone_at_most, booking.in_time_until)
    hopeless = booking.hours > duties.longest_spared[plan.index] + SLACK
    if hopeless or booking.hours == 0:
        workshop.bookings[duties.index].needs_scan = True
    if hopeless and not (duties.spaced and group.in_on_booking > 0):
        return not _is_held(fleet, workshop, vehicle, booking, booking.since)
    if overdue_at <= fleet.now + SLACK:
        return not _is_held(fleet, workshop, vehicle, booking, overdue_at)
    _look_again(fleet, workshop.bookings[duties.index], overdue_at)
    return False


@rule
def _is_held(fleet: Fleet, workshop: Workshop, vehicle: Vehicle, booking: Booking, since: float) -> bool:
    """Whether closing time would cut a job that a later start would finish in one go."""
    plan, until = workshop.plan, min(since + vehicle.group.duties.postpone_at_most, booking.in_time_until)
    trip = mean_trip(vehicle, plan)
    if not plan.open.has_gaps or until <= fleet.now + SLACK or trip + booking.hours > plan.longest_opening + SLACK:
        return False
    closes = next_closing(plan.open, fleet.now)
    if fleet.now + trip + booking.hours <= closes + SLACK:
        return False
    _look_again(fleet, workshop.bookings[vehicle.group.duties.index], min(until, closes))
    return True


@rule
def _look_again(fleet: Fleet, queue: BookingQueue, time: float) -> None:
    if queue.next_deadline <= fleet.now + SLACK:  # it passed while there was no room, and that booking may now go
        queue.needs_scan, queue.next_deadline = True, NEVER
    queue.next_deadline = min(queue.next_deadline, time)
