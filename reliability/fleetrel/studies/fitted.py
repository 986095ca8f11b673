"""A fitted law shows only the failures that got past the maintenance of its records, so it can't judge doing less."""

import math
from collections.abc import Iterator

from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.records import RecordedService, Records
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.values.units import Quantity

_ROUNDING = 1.001
_SAME_LIFE = 0.01


def less_than_measured(scenario: Scenario, written: Scenario) -> Iterator[tuple[str, str]]:
    """Yield a key and a reason for each service or replacement that comes later than it did in the records.

    Args:
        scenario: The alternative, which may be the scenario as written.
        written: The scenario as written, which holds what was measured.
    """
    records = written.records or Records()
    afresh = _written_afresh(written, records)
    for name, recorded in records.services.items():
        stated = name in written.services and afresh & written.services[name].tended
        if not stated and _serviced_later(scenario, name, recorded):
            key = f"records.services.{name}"
            yield (
                key,
                f"does the service “{name}” less often than every {recorded.every}, as in the records. The fitted "
                "lives already include whatever that prevents. Fit again with `prevents`; or write the lives that "
                f"parts would have without it, and what it does for them, and remove {key}",
            )
    for name, age in records.replaced_at.items():
        if name not in afresh and _replaced_later(scenario, name, age):
            key = f"records.replaced_at.{name}"
            yield (
                key,
                f"replaces “{name}” later than at {age}, as in the records, which can't show what those replacements "
                f"prevented. Write the life of a part that is left in, and remove {key}",
            )


def doubts(scenario: Scenario) -> Iterator[str]:
    """Yield a note for each setting of a `scenario` that does less maintenance than its laws were measured under."""
    for _, reason in less_than_measured(scenario, scenario.history):
        yield f"Failures may be far too few here, since this scenario {reason}."


def _written_afresh(written: Scenario, records: Records) -> set[str]:
    """The elements whose lives are no longer the fitted ones."""
    lives = {name: element.life.mean for name, element in written.elements.items() if name in records.mean_lives}
    return {
        name
        for name, life in lives.items()
        if not math.isclose(life, records.mean_lives[name].value, rel_tol=_SAME_LIFE)
    }


def _serviced_later(scenario: Scenario, name: str, recorded: RecordedService) -> bool:
    owners = (vehicle for element in recorded.elements for vehicle in _owners(scenario, element))
    return any(_is_later(_hours_between(scenario, vehicle, {name}), recorded.every, vehicle) for vehicle in owners)


def _replaced_later(scenario: Scenario, name: str, age: Quantity) -> bool:
    replacing = {key for key, service in scenario.services.items() if name in service.replaces}
    for vehicle in _owners(scenario, name):
        hours = min(vehicle.hours_to(scenario.elements[name].replace_at), _hours_between(scenario, vehicle, replacing))
        if _is_later(hours, age, vehicle):
            return True
    return False


def _owners(scenario: Scenario, element: str) -> list[VehicleType]:
    return scenario.owners_of(element) if element in scenario.elements else []


def _hours_between(scenario: Scenario, vehicle: VehicleType, wanted: set[str]) -> float:
    """The shortest interval of a type's recurring services that are, or include, any of those `wanted`."""
    stretch = max((condition.interval_factor for condition in scenario.conditions.values()), default=1.0)
    intervals = [
        vehicle.hours_to(service.interval)
        for name, service in scenario.services_of(vehicle).items()
        if not service.at and wanted.intersection(scenario.done_by(name))
    ]
    return stretch * min(intervals, default=math.inf)


def _is_later(hours: float, measured: Quantity, vehicle: VehicleType) -> bool:
    return hours * vehicle.past_pace(measured.clock) > _ROUNDING * measured.value
