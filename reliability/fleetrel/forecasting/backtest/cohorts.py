"""A scenario, resized to the records. Real vehicles stay for different times, so they are simulated in cohorts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.findings import Recorded
from fleetrel.fitting.orders.totals import typical_values
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.values.units import DAY, UNITS, Unit

_MOST_COHORTS = 5
_ALIKE = 0.05  # Stays that vary by less than this share make one cohort.
_MOST_JOBS = 20_000  # in one simulated history. A share of a larger fleet stands for the whole.
_VALUES_PER_AGE = 16  # among which a typical age is blurred
_NOT_ON_ORDERS = ("downtime_per_hour", "shortfall_per_hour")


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
