"""The start of a replication: each vehicle gets its luck, its condition, its parts and its duty."""

from fleetrel.model import draws, duties
from fleetrel.model.history import hand_over, live_until_start, start_new
from fleetrel.model.rule import Bits, side_rule
from fleetrel.model.state import Fleet, Vehicle


@side_rule
def begin(fleet: Fleet, seed: Bits, replication: Bits) -> None:
    fleet.key = draws.branch(seed, replication)
    fleet.monitor_at = fleet.plan.marks[0].time
    fleet.step = fleet.plan.marks[0].step
    fleet.year = fleet.plan.marks[0].year
    for shelf in fleet.shelves:
        shelf.stream = draws.branch(fleet.key, shelf.supply.key)


@side_rule
def enter(fleet: Fleet, vehicle: Vehicle) -> None:
    """Put a vehicle into service. Call it for each in order, since that is how duties go at time 0."""
    stream = draws.branch(fleet.key, vehicle.listing.key)
    start_new(fleet, vehicle, stream)
    past = fleet.past
    if past is not None:
        before = past.vehicles[vehicle.kind.index]
        before.listing = before.kind.listings[vehicle.number]
        if live_until_start(past, before, stream):
            hand_over(past, before, fleet, vehicle)
    if duties.has_free_duty(vehicle.group):
        duties.take_duty(fleet, vehicle)
    else:
        duties.stand_by(fleet, vehicle)
