"""Telling the noise of simulation from the doubt in fitted parameters.

Replications take turns among some sets of parameters. Those of one set differ by noise alone, and the
sets' own means show what the records don't know. A residual is a replication's value less the mean of all.
"""

import math
from dataclasses import dataclass

import numpy as np

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, standard_error, student_estimate, t_value


@dataclass(frozen=True)
class Strata:
    size: int = 1
    """The number of sets. With 1, all spread is noise."""

    def noise(self, residuals: Floats) -> float:
        """Return the standard error that more replications would lessen."""
        count = len(residuals)
        if self.size == 1 or count < 2 * self.size:
            return standard_error(residuals)
        within = residuals - np.resize(self._means(residuals), count)
        return math.sqrt(float(within @ within) / (count - self.size) / count)

    def offsets(self, residuals: Floats) -> Floats:
        """Return how far each set lies from the mean, less the noise where there is enough to tell it."""
        if len(residuals) < 2 * self.size:
            return residuals
        means = self._means(residuals)
        noise, spread = self.noise(residuals) ** 2 * self.size, means.var(ddof=1)
        return np.asarray(means * math.sqrt(max(1 - noise / spread, 0.0))) if spread > 0 else means

    def reaches(self, residuals: Floats, confidence: float) -> tuple[float, float]:
        """Return how far below and above the mean the records allow the truth to be, at a confidence."""
        if self.size == 1 or len(residuals) < 2:
            return 0.0, 0.0
        offsets, tail = self.offsets(residuals), (1 - confidence) / 2
        if (len(offsets) + 1) * tail < 0.99:  # too few to show such a tail
            reach = t_value(len(offsets), confidence) * float(offsets.std(ddof=1))
            return reach, reach
        low, high = np.quantile(offsets, [tail, 1 - tail], method="weibull")
        return max(-float(low), 0.0), max(float(high), 0.0)

    def estimate(self, values: Floats, confidence: float) -> Estimate:
        """Return the mean of some replications' own `values`, with both doubts in its interval at a `confidence`."""
        mean = float(values.mean())
        found = student_estimate(mean, self.noise(values - mean), len(values), confidence)
        return found.widened(*self.reaches(values - mean, confidence))

    def _means(self, residuals: Floats) -> Floats:
        index = np.arange(len(residuals)) % self.size
        return np.asarray(np.bincount(index, residuals) / np.bincount(index))
