"""What a user's own SimPy process can do to the fleet: borrow bays and mechanics, fail parts and call vehicles in."""

from fleetrel.kernel.min_tree import value_of
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import failures, mechanics, services, wear
from fleetrel.model.rules.duties import call_foreman, read_meter, wake
from fleetrel.model.state.fleet import Fleet, Guests, Workshop
from fleetrel.model.state.parts import Part, ServiceState
from fleetrel.model.state.vehicles import DORMANT, Vehicle

CALL_IN = "called in"
"""The service that stands for the visits which users' processes book."""


def borrow(fleet: Fleet, workshop: Workshop, guests: Guests, waiting: int, holding: int) -> None:
    """So many processes now wait for a workshop's bays or mechanics, and so many hold them."""
    workshop.wanting += waiting - guests.waiting
    fleet.wanting_bays += waiting - guests.waiting
    if guests is workshop.bay_guests:
        workshop.free_bays += guests.holding - holding
    guests.waiting, guests.holding = waiting, holding
    mechanics.share_out_again(fleet, workshop)
    call_foreman(fleet)


def fail_part(fleet: Fleet, vehicle: Vehicle, part: Part) -> bool:
    """False if it is failing already, is being worked on, or has gone with its vehicle."""
    read_meter(fleet, vehicle)
    if vehicle.stage == DORMANT or part.dead or part.on_order or part.due <= wear.reading(fleet, vehicle, part):
        return False
    failures.fail_now(fleet, vehicle, part)
    wake(fleet, vehicle)
    return True


def call_in(fleet: Fleet, vehicle: Vehicle, state: ServiceState) -> None:
    if not is_called(vehicle, state):
        services.set_due(vehicle, state, NEVER, fleet.now)
        wake(fleet, vehicle)


def is_called(vehicle: Vehicle, state: ServiceState) -> bool:
    """For a visit that has yet to begin."""
    return state.is_due or value_of(vehicle.diary.time, state.service.line) < NEVER
