"""Making up a work order. A part gets one job, and a job whose part is missing is left off."""

from fleetrel.errors import SimulationError
from fleetrel.kernel.rules import rule
from fleetrel.model.basics import draws
from fleetrel.model.basics.agenda import any_due, first_due, schedule, unschedule
from fleetrel.model.parts import policy
from fleetrel.model.parts.failures import defer
from fleetrel.model.parts.policy import AT_VISIT
from fleetrel.model.parts.wear import has_reached, shows_defect
from fleetrel.model.plan import INSPECTS, NEVER, REPAIR, REPLACES, Element, Option
from fleetrel.model.state import AWAITED, NO_CLAIM, Fleet, Part, Vehicle
from fleetrel.model.stock import shelves
from fleetrel.model.workshop.services import order_services, task_for


class LoopError(SimulationError):
    """A vehicle stops over and over while time all but stands still. `fleet.stuck` says why."""


_BURST_HOURS = 1.0
_MOST_IN_A_BURST = 2_000


@rule
def make_order(fleet: Fleet, vehicle: Vehicle) -> bool:
    """Fix the work order. False where the vehicle came for planned work, and none of it can be done."""
    if any_due(fleet, vehicle, vehicle.jobs_due):
        _add_due_jobs(fleet, vehicle)
    if len(vehicle.jobs) == 0 and not any_due(fleet, vehicle, vehicle.services_due):
        return False
    if len(vehicle.service_states) > 0:
        order_services(fleet, vehicle)
    if len(vehicle.deferred) > 0:
        _add_deferred_jobs(fleet, vehicle)
    for element in vehicle.type.preventive:
        if element.preventive_at_any_visit or len(vehicle.services) > 0:
            _add_preventive_jobs(fleet, vehicle, element)
    for part in vehicle.jobs:
        if part.job.kind == REPAIR:
            _consider_replacing(fleet, vehicle, part)
        if part.job.shelf >= 0:
            shelves.send_worn_part(fleet, vehicle, part)
    _guard_against_loops(fleet, vehicle)
    return True


@rule
def close_order(vehicle: Vehicle) -> None:
    vehicle.jobs.clear()
    vehicle.stopped = False
    vehicle.recovering = False


@rule(inline=False)
def take_delivery(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """The spare that a position was waiting for has come."""
    if part.on_order:
        vehicle.missing -= 1
    elif part.failed:
        defer(fleet, vehicle, part)
    else:
        schedule(vehicle.jobs_due, part.slot, NEVER, fleet.now)


@rule(inline=False)
def _add_due_jobs(fleet: Fleet, vehicle: Vehicle) -> None:
    while any_due(fleet, vehicle, vehicle.jobs_due):
        part = vehicle.parts[first_due(vehicle, vehicle.jobs_due)]
        _add_job(fleet, vehicle, part, part.element.replace_with)


@rule(inline=False)
def _add_job(fleet: Fleet, vehicle: Vehicle, part: Part, option: Option) -> None:
    """Order a part's job: the one already decided, or else a replacement with this option."""
    unschedule(vehicle.jobs_due, part.slot)
    if not part.failed and part.claim == NO_CLAIM:
        shelves.claim(fleet, part, option)
    if part.claim != AWAITED:
        part.on_order = True
        vehicle.jobs.append(part)


@rule(inline=False)
def _add_deferred_jobs(fleet: Fleet, vehicle: Vehicle) -> None:
    left = 0
    for part in vehicle.deferred:
        if part.claim == AWAITED:
            vehicle.deferred[left] = part
            left += 1
        elif not part.on_order:
            _add_job(fleet, vehicle, part, part.job)
    while len(vehicle.deferred) > left:
        vehicle.deferred.pop()


@rule(inline=False)
def _add_preventive_jobs(fleet: Fleet, vehicle: Vehicle, element: Element) -> None:
    """Block replacement, inspection, opportunity and a user's policy, for an element's working parts."""
    replaced, chance = task_for(vehicle, element, REPLACES) > 0, task_for(vehicle, element, INSPECTS)
    if not (replaced or chance > 0 or element.preventive_at_any_visit):
        return
    for slot in range(element.first, element.first + element.count):
        part = vehicle.parts[slot]
        if part.failed or part.on_order or part.claim != NO_CLAIM:
            continue
        if replaced or (chance > 0 and _finds_defect(fleet, vehicle, part, chance)) or _opportune(fleet, vehicle, part):
            _add_job(fleet, vehicle, part, element.replace_with)
        elif element.asks_at_visit:
            option = policy.ask(fleet, vehicle, part, AT_VISIT)
            if option >= 0:
                _add_job(fleet, vehicle, part, element.options[option])


@rule
def _finds_defect(fleet: Fleet, vehicle: Vehicle, part: Part, chance: float) -> bool:
    if not shows_defect(fleet, vehicle, part):
        return False
    part.inspections = draws.scramble(draws.advance(part.inspections))
    return draws.uniform(part.inspections, draws.INSPECTION) <= chance


@rule
def _opportune(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    element = part.element
    return has_reached(fleet, vehicle, part, element.opportunity_at) and shelves.at_hand(fleet, element.replace_with)


@rule(inline=False)
def _consider_replacing(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """A part that is about to be replaced anyway isn't repaired first."""
    element = part.element
    called_for = (
        has_reached(fleet, vehicle, part, element.replace_at)
        or has_reached(fleet, vehicle, part, element.opportunity_at)
        or task_for(vehicle, element, REPLACES) > 0
    )
    if called_for and shelves.at_hand(fleet, element.replace_with):
        shelves.claim(fleet, part, element.replace_with)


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
