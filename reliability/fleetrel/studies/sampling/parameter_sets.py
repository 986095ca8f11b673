"""Carrying the uncertainty of fitted laws into every estimate.

Replication i of each sample runs under parameter set i, round and round. So a mean is the mean over the laws that the
records allow, replications of one set show the noise of simulation, and the sets' own means show what the records
don't know.
"""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.uncertainty import plausible_changes
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import standard_error, t_value

LEAST_SETS, MOST_SETS = 40, 200


def is_fitted(scenario: Scenario) -> bool:
    return any(element.uncertainty for element in scenario.elements.values())


def under_fit(scenario: Scenario, seed: int, draw: int) -> Scenario:
    """The scenario, past included, under one draw of its uncertain parameters."""
    history = None if scenario.history is scenario else under_fit(scenario.history, seed, draw)
    changes = plausible_changes(scenario, scenario.document, seed, draw)
    return scenario.edit(changes | {"strategies": None}, history)


@dataclass(frozen=True)
class ParameterSets:
    size: int = 1
    """1 is the parameters as written."""
    seed: int = 0

    def scenario(self, written: Scenario, index: int) -> Scenario:
        """A draw that is invalid, such as a normal law that reaches below zero, gives way to what was written."""
        if self.size > 1 and is_fitted(written):
            with suppress(ScenarioError):
                return under_fit(written, self.seed, index)
        return written

    def noise(self, pulls: Floats) -> float:
        """The standard error that more replications would lessen. `pulls` are their deviations from the mean."""
        if self.size == 1 or len(pulls) < 2 * self.size:
            return standard_error(pulls)
        within = pulls - np.resize(self._means(pulls), len(pulls))
        return math.sqrt(float(within @ within) / (len(pulls) - self.size) / len(pulls))

    def offsets(self, pulls: Floats) -> Floats:
        """How far each set's value lies from the mean, with the noise taken out where there is enough to tell it."""
        if len(pulls) < 2 * self.size:
            return pulls
        means = self._means(pulls)
        noise, spread = self.noise(pulls) ** 2 * self.size, means.var(ddof=1)
        return np.asarray(means * math.sqrt(max(1 - noise / spread, 0.0))) if spread > 0 else means

    def reaches(self, pulls: Floats, confidence: float) -> tuple[float, float]:
        """How far below and above the mean the records allow the truth to be."""
        if self.size == 1 or len(pulls) < 2:
            return 0.0, 0.0
        offsets, tail = self.offsets(pulls), (1 - confidence) / 2
        if (len(offsets) + 1) * tail < 0.99:  # too few to show such a tail
            reach = t_value(len(offsets), confidence) * float(offsets.std(ddof=1))
            return reach, reach
        low, high = np.quantile(offsets, [tail, 1 - tail], method="weibull")
        return max(-float(low), 0.0), max(float(high), 0.0)

    def _means(self, pulls: Floats) -> Floats:
        index = np.arange(len(pulls)) % self.size
        return np.asarray(np.bincount(index, pulls) / np.bincount(index))


AS_WRITTEN = ParameterSets()
