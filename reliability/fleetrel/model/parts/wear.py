"""A part's life: it is fitted, it wears, and it is replaced, repaired or rejuvenated."""

from math import log

from fleetrel.kernel.min_tree import set_value
from fleetrel.kernel.rules import rule
from fleetrel.model.basics import draws
from fleetrel.model.basics.agenda import schedule
from fleetrel.model.basics.clock import SLACK
from fleetrel.model.plan import NEVER, REPAIR, Limit, Option
from fleetrel.model.state import NO_CLAIM, Fleet, Part, Vehicle


@rule
def restore(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """A part's job takes effect."""
    if part.job.kind == REPAIR:
        _repair(fleet, vehicle, part)
    else:
        _fit(fleet, vehicle, part, part.job)
    _begin_life(fleet, vehicle, part)


@rule(inline=False)
def fit(fleet: Fleet, vehicle: Vehicle, part: Part, option: Option) -> None:
    part.job = option
    restore(fleet, vehicle, part)


@rule
def _fit(fleet: Fleet, vehicle: Vehicle, part: Part, option: Option) -> None:
    if option.life.on_use != part.fitted.life.on_use:
        change_clock(vehicle, part, option)
    part.fitted = option
    part.virtual_age = 0.0
    part.repairs = 0
    part.fitted_use = vehicle.use
    part.fitted_time = fleet.now
    part.head_start = 0.0


@rule
def _repair(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    kept, lived = 1 - part.element.restoration, part.due - part.born
    if part.element.kijima == 1:
        part.virtual_age += kept * lived
    else:
        part.virtual_age = kept * (part.virtual_age + lived)
    part.repairs += 1
    part.fitted_use += vehicle.use - part.failed_use  # it didn't age while failed
    part.fitted_time += fleet.now - part.failed_time


@rule
def _begin_life(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Draw the next life, given survival to the part's virtual age."""
    part.failed = False
    part.on_order = False
    part.claim = NO_CLAIM
    part.stream = draws.advance(part.stream)
    part.inspections = part.stream
    part.born = reading(fleet, vehicle, part)
    part.warning = draws.draw(part.element.warning, part.stream, draws.WARNING)
    part.life_uniform = draws.uniform(part.stream, draws.LIFE)
    part.hazard = spent_hazard(fleet, vehicle, part) if part.virtual_age > 0 else 0.0
    schedule_failure(vehicle, part)
    if part.element.plannable:
        schedule_replacement(vehicle, part)


@rule
def schedule_failure(vehicle: Vehicle, part: Part) -> None:
    life = part.fitted.life
    if life.fixed:
        hours = life.mean
    elif part.hazard == 0:
        hours = draws.exceeded_by(life, part.life_uniform)
    else:
        hours = draws.value_at(life, part.hazard - log(part.life_uniform))
    part.due = part.born + max(vehicle.condition.life_factor * hours - part.virtual_age, 0.0)
    set_value(part.clock, part.slot, part.due)


@rule
def clear_failure(part: Part) -> None:
    set_value(part.clock, part.slot, NEVER)


@rule(inline=False)
def change_clock(vehicle: Vehicle, part: Part, option: Option) -> None:
    clear_failure(part)
    part.clock = vehicle.failures.use if option.life.on_use else vehicle.failures.time


@rule(inline=False)
def schedule_replacement(vehicle: Vehicle, part: Part) -> None:
    limit = part.element.replace_at
    schedule(vehicle.jobs_due, part.slot, part.fitted_use + _in_use(part, limit), part.fitted_time + limit.time)


@rule(inline=False)
def rejuvenate(fleet: Fleet, vehicle: Vehicle, part: Part, share: float) -> None:
    """Remove a share of a working part's wear. It keeps its unspent hazard, so nothing is redrawn."""
    now = reading(fleet, vehicle, part)
    if part.due > now + SLACK:
        unspent = unspent_hazard(fleet, vehicle, part)
        part.virtual_age *= 1 - share
        part.born = now - (1 - share) * (now - part.born)
        survive(fleet, vehicle, part, unspent)


@rule(inline=False)
def survive(fleet: Fleet, vehicle: Vehicle, part: Part, unspent: float) -> None:
    """Have a part fail once it has spent so much more hazard than it has by now."""
    part.hazard = spent_hazard(fleet, vehicle, part) + unspent
    part.life_uniform = 1.0
    schedule_failure(vehicle, part)


@rule
def unspent_hazard(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    return max(part.hazard - log(part.life_uniform) - spent_hazard(fleet, vehicle, part), 0.0)


@rule
def spent_hazard(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    age = part.virtual_age + (reading(fleet, vehicle, part) - part.born)
    return draws.hazard_at(part.fitted.life, age / vehicle.condition.life_factor)


@rule
def reading(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    """The clock that a part's life runs on."""
    return vehicle.use if part.fitted.life.on_use else fleet.now


@rule
def has_reached(fleet: Fleet, vehicle: Vehicle, part: Part, limit: Limit) -> bool:
    """Whether a part's real age, which repairs don't reset, has reached a limit."""
    return age_in_use(vehicle, part) + SLACK >= _in_use(part, limit) or age_in_time(fleet, part) + SLACK >= limit.time


@rule
def age_in_use(vehicle: Vehicle, part: Part) -> float:
    return (part.failed_use if part.failed else vehicle.use) - part.fitted_use


@rule
def age_in_time(fleet: Fleet, part: Part) -> float:
    return (part.failed_time if part.failed else fleet.now) - part.fitted_time


@rule
def shows_defect(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    return part.due - part.warning <= reading(fleet, vehicle, part) + SLACK


@rule
def value_left(fleet: Fleet, vehicle: Vehicle, part: Part) -> float:
    """A working part's price, times the life that it has left over the mean life of its sort."""
    if part.failed:
        return 0.0
    left = max(part.due - reading(fleet, vehicle, part), 0.0)
    return part.fitted.price * left / (part.fitted.life.mean * vehicle.condition.life_factor)


@rule
def _in_use(part: Part, limit: Limit) -> float:
    return min(limit.hours, limit.distance - part.head_start)
