"""Who gets a bay, and when: stopped vehicles first, then bookings, each by arrival."""

from fleetrel.model import lines
from fleetrel.model.clock import SLACK, instant, next_open
from fleetrel.model.duties import read_meter
from fleetrel.model.plan import NEVER
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.state import Fleet, Group, Vehicle


@rule
def bay_is_free(fleet: Fleet) -> bool:
    return fleet.free_bays > 0 and next_open(fleet.plan.open, fleet.now) == fleet.now


@rule
def call_to_bay(fleet: Fleet) -> Vehicle | None:
    """The vehicle whose turn it is. One that is still up has a booking, and has yet to stop."""
    if fleet.wanting_bays == 0 or not bay_is_free(fleet):
        return None
    if lines.first(fleet.queue) < 0:
        return _call_booking(fleet)
    vehicle = fleet.vehicles[lines.first(fleet.queue)]
    lines.leave(vehicle.for_bay)
    fleet.wanting_bays -= 1
    return vehicle


@rule
def plan_next_dispatch(fleet: Fleet) -> None:
    """With all given out that can be, set when that changes by itself."""
    fleet.dispatch_at = _next_chance(fleet) if fleet.wanting_bays > 0 and fleet.free_bays > 0 else NEVER


@side_rule
def _call_booking(fleet: Fleet) -> Vehicle | None:
    chosen, serial = -1, fleet.serial + 1
    for group in fleet.groups:
        ticket = group.bookings.behind
        if ticket.owner >= 0 and ticket.serial < serial and _callable_from(fleet, group) <= fleet.now + SLACK:
            chosen, serial = ticket.owner, ticket.serial
    if chosen < 0:
        return None
    read_meter(fleet, fleet.vehicles[chosen])
    return fleet.vehicles[chosen]


@rule
def _callable_from(fleet: Fleet, group: Group) -> float:
    """When a type's oldest booking stops being passed over. Its later ones can't be called sooner."""
    kind = group.kind
    if kind.spaced and group.in_on_booking > 0 and kind.size - group.down - 1 < kind.required + kind.reserve:
        return fleet.vehicles[lines.first(group.bookings)].waiting_since + kind.postpone_at_most
    return fleet.now


@side_rule
def _next_chance(fleet: Fleet) -> float:
    time = next_open(fleet.plan.open, fleet.now)
    if time == fleet.now:
        time = NEVER
        for group in fleet.groups:
            if lines.first(group.bookings) >= 0:
                time = min(time, _callable_from(fleet, group))
    return instant(fleet.plan, time)
