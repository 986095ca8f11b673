"""Starting a vehicle from new: at time 0, as a successor, or at the beginning of a used vehicle's past."""

from fleetrel.kernel.rules import Bits, rule
from fleetrel.model.basics import draws
from fleetrel.model.basics.agenda import schedule
from fleetrel.model.basics.clock import SLACK, hours_until, next_open, snap, time_at
from fleetrel.model.parts import wear
from fleetrel.model.plan.depot import KnownAge
from fleetrel.model.plan.values import NEVER, Law
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.vehicles import ages
from fleetrel.model.workshop import services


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
        age = kind.ownership.retire_at
        schedule(vehicle.diary, kind.retirement_line, ages.use_at(vehicle, age), vehicle.born_time + age.time)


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
    _go_back(past, vehicle, entry.age, hours)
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
    return min(_time_before(vehicle, known.ago, known.ago.mean), -10 * SLACK)


@rule
def recall_known_ages(past: Fleet, vehicle: Vehicle) -> None:
    for known in vehicle.entry.known:
        _recall(past, vehicle, known)
    past.now = 0.0
    vehicle.use = 0.0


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
    if vehicle.entry.calendar_age >= 0 and known.ago.on_use:  # the clock that is worked out stays within its life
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
