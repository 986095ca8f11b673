"""A part's life: it is fitted, it wears, and it is replaced, repaired or rejuvenated."""

from typing import Final

from fleetrel.kernel.min_tree import set_value
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.categories import FAILED_HOURS_COST
from fleetrel.model.plan.values import NEVER, Law, Limit
from fleetrel.model.plan.work import NEW, REPAIR, Option
from fleetrel.model.rules import draws, ledger
from fleetrel.model.rules.agenda import schedule, unschedule
from fleetrel.model.rules.clock import SLACK
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import NO_CLAIM, Part
from fleetrel.model.state.vehicles import Vehicle

_SURVIVAL_TRIES: Final = 200


@rule
def restore(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """A part's job takes effect."""
    element = part.element
    if part.failed:
        count_failed_hours(fleet, vehicle, part)
    if element.repairable and part.job.kind == REPAIR:
        _repair(fleet, vehicle, part)
    else:
        _fit(fleet, vehicle, part, part.job)
    part.failed = part.dead = part.on_order = False
    part.claim = NO_CLAIM
    part.born = reading(fleet, vehicle, part)
    draw_life(fleet, vehicle, part, element.repairable and part.virtual_age > 0)
    if element.warranted:
        part.warranty.claimed = False
    if element.plannable:
        _clear_plans(vehicle, part)


@rule(inline=False)
def fit_new(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Whatever was in the position is forgotten."""
    part.job, part.job_rebuilds = part.element.options[NEW], 0
    part.failed = part.damaged = part.warranty.claimed = False
    restore(fleet, vehicle, part)


@rule
def _fit(fleet: Fleet, vehicle: Vehicle, part: Part, option: Option) -> None:
    part.rebuilds = part.job_rebuilds
    set_life(vehicle, part, option)
    part.virtual_age = 0.0
    part.repairs = 0
    part.fitted_use = vehicle.use
    part.fitted_time = fleet.now
    part.head_start = 0.0
    if part.element.warranted and not part.warranty.claimed:  # a refunded part gets only the rest of the term
        term, warranty = option.warranty, part.warranty
        warranty.ends_use = vehicle.use + term.use if min(term.use, term.time) < NEVER else -NEVER
        warranty.ends_time = fleet.now + term.time


@rule
def set_life(vehicle: Vehicle, part: Part, option: Option) -> None:
    life = option.lives[min(part.rebuilds, len(option.lives) - 1)] if option.counts_rebuilds else option.life
    if part.element.changes_clock and life.on_use != part.life.on_use:
        _change_clock(vehicle, part, life)
    part.fitted, part.life = option, life


@rule(inline=False)
def _change_clock(vehicle: Vehicle, part: Part, life: Law) -> None:
    clear_failure(part)
    part.clock = vehicle.failures.use if life.on_use else vehicle.failures.time


@rule
def _repair(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Defects that are repaired together restore the part once, so that saving them up gains nothing."""
    until = part.due if part.dead else min(part.due, reading(fleet, vehicle, part))
    kept, lived = 1 - part.element.restoration, (until - part.born) * part.pace
    if part.element.kijima == 1:
        part.virtual_age += kept * lived
    else:
        part.virtual_age = kept * (part.virtual_age + lived)
    part.repairs += part.defects.repairs if part.element.ages_with_defects else 1
    if part.dead:  # it didn't age meanwhile
        part.fitted_use += vehicle.use - part.failed_use
        part.fitted_time += fleet.now - part.failed_time


@rule
def _clear_plans(vehicle: Vehicle, part: Part) -> None:
    schedule_replacement(vehicle, part)
    if part.element.puts_off:
        _close_defects(vehicle, part)


@rule(inline=False)
def _close_defects(vehicle: Vehicle, part: Part) -> None:
    defects = part.defects
    defects.count = defects.repairs = 0
    defects.labour = 0.0
    for bill in defects.bills:
        bill.quantity = bill.refunded = 0.0
    part.hidden = part.any_will_do = False
    if part.element.ground_line >= 0:
        unschedule(vehicle.diary, ground_line(part))


@rule
def draw_life(fleet: Fleet, vehicle: Vehicle, part: Part, has_aged: bool) -> None:
    """Draw when it next fails, given survival to its virtual age."""
    part.stream = draws.advance(part.stream)
    if part.element.warns:
        part.inspections = part.stream
        part.warning = draws.draw(part.element.warning, part.stream, draws.WARNING)
    part.lot = draws.lot(part.stream, draws.LIFE)
    part.hazard = spent_hazard(fleet, vehicle, part) if has_aged else 0.0
    _schedule_failure(vehicle, part)


@rule
def _schedule_failure(vehicle: Vehicle, part: Part) -> None:
    life = part.life
    if life.fixed:
        hours = life.mean
    elif part.hazard == 0:
        hours = draws.exceeded_by(life, part.lot)
    else:
        hours = draws.value_at(life, part.hazard + draws.hazard_of(part.lot))
    left = max(vehicle.condition.life_factor * hours - part.virtual_age, 0.0)
    if part.element.delay_time:
        left += part.warning
    part.due = part.born + (left / part.pace if part.element.paced else left)
    set_value(part.clock, part.slot, part.due)


@rule
def clear_failure(part: Part) -> None:
    set_value(part.clock, part.slot, NEVER)


@rule
def schedule_replacement(vehicle: Vehicle, part: Part) -> None:
    limit = part.element.replace_at
    if part.element.plannable:
        schedule(vehicle.diary, job_line(part), part.fitted_use + _in_use(part, limit), part.fitted_time + limit.time)


@rule
def job_line(part: Part) -> int:
    return part.element.job_line + part.slot - part.element.first


@rule
def ground_line(part: Part) -> int:
    return part.element.ground_line + part.slot - part.element.first


@rule
def change_pace(part: Part, pace: float, at: float) -> None:
    """From a reading of its clock on. What it has lived by then, and what it has left, stay as much wear."""
    if pace != part.pace and part.due < NEVER:
        at, ratio = min(max(at, part.born), part.due), part.pace / pace
        part.born, part.due = at - (at - part.born) * ratio, at + (part.due - at) * ratio
        if not part.dead:
            set_value(part.clock, part.slot, part.due)
    part.pace = pace


@rule(inline=False)
def rejuvenate(fleet: Fleet, vehicle: Vehicle, part: Part, share: float) -> None:
    """Remove a share of a working part's wear. It keeps its unspent hazard, so nothing is redrawn."""
    now = reading(fleet, vehicle, part)
    if part.due > now + SLACK and not is_past_onset(fleet, vehicle, part):
        unspent = unspent_hazard(fleet, vehicle, part)
        part.virtual_age *= 1 - share
        part.born = now - (1 - share) * (now - part.born)
        survive(fleet, vehicle, part, unspent)


@rule(inline=False)
def survive(fleet: Fleet, vehicle: Vehicle, part: Part, unspent: float) -> None:
    """Have a part fail once it has spent so much more hazard than it has by now."""
    part.hazard = spent_hazard(fleet, vehicle, part) + unspent
    part.lot = draws.LOTS
    _schedule_failure(vehicle, part)


@rule(inline=False)
def draw_given_survival(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """For a part that was fitted some time ago, and is known to be working. It may have a defect by now."""
    if part.element.delay_time:
        for _ in range(_SURVIVAL_TRIES):
            if part.due > reading(fleet, vehicle, part):
                return
            draw_life(fleet, vehicle, part, False)
    survive(fleet, vehicle, part, draws.hazard_of(part.lot))


@rule
def unspent_hazard(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    return max(part.hazard + draws.hazard_of(part.lot) - spent_hazard(fleet, vehicle, part), 0.0)


@rule
def spent_hazard(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    return draws.hazard_at(part.life, wear_at(part, reading(fleet, vehicle, part)) / vehicle.condition.life_factor)


@rule
def wear_at(part: Part, at: float) -> float:
    """Its virtual age at a reading of its clock."""
    return part.virtual_age + (at - part.born) * part.pace


@rule
def reading(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    """The clock that a part's life runs on."""
    return vehicle.use if part.life.on_use else fleet.now


@rule
def has_reached(fleet: Fleet, vehicle: Vehicle, part: Part, limit: Limit) -> bool:
    """Whether a part's real age, which repairs don't reset, has reached a limit."""
    return age_in_use(vehicle, part) + SLACK >= _in_use(part, limit) or age_in_time(fleet, part) + SLACK >= limit.time


@rule
def age_in_use(vehicle: Vehicle, part: Part) -> float:
    """As far as anyone knows, so a hidden failure doesn't stop it."""
    return (part.failed_use if part.dead and not part.hidden else vehicle.use) - part.fitted_use


@rule
def age_in_time(fleet: Fleet, part: Part) -> float:
    return (part.failed_time if part.dead and not part.hidden else fleet.now) - part.fitted_time


@rule
def shows_defect(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    return part.due - part.warning / part.pace <= reading(fleet, vehicle, part) + SLACK


@rule
def is_past_onset(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    """In the delay-time model, whether its failure is now only a matter of time."""
    return part.element.delay_time and shows_defect(fleet, vehicle, part)


@rule
def count_failed_hours(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    part.account.failed_hours += fleet.now - part.counted_to
    price = part.element.failed_hour_price
    if (fleet.plan.prices_failed_hours or fleet.plan.counts_unpriced) and ledger.is_booked(fleet, price):
        paid = ledger.spend_since(fleet, vehicle.payer, part.account, FAILED_HOURS_COST, price, 1.0, part.counted_to)
        if part.element.by_chance:
            ledger.put_down_to_chance(fleet, FAILED_HOURS_COST, paid)
    part.counted_to = fleet.now


@rule
def life_left(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    """A working part's, over the mean life of its sort."""
    left = max(part.due - reading(fleet, vehicle, part), 0.0) * part.pace
    delay = part.element.warning.mean if part.element.delay_time else 0.0
    return left / (part.life.mean * vehicle.condition.life_factor + delay)


@rule
def _in_use(part: Part, limit: Limit) -> float:
    return min(limit.hours, limit.distance - part.head_start)
