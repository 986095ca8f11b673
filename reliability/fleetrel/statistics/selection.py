"""Ranking and selection: repeated looks at a gap, and the chance that each of several is best."""

import math
from collections.abc import Sequence

import numpy as np

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, t_value

_DRAWS = 20_000


def confidence_at_look(confidence: float, look: int) -> float:
    """Return the confidence for one look. The j-th spends 6/(πj)² of the error rate, which sums to all of it.

    Args:
        confidence: Over all looks together.
        look: Which, from 1.
    """
    return 1 - (1 - confidence) * 6 / (math.pi * look) ** 2


def chances_best(gaps: Sequence[Estimate], residuals: Floats, confidence: float, seed: int) -> Floats:
    """Return the chance that each is truly least. Gaps are drawn together, each within its own interval.

    Args:
        gaps: Each one's gap to the first.
        residuals: A row for each gap, and a column for each replication. They give the correlations.
        confidence: Of the gaps' intervals.
        seed: Of the draws.
    """
    count, generator = residuals.shape[1], np.random.default_rng(seed)
    sizes = np.linalg.norm(residuals, axis=1, keepdims=True)
    units = residuals / np.where(sizes > 0, sizes, 1.0)
    spreads, axes = np.linalg.eigh(units @ units.T + np.diag(sizes.ravel() == 0))
    normals = generator.standard_normal((_DRAWS, len(gaps))) * np.sqrt(np.maximum(spreads, 0.0)) @ axes.T
    students = normals / np.sqrt(generator.chisquare(count - 1, (_DRAWS, 1)) / (count - 1))
    scores = students / t_value(count, confidence)
    mean, _, low, high = np.transpose(gaps)
    draws = mean + scores * np.where(scores > 0, high - mean, mean - low)
    return shares_of_wins(np.where(np.isnan(draws), np.inf, draws))


def shares_of_wins(losses: Floats) -> Floats:
    """Return the share of the rows of `losses` in which each column is least. Equals share a win."""
    rounding = 1e-6 * np.abs(losses[np.isfinite(losses)]).max(initial=0)
    best = losses <= losses.min(axis=1, keepdims=True) + rounding
    return np.asarray((best / best.sum(axis=1, keepdims=True)).mean(axis=0))
