"""Failures that were seen too seldom to go by, and how large each would be.

A size is measured, in a trial: one vehicle of each type, on which the failure comes often.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fleetrel.engines import on_best_engine
from fleetrel.model.setup import build_model
from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.keys.rules import RETIRE
from fleetrel.scenario.settings import key_at
from fleetrel.scenario.values import natures
from fleetrel.scenario.values.measures import Price
from fleetrel.scenario.values.natures import Nature, walk
from fleetrel.scenario.values.units import DAY, YEAR, Clock
from fleetrel.statistics.intervals import FEW_EVENTS
from fleetrel.studies.sampling.batches import Mode
from fleetrel.studies.sampling.runs import Runs
from fleetrel.studies.sampling.totals import subject_totals

_TRIALS = 4  # replications, each with about as many failures
_TAIL_DRAWS = 4  # the dearest so many draws of a price are too few to go by
_UNITS: dict[object, str] = {Clock.ODOMETER: "km", Clock.HOUR_METER: "h", Clock.CALENDAR: "days"}
_KEYS_OF_A_FLEET = ("required", "reserve", "postpone_at_most", "roster", "starting_age", "retire_at")
_KEYS_OF_PLANNED_WORK = ("defect_at", "replace_at", "opportunity_at", "at_visit", "uncertainty")


class RareEvent(NamedTuple):
    size: float
    """How far one more, in every replication, would move a total or a metric."""
    seen: float
    cause: str = ""
    """Where two scenarios have the same, the event strikes both alike. Empty if that isn't known."""


class Size(NamedTuple):
    """What one failure adds."""

    failures: float = 0.0
    road_calls: float = 0.0
    downtime_hours: float = 0.0
    failed_hours: float = 0.0
    cost: float = 0.0

    def effect_on(self, total: str) -> float:
        """Return how far it moves a `total`."""
        if total in ("visits", "unstopped", "met", "stops", "missions_met"):
            return self.failures
        if total in ("up_hours", "shortfall_hours", "covered_hours", "worked_hours"):
            return self.downtime_hours
        if total in ("met_days", "years_met"):
            return float(self.downtime_hours > 0)
        return self.cost if "cost" in total and total != "capital_cost" else float(getattr(self, total, 0.0))


def largest(sizes: list[Size]) -> Size:
    """Return the most of each figure among some `sizes`."""
    return Size(*(max(figure) for figure in zip(Size(), *sizes, strict=True)))


def has_chance(scenario: Scenario) -> bool:
    """Tell whether a `scenario`'s replications can differ."""
    return natures.has_chance(scenario) or (scenario.history is not scenario and has_chance(scenario.history))


