"""An element in words."""

from collections.abc import Iterator

from fleetrel.scenario.keys.elements import OPTIONS, Element, FailureMode, Rule
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.wording.jobs import job_in_words, option_in_words
from fleetrel.scenario.wording.values import (
    about,
    clock_of,
    counted,
    limit_in_words,
    money,
    other_keys,
    percent,
    written,
)

_OF_MODES = "effect failure_cost on_failure damages ground_after new refurbished repair"
_SAID = (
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


def element_phrases(scenario: Description, element: Element) -> Iterator[str]:
    if element.count > 1:
        yield f"{element.count} a vehicle" + (f", {element.needed} needed" if element.needed else "")
    yield from _life(element)
    yield from (_mode(scenario, element, name, mode) for name, mode in element.failure_modes.items())
    if any(map(element.defers, element.failure_modes.values())):
        limit = element.defer_at_most
        yield f"deferred work is booked after {limit_in_words(limit)}" if limit else "deferred work waits for a visit"
    if element.cost_per_hour_failed:
        yield f"each hour until a failure is put right costs {money(element.cost_per_hour_failed)}"
    yield from (option_in_words(scenario, name, option) for name, option in element.options.items())
    for when, limit in (("at", element.replace_at), ("at any visit from", element.opportunity_at)):
        if limit:
            yield f"replaced ({element.replace_with}) {when} {limit_in_words(limit)}"
    if not element.warranty:
        yield "outside the vehicle's warranty"
    if element.at_visit:
        yield f"at a visit, the policy {written(element.at_visit)} decides"
    if element.uncertainty:
        yield "its parameters are fitted, and uncertain"
    yield from other_keys(element, f"{_SAID} {_OF_MODES}")


def _life(element: Element) -> Iterator[str]:
    life = about(element.life) + clock_of(element.life.unit)
    yield f"shows a defect after {life}" if element.defect_at else f"lasts {life}"
    if element.warning:
        warning = about(element.warning)
        yield f"then fails after {warning}" if element.defect_at else f"shows a defect ahead of failing by {warning}"
    if element.wear_exponent != 1:
        yield f"is {percent(0.5**element.wear_exponent)} worn at half its life"


def _mode(scenario: Description, element: Element, name: str, mode: FailureMode) -> str:
    which = f"mode {name} ({percent(mode.share)})" if name else "a failure"
    effect = _EFFECTS[mode.effect]
    if element.needed:
        kept = "hidden" if mode.effect == "hidden" else "deferred"
        other = "road_call" if mode.effect == "road_call" else "stop"
        effect = f"that leaves {element.needed} working is {kept}, and any other {_EFFECTS[other]}"
    effects = [effect, *(f"damages {other} ({percent(chance)})" for other, chance in mode.damages.items())]
    if mode.ground_after and element.defers(mode):
        effects.append(f"grounds the vehicle after {limit_in_words(mode.ground_after)}")
    effects += [f"costs {money(mode.cost)}"] if mode.cost else []
    response = ", else ".join(map(_rule, mode.rules)) or f"what the policy {written(mode.policy)} says"
    phrases = [f"{which} {', '.join(effects)} and gets {response}"]
    if own := element.modes.get(name):
        phrases += [f"its {key} {job_in_words(scenario, mode.options[key])}" for key in OPTIONS if getattr(own, key)]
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
