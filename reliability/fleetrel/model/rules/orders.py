"""Making up a work order. A part gets one job, and a job whose spare is missing is left off.

A stopped vehicle takes what is there: any spare that isn't on an order, and any job that lets it run.
"""

from fleetrel.errors import SimulationError
from fleetrel.kernel.rules import Buffer, rule
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import REPAIR, Element, Option
from fleetrel.model.rules import bookings, failures, policy, redundancy, responses, services, shelves
from fleetrel.model.rules.agenda import schedule, unschedule
from fleetrel.model.rules.policy import AT_VISIT
from fleetrel.model.rules.responses import planned_option
from fleetrel.model.rules.wear import has_reached, job_line
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import AWAITED, NO_CLAIM, Part
from fleetrel.model.state.vehicles import Vehicle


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
        if part.job.shelved and part.job.circulates:
            shelves.send_worn_part(fleet, vehicle, part)
    vehicle.burst += 1
    if vehicle.burst > _MOST_IN_A_BURST:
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
            use_delivery(fleet, vehicle)
    else:
        schedule(vehicle.diary, job_line(part), NEVER, fleet.now)


@rule
def _take_what_is_there(fleet: Fleet, vehicle: Vehicle) -> None:
    if fleet.plan.has_stock and vehicle.missing > 0:
        take_what_is_there(fleet, vehicle)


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
    replaced, inspection = responses.is_replaced(vehicle, element), responses.inspection_of(vehicle, element)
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
        elif element.inspected and responses.finds_fault(fleet, vehicle, part, inspection):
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
    element, inspection = part.element, responses.inspection_of(vehicle, part.element)
    called_for = (
        has_reached(fleet, vehicle, part, element.replace_at)
        or has_reached(fleet, vehicle, part, element.opportunity_at)
        or responses.is_replaced(vehicle, element)
        or (element.inspected and not part.dead and responses.finds_fault(fleet, vehicle, part, inspection))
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


@rule(inline=False)
def _guard_against_loops(fleet: Fleet, vehicle: Vehicle) -> None:
    """Called after every so many of a vehicle's visits."""
    if fleet.now <= vehicle.burst_ends:
        busy = len(vehicle.jobs) > 0
        fleet.stuck = vehicle.jobs[0].element.subject if busy else vehicle.services[0].service.subject
        raise LoopError("a vehicle stops thousands of times within an hour; check the units of lives and intervals")
    vehicle.burst, vehicle.burst_ends = 0, fleet.now + _BURST_HOURS


@rule(inline=False)
def take_what_is_there(fleet: Fleet, vehicle: Vehicle) -> None:
    """For each job on the order whose spare is missing. Call before worn parts leave for a pool."""
    place = 0
    while place < len(vehicle.jobs):
        part = vehicle.jobs[place]
        if _is_kept_waiting(fleet, part) and _can_do_without(fleet, vehicle, part):
            _swap_for_ready_jobs(fleet, vehicle, place)
            continue
        if _is_kept_waiting(fleet, part):
            shelves.take_held_part(fleet, vehicle, part)
        place += 1


@rule(inline=False)
def use_delivery(fleet: Fleet, vehicle: Vehicle) -> None:
    """A spare has come for a job that isn't on the order. A job whose worn part has left for a pool stays on it."""
    place = 0
    while place < len(vehicle.jobs):
        part, kept = vehicle.jobs[place], len(vehicle.jobs) - 1
        if _is_kept_waiting(fleet, part) and not part.job.circulates and _can_do_without(fleet, vehicle, part):
            _swap_for_ready_jobs(fleet, vehicle, place)
            for added in range(kept, len(vehicle.jobs)):
                if vehicle.jobs[added].job.shelved and vehicle.jobs[added].job.circulates:
                    shelves.send_worn_part(fleet, vehicle, vehicle.jobs[added])
        else:
            place += 1


@rule
def _is_kept_waiting(fleet: Fleet, part: Part) -> bool:
    """Whether its spare is missing, and takes any time to come."""
    return part.claim == AWAITED and fleet.shelves[part.job.shelf].supply.takes_time


@rule
def _can_do_without(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    return part.any_will_do and redundancy.can_run_without(fleet, vehicle, part)


@rule(inline=False)
def _swap_for_ready_jobs(fleet: Fleet, vehicle: Vehicle, place: int) -> None:
    """A job that lacks its spare is put off, and the ready jobs of the parts that back it up go last on the order."""
    part = vehicle.jobs[place]
    for later in range(place + 1, len(vehicle.jobs)):
        vehicle.jobs[later - 1] = vehicle.jobs[later]
    vehicle.jobs.pop()
    for other in vehicle.deferred:
        backs_it_up = redundancy.top_gate(vehicle, other) == redundancy.top_gate(vehicle, part)
        if backs_it_up and not other.on_order and redundancy.is_ready(vehicle, other):
            shelves.put_on_order(other)
            vehicle.jobs.append(other)
    _drop_ordered(vehicle.deferred, False)
    shelves.stop_waiting_for(fleet, vehicle, part)
    part.on_order = part.any_will_do = False
    failures.put_off(fleet, vehicle, part)
