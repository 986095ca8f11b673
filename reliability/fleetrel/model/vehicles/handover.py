"""Handing a used vehicle over from its past, which follows the scenario as written, to the strategy being run."""

from fleetrel.kernel.min_tree import set_value, value_of
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.basics import draws
from fleetrel.model.basics.agenda import schedule
from fleetrel.model.basics.clock import SLACK
from fleetrel.model.basics.dates import next_date
from fleetrel.model.parts import failures, responses, wear
from fleetrel.model.plan.depot import VehicleType
from fleetrel.model.plan.values import NEVER, Law, Limit
from fleetrel.model.plan.work import ON_DATES, ONCE
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part, ServiceState
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.vehicles import history
from fleetrel.model.workshop import services
from fleetrel.model.workshop.punctuality import interval_in_time, interval_in_use
from fleetrel.scenario.values.units import WEEK


@rule(inline=False)
def hand_over(past: Fleet, before: Vehicle, fleet: Fleet, vehicle: Vehicle) -> None:
    """Give a vehicle the age, parts and services that its past left it. Parts that are new to it stay new."""
    kind = vehicle.type
    vehicle.born_time, vehicle.born_use = before.born_time, before.born_use
    vehicle.hours_before = before.hours_before
    vehicle.km_before = before.km_before if before.type.speed > 0 else before.hours_before * kind.speed
    mileage = vehicle.km_before / kind.speed if fleet.plan.bands_by_distance else vehicle.hours_before
    vehicle.band_before = mileage * kind.bands_per_hour
    history.start_diary(fleet, vehicle)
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
    services.set_due(
        vehicle, state, use, _left(by_time if by_time < NEVER else either, interval_in_time(vehicle, service))
    )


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
        events.note(fleet, events.OVERDUE, vehicle.index, subject, position, clock, use, 0.0)
    elif time > SLACK:
        events.note(fleet, events.OVERDUE, vehicle.index, subject, position, events.BY_CALENDAR, time, 0.0)


@rule
def _share_left(due: float, interval: float) -> float:
    return due / interval if interval < NEVER else NEVER


@rule
def _left(share: float, interval: float) -> float:
    return share * interval if interval < NEVER else NEVER
