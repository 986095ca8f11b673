"""Which booking may be called in. A foreman asks whether the vehicle will be back before it is needed."""

from fleetrel.kernel.rules import rule
from fleetrel.model.basics import queues
from fleetrel.model.basics.clock import SLACK, hours_until, next_closing, time_at
from fleetrel.model.plan.depot import WorkshopPlan
from fleetrel.model.plan.values import NEVER
from fleetrel.model.state.fleet import Fleet, Workshop
from fleetrel.model.state.parts import QueueNode
from fleetrel.model.state.vehicles import UP, Booking, Group, Vehicle
from fleetrel.model.vehicles.sparing import back_after, can_spare, can_spare_one_now
from fleetrel.model.workshop import bookings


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
        node = workshop.bookings[group.duties.index].head.behind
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
            if booking.overflows_at > fleet.now + SLACK:
                _look_again(fleet, workshop, vehicle, booking.overflows_at)
    return False


@rule
def overflows_at(workshop: WorkshopPlan, since: float) -> float:
    return max(time_at(workshop.open, hours_until(workshop.open, since) + workshop.overflow_after), since)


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
    _look_again(fleet, workshop, vehicle, overdue_at)
    return False


@rule
def _is_held(fleet: Fleet, workshop: Workshop, vehicle: Vehicle, booking: Booking, since: float) -> bool:
    """Whether closing time would cut a job that a later start would finish in one go."""
    plan, until = workshop.plan, min(since + vehicle.group.duties.postpone_at_most, booking.in_time_until)
    trip = plan.transfer.mean if plan.index != vehicle.type.home else 0.0
    if not plan.open.has_gaps or until <= fleet.now + SLACK or trip + booking.hours > plan.longest_opening + SLACK:
        return False
    closes = next_closing(plan.open, fleet.now)
    if fleet.now + trip + booking.hours <= closes + SLACK:
        return False
    _look_again(fleet, workshop, vehicle, min(until, closes))
    return True


@rule
def _look_again(fleet: Fleet, workshop: Workshop, vehicle: Vehicle, time: float) -> None:
    queue = workshop.bookings[vehicle.group.duties.index]
    queue.next_deadline = min(queue.next_deadline, time) if queue.next_deadline > fleet.now + SLACK else time
