"""Fitted laws in the scenario format."""

from __future__ import annotations

from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from fleetrel.errors import InputError
from fleetrel.fitting.columns.units import DISTANCES, HOURS_IN
from fleetrel.fitting.inference.estimates import ElementFit, GroupFit, ParameterEstimate
from fleetrel.fitting.inference.families import RATIOS
from fleetrel.fitting.writing.commented import Noted, Tree

if TYPE_CHECKING:
    from fleetrel.fitting.result import Fit


_WIDEST_ERROR = 2.0
_PATHS = {"life_factor": "refurbished.life_factor", "restoration": "repair.restoration"}


def scenario(fit: Fit, horizon: str, vehicles: int | None, distance_per_day: str | None) -> Tree:
    count = vehicles or fit.vehicles
    vehicle = {"vehicles": Noted(count or 1, "" if count else "fill in")}
    if distance_per_day:
        vehicle["distance_per_day"] = Noted(distance_per_day)
    elif fit.unit in DISTANCES and fit.use_per_day:
        vehicle["distance_per_day"] = Noted(_quantity(fit.use_per_day, fit.unit, 4), "measured")
    elif fit.unit in DISTANCES:
        vehicle["distance_per_day"] = Noted("200 km", "fill in: this is a placeholder, not a measurement")
    if fit.unit in HOURS_IN:
        vehicle["runs"] = _runs((fit.use_per_day or 0) * HOURS_IN[fit.unit])
    return {
        "name": f"Fitted from {fit.source}",
        "horizon": horizon,
        "fleet": {"vehicle": vehicle},
        "elements": elements(fit),
    }


def _runs(hours_per_day: float) -> Noted:
    if not 0 < (minutes := round(60 * hours_per_day)) < 24 * 60:
        return Noted("always", "fill in: this runs the hour meter 24 hours a day")
    hours = f"00:00-{minutes // 60:02}:{minutes % 60:02}"
    return Noted({"days": "mon-sun", "hours": hours}, "the length is measured; fill in the real days and hours")


def elements(fit: Fit) -> Tree:
    if not fit.by_element:
        raise InputError(f"no life was fitted, so there is nothing to write. {' '.join(fit.notes)}")
    z = NormalDist().inv_cdf((1 + fit.confidence) / 2)
    written = {name.replace(".", "_"): _element(element, z) for name, element in fit.by_element.items()}
    if len(written) < len(fit.by_element):
        raise InputError("two elements' names differ only by '.' and '_'; rename one")
    return written


def _element(element: ElementFit, z: float) -> Tree:
    life, refurbished = element.own_lives or (element.life, None)
    laws = {"life": life} | ({"refurbished.life": refurbished} if refurbished else {})
    entry: Tree = {"count": element.count} if element.count > 1 else {}
    entry |= {"life": _law(life), "failure_cost": Noted(0, "fill in: what a failure costs beyond its job")}
    for option in dict.fromkeys(["new", *element.on_failure, *element.times]):
        entry[option] = {"price": Noted(0, "fill in"), "time": _time(element, option)}
        if isinstance(time := element.times.get(option), GroupFit):
            laws[f"{option}.time"] = time
    if "refurbished" in entry:
        entry["refurbished"] |= {"life": _law(refurbished)} if refurbished else _life_factor(life)
    if "repair" in entry:
        entry["repair"] |= _restoration(element.life)
    if shares := _shares(element.on_failure):
        entry["on_failure"] = Noted(shares, "as in the records")
    entry["uncertainty"] = _uncertainty(laws, z)
    if refurbished and element.life.restoration:
        entry["uncertainty"]["errors"][_PATHS["restoration"]] = _number(element.life.restoration.error, 3)
    return entry


def _law(group: GroupFit) -> Noted:
    if group.unit is None:
        raise InputError(f"the unit of '{group.name}' is not known; set `unit`, or name it in the column's header")
    if group.chosen.problem:
        raise InputError(f"can't write the {group.law} law of '{group.name}': {group.chosen.problem}; leave out `law`")
    parameters = {
        name: _number(value) if name in RATIOS else _quantity(value, group.unit)
        for name, value in group.parameters.items()
    }
    counts = (
        f"{group.failures} jobs"
        if group.role.endswith("time")
        else f"{group.failures} failed, {group.censored} censored"
    )
    return Noted({group.law: parameters}, f"measured: {counts}")


def _time(element: ElementFit, option: str) -> Noted:
    time = element.times.get(option)
    if isinstance(time, GroupFit):
        return _law(time)
    if time and element.time_unit:
        return Noted(_quantity(time, element.time_unit), "the only time in the records")
    return Noted("0 h", "fill in")


def _life_factor(life: GroupFit) -> Tree:
    if life.life_factor is None:
        return {"life_factor": Noted(1, "fill in: the records don't measure it")}
    return {"life_factor": Noted(_number(life.life_factor.value, 4), f"measured: {life.life_factor}")}


def _restoration(life: GroupFit) -> Tree:
    if life.restoration is None:
        return {"restoration": Noted(0, "not measured; 0 is as bad as old")}
    restoration = Noted(_number(round(life.restoration.value, 4)), f"measured: {life.restoration}")
    return {"restoration": restoration, "kijima": life.chosen.kijima}


def _shares(counts: dict[str, int]) -> object:
    """Percentages that add to 100, or one option's name. None where every failure got a new part."""
    used = {option: count for option, count in counts.items() if count}
    if len(used) < 2:
        return next((option for option in used if option != "new"), None)
    edges = np.round(10_000 * np.cumsum([0, *used.values()]) / sum(used.values()))
    return {option: f"{share / 100:g}%" for option, share in zip(used, np.diff(edges), strict=True) if share}


def _error(name: str, estimate: ParameterEstimate, z: float) -> float:
    """With few failures the interval is wider than the standard error implies, and the doubt must be too."""
    with np.errstate(all="ignore"):
        width = (
            estimate.high - estimate.low if name == "restoration" else np.log(np.divide(estimate.high, estimate.low))
        )
    return float(np.fmax(estimate.error, min(width / (2 * z), _WIDEST_ERROR)))


def _uncertainty(laws: dict[str, GroupFit], z: float) -> Tree:
    errors: dict[str, float] = {}
    correlations = []
    for key, group in laws.items():
        paths = {name: _PATHS.get(name, f"{key}.{group.law}.{name}") for name in group.estimates}
        errors |= {paths[name]: _number(_error(name, each, z), 4) for name, each in group.estimates.items()}
        correlations += [
            [paths[one], paths[other], round(value, 6)] for one, other, value in group.correlations if abs(value) > 1e-3
        ]
    return {"errors": errors} | ({"correlations": correlations} if correlations else {})


def _figures(value: float, digits: int) -> str:
    return np.format_float_positional(value, precision=digits, fractional=False, trim="-")


def _number(value: float, digits: int = 5) -> float:
    rounded = float(_figures(value, digits))
    return int(rounded) if rounded.is_integer() else rounded


def _quantity(value: float, unit: str, digits: int = 5) -> str:
    return f"{_figures(value, digits)} {unit}"
