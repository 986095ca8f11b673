"""What falls due next on a vehicle's two clocks."""

from fleetrel.kernel.min_tree import set_value, value_of
from fleetrel.kernel.rules import rule
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules.clock import SLACK
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Agenda, Vehicle


@rule
def schedule(agenda: Agenda, slot: int, use: float, time: float) -> None:
    """Make a slot due at whichever comes first."""
    if use != value_of(agenda.use, slot):
        set_value(agenda.use, slot, use)
    if time != value_of(agenda.time, slot):
        set_value(agenda.time, slot, time)


@rule
def unschedule(agenda: Agenda, slot: int) -> None:
    schedule(agenda, slot, NEVER, NEVER)


@rule
def any_due(fleet: Fleet, vehicle: Vehicle, agenda: Agenda) -> bool:
    return agenda.use.first <= vehicle.use + SLACK or (agenda.by_calendar and agenda.time.first <= fleet.now + SLACK)


@rule
def is_due(fleet: Fleet, vehicle: Vehicle, agenda: Agenda, slot: int) -> bool:
    return value_of(agenda.use, slot) <= vehicle.use + SLACK or value_of(agenda.time, slot) <= fleet.now + SLACK


@rule
def first_due(vehicle: Vehicle, agenda: Agenda) -> int:
    """A slot that is due, given that one is."""
    dues = agenda.time if agenda.by_calendar and agenda.use.first > vehicle.use + SLACK else agenda.use
    return dues.slot


@rule
def diary_is_due(fleet: Fleet, vehicle: Vehicle) -> bool:
    return vehicle.type.has_diary and any_due(fleet, vehicle, vehicle.diary)
