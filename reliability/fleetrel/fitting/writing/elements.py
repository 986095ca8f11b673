"""Fitted elements as a scenario's `elements`, with the uncertainty of each parameter."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from fleetrel.errors import InputError
from fleetrel.fitting.columns import HOURS_IN, scenario_name
from fleetrel.fitting.findings import ElementFit, JobAmounts
from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate, correlations_of
from fleetrel.fitting.inference.families import LAWS, RATIOS
from fleetrel.fitting.writing import spelling
from fleetrel.fitting.writing.spelling import Noted, Tree, number, quantity
from fleetrel.sensors.sources import Floats

_EXTREME = 1e12  # No real life is longer than this in any unit, or shorter than its inverse.
_WIDEST_ERROR = 2.0
_PATHS = {"life_factor": "refurbished.life_factor", "restoration": "repair.restoration", "rejuvenation": "rejuvenation"}
_SPREADS = ("shape", "sigma", "sd")
"""The parameters that decide whether parts wear out."""


def by_scenario_name(entries: Mapping[str, object]) -> Tree:
    """The same entries under names that a scenario accepts."""
    named = {scenario_name(name): entry for name, entry in entries.items()}
    if len(named) < len(entries):
        raise InputError("two names differ only by '.' and '_', or past their first 150 letters; rename one")
    return named


@dataclass(frozen=True)
class ElementWriter:
    """Writes one element, with errors that span its intervals at some `confidence`."""

    element: ElementFit
    confidence: float
    availability: float | None = None
    """Given where a rate by days is to run on the hour meter, which stops while a vehicle is down."""

    def tree(self) -> Tree:
        """The element's keys."""
        element = self.element
        entry: Tree = {"count": element.count} if element.count > 1 else {}
        entry |= {self._life_key: self._life(), **self._warning(), **self._road_calls()}
        entry["failure_cost"] = self._failure_cost()
        # An option that the records never used has no price, and mustn't be there for a strategy to use for nothing.
        for option in element.on_failure or ["new"]:
            entry[option] = {"price": spelling.price(element.prices.get(option)), "time": self._time(option)}
        if "refurbished" in entry:
            entry["refurbished"] |= self._refurbished_life()
        if "repair" in entry:
            entry["repair"] |= self._restoration()
        entry |= self._policy()
        if doubt := _uncertainty(dict(self._laws()), dict(self._other_errors()), self.confidence):
            entry["uncertainty"] = doubt
        return entry

    def mean_life(self) -> str:
        """Of the law that is written."""
        [(law, written)] = self._life().value.items()  # type: ignore[attr-defined]
        values = [str(value).partition(" ") for value in written.values()]
        mean = LAWS[law].sensor(*(float(value) for value, _, _ in values)).mean
        return quantity(mean, next((unit for _, _, unit in values if unit), ""))

    @property
    def _life_key(self) -> str:
        return "defect_at" if self.element.inspected else "life"

    @property
    def _by_hours(self) -> bool:
        return self.availability is not None and self.element.life.role == "rate"

    def _warning(self) -> Tree:
        if (inspected := self.element.inspected) is None:
            return {}
        amount, unit = (24 * inspected.warning, "h") if self._by_hours else (inspected.warning, self.element.life.unit)
        warning = quantity(amount, unit or "", 3)
        return {"warning": Noted(warning, "assumed: with the chance of finding, it gives the recorded failures")}

    def _laws(self) -> Iterator[tuple[str, GroupFit]]:
        """The fitted laws that are written, by their keys."""
        element = self.element
        if element.other_modes:
            modes = (element.life, *element.other_modes)
            yield from ((f"life.first_of.{place}", mode) for place, mode in enumerate(modes))
        else:
            yield from zip((self._life_key, "refurbished.life"), element.own_lives or (element.life,), strict=False)
        for option, time in element.times.items():
            if isinstance(time, GroupFit) and option not in element.hours_down:
                yield f"{option}.time", time

    def _other_errors(self) -> Iterator[tuple[str, float]]:
        element = self.element
        if element.own_lives and element.life.restoration:
            yield "repair.restoration", element.life.restoration.error
        for key, by_option in (("price", element.prices), ("time", element.hours_down)):
            for option, amounts in by_option.items():
                if spelling.varies(amounts):
                    yield f"{option}.{key}.lognormal.mean", _error_of_mean(amounts)

    def _life(self) -> Noted:
        element = self.element
        if modes := element.other_modes and (element.life, *element.other_modes):
            counts = ", ".join(f"{mode.failures} {scenario_name(mode.name)}" for mode in modes)
            return Noted({"first_of": [_law(mode).value for mode in modes]}, f"measured: {counts}")
        if self.availability and self._by_hours:
            return _law(element.life, 24 * self.availability * element.calibration, "h")
        return _law(element.own_lives[0] if element.own_lives else element.life, element.calibration)

    def _road_calls(self) -> Tree:
        on_the_road, others = spelling.percentages([share := self.element.road_calls, 1 - share])
        if "0%" in (on_the_road, others):
            return {"effect": "road_call"} if share > 0.5 else {}
        modes = {"road call": {"share": on_the_road, "effect": "road_call"}, "other": {"share": others}}
        return {"modes": Noted(modes, "as in the records")}

    def _failure_cost(self) -> Noted:
        if self.element.failure_cost:
            return Noted(spelling.money(self.element.failure_cost), "measured: beyond a planned replacement's cost")
        return Noted(0, "fill in: what a failure costs beyond its job")

    def _time(self, option: str) -> Noted:
        element, time = self.element, self.element.times.get(option)
        if option in element.hours_down or not time:
            return spelling.hours(element.hours_down.get(option))
        hours = HOURS_IN[element.time_unit or "h"]  # In a scenario, a job's days would be working days.
        if isinstance(time, GroupFit):
            return _law(time, hours, "h")
        return Noted(quantity(time * hours, "h"), "the only time in the records")

    def _refurbished_life(self) -> Tree:
        element, factor = self.element, self.element.life.life_factor
        if element.own_lives:
            return {"life": _law(element.own_lives[1], element.calibration)}
        if factor is None:
            return {"life_factor": Noted(1, "fill in: the records don't measure it")}
        return {"life_factor": Noted(number(factor.value, 3), f"measured: {factor}")}

    def _restoration(self) -> Tree:
        life = self.element.life
        if life.restoration is None:
            return {"restoration": Noted(0, "not measured; 0 is as bad as old")}
        restoration = Noted(number(round(life.restoration.value, 4)), f"measured: {life.restoration}")
        return {"restoration": restoration, "kijima": life.chosen.kijima}

    def _policy(self) -> Tree:
        element, policy = self.element, {}
        used = {option: count for option, count in element.on_failure.items() if count}
        if len(used) > 1:
            shares = dict(zip(used, spelling.percentages(list(used.values())), strict=True))
            shares = {option: share for option, share in shares.items() if share != "0%"}
            policy["on_failure"] = Noted(shares, "as in the records")
        elif (only := next(iter(used), element.replace_with)) != "new":
            policy["on_failure"] = Noted(only, "as in the records")
        if element.replace_at:
            policy["replace_at"] = Noted(quantity(element.replace_at, element.life.unit or "", 4), "as in the records")
        if element.replace_with != "new":
            policy["replace_with"] = Noted(element.replace_with)
        return policy


