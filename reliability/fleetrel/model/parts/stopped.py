"""A stopped vehicle takes what is there: any spare that isn't on an order, and any job that lets it run."""

from fleetrel.kernel.rules import rule
from fleetrel.model.parts import failures
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import AWAITED, Part
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.model.stock import shelves
from fleetrel.model.workshop import services


@rule(inline=False)
def take_what_is_there(fleet: Fleet, vehicle: Vehicle) -> None:
    """For each job on the order whose spare is missing. Call before worn parts leave for a pool."""
    for place in range(len(vehicle.jobs)):
        part = vehicle.jobs[place]
        if _is_kept_waiting(fleet, part) and not _swap_for_ready_job(fleet, vehicle, place):
            shelves.take_held_part(fleet, vehicle, part)


@rule(inline=False)
def use_delivery(fleet: Fleet, vehicle: Vehicle) -> None:
    """A spare has come for a job that isn't on the order. A job whose worn part has left for a pool stays on it."""
    for place in range(len(vehicle.jobs)):
        part = vehicle.jobs[place]
        if _is_kept_waiting(fleet, part) and not part.job.circulates and _swap_for_ready_job(fleet, vehicle, place):
            if vehicle.jobs[place].job.shelved:
                shelves.send_worn_part(fleet, vehicle, vehicle.jobs[place])
            return


@rule
def _is_kept_waiting(fleet: Fleet, part: Part) -> bool:
    """Whether its spare is missing, and takes any time to come."""
    if part.claim != AWAITED:
        return False
    supply = fleet.shelves[part.job.shelf].supply
    return supply.lead_time.mean + supply.turnaround.mean > 0


@rule
def _swap_for_ready_job(fleet: Fleet, vehicle: Vehicle, place: int) -> bool:
    """Where too few of an element's parts work, restoring any will do. The job that lacks its spare is put off."""
    part = vehicle.jobs[place]
    if not part.any_will_do:
        return False
    for index in range(len(vehicle.deferred)):
        other = vehicle.deferred[index]
        is_sibling = other.element.index == part.element.index and not other.on_order
        if is_sibling and other.claim != AWAITED and services.is_done_here(vehicle, other.job.work):
            vehicle.jobs[place], vehicle.deferred[index] = other, part
            shelves.put_on_order(other)
            shelves.stop_waiting_for(fleet, vehicle, part)
            part.on_order = part.any_will_do = False
            failures.plan_deferral(fleet, vehicle, part)
            return True
    return False
