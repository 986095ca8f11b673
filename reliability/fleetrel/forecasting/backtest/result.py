"""A back-test's result: each recorded figure, its simulated range, and a verdict."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.reportable import Reportable
from fleetrel.sensors.sources import Floats

WHOLE_FLEET = "(whole fleet)"
COUNTS = ("failures", "planned_replacements", "services")
METRICS = (*COUNTS, "cost", "downtime_hours")
METRIC_LABELS = dict(zip(METRICS, ("Failures", "Planned replacements", "Services", "Cost", "Hours down"), strict=True))
WITHIN, CLOSE, MISSED = "within", "close", "missed"
TOLERANCE = 0.05
"""The share by which a figure may be off and still be close. Long records show up the least simplification."""
_TAIL = 0.05
_FALSE_ALARMS = 0.05  # the share of true models that may be said to miss

Figure = tuple[str, str]
"""An element or a service, and a metric."""


@dataclass(frozen=True, eq=False, repr=False)
class Backtest(Reportable):
    """What a fleet's work orders record, beside what a scenario simulates."""

    title: str
    source: str
    summary: pd.DataFrame
    """For each `element` and `metric`: `recorded`, the simulated `mean`, `low` and `high`, and the `verdict`."""
    vehicles: int
    vehicle_years: float
    replications: int
    seed: int
    notes: tuple[str, ...]
    set_aside: pd.DataFrame

    @property
    def passed(self) -> bool:
        """Whether the model reproduces the records: no figure is further off than chance explains."""
        return bool((self.summary["verdict"] != MISSED).all())

    def to_dict(self) -> dict[str, Any]:
        """The findings as JSON data."""
        keys = ("title", "source", "passed", "vehicles", "replications", "seed", "notes")
        frames = {key: getattr(self, key).to_dict("records") for key in ("summary", "set_aside")}
        return dict(json.loads(json.dumps({key: getattr(self, key) for key in keys} | frames)))


def judge(
    recorded: Mapping[Figure, float], simulated: Mapping[Figure, Floats], margins: Mapping[Figure, float]
) -> pd.DataFrame:
    """One figure in ten is outside its range by chance, so a miss must be outside one that holds for all at once.

    `margins` are how far some figures may be off, and still be close, for reasons that a simulation leaves out.
    """
    tail = _FALSE_ALARMS / 2 / max(sum(np.ptp(values) > 0 for values in simulated.values()), 1)
    rows = []
    for (name, metric), values in simulated.items():
        found, mean = recorded.get((name, metric), 0.0), float(values.mean())
        ends = np.quantile(values, [_TAIL, 1 - _TAIL], method="inverted_cdf")
        low, high = ends.round() if metric in COUNTS else ends
        least, most = _outer_range(values, tail)
        margin = max(TOLERANCE * abs(found), margins.get((name, metric), 0.0))
        close = least <= found <= most or abs(mean - found) <= margin
        within = low - 1e-4 * low <= found <= high + 1e-4 * high
        rows.append((name, metric, found, mean, low, high, WITHIN if within else CLOSE if close else MISSED))
    return pd.DataFrame(rows, columns=["element", "metric", "recorded", "mean", "low", "high", "verdict"])


def _outer_range(values: Floats, tail: float) -> tuple[float, float]:
    """The range that leaves out a `tail` on each side.

    Few histories lie so far out, so it is at least the 90% range stretched as a normal law's would be, on a scale of
    square roots, which suits counts.
    """
    low, middle, high = np.sqrt(np.quantile(values, [_TAIL, 0.5, 1 - _TAIL]))
    stretch = NormalDist().inv_cdf(tail) / NormalDist().inv_cdf(_TAIL)
    least, most = np.quantile(values, [tail, 1 - tail])
    below, above = max(middle + stretch * (low - middle), 0.0), middle + stretch * (high - middle)
    return min(least, below**2), max(most, above**2)
