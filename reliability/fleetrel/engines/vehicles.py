"""A vehicle, as a user's process sees it and acts on it."""

from collections.abc import Callable
from dataclasses import replace

from fleetrel.errors import InputError, suggest
from fleetrel.model.plan.values import Law
from fleetrel.model.rules import guests
from fleetrel.model.rules.guests import CALL_IN
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import DORMANT, UP, Vehicle
from fleetrel.scenario.values.measures import parse_duration
from fleetrel.scenario.values.units import parse_number


class DepotVehicle:
    def __init__(self, fleet: Fleet, vehicle: Vehicle, soon: Callable[[Callable[[], object]], None]) -> None:
        self._fleet, self._first, self._soon = fleet, vehicle, soon
        self.name = vehicle.entry.name

    @property
    def _vehicle(self) -> Vehicle:
        vehicle = self._first
        while vehicle.stage == DORMANT:
            vehicle = self._fleet.vehicles[vehicle.heir]
        return vehicle

    @property
    def type(self) -> str:
        """The name of its type, which changes if another succeeds it."""
        return self._vehicle.type.name

    def __repr__(self) -> str:
        return f"<vehicle {self.name}>"

    @property
    def up(self) -> bool:
        """Whether it is running or standing by."""
        return self._vehicle.stage == UP

    @property
    def on_duty(self) -> bool:
        return self._vehicle.on_duty

    def fail(self, element: str, position: int | None = None) -> None:
        """Fail a working part now or, if the vehicle is down, when its visit ends.

        Args:
            element: The element's name.
            position: From 1. Default: the first whose part is working.
        """
        vehicle = self._vehicle
        elements = {fitted.name: fitted for fitted in vehicle.type.elements}
        if element not in elements:
            raise InputError(f"{self.name} has no element '{element}'; {suggest(element, elements)}")
        first, count = elements[element].first, elements[element].count
        if position is not None and position not in range(1, count + 1):
            raise InputError(f"{element} has positions 1 to {count}, and not {position!r}")
        slots = range(first, first + count) if position is None else [first + int(position) - 1]
        self._soon(lambda: any(guests.fail_part(self._fleet, vehicle, vehicle.parts[slot]) for slot in slots))

    def call_in(self, time: object = "0 h", price: float | str = 0.0) -> None:
        """Book a visit, which the foreman fits in like a service. Those not yet begun add up.

        Args:
            time: The work's, such as "8 h".
            price: Charged when the work starts, with its labour on top.
        """
        duration, amount = parse_duration(time), parse_number(price)
        if not duration.sensor.fixed or amount < 0:
            raise InputError("call_in takes a plain time, such as '8 h', and a price of 0 or more")
        self._soon(lambda: self._book(duration.mean, amount))

    def _book(self, hours: float, price: float) -> None:
        state = next(state for state in self._vehicle.service_states if state.service.name == CALL_IN)
        work = state.service.work
        if guests.is_called(self._vehicle, state):
            hours, price = hours + work.time.mean, price + work.price.law.mean
        charge = replace(self._fleet.plan.charge_price, fixed=False, law=Law(True, price))  # so many units of money
        state.service = replace(state.service, work=replace(work, time=Law(True, hours), price=charge))
        guests.call_in(self._fleet, self._vehicle, state)
