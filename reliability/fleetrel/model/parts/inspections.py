"""What a visit's services find in a part: a defect, a hidden failure, or too much wear."""

from math import exp, log

from fleetrel.kernel.rules import rule
from fleetrel.model.basics import draws
from fleetrel.model.parts import responses, wear
from fleetrel.model.parts.wear import shows_defect, wear_at
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import Element
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import Vehicle


@rule
def is_replaced(vehicle: Vehicle, element: Element) -> bool:
    """Whether a service on the order replaces an element's parts, whatever their age."""
    replaced = False
    for state in vehicle.services:
        replaced |= state.service.tasks[element.index].replaces
    return replaced


@rule
def inspection_of(vehicle: Vehicle, element: Element) -> tuple[float, float, float]:
    """The largest chance of a find among the order's services, and the lowest limit of wear with its error."""
    chance, limit, error = 0.0, NEVER, 0.0
    for state in vehicle.services:
        task = state.service.tasks[element.index]
        chance = max(chance, task.chance)
        if task.wear_limit < limit:
            limit, error = task.wear_limit, task.error
    return chance, limit, error


@rule
def finds_fault(fleet: Fleet, vehicle: Vehicle, part: Part, inspection: tuple[float, float, float]) -> bool:
    chance, limit, error = inspection
    if chance > 0 and (part.hidden or shows_defect(fleet, vehicle, part)):
        part.inspections = draws.scramble(draws.advance(part.inspections))
        if draws.uniform(part.inspections, draws.INSPECTION) <= chance:
            if part.element.warranted:
                responses.claim_warranty(fleet, vehicle, part)
            return True
    return limit < NEVER and _measured_wear(fleet, vehicle, part, error) > limit + 1e-9


@rule(inline=False)
def _measured_wear(fleet: Fleet, vehicle: Vehicle, part: Part, error: float) -> float:
    life = wear_at(part, part.due)
    share = min(wear_at(part, wear.reading(fleet, vehicle, part)) / life, 1.0) if life > 0 else 1.0
    worn = exp(part.element.wear_exponent * log(share)) if share > 0 else 0.0
    part.inspections = draws.scramble(draws.advance(part.inspections))
    return worn + error * draws.normal(part.inspections) if error > 0 else worn
