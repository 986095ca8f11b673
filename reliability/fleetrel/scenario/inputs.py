"""A scenario's inputs, as a sensitivity study moves them: a law counts as one, and is stretched whole."""

from typing import Any

from fleetrel.errors import InputError
from fleetrel.scenario import paths
from fleetrel.scenario.describe import measures
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.settings import is_whole, numeric_settings
from fleetrel.sensors import InUnit, Scaled

_SECTIONS = ("fleet", "conditions", "elements", "services", "costs")
_LIMITS = ("every", "replace_at", "opportunity_at", "defer_at_most")
_SHAPES = ("shape", "sigma")
_SHARES = ("restoration", "scrap", "early", "inspects", "rejuvenates", "holding_per_year", "discount_rate")
_LEFT_ALONE = ("share", "on_failure", "uncertainty", "elements", "services", "roster", "runs", "includes")


def input_paths(scenario: Scenario) -> list[str]:
    """Every number that was written, but for counts, zeros and shares that must add up."""
    laws = [path for path, _ in measures(scenario)]
    found = []
    for path, value in paths.settings({key: scenario.document.get(key) for key in _SECTIONS}).items():
        keys, numbers = paths.split(scenario.document, path), numeric_settings([value])
        movable = isinstance(value, InUnit) or (numbers and numbers[0].number)
        if not movable or is_whole(path) or any(key in _LEFT_ALONE for key in keys[2:]):
            continue
        law = next((law for law in laws if f"{path}.".startswith(f"{law}.")), None)
        whole_limit = path.rpartition(".")[0] if keys[-2] in _LIMITS else None
        found.append(path if keys[-1] in _SHAPES else law or whole_limit or path)
    return list(dict.fromkeys(found))


def scaled(scenario: Scenario, path: str, factor: float) -> dict[str, Any]:
    """The changes that multiply the number at a path, or every quantity below it."""
    node = paths.lookup(scenario.document, path)
    if isinstance(node, InUnit):
        return {path: InUnit(Scaled(node.sensor, factor), node.unit)}
    changes = {}
    for where, value in paths.settings(node, path).items():
        for setting in numeric_settings([value]):
            if where == path or setting.unit:
                share = any(key in _SHARES for key in paths.split(scenario.document, where))
                value = setting.value * factor
                changes[where] = setting.with_value(min(value, 1.0) if share else value).written
    if not changes:
        raise InputError(f"the scenario has no number at {path}")
    return changes
