"""A scenario's vehicles and services, for a fleet whose own vehicles came and went."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import scenario_name
from fleetrel.fitting.findings import ElementFit, JobAmounts, Recorded, ServiceFit, VehicleTypeFit
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.fitting.orders.totals import typical_values

_LEAST_AVAILABILITY = 0.05
_LONGEST_SETTLING = 8 * 365.0  # days


def fit_vehicle_type(
    name: str,
    history: JobHistory,
    recorded: Recorded,
    elements: Mapping[str, ElementFit],
    services: Mapping[str, ServiceFit],
) -> VehicleTypeFit:
    """How many vehicles of a type to simulate, at what pace and from what ages, given their elements and services."""
    vehicles = history.vehicles_of(name)
    days, use = vehicles["days"].sum(), vehicles["use"].sum()
    down = recorded.totals.query("metric == 'downtime_hours'")
    hours_down = down["recorded"][down["element"].isin(map(scenario_name, [*elements, *services]))].sum()
    availability = max(1 - hours_down / 24 / days, _LEAST_AVAILABILITY) if days else 1.0
    cycles = [service.every for service in services.values()]
    cycles += [element.replace_at or _mean_life(element) for element in elements.values() if element.ages]
    known = vehicles["age"].notna().all()
    return VehicleTypeFit(
        vehicles=recorded.in_service(name),
        elements=tuple(elements),
        services=tuple(services),
        use_per_day=float(use / days / availability) if history.read_as.meter and days else None,
        availability=float(availability),
        starting_ages=typical_values(vehicles["age"], vehicles["use"]) if known else (),
        settling_days=min(2 * max(cycles), _LONGEST_SETTLING) if cycles and not known else 0.0,
    )


def _mean_life(element: ElementFit) -> float:
    sensor = element.life.chosen.sensor
    return float(sensor.mean) if sensor else np.inf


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
