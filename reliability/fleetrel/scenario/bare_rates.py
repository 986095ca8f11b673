"""Reliability texts give a failure rate as a bare number. Its unit is plain only where all other lives share one."""

from collections.abc import Mapping
from typing import Any

from fleetrel.scenario import paths
from fleetrel.scenario.values.natures import Nature
from fleetrel.scenario.values.settings import key_at, numeric_settings
from fleetrel.scenario.values.units import spell


def units_for_rates(document: Mapping[str, Any]) -> dict[str, str]:
    """By dotted path, each bare rate of a life with the unit of the file's other lives, if they have just one."""
    bare, units = {}, set()
    for path, value in paths.settings(document.get("elements"), "elements").items():
        for setting in numeric_settings([value]) if key_at(path).nature is Nature.LIFE else ():
            if setting.unit:
                units.add(setting.unit.name.removeprefix("per ").removesuffix("s"))
            elif path.endswith(".exponential.rate") and not setting.percent:
                bare[path] = setting.number
    return {path: f"{spell(rate)} per {unit}" for path, rate in bare.items() for unit in units if len(units) == 1}
