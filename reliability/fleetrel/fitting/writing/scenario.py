"""A whole scenario, from a fit."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns import DISTANCES, HOUR_METER, HOURS_IN, scenario_name
from fleetrel.fitting.findings import EASY, HARD, FleetFit, HardUse, ServiceFit, VehicleTypeFit
from fleetrel.fitting.orders.sources import ONE_TYPE
from fleetrel.fitting.writing import spelling
from fleetrel.fitting.writing.elements import ElementWriter, by_scenario_name
from fleetrel.fitting.writing.spelling import Noted, Tree, quantity
from fleetrel.io.files import path_from

if TYPE_CHECKING:
    from fleetrel.fitting.result import Fit

_PLACEHOLDER_KM = 200
_HARDLY_DOWN = 0.995  # an availability
_LEAST_SHARE = 1e-4
_MOSTLY = 0.8  # Vehicles that stay for less than this share of the records come and go.


def scenario(
    fit: "Fit", horizon: str | None, vehicles: int | None, distance_per_day: str | None, file: Path | None = None
) -> Tree:
    """A scenario's keys, as `Fit.scenario` describes them. Paths are relative to its `file`, or else whole."""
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
    if fit.fleet is None:
        return tree
    if services := fit.fleet.services:
        tree["services"] = by_scenario_name({name: _service(fit, name, service) for name, service in services.items()})
    if hard_use := fit.fleet.hard_use:
        tree["conditions"] = _conditions(hard_use)
    if years := fit.fleet.years:
        tree["scatter"] = Noted(f"{100 * years.scatter:.1f}%", f"measured: {years.count} of the last years")
    return tree | {"records": _records(fit, fit.fleet, file)}


def rosters(fit: "Fit", file: Path) -> dict[str, tuple[Path, pd.DataFrame]]:
    """By type, the roster as of the records' last day, and where it goes beside a scenario `file`."""
    types = fit.fleet.types if fit.fleet else {}
    return {
        name: (file.with_name(f"{file.stem}-roster{f'-{number}' * (len(types) > 1)}.csv"), fitted.latest)
        for number, (name, fitted) in enumerate(types.items(), 1)
        if fitted.latest is not None
    }


def elements(fit: "Fit") -> Tree:
    """A scenario's `elements`."""
    if not fit.by_element:
        raise InputError(f"no life was fitted, so there is nothing to write. {' '.join(fit.notes)}")
    return by_scenario_name({name: writer.tree() for name, writer in _writers(fit).items()})


def _writers(fit: "Fit") -> dict[str, ElementWriter]:
    types = fit.fleet.types.values() if fit.fleet else ()
    hourly = {name: fitted.availability for fitted in types if _rates_in_hours(fit, fitted) for name in fitted.elements}
    return {name: ElementWriter(element, fit.confidence, hourly.get(name)) for name, element in fit.by_element.items()}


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
    measured = "fill in: a guess, as some have no order" if fit.fleet and fit.fleet.size_guessed else measured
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


def _service(fit: "Fit", name: str, service: ServiceFit) -> Tree:
    entry: Tree = {
        "every": Noted(_interval(service), f"measured: {service.done} services"),
        "price": spelling.price(service.price),
        "time": spelling.hours(service.hours_down),
    }
    for key, element in fit.by_element.items():
        if name in element.rejuvenated_by:
            share = element.life.estimates["rejuvenation"]
            noted = Noted(spelling.number(round(share.value, 3)), f"measured: {share}")
            entry.setdefault("rejuvenates", {})[scenario_name(key)] = noted
        elif element.inspected and name in element.inspected.services:
            entry.setdefault("inspects", {})[scenario_name(key)] = Noted(f"{element.inspected.chance:.0%}", "assumed")
    return entry


def _interval(service: ServiceFit) -> str:
    return quantity(service.every, service.unit or "", 4)


def _conditions(hard_use: HardUse) -> Tree:
    share = min(max(hard_use.share, _LEAST_SHARE), 1 - _LEAST_SHARE)
    easy, hard = spelling.percentages([1 - share, share])
    factor = spelling.number(hard_use.life_factor, 3)
    return {EASY: Noted({"share": easy}), HARD: Noted({"share": hard, "life_factor": factor}, "measured")}


def _measured_under(fit: "Fit", fleet: FleetFit) -> Tree:
    """The maintenance that the laws include."""
    services = {
        name: Noted({"every": _interval(service), "elements": [scenario_name(key) for key in service.unmeasured]})
        for name, service in fleet.services.items()
        if service.unmeasured
    }
    ages = {
        name: quantity(element.replace_at, element.life.unit or "", 4)
        for name, element in fit.by_element.items()
        if element.replace_at
    }
    guarded = {*ages, *(name for service in fleet.services.values() for name in service.unmeasured)}
    lives = {name: writer.mean_life() for name, writer in _writers(fit).items() if name in guarded}
    entries: Tree = {"services": services, "replaced_at": ages, "mean_lives": lives}
    return {key: by_scenario_name(named) for key, named in entries.items() if named}


def _records(fit: "Fit", fleet: FleetFit, file: Path | None) -> Tree:
    read_as = dict(fleet.read_as)
    files = {"file": fleet.file, "roster": read_as.pop("roster", None)}
    entry: Tree = {key: path_from(file.parent, Path(path)) if file else path for key, path in files.items() if path}
    if fleet.recorded.first_day:
        entry["began"] = fleet.recorded.first_day
    if fleet.last_day:
        entry["ended"] = fleet.last_day
    if latest := file and rosters(fit, file):
        entry["latest"] = {name: path.name for name, (path, _) in latest.items()}
    if years := fleet.years:
        entry["level"] = Noted(spelling.number(years.level, 3), "forecasts multiply constant rates by this")
        entry["level_error"] = spelling.number(years.level_error, 3)
    return entry | _measured_under(fit, fleet) | {"read_as": {name: Noted(value) for name, value in read_as.items()}}
