"""An element in words."""

from collections.abc import Iterator

from fleetrel.scenario.keys.elements import Element, FailureMode, New, Refurbished, Rule
from fleetrel.scenario.wording.values import about, limit_in_words, money, other_keys, percent, written

_SAID = (
    "life count needed warning modes effect failure_cost on_failure new refurbished repair replace_at opportunity_at "
    "replace_with at_visit uncertainty"
)
_SAID_OF_OPTIONS = "price time restoration kijima life life_factor turnaround stock benches scrap reorder_at lead_time"


def element_phrases(element: Element) -> Iterator[str]:
    if element.count > 1:
        yield f"{element.count} a vehicle" + (f", {element.needed} needed" if element.needed else "")
    yield f"lasts {about(element.life)} on the {element.life.clock.value}"
    if element.warning:
        yield f"warns {about(element.warning)} ahead"
    yield from (_mode(element, name, mode) for name, mode in element.failure_modes.items())
    yield from (_option(element, name) for name in element.options)
    for when, limit in (("at", element.replace_at), ("at any visit from", element.opportunity_at)):
        if limit:
            yield f"replaced ({element.replace_with}) {when} {limit_in_words(limit)}"
    if element.at_visit:
        yield f"at a visit, the policy {written(element.at_visit)} decides"
    if element.uncertainty:
        yield "its parameters are fitted, and uncertain"
    yield from other_keys(element, _SAID)


def _mode(element: Element, name: str, mode: FailureMode) -> str:
    which = f"mode {name} ({percent(mode.share)})" if name else "a failure"
    effect = {"stop": "stops it", "road_call": "is a road call", "deferred": "is deferred"}[mode.effect]
    if needed := element.needed:
        effect = f"that leaves {needed} working is deferred; any other {effect.replace('is deferred', 'stops it')}"
    cost = f", costs {money(mode.cost)}" if mode.cost else ""
    response = ", else ".join(map(_rule, mode.rules)) or f"what the policy {written(mode.policy)} says"
    others = other_keys(element.modes[name], "share effect failure_cost on_failure") if name else ()
    return ", ".join([f"{which} {effect}{cost} and gets {response}", *others])


def _rule(rule: Rule) -> str:
    options = " or ".join(name if share == 1 else f"{name} ({percent(share)})" for name, share in rule.do.items())
    conditions = [
        *([f"its repairs number under {rule.max_repairs}"] if rule.max_repairs is not None else []),
        *([f"younger than {limit_in_words(rule.max_age)}"] if rule.max_age else []),
        *(["in stock"] if rule.if_in_stock else []),
        *other_keys(rule, "do max_repairs max_age if_in_stock"),
    ]
    return f"{options} if {' and '.join(conditions)}" if conditions else options


def _option(element: Element, name: str) -> str:
    option = getattr(element, name)
    details = []
    if name == "repair":
        details.append(f"restores {percent(option.restoration)}, Kijima {'I' * option.kijima}")
    if isinstance(option, Refurbished):
        details.append(f"lasts {about(option.life)}" if option.life else f"life × {option.life_factor:g}")
    if isinstance(option, Refurbished) and option.turnaround:
        details.append(f"pool of {option.stock or 0}, back in {about(option.turnaround)}")
        details += [f"{option.benches} at a time"] if option.benches else []
        details += [f"{percent(option.scrap)} scrapped"] if option.scrap else []
    elif isinstance(option, New) and option.shelved:
        details.append(f"stock of {option.stock or 0}")
        details += [f"reordered at {option.reorder_at}"] if option.reorder_at is not None else []
        details += [f"delivered in {about(option.lead_time)}"] if option.lead_time else []
    details += other_keys(option, _SAID_OF_OPTIONS)
    text = f"{name} costs {money(option.price)} and takes {about(option.time)}"
    return f"{text} ({', '.join(details)})" if details else text
