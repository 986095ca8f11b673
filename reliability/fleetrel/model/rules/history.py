"""A vehicle's start: from new, as a successor, or after a past.

A used vehicle's past follows the scenario as written. It is then handed over to the strategy being run.
"""

from fleetrel.kernel.min_tree import set_value, value_of
from fleetrel.kernel.rules import Bits, rule
from fleetrel.model.accounts import events
from fleetrel.model.plan.depot import KnownAge, VehicleType
from fleetrel.model.plan.values import NEVER, Law, Limit
from fleetrel.model.plan.work import ON_DATES, ONCE
from fleetrel.model.rules import ages, draws, failures, responses, services, tracing, wear
from fleetrel.model.rules.agenda import schedule
from fleetrel.model.rules.clock import SLACK, hours_until, next_date, next_open, snap, time_at
from fleetrel.model.rules.services import interval_in_time, interval_in_use
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part, ServiceState
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.scenario.values.units import WEEK


@rule
def draw_condition(vehicle: Vehicle, stream: Bits) -> None:
    u, index = draws.uniform(stream, draws.CONDITION), 0
    while u > vehicle.type.conditions[index].up_to:
        index += 1
    vehicle.condition = vehicle.type.conditions[index if vehicle.entry.condition < 0 else vehicle.entry.condition]


@rule(inline=False)
def start_new(fleet: Fleet, vehicle: Vehicle, stream: Bits) -> None:
    """Give a vehicle new parts, and start its services and its diary."""
    vehicle.stream = stream
    start_diary(fleet, vehicle)
    for part in vehicle.parts:
        element = part.element
        part.stream = draws.branch(stream ^ element.key, part.slot - element.first)
        wear.fit_new(fleet, vehicle, part)
    for state in vehicle.service_states:
        state.stream = draws.branch(stream, state.service.key)
        services.start_service(fleet, vehicle, state)


@rule
def start_diary(fleet: Fleet, vehicle: Vehicle) -> None:
    """Enter what depends on the vehicle's age."""
    kind = vehicle.type
    if kind.paced:
        ages.set_paces(fleet, vehicle, fleet.now)
    if kind.retires:
        schedule(vehicle.diary, kind.retirement_line, ages.retirement_use(vehicle), ages.retirement_time(vehicle))


@rule(inline=False)
def go_back_to_new(past: Fleet, vehicle: Vehicle, number: int, stream: Bits) -> bool:
    """Make the past's vehicle stand for one of the fleet's, when that was new. False where it is new at time 0.

    Its use and its calendar may start at different times, so that each reads what the roster says at time 0.
    """
    vehicle.number = number
    entry = vehicle.entry = vehicle.type.entries[number]
    hours = draws.draw(entry.age, stream, draws.AGE)
    if hours <= 0 and entry.calendar_age <= 0:
        return False
    _go_back(past, vehicle, entry.age.on_use, hours)
    runs_from = past.now
    if entry.calendar_age >= 0:
        past.now = snap(-entry.calendar_age)
    vehicle.born_time, vehicle.born_use = past.now, vehicle.use
    vehicle.hours_before = entry.hour_meter if entry.hour_meter >= 0 else -vehicle.use
    vehicle.km_before = -vehicle.use * vehicle.type.speed
    vehicle.on_duty = True
    vehicle.deferred.clear()
    vehicle.burst_ends = -NEVER
    draw_condition(vehicle, stream)
    start_new(past, vehicle, stream)
    if runs_from < past.now:
        past.now = runs_from
        start_diary(past, vehicle)
    return True


@rule
def time_of_known_service(vehicle: Vehicle, known: KnownAge) -> float:
    return min(_time_before(vehicle, known.on_use, known.hours_ago), -10 * SLACK)


@rule
def recall_known_ages(past: Fleet, vehicle: Vehicle) -> None:
    for known in vehicle.entry.known:
        _recall(past, vehicle, known)
    past.now = 0.0
    vehicle.use = 0.0


@rule
def _time_before(vehicle: Vehicle, on_use: bool, hours: float) -> float:
    runs = vehicle.type.runs
    return min(snap(next_open(runs, time_at(runs, -hours)) if on_use else -hours), 0.0)


@rule
def _go_back(past: Fleet, vehicle: Vehicle, on_use: bool, hours: float) -> None:
    past.now = _time_before(vehicle, on_use, hours)
    vehicle.use = hours_until(vehicle.type.runs, past.now)


