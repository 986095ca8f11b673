"""What is kept of a scenario's replications."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from fleetrel.engines.depot import open_to_call_ins
from fleetrel.model.setup import Model, build_model
from fleetrel.scenario import Scenario
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.batches import RETIRED, Batch, Keep, Key, Recipe
from fleetrel.studies.sampling.details import Details
from fleetrel.studies.sampling.metrics import Metric, split_figure
from fleetrel.studies.sampling.own_metrics import RECORDED, evaluate, is_figure, linearise
from fleetrel.studies.sampling.parameter_sets import AS_WRITTEN, ParameterSets
from fleetrel.studies.sampling.rare_events import RareEvent
from fleetrel.studies.sampling.sightings import Sightings

_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits")
_RUNAWAY = 100  # a parameter set with so many times the work gives way to the parameters as written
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
        self._totals: dict[Key, Floats] = {}
        self._sightings = Sightings(self.scenario)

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
        expected, figures = self._size
        return (seen if seen > 2 * expected else expected) + figures / 10

    def model_at(self, place: int) -> Model:
        """The model, under its parameter set, for the replication at a place."""
        if (index := place % self.sets.size) not in self._models:
            drawn = self.sets.scenario(self.scenario, index)
            model = self.model if drawn is self.scenario else self._build(drawn)
            self._models[index] = model if model.events < _RUNAWAY * (self.model.events + 1000) else self.model
        return self._models[index]

    def release(self) -> None:
        """Give up the models' memory. They are built again if more replications are wanted."""
        if self.count:
            _ = self._size, self._constants
        vars(self).pop("model", None)
        self._models.clear()

    def add(self, batch: Batch, room: int) -> None:
        """`room` is how many replications there are to be, so that their totals are allocated once."""
        end = self.count + len(batch.totals["cost"])
        for name in self._totals | batch.totals:  # a process needn't record in every batch
            kept = self._totals.get(name)
            if kept is None or len(kept) < end:
                before, kept = 0.0 if kept is None else kept[: self.count], np.empty(room)
                kept[: self.count], self._totals[name] = before, kept
            kept[self.count : end] = batch.totals.get(name, 0.0)
        self._sightings.add(batch)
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
        section, name, total = (
            split_figure(metric.numerator) if is_figure(metric.numerator) else ("", "", metric.numerator)
        )
        if np.ptp(top) <= 1e-9 * abs(top[0]) and not (total in _COUNTS and top[0] > 0):  # nothing has moved it yet
            return {
                None: RareEvent(scale * self._sightings.largest_effect(total, (section, name) if name else None), 0)
            }
        counted = 1 / (weights.typical * weights.years) if weights else 1.0  # events where the weight is low count less
        failures = self._sightings.rare_failures(total, self.total(RETIRED, count)).items()
        events: dict[object, RareEvent] = {
            mode: each for mode, each in failures if not name or (section, name) == ("elements", mode[0])
        }
        events |= self._sightings.dear_draws(count / self.count) if metric.is_cost else ()
        return {key: RareEvent(scale * size, counted * seen, cause) for key, (size, seen, cause) in events.items()}

    def _build(self, scenario: Scenario) -> Model:
        model = build_model(scenario, self.recipe.keep is Keep.DETAILS, self.recipe.weighs_subjects)
        return replace(model, needs_python=True) if self.recipe.processes else model

    @cached_property
    def _size(self) -> tuple[float, int]:
        """A replication's expected events, and its figures."""
        return self.model.events, self.model.layout.size

    @cached_property
    def _constants(self) -> dict[str, float]:
        return self.recipe.constants(self.model)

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
