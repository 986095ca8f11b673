"""SimPy resources whose waiting lines follow the model's rules."""

from collections.abc import Callable
from typing import Any

from simpy import Environment
from simpy.resources.base import BaseResource, Get, Put

from fleetrel.model.state import Vehicle


class Request(Put["Allotted"]):
    """A vehicle's wait for a bay, a duty or a part. Leaving its `with` block gives up the wait."""

    def __init__(self, resource: "Allotted", vehicle: Vehicle | None) -> None:
        self.vehicle = vehicle
        resource.waiting[vehicle or self] = self
        super().__init__(resource)

    def cancel(self) -> None:
        if not self.triggered:
            del self.resource.waiting[self.vehicle or self]
            super().cancel()


class Allotted(BaseResource[Request, Get["Allotted"]]):
    """A resource that grants no request by itself: the rules say whose turn it is."""

    def __init__(self, env: Environment, capacity: float = float("inf")) -> None:
        super().__init__(env, capacity)
        self.waiting: dict[object, Request] = {}

    def wait(self, vehicle: Vehicle) -> Request:
        return Request(self, vehicle)

    def grant(self, claimant: object) -> None:
        if request := self.waiting.get(claimant):
            request.cancel()
            request.succeed()

    def _do_put(self, event: Request) -> bool:
        return False


class Bays(Allotted):
    """The workshop's bays. A process from outside the fleet may take one that no vehicle is ready for."""

    def __init__(self, env: Environment, capacity: float, on_change: Callable[[int, int], None]) -> None:
        super().__init__(env, capacity)
        self.guests: list[GuestRequest] = []
        self.on_change = on_change
        """Told when a guest comes or goes, with the change in those asking and in the bays that are free."""

    def request(self) -> "GuestRequest":
        """As for a `simpy.Resource`: `with bays.request() as bay: yield bay`."""
        return GuestRequest(self)


class GuestRequest(Request):
    resource: Bays

    def __init__(self, bays: Bays) -> None:
        super().__init__(bays, None)
        bays.guests.append(self)
        bays.on_change(1, 0)

    def __exit__(self, error_type: Any, *_: Any) -> None:
        if error_type is GeneratorExit:  # the environment is being thrown away
            return
        if self.triggered:
            self.resource.on_change(0, 1)
        else:
            self.resource.guests.remove(self)
            self.cancel()
            self.resource.on_change(-1, 0)
