"""How uncertain each fitted parameter is, as a scenario records it."""

import math
from collections.abc import Mapping
from itertools import combinations
from statistics import NormalDist

import numpy as np

from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate
from fleetrel.fitting.results.parts import JobAmounts
from fleetrel.fitting.writing.commented import Tree
from fleetrel.fitting.writing.figures import number
from fleetrel.sensors.sources import Floats

_WIDEST_ERROR = 2.0
_PATHS = {"life_factor": "refurbished.life_factor", "restoration": "repair.restoration"}
_SPREADS = ("shape", "sigma", "sd")
"""The parameters that decide whether parts wear out."""


def uncertainty(laws: Mapping[str, GroupFit], others: Mapping[str, float], confidence: float) -> Tree:
    """For some laws by their keys in an element, and `others`, which are errors by their whole paths."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    errors, correlations = dict(others), []
    for key, group in laws.items():
        names = [name for name, estimate in group.estimates.items() if estimate.error]
        paths = [_PATHS.get(name, f"{key}.{group.law}.{name}") for name in names]
        sizes, matrix = _widened(group, names, z)
        errors |= dict(zip(paths, sizes.tolist(), strict=True))
        pairs = (pair for pair in combinations(range(len(names)), 2) if abs(matrix[pair]) > 1e-3)
        correlations += [[paths[i], paths[j], round(float(matrix[i, j]), 6)] for i, j in pairs]
    written = {"errors": {path: number(error, 3) for path, error in errors.items()}, "correlations": correlations}
    return {key: value for key, value in written.items() if value}


def error_of_mean(amounts: JobAmounts) -> float:
    return min(amounts.sd / amounts.mean / math.sqrt(max(amounts.jobs - 1, 1)), _WIDEST_ERROR)


def _widened(group: GroupFit, names: list[str], z: float) -> tuple[Floats, Floats]:
    """Errors and correlations that span the parameters' intervals.

    With few failures the best shape is too high, and its interval reaches much further down than up. Draws are
    even about the best value, so the shape's error must span the longer side, or they would show wear-out that the
    records don't. The other parameters move with the shape as they did, since that is what keeps a law near the data.
    """
    estimates = [group.estimates[name] for name in names]
    errors, matrix = np.array([each.error for each in estimates]), np.eye(len(names))
    for one, other, value in group.correlations:
        matrix[names.index(one), names.index(other)] = matrix[names.index(other), names.index(one)] = value
    covariance = matrix * np.outer(errors, errors)
    reaches = [_reaches(name, each, z) for name, each in zip(names, estimates, strict=True)]
    for place in (place for place, name in enumerate(names) if name in _SPREADS):
        along, own = covariance[place].copy(), covariance[place, place]
        covariance += max(max(reaches[place]) ** 2 / own - 1, 0.0) * np.outer(along, along) / own
    sizes = np.sqrt(np.diag(covariance))
    return np.fmax(sizes, [sum(pair) / 2 for pair in reaches]), covariance / np.outer(sizes, sizes)


def _reaches(name: str, estimate: ParameterEstimate, z: float) -> tuple[float, float]:
    """The errors that would reach an interval's lower and upper ends."""
    points = np.array([estimate.low, estimate.value, estimate.high])
    with np.errstate(all="ignore"):
        down, up = np.fmin(np.diff(points if name == "restoration" else np.log(points)) / z, _WIDEST_ERROR)
    return float(down), float(up)
