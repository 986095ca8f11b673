"""What a failure does: it stops the vehicle, is put off, or goes unnoticed."""

from math import ceil
from typing import Final

from fleetrel.kernel.min_tree import set_value, value_of
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.books import BANDS
from fleetrel.model.accounts.categories import FAILURE_COST, ROAD_CALL_COST
from fleetrel.model.accounts.counters import SubjectAccount
from fleetrel.model.plan.work import HIDDEN, ROAD_CALL, Element, Mode, Work
from fleetrel.model.rules import draws, ledger, redundancy, responses, shelves, tracing, wear
from fleetrel.model.rules.agenda import first_due, schedule
from fleetrel.model.rules.clock import SLACK, next_open
from fleetrel.model.rules.wear import has_reached
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import AWAITED, Part
from fleetrel.model.state.vehicles import Vehicle

MOST_DEFECTS: Final = 1000
"""A part with so many failures open is dead."""


@rule
def worn_out_part(vehicle: Vehicle) -> Part:
    """A part whose life is used up, given that there is one."""
    return vehicle.parts[first_due(vehicle, vehicle.failures)]


@rule
def fail(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    element, mode, first = part.element, draw_mode(part), not part.failed
    if first:
        part.counted_to = fleet.now
    part.failed = part.dead = True
    part.failed_use, part.failed_time, part.mode = vehicle.use, fleet.now, mode.index
    wear.clear_failure(part)
    stops = True
    if element.puts_off:
        _open_defect(part, first)
        stops = redundancy.has_failed(fleet, vehicle, part) if element.redundant else mode.effect <= ROAD_CALL
    hides = element.hides and mode.effect == HIDDEN and not stops and first
    event = events.FAILURE if stops else events.HIDDEN_FAILURE if hides else events.DEFERRED_FAILURE
    _count(fleet, vehicle, part, mode, event)
    if element.damages:
        _damage_others(fleet, vehicle, part, mode)
    if hides:
        part.hidden = True
        return
    responses.respond(fleet, vehicle, part)
    if stops or (element.can_write_off and vehicle.written_off):
        _break_down(fleet, vehicle, part, mode)
    else:
        _carry_on(fleet, vehicle, part, first)


@rule
def draw_mode(part: Part) -> Mode:
    modes, index = part.element.modes, 0
    if part.element.has_modes:
        u = draws.uniform(part.stream, draws.MODE)
        while u > modes[index].up_to:
            index += 1
    return modes[index]


@rule(inline=False)
def fail_now(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Cut a working part's life short."""
    part.due = min(part.due, wear.reading(fleet, vehicle, part))
    set_value(part.clock, part.slot, part.due)


@rule(inline=False)
def reveal(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """A hidden failure becomes known, and counts as deferred from now. Its job is yet to be decided."""
    part.hidden = False
    part.failed_use = part.defects.since_use = vehicle.use
    part.failed_time = part.defects.since_time = fleet.now
    tracing.note_part(fleet, events.FOUND, part, -1, 0.0, 0.0)
    put_off(fleet, vehicle, part)


@rule(inline=False)
def put_off(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """A failure joins the next visit, unless it first becomes planned work or grounds the vehicle."""
    vehicle.deferred.append(part)
    plan_repair(fleet, vehicle, part)
    _plan_grounding(vehicle, part, part.defects.since_use, part.defects.since_time)


@rule(inline=False)
def plan_repair(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Set when a deferred failure becomes planned work: at its limit, or when the part's replacement is due."""
    limit, defects, line = part.element.defer_at_most, part.defects, wear.job_line(part)
    use, time = defects.since_use + limit.use, defects.since_time + limit.time
    if not part.dead:
        wear.schedule_replacement(vehicle, part)
        use, time = min(use, value_of(vehicle.diary.use, line)), min(time, value_of(vehicle.diary.time, line))
    is_at_age_limit = has_reached(fleet, vehicle, part, part.element.replace_at)
    schedule(vehicle.diary, line, use, fleet.now if is_at_age_limit else time)


@rule
def stop_for(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Put a part's job on the order, and have the vehicle wait for its spare."""
    bring_in(vehicle, part.account, part.job.work, part.element.by_chance)
    if not part.on_order:
        shelves.put_on_order(part)
        vehicle.jobs.append(part)
        if part.job.shelved and part.claim == AWAITED:
            shelves.wait_for(fleet, vehicle, part)


@rule
def bring_in(vehicle: Vehicle, cause: SubjectAccount, work: Work, by_chance: bool) -> None:
    """The first cause of a stop takes the blame, and names the workshop."""
    if not vehicle.stopped:
        vehicle.stopped = True
        vehicle.blame, vehicle.by_chance = cause, by_chance
        vehicle.order_for = vehicle.site = work.workshop if work.placed and work.workshop >= 0 else vehicle.type.home


@rule
def _open_defect(part: Part, first: bool) -> None:
    part.defects.count += 1
    if first:
        part.defects.since_use, part.defects.since_time = part.failed_use, part.failed_time


@rule
def _break_down(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> None:
    if part.element.puts_off and part.on_order:  # it was grounded at this very instant, perhaps for another job
        shelves.recount_missing(fleet, vehicle)
    if part.element.puts_off:
        part.any_will_do = part.element.redundant
    if part.element.in_system and not vehicle.stopped:
        for system in part.element.systems:
            fleet.books.systems[system].stops += 1
    stop_for(fleet, vehicle, part)
    account = vehicle.account
    if account.stopped == 0:
        account.stopped = 1.0
        account.first_stop = account.running_hours + vehicle.use - vehicle.counted_use
    if part.element.redundant:
        _reveal_all(fleet, vehicle, redundancy.top_gate(vehicle, part))
    if part.element.calls_recovery and mode.effect == ROAD_CALL:
        _call_for_recovery(fleet, vehicle, part)


@rule(inline=False)
def _carry_on(fleet: Fleet, vehicle: Vehicle, part: Part, first: bool) -> None:
    """With a deferred failure, most parts stay in use, and can fail again."""
    if part.element.ages_with_defects and part.defects.count < MOST_DEFECTS and not part.on_order:
        part.dead = False
        wear.draw_life(fleet, vehicle, part, True)
    if first:
        put_off(fleet, vehicle, part)
    else:
        _plan_grounding(vehicle, part, vehicle.use, fleet.now)
    for booking in vehicle.bookings:
        booking.hours = -1.0


@rule
def _plan_grounding(vehicle: Vehicle, part: Part, use: float, time: float) -> None:
    if part.element.ground_line >= 0:
        line, limit, diary = wear.ground_line(part), part.element.modes[part.mode].ground_after, vehicle.diary
        use, time = min(use + limit.use, value_of(diary.use, line)), min(time + limit.time, value_of(diary.time, line))
        schedule(diary, line, use, time)


@rule(inline=False)
def _working(vehicle: Vehicle, element: Element) -> int:
    working = 0
    for slot in range(element.first, element.first + element.count):
        working += not vehicle.parts[slot].dead
    return working


@rule(inline=False)
def _reveal_all(fleet: Fleet, vehicle: Vehicle, top: int) -> None:
    """Those below a gate."""
    gates = vehicle.type.gates
    for number in range(gates[top].first_gate, top + 1):
        for slot in range(gates[number].first_slot, gates[number].end_slot):
            if vehicle.parts[slot].hidden:
                reveal(fleet, vehicle, vehicle.parts[slot])
                responses.respond(fleet, vehicle, vehicle.parts[slot])


@rule(inline=False)
def _damage_others(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> None:
    """One uniform number says whether another element is damaged, and then which of its working parts."""
    if part.damaged:
        part.damaged = False
        return
    for damage in mode.damages:
        u, element = draws.uniform(part.stream, damage.key), vehicle.type.elements[damage.element]
        if u <= damage.chance:
            pick = ceil(u / damage.chance * _working(vehicle, element))
            for slot in range(element.first, element.first + element.count):
                other = vehicle.parts[slot]
                pick -= not other.dead
                if pick == 0 and not other.dead:
                    other.damaged = True
                    fail_now(fleet, vehicle, other)


@rule
def _count(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode, event: int) -> None:
    if fleet.plan.is_prehistory:
        return
    part.account.failures += 1
    vehicle.account.failures += 1
    fleet.failures += 1
    fleet.step.failures += 1
    fleet.books.modes[mode.counter].total += 1
    fleet.books.step_failures[fleet.change_outs + part.element.subject].total += 1
    band = vehicle.band_before + vehicle.use * vehicle.type.bands_per_hour
    if 0 <= band < BANDS:
        fleet.books.bands[int(band)].failures += 1
    cost = 0.0
    if fleet.plan.has_prices:
        quantity = draws.draw_quantity(mode.cost, part.stream, draws.COST)
        cost = ledger.spend(fleet, vehicle.payer, part.account, FAILURE_COST, mode.cost, quantity)
        if part.element.by_chance:
            ledger.put_down_to_chance(fleet, FAILURE_COST, cost)
    tracing.note_part(fleet, event, part, mode.index, 0.0, cost)


@rule(inline=False)
def _call_for_recovery(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    kind = vehicle.type
    # A part that use wears out at the very end of a shift does so on the road.
    since = fleet.now - 2 * SLACK if part.life.on_use else fleet.now
    is_on_the_road = vehicle.on_duty and not fleet.plan.is_prehistory and next_open(kind.runs, since) <= fleet.now
    if is_on_the_road and not vehicle.recovering:
        hours = draws.draw(kind.recovery, part.stream, draws.RECOVERY)
        vehicle.recovering = True
        vehicle.recovered_at = fleet.now + hours
        part.account.road_calls += 1
        vehicle.account.road_calls += 1
        quantity = draws.draw_quantity(kind.recovery_cost, part.stream, draws.RECOVERY_COST)
        cost = ledger.spend(fleet, vehicle.payer, part.account, ROAD_CALL_COST, kind.recovery_cost, quantity)
        if part.element.by_chance:
            ledger.put_down_to_chance(fleet, ROAD_CALL_COST, cost)
        tracing.note_part(fleet, events.ROAD_CALL, part, -1, hours, cost)
