"""Booking planned work. A vehicle carries on until the foreman calls it in.

It has a booking for each workshop, and another for long work, so that one wait never holds up the rest.
"""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import Work
from fleetrel.model.rules import queues, services, tracing
from fleetrel.model.rules.agenda import schedule, unschedule
from fleetrel.model.rules.clock import SLACK, shift_end, time_after
from fleetrel.model.rules.duties import call_foreman, read_meter
from fleetrel.model.rules.responses import planned_option
from fleetrel.model.rules.sparing import add_to_estimate, times_done, visit_hours
from fleetrel.model.state.fleet import Fleet, WorkEstimate, Workshop
from fleetrel.model.state.parts import AWAITED
from fleetrel.model.state.vehicles import Booking, Vehicle


@rule
def want(vehicle: Vehicle, work: Work) -> None:
    booking = vehicle.bookings[work.booking]
    booking.hours = -1.0
    if not booking.wanted:
        booking.wanted = True
        vehicle.wanted += 1


@rule
def goes_in_now(fleet: Fleet, vehicle: Vehicle) -> bool:
    """Work that is due is booked, now or as the shift ends, unless there is nothing to wait for."""
    if not vehicle.type.has_diary or vehicle.wanted == 0:
        return False
    if fleet.plan.is_prehistory:
        return True
    if _is_contested(fleet, vehicle):
        _book_or_wait(fleet, vehicle)
        return False
    tracing.note_visit(fleet, events.BOOKING, vehicle, vehicle.site, 0.0)
    return True


@rule
def _is_contested(fleet: Fleet, vehicle: Vehicle) -> bool:
    """Whether a visit could have to wait for room, a part or the end of a shift, or affect another vehicle's duty."""
    plan, duties = fleet.plan, vehicle.group.duties
    shared = plan.several_workshops or plan.workshops[0].has_queue or plan.has_stock
    return shared or duties.spaced or duties.varies or duties.runs.has_gaps


