"""Deciding a part's job: after a failure, or from what an inspection finds. A warranty may pay for it."""

from math import exp, log

from fleetrel.kernel.rules import rule
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import REPAIR, RETIRE, Choice, Element, Mode, Option, Work
from fleetrel.model.rules import ages, draws, policy, shelves, wear
from fleetrel.model.rules.clock import SLACK
from fleetrel.model.rules.wear import has_reached, shows_defect, wear_at
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import NO_CLAIM, Part
from fleetrel.model.state.vehicles import Vehicle


@rule
def respond(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Choose the job for a part's latest failure, and claim the spare that it needs."""
    element = part.element
    if element.warranted:
        claim_warranty(fleet, vehicle, part)
    claimed = fleet.plan.has_stock and part.claim != NO_CLAIM
    if claimed or (element.ages_with_defects and part.defects.count > 1 and part.job.kind != REPAIR):
        return  # a replacement is on its way, and serves this failure too
    option = _option_for(fleet, vehicle, part, element.modes[part.mode])
    if element.can_write_off and option.kind == RETIRE:
        vehicle.written_off = not fleet.plan.is_prehistory
        option = option if vehicle.written_off else element.replace_with
    shelves.claim(fleet, part, option)
    if element.ages_with_defects and option.kind == REPAIR:
        _add_repair(part, option.work)


@rule(inline=False)
def claim_warranty(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    warranty = part.warranty
    own = vehicle.use + SLACK < warranty.ends_use and fleet.now + SLACK < warranty.ends_time
    whole = part.element.in_vehicle_warranty and ages.is_younger(fleet, vehicle, vehicle.type.ownership.warranty)
    warranty.claimed = own or whole


@rule
def planned_option(part: Part, otherwise: Option) -> Option:
    """The job that has been decided for a part, if one has."""
    return part.job if (part.failed and not part.hidden) or part.claim != NO_CLAIM else otherwise


@rule(inline=False)
def _add_repair(part: Part, work: Work) -> None:
    """Each failure to be repaired has a time and a price of its own."""
    defects, stream = part.defects, draws.branch(part.stream, part.defects.repairs)
    bill, quantity = defects.bills[part.mode], draws.draw_quantity(work.price, stream, draws.PRICE)
    defects.repairs += 1
    defects.labour += work.crew * draws.draw(work.time, stream, draws.WORK)
    bill.quantity += quantity
    bill.refunded += quantity if part.element.warranted and part.warranty.claimed else 0.0


@rule
def _option_for(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> Option:
    if mode.asks_policy:
        return mode.options[policy.ask(fleet, vehicle, part, mode.index)]
    place = 0
    while mode.choices[place].conditional and not _holds(fleet, vehicle, part, mode.choices[place]):
        place += 1
    return mode.choices[place].option


@rule(inline=False)
def _holds(fleet: Fleet, vehicle: Vehicle, part: Part, choice: Choice) -> bool:
    by_vehicle = choice.max_vehicle_age
    return (
        part.repairs + part.defects.repairs < choice.max_repairs
        and not has_reached(fleet, vehicle, part, choice.max_age)
        and (min(by_vehicle.use, by_vehicle.time) == NEVER or ages.is_younger(fleet, vehicle, by_vehicle))
        and (not choice.if_in_stock or shelves.at_hand(fleet, choice.option))
        and (choice.up_to >= 1 or draws.uniform(part.stream, draws.RESPONSE) <= choice.up_to)
    )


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
                claim_warranty(fleet, vehicle, part)
            return True
    return limit < NEVER and _measured_wear(fleet, vehicle, part, error) > limit + 1e-9


@rule(inline=False)
def _measured_wear(fleet: Fleet, vehicle: Vehicle, part: Part, error: float) -> float:
    life = wear_at(part, part.due)
    share = min(wear_at(part, wear.reading(fleet, vehicle, part)) / life, 1.0) if life > 0 else 1.0
    worn = exp(part.element.wear_exponent * log(share)) if share > 0 else 0.0
    part.inspections = draws.scramble(draws.advance(part.inspections))
    return worn + error * draws.normal(part.inspections) if error > 0 else worn
