"""What is kept of a scenario's replications."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fleetrel.experiments.estimation.batches import Batch, Keep, Key, Recipe, split_figure
from fleetrel.experiments.estimation.details import Details
from fleetrel.experiments.estimation.intervals import FEW_EVENTS
from fleetrel.experiments.estimation.metrics import Metric
from fleetrel.experiments.estimation.own_metrics import evaluate, linearise
from fleetrel.experiments.estimation.parameter_sets import AS_WRITTEN, ParameterSets
from fleetrel.experiments.estimation.rare_events import RareEvent, cause_of
from fleetrel.experiments.estimation.zero_event_bounds import (
    Possible,
    effect_on_totals,
    possible_events,
    possible_failures,
)
from fleetrel.model.setup import Model, build_model
from fleetrel.scenario import Scenario
from fleetrel.sensors.sources import Floats

_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits")
_RUNAWAY = 100  # a parameter set with so many times the work gives way to the parameters as written
_PLAIN = Recipe()


class Sample:
    """A scenario's replications so far. Where a method takes a `count`, it uses only the first so many."""

    def __init__(self, scenario: Scenario, recipe: Recipe = _PLAIN, sets: ParameterSets = AS_WRITTEN) -> None:
        self.scenario, self.recipe, self.sets = scenario, recipe, sets
        self.model = build_model(scenario, recipe.keep is Keep.DETAILS)
        self.count = 0
        self.details: Details | None = None
        self.step_costs: Floats | float = 0.0
        self._events = 0.0
        self._models: dict[int, Model] = {}
        self._constants = recipe.constants(self.model)
        self._totals: dict[Key, Floats] = {}
        self._first_failures: dict[tuple[str, str], NDArray[np.intp]] = {}

    @property
    def effort(self) -> float:
        """A replication's work, counted in events: those expected, unless it has shown far more."""
        seen = self._events / max(self.count, 1)
        return (seen if seen > 2 * self.model.events else self.model.events) + self.model.layout.size / 10

    def model_at(self, place: int) -> Model:
        """The model, under its parameter set, for the replication at a place."""
        if (index := place % self.sets.size) not in self._models:
            drawn = self.sets.scenario(self.scenario, index)
            model = self.model if drawn is self.scenario else build_model(drawn, self.recipe.keep is Keep.DETAILS)
            self._models[index] = model if model.events < _RUNAWAY * (self.model.events + 1000) else self.model
        return self._models[index]

    def add(self, batch: Batch, room: int) -> None:
        """`room` is how many replications there are to be, so that their totals are allocated once."""
        end = self.count + len(batch.totals["cost"])
        for name, values in batch.totals.items():
            kept = self._totals.get(name, values[:0])
            if len(kept) < end:
                kept = self._totals[name] = np.resize(kept[: self.count], room)
            kept[self.count : end] = values
        for mode, places in batch.first_failures.items():
            self._first_failures[mode] = np.append(self._first_failures.get(mode, places[:0]), places)[:FEW_EVENTS]
        if batch.details:
            self.details = self.details.merge(batch.details) if self.details else batch.details
        self.count, self._events, self.step_costs = end, self._events + batch.events, self.step_costs + batch.step_costs

    def total(self, name: str, count: int | None = None) -> Floats:
        """A total in each replication."""
        count = self.count if count is None else count
        if name in self._constants:
            return np.broadcast_to(float(self._constants[name]), count)
        return self._totals[name][:count]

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
        top, weights = self.total(metric.numerator, count), self.recipe.weights
        bottom = float(self.total(metric.bottom, count).mean()) if metric.bottom else 1.0
        scale = (weights.typical if weights else 1.0) / bottom if bottom else 0.0
        scale *= -1 if metric.more_is_better and top[0] else 1
        section, subject, total = (
            split_figure(metric.numerator) if "." in metric.numerator else ("", "", metric.numerator)
        )
        if np.ptp(top) <= 1e-9 * abs(top[0]) and not (total in _COUNTS and top[0] > 0):  # nothing has moved it yet
            largest = self._possible.get((section, subject), Possible()) if section else self._largest
            return {None: RareEvent(scale * effect_on_totals(self.scenario, largest).get(total, 0.0), 0)}
        counted = 1 / (weights.typical * weights.years) if weights else 1.0  # events where the weight is low count less
        return {
            mode: RareEvent(scale * sizes.get(total, 0.0), counted * seen, cause)
            for mode, (sizes, cause) in self._failures.items()
            if (section, subject) in (("", ""), ("elements", mode[0]))
            and (seen := int(np.searchsorted(self._first_failures[mode], count))) < FEW_EVENTS
        }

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
