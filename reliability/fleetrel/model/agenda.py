"""What falls due next on a vehicle's two clocks."""

from fleetrel.model.clock import SLACK
from fleetrel.model.plan import NEVER
from fleetrel.model.rule import rule
from fleetrel.model.state import Agenda, Dues, Fleet, Vehicle


@rule
def set_due(dues: Dues, slot: int, reading: float) -> None:
    node = dues.leaves + slot
    if dues.at[node] == reading:
        return
    while node > 1:
        dues.at[node] = reading
        dues.slots[node] = slot
        rival = dues.at[node ^ 1]
        # All ones or none, since a branch here can't be predicted. Ties go to the earlier slot.
        beaten = -((rival < reading) | ((rival == reading) & node & 1))
        slot ^= (slot ^ dues.slots[node ^ 1]) & beaten
        reading = min(reading, rival)
        node >>= 1
    dues.at[1] = reading
    dues.first = reading
    dues.slot = slot


@rule
def due_at(dues: Dues, slot: int) -> float:
    return dues.at[dues.leaves + slot]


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
    return due_at(agenda.use, slot) <= vehicle.use + SLACK or due_at(agenda.time, slot) <= fleet.now + SLACK


@rule
def first_due(vehicle: Vehicle, agenda: Agenda) -> int:
    """A slot that is due, given that one is."""
    dues = agenda.use if agenda.use.first <= vehicle.use + SLACK else agenda.time
    return dues.slot


@rule
def planned_work_due(fleet: Fleet, vehicle: Vehicle) -> bool:
    return any_due(fleet, vehicle, vehicle.jobs_due) or any_due(fleet, vehicle, vehicle.services_due)
