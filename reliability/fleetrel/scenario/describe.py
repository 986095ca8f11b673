"""A scenario said back in words, so that a mistaken parameter shows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from fleetrel.scenario.keys.elements import OPTIONS, Element, FailureMode, New, Refurbished, Rule
from fleetrel.scenario.keys.sections import Service, VehicleType
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.values import schedule
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.settings import may_be_never
from fleetrel.scenario.values.units import Quantity


class LawRow(NamedTuple):
    key: str
    law: str
    mean: str
    b10: str
    """The value that 10% fall short of."""
    b90: str


class InputRow(NamedTuple):
    section: str
    name: str
    understood: str


def laws(scenario: Scenario) -> list[LawRow]:
    """Every life, and every other sensor that isn't a constant."""
    return [
        LawRow(key, measure.law, _mean(measure), *(_amount(measure, measure.quantile(p)) for p in (0.1, 0.9)))
        for key, measure in measures(scenario)
        if key.endswith(".life") or not measure.sensor.fixed
    ]


def measures(scenario: Scenario) -> Iterator[tuple[str, Measure]]:
    """Every sensor in a scenario, with its dotted path."""
    pending: list[tuple[str, object]] = [(key, getattr(scenario, key)) for key in ("services", "elements", "fleet")]
    while pending:
        path, node = pending.pop()
        if isinstance(node, Measure):
            yield path, node
        elif isinstance(node, dict) or hasattr(node, "model_fields_set"):
            pending += [(f"{path}.{key}", value) for key, value in reversed(dict(node).items())]  # type: ignore[call-overload]


def inputs(scenario: Scenario) -> list[InputRow]:
    warm_up = f", after a warm-up of {scenario.warm_up}" if scenario.warm_up.value else ""
    workshop, rates = scenario.workshop, {key: rate for key, rate in scenario.costs if rate}
    bays = "unlimited bays" if workshop.bays is None else f"{workshop.bays} bay{'s' * (workshop.bays > 1)}"
    costs = (f"{key.replace('_', ' ')} {_rate(key, rate)}" for key, rate in rates.items())
    return [
        InputRow("Period", "horizon", f"{scenario.horizon}{warm_up}"),
        *(InputRow("Vehicles", name, _join(_vehicle(scenario, name, v))) for name, v in scenario.fleet.items()),
        *(
            InputRow(
                "Conditions",
                name,
                f"{_percent(c.share)} of vehicles; lives × {c.life_factor:g}, work × {c.work_factor:g}, "
                f"service intervals × {c.interval_factor:g}",
            )
            for name, c in scenario.conditions.items()
        ),
        *(InputRow("Elements", name, _join(_element(each))) for name, each in scenario.elements.items()),
        *(InputRow("Services", name, _join(_service(each))) for name, each in scenario.services.items()),
        InputRow("Workshop", "", f"{bays}, open {schedule.describe(workshop.open)}"),
        InputRow("Costs", scenario.currency, "; ".join(costs) or "none but prices"),
        *(
            InputRow("Strategies", name, "; ".join(f"{k} = {written(v)}" for k, v in (changes or {}).items()))
            for name, changes in scenario.strategies.items()
        ),
    ]


def doubts(scenario: Scenario) -> Iterator[str]:
    """What is allowed, but probably not meant."""
    for name, element in scenario.elements.items():
        if not any(name in scenario.elements_of(vehicle) for vehicle in scenario.fleet.values()):
            yield f"No vehicle has the element {name}."
        if element.warning is None and any(s.inspects.get(name) for s in scenario.services.values()):
            yield f"{name} is inspected but has no warning, so no inspection can find anything."
    for roster in scenario.rosters.values():
        if roster.unused:
            yield f"These columns of {roster.file} are not used: {', '.join(roster.unused)}."


