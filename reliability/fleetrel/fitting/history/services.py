"""Today's services, at the intervals at which they were really done."""

import math

import pandas as pd

from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.fitting.results.parts import JobAmounts, ServiceFit


def fit_service(history: JobHistory, jobs: pd.DataFrame, vehicles: pd.DataFrame) -> ServiceFit:
    """On the meter, unless the dates keep a steadier interval."""
    in_use, in_days = jobs.groupby("spell")["meter"].diff().dropna(), jobs.groupby("vehicle")["day"].diff().dropna()
    dated = vehicles["days"].notna().all()
    on_calendar = not history.read_as.meter or (dated and _scatter(in_days) < 0.8 * _scatter(in_use))
    gaps, length = (in_days, vehicles["days"].sum()) if on_calendar else (in_use, vehicles["use"].sum())
    # A vehicle that starts new waits a whole interval for its first service, and any other for half of one.
    new_vehicles = int((vehicles["age"] == 0).sum())
    every, usual = length / (len(jobs) + new_vehicles / 2), gaps.median()
    if usual > 0 and -0.5 <= length / usual - len(jobs) <= new_vehicles + 0.5:
        every = usual
    hours = JobAmounts.of(jobs["hours"])
    if hours and on_calendar:  # An interval counts from the end of the last service.
        every = max(every - hours.mean / 24, every / 100)
    price = JobAmounts.of(jobs["cost"].fillna(0.0)) if history.read_as.costs else None
    return ServiceFit(float(every), "days" if on_calendar else history.unit, len(jobs), price, hours)


def _scatter(gaps: "pd.Series[float]") -> float:
    """The usual distance from the median gap, as a share of it."""
    return float((gaps - gaps.median()).abs().median() / gaps.median()) if gaps.median() > 0 else math.inf
