"""Elements, their options, and services in words."""

from collections.abc import Iterator

from fleetrel.scenario.keys.elements import Element, FailureMode
from fleetrel.scenario.keys.options import OPTIONS, Job, New, Option, Refurbished, Repair
from fleetrel.scenario.keys.rules import Rule
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.services import Inspection, Service
from fleetrel.scenario.keys.systems import System
from fleetrel.scenario.values.dates import month_name
from fleetrel.scenario.wording.values import (
    about,
    clock_of,
    counted,
    figure,
    limit_in_words,
    money,
    other_keys,
    percent,
    written,
)

_OF_MODES = "effect failure_cost on_failure damages ground_after new refurbished repair"
_OF_ELEMENTS = (
    "life defect_at count needed warning modes cost_per_hour_failed warranty replace_at opportunity_at replace_with "
    "at_visit uncertainty defer_at_most wear_exponent"
)
_EFFECTS = {
    "stop": "stops the vehicle",
    "road_call": "is a road call",
    "deferred": "is deferred",
    "hidden": "is hidden until found",
}
_RESPONSES = {"new": "a new part", "refurbished": "a refurbished part", "repair": "a repair", "retire": "a write-off"}
_OF_JOBS = "price time labour crew workshop"
_OF_OPTIONS = (
    "restoration kijima life life_factor turnaround stock benches scrap max_rebuilds reorder_at lead_time warranty "
    "order_cost"
)
_OF_SERVICES = "every fixed dates at not_within early ground_after includes replaces inspects rejuvenates"


def system_phrases(system: System) -> Iterator[str]:
    """A system's members, and how many of them it needs."""
    yield ", ".join(system.of) + (f", of which {system.at_least} must work" if system.at_least else "")
    if system.count > 1 or system.needed:
        yield f"{system.count} of these, of which {system.needed or 'all'} must work"
    if not (system.spare_copies or system.spare_members):
        yield "no redundancy of its own"
    yield from other_keys(system, "of count needed at_least")


def element_phrases(scenario: Description, name: str) -> Iterator[str]:
    """An element's life, failures and options."""
    element, positions = scenario.elements[name], scenario.positions(name)
    needed = f", {element.needed} needed" if element.needed else ""
    if positions > element.count:
        yield f"{element.count} in each {scenario.systems_above(name)[0]}{needed}, and {positions} a vehicle"
    elif positions > 1:
        yield f"{positions} a vehicle{needed}"
    yield from _life(element)
    yield from (_mode(scenario, name, key, mode) for key, mode in element.failure_modes.items())
    if any(scenario.defers(name, mode) for mode in element.failure_modes.values()):
        limit = element.defer_at_most
        yield f"deferred work is booked after {limit_in_words(limit)}" if limit else "deferred work waits for a visit"
    if element.cost_per_hour_failed:
        yield f"each hour until a failure is put right costs {money(element.cost_per_hour_failed)}"
    yield from (_option(scenario, key, option) for key, option in element.options.items())
    for when, limit in (("at", element.replace_at), ("at any visit from", element.opportunity_at)):
        if limit:
            yield f"replaced ({element.replace_with}) {when} {limit_in_words(limit)}"
    if not element.warranty:
        yield "outside the vehicle's warranty"
    if element.at_visit:
        yield f"at a visit, the policy {written(element.at_visit)} decides"
    if element.uncertainty:
        yield "its parameters are fitted, and uncertain"
    yield from other_keys(element, f"{_OF_ELEMENTS} {_OF_MODES}")


def _life(element: Element) -> Iterator[str]:
    life = about(element.life) + clock_of(element.life.unit)
    yield f"shows a defect after {life}" if element.defect_at else f"lasts {life}"
    if element.warning:
        warning = about(element.warning)
        yield f"then fails after {warning}" if element.defect_at else f"shows a defect ahead of failing by {warning}"
    if element.wear_exponent != 1:
        yield f"is {percent(0.5**element.wear_exponent)} worn at half its life"


def _mode(scenario: Description, owner: str, name: str, mode: FailureMode) -> str:
    element = scenario.elements[owner]
    which = f"mode {name} ({percent(mode.share)})" if name else "a failure"
    effect = _EFFECTS[mode.effect]
    if scenario.is_redundant(owner):
        left = scenario.systems_above(owner)[-1] if scenario.has_backup(owner) else element.needed
        kept = "hidden" if mode.effect == "hidden" else "deferred"
        other = "road_call" if mode.effect == "road_call" else "stop"
        effect = f"that leaves {left} working is {kept}, and any other {_EFFECTS[other]}"
    effects = [effect, *(f"damages {other} ({percent(chance)})" for other, chance in mode.damages.items())]
    if mode.ground_after and scenario.defers(owner, mode):
        effects.append(f"grounds the vehicle after {limit_in_words(mode.ground_after)}")
    effects += [f"costs {money(mode.cost)}"] if mode.cost else []
    response = ", else ".join(map(_rule, mode.rules)) or f"what the policy {written(mode.policy)} says"
    phrases = [f"{which} {', '.join(effects)} and gets {response}"]
    if own := element.modes.get(name):
        phrases += [f"its {key} {_job(scenario, mode.options[key])}" for key in OPTIONS if getattr(own, key)]
        phrases += other_keys(own, f"share {_OF_MODES}")
    return ", ".join(phrases)


