"""A scenario said back in words, so that a mistaken parameter shows."""

from collections.abc import Iterator
from typing import NamedTuple

from fleetrel.scenario.checks.options import free_parts, idle_options
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.values import schedule
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.natures import Nature, keys_of, walk
from fleetrel.scenario.values.settings import may_be_never
from fleetrel.scenario.wording.elements import element_phrases
from fleetrel.scenario.wording.fleet import condition_phrases, service_phrases, vehicle_phrases
from fleetrel.scenario.wording.values import amount, in_words, mean, other_keys, written

__all__ = ["InputRow", "LawRow", "doubts", "inputs", "laws", "measures", "setting_in_words", "written"]

_SAID = "format name horizon warm_up currency fleet conditions elements services workshop costs strategies"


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
        LawRow(key, measure.law, mean(measure), *(amount(measure, measure.quantile(p)) for p in (0.1, 0.9)))
        for key, nature, measure in walk(scenario)
        if isinstance(measure, Measure) and (nature is Nature.LIFE or not measure.sensor.fixed)
    ]


def measures(scenario: Scenario) -> Iterator[tuple[str, Measure]]:
    """Every sensor in a scenario, with its dotted path."""
    return ((path, value) for path, _, value in walk(scenario) if isinstance(value, Measure))


def inputs(scenario: Scenario) -> list[InputRow]:
    warm_up = f", after a warm-up of {scenario.warm_up}" if scenario.warm_up.value else ""
    workshop, rates = scenario.workshop, keys_of(type(scenario.costs))
    bays = "unlimited bays" if workshop.bays is None else f"{workshop.bays} bay{'s' * (workshop.bays > 1)}"
    costs = (f"{key.replace('_', ' ')} {in_words(rates[key].nature, rate)}" for key, rate in scenario.costs if rate)
    rows = [
        ("Period", "horizon", [f"{scenario.horizon}{warm_up}", *other_keys(scenario, _SAID)]),
        *(("Vehicles", name, vehicle_phrases(scenario, name, each)) for name, each in scenario.fleet.items()),
        *(("Conditions", name, condition_phrases(each)) for name, each in scenario.conditions.items()),
        *(("Elements", name, element_phrases(each)) for name, each in scenario.elements.items()),
        *(("Services", name, service_phrases(each)) for name, each in scenario.services.items()),
        ("Workshop", "", [f"{bays}, open {schedule.describe(workshop.open)}", *other_keys(workshop, "bays open")]),
        ("Costs", scenario.currency, list(costs) or ["none but prices"]),
        *(
            ("Strategies", name, [f"{path} = {written(value)}" for path, value in (changes or {}).items()])
            for name, changes in scenario.strategies.items()
        ),
    ]
    return [InputRow(section, name, "; ".join(phrases)) for section, name, phrases in rows]


def doubts(scenario: Scenario) -> Iterator[str]:
    """What is allowed, but probably not meant."""
    for name in scenario.elements:
        if not scenario.owners_of(name):
            yield f"No vehicle has the element {name}."
    variants = [scenario.strategy(name) for name in scenario.strategies]
    yield from dict.fromkeys(note for each in (scenario, *variants) for note in free_parts(each))
    idle_in = [set(idle_options(variant)) for variant in variants]
    yield from (note for note in idle_options(scenario) if all(note in notes for notes in idle_in))
    for roster in scenario.rosters.values():
        if roster.unused:
            yield f"These columns of {roster.file} are not used: {', '.join(roster.unused)}."


def setting_in_words(path: str, value: object) -> str:
    return written(value) if value is not None else "never" if may_be_never(path) else "not set"