class RareEvents:
    """Those of one sample. Sizes and causes are worked out only for the elements that need them."""

    def __init__(self, scenario: Scenario, runs: Runs) -> None:
        self._scenario, self._runs = scenario, runs
        self._sizes: dict[Mode, Size] = {}
        self._causes: dict[str, str] = {}
        self._tried_on = scenario

    def take_sizes_from(self, other: "RareEvents") -> None:
        """Share an `other`'s trials, where its scenario is so like this one that a failure does about the same harm."""
        self._sizes, self._tried_on = other._sizes, other._tried_on

    def affecting(self, total: str, subject: str, count: int, never_moved: bool) -> dict[object, RareEvent]:
        """Return the events that could move a total further than the first replications show.

        Args:
            total: Its name.
            subject: The element that it belongs to, or "" for the fleet.
            count: The replications.
            never_moved: Whether it has been the same in all, so that only the largest event counts.
        """
        if not Size(1, 1, 1, 1, 1).effect_on(total) and total not in ("capital_cost", "retirements"):
            return {}
        seen = {mode: float(places.searchsorted(count)) for mode, places in self._runs.first_failures.items()}
        rare = [mode for mode in seen if seen[mode] < FEW_EVENTS and subject in ("", mode[0])]
        events: dict[object, RareEvent] = {
            mode: RareEvent(effect, seen[mode], self._cause(mode[0]))
            for mode, size in self.sizes(rare).items()
            if (effect := size.effect_on(total))
        }
        if "cost" in total and not subject:
            events |= [*self._write_offs(count), *self._dear_draws(count)]
        if never_moved and (effect := self._usual_failure(count).effect_on(total)):
            events[None] = RareEvent(effect, 0)
        if never_moved and events:
            worst = max(events, key=lambda key: events[key].size)
            return {worst: events[worst]}
        return events

    def sizes(self, modes: list[Mode]) -> dict[Mode, Size]:
        """Return the size of a failure in each of some `modes`, but for those that can't happen."""
        modes = [mode for mode in modes if self._can_happen(*mode)]
        while wanted := {name: mode for name, mode in modes if (name, mode) not in self._sizes}:
            self._sizes |= _tried(self._tried_on, wanted, self._runs.engine)
        return {mode: self._sizes[mode] for mode in modes}

    def _usual_failure(self, count: int) -> Size:
        """Even where failures are common, one could yet be the first to miss a peak, or to stop a redundant system."""
        failures, down = (float(self._runs.totals[name][:count].sum()) for name in ("failures", "downtime_hours"))
        if not (failures and self._has_chance):
            return Size()
        modes = (mode for element in self._scenario.elements.values() for mode in element.failure_modes.values())
        return Size(1, float(any(mode.effect == "road_call" for mode in modes)), down / failures)

    def _can_happen(self, name: str, mode: str) -> bool:
        """Not in a scenario with no chance, nor on a new fleet whose shortest life outlasts the run."""
        scenario, element = self._scenario, self._scenario.elements[name]
        if not (self._has_chance and element.failure_modes[mode].share and scenario.owners_of(name)):
            return False
        ahead, life = self._runs.recipe.look_ahead, element.life
        hours = scenario.warm_up.value + (ahead.years * YEAR if ahead else scenario.horizon.value)
        shortest = life.scale * life.sensor.table.starts[0]
        ages_faster = bool(scenario.conditions or scenario.seasons or element.refurbished or name in self._damaged)
        return ages_faster or any(
            kind.starting_age or kind.roster or kind.wear_per_year or shortest < hours * kind.pace(life.clock)
            for kind in scenario.owners_of(name)
        )

    def _write_offs(self, count: int) -> Iterator[tuple[object, RareEvent]]:
        """Retirements that every replication has are planned ones, and say nothing of write-offs."""
        scenario, retired = self._scenario, self._runs.totals["retirements"][:count]
        planned = count * retired.min() if any(kind.retire_at for kind in scenario.fleet.values()) else 0.0
        if (seen := float(retired.sum() - planned)) < FEW_EVENTS and self._has_chance:
            for name in (name for name, element in scenario.elements.items() if element.uses(RETIRE)):
                price = max((kind.price for kind in scenario.owners_of(name)), default=0.0)
                yield (name, RETIRE), RareEvent(price, seen, self._cause(name))

    def _dear_draws(self, count: int) -> Iterator[tuple[object, RareEvent]]:
        """For each price that is a law, what its undrawn end could add to a failure.

        It is doubled, since what is missing there is a bias, and reaches add in quadrature.
        """
        for mode, laws in self._price_laws.items():
            if (draws := self._runs.failures[mode] * count / self._runs.count) >= FEW_EVENTS:
                shares = 1 - _TAIL_DRAWS / draws * np.r_[1.0, (np.arange(256) + 0.5) / 256]
                tails = (law.sensor.quantile(shares) for law in laws if law.sensor)
                excess = 2 * max(float(tail[1:].mean() - tail[0]) for tail in tails)
                yield (*mode, "price"), RareEvent(excess, 0, self._cause(mode[0]))

    def _cause(self, element: str) -> str:
        if element not in self._causes:
            self._causes[element] = _cause_of(self._scenario, [element, *self._damaged.get(element, ())])
        return self._causes[element]

    @cached_property
    def _has_chance(self) -> bool:
        return has_chance(self._scenario)

    @cached_property
    def _damaged(self) -> dict[str, list[str]]:
        """By element, the others whose failures can damage it."""
        found: dict[str, list[str]] = {}
        for name, element in self._scenario.elements.items():
            for victim in {victim for mode in element.failure_modes.values() for victim in mode.damages}:
                found.setdefault(victim, []).append(name)
        return found

    @cached_property
    def _price_laws(self) -> dict[Mode, list[Price]]:
        if not any(item.sensor for item in self._runs.outline.items):
            return {}
        found = {}
        for name, mode in self._runs.failures:
            failure = self._scenario.elements[name].failure_modes[mode]
            towed = [kind.road_call for kind in self._scenario.owners_of(name) if failure.effect == "road_call"]
            jobs = (value for job in (*failure.options.values(), *towed) for _, _, value in walk(job))
            found[name, mode] = [law for law in (failure.cost, *jobs) if isinstance(law, Price) and law.sensor]
        return {mode: laws for mode, laws in found.items() if laws}


