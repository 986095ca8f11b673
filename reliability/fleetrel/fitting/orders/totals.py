"""What the jobs add up to, for a simulation to be held against."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import scenario_name
from fleetrel.fitting.findings import Recorded
from fleetrel.fitting.orders.actions import FAILURES, JOBS, PLANNED, Action
from fleetrel.fitting.orders.orders import date_of
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.sensors.sources import Floats

_STOP_BINS = 30
_TYPICAL_VALUES = 12


def add_up(history: JobHistory) -> Recorded:
    """The totals of each element and service, and the vehicles and period that they cover."""
    totals, stops = [], []
    for name, jobs in history.subjects(*JOBS):
        totals += [(scenario_name(name), metric, value) for metric, value in _totals(history, jobs)]
        for planned, hours in hours_down(jobs).dropna().groupby(~jobs["action"].isin(FAILURES)):
            stops += [(scenario_name(name), planned, len(run), run.mean()) for run in _bins(hours, _STOP_BINS)]
    vehicles = history.vehicles.loc[history.vehicles["use"] > 0, ["type", "days", "use", "age"]].reset_index(drop=True)
    dated = bool(vehicles["days"].notna().all())
    first, last = history.period
    return Recorded(
        source=history.source,
        unit=history.unit,
        totals=pd.DataFrame(totals, columns=["element", "metric", "recorded"]),
        vehicles=vehicles,
        stops=pd.DataFrame(stops, columns=["element", "planned", "jobs", "hours"]),
        first_day=date_of(first) if dated else None,
        days=float(max(last - first, vehicles["days"].mean())) if dated else np.nan,
        rostered=history.read_as.roster is not None,
    )


def _totals(history: JobHistory, jobs: pd.DataFrame) -> Iterator[tuple[str, float]]:
    if jobs["action"].iloc[0] == Action.SERVICE:
        yield "services", float(len(jobs))
    else:
        yield "failures", float(jobs["action"].isin(FAILURES).sum())
        yield "planned_replacements", float(jobs["action"].isin(PLANNED).sum())
    if history.read_as.costs:
        yield "cost", float(jobs["cost"].sum())
    if history.read_as.back_in_service or history.read_as.duration:
        yield "downtime_hours", float(hours_down(jobs).sum())


def hours_down(jobs: pd.DataFrame) -> "pd.Series[float]":
    """The jobs' hours out of service. One that isn't known takes the mean of its kind."""
    return jobs["hours"].fillna(jobs.groupby("action")["hours"].transform("mean"))


def typical_values(values: "pd.Series[float]", weights: "pd.Series[float]") -> tuple[float, ...]:
    """A few equally likely values that stand for many, each of which counts by its weight."""
    order = np.argsort(values.to_numpy())
    shares = np.cumsum(weights.to_numpy()[order]) / weights.sum()
    even = values.to_numpy(dtype=np.float64)[order][np.searchsorted(shares, (np.arange(1200) + 0.5) / 1200)]
    return tuple(float(run.mean()) for run in _bins(np.asarray(even), min(len(values), _TYPICAL_VALUES)))


def _bins(values: "Floats | pd.Series[float]", most: int) -> list[Floats]:
    """Some values in order, cut into runs of like size."""
    return np.array_split(np.sort(values), min(len(values), most))
