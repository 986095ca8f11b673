"""A used vehicle's past. It is lived by the same rules, with visits that take no time and wait for nothing.

The past follows the scenario as written. The vehicle is then handed over to the strategy being run.
"""

from math import log

from fleetrel.kernel.min_tree import set_value, value_of
from fleetrel.kernel.rules import Bits, rule
from fleetrel.model.basics import draws
from fleetrel.model.basics.agenda import schedule
from fleetrel.model.basics.clock import SLACK, WEEK, hours_until, next_open, snap, time_at
from fleetrel.model.parts import failures, wear
from fleetrel.model.plan import NEVER, NEW, KnownAge, Law, Service, VehicleType
from fleetrel.model.state import Fleet, Part, Vehicle
from fleetrel.model.workshop.services import interval_in_time, interval_in_use, restart_counter


@rule(inline=False)
def start_new(fleet: Fleet, vehicle: Vehicle, stream: Bits) -> None:
    """Draw a vehicle's condition, and give it new parts and fresh service counters."""
    u, index = draws.uniform(stream, draws.CONDITION), 0
    while u > vehicle.type.conditions[index].up_to:
        index += 1
    vehicle.condition = vehicle.type.conditions[index]
    for part in vehicle.parts:
        element = part.element
        part.stream = draws.branch(stream ^ element.key, part.slot - element.first)
        wear.fit(fleet, vehicle, part, element.options[NEW])
    for state in vehicle.service_states:
        state.stream = draws.branch(stream, state.service.key)
        restart_counter(fleet, vehicle, state.service)


@rule(inline=False)
def go_back_to_new(past: Fleet, vehicle: Vehicle, number: int, stream: Bits) -> bool:
    """Make the past's vehicle stand for one of the fleet's, when that was new. False where it is new at time 0."""
    vehicle.number = number
    vehicle.entry = vehicle.type.entries[number]
    age = vehicle.entry.age
    hours = draws.draw(age, stream, draws.AGE)
    if hours <= 0:
        return False
    _go_back(past, vehicle, age, hours)
    vehicle.hours_before = -vehicle.use
    vehicle.km_before = vehicle.hours_before * vehicle.type.speed
    vehicle.on_duty = True
    vehicle.deferred.clear()
    vehicle.burst_ends = -NEVER
    start_new(past, vehicle, stream)
    return True


@rule
def time_of_known_service(vehicle: Vehicle, known: KnownAge) -> float:
    return min(_time_before(vehicle, known.ago, known.ago.mean), -10 * SLACK)


@rule
def recall_known_ages(past: Fleet, vehicle: Vehicle) -> None:
    for known in vehicle.entry.known:
        _recall(past, vehicle, known)
    past.now = 0.0
    vehicle.use = 0.0


@rule(inline=False)
def hand_over(past: Fleet, before: Vehicle, fleet: Fleet, vehicle: Vehicle) -> None:
    """Give a vehicle the parts and counters that its past left it. Parts that are new to it stay new."""
    kind = vehicle.type
    vehicle.hours_before = before.hours_before
    vehicle.km_before = before.km_before if before.type.speed > 0 else before.hours_before * kind.speed
    mileage = vehicle.km_before / kind.speed if fleet.plan.bands_by_distance else vehicle.hours_before
    vehicle.band_before = mileage * kind.bands_per_hour
    for part in vehicle.parts:
        if part.element.past_index >= 0:
            element, position = before.type.elements[part.element.past_index], part.slot - part.element.first
            if position < element.count:
                _hand_over_part(past, before, before.parts[element.first + position], fleet, vehicle, part)
    for state in vehicle.service_states:
        _hand_over_counter(before, vehicle, state.service, draws.uniform(state.stream, draws.AGE))


@rule
def _time_before(vehicle: Vehicle, clock: Law, hours: float) -> float:
    runs = vehicle.type.runs
    return min(snap(next_open(runs, time_at(runs, -hours)) if clock.on_use else -hours), 0.0)


