"""A used vehicle's past. It is lived by the same rules, with visits that take no time and wait for nothing.

The past follows the scenario as written. The vehicle is then handed over to the strategy being run.
"""

from math import log

from fleetrel.model import draws, failures, parts
from fleetrel.model.agenda import due_at, planned_work_due, schedule, set_due
from fleetrel.model.clock import SLACK, WEEK, hours_until, next_open, snap, time_at
from fleetrel.model.duties import next_due, read_meter
from fleetrel.model.orders import make_order
from fleetrel.model.plan import NEVER, NEW, Kind, Known, Law, Service
from fleetrel.model.rule import Bits, rule, side_rule
from fleetrel.model.services import complete_services, interval_in_time, interval_in_use, restart_counter
from fleetrel.model.state import Fleet, Part, Vehicle
from fleetrel.model.visits import close_order


@side_rule
def start_new(fleet: Fleet, vehicle: Vehicle, stream: Bits) -> None:
    """Draw a vehicle's condition, and give it new parts and fresh service counters."""
    u, index = draws.uniform(stream, draws.CONDITION), 0
    while u > vehicle.kind.conditions[index].up_to:
        index += 1
    vehicle.condition = vehicle.kind.conditions[index]
    for part in vehicle.parts:
        element = part.element
        part.stream = draws.branch(stream ^ element.key, part.slot - element.first)
        parts.fit(fleet, vehicle, part, element.options[NEW])
    for counter in vehicle.counters:
        counter.stream = draws.branch(stream, counter.service.key)
        restart_counter(fleet, vehicle, counter.service)


@side_rule
def live_until_start(past: Fleet, vehicle: Vehicle, stream: Bits) -> bool:
    """Run a vehicle from new until time 0. False where it is new then."""
    age = vehicle.listing.age
    hours = draws.draw(age, stream, draws.AGE)
    if hours <= 0:
        return False
    _go_back(past, vehicle, age, hours)
    vehicle.hours_before = -vehicle.use
    vehicle.km_before = vehicle.hours_before * vehicle.kind.speed
    vehicle.on_duty = True
    vehicle.deferred.clear()
    vehicle.burst_ends = -NEVER
    start_new(past, vehicle, stream)
    for known in vehicle.listing.known:
        if known.is_service:  # it is done at its known time, with all that it includes and replaces
            time = min(_time_before(vehicle, known.ago, known.ago.mean), -10 * SLACK)
            _live_until(past, vehicle, time)
            schedule(vehicle.services_due, known.slot, NEVER, time)
    _live_until(past, vehicle, 0.0)
    for known in vehicle.listing.known:
        _recall(past, vehicle, known)
    past.now = 0.0
    vehicle.use = 0.0
    return True


@side_rule
def hand_over(past: Fleet, before: Vehicle, fleet: Fleet, vehicle: Vehicle) -> None:
    """Give a vehicle the parts and counters that its past left it. Parts that are new to it stay new."""
    kind = vehicle.kind
    vehicle.hours_before = before.hours_before
    vehicle.km_before = before.km_before if before.kind.speed > 0 else before.hours_before * kind.speed
    mileage = vehicle.km_before / kind.speed if fleet.plan.bands_by_distance else vehicle.hours_before
    vehicle.band_before = mileage * kind.bands_per_hour
    for part in vehicle.parts:
        if part.element.past_index >= 0:
            element, position = before.kind.elements[part.element.past_index], part.slot - part.element.first
            if position < element.count:
                _hand_over_part(past, before, before.parts[element.first + position], fleet, vehicle, part)
    for counter in vehicle.counters:
        _hand_over_counter(before, vehicle, counter.service, draws.uniform(counter.stream, draws.AGE))


@rule
def _time_before(vehicle: Vehicle, clock: Law, hours: float) -> float:
    runs = vehicle.kind.runs
    return min(snap(next_open(runs, time_at(runs, -hours)) if clock.on_use else -hours), 0.0)


@rule
def _go_back(past: Fleet, vehicle: Vehicle, clock: Law, hours: float) -> None:
    past.now = _time_before(vehicle, clock, hours)
    vehicle.use = hours_until(vehicle.kind.runs, past.now)


@side_rule
def _live_until(past: Fleet, vehicle: Vehicle, end: float) -> None:
    while True:
        time = next_due(past, vehicle)
        if time >= end:
            return
        past.now = time
        _act(past, vehicle)


@rule
def _act(past: Fleet, vehicle: Vehicle) -> None:
    read_meter(past, vehicle)
    failures.fail_worn_out_parts(past, vehicle)
    if (vehicle.stopped or planned_work_due(past, vehicle)) and make_order(past, vehicle):
        if len(vehicle.services) > 0:
            complete_services(past, vehicle)
        for job in vehicle.jobs:
            parts.fit(past, vehicle, job, job.job)
        close_order(vehicle)


@side_rule
def _recall(past: Fleet, vehicle: Vehicle, known: Known) -> None:
    """What a roster knows replaces what was simulated. The part is one that has survived to its age."""
    _go_back(past, vehicle, known.ago, known.ago.mean)
    if known.is_service:
        restart_counter(past, vehicle, vehicle.kind.services[known.slot])
        return
    part = vehicle.parts[known.slot]
    parts.fit(past, vehicle, part, part.element.options[NEW])
    past.now = 0.0
    vehicle.use = 0.0
    parts.survive(past, vehicle, part, -log(part.luck))


@side_rule
def _hand_over_part(past: Fleet, before: Vehicle, old: Part, fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    option = part.element.options[old.fitted.kind]
    parts.change_clock(vehicle, part, option)
    part.fitted = option
    stretch = _stretch(before.kind, old.fitted.life, vehicle.kind, option.life)
    part.stream = old.stream
    part.inspections = old.inspections
    part.repairs = old.repairs
    part.virtual_age = stretch * old.virtual_age
    part.born = stretch * old.born
    if old.element.warning.mean > 0:  # else it keeps the one that it drew under this strategy
        part.warning = stretch * old.warning
    part.fitted_use = old.fitted_use
    part.fitted_time = old.fitted_time
    if before.kind.speed > 0 and vehicle.kind.speed > 0:
        part.head_start = parts.age_in_use(before, old) * (before.kind.speed / vehicle.kind.speed - 1)
    if old.failed:
        _carry_failure(old, fleet, vehicle, part, stretch)
        return
    parts.survive(fleet, vehicle, part, parts.unspent_hazard(past, before, old))
    if old.due <= SLACK and not option.life.fixed:  # no hazard is left, even if the law jumps just here
        part.due = 0.0
        set_due(part.clock, part.slot, 0.0)
    parts.schedule_replacement(vehicle, part)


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
def _stretch(old_kind: Kind, old: Law, kind: Kind, law: Law) -> float:
    """Hours on a law's clock that are as much wear as one hour was on the old law's."""
    stretch = 1.0
    if old.on_use != law.on_use:
        running = old_kind.runs.weekly / WEEK
        stretch = running if law.on_use else 1 / running
    return stretch * old_kind.speed / kind.speed if law.by_distance and old_kind.speed > 0 else stretch


@side_rule
def _hand_over_counter(before: Vehicle, vehicle: Vehicle, service: Service, random_share: float) -> None:
    """Keep the share of the interval that is left on each clock, or on the other where it had only one."""
    by_use = by_time = NEVER
    if service.past_index >= 0:
        old, due = before.kind.services[service.past_index], before.services_due
        by_use = _share_left(due_at(due.use, old.index), interval_in_use(before, old))
        by_time = _share_left(due_at(due.time, old.index), interval_in_time(before, old))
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
