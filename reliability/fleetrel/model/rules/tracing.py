"""Noting events in a trace."""

from fleetrel.kernel.rules import rule
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import Vehicle


@rule
def note_vehicle(fleet: Fleet, event: int, vehicle: Vehicle, hours: float) -> None:
    if fleet.tracing:
        note(fleet, event, vehicle.index, -1, -1, -1, hours, 0.0)


@rule
def note_visit(fleet: Fleet, event: int, vehicle: Vehicle, workshop: int, hours: float) -> None:
    if fleet.tracing:
        note(fleet, event, vehicle.index, -1, -1, workshop, hours, 0.0)


@rule
def note_part(fleet: Fleet, event: int, part: Part, detail: int, hours: float, cost: float) -> None:
    if fleet.tracing:
        element = part.element
        note(fleet, event, part.vehicle, element.subject, part.slot - element.first, detail, hours, cost)


@rule(inline=False)
def note(
    fleet: Fleet, event: int, vehicle: int, subject: int, position: int, detail: int, hours: float, cost: float
) -> None:
    """Add a row of `LOG_FIELDS` to the log. -1 stands for none."""
    if fleet.tracing:
        place = fleet.vehicles[vehicle].place if vehicle >= 0 else -1
        row = (fleet.now, float(event), float(place), float(subject), float(position), float(detail), hours, cost)
        for value in row:
            fleet.log.append(value)
