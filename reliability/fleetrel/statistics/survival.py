"""Survival with no law assumed: the product-limit estimate of Kaplan and Meier (1958)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetrel.sensors.sources import Floats


class SurvivalCurve(NamedTuple):
    """A step at each distinct age."""

    ages: Floats
    at_risk: Floats
    failures: Floats
    survival: Floats
    """The chance of living past each age."""


def kaplan_meier(
    exits: Floats, failed: NDArray[np.bool_], entries: Floats | None = None, counts: Floats | None = None
) -> SurvivalCurve:
    """The curve at every age at which a life ended, in failure or not.

    Args:
        exits: The age at which each life was last seen.
        failed: Whether it then failed.
        entries: The age after which it was watched. By default, all were from the start.
        counts: How many like lives it stands for. By default, 1.
    """
    counts = np.ones(len(exits)) if counts is None else counts
    entries = np.full(len(exits), -np.inf) if entries is None else entries
    ages, steps = np.unique(exits, return_inverse=True)
    failures, at_risk = np.bincount(steps, counts * failed).astype(float), number_at_risk(ages, entries, exits, counts)
    return SurvivalCurve(ages, at_risk, failures, np.cumprod(1 - failures / np.maximum(at_risk, 1)))


def number_at_risk(ages: Floats, entries: Floats, exits: Floats, counts: Floats) -> Floats:
    """How many lives had entered before each of some sorted `ages`, and not yet left.

    `entries`, `exits` and `counts` are as for `kaplan_meier`.
    """
    entered, left = (
        np.bincount(np.searchsorted(ages, edges, side="right"), counts, len(ages) + 1) for edges in (entries, exits)
    )
    return np.cumsum(entered - left, dtype=float)[:-1]