@rule(inline=False)
def make_bookings(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.type.runs.has_gaps:
        unschedule(vehicle.diary, vehicle.type.booking_line)
    for booking in vehicle.bookings:
        if booking.wanted and not booking.made:
            booking.made = True
            booking.since = fleet.now
            _join(fleet, vehicle, booking, booking.workshop)
            tracing.note_visit(fleet, events.BOOKING, vehicle, booking.site, 0.0)
    if vehicle.group.duties.varies and not vehicle.on_duty:
        queues.move(vehicle.group.standby_booked, vehicle.for_duty)


@rule
def cancel(fleet: Fleet, vehicle: Vehicle, booking: Booking) -> None:
    if booking.made:
        _leave(fleet, booking)
    vehicle.wanted -= booking.wanted
    booking.wanted = booking.made = False
    if vehicle.wanted == 0 and vehicle.type.runs.has_gaps:
        unschedule(vehicle.diary, vehicle.type.booking_line)


@rule
def drop_those_served(fleet: Fleet, vehicle: Vehicle) -> None:
    """Once an order is made up, keep only the bookings whose work it has left due."""
    for booking in vehicle.bookings:
        if booking.wanted and (len(vehicle.bookings) == 1 or not _is_needed(vehicle, booking)):
            cancel(fleet, vehicle, booking)
    if len(vehicle.bookings) > 1:
        _want_what_is_left(vehicle)


@rule(inline=False)
def overflow(fleet: Fleet, vehicle: Vehicle, booking: Booking, to: int) -> None:
    _leave(fleet, booking)
    _join(fleet, vehicle, booking, to)
    tracing.note_visit(fleet, events.OVERFLOW, vehicle, to, 0.0)


@rule(inline=False)
def assess(fleet: Fleet, vehicle: Vehicle, booking: Booking) -> None:
    """Work out how long the visit's known work would take, and until when it keeps its services on time."""
    workshop, estimate = fleet.plan.workshops[booking.site], fleet.estimate
    vehicle.order_for, vehicle.long_visit = booking.workshop, booking.long
    estimate.longest = estimate.total = estimate.labour = 0.0
    read_meter(fleet, vehicle)
    for part in vehicle.due_parts:
        if not part.failed or part.hidden:
            _expect(estimate, vehicle, planned_option(part, part.element.replace_with).work, 1)
    for part in vehicle.deferred:
        if part.claim != AWAITED:
            _expect(estimate, vehicle, part.job.work, times_done(part))
    late = _expect_services(fleet, vehicle, estimate)
    vehicle.long_visit = False
    booking.hours = visit_hours(estimate, vehicle, workshop)
    booking.in_time_until = NEVER
    if late < NEVER and not vehicle.group.duties.postpone_is_set:  # leave a working day in hand
        booking.in_time_until = time_after(workshop.open, late, -workshop.working_day)


@rule
def _expect_services(fleet: Fleet, vehicle: Vehicle, estimate: WorkEstimate) -> float:
    """Returns the earliest that any of them could be late."""
    late = NEVER
    services.order_services(fleet, vehicle)
    for state in vehicle.services:
        _expect(estimate, vehicle, state.service.work, 1)
        estimate.total += state.service.replacing_hours
        estimate.labour += state.service.replacing_hours
    vehicle.services.clear()
    for state in vehicle.service_states:
        if state.is_due and (state.on_order or state.included):
            late = min(late, services.late_from(fleet, vehicle, state))
        state.on_order = state.included = False
    return late


@rule
def _expect(estimate: WorkEstimate, vehicle: Vehicle, work: Work, times: int) -> None:
    if services.is_done_here(vehicle, work):
        add_to_estimate(estimate, work, times)


@rule(inline=False)
def _book_or_wait(fleet: Fleet, vehicle: Vehicle) -> None:
    for booking in vehicle.bookings:
        if booking.made:  # it may have gained work
            fleet.workshops[booking.site].bookings[vehicle.group.duties.index].needs_scan = True
            _tell_foreman(fleet, fleet.workshops[booking.site])
        elif booking.wanted:
            runs = vehicle.type.runs
            time = shift_end(runs, fleet.now) if vehicle.on_duty and runs.has_gaps else fleet.now
            if time <= fleet.now + SLACK:
                make_bookings(fleet, vehicle)
            else:
                schedule(vehicle.diary, vehicle.type.booking_line, NEVER, time)


@rule(inline=False)
def _is_needed(vehicle: Vehicle, booking: Booking) -> bool:
    needed = False
    for part in vehicle.due_parts:
        needed |= planned_option(part, part.element.replace_with).work.booking == booking.node.slot
    for state in vehicle.service_states:
        left = state.is_due and not (state.on_order or state.included)
        needed |= left and state.service.work.booking == booking.node.slot
    return needed


@rule(inline=False)
def _want_what_is_left(vehicle: Vehicle) -> None:
    """A part that has failed since it fell due may now need another workshop."""
    for part in vehicle.due_parts:
        want(vehicle, planned_option(part, part.element.replace_with).work)


@rule
def _join(fleet: Fleet, vehicle: Vehicle, booking: Booking, site: int) -> None:
    workshop = fleet.workshops[site]
    queue = workshop.bookings[vehicle.group.duties.index]
    booking.site, booking.overflows_at, booking.hours = site, NEVER, -1.0
    queues.join(fleet, queue.head, booking.node)
    queue.needs_scan = True
    want_bay(fleet, workshop)


@rule
def _leave(fleet: Fleet, booking: Booking) -> None:
    queues.leave(booking.node)
    stop_wanting_bay(fleet, fleet.workshops[booking.site])


@rule
def want_bay(fleet: Fleet, workshop: Workshop) -> None:
    workshop.wanting += 1
    fleet.wanting_bays += 1
    _tell_foreman(fleet, workshop)


@rule
def stop_wanting_bay(fleet: Fleet, workshop: Workshop) -> None:
    workshop.wanting -= 1
    fleet.wanting_bays -= 1


@rule
def _tell_foreman(fleet: Fleet, workshop: Workshop) -> None:
    if workshop.free_bays > 0 or workshop.plan.overflows or workshop.plan.paced:
        call_foreman(fleet)
