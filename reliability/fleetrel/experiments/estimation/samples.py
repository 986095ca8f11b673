"""What is kept of a scenario's replications."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fleetrel.engines.depot import open_to_call_ins
from fleetrel.experiments.estimation.batches import RETIRED, Batch, Keep, Key, Recipe
from fleetrel.experiments.estimation.details import Details
from fleetrel.experiments.estimation.event_sizes import price_laws, tail_excess
from fleetrel.experiments.estimation.intervals import FEW_EVENTS
from fleetrel.experiments.estimation.metrics import Metric, split_figure
from fleetrel.experiments.estimation.own_metrics import RECORDED, evaluate, is_figure, linearise
from fleetrel.experiments.estimation.parameter_sets import AS_WRITTEN, ParameterSets
from fleetrel.experiments.estimation.rare_events import RareEvent, cause_of
from fleetrel.experiments.estimation.zero_event_bounds import (
    WRITE_OFF,
    Possible,
    effect_on_totals,
    possible_events,
    possible_failures,
)
from fleetrel.model.setup import Model, build_model
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.prices import Price
from fleetrel.sensors.sources import Floats

_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits")
_RUNAWAY = 100  # a parameter set with so many times the work gives way to the parameters as written
_TAIL_DRAWS = 4  # the dearest so many draws of a price are too few to go by
_PLAIN = Recipe()


class Sample:
    """A scenario's replications so far. Where a method takes a `count`, it uses only the first so many."""

    def __init__(self, scenario: Scenario, recipe: Recipe = _PLAIN, sets: ParameterSets = AS_WRITTEN) -> None:
        self.scenario = open_to_call_ins(scenario) if recipe.processes else scenario
        self.recipe, self.sets = recipe, sets
        self.count = 0
        self.details: Details | None = None
        self.step_costs: Floats | float = 0.0
        self._events = 0.0
        self._models: dict[int, Model] = {}
        self._failure_counts: dict[tuple[str, str], float] = {}
        self._totals: dict[Key, Floats] = {}
        self._first_failures: dict[tuple[str, str], NDArray[np.intp]] = {}

    @cached_property
    def model(self) -> Model:
        return self._build(self.scenario)

    @property
    def records(self) -> list[str]:
        """The names that the user's processes have recorded."""
        return [key.removeprefix(RECORDED) for key in self._totals if isinstance(key, str) and key.startswith(RECORDED)]

    @property
    def effort(self) -> float:
        """A replication's work, counted in events: those expected, unless it has shown far more."""
        seen = self._events / max(self.count, 1)
        return (seen if seen > 2 * self.model.events else self.model.events) + self.model.layout.size / 10

    def model_at(self, place: int) -> Model:
        """The model, under its parameter set, for the replication at a place."""
        if (index := place % self.sets.size) not in self._models:
            drawn = self.sets.scenario(self.scenario, index)
            model = self.model if drawn is self.scenario else self._build(drawn)
            self._models[index] = model if model.events < _RUNAWAY * (self.model.events + 1000) else self.model
        return self._models[index]

    def add(self, batch: Batch, room: int) -> None:
        """`room` is how many replications there are to be, so that their totals are allocated once."""
        end = self.count + len(batch.totals["cost"])
        for name in self._totals | batch.totals:  # a process needn't record in every batch
            kept = self._totals.get(name)
            if kept is None or len(kept) < end:
                before, kept = 0.0 if kept is None else kept[: self.count], np.empty(room)
                kept[: self.count], self._totals[name] = before, kept
            kept[self.count : end] = batch.totals.get(name, 0.0)
        for mode, places in batch.first_failures.items():
            self._first_failures[mode] = np.append(self._first_failures.get(mode, places[:0]), places)[:FEW_EVENTS]
            self._failure_counts[mode] = self._failure_counts.get(mode, 0.0) + batch.failures[mode]
        if batch.details:
            self.details = self.details.merge(batch.details) if self.details else batch.details
        self.count, self._events, self.step_costs = end, self._events + batch.events, self.step_costs + batch.step_costs

    def total(self, name: str, count: int | None = None) -> Floats:
        """A total in each replication."""
        count = self.count if count is None else count
        if name in self._constants:
            return np.broadcast_to(float(self._constants[name]), count)
        return np.zeros(count) if name.startswith(RECORDED) and name not in self._totals else self._totals[name][:count]

    def costs(self, count: int) -> dict[tuple[str, ...], Floats]:
        """Each replication's cost, by the keys of `costs_by_name`."""
        return {key: values[:count] for key, values in self._totals.items() if isinstance(key, tuple)}

    def values(self, metric: Metric) -> Floats:
        """A metric in each replication on its own."""
        if metric.formula:
            return np.array([evaluate(metric, lambda used, i=i: self._value(used, i)) for i in range(self.count)])  # type: ignore[misc]
        top = self.total(metric.numerator) * self._applies(metric)
        if metric.bottom is None:
            return top
        bottom = self.total(metric.bottom)
        return np.asarray(top / np.where(bottom > 0, bottom, np.nan))

    def linearised(self, metric: Metric, count: int | None = None) -> tuple[float, Floats]:
        """A metric's estimate, and how far each replication pulls it."""
        if metric.formula:
            mean, slopes = linearise(metric, lambda used: self.mean(used, count))
            pulls = (slope * self.linearised(used, count)[1] for used, slope in slopes.items())
            return mean, sum(pulls, np.zeros(count or self.count))
        top = self.total(metric.numerator, count) * self._applies(metric)
        return _linearised(top, None if metric.bottom is None else self.total(metric.bottom, count))

    def mean(self, metric: Metric, count: int | None = None) -> float:
        return self.linearised(metric, count)[0]

    def rare_events(self, metric: Metric, count: int) -> dict[object, RareEvent]:
        """What could move a metric further than the replications show. A size is negative where it would fall."""
        if metric.formula:
            slopes = linearise(metric, lambda used: self.mean(used, count))[1]
            return {
                (used.name, key): event._replace(size=slope * event.size)
                for used, slope in slopes.items()
                for key, event in self.rare_events(used, count).items()
            }
        if metric.numerator.startswith(RECORDED):
            return {}
        top, weights = self.total(metric.numerator, count), self.recipe.weights
        bottom = float(self.total(metric.bottom, count).mean()) if metric.bottom else 1.0
        scale = (weights.typical if weights else 1.0) / bottom if bottom else 0.0
        scale *= -1 if metric.more_is_better and top[0] else 1
        section, subject, total = (
            split_figure(metric.numerator) if is_figure(metric.numerator) else ("", "", metric.numerator)
        )
        if np.ptp(top) <= 1e-9 * abs(top[0]) and not (total in _COUNTS and top[0] > 0):  # nothing has moved it yet
            largest = self._possible.get((section, subject), Possible()) if section else self._largest
            return {None: RareEvent(scale * effect_on_totals(self.scenario, largest).get(total, 0.0), 0)}
        counted = 1 / (weights.typical * weights.years) if weights else 1.0  # events where the weight is low count less
        events: dict[object, RareEvent] = {
            mode: RareEvent(scale * sizes[total], counted * seen, cause)
            for mode, (sizes, cause) in self._failures.items()
            if (section, subject) in (("", ""), ("elements", mode[0]))
            and sizes.get(total)
            and (seen := self._seen(mode, count)) < FEW_EVENTS
        }
        for key, excess, cause in self._dear_draws(count) if metric.is_cost else ():
            events[key] = RareEvent(scale * excess, 0, cause)
        return events

    def _seen(self, mode: tuple[str, str], count: int) -> float:
        """Retirements that every replication has are planned ones, and say nothing of write-offs."""
        if mode[1] == WRITE_OFF:
            retired = self.total(RETIRED, count)
            return float(retired.sum() - (count * retired.min() if self._plans_retirements else 0.0))
        return int(np.searchsorted(self._first_failures[mode], count))

    def _dear_draws(self, count: int) -> Iterator[tuple[object, float, str]]:
        """For each price that is a law, what the end of it that is yet to be drawn could add to a failure.

        It is doubled, since what is missing there is a bias, and allowances add in quadrature.
        """
        for mode, laws in self._price_laws.items():
            if (draws := self._failure_counts[mode] * count / self.count) >= FEW_EVENTS:
                excess = 2 * max(tail_excess(law, _TAIL_DRAWS / draws) for law in laws)
                yield (*mode, "price"), excess, self._failures[mode][1]

    def _build(self, scenario: Scenario) -> Model:
        model = build_model(scenario, self.recipe.keep is Keep.DETAILS)
        return replace(model, needs_python=True) if self.recipe.processes else model

    @cached_property
    def _constants(self) -> dict[str, float]:
        return self.recipe.constants(self.model)

    @cached_property
    def _plans_retirements(self) -> bool:
        return any(vehicle.retire_at for vehicle in self.scenario.fleet.values())

    @cached_property
    def _price_laws(self) -> dict[tuple[str, str], list[Price]]:
        modes = (mode for mode in self._failures if mode[1] != WRITE_OFF)
        return {mode: laws for mode in modes if (laws := price_laws(self.scenario, *mode))}

    @cached_property
    def _possible(self) -> dict[tuple[str, str], Possible]:
        return possible_events(self.scenario)

    @cached_property
    def _largest(self) -> Possible:
        return Possible.largest(self._possible.values())

    @cached_property
    def _failures(self) -> dict[tuple[str, str], tuple[dict[str, float], str]]:
        """By element and mode, what one failure does to each total, and what brings it about."""
        return {
            mode: (effect_on_totals(self.scenario, size), cause_of(self.scenario, mode[0]))
            for mode, size in possible_failures(self.scenario).items()
        }

    def _value(self, metric: Metric, place: int) -> float:
        bottom = self.total(metric.bottom)[place] if metric.bottom else 1.0
        return float(self.total(metric.numerator)[place] * self._applies(metric) / bottom) if bottom else math.nan

    def _applies(self, metric: Metric) -> float:
        """With no distances in a scenario, the distance between failures is undefined, and not 0."""
        unknown = metric.top == "distance_km" and not any(vehicle.speed for vehicle in self.scenario.fleet.values())
        return math.nan if unknown else 1.0


def _linearised(top: Floats, bottom: Floats | None) -> tuple[float, Floats]:
    mean_top = _mean(top)
    if bottom is None:
        return mean_top, top - mean_top
    mean_bottom = _mean(bottom)
    if not mean_bottom > 0:
        return math.nan, np.full(len(top), np.nan)
    ratio = mean_top / mean_bottom
    return ratio, (top - ratio * bottom) / mean_bottom


def _mean(values: Floats) -> float:
    return float(values[0] + (values - values[0]).mean())