@rule(inline=False)
def _recall(past: Fleet, vehicle: Vehicle, known: KnownAge) -> None:
    """What a roster knows replaces what was simulated. The part is one that has survived to its age."""
    _go_back(past, vehicle, known.on_use, known.hours_ago)
    if vehicle.entry.calendar_age >= 0 and known.on_use:  # the clock that is worked out stays within its life
        past.now = max(past.now, vehicle.born_time)
    elif vehicle.entry.calendar_age >= 0:
        vehicle.use = max(vehicle.use, vehicle.born_use)
    if known.is_service:
        services.count_from_now(past, vehicle, vehicle.service_states[known.slot])
        return
    part = vehicle.parts[known.slot]
    wear.fit_new(past, vehicle, part)
    past.now = 0.0
    vehicle.use = 0.0
    wear.draw_given_survival(past, vehicle, part)


@rule(inline=False)
def hand_over(past: Fleet, before: Vehicle, fleet: Fleet, vehicle: Vehicle) -> None:
    """Give a vehicle the age, parts and services that its past left it. Parts that are new to it stay new."""
    kind = vehicle.type
    vehicle.born_time, vehicle.born_use = before.born_time, before.born_use
    vehicle.hours_before = before.hours_before
    vehicle.km_before = before.km_before if before.type.speed > 0 else before.hours_before * kind.speed
    mileage = vehicle.km_before / kind.speed if fleet.plan.bands_by_distance else vehicle.hours_before
    vehicle.band_before = mileage * kind.bands_per_hour
    start_diary(fleet, vehicle)
    for part in vehicle.parts:
        if part.element.past_index >= 0:
            element, position = before.type.elements[part.element.past_index], part.slot - part.element.first
            if position < element.count:
                _hand_over_part(past, before, before.parts[element.first + position], fleet, vehicle, part)
    for state in vehicle.service_states:
        _hand_over_service(before, fleet, vehicle, state)
    if fleet.tracing:
        _note_what_is_overdue(fleet, vehicle)


