"""A scenario's inputs, as a sensitivity study moves them: a law counts as one, and is stretched whole."""

from collections.abc import Sequence
from typing import Any

from fleetrel.errors import InputError
from fleetrel.scenario import paths
from fleetrel.scenario.scenario import BASELINE, Scenario
from fleetrel.scenario.settings import is_whole, key_at, numeric_settings
from fleetrel.scenario.values.natures import UP_TO_ONE, Key, Nature, walk
from fleetrel.sensors import InUnit, Scaled

_LEFT_ALONE = (Nature.COUNT, Nature.SPLIT, Nature.OTHER)


def input_paths(scenario: Scenario) -> list[str]:
    """Every number that was written, but for counts, zeros and shares that must add up. Strategies' come last."""
    found = _inputs_among(paths.settings({**scenario.document, "strategies": None}), _key_paths(scenario))
    for name, changes in scenario.strategies.items():
        whole = _key_paths(scenario.strategy(name))
        for changed, value in (changes or {}).items():
            inputs = _inputs_among(paths.settings(value, changed), whole)
            found += [f"strategies.{name}.{path if path.startswith(changed) else changed}" for path in inputs]
    return list(dict.fromkeys(found))


def named_inputs(scenario: Scenario, patterns: str | Sequence[str]) -> list[str]:
    """The inputs at some paths. With a `*`, each entry that has a value there is an input of its own."""
    found = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        matches = paths.expand(scenario.document, pattern)
        found += [path for path in matches if _has_size(paths.lookup(scenario.document, path))] or [pattern]
    return list(dict.fromkeys(found))


def _has_size(node: object) -> bool:
    return any(isinstance(value, InUnit) or numeric_settings([value]) for _, value in paths.leaves(node))


def owner_of(scenario: Scenario, path: str) -> str:
    """The strategy that an input belongs to."""
    section, name, *_ = *paths.split(scenario.document, path), ""
    return str(name) if section == "strategies" else BASELINE


def _key_paths(scenario: Scenario) -> set[str]:
    return {path for path, _, _ in walk(scenario)}


def _inputs_among(values: dict[str, Any], whole: set[str]) -> list[str]:
    """A law or a limit is named by its path in `whole`, and a law's shape by itself. The run's length is no input."""
    found = []
    for path, value in values.items():
        if (key := key_at(path)).nature in _LEFT_ALONE or "." not in path:
            continue
        numbers = numeric_settings([value])
        if isinstance(value, InUnit) or (numbers and numbers[0].number):
            above = path.rsplit(".", len(key.below))[0]
            found.append(above if above in whole and not key.is_shape else path)
    return found


def scaled(scenario: Scenario, path: str, factor: float) -> dict[str, Any]:
    """The changes that multiply the number at a path, or every quantity below it. A fitted one stays uncertain."""
    if is_whole(path):
        raise InputError(f"{path} is a count, which can't be moved by a share; sweep it instead")
    node = paths.lookup(scenario.document, path)
    if isinstance(node, InUnit):
        return {path: InUnit(Scaled(node.sensor, factor), node.unit)}
    changes = {}
    for where, value in paths.settings(node, path).items():
        for setting in numeric_settings([value]):
            key = key_at(where)
            if where == path or setting.unit or _stretches(key):
                value = setting.value / factor if setting.is_rate and where != path else setting.value * factor
                changes[where] = setting.with_value(min(value, 1.0) if key.nature in UP_TO_ONE else value).written
    if not changes:
        raise InputError(f"the scenario has no number at {path}")
    return changes | _uncertainty_at(scenario, path)


def _uncertainty_at(scenario: Scenario, path: str) -> dict[str, Any]:
    """The change that keeps an element's `uncertainty` as it is written, where a path leads into one."""
    section, name, key, *_ = *paths.split(scenario.document, path), "", ""
    if section != "elements" or key == "uncertainty":
        return {}
    where = f"elements.{name}.uncertainty"
    written = paths.lookup(scenario.document, where)
    return {where: written} if written else {}


def _stretches(key: Key) -> bool:
    """Whether a bare number is an amount in a price's law, or one of a list of factors."""
    return key.nature in (Nature.PRICE, Nature.FACTOR) and not (key.is_shape or {"share", "shares"} & {*key.below})
