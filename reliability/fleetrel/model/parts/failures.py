"""What a failure does, and what is decided about it."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events, ledger
from fleetrel.model.accounts.books import BANDS
from fleetrel.model.accounts.categories import FAILURE_COST, ROAD_CALL_COST
from fleetrel.model.basics import draws
from fleetrel.model.basics.agenda import first_due, is_due, schedule, unschedule
from fleetrel.model.basics.clock import SLACK, next_open
from fleetrel.model.parts import policy
from fleetrel.model.parts.wear import clear_failure, has_reached
from fleetrel.model.plan import DEFERRED, NEVER, ROAD_CALL, Choice, Element, Mode, Option
from fleetrel.model.state import AWAITED, NO_CLAIM, Fleet, Part, Vehicle
from fleetrel.model.stock import shelves


@rule
def worn_out_part(vehicle: Vehicle) -> Part:
    """A part whose life is used up, given that there is one."""
    return vehicle.parts[first_due(vehicle, vehicle.failures)]


@rule
def fail(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    element = part.element
    part.failed = True
    part.failed_use = vehicle.use
    part.failed_time = fleet.now
    clear_failure(part)
    mode = mode_of(part)
    stops = _working(vehicle, element) < element.needed if element.needed else mode.effect != DEFERRED
    _count(fleet, vehicle, part, mode)
    events.note_part(fleet, events.FAILURE if stops else events.DEFERRED_FAILURE, part, mode.index, 0.0, mode.cost)
    if part.claim == NO_CLAIM:  # else that claim serves the failure
        respond(fleet, vehicle, part, mode)
    if not stops:
        vehicle.deferred.append(part)
        defer(fleet, vehicle, part)
        return
    _stop_for(fleet, vehicle, part)
    if mode.effect == ROAD_CALL:
        _call_for_recovery(fleet, vehicle, part)


@rule
def mode_of(part: Part) -> Mode:
    modes, index = part.element.modes, 0
    if len(modes) > 1:
        u = draws.uniform(part.stream, draws.MODE)
        while u > modes[index].up_to:
            index += 1
    return modes[index]


@rule
def respond(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> None:
    """Decide a failed part's job, and claim the part that it needs."""
    shelves.claim(fleet, part, _option_for(fleet, vehicle, part, mode))


@rule(inline=False)
def defer(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Set when a deferred failure becomes planned work, unless its replacement is due already."""
    if has_reached(fleet, vehicle, part, part.element.replace_at):
        schedule(vehicle.jobs_due, part.slot, NEVER, fleet.now)
    elif not is_due(fleet, vehicle, vehicle.jobs_due, part.slot):
        limit = part.element.defer_at_most
        use = part.failed_use + min(limit.distance, limit.hours)
        schedule(vehicle.jobs_due, part.slot, use, part.failed_time + limit.time)


@rule
def _option_for(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> Option:
    for choice in mode.choices:
        if not choice.conditional or _holds(fleet, vehicle, part, choice):
            return choice.option
    return part.element.options[policy.ask(fleet, vehicle, part, mode.index)]


@rule
def _holds(fleet: Fleet, vehicle: Vehicle, part: Part, choice: Choice) -> bool:
    return (
        part.repairs < choice.max_repairs
        and not has_reached(fleet, vehicle, part, choice.max_age)
        and (not choice.if_in_stock or shelves.at_hand(fleet, choice.option))
        and (choice.up_to >= 1 or draws.uniform(part.stream, draws.RESPONSE) <= choice.up_to)
    )


@rule(inline=False)
def _working(vehicle: Vehicle, element: Element) -> int:
    working = 0
    for slot in range(element.first, element.first + element.count):
        working += not vehicle.parts[slot].failed
    return working


@rule
def _count(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> None:
    part.account.failures += 1
    vehicle.account.failures += 1
    fleet.step.failures += 1
    fleet.books.modes[mode.counter].total += 1
    ledger.spend(fleet, vehicle, part.account, FAILURE_COST, mode.cost)
    band = vehicle.band_before + vehicle.use * vehicle.type.bands_per_hour
    if 0 <= band < BANDS:
        fleet.books.bands[int(band)].failures += 1


@rule
def _stop_for(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    if not vehicle.stopped:
        vehicle.stopped = True
        vehicle.blame = part.account
    part.on_order = True
    vehicle.jobs.append(part)
    if part.element.plannable:
        unschedule(vehicle.jobs_due, part.slot)
    if part.claim == AWAITED:
        shelves.wait_for(fleet, vehicle, part)


@rule(inline=False)
def _call_for_recovery(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    kind = vehicle.type
    # A part that use wears out at the very end of a shift does so on the road.
    since = fleet.now - 2 * SLACK if part.fitted.life.on_use else fleet.now
    running = vehicle.on_duty and next_open(kind.runs, since) <= fleet.now
    if running and not vehicle.recovering:
        hours = draws.draw(kind.recovery, part.stream, draws.RECOVERY)
        vehicle.recovering = True
        vehicle.recovered_at = fleet.now + hours
        part.account.road_calls += 1
        vehicle.account.road_calls += 1
        ledger.spend(fleet, vehicle, part.account, ROAD_CALL_COST, kind.recovery_cost)
        events.note_part(fleet, events.ROAD_CALL, part, -1, hours, kind.recovery_cost)
