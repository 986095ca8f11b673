"""A workshop's bays and mechanics as SimPy resources, which a user's process shares with the fleet."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import simpy
from simpy.resources.resource import Release, Request

from fleetrel.engines.vehicles import DepotVehicle
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import guests
from fleetrel.model.state.fleet import Fleet, Guests, Workshop
from fleetrel.model.state.vehicles import IN_BAY, QUEUED, Vehicle


class DepotWorkshop:
    def __init__(
        self,
        fleet: Fleet,
        workshop: Workshop,
        vehicles: Sequence[DepotVehicle],
        soon: Callable[[Callable[[], object]], None],
    ) -> None:
        def lent(capacity: float, who: Guests, used_by: Callable[[Vehicle], float]) -> Lent:
            def changed(resource: Lent) -> None:
                soon(lambda: guests.borrow(fleet, workshop, who, len(resource.put_queue), len(resource.users)))

            return Lent(fleet.env, capacity, changed, lambda: round(sum(map(used_by, here()))), waiting)

        def here() -> list[Vehicle]:
            return [vehicle for vehicle in fleet.vehicles if vehicle.site == workshop.plan.index]

        def waiting() -> list[DepotVehicle]:
            queued = sorted(
                (vehicle for vehicle in here() if vehicle.stage == QUEUED), key=attrgetter("for_bay.serial")
            )
            return [vehicles[vehicle.place] for vehicle in queued]

        def hands(vehicle: Vehicle) -> float:
            return (vehicle.hands if workshop.plan.paced else 1) * (vehicle.stage == IN_BAY)

        self.bays = lent(workshop.plan.bays or NEVER, workshop.bay_guests, lambda vehicle: vehicle.has_bay)
        self.mechanics = lent(workshop.plan.most_mechanics, workshop.mechanic_guests, hands)


class Lent(simpy.Resource):
    """A request is granted by the foreman, once no vehicle is ready for what it asks."""

    def __init__(
        self,
        env: simpy.Environment,
        capacity: float,
        changed: Callable[["Lent"], None],
        in_use: Callable[[], int],
        waiting: Callable[[], list[Any]],
    ) -> None:
        self._changed, self._in_use, self._waiting = changed, in_use, waiting
        super().__init__(env, capacity)  # type: ignore[arg-type]
        self.put_queue = _Queue(lambda: changed(self))

    @property
    def count(self) -> int:
        """How many are in use, by vehicles and by other processes."""
        return self._in_use() + len(self.users)

    @property
    def queue(self) -> list[Any]:
        """The stopped vehicles that are waiting, then the requests of other processes."""
        return [*self._waiting(), *self.put_queue]

    @queue.setter
    def queue(self, _: object) -> None:
        pass

    def grant(self) -> None:
        request: Any = self.put_queue.pop(0)
        request.usage_since = self._env.now
        self.users.append(request)
        request.succeed()

    def _do_put(self, event: Request) -> None:
        self._changed(self)

    def _do_get(self, event: Release) -> None:
        super()._do_get(event)
        self._changed(self)


class _Queue(list[Any]):
    """Says when a request is cancelled."""

    def __init__(self, shortened: Callable[[], None]) -> None:
        self._shortened = shortened

    def remove(self, request: Any) -> None:
        super().remove(request)
        self._shortened()
