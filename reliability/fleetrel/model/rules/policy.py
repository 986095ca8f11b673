"""Asking a user's policy. A rule writes down the facts as numbers, and views read them back in Python.

A view is a snapshot, and works out each field only when it is read.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import FrozenInstanceError
from types import MappingProxyType
from typing import Any, Final, Generic, NoReturn, TypeVar

from fleetrel.errors import SimulationError
from fleetrel.kernel.processes import call_back
from fleetrel.kernel.rules import rule
from fleetrel.model.plan.depot import Plan, VehicleType
from fleetrel.model.plan.work import NEW, OPTION_NAMES, REFURBISHED, REPAIR, Element
from fleetrel.model.rules import shelves, wear
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import Vehicle

AT_VISIT: Final = -1
"""In place of a failure mode's number."""
_NUMBERS = ("past", "type", "origin", "number", "slot", "mode", "condition")
VEHICLE_FACTS: Final = (*_NUMBERS, "odometer_km", "hour_meter", "time")
PART_FACTS: Final = ("fitted", "age_km", "age_hours", "age_days", "repairs", "failed", "new", "refurbished")


@rule(inline=False)
def ask(fleet: Fleet, vehicle: Vehicle, part: Part, mode: int) -> int:
    """The kind of option that the policy picks or, at a visit, -1 to leave the part alone.

    The facts are the vehicle's, then each of its parts', then the numbers of the services on its order.
    """
    facts, speed = fleet.facts, vehicle.type.speed
    facts.clear()
    for number in (
        int(fleet.plan.is_prehistory),
        vehicle.type.index,
        vehicle.origin,
        vehicle.number,
        part.slot,
        mode,
        vehicle.condition.index,
    ):
        facts.append(float(number))
    for reading in (vehicle.km_before + vehicle.use * speed, vehicle.hours_before + vehicle.use, fleet.now):
        facts.append(reading)
    for shown in vehicle.parts:
        use, options = wear.age_in_use(vehicle, shown), shown.element.options
        facts.append(float(shown.fitted.kind))
        facts.append((use + shown.head_start) * speed)
        facts.append(use)
        facts.append(wear.age_in_time(fleet, shown) / 24)
        facts.append(float(shown.repairs + shown.defects.repairs))
        facts.append(shown.failed and not shown.hidden)
        facts.append(shelves.at_hand(fleet, options[NEW]))
        facts.append(shelves.at_hand(fleet, options[REFURBISHED]))
    for state in vehicle.services:
        facts.append(float(state.service.index))
    return call_back(fleet, facts)


_Value = TypeVar("_Value")
_FIRST_PART, _PART_SIZE = len(VEHICLE_FACTS), len(PART_FACTS)
_SLOT, _MODE, _CONDITION = map(VEHICLE_FACTS.index, ("slot", "mode", "condition"))
_FITTED, _NEW_AT_HAND = map(PART_FACTS.index, ("fitted", "new"))


class _View(tuple[Any, ...]):
    """The facts, the place where its own begin, and what the plan says of it."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise FrozenInstanceError(f"a policy can't change {name}")

    def __repr__(self) -> str:
        names = [name for name, member in vars(type(self)).items() if isinstance(member, property | _Fact)]
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in names if n != 'parts')})"


class _Fact(Generic[_Value]):
    def __init__(self, names: Sequence[str], name: str, kind: Callable[[float], _Value]) -> None:
        self._place, self._kind = names.index(name), kind

    def __get__(self, view: Any, _: object = None) -> _Value:
        if view is None:  # looked up on the class, as documentation tools do
            return self  # type: ignore[return-value]
        return self._kind(view[0][view[1] + self._place])


class PartView(_View):
    """A part as a policy sees it. It doesn't show when the part will fail."""

    __slots__ = ()
    age_km = _Fact(PART_FACTS, "age_km", float)
    age_hours = _Fact(PART_FACTS, "age_hours", float)
    age_days = _Fact(PART_FACTS, "age_days", float)
    repairs = _Fact(PART_FACTS, "repairs", int)
    failed = _Fact(PART_FACTS, "failed", bool)
    """Whether it has a known failure that is yet to be put right."""

    @property
    def element(self) -> str:
        return str(self[2].name)

    @property
    def position(self) -> int:
        """From 1."""
        return int(self._slot - self[2].first + 1)

    @property
    def fitted(self) -> str:
        """new or refurbished."""
        return OPTION_NAMES[int(self[0][self[1] + _FITTED])]

    @property
    def mode(self) -> str | None:
        """How it failed, if that is what the policy is asked about and the element has modes."""
        mode = int(self[0][_MODE])
        return (self[2].modes[mode].name or None) if mode >= 0 and self._slot == self[0][_SLOT] else None

    @property
    def in_stock(self) -> Mapping[str, bool]:
        """For each of the element's options, whether it is at hand."""
        at_hand = (*map(bool, self[0][self[1] + _NEW_AT_HAND :][:2]), True)
        return MappingProxyType(
            {OPTION_NAMES[o.kind]: at_hand[o.kind] for o in self[2].options[: REPAIR + 1] if o.given}
        )

    @property
    def _slot(self) -> int:
        return int(self[1] - _FIRST_PART) // _PART_SIZE


