"""The events of a trace, and noting them."""

from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.categories import Names
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import Vehicle

EVENTS = Names()
FAILURE = EVENTS.add("failure")
DEFERRED_FAILURE = EVENTS.add("deferred failure")
ROAD_CALL = EVENTS.add("road call")
BOOKING = EVENTS.add("booking")
STOP = EVENTS.add("stop")
QUEUE = EVENTS.add("queue")
BAY = EVENTS.add("bay")
CORRECTIVE_JOB = EVENTS.add("corrective job")
PLANNED_REPLACEMENT = EVENTS.add("planned replacement")
SERVICE = EVENTS.add("service")
BACK_UP = EVENTS.add("back up")
DUTY = EVENTS.add("duty")
CLAIM_MET = EVENTS.add("claim met")
CLAIM_WAITS = EVENTS.add("claim waits")
ORDER = EVENTS.add("order")
SCRAP = EVENTS.add("scrap")
ARRIVAL = EVENTS.add("arrival")
OFF_DUTY = EVENTS.add("off duty")
HIDDEN_FAILURE = EVENTS.add("hidden failure")
FOUND = EVENTS.add("found")
GROUNDED = EVENTS.add("grounded")
TRANSFER = EVENTS.add("transfer")
OVERFLOW = EVENTS.add("overflow")
OVERTIME = EVENTS.add("overtime")
REFUND = EVENTS.add("warranty")
WRITE_OFF = EVENTS.add("write-off")
RETIREMENT = EVENTS.add("retirement")
MECHANIC_LENT = EVENTS.add("mechanic lent")
BAY_LENT = EVENTS.add("bay lent")
STILL_DOWN = EVENTS.add("still down")
OVERDUE = EVENTS.add("overdue")

CLOCKS = Names()
"""The detail of work that is overdue at time 0. Its hours are running hours, but for the calendar's."""
BY_DISTANCE = CLOCKS.add("odometer")
BY_HOURS = CLOCKS.add("hour meter")
BY_CALENDAR = CLOCKS.add("calendar")

FAILURES: Final = (FAILURE, DEFERRED_FAILURE, HIDDEN_FAILURE)
"""The detail of these is a mode's number."""
AT_WORKSHOPS: Final = (BOOKING, QUEUE, BAY, TRANSFER, OVERFLOW, OVERTIME, BAY_LENT, MECHANIC_LENT)
"""And of these a workshop's. Any other's is an option's."""
LOG_FIELDS: Final = ("time", "event", "vehicle", "subject", "position", "detail", "hours", "cost")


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
        row = (fleet.now, float(event), float(vehicle), float(subject), float(position), float(detail), hours, cost)
        for value in row:
            fleet.log.append(value)
