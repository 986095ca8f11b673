"""Simulated histories of the records' size: each element's and service's figures in each.

Real vehicles stay for different times, so the scenario is resized into cohorts, which together make one history.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from fleetrel.engines import choose_engine, get_engine
from fleetrel.errors import InputError
from fleetrel.fitting.findings import Recorded
from fleetrel.fitting.orders.totals import typical_values
from fleetrel.forecasting.backtest.result import COUNTS, METRICS, Figure
from fleetrel.forecasting.backtest.sources import Reading
from fleetrel.forecasting.doubt import failure_factors, under_fits
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.values.units import DAY, UNITS, WEEK, Unit
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.runs import Runs
from fleetrel.studies.sampling.totals import subject_totals, totals_of

_MOST_COHORTS = 5
_ALIKE = 0.05  # Stays that vary by less than this share make one cohort.
_MOST_JOBS = 20_000  # in one simulated history. A share of a larger fleet stands for the whole.
_VALUES_PER_AGE = 16  # among which a typical age is blurred
_NOT_ON_ORDERS = ("downtime_per_hour", "shortfall_per_hour")
_EVENTS = 5e6  # about a second's work
_LEAST_HISTORIES, _MOST_HISTORIES = 100, 1000
_BATCH = 100
_FITS = 40


@dataclass(frozen=True, eq=False)
class Cohort:
    """Vehicles that stayed about as long, as a scenario."""

    scenario: Scenario
    weights: dict[str, float]
    """By element and service: the recorded vehicle-days that each simulated one stands for."""


def cohorts_of(scenario: Scenario, recorded: Recorded, days_later: float) -> list[Cohort]:
    """The cohorts that make up one history of the `recorded` fleet, which begins `days_later` than the `scenario`."""
    vehicles = _in_scenario_terms(scenario, recorded)
    if recorded.first_day:  # for its weekdays and seasons
        scenario = scenario.edit({"start": recorded.first_day})
    if _shares_resources(scenario) or vehicles["type"].isna().any():
        return [_cohort(scenario, vehicles, {}, days_later)]
    share = min(_MOST_JOBS / max(recorded.jobs, 1), 1.0)
    alike = vehicles["days"].std(ddof=0) < _ALIKE * vehicles["days"].mean()
    order = np.argsort(vehicles["days"].to_numpy(), kind="stable")
    cohorts = []
    for places in np.array_split(order, 1 if alike else min(len(order), _MOST_COHORTS)):
        members = vehicles.iloc[places]
        changes = _resized(scenario, members, share, recorded.unit)
        cohorts.append(_cohort(scenario, members, changes, 0.0 if "warm_up" in changes else days_later))
    return cohorts


def _in_scenario_terms(scenario: Scenario, recorded: Recorded) -> pd.DataFrame:
    """The vehicles by the scenario's types, or with none if they can't be matched.

    A scenario's vehicles all run at one pace, so each one's `days` become those that its use would take at that.
    """
    vehicles, names = recorded.vehicles, list(scenario.fleet)
    if vehicles["type"].isin(names).any():
        vehicles = vehicles[vehicles["type"].isin(names)]
    else:
        vehicles = vehicles.assign(type=names[0] if len(names) == 1 else None)
    if recorded.first_day:
        totals = vehicles.groupby("type", dropna=False)[["days", "use"]].transform("sum")
        return vehicles.assign(days=vehicles["use"] * totals["days"] / totals["use"])
    if recorded.unit is None:
        raise InputError(f"the unit of the meter in {recorded.source} is not known; set `unit`")
    unit = UNITS[recorded.unit]
    paces = {name: DAY * vehicle.pace(unit.clock) / unit.size for name, vehicle in scenario.fleet.items()}
    if not all(paces.values()):
        raise InputError(f"{recorded.source} has distances and no dates, so the scenario needs distance_per_day")
    return vehicles.assign(days=vehicles["use"] / vehicles["type"].map(paces).astype(float).fillna(paces[names[0]]))


def _shares_resources(scenario: Scenario) -> bool:
    """Whether vehicles wait for each other or are listed one by one, so that the fleet must keep its size."""
    options = (option for element in scenario.elements.values() for option in (element.new, element.refurbished))
    return (
        any(scenario.document.get(key) for key in ("workshop", "workshops"))
        or any(option and option.shelved for option in options)
        or any(vehicle.required or vehicle.duties_of or vehicle.roster for vehicle in scenario.fleet.values())
    )


def _resized(scenario: Scenario, members: pd.DataFrame, share: float, unit: str | None) -> dict[str, object]:
    """The changes that give a scenario a cohort's vehicles and, where they are known and matter, their ages."""
    ageing = any(element.life.law != "exponential" or element.replace_at for element in scenario.elements.values())
    aged = (ageing or scenario.services) and unit and members["age"].notna().all()
    changes: dict[str, object] = {"warm_up": None} if aged else {}
    for name, vehicle in scenario.fleet.items():
        own = members[members["type"] == name]
        changes[f"fleet.{name}.vehicles"] = max(round(share * len(own)), 1)
        if aged and unit and len(own) and vehicle.pace(UNITS[unit].clock):
            ages = typical_values(own["age"], own["use"])
            law = _ages_law(scenario, vehicle, ages, UNITS[unit]) if any(ages) else None
            changes[f"fleet.{name}.starting_age"] = law
    return changes


