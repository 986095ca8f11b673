"""The stages of a visit to a workshop, from the stop until the vehicle is back up."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import IN_TRANSIT
from fleetrel.model.plan.depot import WorkshopPlan
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import downtime, draws, duties, orders, queues, running, tracing
from fleetrel.model.rules.agenda import any_due, diary_is_due, schedule
from fleetrel.model.rules.bookings import want_bay
from fleetrel.model.rules.clock import instant
from fleetrel.model.rules.downtime import accrue_coverage, accrue_waiting, hours_run, site_of
from fleetrel.model.rules.duties import call_foreman
from fleetrel.model.rules.sparing import add_to_estimate, back_after, times_done, visit_hours
from fleetrel.model.state.fleet import Fleet, Workshop
from fleetrel.model.state.vehicles import ABSENT, HELD, QUEUED, UP, Vehicle


@rule
def leave_service(fleet: Fleet, vehicle: Vehicle) -> None:
    duties.give_up_duty(fleet, vehicle)
    downtime.go_down(fleet, vehicle)
    vehicle.stage = HELD


@rule
def stop(fleet: Fleet, vehicle: Vehicle) -> None:
    """Take a vehicle off the road. One that was called in has a bay waiting."""
    leave_service(fleet, vehicle)
    vehicle.account.visits += 1
    tracing.note_vehicle(fleet, events.STOP, vehicle, 0.0)
    if vehicle.type.has_diary and not vehicle.stopped:
        vehicle.blame = vehicle.services[0].account if len(vehicle.services) > 0 else vehicle.jobs[0].account
        vehicle.group.in_on_booking += 1
        take_bay(fleet, vehicle)


@rule
def ready_at(fleet: Fleet, vehicle: Vehicle) -> float:
    """When a stopped vehicle has been recovered and has the parts that stopped it, as far as is known."""
    if fleet.plan.has_stock and vehicle.missing > 0:
        return NEVER
    return max(instant(fleet.plan, vehicle.recovered_at), fleet.now) if vehicle.recovering else fleet.now


@rule
def sets_off(fleet: Fleet, vehicle: Vehicle) -> bool:
    """Whether it has a transfer to make, to or from a workshop away from home."""
    away = fleet.plan.several_workshops and vehicle.site != vehicle.type.home
    if away:
        _transfer(fleet, vehicle)
    return away


@rule(inline=False)
def be_absent(fleet: Fleet, vehicle: Vehicle, cause: int, hours: float) -> None:
    accrue_waiting(fleet, vehicle)
    vehicle.stage, vehicle.absence = ABSENT, cause
    vehicle.done_at = max(instant(fleet.plan, fleet.now + hours), fleet.now)


@rule
def must_queue(fleet: Fleet, vehicle: Vehicle) -> bool:
    """A stopped vehicle asks for a bay. It needn't queue where it can compete for neither bay nor duty."""
    workshop, duties = site_of(fleet, vehicle), vehicle.group.duties
    accrue_waiting(fleet, vehicle)
    vehicle.stage = QUEUED
    vehicle.waiting_since = fleet.now
    if not (workshop.plan.has_queue or duties.varies or (duties.spaced and duties.peak < duties.size)):
        take_bay(fleet, vehicle)
        return False
    queues.join(fleet, workshop.queue, vehicle.for_bay)
    want_bay(fleet, workshop)
    tracing.note_visit(fleet, events.QUEUE, vehicle, vehicle.site, 0.0)
    return True


@rule
def take_bay(fleet: Fleet, vehicle: Vehicle) -> None:
    workshop = site_of(fleet, vehicle)
    vehicle.has_bay = True
    workshop.free_bays -= 1
    workshop.counters.visits += 1
    if workshop.plan.paced:
        workshop.inbound += 1
    if vehicle.type.has_diary and vehicle.long_visit and vehicle.site == vehicle.type.home:
        workshop.long_visits += 1
    if vehicle.stopped:
        count_wait(fleet, vehicle, workshop)
        vehicle.payer.counters.bays_given += 1
    if vehicle.group.duties.spaced:
        _expect_back(fleet, vehicle, workshop.plan)


@rule
def count_wait(fleet: Fleet, vehicle: Vehicle, workshop: Workshop) -> None:
    workshop.counters.bays_given += 1
    if workshop.plan.has_queue:
        vehicle.payer.counters.bay_wait += fleet.now - vehicle.waiting_since
        workshop.counters.bay_wait += fleet.now - vehicle.waiting_since


@rule
def leave_bay(fleet: Fleet, vehicle: Vehicle) -> None:
    workshop = site_of(fleet, vehicle)
    vehicle.has_bay = False
    vehicle.stage = HELD
    workshop.free_bays += 1
    if vehicle.type.has_diary and vehicle.long_visit and vehicle.site == vehicle.type.home:
        workshop.long_visits -= 1
    if fleet.plan.several_workshops and workshop.wanting > 0:
        call_foreman(fleet)


@rule
def return_to_service(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    accrue_waiting(fleet, vehicle)
    accrue_coverage(fleet, group)
    running.pay(fleet, vehicle)
    group.down -= 1
    group.in_on_booking -= not vehicle.stopped
    if group.duties.spaced:
        queues.leave(vehicle.for_duty)
    orders.close_order(vehicle)
    vehicle.stage = UP
    if fleet.wanting_bays > 0:
        call_foreman(fleet)
    tracing.note_vehicle(fleet, events.BACK_UP, vehicle, vehicle.visit_downtime)
    if vehicle.type.has_diary and vehicle.wanted > 0:  # for work that this visit didn't do
        schedule(vehicle.diary, vehicle.type.booking_line, NEVER, fleet.now)
    due = any_due(fleet, vehicle, vehicle.failures) or diary_is_due(fleet, vehicle)
    if due or not duties.has_free_duty(group) or duties.first_standing_by(group) >= 0:
        duties.stand_by(fleet, vehicle)
    else:  # nothing else at this instant could change who gets the duty
        duties.take_duty(fleet, vehicle, hours_run(fleet, vehicle.group))


@rule(inline=False)
def _transfer(fleet: Fleet, vehicle: Vehicle) -> None:
    vehicle.stream = draws.advance(vehicle.stream)
    hours = draws.draw(fleet.plan.workshops[vehicle.site].transfer, vehicle.stream, draws.TRANSFER)
    be_absent(fleet, vehicle, IN_TRANSIT, hours)
    tracing.note_visit(fleet, events.TRANSFER, vehicle, vehicle.site, hours)


@rule(inline=False)
def _expect_back(fleet: Fleet, vehicle: Vehicle, workshop: WorkshopPlan) -> None:
    """At its mean finish, as its true one isn't known."""
    estimate = fleet.estimate
    estimate.longest = estimate.total = estimate.labour = 0.0
    for state in vehicle.services:
        add_to_estimate(estimate, state.service.work, 1)
    for part in vehicle.jobs:
        add_to_estimate(estimate, part.job.work, times_done(part))
    vehicle.back_at = back_after(fleet, vehicle, workshop, visit_hours(estimate, vehicle, workshop), vehicle.stopped)
    queues.join(fleet, vehicle.group.expected, vehicle.for_duty)
