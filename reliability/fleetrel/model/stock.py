"""Shelves: claims on them, orders that refill them, and pools of parts that circulate."""

from fleetrel.model import draws, ledger, lines, tally
from fleetrel.model.plan import Option
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.state import AWAITED, RESERVED, Fleet, Part, Shelf, Vehicle


@rule
def at_hand(fleet: Fleet, option: Option) -> bool:
    return option.shelf < 0 or fleet.shelves[option.shelf].on_hand > 0


@rule
def claim(fleet: Fleet, part: Part, option: Option) -> None:
    """Choose a position's job. Its part is reserved from the shelf, or else awaited."""
    part.job = option
    if option.shelf >= 0:
        _claim_from(fleet, fleet.shelves[option.shelf], part)


@side_rule
def wait_for(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """An awaited part now keeps its vehicle waiting."""
    vehicle.missing += 1
    lines.move(fleet.shelves[part.job.shelf].urgent, part.ticket)


@side_rule
def send_worn_part(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Where a job takes a part from a pool, the worn one goes to a bench, or is scrapped for a new one."""
    shelf = fleet.shelves[part.job.shelf]
    supply = shelf.supply
    if not supply.circulates:
        return
    if draws.uniform(part.stream, draws.SCRAP) <= supply.scrap:
        fleet.tally[supply.tally + tally.BOUGHT] += 1
        ledger.spend(fleet, vehicle, supply.element, tally.SCRAP_COST, supply.scrap_cost)
        ledger.note_part(fleet, ledger.SCRAP, part, supply.option, 0.0, supply.scrap_cost)
        _post(fleet, shelf, 1, draws.draw(supply.lead_time, part.stream, draws.LEAD_TIME), False)
    else:
        _post(fleet, shelf, 1, draws.draw(supply.turnaround, part.stream, draws.TURNAROUND), True)


@side_rule
def receive(fleet: Fleet, shelf: Shelf) -> Part | None:
    """One part arrives. It is shelved, or reserved for the position that is returned."""
    supply = shelf.supply
    shelf.on_order -= 1
    if shelf.claims == 0:
        accrue_holding(fleet, shelf)
        shelf.on_hand += 1
        if fleet.tracing:
            ledger.note(fleet, ledger.ARRIVAL, -1, supply.element, -1, supply.option, 0.0, 0.0)
        return None
    urgent = lines.first(shelf.urgent)
    part = fleet.parts[urgent if urgent >= 0 else lines.first(shelf.ordinary)]
    lines.leave(part.ticket)
    shelf.claims -= 1
    fleet.vehicles[part.vehicle].awaited -= 1
    part.claim = RESERVED
    ledger.note_part(fleet, ledger.ARRIVAL, part, supply.option, 0.0, 0.0)
    return part


@rule
def accrue_holding(fleet: Fleet, shelf: Shelf) -> None:
    supply, hours = shelf.supply, fleet.now - shelf.since
    fleet.tally[supply.tally + tally.PART_HOURS] += hours * shelf.on_hand
    fleet.tally[supply.tally + tally.EMPTY_HOURS] += hours * (shelf.on_hand == 0)
    rate = supply.holding * (supply.stock if supply.circulates else shelf.on_hand)
    if rate > 0:
        ledger.spend_since(fleet, -1, supply.element, tally.HOLDING_COST, rate, fleet.plan.calendar, shelf.since)
    shelf.since = fleet.now


@side_rule
def _claim_from(fleet: Fleet, shelf: Shelf, part: Part) -> None:
    supply = shelf.supply
    fleet.tally[supply.tally + tally.CLAIMS] += 1
    if shelf.on_hand > 0:
        accrue_holding(fleet, shelf)
        shelf.on_hand -= 1
        part.claim = RESERVED
        fleet.tally[supply.tally + tally.MET] += 1
    else:
        shelf.claims += 1
        fleet.vehicles[part.vehicle].awaited += 1
        part.claim = AWAITED
        lines.join(fleet, shelf.ordinary, part.ticket)
    event = ledger.CLAIM_MET if part.claim == RESERVED else ledger.CLAIM_WAITS
    ledger.note_part(fleet, event, part, supply.option, 0.0, 0.0)
    position = shelf.on_hand + shelf.on_order - shelf.claims
    if not supply.circulates and position <= supply.reorder_at:
        shelf.stream = draws.advance(shelf.stream)
        hours = draws.draw(supply.lead_time, shelf.stream, draws.LEAD_TIME)
        fleet.tally[supply.tally + tally.BOUGHT] += supply.stock - position
        ledger.note_part(fleet, ledger.ORDER, part, supply.option, hours, 0.0)
        _post(fleet, shelf, supply.stock - position, hours, False)


@rule
def _post(fleet: Fleet, shelf: Shelf, count: int, hours: float, needs_bench: bool) -> None:
    parcel = fleet.outbox[fleet.posted]
    fleet.posted += 1
    shelf.on_order += count
    parcel.shelf = shelf.supply.index
    parcel.count = count
    parcel.hours = hours
    parcel.needs_bench = needs_bench and shelf.supply.benches > 0