def _ages_law(scenario: Scenario, vehicle: VehicleType, ages: tuple[float, ...], unit: Unit) -> object:
    """Each age is blurred by a service interval, since a used vehicle's meter doesn't tell when its next is due."""
    limits = [limit for service in scenario.services_of(vehicle).values() for limit in service.every]
    hours = max((limit.value / vehicle.pace(limit.clock) for limit in limits), default=0.0)
    blur, centres = hours * vehicle.pace(unit.clock) / unit.size, np.repeat(ages, _VALUES_PER_AGE)
    shifts = (np.arange(len(centres)).reshape(_VALUES_PER_AGE, -1).T.ravel() + 0.5) / len(centres) - 0.5
    return {"empirical": {"values": [f"{age:.6f} {unit.name}" for age in centres + shifts * np.minimum(blur, centres)]}}


def _cohort(scenario: Scenario, members: pd.DataFrame, changes: dict[str, object], days_later: float) -> Cohort:
    days = max(float(members["days"].mean()), 1 / DAY)
    changes = changes | {"horizon": f"{days:.6f} days", "look_ahead": None, "timeline_step": None, "strategies": None}
    changes |= {f"costs.{key}": None for key in _NOT_ON_ORDERS if getattr(scenario.costs, key)}
    if days_later > 0:
        changes["warm_up"] = f"{scenario.warm_up.value / DAY + days_later:.6f} days"
    resized = scenario.edit(changes)
    simulated = pd.Series(resized.sizes) * days
    real = members.groupby("type")["days"].sum().reindex(simulated.index, fill_value=0.0)
    if members["type"].isna().any():
        real = simulated * members["days"].sum() / simulated.sum()
    weights = {}
    for name in (*resized.elements, *resized.services):
        owners = types_with(resized, name)
        weights[name] = float(real[owners].sum() / simulated[owners].sum()) if owners else 0.0
    return Cohort(resized, weights)


def types_with(scenario: Scenario, name: str) -> list[str]:
    """The vehicle types that have an element or a service."""
    return [
        key
        for key, vehicle in scenario.fleet.items()
        if name in {**scenario.elements_of(vehicle), **scenario.services_of(vehicle)}
    ]


def affordable_histories(cohorts: Sequence[Cohort]) -> int:
    """How many histories of some `cohorts` to simulate by default."""
    effort = sum(Runs(cohort.scenario).effort for cohort in cohorts)
    return int(np.clip(_EVENTS / effort, _LEAST_HISTORIES, _MOST_HISTORIES))


