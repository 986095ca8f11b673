"""A vehicle's age, and how it and the season set the pace at which its parts wear."""

from math import exp, floor, log

from fleetrel.kernel.rules import rule
from fleetrel.model.plan.values import NEVER, Limit
from fleetrel.model.rules import wear
from fleetrel.model.rules.agenda import schedule
from fleetrel.model.rules.clock import SLACK, month_at, month_start
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.scenario.values.units import YEAR


@rule
def use_at(vehicle: Vehicle, age: Limit) -> float:
    """Its use when it reaches an age."""
    by_distance = age.distance - vehicle.km_before / vehicle.type.speed if vehicle.type.speed > 0 else NEVER
    return min(age.hours - vehicle.hours_before, by_distance)


@rule(inline=False)
def is_younger(fleet: Fleet, vehicle: Vehicle, age: Limit) -> bool:
    return vehicle.use + SLACK < use_at(vehicle, age) and fleet.now + SLACK < vehicle.born_time + age.time


@rule
def _has_own_date(vehicle: Vehicle) -> bool:
    return vehicle.generation == 0 and vehicle.entry.retires_at < NEVER


@rule
def retirement_use(vehicle: Vehicle) -> float:
    """Its use when it is due to retire."""
    return NEVER if _has_own_date(vehicle) else use_at(vehicle, vehicle.type.ownership.retire_at)


@rule
def retirement_time(vehicle: Vehicle) -> float:
    """When it is due to retire by the calendar."""
    usual = vehicle.born_time + vehicle.type.ownership.retire_at.time
    return vehicle.entry.retires_at if _has_own_date(vehicle) else usual


@rule(inline=False)
def is_near_retirement(fleet: Fleet, vehicle: Vehicle, limit: Limit) -> bool:
    """At its type's mean rate of use. One that waits for the money to replace it may yet run for years."""
    kind = vehicle.type
    left = min((retirement_use(vehicle) - vehicle.use) / kind.mean_use, retirement_time(vehicle) - fleet.now)
    within = min(limit.use / kind.mean_use, limit.time)
    return within < NEVER and left <= within + SLACK and vehicle.overdue_since == NEVER


@rule(inline=False)
def resale_share(fleet: Fleet, vehicle: Vehicle) -> float:
    """What it would fetch now, as a share of what a new one would."""
    kept: float = vehicle.type.ownership.resale_kept_per_year ** ((fleet.now - vehicle.born_time) / YEAR)
    return kept


@rule(inline=False)
def set_paces(fleet: Fleet, vehicle: Vehicle, time: float) -> None:
    """From a time on, which is earlier than now if the vehicle was in a workshop then."""
    kind, calendar = vehicle.type, fleet.plan.calendar
    month, birthdays = month_at(calendar, time), floor(max(time + SLACK - vehicle.born_time, 0.0) / YEAR)
    ageing = exp(birthdays * log(1 + kind.ownership.wear_per_year))
    for part in vehicle.parts:
        if part.element.paced:
            reading = vehicle.use if part.life.on_use else time
            wear.change_pace(part, ageing * part.element.monthly_pace[month % 12], reading)
    birthday = vehicle.born_time + (birthdays + 1) * YEAR if kind.ownership.wear_per_year > 0 else NEVER
    season = month_start(calendar, month + kind.season_months[month % 12]) if len(kind.season_months) > 0 else NEVER
    schedule(vehicle.diary, kind.pace_line, NEVER, min(birthday, season))
