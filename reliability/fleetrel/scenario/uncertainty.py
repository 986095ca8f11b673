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
from fleetrel.scenario.values.settings import Setting


def _setting(document: Mapping[str, Any], path: str) -> Setting | None:
    try:
        return Setting.parse(paths.lookup(document, path))
    except InputError:
        return None


def uncertainty_problems(scenario: Description, document: Mapping[str, Any]) -> Iterator[Problem]:
    for name, element in scenario.elements.items():
        for path in element.uncertainty.errors if element.uncertainty else ():
            if _setting(document, f"elements.{name}.{path}") is None:
                where = ("elements", name, "uncertainty", "errors", path)
                yield Problem(where, "the element has no number at this path; correct it, or remove uncertainty")


def plausible_changes(scenario: Description, document: Mapping[str, Any], seed: int, draw: int) -> dict[str, object]:
    """One draw of every uncertain parameter. Strategies get the same draw, for the parameters they keep."""
    changes: dict[str, object] = {}
    for name, element in scenario.elements.items():
        if element.uncertainty is None:
            continue
        generator = np.random.default_rng([seed, draw // 2, zlib.crc32(name.encode())])
        for path, shift in _shifts(element.uncertainty, generator).items():
            if setting := _setting(document, where := f"elements.{name}.{path}"):
                changes[where] = _shifted(setting, path, shift * (-1) ** draw).written
    return changes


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
