"""Policies written in Python, and what they may see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from fleetrel.errors import SimulationError
from fleetrel.model import parts, stock
from fleetrel.model.plan import REPAIR, Mode
from fleetrel.model.rule import callback
from fleetrel.model.state import Fleet, Part, Vehicle
from fleetrel.scenario.keys.elements import OPTIONS


@dataclass(frozen=True, slots=True)
class PartView:
    """A part as a policy sees it. It doesn't show when the part will fail."""

    element: str
    position: int
    """From 1."""
    fitted: str
    """new or refurbished."""
    age_km: float
    age_hours: float
    age_days: float
    repairs: int
    mode: str | None
    """How it failed, where the element has modes. None at a visit."""
    in_stock: Mapping[str, bool]
    """For each of the element's options, whether it is at hand."""


@dataclass(frozen=True, slots=True)
class VehicleView:
    name: str
    type: str
    condition: str
    odometer_km: float
    hour_meter: float
    time: float
    """Hours from the start of the run. Negative in a used vehicle's past."""
    services: tuple[str, ...]
    """Those on the work order, at a visit."""


@callback
def ask_at_failure(fleet: Fleet, vehicle: Vehicle, part: Part, mode: Mode) -> int:
    assert mode.policy is not None
    allowed: dict[object, int] = {OPTIONS[o.kind]: o.kind for o in part.element.options if o.given}
    return _ask(mode.policy, allowed, _part_view(fleet, vehicle, part, mode.name), _vehicle_view(fleet, vehicle))


@callback
def ask_at_visit(fleet: Fleet, vehicle: Vehicle, part: Part) -> int:
    """The option to replace a working part with, or -1 to leave it."""
    assert part.element.at_visit is not None
    allowed: dict[object, int] = {OPTIONS[o.kind]: o.kind for o in part.element.options[:REPAIR] if o.given}
    seen = _part_view(fleet, vehicle, part, None), _vehicle_view(fleet, vehicle)
    return _ask(part.element.at_visit, allowed | {None: -1}, *seen)


def _ask(
    policy: Callable[[PartView, VehicleView], object], allowed: dict[object, int], part: PartView, vehicle: VehicleView
) -> int:
    who = f"the policy '{getattr(policy, '__name__', policy)}', asked about {part.element} on {vehicle.name},"
    try:
        answer = policy(part, vehicle)
    except Exception as error:
        raise SimulationError(f"{who} raised {error!r}") from error
    if not isinstance(answer, str | None) or answer not in allowed:
        raise SimulationError(f"{who} returned {answer!r} instead of {' or '.join(map(repr, allowed))}")
    return allowed[answer]


def _part_view(fleet: Fleet, vehicle: Vehicle, part: Part, mode: str | None) -> PartView:
    element, use = part.element, parts.age_in_use(vehicle, part)
    at_hand = {OPTIONS[o.kind]: stock.at_hand(fleet, o) for o in element.options if o.given}
    return PartView(
        element=element.name,
        position=part.slot - element.first + 1,
        fitted=OPTIONS[part.fitted.kind],
        age_km=(use + part.head_start) * vehicle.kind.speed,
        age_hours=use,
        age_days=parts.age_in_time(fleet, part) / 24,
        repairs=part.repairs,
        mode=mode or None,
        in_stock=MappingProxyType(at_hand),
    )


def _vehicle_view(fleet: Fleet, vehicle: Vehicle) -> VehicleView:
    return VehicleView(
        name=vehicle.listing.name,
        type=vehicle.kind.name,
        condition=vehicle.condition.name,
        odometer_km=vehicle.km_before + vehicle.use * vehicle.kind.speed,
        hour_meter=vehicle.hours_before + vehicle.use,
        time=fleet.now,
        services=tuple(counter.service.name for counter in vehicle.services),
    )
