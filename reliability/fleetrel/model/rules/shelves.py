"""Shelves: claims on them, the shipments that refill them, and pools of parts that circulate by way of a bench.

Suppliers and benches deliver to the top store. Each other store orders one for one from the store above it.
"""

from fleetrel.kernel.processes import set_alarm
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import HOLDING_COST, ORDER_COST, SCRAP_COST
from fleetrel.model.plan.work import Option
from fleetrel.model.rules import draws, ledger, queues, tracing
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import AWAITED, NO_CLAIM, RESERVED, Part, QueueNode, Shelf, Shipment
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.scenario.values.units import YEAR


@rule
def at_hand(fleet: Fleet, option: Option) -> bool:
    return not option.shelved or fleet.shelves[option.shelf].on_hand > 0


@rule
def claim(fleet: Fleet, part: Part, option: Option) -> None:
    """Choose a position's job. Its part is reserved from the shelf, or else awaited."""
    part.job = option
    part.job_rebuilds = _rebuilds_at_hand(part, option) if option.counts_rebuilds else 0
    if option.shelved:
        _claim_from(fleet, fleet.shelves[option.shelf], part)


@rule(inline=False)
def wait_for(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """An awaited part now keeps its vehicle waiting."""
    vehicle.missing += 1
    queues.move(fleet.shelves[part.job.shelf].urgent, part.node)


@rule
def stop_waiting_for(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    vehicle.missing -= 1
    queues.move(fleet.shelves[part.job.shelf].ordinary, part.node)


@rule
def put_on_order(part: Part) -> None:
    """From now on, no other vehicle can take its spare."""
    part.on_order = True
    if part.element.plannable and part.job.shelved and part.claim == RESERVED:
        queues.leave(part.node)


@rule(inline=False)
def take_held_part(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Give a stopped vehicle the last spare claimed for work that can wait, if any. That work gets the next."""
    shelf = fleet.shelves[part.job.shelf]
    last = shelf.held.ahead
    if last.owner < 0:
        return
    holder = fleet.vehicles[last.owner].parts[last.slot]
    holder.claim, part.claim, part.job_rebuilds = AWAITED, RESERVED, holder.job_rebuilds
    queues.move(shelf.ordinary, holder.node)
    queues.leave(part.node)
    vehicle.missing -= 1
    tracing.note_part(fleet, events.CLAIM_MET, part, shelf.supply.option, 0.0, 0.0)
    tracing.note_part(fleet, events.CLAIM_WAITS, holder, shelf.supply.option, 0.0, 0.0)


@rule(inline=False)
def recount_missing(fleet: Fleet, vehicle: Vehicle) -> None:
    vehicle.missing = 0
    for part in vehicle.jobs:
        if part.claim == AWAITED:
            wait_for(fleet, vehicle, part)


@rule(inline=False)
def withdraw_claim(fleet: Fleet, part: Part) -> None:
    """A spare that was held for a position goes back."""
    if part.claim == AWAITED:
        count_waits(fleet, fleet.shelves[part.job.shelf])
        fleet.shelves[part.job.shelf].claims -= 1
        queues.leave(part.node)
    elif part.claim == RESERVED:
        queues.leave(part.node)
        send(fleet, fleet.shelves[part.job.shelf], 1, 0.0, part.job_rebuilds)
    part.claim = NO_CLAIM


@rule(inline=False)
def send_worn_part(fleet: Fleet, vehicle: Vehicle, part: Part) -> None:
    """Where a job takes a part from a pool, the worn one goes to a bench, or is scrapped for a new one."""
    shelf = fleet.shelves[fleet.shelves[part.job.shelf].supply.top]
    supply = shelf.supply
    if part.rebuilds >= part.job.max_rebuilds or draws.uniform(part.stream, draws.SCRAP) <= supply.scrap:
        cost = ledger.spend(fleet, vehicle.payer, shelf.account, SCRAP_COST, supply.scrap_price, 1.0)
        if part.failed and part.element.by_chance:
            ledger.put_down_to_chance(fleet, SCRAP_COST, cost)
        tracing.note_part(fleet, events.SCRAP, part, supply.option, 0.0, cost + _place_order(fleet, shelf, 1))
        send(fleet, shelf, 1, draws.draw(supply.lead_time, part.stream, draws.LEAD_TIME), 0)
    else:
        hours = draws.draw(supply.turnaround, part.stream, draws.TURNAROUND)
        shipment = send(fleet, shelf, 1, hours, part.rebuilds + 1)
        shipment.needs_bench = supply.benches > 0


@rule(inline=False)
def receive(fleet: Fleet, shipment: Shipment) -> QueueNode:
    """One part arrives. It is reserved for the claim that is returned or, if that has no owner, shelved or sent on."""
    shelf, rebuilds = fleet.shelves[shipment.shelf], shipment.rebuilds
    supply = shelf.supply
    shelf.on_order -= 1
    if supply.is_supplied and shipment.is_transfer:
        accrue_holding(fleet, shelf)
        shelf.coming -= 1
    if shelf.owed > 0 and _is_turn_of_a_store(shelf):
        _send_on(fleet, shelf, rebuilds)
        return shelf.ordinary
    if shelf.claims == 0:
        accrue_holding(fleet, shelf)
        if len(shelf.rebuilds) > 0:
            shelf.rebuilds[(shelf.oldest + shelf.on_hand) % len(shelf.rebuilds)] = rebuilds
        shelf.on_hand += 1
        if fleet.tracing:
            tracing.note(fleet, events.ARRIVAL, -1, supply.subject, -1, supply.option, 0.0, 0.0)
        return shelf.ordinary
    oldest = (shelf.urgent if queues.first(shelf.urgent) >= 0 else shelf.ordinary).behind
    part = fleet.vehicles[oldest.owner].parts[oldest.slot]
    if part.on_order:
        queues.leave(part.node)
    else:
        queues.move(shelf.held, part.node)
    count_waits(fleet, shelf)
    shelf.claims -= 1
    part.job_rebuilds = rebuilds
    part.claim = RESERVED
    tracing.note_part(fleet, events.ARRIVAL, part, supply.option, 0.0, 0.0)
    return oldest


@rule
def _is_turn_of_a_store(shelf: Shelf) -> bool:
    """A store serves its own stopped vehicles first, and then all else as it came."""
    if queues.first(shelf.urgent) >= 0:
        return False
    return shelf.claims == 0 or shelf.requests.behind.serial < shelf.ordinary.behind.serial


@rule(inline=False)
def _send_on(fleet: Fleet, shelf: Shelf, rebuilds: int) -> None:
    shelf.owed -= 1
    transfer = _first_to_leave(shelf.requests, shelf.owed == 0)
    _set_off(fleet, transfer, rebuilds)
    set_alarm(transfer, fleet.now, True)


@rule
def _set_off(fleet: Fleet, transfer: Shipment, rebuilds: int) -> None:
    accrue_holding(fleet, fleet.shelves[transfer.shelf])
    fleet.shelves[transfer.shelf].coming += 1
    transfer.rebuilds, transfer.is_owed = rebuilds, False


@rule
def parts_held(shelf: Shelf) -> int:
    """Those on which holding is paid: its share of a pool, or what it has bought."""
    return shelf.supply.stock if shelf.supply.circulates else shelf.on_hand + shelf.coming


@rule
def count_waits(fleet: Fleet, shelf: Shelf) -> None:
    """Call before the number of claims that wait changes."""
    shelf.counters.backorder_hours += shelf.claims * (fleet.now - shelf.waits_since)
    shelf.waits_since = fleet.now


@rule
def accrue_holding(fleet: Fleet, shelf: Shelf) -> None:
    supply, hours = shelf.supply, fleet.now - shelf.since
    shelf.counters.part_hours += hours * shelf.on_hand
    shelf.counters.empty_hours += hours * (shelf.on_hand == 0)
    held = parts_held(shelf)
    if held > 0 and ledger.is_booked(fleet, supply.holding):
        ledger.spend_since(
            fleet, fleet.nobody, shelf.account, HOLDING_COST, supply.holding, held * (1 / YEAR), shelf.since
        )
    shelf.since = fleet.now


@rule(inline=False)
def _claim_from(fleet: Fleet, shelf: Shelf, part: Part) -> None:
    supply = shelf.supply
    shelf.counters.claims += 1
    if shelf.on_hand > 0:
        part.job_rebuilds = _take_one(fleet, shelf, part.job_rebuilds)
        part.claim = RESERVED
        shelf.counters.met += 1
        if part.element.plannable and not part.on_order:
            queues.join(fleet, shelf.held, part.node)
    else:
        count_waits(fleet, shelf)
        shelf.claims += 1
        part.claim = AWAITED
        queues.join(fleet, shelf.ordinary, part.node)
    event = events.CLAIM_MET if part.claim == RESERVED else events.CLAIM_WAITS
    tracing.note_part(fleet, event, part, supply.option, 0.0, 0.0)
    _refill(fleet, shelf, part)


@rule
def _take_one(fleet: Fleet, shelf: Shelf, rebuilds: int) -> int:
    """The one that has lain longest. Returns its count of rebuilds, or the one given where none is kept."""
    accrue_holding(fleet, shelf)
    shelf.on_hand -= 1
    if len(shelf.rebuilds) > 0:
        rebuilds = shelf.rebuilds[shelf.oldest]
        shelf.oldest = (shelf.oldest + 1) % len(shelf.rebuilds)
    return rebuilds


@rule
def _position(shelf: Shelf) -> int:
    return shelf.on_hand + shelf.on_order - shelf.claims - shelf.owed


@rule
def _refill(fleet: Fleet, shelf: Shelf, part: Part) -> None:
    """After a claim, each store orders from the one above it, and the top one from the supplier."""
    while shelf.supply.is_supplied:
        if _position(shelf) >= shelf.supply.stock:  # it has a part that a retired vehicle had claimed
            return
        _request(fleet, shelf, fleet.shelves[shelf.supply.supplier])
        shelf = fleet.shelves[shelf.supply.supplier]
    supply = shelf.supply
    if not supply.circulates and _position(shelf) <= supply.reorder_at:
        shelf.stream = draws.advance(shelf.stream)
        hours, count = draws.draw(supply.lead_time, shelf.stream, draws.LEAD_TIME), supply.stock - _position(shelf)
        tracing.note_part(fleet, events.ORDER, part, supply.option, hours, _place_order(fleet, shelf, count))
        send(fleet, shelf, count, hours, 1)


@rule(inline=False)
def _request(fleet: Fleet, shelf: Shelf, supplier: Shelf) -> None:
    shelf.stream = draws.advance(shelf.stream)
    transfer = send(fleet, shelf, 1, draws.draw(shelf.supply.transfer, shelf.stream, draws.TRANSFER), 1)
    transfer.is_transfer = True
    if supplier.on_hand > 0:
        _set_off(fleet, transfer, _take_one(fleet, supplier, 1))
    else:
        supplier.owed += 1
        fleet.serial += 1
        transfer.serial, transfer.is_owed = fleet.serial, True
        _line_up(supplier.requests, transfer)


@rule
def _place_order(fleet: Fleet, shelf: Shelf, count: int) -> float:
    """With the supplier. Returns what was paid for placing it."""
    shelf.counters.bought += count
    shelf.counters.orders += 1
    return ledger.spend(fleet, fleet.nobody, shelf.account, ORDER_COST, shelf.supply.order_price, 1.0)


@rule
def _rebuilds_at_hand(part: Part, option: Option) -> int:
    """Of a refurbished part that no pool supplies. In a used vehicle's past, it is the worn one, rebuilt."""
    if not option.circulates:
        return 1
    return 0 if part.rebuilds >= option.max_rebuilds else part.rebuilds + 1


@rule
def send(fleet: Fleet, shelf: Shelf, count: int, hours: float, rebuilds: int) -> Shipment:
    shipment = shelf.idle_shipments.take()
    shipment.count = count
    shipment.hours = hours
    shipment.rebuilds = rebuilds
    shipment.needs_bench = shipment.is_transfer = False
    shelf.on_order += count
    fleet.pending_shipments.append(shipment)
    return shipment


@rule
def must_wait(fleet: Fleet, shipment: Shipment) -> bool:
    """For a bench, or for the store that sends it to have a part."""
    if not shipment.needs_bench:
        return shipment.is_owed
    shelf = fleet.shelves[shipment.shelf]
    shelf.wanting_benches += 1
    if shelf.wanting_benches <= shelf.supply.benches:
        return False
    _line_up(shelf.bench_queue, shipment)
    return True


@rule
def finish(fleet: Fleet, shipment: Shipment) -> None:
    """Hand its bench to the next in the queue."""
    shelf = fleet.shelves[shipment.shelf]
    shelf.idle_shipments.append(shipment)
    if not shipment.needs_bench:
        return
    shelf.wanting_benches -= 1
    if shelf.wanting_benches >= shelf.supply.benches:
        set_alarm(_first_to_leave(shelf.bench_queue, shelf.wanting_benches == shelf.supply.benches), fleet.now, True)


@rule
def _line_up(queue: Shipment, shipment: Shipment) -> None:
    queue.ahead.behind = shipment
    queue.ahead = shipment


@rule
def _first_to_leave(queue: Shipment, is_last: bool) -> Shipment:
    first = queue.behind
    queue.behind = first.behind
    if is_last:
        queue.ahead = queue
    return first
