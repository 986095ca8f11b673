"""How the records' last years differ from what the laws expect, and so how far the next may."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from fleetrel.fitting.findings import Years
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.sensors.sources import Floats
from fleetrel.statistics import scatter

_MOST_YEARS = 4
_NEARLY = 0.1  # The share of a year by which the records may fall short of it.
_LEAST_EXPECTED = 0.25  # of the most in any year, for a year to count
_LAST_YEAR_WEIGHT = 1 / 3  # in a forecast, against the mean of all the years


class Tally(NamedTuple):
    """One element's failures in each year."""

    seen: Floats
    expected: Floats
    steady: bool = False
    """Whether its law is a constant rate, which foresees no change."""


@dataclass(frozen=True, eq=False)
class LastYears:
    """Up to four whole years that end with the records."""

    edges: Floats
    """The days that part them."""

    @classmethod
    def of(cls, history: JobHistory) -> "LastYears | None":
        """None without a year of dated records."""
        first, last = history.period
        years = min(int((last - first) / 365 + _NEARLY), _MOST_YEARS) if last > first else 0
        return cls(np.maximum(last - 365 * np.arange(years, -1, -1), first)) if years else None

    def count(self, days: "Floats | pd.Series[float]") -> Floats:
        """How many of some `days` fall in each year."""
        return np.histogram(np.asarray(days)[~np.isnan(days)], self.edges)[0].astype(float)

    def wear(self, days: Floats, ages: Floats, shape: float) -> Floats:
        """Each year's share of a Weibull hazard. `days` and `ages` have two rows: where stretches start and end."""
        passed = np.clip((self.edges[:, None] - days[0]) / np.maximum(days[1] - days[0], 1e-9), 0, 1)
        start, end = ages / np.nanmax(ages)
        so_far = np.nansum((start + passed * (end - start)) ** shape, axis=1)
        return np.asarray(np.diff(so_far) / np.nansum(end**shape - start**shape))

    def measure(self, tallies: Sequence[Tally], rostered: bool) -> Years | None:
        """The scatter of all the elements' `tallies` together. None if nothing failed in these years.

        Unless the vehicles are `rostered`, each year's days in service are a guess, which steady rates do without.
        """
        lengths = np.diff(self.edges)
        seen, expected = np.zeros((2, len(lengths)))
        for tally in tallies:
            guessed = tally.steady and not rostered
            seen += tally.seen
            expected += tally.expected.sum() * lengths / lengths.sum() if guessed else tally.expected
        usable = expected > _LEAST_EXPECTED * expected.max()
        if not seen[usable].any():
            return None
        spread = min(scatter.measure(seen[usable] * expected[usable].mean() / expected[usable]), 1.0)
        return Years(int(usable.sum()), spread, _recent_level([tally for tally in tallies if tally.steady], spread))


def _recent_level(steady: Sequence[Tally], spread: float) -> float:
    """The rate to forecast by, as a multiple of the records' mean.

    The mean and the last year forecast about equally well, and a blend does better than either. The last year weighs
    less where it may differ by chance.
    """
    seen, expected = sum(tally.seen[-1] for tally in steady), sum(tally.expected[-1] for tally in steady)
    if not expected > 0:
        return 1.0
    return float(1 + _LAST_YEAR_WEIGHT * spread**2 / (spread**2 + 1 / expected) * (seen / expected - 1))
