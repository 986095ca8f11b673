"""A visit to the workshop, from the stop until the vehicle is back up."""

from fleetrel.model import draws, duties, ledger, lines, tally
from fleetrel.model.agenda import any_due, planned_work_due
from fleetrel.model.clock import SLACK, hours_until, instant, shift_end, time_at
from fleetrel.model.downtime import accrue_coverage, accrue_waiting, accrue_work
from fleetrel.model.orders import make_order
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.services import complete_services
from fleetrel.model.state import BOOKED, HELD, IN_BAY, QUEUED, TO_BOOK, UNBOOKED, UP, Fleet, Part, Vehicle


@side_rule
def book_planned_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """Book a bay for work that is due, now or at the end of the shift. The vehicle carries on meanwhile."""
    if vehicle.booking == UNBOOKED and planned_work_due(fleet, vehicle):
        vehicle.booking = TO_BOOK
        vehicle.waiting_since = shift_end(vehicle.kind.runs, fleet.now) if vehicle.on_duty else fleet.now
    if vehicle.booking == TO_BOOK and vehicle.waiting_since <= fleet.now + SLACK:
        vehicle.booking = BOOKED
        lines.join(fleet, vehicle.group.bookings, vehicle.for_bay)
        _want_bay(fleet)
        ledger.note_vehicle(fleet, ledger.BOOKING, vehicle, 0.0)


@rule
def stop(fleet: Fleet, vehicle: Vehicle) -> bool:
    """Take a vehicle off the road, after a failure or when called in. False where it needn't stop."""
    if vehicle.booking == BOOKED:
        lines.leave(vehicle.for_bay)
        fleet.wanting_bays -= 1
    vehicle.booking = UNBOOKED
    if not make_order(fleet, vehicle):
        return False
    duties.give_up_duty(fleet, vehicle)
    accrue_coverage(fleet, vehicle.group)
    vehicle.group.down += 1
    vehicle.stage = HELD
    vehicle.accrued_to = fleet.now
    vehicle.visit_downtime = 0.0
    figures = fleet.tally
    figures[vehicle.account + tally.VISITS] += 1
    if vehicle.stopped and figures[vehicle.account + tally.STOPPED] == 0:
        figures[vehicle.account + tally.STOPPED] = 1.0
        running = figures[vehicle.account + tally.RUNNING] + vehicle.use - vehicle.counted_use
        figures[vehicle.account + tally.FIRST_STOP] = running
    ledger.note_vehicle(fleet, ledger.STOP, vehicle, 0.0)
    return True


@rule
def ready_at(fleet: Fleet, vehicle: Vehicle) -> float:
    """When a stopped vehicle has been recovered and has the parts that stopped it, as far as is known."""
    if vehicle.missing > 0:
        return fleet.plan.end
    return max(instant(fleet.plan, vehicle.recovered_at), fleet.now) if vehicle.recovering else fleet.now


@rule
def queue_for_bay(fleet: Fleet, vehicle: Vehicle) -> bool:
    """A stopped vehicle is ready. True where it needn't queue, as it can compete for neither bay nor duty."""
    if vehicle.accrued_to < fleet.now:
        accrue_waiting(fleet, vehicle)
    vehicle.stage = QUEUED
    vehicle.waiting_since = fleet.now
    if fleet.plan.bays == 0 and fleet.plan.open.always and vehicle.kind.required == vehicle.kind.size:
        return True
    lines.join(fleet, fleet.queue, vehicle.for_bay)
    _want_bay(fleet)
    ledger.note_vehicle(fleet, ledger.QUEUE, vehicle, 0.0)
    return False


@rule
def start_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """The vehicle takes a bay. Its jobs are counted and paid for, and their end is set."""
    if vehicle.stopped:
        fleet.tally[tally.BAYS_GIVEN] += 1
        fleet.tally[tally.BAY_WAIT] += fleet.now - vehicle.waiting_since
    else:
        vehicle.group.in_on_booking += 1
    if vehicle.accrued_to < fleet.now:
        accrue_waiting(fleet, vehicle)
    vehicle.stage = IN_BAY
    fleet.free_bays -= 1
    ledger.note_vehicle(fleet, ledger.BAY, vehicle, 0.0)
    work = _start_services(fleet, vehicle) if len(vehicle.services) > 0 else 0.0
    for part in vehicle.jobs:
        work += _start_job(fleet, vehicle, part)
    vehicle.work = work
    hours = fleet.plan.open
    done_at = time_at(hours, hours_until(hours, fleet.now) + work) if work > 0 else fleet.now
    vehicle.done_at = max(instant(fleet.plan, done_at), fleet.now)


@rule
def end_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """The work is over, and its services take effect. Next, each part on the order is restored."""
    accrue_work(fleet, vehicle)
    if len(vehicle.services) > 0:
        complete_services(fleet, vehicle)


@rule
def leave_workshop(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    accrue_coverage(fleet, group)
    group.down -= 1
    group.in_on_booking -= not vehicle.stopped
    close_order(vehicle)
    vehicle.stage = UP
    release_bay(fleet)
    ledger.note_vehicle(fleet, ledger.BACK_UP, vehicle, vehicle.visit_downtime)
    due = any_due(fleet, vehicle, vehicle.failures) or planned_work_due(fleet, vehicle)
    if due or not duties.has_free_duty(group) or lines.first(group.standby) >= 0:
        duties.stand_by(fleet, vehicle)
    else:  # nothing else at this instant could change who gets the duty
        duties.take_duty(fleet, vehicle)


@rule
def close_order(vehicle: Vehicle) -> None:
    vehicle.jobs.clear()
    vehicle.stopped = False
    vehicle.recovering = False


@rule
def release_bay(fleet: Fleet) -> None:
    fleet.free_bays += 1
    if fleet.wanting_bays > 0:
        fleet.dispatch_at = fleet.now


@rule
def _want_bay(fleet: Fleet) -> None:
    fleet.wanting_bays += 1
    if fleet.free_bays > 0:
        fleet.dispatch_at = fleet.now


@rule
def _start_job(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    job, account = part.job, part.element.account
    part.work = vehicle.condition.work_factor * draws.draw(job.time, part.stream, draws.WORK)
    fleet.tally[account + tally.JOBS + job.kind] += 1
    if not part.failed:
        ledger.count(fleet, vehicle, account, tally.REPLACEMENTS)
    cost = _pay(fleet, vehicle, account, tally.OPTION_COST + job.kind, job.price, part.work)
    event = ledger.CORRECTIVE_JOB if part.failed else ledger.PLANNED_REPLACEMENT
    ledger.note_part(fleet, event, part, job.kind, part.work, cost)
    return part.work


@side_rule
def _start_services(fleet: Fleet, vehicle: Vehicle) -> float:
    work = 0.0
    for counter in vehicle.services:
        service = counter.service
        counter.stream = draws.advance(counter.stream)
        counter.work = vehicle.condition.work_factor * draws.draw(service.time, counter.stream, draws.WORK)
        work += counter.work
        ledger.count(fleet, vehicle, service.account, tally.SERVICES)
        cost = _pay(fleet, vehicle, service.account, tally.SERVICE_COST, service.price, counter.work)
        ledger.note(fleet, ledger.SERVICE, vehicle.index, service.account, -1, -1, counter.work, cost)
    return work


@rule
def _pay(fleet: Fleet, vehicle: Vehicle, account: int, category: int, price: float, work: float) -> float:
    labour = work * fleet.plan.labour_rate
    ledger.spend(fleet, vehicle, account, category, price)
    ledger.spend(fleet, vehicle, account, tally.LABOUR_COST, labour)
    return price + labour
