"""Which settings a search moves and how far, where `vary` names none, or gives them no range."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fleetrel.errors import InputError
from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.options import OPTIONS, New, Option
from fleetrel.scenario.settings import Setting, is_whole, may_be_never
from fleetrel.scenario.values.fields import is_never
from fleetrel.studies.optimize.constants import FAILED_BY, MOST_LENGTHENED
from fleetrel.studies.optimize.space import Choices, parse_axis
from fleetrel.studies.optimize.variables import Choice, Number, Stock, Variable, account_of
from fleetrel.studies.sampling.totals import stock_levels

Vary = Mapping[str, object] | Sequence[str] | str | None
_AGES, _RESPONSES = ("replace_at", "opportunity_at"), ("on_failure", "replace_with")
_PARTS = OPTIONS[:2]


def named_in(scenario: Scenario, vary: Vary) -> dict[str, object]:
    """Return each path of a `scenario` that `vary` names, with its range or choices, or else None."""
    given = vary if isinstance(vary, Mapping) else [vary] if isinstance(vary, str) else vary
    if not (given and isinstance(given, Mapping | Sequence) and all(isinstance(path, str) for path in given)):
        raise InputError('vary takes paths, such as ["elements.*.replace_at"], or a range by path; or leave it out')
    ranges = dict(given) if isinstance(given, Mapping) else dict.fromkeys(given)
    found: dict[str, object] = {}
    for pattern, span in ranges.items():
        matches = paths.expand(scenario.document, pattern)
        if matches != [pattern]:
            kept = [other for other in scenario.keep if other != pattern]
            matches = [path for path in matches if path not in ranges and not _is_kept(path, kept)]
            matches = [path for path in matches if span is not None or _is_worth_searching(scenario, path)]
        found |= dict.fromkeys(matches, span)
    if not found:
        raise InputError(
            f"{', '.join(ranges)} matches nothing to search: an age needs a part that wears, a stock needs a "
            "lead_time or a turnaround, and what keep lists must be named outright"
        )
    return found


def variables_for(scenario: Scenario, named: Mapping[str, object]) -> list[Variable]:
    """Return the variables of a `scenario` for some `named` paths. A stock's reorder point moves with it."""
    prices = _stock_prices(scenario)
    stocks = {path: _stock(scenario, path, price) for path, price in prices.items() if named.get(path, ()) is None}
    following = {stock.reorder_path for stock in stocks.values()}
    return [
        stocks.get(path) or (_unranged(scenario, path) if span is None else _ranged(scenario, path, span))
        for path, span in named.items()
        if path not in following
    ]


def default_variables(scenario: Scenario) -> list[Variable]:
    """Return what a search of a `scenario` moves unasked. An age or interval that is written may be the law."""
    found = [f"services.{name}.every" for name in scenario.services]
    found += [f"elements.{name}.{key}" for key in ("replace_at", *_RESPONSES) for name in scenario.elements]
    found += [path for path in _stock_prices(scenario) if not _keeps_reorder_point(scenario, path)]
    free = [path for path in found if not _is_kept(path, scenario.keep) and _is_worth_searching(scenario, path)]
    variables = variables_for(scenario, dict.fromkeys(free))
    for index, variable in enumerate(variables):
        if isinstance(variable, Number) and variable.start is not None:
            variables[index] = replace(variable, high=MOST_LENGTHENED * variable.start, may_be_never=False)
        elif isinstance(variable, Choice):
            variables[index] = replace(variable, values=[name for name in variable.values if name in _PARTS])
    return variables


def always_at_hand(scenario: Scenario) -> dict[str, bool]:
    """Return by path each part that a `scenario` fits with no shelf, and whether its want would stop a vehicle."""
    found = {}
    for name, element in scenario.elements.items():
        modes = element.failure_modes.values()
        for option in _PARTS:
            is_planned = element.replace_with == option and bool(scenario.planners_of(name))
            if (element.uses(option) or is_planned) and not getattr(element, option).shelved:
                stopping = (mode for mode in modes if mode.effect != "hidden" and not scenario.defers(name, mode))
                found[f"elements.{name}.{option}"] = any(mode.uses(option) for mode in stopping)
    return found


def _is_kept(path: str, kept: Sequence[str]) -> bool:
    """Keeping a part of a setting, such as `services.minor.every.1`, keeps it whole."""
    return any(paths.covers(pattern, path) or pattern.startswith(f"{path}.") for pattern in kept)


def _keeps_reorder_point(scenario: Scenario, stock: str) -> bool:
    path = stock.removesuffix("stock") + "reorder_at"
    return _is_kept(path, scenario.keep) and paths.lookup(scenario.document, path) is not None


def _split(scenario: Scenario, path: str) -> tuple[str, str, str]:
    """Its section, its entry's name, and the rest."""
    section, name, *rest = map(str, (*paths.split(scenario.document, path), ""))
    return section, name, ".".join(rest[:-1])


