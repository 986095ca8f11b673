"""Booking counts and costs, and noting events for a trace."""

from typing import Final

from fleetrel.model import tally
from fleetrel.model.clock import discount, hours_between, present_hours
from fleetrel.model.plan import Timetable
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.state import Fleet, Part, Vehicle

EVENTS: Final = (
    "failure",
    "deferred failure",
    "road call",
    "booking",
    "stop",
    "queue",
    "bay",
    "corrective job",
    "planned replacement",
    "service",
    "back up",
    "duty",
    "claim met",
    "claim waits",
    "order",
    "scrap",
    "arrival",
    "still down",
)
(
    FAILURE,
    DEFERRED_FAILURE,
    ROAD_CALL,
    BOOKING,
    STOP,
    QUEUE,
    BAY,
    CORRECTIVE_JOB,
    PLANNED_REPLACEMENT,
    SERVICE,
    BACK_UP,
    DUTY,
    CLAIM_MET,
    CLAIM_WAITS,
    ORDER,
    SCRAP,
    ARRIVAL,
    STILL_DOWN,
) = range(len(EVENTS))
LOG_FIELDS: Final = ("time", "event", "vehicle", "account", "position", "detail", "hours", "cost")


@rule
def count(fleet: Fleet, vehicle: Vehicle, account: int, figure: int) -> None:
    """Count one, for an element or service and for the vehicle."""
    fleet.tally[account + figure] += 1
    fleet.tally[vehicle.account + figure] += 1


@rule
def spend(fleet: Fleet, vehicle: Vehicle, account: int, category: int, amount: float) -> None:
    if amount > 0:
        _spend(fleet, vehicle.account, account, category, amount)


@side_rule
def _spend(fleet: Fleet, payer: int, account: int, category: int, amount: float) -> None:
    factor = discount(fleet.plan, fleet.now) if fleet.plan.discount_rate > 0 else 1.0
    _book(fleet, payer, account, category, amount, amount * factor)


@side_rule
def spend_since(
    fleet: Fleet, payer: int, account: int, category: int, rate: float, timetable: Timetable, since: float
) -> None:
    """Spend at a rate for each of a timetable's hours up to now. A payer of -1 is no vehicle."""
    hours = hours_between(timetable, since, fleet.now)
    present = present_hours(fleet.plan, timetable, since, fleet.now) if fleet.plan.discount_rate > 0 else hours
    if payer < 0:
        payer = fleet.plan.vehicle_accounts + len(fleet.vehicles) * tally.VEHICLE_SIZE
    _book(fleet, payer, account, category, rate * hours, rate * present)


@rule
def _book(fleet: Fleet, payer: int, account: int, category: int, amount: float, present: float) -> None:
    figures = fleet.tally
    figures[category] += amount
    figures[tally.PRESENT_COST] += present
    figures[payer + tally.COST] += amount
    figures[account + tally.COST] += amount
    figures[fleet.step + tally.STEP_COST] += amount
    figures[fleet.year] += amount


@rule
def note_vehicle(fleet: Fleet, event: int, vehicle: Vehicle, hours: float) -> None:
    if fleet.tracing:
        note(fleet, event, vehicle.index, -1, -1, -1, hours, 0.0)


@rule
def note_part(fleet: Fleet, event: int, part: Part, detail: int, hours: float, cost: float) -> None:
    if fleet.tracing:
        element = part.element
        note(fleet, event, part.vehicle, element.account, part.slot - element.first, detail, hours, cost)


@side_rule
def note(
    fleet: Fleet, event: int, vehicle: int, account: int, position: int, detail: int, hours: float, cost: float
) -> None:
    """Add a row of `LOG_FIELDS` to the log. -1 stands for none."""
    if fleet.tracing:
        for value in (fleet.now, float(event), float(vehicle), float(account)):
            fleet.log.append(value)
        for value in (float(position), float(detail), hours, cost):
            fleet.log.append(value)
