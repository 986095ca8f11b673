"""A scenario said back in words, so that a mistaken parameter shows."""

from collections.abc import Iterator
from typing import NamedTuple

from fleetrel.scenario.checks.references import jobs_of
from fleetrel.scenario.doubts import doubts
from fleetrel.scenario.keys.options import New
from fleetrel.scenario.keys.sections import Guarantee, Purchases
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.settings import may_be_never
from fleetrel.scenario.values.measures import Measure, Price, in_working_hours
from fleetrel.scenario.values.natures import Nature, keys_of, walk
from fleetrel.scenario.values.units import UNITS
from fleetrel.scenario.wording.depot import (
    condition_phrases,
    season_phrases,
    store_phrases,
    vehicle_phrases,
    workshop_phrases,
)
from fleetrel.scenario.wording.maintenance import element_phrases, service_phrases, system_phrases
from fleetrel.scenario.wording.values import (
    amount,
    figure,
    in_words,
    mean,
    money,
    other_keys,
    percent,
    quantity,
    written,
)

__all__ = ["InputRow", "LawRow", "doubts", "inputs", "laws", "setting_in_words", "written"]

_SAID = (
    "format name start horizon look_ahead warm_up currency fleet conditions seasons elements services workshop "
    "workshops guarantee costs strategies systems stores purchases mission"
)

_RATES = {
    "labour_per_hour": "labour {} an hour",
    "downtime_per_hour": "a vehicle down {} a running hour",
    "shortfall_per_hour": "an unfilled duty {} an hour",
    "bay_per_year": "a bay {} a year",
    "holding_per_year": "holding stock {} of its price a year",
    "inflation": "inflation {} a year",
}


class LawRow(NamedTuple):
    """A law, with figures that show a mistaken parameter."""

    key: str
    law: str
    mean: str
    b10: str
    """The value that 10% fall short of."""
    b90: str


class InputRow(NamedTuple):
    """One entry of a scenario, in words."""

    section: str
    name: str
    understood: str


def laws(scenario: Scenario) -> list[LawRow]:
    """Every life, and every other sensor that isn't a constant. A job's days are given as working hours."""
    worked = {id(job.work): in_working_hours(job.work, scenario.working_hours(job)) for _, job in jobs_of(scenario)}
    implied = {f"elements.{name}.life" for name, element in scenario.elements.items() if element.defect_at}
    rows = []
    for key, nature, value in walk(scenario):
        if isinstance(value, Price) and value.sensor:
            law = type(value.sensor).__name__.casefold()
            rows.append(LawRow(key, law, *map(figure, (value, *value.sensor.quantile([0.1, 0.9])))))
        elif isinstance(value, Measure) and key not in implied and (nature is Nature.LIFE or not value.sensor.fixed):
            measure = worked.get(id(value), value)
            b10, b90 = (amount(measure, measure.quantile(share)) for share in (0.1, 0.9))
            rows.append(LawRow(key, measure.law, mean(measure), b10, b90))
    return rows


def inputs(scenario: Scenario) -> list[InputRow]:
    """Every entry of a scenario in words, section by section."""
    rows = [
        ("Period", "horizon", _period(scenario)),
        *(("Vehicles", name, vehicle_phrases(scenario, name, vehicle)) for name, vehicle in scenario.fleet.items()),
        *(("Conditions", name, condition_phrases(condition)) for name, condition in scenario.conditions.items()),
        *(("Seasons", name, season_phrases(season)) for name, season in scenario.seasons.items()),
        *(("Elements", name, element_phrases(scenario, name)) for name in scenario.elements),
        *(("Systems", name, system_phrases(system)) for name, system in scenario.systems.items()),
        *(("Services", name, service_phrases(scenario, service)) for name, service in scenario.services.items()),
        *(
            ("Workshop", name if scenario.workshops else "", workshop_phrases(scenario, shop))
            for name, shop in scenario.all_workshops.items()
        ),
        *(("Stores", name, store_phrases(store)) for name, store in scenario.stores.items()),
        *([("Purchases", "", [_cap(scenario.purchases)])] if scenario.purchases else []),
        *([("Mission", "", [f"needs {scenario.mission.needs} up at the end"])] if scenario.mission else []),
        *([("Guarantee", "", _guarantee(scenario.guarantee))] if scenario.guarantee else []),
        ("Costs", scenario.currency, list(_costs(scenario)) or ["none but prices"]),
        *(
            ("Strategies", name, [_change(path, value) for path, value in (changes or {}).items()])
            for name, changes in scenario.strategies.items()
        ),
    ]
    return [InputRow(section, name, "; ".join(phrases)) for section, name, phrases in rows]


def _period(scenario: Scenario) -> Iterator[str]:
    start = f" from {scenario.start:%A} {scenario.start}" if scenario.start else ""
    warm_up = f", after a warm-up of {quantity(scenario.warm_up)}" if scenario.warm_up.value else ""
    yield f"{quantity(scenario.horizon)}{start}{warm_up}"
    if scenario.look_ahead:
        yield f"studies look ahead {quantity(scenario.look_ahead)}"
    in_days = {job.workshop: job for _, job in jobs_of(scenario) if job.work.in_days is not None}
    for workshop, job in in_days.items():
        hours, where = scenario.working_hours(job), f" at {workshop}" if workshop else ""
        day, week = figure(hours.hours_in(UNITS["days"])), figure(hours.weekly_hours)
        yield f"in a job's time{where}, a day is {day} h and a week {week} h"
    yield from other_keys(scenario, _SAID)


def _costs(scenario: Scenario) -> Iterator[str]:
    options = [option for element in scenario.elements.values() for option in element.options.values()]
    stocked = any(isinstance(option, New) and option.total_stock for option in options)
    keys = keys_of(type(scenario.costs))
    for key, rate in scenario.costs:
        if rate and (stocked or key != "holding_per_year"):
            yield _RATES.get(key, f"{key.replace('_', ' ')} {{}}").format(in_words(keys[key].nature, rate))


def _change(path: str, value: object) -> str:
    return f"{path} = {written(value)}" if value is not None else f"without {path}"


def _cap(purchases: Purchases) -> str:
    *early, last = map(money, purchases.at_most)
    first = "".join(f"{cap} in year {year}, " for year, cap in enumerate(early, start=1))
    return f"vehicles are bought for at most {first}{'then ' * bool(early)}{last} a year, in today's money"


def _guarantee(guarantee: Guarantee) -> Iterator[str]:
    yield f"availability of {percent(guarantee.availability)} in each {guarantee.per}"
    yield f"each percentage point short costs {money(guarantee.penalty_per_point)}"
    yield from other_keys(guarantee, "availability per penalty_per_point")


def setting_in_words(path: str, value: object) -> str:
    """The value that a study gives the setting at a dotted path. None means never, or not set."""
    return written(value) if value is not None else "never" if may_be_never(path) else "not set"
