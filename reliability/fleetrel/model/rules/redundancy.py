"""Whether enough parts work for a vehicle to run, where some stand in for others."""

from fleetrel.kernel.rules import rule
from fleetrel.model.rules import services
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import AWAITED, Part
from fleetrel.model.state.vehicles import Vehicle


@rule
def top_gate(vehicle: Vehicle, part: Part) -> int:
    """The gate whose failure stops the vehicle, of those above a redundant part."""
    return vehicle.type.top_gates[part.slot]


@rule
def has_failed(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    """Whether too few of the parts that back one up are working."""
    return _fails(fleet, vehicle, top_gate(vehicle, part), -1)


@rule
def can_run_without(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    """Whether a stopped vehicle would, after the other jobs on its order and all that are ready to join it."""
    return not _fails(fleet, vehicle, top_gate(vehicle, part), part.slot)


@rule
def is_ready(vehicle: Vehicle, part: Part) -> bool:
    """Whether a failed part's job could join the order now."""
    return not part.hidden and part.claim != AWAITED and services.is_done_here(vehicle, part.job.work)


@rule(inline=False)
def _fails(fleet: Fleet, vehicle: Vehicle, top: int, left_out: int) -> bool:
    """As things are or, given the slot of a job that is left out, once all the others that can be are done."""
    gates, lost = vehicle.type.gates, fleet.lost
    for number in range(gates[top].first_gate, top + 1):
        lost[number] = 0
    for number in range(gates[top].first_gate, top + 1):
        gate = gates[number]
        for slot in range(gate.first_slot, gate.end_slot):
            part = vehicle.parts[slot]
            if part.dead:
                is_restored = left_out >= 0 and slot != left_out and (part.on_order or is_ready(vehicle, part))
                lost[number] += not is_restored
        if number < top and lost[number] > gate.spare:
            lost[gate.parent] += 1
    return lost[top] > gates[top].spare
