"""What a user's own SimPy process can do to the fleet: borrow bays, fail parts and call vehicles in."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.state import Fleet, Part, ServiceState, Vehicle
from fleetrel.model.vehicles.duties import call_foreman
from fleetrel.model.workshop.bays import bay_is_free


def want_bays(fleet: Fleet, waiting: int, holding: int) -> None:
    fleet.wanting_bays += waiting - fleet.guests
    fleet.free_bays += fleet.lent - holding
    fleet.guests, fleet.lent = waiting, holding
    call_foreman(fleet)


@rule
def lend(fleet: Fleet) -> None:
    while fleet.guests > 0 and bay_is_free(fleet):
        fleet.guests -= 1
        fleet.wanting_bays -= 1
        fleet.free_bays -= 1
        fleet.lent += 1
        events.note(fleet, events.BAY_LENT, -1, -1, -1, -1, 0.0, 0.0)


def fail_now(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    return False


def is_wanted(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> bool:
    return False


def call_in(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    pass
