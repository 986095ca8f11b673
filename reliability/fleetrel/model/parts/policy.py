"""Asking a user's policy. The rules write down the facts as numbers, and `views` reads them back in Python."""

from typing import Final

from fleetrel.kernel.processes import call_back
from fleetrel.kernel.rules import rule
from fleetrel.model.parts import wear
from fleetrel.model.plan.work import NEW, REFURBISHED
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.stock import shelves

AT_VISIT: Final = -1
"""In place of a failure mode's number."""
VEHICLE_FACTS: Final = ("past", "type", "number", "slot", "mode", "condition", "odometer_km", "hour_meter", "time")
PART_FACTS: Final = ("fitted", "age_km", "age_hours", "age_days", "repairs", "failed", "new", "refurbished")


@rule(inline=False)
def ask(fleet: Fleet, vehicle: Vehicle, part: Part, mode: int) -> int:
    """The kind of option that the policy picks or, at a visit, -1 to leave the part alone.

    The facts are the vehicle's, then each of its parts', then the numbers of the services on its order.
    """
    facts, speed = fleet.facts, vehicle.type.speed
    facts.clear()
    for number in (
        int(fleet.plan.is_prehistory),
        vehicle.type.index,
        vehicle.number,
        part.slot,
        mode,
        vehicle.condition.index,
    ):
        facts.append(float(number))
    for reading in (vehicle.km_before + vehicle.use * speed, vehicle.hours_before + vehicle.use, fleet.now):
        facts.append(reading)
    for each in vehicle.parts:
        use, options = wear.age_in_use(vehicle, each), each.element.options
        facts.append(float(each.fitted.kind))
        facts.append((use + each.head_start) * speed)
        facts.append(use)
        facts.append(wear.age_in_time(fleet, each) / 24)
        facts.append(float(each.repairs + each.defects.repairs))
        facts.append(each.failed and not each.hidden)
        facts.append(shelves.at_hand(fleet, options[NEW]))
        facts.append(shelves.at_hand(fleet, options[REFURBISHED]))
    for state in vehicle.services:
        facts.append(float(state.service.index))
    return call_back(fleet, facts)
