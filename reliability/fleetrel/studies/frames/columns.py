"""Estimates of a run's counters, as the columns of frames."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import interval
from fleetrel.studies.sampling.details import RATIOS, Details
from fleetrel.studies.sampling.samples import Sample
from fleetrel.studies.sampling.zero_event_bounds import Possible, possible_events

WHOLE_FLEET = "(whole fleet)"
"""The row for costs that belong to no one element or vehicle, so that each frame adds up to the total."""
Columns = dict[str, Floats]
"""mean, se, low and high."""


class Estimates:
    """Where a method takes `unseen`, that is the size of one event, for a figure that no replication has moved."""

    def __init__(self, sample: Sample, details: Details, confidence: float) -> None:
        self.scenario, self.model, self.layout, self.details = (
            sample.scenario,
            sample.model,
            sample.model.layout,
            details,
        )
        self.count, self.confidence = sample.count, confidence
        self.mean, self.se = details.figures.mean, details.figures.standard_error
        self._ratios = details.figures.ratios()
        possible = possible_events(sample.scenario)
        self.possible = {number: possible[subject] for number, subject in self.model.subjects.items()}
        self.largest = Possible.largest(self.possible.values())

    def counter(self, block: str, name: str = "total", most: ArrayLike = np.inf, unseen: ArrayLike = 0.0) -> Columns:
        """One counter of each record in a block."""
        places = self.layout[block].column(name)
        return self.columns(self.mean[places], self.se[places], most, unseen)

    def ratio(self, name: str, most: float = np.inf, unseen: ArrayLike = 0.0) -> Columns:
        chosen = np.repeat([key == name for key in RATIOS], [self.layout[block].count for block, *_ in RATIOS.values()])
        return self.columns(self._ratios[0][chosen], self._ratios[1][chosen], most, unseen)

    def columns(self, mean: Floats, se: Floats, most: ArrayLike, unseen: ArrayLike) -> Columns:
        """A negative figure, such as a refund, gets the interval of its size, turned over."""
        never = (mean == 0) | (mean == most)
        low, high = interval(np.abs(mean), se, self.count, self.confidence, most, np.where(never, unseen, 0.0))
        return {"mean": mean, "se": se, "low": np.where(mean < 0, -high, low), "high": np.where(mean < 0, -low, high)}


def inverse(values: ArrayLike) -> Floats:
    return np.asarray(1 / np.where(np.greater(values, 0), values, np.nan))


def scaled(columns: Columns, factor: float | Floats) -> Columns:
    return {name: values * factor for name, values in columns.items()}


def picked(columns: Columns, places: Any) -> Columns:
    """Some of the rows. A place of -1 is undefined."""
    return {name: np.append(values, np.nan)[places] for name, values in columns.items()}


def remainder(whole: float | Floats, part: Columns) -> Columns:
    low = np.maximum(whole - part["high"], 0.0)
    return {"mean": whole - part["mean"], "se": part["se"], "low": low, "high": whole - part["low"]}


def tidy(keys: Mapping[str, Any], found: Mapping[str, Columns]) -> pd.DataFrame:
    """One row for each key and metric."""
    frame: dict[str, Any] = {name: np.repeat(np.asarray(values), len(found)) for name, values in keys.items()}
    frame["metric"] = np.tile(list(found), len(next(iter(keys.values()))))
    for name in ("mean", "se", "low", "high"):
        frame[name] = np.stack([columns[name] for columns in found.values()], axis=1).ravel()
    return pd.DataFrame(frame)