def _law(group: GroupFit, factor: float = 1.0, unit: str | None = None) -> Noted:
    """A group's law, with its values multiplied by a factor, and perhaps in another unit."""
    if group.unit is None:
        raise InputError(f"the unit of '{group.name}' is not known; set `unit`, or name it in the column's header")
    if group.chosen.problem:
        raise InputError(f"can't write the {group.law} law of '{group.name}': {group.chosen.problem}; leave out `law`")
    sensor = group.chosen.sensor
    assert sensor is not None
    if not all(1 / _EXTREME < value < _EXTREME for value in (*group.parameters.values(), float(sensor.quantile(0.9)))):
        raise InputError(
            f"can't write the {group.law} law of '{group.name}': its lives run past any real one, as they do when a "
            "few parts fail very early and the rest not at all; leave out the faulty batch, or set `law` to exponential"
        )
    parameters = {
        name: number(value, 5) if name in RATIOS else quantity(factor * value, unit or group.unit)
        for name, value in group.parameters.items()
    }
    calibrated = f"; times {factor:.2f}, to give the recorded count" if factor != 1 and not unit else ""
    return Noted({group.law: parameters}, _evidence(group) + calibrated)


def _evidence(group: GroupFit) -> str:
    if group.role.endswith("time"):
        return f"measured: {group.failures} jobs"
    if not group.failures:
        return "none failed, so lives may be much longer"
    if group.role == "rate":
        return f"measured: the rate of {group.failures} failures"
    return f"measured: {group.failures} failed, {group.censored} censored"


def _uncertainty(laws: Mapping[str, GroupFit], others: Mapping[str, float], confidence: float) -> Tree:
    """For some laws by their keys in an element, and `others`, which are errors by their whole paths."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    errors, correlations = dict(others), []
    for key, group in laws.items():
        names = [name for name, estimate in group.estimates.items() if estimate.error]
        paths = [_PATHS.get(name, f"{key}.{group.law}.{name}") for name in names]
        sizes, covariance = _widened(group, names, z)
        errors |= dict(zip(paths, sizes.tolist(), strict=True))
        pairs = correlations_of(paths, covariance)
        correlations += [[one, other, round(value, 6)] for one, other, value in pairs if abs(value) > 1e-3]
    written = {"errors": {path: number(error, 3) for path, error in errors.items()}, "correlations": correlations}
    return {key: value for key, value in written.items() if value}


def _error_of_mean(amounts: JobAmounts) -> float:
    return min(amounts.sd / amounts.mean / math.sqrt(max(amounts.jobs - 1, 1)), _WIDEST_ERROR)


def _widened(group: GroupFit, names: list[str], z: float) -> tuple[Floats, Floats]:
    """Errors, and a covariance, that span the parameters' intervals.

    With few failures the best shape is too high, and its interval reaches much further down than up. Draws are
    even about the best value, so the shape's error must span the longer side, or they would show wear-out that the
    records don't. The other parameters move with the shape as they did, since that is what keeps a law near the data.
    """
    covariance = group.covariance(names)
    reaches = [_reaches(name, group.estimates[name], z) for name in names]
    for place in (place for place, name in enumerate(names) if name in _SPREADS):
        along, own = covariance[place].copy(), covariance[place, place]
        covariance += max(max(reaches[place]) ** 2 / own - 1, 0.0) * np.outer(along, along) / own
    return np.fmax(np.sqrt(np.diag(covariance)), [sum(pair) / 2 for pair in reaches]), covariance


def _reaches(name: str, estimate: ParameterEstimate, z: float) -> tuple[float, float]:
    """The errors that would reach an interval's lower and upper ends."""
    points = np.array([estimate.low, estimate.value, estimate.high])
    with np.errstate(all="ignore"):
        gaps = np.diff(points if name in ("restoration", "rejuvenation") else np.log(points))
    down, up = np.fmin(gaps / z, _WIDEST_ERROR).tolist()
    return down, up
