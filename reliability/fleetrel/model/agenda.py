"""What falls due next on a vehicle's two clocks."""

from fleetrel.model.clock import SLACK
from fleetrel.model.plan import NEVER
from fleetrel.model.rule import rule
from fleetrel.model.state import Agenda, Dues, Fleet, Vehicle


@rule
def set_due(dues: Dues, slot: int, reading: float) -> None:
    was = dues.at[slot]
    dues.at[slot] = reading
    if was == dues.first and reading > was:
        dues.first = min(dues.at)
    else:
        dues.first = min(dues.first, reading)


@rule
def schedule(agenda: Agenda, slot: int, use: float, time: float) -> None:
    """Make a slot due at whichever comes first."""
    set_due(agenda.use, slot, use)
    set_due(agenda.time, slot, time)


@rule
def unschedule(agenda: Agenda, slot: int) -> None:
    schedule(agenda, slot, NEVER, NEVER)


@rule
def any_due(fleet: Fleet, vehicle: Vehicle, agenda: Agenda) -> bool:
    return agenda.use.first <= vehicle.use + SLACK or agenda.time.first <= fleet.now + SLACK


@rule
def is_due(fleet: Fleet, vehicle: Vehicle, agenda: Agenda, slot: int) -> bool:
    return agenda.use.at[slot] <= vehicle.use + SLACK or agenda.time.at[slot] <= fleet.now + SLACK


@rule
def first_due(vehicle: Vehicle, agenda: Agenda) -> int:
    """A slot that is due, given that one is."""
    dues = agenda.use if agenda.use.first <= vehicle.use + SLACK else agenda.time
    return dues.at.index(dues.first)


@rule
def planned_work_due(fleet: Fleet, vehicle: Vehicle) -> bool:
    return any_due(fleet, vehicle, vehicle.jobs_due) or any_due(fleet, vehicle, vehicle.services_due)