def written(value: object) -> str:
    """A setting's value, much as a file would give it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    return "none" if value is None else getattr(value, "__name__", None) or str(value)


def setting_in_words(path: str, value: object) -> str:
    return written(value) if value is not None else "never" if may_be_never(path) else "not set"


def _join(phrases: Iterator[str]) -> str:
    return "; ".join(phrases)


def _number(value: float) -> str:
    """To four significant digits."""
    decimals = max(3 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = f"{float(f'{value:.4g}'):,.{min(decimals, 12)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _money(value: float) -> str:
    return f"{value:,.12g}"


def _percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def _rate(key: str, rate: float) -> str:
    return _percent(rate) if key in ("holding_per_year", "discount_rate") else _money(rate)


def _amount(measure: Measure, value: float) -> str:
    return f"{_number(value / measure.unit.size)}\u00a0{measure.unit.name}"


def _mean(measure: Measure) -> str:
    return _amount(measure, measure.mean)


def _about(measure: Measure) -> str:
    return _mean(measure) if measure.sensor.fixed else f"{_mean(measure)} on average"


def _limit(limit: tuple[Quantity, ...]) -> str:
    return " or ".join(map(str, limit)) or "never"


def _vehicle(scenario: Scenario, name: str, vehicle: VehicleType) -> Iterator[str]:
    size = scenario.sizes[name]
    yield f"{size} in all, {vehicle.required or size} on duty"
    yield f"runs {schedule.describe(vehicle.schedule)}"
    if vehicle.distance_per_day:
        yield f"{vehicle.distance_per_day} a day, or {_number(vehicle.speed)} km a running hour"
    if roster := scenario.rosters.get(name):
        yield f"{len(roster.vehicles)} listed in {roster.file}"
    if vehicle.starting_age:
        yield f"aged {_about(vehicle.starting_age)} at the start"
    if vehicle.road_call.cost or vehicle.road_call.time.mean:
        yield f"a road call takes {_about(vehicle.road_call.time)} and costs {_money(vehicle.road_call.cost)}"
    if vehicle.cost_per_year:
        yield f"each costs {_money(vehicle.cost_per_year)} a year"
    for key in ("elements", "services"):
        if (names := getattr(vehicle, key)) is not None:
            yield f"{key}: {', '.join(names) or 'none'}"


def _element(element: Element) -> Iterator[str]:
    if element.count > 1:
        yield f"{element.count} a vehicle" + (f", {element.needed} needed" if element.needed else "")
    yield f"lasts {_about(element.life)} on the {element.life.clock.value}"
    if element.warning:
        yield f"warns {_about(element.warning)} ahead"
    yield from (_mode(name, mode, element.needed) for name, mode in element.failure_modes.items())
    yield from (_option(element, name) for name in OPTIONS if getattr(element, name))
    for when, limit in (("at", element.replace_at), ("at any visit from", element.opportunity_at)):
        if limit:
            yield f"replaced ({element.replace_with}) {when} {_limit(limit)}"
    if element.at_visit:
        yield f"at a visit, the policy {written(element.at_visit)} decides"
    if element.uncertainty:
        yield "its parameters are fitted, and uncertain"


def _mode(name: str, mode: FailureMode, needed: int | None) -> str:
    which = f"mode {name} ({_percent(mode.share)})" if name else "a failure"
    effect = {"stop": "stops it", "road_call": "is a road call", "deferred": "is deferred"}[mode.effect]
    if needed:
        effect = f"that leaves {needed} working is deferred; any other {effect.replace('is deferred', 'stops it')}"
    cost = f", costs {_money(mode.cost)}" if mode.cost else ""
    response = ", else ".join(map(_rule, mode.rules)) or f"what the policy {written(mode.policy)} says"
    return f"{which} {effect}{cost} and gets {response}"


def _rule(rule: Rule) -> str:
    options = " or ".join(name if share == 1 else f"{name} ({_percent(share)})" for name, share in rule.do.items())
    conditions = [
        *([f"its repairs number under {rule.max_repairs}"] if rule.max_repairs is not None else []),
        *([f"younger than {_limit(rule.max_age)}"] if rule.max_age else []),
        *(["in stock"] if rule.if_in_stock else []),
    ]
    return f"{options} if {' and '.join(conditions)}" if conditions else options


def _option(element: Element, name: str) -> str:
    option = getattr(element, name)
    details = []
    if name == "repair":
        details.append(f"restores {_percent(option.restoration)}, Kijima {'I' * option.kijima}")
    if isinstance(option, Refurbished):
        details.append(f"lasts {_about(option.life)}" if option.life else f"life × {option.life_factor:g}")
    if isinstance(option, Refurbished) and option.turnaround:
        details.append(f"pool of {option.stock or 0}, back in {_about(option.turnaround)}")
        details += [f"{option.benches} at a time"] if option.benches else []
        details += [f"{_percent(option.scrap)} scrapped"] if option.scrap else []
    elif isinstance(option, New) and option.shelved:
        details.append(f"stock of {option.stock or 0}")
        details += [f"reordered at {option.reorder_at}"] if option.reorder_at is not None else []
        details += [f"delivered in {_about(option.lead_time)}"] if option.lead_time else []
    text = f"{name} costs {_money(option.price)} and takes {_about(option.time)}"
    return f"{text} ({', '.join(details)})" if details else text


def _service(service: Service) -> Iterator[str]:
    early = f", up to {_percent(service.early)} early" if service.early else ""
    yield f"every {_limit(service.every)}{early}" if service.every else "never due by itself"
    yield f"costs {_money(service.price)} and takes {_about(service.time)}"
    for verb in ("includes", "replaces"):
        if names := getattr(service, verb):
            yield f"{verb} {', '.join(names)}"
    for verb in ("inspects", "rejuvenates"):
        if shares := getattr(service, verb):
            yield f"{verb} " + ", ".join(f"{name} ({_percent(share)})" for name, share in shares.items())
