"""Estimates of a run's counters, as the columns of frames."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, interval
from fleetrel.studies.sampling.details import RATIOS
from fleetrel.studies.sampling.rare_events import Size, has_chance, largest
from fleetrel.studies.sampling.samples import Sample

WHOLE_FLEET = "(whole fleet)"
"""The row for costs that belong to no one element or vehicle, so that each frame adds up to the total."""
Columns = dict[str, Floats]
"""mean, se, low and high."""


class Estimates:
    """Where a method takes `unseen`, that is the size of one event, for a figure that no replication has moved."""

    def __init__(self, sample: Sample, confidence: float) -> None:
        assert sample.runs.details is not None
        self.scenario, self.model, self.details = sample.scenario, sample.runs.model, sample.runs.details
        self.layout, self.count, self.confidence = self.model.layout, sample.count, confidence
        self.mean, self.se = self.details.figures.mean, self.details.figures.standard_error
        self._ratios = self.details.figures.ratios()
        self.numbers = {name: number for number, (kind, name) in self.model.subjects.items() if kind == "elements"}
        """Each element's."""
        self.sizes = self._sizes(sample)
        """Of one failure, by the number of each element and service."""
        self.largest = largest(list(self.sizes.values()))

    def _sizes(self, sample: Sample) -> dict[int, Size]:
        """An element's account over its failures or, where it has had none, a trial."""
        accounts = np.transpose([self.mean[self.layout["subjects"].column(figure)] for figure in Size._fields])
        numbers, found = self.numbers, dict.fromkeys(self.model.subjects, Size())
        seen = [number for number in numbers.values() if accounts[number][0]] * has_chance(self.scenario)
        found |= {number: Size(*(accounts[number] / accounts[number][0]).tolist()) for number in seen}
        unseen = [mode for mode in self.model.modes if not accounts[numbers[mode[0]]][0]]
        for (name, _), size in sample.rare.sizes(unseen).items():
            found[numbers[name]] = largest([found[numbers[name]], size])
        return found

    def counter(self, block: str, name: str = "total", most: ArrayLike = np.inf, unseen: ArrayLike = 0.0) -> Columns:
        """One counter of each record in a block."""
        places = self.layout[block].column(name)
        return self.columns(self.mean[places], self.se[places], most, unseen)

    def kept(self, block: str, name: str) -> Floats:
        """One counter of a block whose whole rows are kept, by replication and record."""
        rows = np.concatenate([batch[block] for batch in self.details.budgets])
        return rows[:, :, self.layout[block].names.index(name)]

    def ratio(self, name: str, most: float = np.inf, unseen: ArrayLike = 0.0) -> Columns:
        chosen = np.repeat([key == name for key in RATIOS], [self.layout[block].count for block, *_ in RATIOS.values()])
        return self.columns(self._ratios[0][chosen], self._ratios[1][chosen], most, unseen)

    def columns(self, mean: Floats, se: Floats, most: ArrayLike, unseen: ArrayLike) -> Columns:
        """A negative figure, such as a refund, gets the interval of its size, turned over."""
        never = (mean == 0) | (mean == most)
        low, high = interval(np.abs(mean), se, self.count, self.confidence, most, np.where(never, unseen, 0.0))
        return {"mean": mean, "se": se, "low": np.where(mean < 0, -high, low), "high": np.where(mean < 0, -low, high)}


def metric_frame(rows: Mapping[str, Estimate]) -> pd.DataFrame:
    """Return some estimates, whose `rows` are named for their metrics."""
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="metric"), Estimate._fields)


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
