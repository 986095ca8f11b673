"""Fitted parameters are uncertain. This draws other values that the records would allow as well."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fleetrel.errors import InputError
from fleetrel.scenario import paths
from fleetrel.scenario.keys.elements import Uncertainty
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.settings import Setting
from fleetrel.scenario.values.natures import british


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
            if _setting(document, f"elements.{name}.{path}") is None:
                where = ("elements", name, "uncertainty", "errors", path)
                yield Problem(where, "the element has no number at this path; correct it, or remove uncertainty")


def with_values_set(document: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    """A changed copy of a document. A value that is set is no longer the fitted one, so its error is dropped.

    Changes that name an element's `uncertainty` decide it themselves.
    """
    changed = paths.changed(document, changes)
    elements = _mapping(changed.get("elements"))
    set_paths: dict[str, list[str]] = {}
    for path in changes:
        for dot in (at for at, char in enumerate(path) if char == "." and path.startswith("elements.")):
            set_paths.setdefault(path[len("elements.") : dot], []).append(path[dot + 1 :])  # a name may hold dots
    for name, inside in set_paths.items():
        element = _mapping(elements.get(name))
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


def _mapping(node: object) -> Mapping[Any, Any]:
    return node if isinstance(node, Mapping) else {}


def plausible_changes(scenario: Description, document: Mapping[str, Any], seed: int, draw: int) -> dict[str, object]:
    """One draw of every uncertain parameter. Strategies get the same draw, for the parameters they keep."""
    changes: dict[str, object] = {}
    for name, element in scenario.elements.items():
        if element.uncertainty is None:
            continue
        generator = np.random.default_rng([seed, draw // 2, zlib.crc32(name.encode())])
        shifts = _shifts(_as_fitted(scenario, name, element.uncertainty), generator)
        for path in element.uncertainty.errors:
            if setting := _setting(document, where := f"elements.{name}.{path}"):
                changes[where] = _shifted(setting, path, shifts[path] * (-1) ** draw).written
    return changes


def _as_fitted(scenario: Description, name: str, own: Uncertainty) -> Uncertainty:
    """An element's uncertainty before a strategy set some of its values."""
    element = scenario.history.elements.get(name)
    fitted = element.uncertainty if element else None
    return fitted if fitted and own.errors.items() < fitted.errors.items() else own


def _shifts(uncertainty: Uncertainty, generator: np.random.Generator) -> dict[str, float]:
    names = list(uncertainty.errors)
    matrix = np.eye(len(names))
    for first, second, value in uncertainty.correlations:
        matrix[names.index(first), names.index(second)] = matrix[names.index(second), names.index(first)] = value
    spreads, axes = np.linalg.eigh(matrix)
    root = axes * np.sqrt(np.maximum(spreads, 0.0)) @ axes.T  # rounding can leave a spread just below 0
    normals = root @ generator.standard_normal(len(names))
    return {name: uncertainty.errors[name] * float(z) for name, z in zip(names, normals, strict=True)}


def _shifted(setting: Setting, path: str, shift: float) -> Setting:
    if path.endswith("restoration"):
        return setting.with_value(min(max(setting.value + shift, 0.0), 1.0))
    return setting.at(setting.number * float(np.exp(shift)))
