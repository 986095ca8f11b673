"""Parts on their way to a shelf, and the benches on which worn ones are refurbished."""

from fleetrel.kernel.processes import set_alarm
from fleetrel.kernel.rules import rule
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Shelf, Shipment


@rule
def send(fleet: Fleet, shelf: Shelf, count: int, hours: float, rebuilds: int) -> Shipment:
    shipment = shelf.idle_shipments.take()
    shipment.count = count
    shipment.hours = hours
    shipment.rebuilds = rebuilds
    shipment.needs_bench = False
    shelf.on_order += count
    fleet.pending_shipments.append(shipment)
    return shipment


@rule
def must_queue_for_bench(fleet: Fleet, shipment: Shipment) -> bool:
    if not shipment.needs_bench:
        return False
    shelf = fleet.shelves[shipment.shelf]
    shelf.wanting_benches += 1
    if shelf.wanting_benches <= shelf.supply.benches:
        return False
    shelf.bench_queue.ahead.behind = shipment
    shelf.bench_queue.ahead = shipment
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
        following = shelf.bench_queue.behind
        shelf.bench_queue.behind = following.behind
        if shelf.wanting_benches == shelf.supply.benches:
            shelf.bench_queue.ahead = shelf.bench_queue
        set_alarm(following, fleet.now, True)