@rule
def _go_back(past: Fleet, vehicle: Vehicle, clock: Law, hours: float) -> None:
    past.now = _time_before(vehicle, clock, hours)
    vehicle.use = hours_until(vehicle.type.runs, past.now)


@rule(inline=False)
def _recall(past: Fleet, vehicle: Vehicle, known: KnownAge) -> None:
    """What a roster knows replaces what was simulated. The part is one that has survived to its age."""
    _go_back(past, vehicle, known.ago, known.ago.mean)
    if known.is_service:
        restart_counter(past, vehicle, vehicle.type.services[known.slot])
        return
    part = vehicle.parts[known.slot]
    wear.fit(past, vehicle, part, part.element.options[NEW])
    past.now = 0.0
    vehicle.use = 0.0
    wear.survive(past, vehicle, part, -log(part.life_uniform))


@rule(inline=False)
def _hand_over_part(past: Fleet, before: Vehicle, old: Part, fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    option = part.element.options[old.fitted.kind]
    wear.change_clock(vehicle, part, option)
    part.fitted = option
    stretch = _stretch(before.type, old.fitted.life, vehicle.type, option.life)
    part.stream = old.stream
    part.inspections = old.inspections
    part.repairs = old.repairs
    part.virtual_age = stretch * old.virtual_age
    part.born = stretch * old.born
    if old.element.warning.mean > 0:  # else it keeps the one that it drew under this strategy
        part.warning = stretch * old.warning
    part.fitted_use = old.fitted_use
    part.fitted_time = old.fitted_time
    if before.type.speed > 0 and vehicle.type.speed > 0:
        part.head_start = wear.age_in_use(before, old) * (before.type.speed / vehicle.type.speed - 1)
    if old.failed:
        _carry_failure(old, fleet, vehicle, part, stretch)
        return
    wear.survive(fleet, vehicle, part, wear.unspent_hazard(past, before, old))
    if old.due <= SLACK and not option.life.fixed:  # no hazard is left, even if the law jumps just here
        part.due = 0.0
        set_value(part.clock, part.slot, 0.0)
    wear.schedule_replacement(vehicle, part)


@rule
def _carry_failure(old: Part, fleet: Fleet, vehicle: Vehicle, part: Part, stretch: float) -> None:
    part.failed = True
    part.failed_use = old.failed_use
    part.failed_time = old.failed_time
    part.due = stretch * old.due
    vehicle.deferred.append(part)
    failures.respond(fleet, vehicle, part, failures.mode_of(part))
    failures.defer(fleet, vehicle, part)


@rule
def _stretch(old_kind: VehicleType, old: Law, kind: VehicleType, law: Law) -> float:
    """Hours on a law's clock that are as much wear as one hour was on the old law's."""
    stretch = 1.0
    if old.on_use != law.on_use:
        running = old_kind.runs.weekly / WEEK
        stretch = running if law.on_use else 1 / running
    return stretch * old_kind.speed / kind.speed if law.by_distance and old_kind.speed > 0 else stretch


@rule(inline=False)
def _hand_over_counter(before: Vehicle, vehicle: Vehicle, service: Service, random_share: float) -> None:
    """Keep the share of the interval that is left on each clock, or on the other where it had only one."""
    by_use = by_time = NEVER
    if service.past_index >= 0:
        old, due = before.type.services[service.past_index], before.services_due
        by_use = _share_left(value_of(due.use, old.index), interval_in_use(before, old))
        by_time = _share_left(value_of(due.time, old.index), interval_in_time(before, old))
    either = min(by_use, by_time) if min(by_use, by_time) < NEVER else random_share
    use = _left(by_use if by_use < NEVER else either, interval_in_use(vehicle, service))
    time = _left(by_time if by_time < NEVER else either, interval_in_time(vehicle, service))
    schedule(vehicle.services_due, service.index, use, time)


@rule
def _share_left(due: float, interval: float) -> float:
    return due / interval if interval < NEVER else NEVER


@rule
def _left(share: float, interval: float) -> float:
    return share * interval if interval < NEVER else NEVER
