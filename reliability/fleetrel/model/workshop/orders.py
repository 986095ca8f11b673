"""Making up a work order. A part gets one job, and a job whose spare is missing is left off."""

from fleetrel.errors import SimulationError
from fleetrel.kernel.rules import Buffer, rule
from fleetrel.model.basics.agenda import schedule, unschedule
from fleetrel.model.parts import failures, inspections, policy, responses, stopped
from fleetrel.model.parts.policy import AT_VISIT
from fleetrel.model.parts.responses import planned_option
from fleetrel.model.parts.wear import has_reached, job_line
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import REPAIR, Element, Option
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import AWAITED, NO_CLAIM, Part
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.stock import shelves
from fleetrel.model.workshop import bookings, services


class LoopError(SimulationError):
    """Work runs away: the fleet has too many failures, or `fleet.stuck` stops a vehicle over and over."""


_BURST_HOURS = 1.0
_MOST_IN_A_BURST = 2_000


@rule
def make_order(fleet: Fleet, vehicle: Vehicle) -> bool:
    """Fix the work order. False where the vehicle came for planned work, and none of it can be done."""
    _take_what_is_there(fleet, vehicle)
    if vehicle.type.has_diary and not _add_planned_work(fleet, vehicle):
        vehicle.long_visit = False
        return False
    if vehicle.type.retires and vehicle.written_off:  # for what an inspection found
        return True
    _take_what_is_there(fleet, vehicle)  # for what a service that grounds it replaces
    for part in vehicle.jobs:
        if part.job.shelved:
            shelves.send_worn_part(fleet, vehicle, part)
    _guard_against_loops(fleet, vehicle)
    return True


@rule
def close_order(vehicle: Vehicle) -> None:
    vehicle.jobs.clear()
    vehicle.stopped = vehicle.recovering = vehicle.long_visit = False


