"""What a forecast doesn't know, beyond chance: the fitted laws' doubt, and what kind of year it will be."""

import math
from contextlib import suppress

import numpy as np

from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.uncertainty import spread_of_changes
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.scatter import year_factors
from fleetrel.studies.sampling.runs import Runs, is_fitted

_RUNAWAY = 20  # times the work of the fitted laws themselves


def under_fits(scenario: Scenario, seed: int, count: int, later: bool) -> list[Runs]:
    """A `scenario` under up to `count` sets of parameters that its records would allow as well, from a `seed`.

    For a time `later` than the records, constant rates are at their recent level.
    """
    fitted, samples = Runs(scenario), []
    for changes in spread_of_changes(scenario, scenario.document, seed, count, later) if is_fitted(scenario) else ():
        with suppress(ScenarioError):  # such as a normal law that now reaches below zero
            samples.append(Runs(scenario.edit(changes)))
    return [sample for sample in samples if sample.effort < _RUNAWAY * fitted.effort] or [fitted]


def failure_factors(scenario: Scenario, hours: float, count: int, seed: int) -> dict[str, Floats]:
    """For each element that fails by chance, the factor on its failures in each of `count` periods of some `hours`.

    All of a `scenario`'s elements share a year's factor, which comes from the `seed`.
    """
    scatter = scenario.scatter / math.sqrt(max(hours / YEAR, 1.0))
    factors = year_factors(scatter, count, np.random.default_rng([seed, count]))
    return {name: factors for name, element in scenario.elements.items() if not element.life.sensor.fixed}
