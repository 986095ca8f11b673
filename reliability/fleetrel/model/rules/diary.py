"""Acting on a vehicle's diary, which holds all that falls due but for failures."""

from fleetrel.kernel.min_tree import value_of
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.plan.depot import JOB_DUE, PACE_CHANGES, PART_GROUNDS, SERVICE_DUE, TIME_TO_BOOK, DiaryLine
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import ages, bookings, failures, retirement, services, tracing
from fleetrel.model.rules.agenda import any_due, first_due, is_due, schedule, unschedule
from fleetrel.model.rules.responses import planned_option
from fleetrel.model.rules.services import interval_in_time, interval_in_use
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part, ServiceState
from fleetrel.model.state.vehicles import Vehicle


@rule(inline=False)
def act_on_what_is_due(fleet: Fleet, vehicle: Vehicle) -> None:
    kind = vehicle.type
    if kind.retires and is_due(fleet, vehicle, vehicle.diary, kind.retirement_line):
        retirement.retire(fleet, vehicle)
    while any_due(fleet, vehicle, vehicle.diary):
        slot = first_due(vehicle, vehicle.diary)
        line, time = kind.diary[slot], value_of(vehicle.diary.time, slot)
        unschedule(vehicle.diary, slot)
        if line.purpose == JOB_DUE:
            _job_falls_due(vehicle, vehicle.parts[line.index])
        elif line.purpose == SERVICE_DUE:
            _service_falls_due(fleet, vehicle, vehicle.service_states[line.index])
        elif line.purpose == TIME_TO_BOOK:
            bookings.make_bookings(fleet, vehicle)
        elif kind.paced and line.purpose == PACE_CHANGES:
            ages.set_paces(fleet, vehicle, time)
        else:
            _ground(fleet, vehicle, line)


@rule
def _job_falls_due(vehicle: Vehicle, part: Part) -> None:
    if not part.is_due:
        part.is_due = True
        vehicle.due_parts.append(part)
        bookings.want(vehicle, planned_option(part, part.element.replace_with).work)


@rule(inline=False)
def _service_falls_due(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    service = state.service
    if services.is_skipped(fleet, vehicle, service):
        state.due_use = state.due_time = NEVER
        return
    services.fall_due(fleet, vehicle, state)
    bookings.want(vehicle, service.work)
    if service.ground_line >= 0:
        use, time = service.ground_after.use + state.fell_due_use, service.ground_after.time + state.fell_due_time
        if service.ground_share < NEVER:
            use = _past_due(state.due_use, interval_in_use(vehicle, service), service.ground_share)
            time = _past_due(state.due_time, interval_in_time(vehicle, service), service.ground_share)
        schedule(vehicle.diary, service.ground_line, use, time)


@rule
def _past_due(due: float, interval: float, share: float) -> float:
    return due + share * interval if interval < NEVER else NEVER


@rule(inline=False)
def _ground(fleet: Fleet, vehicle: Vehicle, line: DiaryLine) -> None:
    """It stops as after a failure, though none is counted."""
    if line.purpose == PART_GROUNDS:
        part = vehicle.parts[line.index]
        tracing.note_part(fleet, events.GROUNDED, part, -1, 0.0, 0.0)
        failures.stop_for(fleet, vehicle, part)
    else:
        state = vehicle.service_states[line.index]
        tracing.note(fleet, events.GROUNDED, vehicle.index, state.service.subject, -1, -1, 0.0, 0.0)
        state.grounds = True
        failures.bring_in(vehicle, state.account, state.service.work, False)
        vehicle.long_visit |= state.service.work.long
