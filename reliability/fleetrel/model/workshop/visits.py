"""A visit to the workshop, from the stop until the vehicle is back up."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import downtime, events, ledger
from fleetrel.model.accounts.categories import LABOUR_COST, SERVICE_COST
from fleetrel.model.accounts.counters import SubjectAccount
from fleetrel.model.accounts.downtime import accrue_coverage, accrue_waiting
from fleetrel.model.basics import draws, queues
from fleetrel.model.basics.agenda import any_due, planned_work_due
from fleetrel.model.basics.clock import SLACK, hours_until, instant, shift_end, time_at
from fleetrel.model.plan import NEVER, NEW, REFURBISHED
from fleetrel.model.state import BOOKED, HELD, IN_BAY, QUEUED, TO_BOOK, UNBOOKED, UP, Fleet, Part, Vehicle
from fleetrel.model.vehicles import duties
from fleetrel.model.vehicles.duties import call_foreman
from fleetrel.model.workshop.orders import close_order


@rule
def goes_in_for_planned_work(fleet: Fleet, vehicle: Vehicle) -> bool:
    """In a used vehicle's past, work is done as it falls due. Otherwise it is booked, and the vehicle carries on."""
    if fleet.plan.is_prehistory:
        return planned_work_due(fleet, vehicle)
    _book_planned_work(fleet, vehicle)
    return False


@rule(inline=False)
def _book_planned_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """Book a bay for work that is due, now or at the end of the shift. The vehicle carries on meanwhile."""
    if vehicle.booking == UNBOOKED and planned_work_due(fleet, vehicle):
        vehicle.booking = TO_BOOK
        vehicle.waiting_since = shift_end(vehicle.type.runs, fleet.now) if vehicle.on_duty else fleet.now
    if vehicle.booking == TO_BOOK and vehicle.waiting_since <= fleet.now + SLACK:
        vehicle.booking = BOOKED
        queues.join(fleet, vehicle.group.bookings, vehicle.for_bay)
        _want_bay(fleet)
        events.note_vehicle(fleet, events.BOOKING, vehicle, 0.0)


@rule
def cancel_booking(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.booking == BOOKED:
        queues.leave(vehicle.for_bay)
        fleet.wanting_bays -= 1
    vehicle.booking = UNBOOKED


@rule
def leave_service(fleet: Fleet, vehicle: Vehicle) -> None:
    """Take a vehicle off the road, after a failure or when called in."""
    duties.give_up_duty(fleet, vehicle)
    downtime.go_down(fleet, vehicle)
    vehicle.stage = HELD
    account = vehicle.account
    account.visits += 1
    if vehicle.stopped and account.stopped == 0:
        account.stopped = 1.0
        account.first_stop = account.running_hours + vehicle.use - vehicle.counted_use
    events.note_vehicle(fleet, events.STOP, vehicle, 0.0)


@rule
def ready_at(fleet: Fleet, vehicle: Vehicle) -> float:
    """When a stopped vehicle has been recovered and has the parts that stopped it, as far as is known."""
    if vehicle.missing > 0:
        return NEVER
    return max(instant(fleet.plan, vehicle.recovered_at), fleet.now) if vehicle.recovering else fleet.now


@rule
def join_queue(fleet: Fleet, vehicle: Vehicle) -> bool:
    """A stopped vehicle is ready. False where it needn't queue, as it can compete for neither bay nor duty."""
    if vehicle.accrued_to < fleet.now:
        accrue_waiting(fleet, vehicle)
    vehicle.stage = QUEUED
    vehicle.waiting_since = fleet.now
    if fleet.plan.bays == 0 and fleet.plan.open.always and vehicle.type.required == vehicle.type.size:
        return False
    queues.join(fleet, fleet.queue, vehicle.for_bay)
    _want_bay(fleet)
    events.note_vehicle(fleet, events.QUEUE, vehicle, 0.0)
    return True


@rule
def start_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """The vehicle takes a bay. Its jobs are counted and paid for, and their end is set."""
    if vehicle.stopped:
        vehicle.payer.counters.bays_given += 1
        vehicle.payer.counters.bay_wait += fleet.now - vehicle.waiting_since
    else:
        vehicle.group.in_on_booking += 1
    if vehicle.accrued_to < fleet.now:
        accrue_waiting(fleet, vehicle)
    vehicle.stage = IN_BAY
    fleet.free_bays -= 1
    events.note_vehicle(fleet, events.BAY, vehicle, 0.0)
    work = _start_services(fleet, vehicle) if len(vehicle.services) > 0 else 0.0
    for part in vehicle.jobs:
        work += _start_job(fleet, vehicle, part)
    vehicle.work = work
    hours = fleet.plan.open
    done_at = time_at(hours, hours_until(hours, fleet.now) + work) if work > 0 else fleet.now
    vehicle.done_at = max(instant(fleet.plan, done_at), fleet.now)


@rule
def return_to_service(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    accrue_coverage(fleet, group)
    group.down -= 1
    group.in_on_booking -= not vehicle.stopped
    close_order(vehicle)
    vehicle.stage = UP
    release_bay(fleet)
    events.note_vehicle(fleet, events.BACK_UP, vehicle, vehicle.visit_downtime)
    due = any_due(fleet, vehicle, vehicle.failures) or planned_work_due(fleet, vehicle)
    if due or not duties.has_free_duty(group) or queues.first(group.standby) >= 0:
        duties.stand_by(fleet, vehicle)
    else:  # nothing else at this instant could change who gets the duty
        duties.take_duty(fleet, vehicle)


@rule
def release_bay(fleet: Fleet) -> None:
    fleet.free_bays += 1
    if fleet.wanting_bays > 0:
        call_foreman(fleet)


@rule
def _want_bay(fleet: Fleet) -> None:
    fleet.wanting_bays += 1
    if fleet.free_bays > 0:
        call_foreman(fleet)


@rule
def _start_job(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    job, account = part.job, part.account
    part.work = vehicle.condition.work_factor * draws.draw(job.time, part.stream, draws.WORK)
    if job.kind == NEW:
        account.new_parts += 1
    elif job.kind == REFURBISHED:
        account.refurbished_parts += 1
    else:
        account.repairs += 1
    if not part.failed:
        account.planned_replacements += 1
        vehicle.account.planned_replacements += 1
    cost = _pay(fleet, vehicle, account, job.kind, job.price, part.work)
    event = events.CORRECTIVE_JOB if part.failed else events.PLANNED_REPLACEMENT
    events.note_part(fleet, event, part, job.kind, part.work, cost)
    return part.work


@rule(inline=False)
def _start_services(fleet: Fleet, vehicle: Vehicle) -> float:
    work = 0.0
    for state in vehicle.services:
        service = state.service
        state.stream = draws.advance(state.stream)
        state.work = vehicle.condition.work_factor * draws.draw(service.time, state.stream, draws.WORK)
        work += state.work
        state.account.services += 1
        vehicle.account.services += 1
        cost = _pay(fleet, vehicle, state.account, SERVICE_COST, service.price, state.work)
        events.note(fleet, events.SERVICE, vehicle.index, service.subject, -1, -1, state.work, cost)
    return work


@rule
def _pay(fleet: Fleet, vehicle: Vehicle, account: SubjectAccount, category: int, price: float, work: float) -> float:
    labour = work * fleet.plan.labour_rate
    ledger.spend(fleet, vehicle, account, category, price)
    ledger.spend(fleet, vehicle, account, LABOUR_COST, labour)
    return price + labour
