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

LogLikelihood = Callable[[Floats], float]

_LONGEST_STEP = 2.0
_LEAST_CURVATURE = 1e-3  # A standard error of 30 in a log: the data set no bound at all.


@dataclass(frozen=True, eq=False)
class Peak:
    """Where a search ended."""

    point: Floats
    log_likelihood: float
    covariance: Floats | None = None
    """None where the search found no true peak."""


def maximize(log_likelihood: LogLikelihood, point: Floats, increments: Floats, tolerance: float) -> Peak:
    """Step uphill from `point` until another step would gain less than `tolerance`.

    `increments` are the finite differences from which each coordinate's derivatives are taken.
    """
    value = log_likelihood(point)
    for _ in range(80 if len(point) and math.isfinite(value) else 0):
        gradient, hessian = _derivatives(log_likelihood, point, value, increments)
        if not np.isfinite(hessian).all():
            break
        eigenvalues, eigenvectors = np.linalg.eigh(-hessian)
        step = eigenvectors @ (eigenvectors.T @ gradient / np.maximum(np.abs(eigenvalues), 1e-8))
        before, gain = value, gradient @ step / 2
        point, value = _line_search(log_likelihood, point, value, step)
        if gain < tolerance or value - before < tolerance / 100:
            found = eigenvalues.min() > _LEAST_CURVATURE and gain < max(tolerance, 0.01)
            return Peak(point, value, eigenvectors / eigenvalues @ eigenvectors.T if found else None)
    return Peak(point, value)


def _line_search(log_likelihood: LogLikelihood, point: Floats, value: float, step: Floats) -> tuple[Floats, float]:
    """Take as much of a step as goes uphill."""
    step = step / max(1.0, np.abs(step).max() / _LONGEST_STEP)
    for halvings in range(12):
        reached = point + step / 2**halvings
        if (new_value := log_likelihood(reached)) >= value:
            return reached, new_value
    return point, value


def _derivatives(function: LogLikelihood, point: Floats, value: float, increments: Floats) -> tuple[Floats, Floats]:
    """The gradient and the Hessian, by central differences."""
    moves = np.diag(increments)
    ahead, behind = (np.array([function(point + sign * move) for move in moves]) for sign in (1, -1))
    second = ahead + behind - 2 * value
    hessian = np.diag(second)
    for i, j in combinations(range(len(point)), 2):
        both = function(point + moves[i] + moves[j]) + function(point - moves[i] - moves[j]) - 2 * value
        hessian[i, j] = hessian[j, i] = (both - second[i] - second[j]) / 2
    return (ahead - behind) / (2 * increments), hessian / np.outer(increments, increments)