def _is_worth_searching(scenario: Scenario, path: str) -> bool:
    section, name, key = _split(scenario, path)
    if section == "services" and key == "every":
        return bool(scenario.services[name].every and scenario.tended_by(name))
    if section == "elements":
        element = scenario.elements[name]
        if key in _AGES:
            return bool(getattr(element, key)) or (_may_pay_to_replace(element) and bool(scenario.owners_of(name)))
        if key in _RESPONSES:
            options = _options(element, key)
            is_used = key == "on_failure" or _may_pay_to_replace(element) or bool(scenario.planners_of(name))
            return is_used and len(set(options) & set(_PARTS)) > 1 and options[0] in _PARTS
        if key.endswith(".stock"):
            return bool(getattr(getattr(element, key.partition(".")[0], None), "shelved", False))
    return paths.lookup(scenario.document, path) is not None


def _may_pay_to_replace(element: Element) -> bool:
    """It wears, and a planned job wouldn't win for lacking the price or the time that a failure's has."""
    if element.replace_with not in element.options or all(life.sensor.table.memoryless for life in element.lives):
        return False
    at_failure = (_told(job) for name, job in element.options.items() if element.uses(name))
    return all(facts - {"supply"} <= _told(element.options[element.replace_with]) for facts in at_failure)


def _options(element: Element, key: str) -> list[str]:
    """The option in use, and its rivals. One that is written less fully would win for what it leaves out."""
    rules, jobs = element.on_failure, element.options
    if key == "replace_with":
        used, jobs = element.replace_with, {name: job for name, job in jobs.items() if name in _PARTS}
    elif isinstance(rules, tuple) and len(rules) == len(rules[0].do) == 1:
        [used] = rules[0].do
    else:
        return []
    if used not in jobs:
        return []
    return [used, *(name for name, job in jobs.items() if name != used and _told(jobs[used]) <= _told(job, True))]


def _told(job: Option, repair_is_supplied: bool = False) -> set[str]:
    """What is written of an option."""
    supply = job.shelved if isinstance(job, New) else repair_is_supplied
    return {fact for fact, given in {"price": job.price, "work": job.work.mean, "supply": supply}.items() if given}


def _stock_prices(scenario: Scenario) -> dict[str, float]:
    """By the path of each part's whole stock."""
    levels = stock_levels(scenario).items()
    return {".".join(map(str, paths.split(scenario.document, path)[:4])): price for path, (_, price, _) in levels}


def _stock(scenario: Scenario, path: str, price: float) -> Stock:
    _, name, key = _split(scenario, path)
    option = key.removesuffix(".stock")
    supply = getattr(scenario.elements[name], option)
    held, account = scenario.stock_by_store(supply), account_of(scenario, path)
    counts = tuple(held.values())
    holding = counts, 1 if supply.reorder_at is None else counts[0] - supply.reorder_at
    return Stock(path, account, supply.stock or 0, 0, name, option, price, supply.reorder_at, list(held), [holding])


def _written(scenario: Scenario, path: str) -> tuple[Any, list[Setting]]:
    """The value at a path, with None for never, and the numbers that it is made of, if it is."""
    value = paths.lookup(scenario.document, path)
    if value is None or is_never(value):
        return None, []
    with suppress(InputError):
        return value, [Setting.parse(item) for item in (value if isinstance(value, list | tuple) else [value])]
    return value, []


def _unranged(scenario: Scenario, path: str) -> Variable:
    (section, name, key), account = _split(scenario, path), account_of(scenario, path)
    written, settings = _written(scenario, path)
    element = scenario.elements.get(name) if section == "elements" else None
    if element and key in _RESPONSES and (options := _options(element, key)):
        return Choice(path, account, options[0], 0, options)
    start, never = settings[0].number if settings else None, may_be_never(path)
    if element and key in _AGES and (not settings or settings[0].unit.clock is element.life.clock):  # type: ignore[union-attr]
        settings = settings or [Setting(0.0, element.life.unit)]
        ages = (element.life.quantile(share) for share in FAILED_BY)
        opening = [settings[0].with_value(age).number for age in ages if age > 0]
        opening = opening if len(set(opening)) > 1 else [share * opening[0] for share in (0.5, 0.8, 0.9)]
        return Number(path, account, written, start, settings, opening, may_be_never=never)
    if not settings or not (settings[0].number > 0 or is_whole(path)):
        scenario.vary({path: 1 if key.endswith("stock") else written})  # a misspelt or unfit path has its own message
        raise InputError(f"{path} has no number to start from, so give it a range, such as {path}=1..4, or choices")
    return Number(path, account, written, start, settings, may_be_never=never)


def _ranged(scenario: Scenario, path: str, span: object) -> Variable:
    axis, account = parse_axis(path, span), account_of(scenario, path)
    written, settings = _written(scenario, path)
    if isinstance(axis, Choices):
        return Choice(path, account, written, axis.values.index(written) if written in axis.values else 0, axis.values)
    low, high, never = axis.low.number, axis.high, bool(axis.extras)
    opening = [level for level in axis.levels(len(FAILED_BY)) if level is not None]
    start, unit = None if never and written is None else axis.at(0.5), axis.low
    with suppress(InputError):
        if len(settings) == 1 and low <= (own := settings[0].in_unit_of(unit, path)).number <= high:
            return Number(path, account, written, own.number, [own], opening, low, high, never)
    return Number(path, account, written, start, [unit.at(-1.0)], opening, low, high, never)