class VehicleView(_View):
    """A vehicle as a policy sees it."""

    __slots__ = ()
    odometer_km = _Fact(VEHICLE_FACTS, "odometer_km", float)
    hour_meter = _Fact(VEHICLE_FACTS, "hour_meter", float)
    time = _Fact(VEHICLE_FACTS, "time", float)
    """Hours from the start of the run. Negative in a used vehicle's past."""

    @property
    def name(self) -> str:
        origin, _ = self[4][int(self[0][VEHICLE_FACTS.index("origin")])]
        return str(origin.entries[int(self[0][VEHICLE_FACTS.index("number")])].name)

    @property
    def type(self) -> str:
        return str(self[2].name)

    @property
    def condition(self) -> str:
        return str(self[2].conditions[int(self[0][_CONDITION])].name)

    @property
    def services(self) -> tuple[str, ...]:
        """Those on the work order, at a visit."""
        return tuple(self[2].services[int(n)].name for n in self[0][_FIRST_PART + len(self[3]) * _PART_SIZE :])

    @property
    def parts(self) -> tuple[PartView, ...]:
        """Every position's part."""
        return tuple(
            PartView((self[0], _FIRST_PART + slot * _PART_SIZE, element)) for slot, element in enumerate(self[3])
        )

    @property
    def defects(self) -> tuple[PartView, ...]:
        """The parts with a known failure that is yet to be put right."""
        return tuple(part for part in self.parts if part.failed)


class Policies:
    """Answers `policy.ask` with the user's functions."""

    def __init__(self, plan: Plan) -> None:
        plans = (plan, plan.past) if plan.past else (plan,)
        self._types = [[(kind, _element_of_each_slot(kind)) for kind in lived.types] for lived in plans]
        self._allowed: dict[tuple[Element, int], dict[object, int]] = {}

    def __call__(self, facts: Sequence[float]) -> int:
        types = self._types[int(facts[0])]
        kind, elements = types[int(facts[1])]
        slot, mode = int(facts[_SLOT]), int(facts[_MODE])
        element = elements[slot]
        policy: Any = element.at_visit if mode == AT_VISIT else element.modes[mode].policy
        part = PartView((facts, _FIRST_PART + slot * _PART_SIZE, element))
        vehicle = VehicleView((facts, 0, kind, elements, types))
        allowed = self._allowed.get((element, mode)) or self._allow(element, mode)
        try:
            answer = policy(part, vehicle)
        except Exception as error:
            raise SimulationError(f"{_who(policy, part, vehicle)} raised {error!r}") from error
        if (answer is None or isinstance(answer, str)) and answer in allowed:
            return allowed[answer]
        wanted = " or ".join(map(repr, allowed))
        raise SimulationError(f"{_who(policy, part, vehicle)} returned {answer!r} instead of {wanted}")

    def _allow(self, element: Element, mode: int) -> dict[object, int]:
        options = element.options[:REPAIR] if mode == AT_VISIT else element.modes[mode].options
        allowed: dict[object, int] = {OPTION_NAMES[o.kind]: o.kind for o in options if o.given}
        return self._allowed.setdefault((element, mode), allowed | {None: -1} if mode == AT_VISIT else allowed)


def _element_of_each_slot(kind: VehicleType) -> list[Element]:
    return [element for element in kind.elements for _ in range(element.count)]


def _who(policy: object, part: PartView, vehicle: VehicleView) -> str:
    return f"the policy '{getattr(policy, '__name__', policy)}', asked about {part.element} on {vehicle.name},"
