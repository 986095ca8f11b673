"""Advice that the inputs can't support. No study recommends it, and each says which input is missing.

To add a rule, write its function and list it in `objections`.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.rules import RETIRE
from fleetrel.studies.deciding.ownership import trades_of
from fleetrel.studies.fitted import less_than_measured
from fleetrel.studies.sampling.look_ahead import calendar_hours, planned_lives, real_force
from fleetrel.studies.sampling.rare_events import care_of
from fleetrel.studies.sampling.totals import stock_levels

_ROUNDING = 1 + 1e-9


class Objection(NamedTuple):
    key: str
    """The input that is missing."""
    reason: str
    """What the alternative does, why that can't be weighed, and what to add. It reads on from "it"."""
    is_inherited: bool = False
    """Whether the scenario as written is no better. It then bars an alternative only if another is free of it."""


def objections(scenario: Scenario, written: Scenario, long_run: bool) -> list[Objection]:
    """Return why an alternative can't be recommended on these inputs, if it can't.

    Args:
        scenario: The alternative.
        written: The scenario as written.
        long_run: Whether the study decides by `long_run_cost`.
    """
    rules = [_skips_a_service_with_no_task, _holds_unpriced_stock, _keeps_ageless_vehicles, _buys_past_its_cap]
    rules += [_differs_only_once] if long_run and not real_force(written) else []
    own = (found for rule in rules if scenario is not written for found in rule(scenario, written))
    return list(dict.fromkeys([*own, *_does_less_than_was_measured(scenario, written)]))


def _does_less_than_was_measured(scenario: Scenario, written: Scenario) -> Iterator[Objection]:
    def maintenance(side: Scenario) -> list[object]:
        return [(care_of(side, name), element.replace_at) for name, element in side.elements.items()]

    for key, reason in less_than_measured(scenario, written):
        yield Objection(key, reason, is_inherited=maintenance(scenario) == maintenance(written))


def _shared_types(scenario: Scenario, written: Scenario) -> list[str]:
    return [kind for kind in written.fleet if kind in scenario.fleet]


def _interval(scenario: Scenario, kind: str, service: str) -> float:
    """In the calendar hours of a type's mean vehicle as written. It is infinite where the type doesn't get it."""
    found = scenario.services_of(scenario.fleet[kind]).get(service)
    vehicle = scenario.history.fleet.get(kind, scenario.fleet[kind])
    return calendar_hours(found.interval, vehicle) if found else math.inf


def _skips_a_service_with_no_task(scenario: Scenario, written: Scenario) -> Iterator[Objection]:
    for name in written.services:
        if not written.tended_by(name) and any(
            _interval(scenario, kind, name) > _ROUNDING * _interval(written, kind, name)
            for kind in _shared_types(scenario, written)
        ):
            yield Objection(
                f"services.{name}",
                f"does less of the service “{name}”, which has a price here and no benefit. Say what that service "
                "replaces, inspects or rejuvenates",
            )


def _holds_unpriced_stock(scenario: Scenario, written: Scenario) -> Iterator[Objection]:
    def unpriced(side: Scenario) -> Counter[str]:
        levels = Counter[str]()
        for level, price, key in stock_levels(side).values():
            levels[key] += 0 if price else level
        return levels

    before = unpriced(written)
    for key, level in unpriced(scenario).items():
        if key in before and level > before[key]:
            yield Objection(key, f"holds more of a part that has no price to hold, so that looks free. Give {key}")


def _buys_past_its_cap(scenario: Scenario, written: Scenario) -> Iterator[Objection]:
    bought = sum(paid for paid, _ in trades_of(scenario, written).values())
    if scenario.purchases and bought > _ROUNDING * scenario.purchases.at_most[0]:
        yield Objection(
            "purchases.at_most",
            f"buys vehicles for {bought:,.0f} at the start, which is past the first year's cap. Raise that cap",
        )


def _keeps_ageless_vehicles(scenario: Scenario, written: Scenario) -> Iterator[Objection]:
    own, before = planned_lives(scenario), planned_lives(written)
    for kind in _shared_types(scenario, written):
        kept_longer = scenario.fleet[kind].retire_at != written.fleet[kind].retire_at
        kept_longer &= own.get(kind, math.inf) > _ROUNDING * before.get(kind, math.inf)
        if kept_longer and not upkeep_rises(scenario, kind):
            key = f"fleet.{kind}.wear_per_year"
            yield Objection(
                key,
                f"keeps “{kind}” for longer, and nothing here makes its upkeep rise with age, so old vehicles look "
                f"free. Give {key}, or parts that are only ever repaired",
            )


def _differs_only_once(scenario: Scenario, written: Scenario) -> Iterator[Objection]:
    for change in _once_only_changes(scenario, written):
        yield Objection(
            "costs.discount_rate",
            f"{change}. That cost comes only once, so with no real rate of discount it would count for nothing. Give "
            "costs.discount_rate",
        )


def _once_only_changes(scenario: Scenario, written: Scenario) -> Iterator[str]:
    for kind in trades_of(scenario, written):
        if _kept_for_good(kind, scenario, written):
            yield f"buys or sells “{kind}”, which has no retire_at"
    for kind in _shared_types(scenario, written):
        own, before = scenario.fleet[kind], written.fleet[kind]
        if _kept_for_good(kind, scenario, written) and _one_offs(scenario, kind) != _one_offs(written, kind):
            yield f"changes a service that “{kind}” gets once, and never retires it"
        if own.successor != before.successor or (own.successor and own.retire_at != before.retire_at):
            yield f"changes what replaces “{kind}”, or when"
    if scenario.purchases != written.purchases:
        yield "changes the cap on purchases"


def _kept_for_good(kind: str, *scenarios: Scenario) -> bool:
    having = [scenario for scenario in scenarios if kind in scenario.fleet]
    elements = (element for side in having for element in side.elements_of(side.fleet[kind]).values())
    return not any(kind in planned_lives(side) for side in having) and not any(e.uses(RETIRE) for e in elements)


def _one_offs(scenario: Scenario, kind: str) -> dict[str, object]:
    services = scenario.services_of(scenario.fleet[kind])
    return {name: scenario.document["services"][name] for name, service in services.items() if service.at}


def upkeep_rises(scenario: Scenario, kind: str) -> bool:
    """Tell whether a `scenario` gives a `kind` of vehicle yearly wear, or a wearing part that is only ever repaired."""
    vehicle, renewed = scenario.fleet[kind], set[str]()
    recurring = (name for name, service in scenario.services_of(vehicle).items() if service.every or service.dates)
    for task in (scenario.services[done] for name in recurring for done in scenario.done_by(name)):
        found = (name for name, check in task.inspections.items() if scenario.elements[name].warning or check.above)
        renewed.update(task.replaces, task.rejuvenates, found)
    elements = scenario.elements_of(vehicle).items()
    return bool(vehicle.wear_per_year) or any(_ages(element) for name, element in elements if name not in renewed)


def _ages(element: Element) -> bool:
    repair = element.repair
    if repair is None or element.replace_at or element.opportunity_at or element.at_visit:
        return False
    only_repaired = all(set(rule.do) <= {"repair", RETIRE} for rule in element.rules) and element.uses("repair")
    keeps_its_wear = repair.restoration == 0 or (repair.kijima == 1 and repair.restoration < 1)
    return only_repaired and keeps_its_wear and not element.life.sensor.table.memoryless
