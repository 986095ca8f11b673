"""A run's tidy frames. Each row is one estimate: its keys, then mean, se, low and high."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fleetrel.experiments.estimation.details import Details, ratio_pairs, step_hours
from fleetrel.experiments.estimation.intervals import interval
from fleetrel.experiments.estimation.samples import Sample
from fleetrel.experiments.estimation.totals import per_vehicle, scheduled_hours
from fleetrel.experiments.estimation.zero_event_bounds import Possible, possible_events
from fleetrel.model.accounts import categories
from fleetrel.model.accounts.books import BANDS
from fleetrel.model.accounts.counters import SubjectAccount, VehicleAccount, declared_in
from fleetrel.scenario.keys.elements import OPTIONS
from fleetrel.scenario.values.units import DAY
from fleetrel.sensors.sources import Floats

WHOLE_FLEET = "(whole fleet)"
"""The row for costs that belong to no one element or vehicle, so that each frame adds up to the total."""

Columns = dict[str, Floats]


class Breakdowns:
    def __init__(self, sample: Sample, details: Details, confidence: float) -> None:
        self.model, self.layout, self.details = sample.model, sample.model.layout, details
        self.count, self.confidence = sample.count, confidence
        self.mean, self.se = details.figures.mean, details.figures.standard_error
        possible = possible_events(sample.scenario)
        self.possible = {account: possible[subject] for account, subject in self.model.subjects.items()}
        self.largest = Possible.largest(self.possible.values())

    def elements(self) -> pd.DataFrame:
        """Elements, then services, then the whole fleet."""
        block, subjects = self.layout["subjects"], self.model.subjects
        order = np.roll(np.arange(block.count), -1)
        names = [name for _, name in subjects.values()]
        kinds = [section.removesuffix("s") for section, _ in subjects.values()]
        found = {}
        for metric in declared_in(SubjectAccount):
            unseen = [getattr(self.possible[account], metric, 0.0) for account in subjects]
            found[metric] = self._figures(np.r_[block.column(metric)][order], unseen=[*unseen, 0.0])
        return _tidy({"element": [*names, WHOLE_FLEET], "kind": [*kinds, "fleet"]}, found)

    def vehicles(self) -> pd.DataFrame:
        kinds, block = self.model.plan.types, self.layout["vehicles"]
        real = np.r_[np.ones(block.count - 1), 0.0]
        found = {
            metric: self._figures(block.column(metric), unseen=real * getattr(self.largest, metric, 0.0))
            for metric in declared_in(VehicleAccount)
        }
        speeds = np.r_[per_vehicle(self.model, [kind.speed for kind in kinds]), 0.0]
        hours = np.r_[per_vehicle(self.model, [scheduled_hours(self.model, kind.runs) for kind in kinds]), 0.0]
        found["distance_km"] = _scaled(found["running_hours"], speeds)
        found["availability"] = _remainder(1.0, _scaled(found["downtime_hours"], _inverse(hours)))
        names = [listing.name for kind in kinds for listing in kind.entries]
        types = [kind.name for kind in kinds for _ in kind.entries]
        return _tidy({"vehicle": [*names, WHOLE_FLEET], "type": [*types, ""]}, found)

    def costs(self) -> pd.DataFrame:
        names = categories.COST_CATEGORIES
        columns = self._figures(self.layout["costs"].column(), unseen=self._unseen_costs())
        return pd.DataFrame(columns, index=pd.Index(names, name="category"))

    def downtime(self) -> pd.DataFrame:
        plan, hours, largest = self.model.plan, self.largest.downtime_hours, self.largest
        towed = largest.road_calls * max(kind.recovery.mean for kind in plan.types)
        failing = largest.failures * hours
        queues = 0 < plan.bays < self.layout["vehicles"].count - 1
        planned = hours * max(largest.services, largest.planned_replacements)
        unseen = [
            towed,
            failing * bool(plan.supplies),
            failing * queues,
            hours * (not plan.open.always),
            failing,
            planned,
        ]
        columns = self._figures(self.layout["causes"].column(), unseen=unseen)
        return pd.DataFrame(columns, index=pd.Index(categories.DOWNTIME_CAUSES, name="cause"))

    def stock(self) -> pd.DataFrame:
        plan, block = self.model.plan, self.layout["shelves"]
        hours = plan.end - plan.warm_up
        events = (self.possible[supply.subject] for supply in plan.supplies)
        claimed = np.array([max(each.failures, each.planned_replacements) for each in events])
        claims = self._figures(block.column("claims"), unseen=claimed)
        found = {
            "claims": claims,
            "fill_rate": self._ratios("shelves", most=1.0, unseen=claimed * _inverse(claims["mean"])),
            "on_hand": _scaled(self._figures(block.column("part_hours")), 1 / hours),
            "time_empty": _scaled(self._figures(block.column("empty_hours"), most=hours), 1 / hours),
            "bought": self._figures(block.column("bought")),
        }
        keys = {
            "element": [self.model.subjects[supply.subject][1] for supply in plan.supplies],
            "option": [OPTIONS[supply.option] for supply in plan.supplies],
            "stock": [supply.stock for supply in plan.supplies],
        }
        return _tidy(keys, found)

    def timeline(self) -> pd.DataFrame:
        """Each figure is a mean or a sum over its step, so it doesn't depend on the hour of a snapshot."""
        plan, block, edges = self.model.plan, self.layout["steps"], np.array(self.model.step_edges)
        scheduled = sum(kind.size * step_hours(self.model, kind.runs) for kind in plan.types)
        size = np.where(scheduled > 0, self.layout["vehicles"].count - 1, np.nan)
        down, steps, outage = (self.details.down, block.count, np.minimum(self.largest.downtime_hours, np.diff(edges)))
        hours = self._columns(down.mean[:steps], down.standard_error[:steps], scheduled, outage)
        vehicles = self._columns(down.mean[steps:], down.standard_error[steps:], size, outage / np.diff(edges))
        worked = self._figures(block.column("worked_hours"))
        found = {
            "availability": _remainder(1.0, _scaled(hours, _inverse(scheduled))),
            "vehicles_up": _remainder(size, vehicles),
            "queue": _scaled(self._figures(block.column("queue_hours")), 1 / np.diff(edges)),
            "bays_busy": _scaled(worked, _inverse(step_hours(self.model, plan.open))),
            "failures": self._figures(block.column("failures"), unseen=self.largest.failures),
            "failure_flow": _scaled(self._ratios("steps"), 1000.0),
            "cost": self._figures(block.column("cost"), unseen=self.largest.cost),
        }
        return _tidy({"start_day": edges[:-1] / DAY, "end_day": edges[1:] / DAY}, found)

    def vehicles_up(self) -> pd.DataFrame:
        """The share of running hours spent with each number of a type's vehicles up."""
        frames, start = [], self.layout["hours_down"].start
        for kind in self.model.plan.types:
            hours = scheduled_hours(self.model, kind.runs)
            shares = _scaled(self._figures(slice(start, start := start + kind.size + 1), most=hours), _inverse(hours))
            keys = {"type": kind.name, "required": kind.required, "up": np.arange(kind.size, -1, -1)}
            frames.append(pd.DataFrame(keys | shares)[shares["mean"] > 0])
        return pd.concat(frames, ignore_index=True)

    def mileage(self) -> pd.DataFrame:
        """Failures to a thousand km, or running hours, by how far the vehicle had gone."""
        width = self.model.band_width
        use = self.mean[self.layout["bands"].column("use")]
        flow = _scaled(self._ratios("bands", unseen=self.largest.failures * _inverse(use)), 1000 / width)
        edges = width * np.arange(BANDS + 1)
        keys = {"start": edges[:-1], "end": edges[1:], "unit": "km" if self.model.plan.bands_by_distance else "h"}
        return pd.DataFrame(keys | flow)[use > 0].reset_index(drop=True)

    def _unseen_costs(self) -> list[float]:
        plan, largest = self.model.plan, self.largest
        elements = [e for kind in plan.types for e in kind.elements if self.possible[e.subject].cost]
        services = [s for kind in plan.types for s in kind.services if self.possible[s.subject].cost]
        sizes = [0.0] * len(categories.COST_CATEGORIES)
        for kind in range(len(OPTIONS)):
            sizes[kind] = max((e.options[kind].price for e in elements), default=0.0)
        sizes[categories.SERVICE_COST] = max((service.price for service in services), default=0.0)
        sizes[categories.FAILURE_COST] = largest.failures * max(
            (m.cost for e in elements for m in e.modes), default=0.0
        )
        sizes[categories.ROAD_CALL_COST] = largest.road_calls * max(kind.recovery_cost for kind in plan.types)
        sizes[categories.SCRAP_COST] = largest.failures * max(
            (s.scrap_cost for s in plan.supplies if s.scrap), default=0.0
        )
        sizes[categories.LABOUR_COST] = largest.downtime_hours * plan.labour_rate
        sizes[categories.DOWNTIME_COST] = largest.downtime_hours * plan.downtime_rate
        sizes[categories.SHORTFALL_COST] = largest.downtime_hours * plan.shortfall_rate
        return sizes

    def _figures(self, places: Any, most: ArrayLike = np.inf, unseen: ArrayLike = 0.0) -> Columns:
        return self._columns(self.mean[places], self.se[places], most, unseen)

    def _ratios(self, name: str, most: float = np.inf, unseen: ArrayLike = 0.0) -> Columns:
        sizes = {key: pairs.shape[1] for key, pairs in ratio_pairs(self.model).items()}
        chosen = np.repeat([key == name for key in sizes], list(sizes.values()))
        mean, se = self.details.figures.ratios()
        return self._columns(mean[chosen], se[chosen], most, unseen)

    def _columns(self, mean: Floats, se: Floats, most: ArrayLike, unseen: ArrayLike) -> Columns:
        never = (mean == 0) | (mean == most)
        low, high = interval(mean, se, self.count, self.confidence, most, np.where(never, unseen, 0.0))
        return {"mean": mean, "se": se, "low": low, "high": high}


def _inverse(values: ArrayLike) -> Floats:
    return np.asarray(1 / np.where(np.greater(values, 0), values, np.nan))


def _scaled(columns: Columns, factor: float | Floats) -> Columns:
    return {name: values * factor for name, values in columns.items()}


def _remainder(whole: float | Floats, part: Columns) -> Columns:
    low = np.maximum(whole - part["high"], 0.0)
    return {"mean": whole - part["mean"], "se": part["se"], "low": low, "high": whole - part["low"]}


def _tidy(keys: Mapping[str, Any], found: Mapping[str, Columns]) -> pd.DataFrame:
    """One row for each key and metric."""
    frame: dict[str, Any] = {name: np.repeat(np.asarray(values), len(found)) for name, values in keys.items()}
    frame["metric"] = np.tile(list(found), len(next(iter(keys.values()))))
    for name in ("mean", "se", "low", "high"):
        frame[name] = np.stack([columns[name] for columns in found.values()], axis=1).ravel()
    return pd.DataFrame(frame)
