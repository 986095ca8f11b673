"""A scenario's inputs, as a sensitivity study moves them: a law counts as one, and is stretched whole."""

from typing import Any

from fleetrel.errors import InputError
from fleetrel.scenario import paths
from fleetrel.scenario.describe import measures
from fleetrel.scenario.scenario import BASELINE, Scenario
from fleetrel.scenario.values.settings import is_whole, numeric_settings
from fleetrel.sensors import InUnit, Scaled

_SECTIONS = ("fleet", "conditions", "elements", "services", "costs")
_LIMITS = ("every", "replace_at", "opportunity_at", "defer_at_most")
_SHAPES = ("shape", "sigma")
_SHARES = ("restoration", "scrap", "early", "inspects", "rejuvenates", "holding_per_year", "discount_rate")
_LEFT_ALONE = ("share", "on_failure", "uncertainty", "elements", "services", "roster", "runs", "includes")


def input_paths(scenario: Scenario) -> list[str]:
    """Every number that was written, but for counts, zeros and shares that must add up. Strategies' come last."""
    found = _inputs_among(scenario, paths.settings({key: scenario.document.get(key) for key in _SECTIONS}))
    for name, changes in scenario.strategies.items():
        for changed, value in (changes or {}).items():
            own = paths.settings(value, changed) if changed.startswith(_SECTIONS) else {}
            inputs = _inputs_among(scenario.strategy(name), own)
            found += [f"strategies.{name}.{path if path.startswith(changed) else changed}" for path in inputs]
    return list(dict.fromkeys(found))


def owner_of(scenario: Scenario, path: str) -> str:
    """The strategy that an input belongs to."""
    section, name, *_ = *paths.split(scenario.document, path), ""
    return str(name) if section == "strategies" else BASELINE


def _inputs_among(scenario: Scenario, values: dict[str, Any]) -> list[str]:
    laws, found = [path for path, _ in measures(scenario)], []
    for path, value in values.items():
        numbers = numeric_settings([value])
        if is_whole(path) or not (isinstance(value, InUnit) or (numbers and numbers[0].number)):
            continue
        keys = paths.split(scenario.document, path)
        law = next((law for law in laws if f"{path}.".startswith(f"{law}.")), None)
        whole_limit = path.rpartition(".")[0] if keys[-2] in _LIMITS else None
        if not any(key in _LEFT_ALONE for key in keys[2:]):
            found.append(path if keys[-1] in _SHAPES else law or whole_limit or path)
    return found


def scaled(scenario: Scenario, path: str, factor: float) -> dict[str, Any]:
    """The changes that multiply the number at a path, or every quantity below it."""
    if is_whole(path):
        raise InputError(f"{path} is a count, which can't be moved by a share; sweep it instead")
    node = paths.lookup(scenario.document, path)
    if isinstance(node, InUnit):
        return {path: InUnit(Scaled(node.sensor, factor), node.unit)}
    changes = {}
    for where, value in paths.settings(node, path).items():
        for setting in numeric_settings([value]):
            if where == path or setting.unit:
                share = any(key in _SHARES for key in where.split("."))
                value = setting.value * factor
                changes[where] = setting.with_value(min(value, 1.0) if share else value).written
    if not changes:
        raise InputError(f"the scenario has no number at {path}")
    return changes
