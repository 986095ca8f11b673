"""A whole scenario, from a fit."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from fleetrel.errors import InputError
from fleetrel.fitting.columns import DISTANCES, HOUR_METER, HOURS_IN, scenario_name
from fleetrel.fitting.findings import FleetFit, ServiceFit, VehicleTypeFit
from fleetrel.fitting.orders.sources import ONE_TYPE
from fleetrel.fitting.writing import spelling
from fleetrel.fitting.writing.elements import ElementWriter, by_scenario_name
from fleetrel.fitting.writing.spelling import Noted, Tree, quantity

if TYPE_CHECKING:
    from fleetrel.fitting.result import Fit

_PLACEHOLDER_KM = 200
_HARDLY_DOWN = 0.995
_MOSTLY = 0.8  # Vehicles that stay for less than this share of the records come and go.


def scenario(
    fit: "Fit", horizon: str | None, vehicles: int | None, distance_per_day: str | None, folder: Path | None = None
) -> Tree:
    """A scenario's keys, as `Fit.scenario` describes them. Paths are relative to `folder`, or else whole."""
    entries = elements(fit)
    alone = VehicleTypeFit(fit.vehicles or 0, (), (), fit.use_per_day, 1.0, (), 0.0)
    types = fit.fleet.types if fit.fleet else {ONE_TYPE: alone}
    if len(types) > 1 and vehicles:
        raise InputError("there are several types of vehicle; change each one's `vehicles` in the scenario instead")
    fleet = {
        name: _vehicle_type(fit, fitted, vehicles, distance_per_day, len(types) > 1) for name, fitted in types.items()
    }
    tree = {
        "name": f"Fitted from {fit.source}"[:200],
        "horizon": Noted(horizon) if horizon else _horizon(fit),
        "fleet": fleet,
        "elements": entries,
    }
    if fit.fleet and fit.fleet.services:
        tree["services"] = by_scenario_name({name: _service(service) for name, service in fit.fleet.services.items()})
    return tree | ({"records": _records(fit.fleet, folder)} if fit.fleet else {})


def elements(fit: "Fit") -> Tree:
    """A scenario's `elements`."""
    if not fit.by_element:
        raise InputError(f"no life was fitted, so there is nothing to write. {' '.join(fit.notes)}")
    types = fit.fleet.types.values() if fit.fleet else ()
    hourly = {name: fitted.availability for fitted in types if _rates_in_hours(fit, fitted) for name in fitted.elements}
    return by_scenario_name(
        {
            name: ElementWriter(element, fit.confidence, hourly.get(name)).tree()
            for name, element in fit.by_element.items()
        }
    )


def _rates_in_hours(fit: "Fit", fitted: VehicleTypeFit) -> bool:
    """The calendar runs on while a vehicle is down, so with much downtime a rate by days would come out short."""
    return fit.unit == "days" and fitted.use_per_day is None and fitted.availability < _HARDLY_DOWN


def _horizon(fit: "Fit") -> Noted:
    """As long as the records, unless the vehicles would then grow older than any that were seen."""
    if fit.fleet is None:
        return Noted("5 years")
    recorded = fit.fleet.recorded
    stay = recorded.lengths.mean()
    if recorded.first_day is None:
        return Noted(_period(stay / _daily_use(fit.unit)), "long enough for the recorded use")
    trending = any(element.life.law != "exponential" for element in fit.by_element.values())
    if trending and recorded.vehicles["age"].notna().all() and stay < _MOSTLY * recorded.days:
        return Noted(_period(stay), "a vehicle's mean stay in the records; over longer, these would outgrow them")
    return Noted(_period(recorded.lengths.sum() / (fit.vehicles or 1)), "as many vehicle-years as the records")


def _period(days: float) -> str:
    return quantity(days / 365, "years", 3 + (days > 3650)) if days >= 730 else quantity(max(days, 1.0), "days", 3)


def _daily_use(unit: str | None) -> float:
    """Of a vehicle whose pace the records don't show."""
    return _PLACEHOLDER_KM / DISTANCES[unit] if unit in DISTANCES else 24 / HOURS_IN.get(unit or "", 24)


def _vehicle_type(
    fit: "Fit", fitted: VehicleTypeFit, vehicles: int | None, distance_per_day: str | None, one_of_several: bool
) -> Tree:
    measured = "the mean number in service at once" if fitted.vehicles else "fill in"
    entry: Tree = {"vehicles": Noted(vehicles) if vehicles else Noted(fitted.vehicles or 1, measured)}
    if distance_per_day:
        entry["distance_per_day"] = Noted(distance_per_day)
    elif fit.unit in DISTANCES and fitted.use_per_day:
        entry["distance_per_day"] = Noted(quantity(fitted.use_per_day, fit.unit, 4), "measured")
    elif fit.unit in DISTANCES:
        entry["distance_per_day"] = Noted(f"{_PLACEHOLDER_KM} km", "fill in: this is a placeholder, not a measurement")
    if fit.unit in HOUR_METER:
        entry["runs"] = _runs((fitted.use_per_day or 0) * HOURS_IN[fit.unit])
    elif _rates_in_hours(fit, fitted):
        entry["runs"] = Noted("always", "rates are by running hours, so they change with this")
    if fitted.services or any(fit.by_element[name].ages for name in fitted.elements):
        entry |= _starting_age(fitted, fit.unit or "")
    if one_of_several:
        entry["elements"] = Noted([scenario_name(name) for name in fitted.elements])
        entry["services"] = Noted([scenario_name(name) for name in fitted.services])
    return entry


def _runs(hours_per_day: float) -> Noted:
    if not 0 < (minutes := round(60 * hours_per_day)) < 24 * 60:
        return Noted("always", "fill in: this runs the hour meter 24 hours a day")
    hours = f"00:00-{minutes // 60:02}:{minutes % 60:02}"
    return Noted({"days": "mon-sun", "hours": hours}, "the length is measured; fill in the real days and hours")


def _starting_age(fitted: VehicleTypeFit, unit: str) -> Tree:
    if days := fitted.settling_days:
        ages = {"uniform": {"min": _period(days), "max": _period(2 * days)}}
        return {"starting_age": Noted(ages, "fill in: the records have no ages; these give parts of mixed ages")}
    if not any(fitted.starting_ages):
        return {}
    values = [quantity(age, unit, 3) for age in fitted.starting_ages]
    law = {"empirical": {"values": values}} if len(set(values)) > 1 else values[0]
    return {"starting_age": Noted(law, "as at the start of the records")}


def _service(service: ServiceFit) -> Tree:
    return {
        "every": Noted(
            quantity(service.every, service.unit or "", 4),
            f"measured: {service.done} services; fill in what they prevent",
        ),
        "price": spelling.price(service.price),
        "time": spelling.hours(service.hours_down),
    }


def _records(fleet: FleetFit, folder: Path | None) -> Tree:
    def spelt(path: str) -> str:
        same_drive = folder is not None and Path(path).drive == folder.absolute().drive
        return (
            Path(os.path.relpath(os.path.realpath(path), os.path.realpath(folder or ""))).as_posix()
            if same_drive
            else path
        )

    read_as = dict(fleet.read_as)
    files = {"file": fleet.file, "roster": read_as.pop("roster", None)}
    entry: Tree = {key: spelt(path) for key, path in files.items() if path}
    if fleet.recorded.first_day:
        entry["began"] = fleet.recorded.first_day
    return entry | {"read_as": {name: Noted(value) for name, value in read_as.items()}}