def simulate(cohorts: Sequence[Cohort], count: int, seed: int, reading: Reading) -> dict[Figure, Floats]:
    """Each figure in each of `count` histories.

    Args:
        cohorts: Those that make up one history.
        count: How many histories.
        seed: Of the random numbers.
        reading: The records. The fitted parameters are drawn too, if they weren't fitted to these.
    """
    # Records with no dates are measured in use, and a simulated vehicle gets less of that by the time it is down.
    by_use = reading.recorded.first_day is None
    totals: dict[Figure, Floats] = defaultdict(lambda: np.zeros(count))
    for place, cohort in enumerate(cohorts):
        fits = under_fits(cohort.scenario, seed, _FITS, later=reading.later) if reading.unseen else [cohort.scenario]
        figures, running = _replicate(fits, range(place * count, (place + 1) * count), seed)
        lengthened = _scheduled_hours(cohort.scenario) / running if by_use and running else 1.0
        for figure, values in figures.items():
            totals[figure] += _weighted(values, cohort.weights[figure[0]] * lengthened)
    return dict(totals)


def scattered(scenario: Scenario, simulated: dict[Figure, Floats], days: float, seed: int) -> dict[Figure, Floats]:
    """Some `simulated` figures of a `scenario`, with the failures of their `days` and what those cost scattered."""
    count, figures = len(next(iter(simulated.values()))), dict(simulated)
    for name, factors in failure_factors(scenario, days * DAY, count, seed).items():
        if (failures := simulated.get((name, "failures"))) is None:
            continue
        element, planned = scenario.elements[name], simulated[name, "planned_replacements"]
        price = float(getattr(element, element.replace_with).price)
        of_planned = {
            "cost": planned * price,
            "downtime_hours": simulated[name, "downtime_hours"] * planned / np.maximum(planned + failures, 1e-9),
        }
        for metric in ("failures", "cost", "downtime_hours"):
            of_failures = np.maximum(simulated[name, metric] - of_planned.get(metric, 0.0), 0.0) * (failures > 0)
            figures[name, metric] = simulated[name, metric] + (factors - 1) * of_failures
    return figures


def _replicate(fits: list[Scenario], replications: range, seed: int) -> tuple[dict[Figure, Floats], float]:
    """The figures of some replications, which the `fits` share evenly, and their mean running hours."""
    figures: dict[Figure, Floats] = defaultdict(lambda: np.zeros(len(replications)))
    edges, running = np.linspace(0, len(replications), len(fits) + 1).round().astype(int).tolist(), 0.0
    for runs, (first, last) in zip(map(Runs, fits), pairwise(edges), strict=True):
        engine = get_engine(choose_engine("auto", runs.model, runs.effort * len(replications)))
        for start in range(first, last, _BATCH):
            batch = slice(start, min(start + _BATCH, last))
            rows = engine.replicate(runs.model, seed, replications[batch], lambda: False)
            running += float(totals_of(runs.model, rows)["running_hours"].sum())
            for metric in METRICS:
                for (section, name), values in subject_totals(runs.model, rows, metric).items():
                    if metric not in COUNTS or (section == "services") == (metric == "services"):
                        figures[name, metric][batch] = values
    return figures, running / len(replications)


def _scheduled_hours(scenario: Scenario) -> float:
    shares = (size * scenario.fleet[name].schedule.weekly_hours / WEEK for name, size in scenario.sizes.items())
    return scenario.horizon.value * sum(shares)


def _weighted(values: Floats, weight: float) -> Floats:
    """As for `weight` times the vehicles: the mean grows in step, and the spread as the root."""
    if 0.8 < weight < 1.25:  # near enough, and a history with no failure keeps none
        return values * weight
    return np.asarray(np.maximum(weight * values.mean() + math.sqrt(weight) * (values - values.mean()), 0.0))