@rule(inline=False)
def _hand_over_part(past: Fleet, before: Vehicle, old: Part, fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    part.rebuilds = old.rebuilds
    wear.set_life(vehicle, part, part.element.options[old.fitted.kind])
    stretch = _stretch(before.type, old.life, vehicle.type, part.life)
    part.stream = old.stream
    part.inspections = old.inspections
    part.repairs = old.repairs
    part.virtual_age = stretch * old.virtual_age
    part.born = stretch * old.born * old.pace / part.pace
    if old.element.warning.mean > 0:  # else it keeps the one that it drew under this strategy
        part.warning = stretch * old.warning
    part.fitted_use = old.fitted_use
    part.fitted_time = old.fitted_time
    if part.element.warranted:
        part.warranty.ends_use, part.warranty.ends_time = old.warranty.ends_use, old.warranty.ends_time
    if before.type.speed > 0 and vehicle.type.speed > 0:
        part.head_start = wear.age_in_use(before, old) * (before.type.speed / vehicle.type.speed - 1)
    if old.dead or wear.is_past_onset(past, before, old) or (old.due <= SLACK and not part.life.fixed):
        part.due = stretch * old.due * old.pace / part.pace  # no hazard is left, even if the law jumps just here
        set_value(part.clock, part.slot, part.due)
    else:
        wear.survive(fleet, vehicle, part, wear.unspent_hazard(past, before, old))
    wear.schedule_replacement(vehicle, part)
    if old.failed:
        _carry_failure(old, fleet, vehicle, part)


@rule(inline=False)
def _carry_failure(old: Part, fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Its job is decided afresh, and claims its part at time 0."""
    part.failed = True
    part.failed_use, part.failed_time = old.failed_use, old.failed_time
    part.defects.since_use, part.defects.since_time = old.defects.since_use, old.defects.since_time
    part.dead = old.dead or not part.element.ages_with_defects
    if part.dead:
        part.due = min(part.due, 0.0)
        wear.clear_failure(part)
    same_modes = len(part.element.modes) == len(old.element.modes)
    part.mode = old.mode if same_modes else failures.draw_mode(part).index
    part.hidden = old.hidden and part.element.hides
    if not part.hidden:
        for _ in range(max(old.defects.count, 1)):
            part.defects.count += 1
            responses.respond(fleet, vehicle, part)
        failures.put_off(fleet, vehicle, part)
    if vehicle.written_off:  # this strategy would have retired it
        vehicle.written_off = False
        schedule(vehicle.diary, vehicle.type.retirement_line, NEVER, 0.0)


@rule
def _stretch(old_kind: VehicleType, old: Law, kind: VehicleType, law: Law) -> float:
    """Hours on a law's clock that are as much wear as one hour was on the old law's."""
    stretch = 1.0
    if old.on_use != law.on_use:
        running = old_kind.runs.weekly / WEEK
        stretch = running if law.on_use else 1 / running
    if old.cycle > 0 and law.cycle > 0:
        stretch *= law.cycle / old.cycle
    return stretch * old_kind.speed / kind.speed if law.by_distance and old_kind.speed > 0 else stretch


@rule(inline=False)
def _hand_over_service(before: Vehicle, fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    """Keep the share of the interval that is left on each clock, or on the other where it had only one."""
    service, by_use, by_time = state.service, NEVER, NEVER
    services.start_service(fleet, vehicle, state)  # as from new
    if service.past_index >= 0:
        old = before.service_states[service.past_index]
        state.done_use, state.done_time = old.done_use, old.done_time
        if old.service.timing == ON_DATES and service.timing == ON_DATES:
            _hand_over_dates(fleet, vehicle, old, state)
        elif old.service.timing != ONCE:
            by_use = _share_left(old.due_use, interval_in_use(before, old.service))
            by_time = _share_left(old.due_time, interval_in_time(before, old.service))
        elif service.timing == ONCE and min(old.due_use, old.due_time) == NEVER:  # it has had it
            services.set_due(vehicle, state, NEVER, NEVER)
    if service.timing == ONCE or service.timing == ON_DATES:
        return
    either = min(by_use, by_time)
    if either == NEVER:  # the service is new to it
        if min(state.due_use, state.due_time) >= 0:
            return
        either = draws.uniform(state.stream, draws.AGE)
    use = _left(by_use if by_use < NEVER else either, interval_in_use(vehicle, service))
    time = _left(by_time if by_time < NEVER else either, interval_in_time(vehicle, service))
    services.set_due(vehicle, state, use, time)


@rule
def _hand_over_dates(fleet: Fleet, vehicle: Vehicle, old: ServiceState, state: ServiceState) -> None:
    """A date that was missed stays due, and one that was met early stays met."""
    calendar, coming = fleet.plan.calendar, state.due_time
    if old.due_time < -SLACK:
        services.set_due(vehicle, state, NEVER, old.due_time)
    elif old.due_time > coming and next_date(calendar, old.service.dates, -2 * SLACK) == coming:
        services.set_due(vehicle, state, NEVER, next_date(calendar, state.service.dates, coming))


@rule(inline=False)
def _note_what_is_overdue(fleet: Fleet, vehicle: Vehicle) -> None:
    for part in vehicle.parts:
        element = part.element
        if element.plannable and not part.failed:
            position = part.slot - element.first
            _note_overdue(fleet, vehicle, wear.job_line(part), element.replace_at, element.subject, position)
    for service in vehicle.type.services:
        if not services.is_skipped(fleet, vehicle, service):
            _note_overdue(fleet, vehicle, service.line, service.every, service.subject, -1)


@rule(inline=False)
def _note_overdue(fleet: Fleet, vehicle: Vehicle, line: int, limit: Limit, subject: int, position: int) -> None:
    """By the limit that it passed first."""
    use, time = -value_of(vehicle.diary.use, line), -value_of(vehicle.diary.time, line)
    if use > SLACK and use / vehicle.type.mean_use > time:
        clock = events.BY_DISTANCE if limit.distance <= limit.hours else events.BY_HOURS
        tracing.note(fleet, events.OVERDUE, vehicle.index, subject, position, clock, use, 0.0)
    elif time > SLACK:
        tracing.note(fleet, events.OVERDUE, vehicle.index, subject, position, events.BY_CALENDAR, time, 0.0)


@rule
def _share_left(due: float, interval: float) -> float:
    return due / interval if interval < NEVER else NEVER


@rule
def _left(share: float, interval: float) -> float:
    return share * interval if interval < NEVER else NEVER
