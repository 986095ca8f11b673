"""Newton's method for a likelihood of up to four coordinates.

It needs a handful of steps where a general optimiser needs dozens, which counts when each new restoration
means ageing a million runs again. The curvature that it leaves behind gives the covariance.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fleetrel.sensors.sources import Floats

Height = Callable[[Floats], float]

_LONGEST_STRIDE = 2.0
_FLATTEST = 1e-3  # A standard error of 30 in a log: the data set no bound at all.


@dataclass(frozen=True, eq=False)
class Peak:
    point: Floats
    height: float
    covariance: Floats | None = None
    """None where the climb found no true peak."""


def climb(height: Height, point: Floats, steps: Floats, tolerance: float) -> Peak:
    """Climb until another stride would gain less than `tolerance`."""
    level = height(point)
    for _ in range(80 if len(point) and math.isfinite(level) else 0):
        slope, curvature = _derivatives(height, point, level, steps)
        if not np.isfinite(curvature).all():
            break
        bends, axes = np.linalg.eigh(-curvature)
        stride = axes @ (axes.T @ slope / np.maximum(np.abs(bends), 1e-8))
        before, gain = level, slope @ stride / 2
        point, level = _uphill(height, point, level, stride)
        if gain < tolerance or level - before < tolerance / 100:
            found = bends.min() > _FLATTEST and gain < max(tolerance, 0.01)
            return Peak(point, level, axes / bends @ axes.T if found else None)
    return Peak(point, level)


def _uphill(height: Height, point: Floats, level: float, stride: Floats) -> tuple[Floats, float]:
    """As much of a stride as goes up."""
    stride = stride / max(1.0, np.abs(stride).max() / _LONGEST_STRIDE)
    for halvings in range(12):
        reached = point + stride / 2**halvings
        if (new_level := height(reached)) >= level:
            return reached, new_level
    return point, level


def _derivatives(height: Height, point: Floats, level: float, steps: Floats) -> tuple[Floats, Floats]:
    moves = np.diag(steps)
    ahead, behind = (np.array([height(point + sign * move) for move in moves]) for sign in (1, -1))
    bend = ahead + behind - 2 * level
    curvature = np.diag(bend)
    for i, j in combinations(range(len(point)), 2):
        both = height(point + moves[i] + moves[j]) + height(point - moves[i] - moves[j]) - 2 * level
        curvature[i, j] = curvature[j, i] = (both - bend[i] - bend[j]) / 2
    return (ahead - behind) / (2 * steps), curvature / np.outer(steps, steps)
