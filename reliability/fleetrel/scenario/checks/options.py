"""Options that a job would use though nobody priced them, and those that no job can use."""

from collections.abc import Iterator, Mapping

from fleetrel.scenario.checks.job_rates import Paces
from fleetrel.scenario.checks.workload import hours_lived
from fleetrel.scenario.keys.elements import Element, New, Rule
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.roster import Roster

_PRICE_IT = "add new: {price: …, time: …}, with a price of 0 if it really is free"


def unpriced_options(scenario: Description, rosters: Mapping[str, Roster]) -> Iterator[Problem]:
    """A free and instant new part would win every study."""
    for name, element in scenario.elements.items():
        if "new" in element.options:
            continue
        unpriced = [mode for mode in element.failure_modes.values() if "new" not in mode.options]
        pool = element.refurbished
        if any("new" in rule.do for mode in unpriced for rule in _reached(scenario, rosters, name, mode.rules)):
            choose = f"choose {' or '.join(element.options)}, or " if element.options else ""
            cause = "a failure would get a new part, which has no price or time"
            if any(rule.conditions == ["max_age"] for rule in element.rules):
                cause = f"past its max_age, {cause} (a study looks past the horizon)"
            yield Problem(("elements", name, "on_failure"), f"{cause}; {choose}{_PRICE_IT}")
        elif pool and (pool.scrap or pool.max_rebuilds):
            cause = "a scrapped part's successor is a new one, which has no price"
            yield Problem(("elements", name, "new"), f"{cause}; {_PRICE_IT}")
        elif element.replace_with == "new" and (planners := scenario.planners_of(name)):
            cause = f"{planners[0]} would fit a new part, which has no price or time"
            yield Problem(("elements", name, "new"), f"{cause}; {_PRICE_IT}")


def _reached(
    scenario: Description, rosters: Mapping[str, Roster], name: str, rules: tuple[Rule, ...]
) -> Iterator[Rule]:
    """The rules up to one that holds at every age that the run can reach."""
    run = scenario.warm_up.value + scenario.horizon.value
    owners = {key: vehicle for key, vehicle in scenario.fleet.items() if name in scenario.elements_of(vehicle)}
    for rule in rules:
        yield rule
        if rule.conditions == ["max_age"] and all(
            Paces.on_duty(vehicle).hours_to(rule.max_age) > run + hours_lived(vehicle, rosters.get(key), 1.0)
            for key, vehicle in owners.items()
        ):
            return


def free_parts(scenario: Description) -> Iterator[str]:
    """Notes on parts that are fitted with no price, beside others that have one."""
    for name, element in scenario.elements.items():
        if any(mode.uses("new") and "new" not in mode.options for mode in element.failure_modes.values()):
            yield f"{name} has no price for new, so a study that looks past the horizon and its max_age is refused."
        if any(option.price for option in element.options.values()):
            for key in sorted(_used(scenario, name, element) & element.options.keys() - {"repair"}):
                jobs = [element.options[key], *(mode.options[key] for mode in element.failure_modes.values())]
                if not any("price" in job.model_fields_set for job in jobs):
                    yield f"{name} uses {key} parts that have no price, though another option has one."


def idle_options(scenario: Description) -> Iterator[str]:
    """Notes on options, stocks, inspections and services that are written but can never be used."""
    for name, element in scenario.elements.items():
        used = _used(scenario, name, element)
        for key, option in element.options.items():
            if key in used or key not in element.model_fields_set:
                continue
            stocked = isinstance(option, New) and option.stock
            if key != "new" or not (element.refurbished and element.refurbished.turnaround and "refurbished" in used):
                stock = ", nor is its stock" if stocked else ""
                yield f"The option {key} of {name} is never used{stock}; no rule or strategy names it."
            elif stocked:
                yield f"The new stock of {name} is never used; a pool is topped up by order, not from the shelf."
    yield from _idle_services(scenario)


def _used(scenario: Description, name: str, element: Element) -> set[str]:
    if element.at_visit or any(mode.policy for mode in element.failure_modes.values()):
        return set(element.options)
    used = {option for rule in element.rules for option in rule.do}
    return used | ({element.replace_with} if scenario.planners_of(name) else set())


def _idle_services(scenario: Description) -> Iterator[str]:
    for name, service in scenario.services.items():
        due = [
            vehicle
            for vehicle in scenario.fleet.values()
            if any(
                each.interval and name in scenario.done_by(key) for key, each in scenario.services_of(vehicle).items()
            )
        ]
        if not due:
            yield f"The service {name} never falls due on any vehicle."
        for key in dict.fromkeys([*service.replaces, *service.inspects, *service.rejuvenates]) if due else ():
            if not any(key in scenario.elements_of(vehicle) for vehicle in due):
                yield f"The service {name} names {key}, which none of its vehicles has."
