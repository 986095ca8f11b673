"""What a forecast doesn't know, beyond chance: the fitted laws' doubt, and what kind of year it will be."""

import math
import re
from contextlib import suppress

import numpy as np

from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.checks.sizes import rough_jobs
from fleetrel.scenario.uncertainty import spread_of_changes
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.scatter import year_factors
from fleetrel.studies.sampling.runs import Runs, is_fitted

_RUNAWAY = 20  # times the work of the fitted laws themselves
_OF_JOBS = re.compile(r"\.(new|refurbished|repair)\.(price|time)\b")


def under_fits(scenario: Scenario, seed: int, count: int, *, later: bool, lives_only: bool = False) -> list[Scenario]:
    """Return a scenario under other sets of parameters that its records would allow as well.

    Args:
        scenario: If none of its laws is in doubt, it alone is returned.
        seed: Of the draws.
        count: How many sets to draw. Any that can't be simulated are left out.
        later: Whether they are for a time after the records, when constant rates are at their recent level.
        lives_only: Whether to leave the prices and times of jobs as written, which saves tabulating their laws.
    """
    if not is_fitted(scenario):
        return [scenario]
    most_jobs, fits = _RUNAWAY * Runs(scenario).effort, []
    for changes in spread_of_changes(scenario, scenario.document, seed, count, later):
        wanted = {path: value for path, value in changes.items() if not (lives_only and _OF_JOBS.search(path))}
        with suppress(ScenarioError):  # such as a normal law that now reaches below zero
            fits.append(scenario.edit(wanted))
    return [fit for fit in fits if sum(rough_jobs(fit).values()) < most_jobs] or [scenario]


def failure_factors(scenario: Scenario, hours: float, count: int, seed: int) -> dict[str, Floats]:
    """For each element that fails by chance, the factor on its failures in each of `count` periods of some `hours`.

    All of a `scenario`'s elements share a year's factor, which comes from the `seed`.
    """
    scatter = scenario.scatter / math.sqrt(max(hours / YEAR, 1.0))
    factors = year_factors(scatter, count, np.random.default_rng([seed, count]))
    return {name: factors for name, element in scenario.elements.items() if not element.life.sensor.fixed}