def _rule(rule: Rule) -> str:
    options = " or ".join(_RESPONSES[name] + f" ({percent(share)})" * (share < 1) for name, share in rule.do.items())
    conditions = [
        *([f"it has had under {counted(rule.max_repairs, 'repair')}"] if rule.max_repairs is not None else []),
        *([f"younger than {limit_in_words(rule.max_age)}"] if rule.max_age else []),
        *([f"the vehicle is under {limit_in_words(rule.max_vehicle_age)}"] if rule.max_vehicle_age else []),
        *(["in stock"] if rule.if_in_stock else []),
        *other_keys(rule, "do max_repairs max_age max_vehicle_age if_in_stock"),
    ]
    return f"{options} if {' and '.join(conditions)}" if conditions else options


def _job(scenario: Description, job: Job) -> str:
    time = scenario.time_of(job)
    text = f"costs {money(job.price)}" if job.price else "has no price"
    text += f" and takes {about(time) if time.mean else 'no time'}"
    if job.work.in_days is not None and time is not job.work:
        text += " of working time"
    if job.workshop:
        text += f" at {job.workshop}"
    return text + (f" with a crew of {job.crew}, or {figure(time.mean * job.crew)} person-h" if job.crew > 1 else "")


def _option(scenario: Description, name: str, option: Option) -> str:
    details = ", ".join(_details(option))
    return f"{name} {_job(scenario, option)}" + (f" ({details})" if details else "")


def _details(option: Option) -> Iterator[str]:
    if isinstance(option, Repair):
        wear = "all wear" if option.kijima == 2 else "the wear since the last repair"
        partly = f"removes {percent(option.restoration)} of {wear}, Kijima {'I' * option.kijima}"
        yield {0.0: "leaves it as bad as old", 1.0: "leaves it as good as new"}.get(option.restoration, partly)
    if isinstance(option, Refurbished):
        factors = " then ".join(f"{factor:g}" for factor in option.life_factors)
        yield f"lasts {about(option.life)}" if option.life else f"life × {factors}"
    if isinstance(option, Refurbished) and option.turnaround:
        yield f"pool of {_levels(option)}, back in {about(option.turnaround)}"
        yield from [f"{option.benches} at a time"] if option.benches else []
        yield from [f"{percent(option.scrap)} scrapped"] if option.scrap else []
        yield from [f"scrapped after rebuild {option.max_rebuilds}"] if option.max_rebuilds else []
    elif isinstance(option, New) and option.shelved:
        yield f"stock of {_levels(option)}" if option.total_stock else "none stocked"
        yield from [f"reordered at {option.reorder_at}"] if option.reorder_at is not None else []
        if option.lead_time:
            yield "never resupplied" if option.never_resupplied else f"delivered in {about(option.lead_time)}"
        yield from [f"an order costs {money(option.order_cost)}"] if option.order_cost else []
    if isinstance(option, New) and option.warranty:
        yield f"under warranty for {limit_in_words(option.warranty)}"
    yield from other_keys(option, f"{_OF_JOBS} {_OF_OPTIONS}")


def _levels(option: New) -> str:
    if isinstance(option.stock, dict) and option.total_stock:
        return " and ".join(f"{level} at {store}" for store, level in option.stock.items() if level)
    return str(option.total_stock)


def service_phrases(scenario: Description, service: Service) -> Iterator[str]:
    """When a service falls due, and what it does."""
    yield _when(service) + (f", up to {percent(service.early)} early" if service.early else "")
    if service.not_within:
        yield f"skipped if retirement is within {limit_in_words(service.not_within)}"
    if service.ground_share is not None:
        yield f"grounds the vehicle once overdue by {percent(service.ground_share)} of its interval"
    if service.ground_limit:
        yield f"grounds the vehicle once overdue by {limit_in_words(service.ground_limit)}"
    yield _job(scenario, service)
    tasks = {
        "includes": service.includes,
        "replaces": service.replaces,
        "inspects": [f"{name} ({_inspection(inspection)})" for name, inspection in service.inspections.items()],
        "rejuvenates": [f"{name} (removes {percent(share)} of wear)" for name, share in service.rejuvenates.items()],
    }
    yield from (f"{verb} {', '.join(names)}" for verb, names in tasks.items() if names)
    yield from other_keys(service, f"{_OF_JOBS} {_OF_SERVICES}")


def _when(service: Service) -> str:
    if service.dates:
        return "each year on " + ", ".join(f"{day} {month_name(month)}" for month, day in service.dates)
    if service.at:
        return f"once, at an age of {limit_in_words(service.at)}"
    counted = ", counted from when it was due" if service.fixed else ""
    return f"every {limit_in_words(service.every)}{counted}" if service.every else "never due by itself"


def _inspection(inspection: Inspection) -> str:
    words = [f"finds {percent(inspection.chance)}"] if inspection.above is None else []
    words += [f"measured at {percent(inspection.chance)} of visits"] if not words and inspection.chance < 1 else []
    words += [f"replaced above {percent(inspection.above)} worn"] if inspection.above is not None else []
    words += [f"read with an error of {percent(inspection.error)}"] if inspection.error else []
    return ", ".join([*words, *other_keys(inspection, "chance above error")])