@rule(inline=False)
def take_delivery(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """The spare that a position was waiting for has come."""
    if part.on_order:
        vehicle.missing -= 1
    elif part.failed and not part.hidden:
        failures.plan_repair(fleet, vehicle, part)
        if vehicle.missing > 0:
            stopped.use_delivery(fleet, vehicle)
    else:
        schedule(vehicle.diary, job_line(part), NEVER, fleet.now)


@rule
def _take_what_is_there(fleet: Fleet, vehicle: Vehicle) -> None:
    if fleet.plan.has_stock and vehicle.missing > 0:
        stopped.take_what_is_there(fleet, vehicle)


@rule
def _add_planned_work(fleet: Fleet, vehicle: Vehicle) -> bool:
    for part in vehicle.due_parts:
        if not part.on_order:
            _add_job(fleet, vehicle, part, part.element.replace_with)
    goes_in = len(vehicle.jobs) > 0 or (vehicle.type.has_services and services.any_due_here(vehicle))
    if goes_in:
        _add_what_joins_a_visit(fleet, vehicle)
    _drop_ordered(vehicle.due_parts, True)
    _drop_ordered(vehicle.deferred, False)
    if vehicle.wanted > 0:
        bookings.drop_those_served(fleet, vehicle)
    return goes_in


@rule
def _add_what_joins_a_visit(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.type.has_services:
        services.order_services(fleet, vehicle)
    for part in vehicle.deferred:
        if not part.on_order and part.claim != AWAITED:
            _add_job(fleet, vehicle, part, part.job)
    for element in vehicle.type.preventive:
        if element.preventive_at_any_visit or (vehicle.type.has_services and len(vehicle.services) > 0):
            _add_preventive_jobs(fleet, vehicle, element)
    for part in vehicle.jobs:
        if part.element.repairable and part.job.kind == REPAIR:
            _consider_replacing(fleet, vehicle, part)


@rule(inline=False)
def _add_job(fleet: Fleet, vehicle: Vehicle, part: Part, option: Option) -> bool:
    """Order the job that a part already has, or else a replacement with this option. False if it is for elsewhere."""
    option = planned_option(part, option)
    if not services.is_done_here(vehicle, option.work):
        return False
    decided = part.failed and not part.hidden
    if part.hidden:
        failures.reveal(fleet, vehicle, part)
    if not decided and part.claim == NO_CLAIM:
        shelves.claim(fleet, part, option)
    part.is_due = False
    if part.element.plannable:
        unschedule(vehicle.diary, job_line(part))
    if part.claim != AWAITED:
        shelves.put_on_order(part)
        vehicle.jobs.append(part)
    return True


@rule
def _add_preventive_jobs(fleet: Fleet, vehicle: Vehicle, element: Element) -> None:
    """Block replacement, inspection, opportunity and a user's policy, for the parts that seem to be working."""
    replaced, inspection = inspections.is_replaced(vehicle, element), inspections.inspection_of(vehicle, element)
    if not (replaced or inspection[0] > 0 or inspection[1] < NEVER or element.preventive_at_any_visit):
        return
    for slot in range(element.first, element.first + element.count):
        part = vehicle.parts[slot]
        if (part.failed and not part.hidden) or part.on_order or part.claim != NO_CLAIM:
            continue
        if replaced:
            _call_for(fleet, vehicle, part, element.replace_with)
            if part.claim == AWAITED and services.grounding_replaces(vehicle, element):
                failures.stop_for(fleet, vehicle, part)
        elif element.inspected and inspections.finds_fault(fleet, vehicle, part, inspection):
            _act_on_find(fleet, vehicle, part)
        elif element.preventive_at_any_visit and _is_opportune(fleet, vehicle, part):
            _add_job(fleet, vehicle, part, element.replace_with)
        elif element.asks_at_visit:
            kind = policy.ask(fleet, vehicle, part, AT_VISIT)
            if kind >= 0:
                _call_for(fleet, vehicle, part, element.options[kind])


@rule(inline=False)
def _act_on_find(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    if part.hidden:
        failures.reveal(fleet, vehicle, part)
        responses.respond(fleet, vehicle, part)
    _call_for(fleet, vehicle, part, part.element.replace_with)


@rule
def _call_for(fleet: Fleet, vehicle: Vehicle, part: Part, option: Option) -> None:
    """A job that this visit can't do falls due when it ends."""
    if not _add_job(fleet, vehicle, part, option):
        if not part.failed:
            shelves.claim(fleet, part, option)
        schedule(vehicle.diary, job_line(part), NEVER, fleet.now)


@rule
def _is_opportune(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    element = part.element
    return has_reached(fleet, vehicle, part, element.opportunity_at) and shelves.at_hand(fleet, element.replace_with)


@rule(inline=False)
def _consider_replacing(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """A part that is about to be replaced anyway isn't repaired first."""
    element, inspection = part.element, inspections.inspection_of(vehicle, part.element)
    called_for = (
        has_reached(fleet, vehicle, part, element.replace_at)
        or has_reached(fleet, vehicle, part, element.opportunity_at)
        or inspections.is_replaced(vehicle, element)
        or (element.inspected and not part.dead and inspections.finds_fault(fleet, vehicle, part, inspection))
    )
    option = element.replace_with
    if called_for and shelves.at_hand(fleet, option) and services.is_done_here(vehicle, option.work):
        shelves.claim(fleet, part, option)


@rule
def _drop_ordered(parts: Buffer[Part], only_due: bool) -> None:
    kept = 0
    for part in parts:
        if part.on_order:
            part.is_due = False
        elif part.is_due or not only_due:
            parts[kept] = part
            kept += 1
    while len(parts) > kept:
        parts.pop()


@rule
def _guard_against_loops(fleet: Fleet, vehicle: Vehicle) -> None:
    if fleet.now > vehicle.burst_ends:
        vehicle.burst_ends = fleet.now + _BURST_HOURS
        vehicle.burst = 0
    vehicle.burst += 1
    if vehicle.burst > _MOST_IN_A_BURST:
        busy = len(vehicle.jobs) > 0
        fleet.stuck = vehicle.jobs[0].element.subject if busy else vehicle.services[0].service.subject
        raise LoopError("a vehicle stops thousands of times within an hour; check the units of lives and intervals")