def _tried(scenario: Scenario, modes: Mapping[str, str], engine: str) -> dict[Mode, Size]:
    """Measure a failure in one mode of each of some elements, with the damage that it does to others."""
    damages = {name: scenario.elements[name].failure_modes[mode].damages for name, mode in modes.items()}
    victims = {victim for hits in damages.values() for victim in hits} - modes.keys()
    model = build_model(_trial(scenario, dict.fromkeys(victims, "") | dict(modes)), details=False)
    rows = on_best_engine(
        engine, model, _TRIALS * model.events, lambda on, trial: on.replicate(trial, 0, range(_TRIALS), lambda: False)
    )
    sums = [subject_totals(model, rows.sum(axis=0, keepdims=True), figure) for figure in Size._fields]
    totals = {name: [float(figure["elements", name][0]) for figure in sums] for name in (*modes, *victims)}
    sizes = {name: Size(*np.divide(own, own[0]).tolist()) for name, own in totals.items() if own[0]}
    unseen = largest([Size(failures=1), *sizes.values()])  # as where another's wait has parked the vehicle
    found = {}
    for name, mode in modes.items():
        size = sizes.get(name, unseen)
        harm = sum(chance * sizes.get(victim, unseen).cost for victim, chance in damages[name].items())
        found[name, mode] = size._replace(cost=size.cost + harm)
    return found


def _trial(scenario: Scenario, modes: Mapping[str, str]) -> Scenario:
    """One new vehicle of each type, on which some elements fail a few times, each in one mode if it is named."""
    document = scenario.document
    fleet = {name: _alone(kind or {}, bool(scenario.fleet[name].windows)) for name, kind in document["fleet"].items()}
    elements = dict(document["elements"])
    for name, mode in modes.items():
        element, clock = scenario.elements[name], scenario.elements[name].life.clock
        pace = min((kind.pace(clock) for kind in scenario.owners_of(name)), default=1.0)
        use = scenario.horizon.value * pace / (DAY if clock is Clock.CALENDAR else 1)
        mean = f"{use * scenario.positions(name) / _TRIALS:.9f} {_UNITS.get(clock, element.life.unit.name)}"
        wearing = {"weibull": {"shape": 1.25, "mean": mean}}  # an inspection of wear needs a life that wears
        own = _without(elements[name], _KEYS_OF_PLANNED_WORK) | {"life": wearing}
        if mode:
            own["modes"] = {key: {**given, "share": int(str(key) == mode)} for key, given in own["modes"].items()}
        elements[name] = own
    return scenario.edit({"fleet": fleet, "elements": elements, "costs.holding_per_year": 0, "strategies": None})


def _alone(kind: Mapping[str, Any], has_windows: bool) -> dict[str, Any]:
    """A type as written, but with one vehicle, which is on duty whenever any was."""
    alone = _without(kind, _KEYS_OF_A_FLEET) | {"vehicles": 1}
    if has_windows:
        windows = [kind["required"]] if isinstance(kind["required"], Mapping) else kind["required"]
        alone["required"] = [{**window, "vehicles": 1} for window in windows]
    return alone


def _without(section: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if key not in keys}


def net_events(
    events: Mapping[object, RareEvent], others: Mapping[object, RareEvent], use: float, other_use: float
) -> list[RareEvent]:
    """Return the events that would move the gap between two scenarios.

    Args:
        events: The first one's.
        others: The second's.
        use: The hours that the first one's vehicles run.
        other_use: The second's.
    """
    found, left = [], dict(others)
    for key, event in events.items():
        strikes_both = key in left and event.cause and event.cause == left[key].cause and use > 0
        other = left.pop(key).size * other_use / use if strikes_both else 0.0
        if not math.isclose(event.size, other):
            found.append(event._replace(size=event.size - other))
    return found + [event._replace(size=-event.size) for event in left.values()]


def care_of(scenario: Scenario, element: str) -> list[object]:
    """Return what a `scenario`'s services do to an `element`, how often, and on which vehicle types."""
    return [
        (
            (service.every, service.at, service.dates, service.fixed),
            (task.inspections.get(element), task.rejuvenates.get(element), element in task.replaces),
            [kind for kind, vehicle in scenario.fleet.items() if name in scenario.services_of(vehicle)],
        )
        for name, service in scenario.services.items()
        for task in (scenario.services[done] for done in scenario.done_by(name))
        if element in task.tended
    ]


def _cause_of(scenario: Scenario, elements: list[str]) -> str:
    """All that bears on when the first of some elements fails, but for how much the vehicles run."""
    keys = [(_unpriced_keys(scenario, name), care_of(scenario, name), scenario.monthly_wear(name)) for name in elements]
    types = [
        (kind.speed, kind.starting_age, kind.roster, kind.condition, kind.retire_at, kind.wear_per_year)
        for kind in scenario.owners_of(elements[0])
    ]
    return repr((keys, types, scenario.conditions))


def _unpriced_keys(scenario: Scenario, element: str) -> dict[str, object]:
    written = paths.settings(paths.lookup(scenario.document, f"elements.{element}"))
    return {
        path: value
        for path, value in written.items()
        if key_at(f"elements.any.{path}").nature is not Nature.PRICE and not path.endswith(".stock")
    }
