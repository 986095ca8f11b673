"""Who gets a bay, and when: stopped vehicles first, then bookings, each by arrival."""

from fleetrel.kernel.rules import rule
from fleetrel.model.basics import queues
from fleetrel.model.basics.clock import SLACK, instant, next_open
from fleetrel.model.plan import NEVER
from fleetrel.model.state import Fleet, Group
from fleetrel.model.vehicles.duties import read_meter


@rule
def bay_is_free(fleet: Fleet) -> bool:
    return fleet.free_bays > 0 and next_open(fleet.plan.open, fleet.now) == fleet.now


@rule
def call_to_bay(fleet: Fleet) -> int:
    """The number of the vehicle whose turn it is, or -1. One that is still up has a booking, and has yet to stop."""
    if fleet.wanting_bays == 0 or not bay_is_free(fleet):
        return -1
    if queues.first(fleet.queue) < 0:
        return _call_booking(fleet)
    vehicle = fleet.vehicles[queues.first(fleet.queue)]
    queues.leave(vehicle.for_bay)
    fleet.wanting_bays -= 1
    return vehicle.index


@rule
def next_round(fleet: Fleet) -> float:
    """With all given out that can be, when that changes by itself."""
    return _next_chance(fleet) if fleet.wanting_bays > 0 and fleet.free_bays > 0 else NEVER


@rule(inline=False)
def _call_booking(fleet: Fleet) -> int:
    chosen, serial = -1, fleet.serial + 1
    for group in fleet.groups:
        node = group.bookings.behind
        if node.owner >= 0 and node.serial < serial and _callable_from(fleet, group) <= fleet.now + SLACK:
            chosen, serial = node.owner, node.serial
    if chosen < 0:
        return -1
    read_meter(fleet, fleet.vehicles[chosen])
    return chosen


@rule
def _callable_from(fleet: Fleet, group: Group) -> float:
    """When a type's oldest booking stops being passed over. Its later ones can't be called sooner."""
    kind = group.type
    if kind.spaced and group.in_on_booking > 0 and kind.size - group.down - 1 < kind.required + kind.reserve:
        return fleet.vehicles[queues.first(group.bookings)].waiting_since + kind.postpone_at_most
    return fleet.now


@rule(inline=False)
def _next_chance(fleet: Fleet) -> float:
    time = next_open(fleet.plan.open, fleet.now)
    if time == fleet.now:
        time = NEVER
        for group in fleet.groups:
            if queues.first(group.bookings) >= 0:
                time = min(time, _callable_from(fleet, group))
    return instant(fleet.plan, time)
