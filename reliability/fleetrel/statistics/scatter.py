"""Real years differ by more than chance. One factor of mean 1 for each year stands for the weather, staff and luck."""

import math

import numpy as np

from fleetrel.sensors.sources import Floats

USUAL = 0.1
"""The scatter of a fleet whose own isn't known. It counts as one year of evidence."""
_FEW = 30  # failures a year. With so few, chance hides the scatter, and the years count for half.


def year_factors(scatter: float, size: int | tuple[int, ...], generator: np.random.Generator) -> Floats:
    """Draw independent gamma factors of mean 1, by which to multiply a year's failures and their costs.

    Args:
        scatter: Their coefficient of variation. At 0 they are all 1.
        size: The shape of the result, such as replications by years.
        generator: Of the random numbers.
    """
    return generator.gamma(scatter**-2, scatter**2, size) if scatter > 1e-9 else np.ones(size)


def measure(counts: Floats) -> float:
    """Return the scatter of some years beyond Poisson's, drawn towards the usual one.

    Args:
        counts: The failures of each year, at like exposure. There is at least one failure.
    """
    years, mean = len(counts), float(counts.mean())
    beyond_chance = max(float(counts.var(ddof=1)) - mean, 0.0) / mean**2 if years > 1 else 0.0
    weight = (years - 1) * mean**2 / (mean**2 + _FEW**2)
    return math.sqrt((USUAL**2 + weight * beyond_chance) / (1 + weight))
