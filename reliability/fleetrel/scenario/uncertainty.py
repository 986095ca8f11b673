"""Fitted parameters are uncertain. This draws other values that the records would allow as well."""

import math
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np

from fleetrel.errors import InputError
from fleetrel.scenario import paths
from fleetrel.scenario.keys.elements import Uncertainty
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.settings import Setting
from fleetrel.scenario.values.natures import british
from fleetrel.sensors.sources import Floats

_REJUVENATION = "rejuvenation"
"""Stands in an element's errors for the share of its wear that services remove."""
_CONSTANT_RATE, _WEIBULL_SCALE = "life.exponential.mean", "life.weibull.scale"
_SHARED_DRAW = "\0"  # stands for all elements at once, as no element can have this name

Normals = Callable[[str, int], Floats]
"""Gives so many standard normal numbers for the element of some name."""


def _setting(document: Mapping[str, Any], path: str) -> Setting | None:
    try:
        return Setting.parse(paths.lookup(document, path))
    except InputError:
        return None


def uncertainty_problems(scenario: Description, document: Mapping[str, Any]) -> Iterator[Problem]:
    """Yield each error whose path leads to no number.

    Args:
        scenario: Its elements.
        document: The same scenario as it was written.
    """
    for name, element in scenario.elements.items():
        for path in element.uncertainty.errors if element.uncertainty else ():
            if path != _REJUVENATION and _setting(document, f"elements.{name}.{path}") is None:
                where = ("elements", name, "uncertainty", "errors", path)
                yield Problem(where, "the element has no number at this path; correct it, or remove uncertainty")


