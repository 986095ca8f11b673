"""What is kept of a scenario's replications, and the estimates that come of it."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from fleetrel.experiments.estimation.details import Details
from fleetrel.experiments.estimation.intervals import Estimate, interval, signed_estimate, standard_error, unseen_rate
from fleetrel.experiments.estimation.metrics import Metric
from fleetrel.experiments.estimation.totals import constants_of, costs_by_name, totals_of
from fleetrel.experiments.estimation.zero_event_bounds import Possible, effect_on_totals, possible_events
from fleetrel.model.setup import Model, build_model
from fleetrel.scenario import Scenario
from fleetrel.sensors.sources import Floats

Key = str | tuple[str, ...]
"""A total's name, or a key of `costs_by_name`."""
_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits")


class Keep(Enum):
    TOTALS = "each replication's totals"
    COSTS = "those, and its cost by category and by element"
    DETAILS = "its totals, and running moments of every figure"


@dataclass(frozen=True)
class Batch:
    """Some consecutive replications, boiled down by the worker that ran them."""

    totals: dict[Key, Floats]
    details: Details | None

    @classmethod
    def of(cls, model: Model, rows: Floats, first: int, keep: Keep) -> "Batch":
        totals: dict[Key, Floats] = {**totals_of(model, rows)}  # type: ignore[dict-item]
        if keep is Keep.COSTS:
            totals |= costs_by_name(model, rows).items()
        return cls(totals, Details.of(model, rows, first) if keep is Keep.DETAILS else None)


class Sample:
    """A scenario's replications so far. Those of two samples with the same `first` share their luck."""

    def __init__(self, scenario: Scenario, keep: Keep = Keep.TOTALS, first: int = 0) -> None:
        self.scenario, self.keep, self.first = scenario, keep, first
        self.model = build_model(scenario)
        self.count = 0
        self.details: Details | None = None
        self._constants = constants_of(self.model)
        self._totals: dict[Key, Floats] = {}

    @property
    def effort(self) -> float:
        """A replication's work, counted in events."""
        return self.model.events + self.model.layout.size / 10

    def add(self, batch: Batch, room: int) -> None:
        """`room` is how many replications there are to be, so that their totals are allocated once."""
        end = self.count + len(batch.totals["cost"])
        for name, values in batch.totals.items():
            kept = self._totals.get(name, values[:0])
            if len(kept) < end:
                kept = self._totals[name] = np.resize(kept[: self.count], (room, *values.shape[1:]))
            kept[self.count : end] = values
        if batch.details:
            self.details = self.details.merge(batch.details) if self.details else batch.details
        self.count = end

    def total(self, name: str, count: int | None = None) -> Floats:
        """A total in each of the first `count` replications."""
        count = self.count if count is None else count
        if name in self._constants:
            return np.broadcast_to(float(self._constants[name]), count)
        return self._totals[name][:count]

    def costs(self, count: int) -> dict[tuple[str, ...], Floats]:
        """Each replication's cost, by the keys of `costs_by_name`."""
        return {key: values[:count] for key, values in self._totals.items() if isinstance(key, tuple)}

    def values(self, metric: Metric) -> Floats:
        """A metric in each replication on its own."""
        top = self.total(metric.numerator) * self._applies(metric)
        if metric.bottom is None:
            return top
        bottom = self.total(metric.bottom)
        return np.asarray(top / np.where(bottom > 0, bottom, np.nan))

    def linearised(self, metric: Metric, count: int | None = None) -> tuple[float, Floats]:
        """A metric's estimate, and how far each replication pulls it."""
        top = self.total(metric.numerator, count) * self._applies(metric)
        return _linearised(top, None if metric.bottom is None else self.total(metric.bottom, count))

    def mean(self, metric: Metric, count: int | None = None) -> float:
        return self.linearised(metric, count)[0]

    def estimate(self, metric: Metric, confidence: float, count: int | None = None) -> Estimate:
        mean, pulls = self.linearised(metric, count)
        if metric.numerator == "net_cost":  # it can be negative
            return signed_estimate(mean, pulls, confidence)
        se = standard_error(pulls)
        if metric.between_events and math.isfinite(mean):
            rate = self.estimate(Metric("", "", "", "", metric.bottom or "", metric.top), confidence, count)
            return Estimate(mean, se, 1 / rate.high, 1 / rate.low if rate.low else math.inf)
        low, high = interval(mean, se, len(pulls), confidence, metric.most, self.unseen(metric, count))
        return Estimate(mean, se, float(low[0]), float(high[0]))

    def unseen(self, metric: Metric, count: int | None = None) -> float:
        """How far one event that no replication has seen would move a metric. 0 if chance has shown itself."""
        top = self.total(metric.numerator, count)
        if np.ptp(top) > 1e-9 * abs(top[0]) or (metric.numerator in _COUNTS and top[0] > 0):
            return 0.0
        bottom = float(self.total(metric.bottom, count).mean()) if metric.bottom else 1.0
        return self._event_sizes.get(metric.numerator, 0.0) / bottom if bottom else 0.0

    @cached_property
    def _event_sizes(self) -> dict[str, float]:
        return effect_on_totals(self.scenario, Possible.largest(possible_events(self.scenario).values()))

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


def difference(sample: Sample, base: Sample, metric: Metric, confidence: float, count: int | None = None) -> Estimate:
    """One sample's metric less another's, paired replication by replication."""
    count = count or min(sample.count, base.count)
    (mean, pulls), (base_mean, base_pulls) = sample.linearised(metric, count), base.linearised(metric, count)
    if abs(mean - base_mean) <= 1e-11 * abs(base_mean) and np.allclose(pulls, base_pulls, 0, 1e-11 * abs(base_mean)):
        mean, pulls = base_mean, base_pulls  # they differ by rounding alone
    gap = signed_estimate(mean - base_mean, pulls - base_pulls, confidence)
    rate = unseen_rate(count, confidence)
    up, down = rate * sample.unseen(metric, count), rate * base.unseen(metric, count)
    if metric.more_is_better:
        up, down = down, up
    return gap._replace(low=gap.low - down, high=gap.high + up)
