"""Mistakes and doubts about retirement, guarantees and the ways in which parts fail."""

import math
from collections.abc import Iterator

from fleetrel.scenario.checks.references import damages_of
from fleetrel.scenario.keys.elements import RETIRE, Element
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.measures import Measure

_EXPONENTIAL_SPREAD = math.log(0.1) / math.log(0.9)  # its B90 over its B10


def lifetime_problems(scenario: Description) -> Iterator[Problem]:
    for name, vehicle in scenario.fleet.items():
        retiring = [] if vehicle.priced else [k for k, e in scenario.elements_of(vehicle).items() if e.uses(RETIRE)]
        if retiring:
            yield Problem(("fleet", name), f"a failure of {retiring[0]} may retire it, so add the price of a new one")
    for name, element in scenario.elements.items():
        for path in (path for path, damages in damages_of(name, element) if name in damages):
            yield Problem((*path, name), "this is the element itself; name another")
        for key in (key for key in _measured_by(scenario, name) if not all(map(_wears_out, element.lives))):
            cause = f"{name} doesn't wear out by its law, so no reading could foretell its failure"
            remedy = "give it a warning and a chance here, or a law such as weibull with a shape above 1"
            yield Problem(("services", key, "inspects", name, "above"), f"{cause}; {remedy}")


def _measured_by(scenario: Description, element: str) -> list[str]:
    found = {name: s.inspections.get(element) for name, s in scenario.services.items() if element in s.inspects}
    return [name for name, inspection in found.items() if inspection and inspection.above is not None]


def _wears_out(life: Measure) -> bool:
    """Whether it is less spread than the exponential law, whose parts fail at any age alike."""
    return life.quantile(0.9) < 0.99 * _EXPONENTIAL_SPREAD * life.quantile(0.1)


def lifetime_doubts(scenario: Description) -> Iterator[str]:
    for name, vehicle in scenario.fleet.items():
        elements = scenario.elements_of(vehicle).values()
        lost = any(mode.uses(RETIRE) or mode.policy for each in elements for mode in each.failure_modes.values())
        if vehicle.price and not (vehicle.retire_at or lost):
            yield f"No {name} is ever retired, so its price is never paid; retire_at would plan that."
        if vehicle.delivery.mean and not lost:
            yield f"No failure retires a {name}, so its delivery is never waited for."
        for key, service in scenario.services_of(vehicle).items():
            if service.not_within and not vehicle.retire_at:
                yield f"{name} has no retire_at, so not_within never skips its service {key}."
    for name, element in scenario.elements.items():
        yield from _element_doubts(scenario, name, element)
    if scenario.guarantee and scenario.guarantee.period > scenario.horizon.value:
        yield f"The horizon holds no whole {scenario.guarantee.per}, so the guarantee is never tested."


def _element_doubts(scenario: Description, name: str, element: Element) -> Iterator[str]:
    services, measured = scenario.services.values(), _measured_by(scenario, name)
    inspected = any(name in service.inspections for service in services)
    if element.warning and not inspected:
        yield f"{name} has a warning, but no service inspects it."
    if inspected and not (element.warning or element.hides or measured):
        yield f"{name} is inspected but has no warning, so no inspection can find anything."
    if element.wear_exponent != 1 and not measured:
        yield f"{name} has a wear_exponent, but no service measures its wear with above."
    if element.hides and not (inspected or element.needed or scenario.planners_of(name)):
        yield f"No service inspects or replaces {name}, so its hidden failures are never found."
    if element.hides and not (element.cost_per_hour_failed or element.needed):
        yield f"{name} has no cost_per_hour_failed, so leaving its hidden failures unfound costs nothing."
    for other in dict.fromkeys(other for _, damages in damages_of(name, element) for other in damages):
        if not any(other in scenario.elements_of(vehicle) for vehicle in scenario.owners_of(name)):
            yield f"{name} damages {other}, but no vehicle has both."