def with_values_set(document: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    """A changed copy of a document. A value that is set is no longer the fitted one, so its error is dropped.

    Changes that name an element's `uncertainty` decide it themselves.
    """
    changed = paths.changed(document, changes)
    elements = paths.mapping(changed.get("elements"))
    set_paths: dict[str, list[str]] = {}
    for path in changes:
        for dot in (at for at, char in enumerate(path) if char == "." and path.startswith("elements.")):
            set_paths.setdefault(path[len("elements.") : dot], []).append(path[dot + 1 :])  # a name may hold dots
        if path.startswith("services.") and ".rejuvenates." in path:
            set_paths.setdefault(path.partition(".rejuvenates.")[2], []).append(_REJUVENATION)
    for name, inside in set_paths.items():
        element = paths.mapping(elements.get(name))
        if element.get("uncertainty") and not any(path.startswith("uncertainty") for path in inside):
            changed["elements"] = {**changed["elements"], name: _without_errors(element, inside)}
    return changed


def _without_errors(element: Mapping[str, Any], set_paths: list[str]) -> Mapping[str, Any]:
    try:
        uncertainty = Uncertainty.read(element["uncertainty"])
    except InputError:  # which is reported with the scenario's other mistakes
        return element
    prefixes = tuple(british(f"{path}.") for path in set_paths)
    errors = {path: error for path, error in uncertainty.errors.items() if not british(f"{path}.").startswith(prefixes)}
    if errors == uncertainty.errors:
        return element
    correlations = [list(row) for row in uncertainty.correlations if {*row[:2]} <= errors.keys()]
    left = {"errors": errors, "correlations": correlations} if errors else None
    return paths.changed(element, {"uncertainty": left})


def plausible_changes(scenario: Description, document: Mapping[str, Any], seed: int, draw: int) -> dict[str, object]:
    """One draw of every uncertain parameter. Draws come in antithetic pairs, and all strategies get the same."""

    def normals(name: str, count: int) -> Floats:
        generator = np.random.default_rng([seed, draw // 2, zlib.crc32(name.encode())])
        return generator.standard_normal(count) * (1 - 2 * (draw % 2))

    return _changes(scenario, document, normals, 1.0)


def spread_of_changes(
    scenario: Description, document: Mapping[str, Any], seed: int, count: int, later: bool
) -> list[dict[str, object]]:
    """Draws that cover each parameter's range evenly, as a Latin hypercube, so that few give a steady quantile.

    Args:
        scenario: Its elements and records.
        document: The same scenario as it was written.
        seed: Of the draws.
        count: How many.
        later: Whether they are for a time after the records, when constant rates are at their recent `level`.
    """
    quantiles = [NormalDist().inv_cdf((place + 0.5) / count) for place in range(count)]

    @cache
    def table(name: str, width: int) -> Floats:
        generator = np.random.default_rng([seed, zlib.crc32(name.encode())])
        return generator.permuted(np.tile(quantiles, (width, 1)), axis=1).T

    def row(draw: int) -> Normals:
        return lambda name, width: table(name, width)[draw]

    level = scenario.records.level if later and scenario.records else 1.0
    return [_changes(scenario, document, row(draw), level) for draw in range(count)]


def _changes(scenario: Description, document: Mapping[str, Any], normals: Normals, level: float) -> dict[str, object]:
    changes: dict[str, object] = {}
    log_hazard = scenario.records.level_error * float(normals(_SHARED_DRAW, 1)[0]) if scenario.records else 0.0
    for name, element in scenario.elements.items():
        if element.uncertainty is None:
            continue
        fitted = _as_fitted(scenario, name, element.uncertainty)
        shifts = _shifts(fitted, normals(name, len(fitted.errors)))
        if _REJUVENATION in shifts:
            shifts = _with_rejuvenation_capped(shifts, fitted, _recorded_share(scenario, name))
        if _CONSTANT_RATE in shifts:
            shifts[_CONSTANT_RATE] -= log_hazard + math.log(level)
        if _WEIBULL_SCALE in shifts and (shape := _setting(document, f"elements.{name}.life.weibull.shape")):
            shifts[_WEIBULL_SCALE] -= log_hazard / shape.number
        for path in element.uncertainty.errors:
            for where in _places(scenario, name, path):
                if setting := _setting(document, where):
                    changes[where] = _shifted(setting, path, shifts[path]).written
    return changes


def _recorded_share(scenario: Description, name: str) -> float:
    return max((service.rejuvenates.get(name, 0.0) for service in scenario.history.services.values()), default=0.0)


def _with_rejuvenation_capped(shifts: dict[str, float], uncertainty: Uncertainty, share: float) -> dict[str, float]:
    """A service can't remove more than all wear, and the law must not move with the part of a draw that would."""
    errors, excess = uncertainty.errors, share + shifts[_REJUVENATION] - 1
    if excess <= 0:
        return shifts
    follows = {_REJUVENATION: 1.0}
    for first, second, value in uncertainty.correlations:
        if _REJUVENATION in (first, second):
            other = first if second == _REJUVENATION else second
            follows[other] = value * errors[other] / errors[_REJUVENATION]
    return {path: shift - excess * follows.get(path, 0.0) for path, shift in shifts.items()}


def _places(scenario: Description, name: str, path: str) -> list[str]:
    """The whole paths of the values that one of an element's errors is of."""
    if path != _REJUVENATION:
        return [f"elements.{name}.{path}"]
    return [
        f"services.{key}.rejuvenates.{name}"
        for key, service in scenario.services.items()
        if service.rejuvenates.get(name)
    ]


def _as_fitted(scenario: Description, name: str, own: Uncertainty) -> Uncertainty:
    """An element's uncertainty before a strategy set some of its values."""
    element = scenario.history.elements.get(name)
    fitted = element.uncertainty if element else None
    return fitted if fitted and own.errors.items() < fitted.errors.items() else own


def _shifts(uncertainty: Uncertainty, normals: Floats) -> dict[str, float]:
    names = list(uncertainty.errors)
    matrix = np.eye(len(names))
    for first, second, value in uncertainty.correlations:
        matrix[names.index(first), names.index(second)] = matrix[names.index(second), names.index(first)] = value
    spreads, axes = np.linalg.eigh(matrix)
    root = axes * np.sqrt(np.maximum(spreads, 0.0)) @ axes.T  # rounding can leave a spread just below 0
    return {name: uncertainty.errors[name] * float(z) for name, z in zip(names, root @ normals, strict=True)}


def _shifted(setting: Setting, path: str, shift: float) -> Setting:
    if path.endswith(("restoration", _REJUVENATION)):
        return setting.with_value(min(max(setting.value + shift, 0.0), 1.0))
    return setting.at(setting.number * float(np.exp(shift)))
