"""What the data say with no law assumed: survival, and failures per vehicle."""

import numpy as np
import pandas as pd
from scipy import special

from fleetrel.fitting.inference.lives import Indices, Lives
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.survival import kaplan_meier, number_at_risk

_MOST_POINTS = 500
"""A curve with more steps than this is given at this many of them, exactly."""


def survival_curve(lives: Lives, confidence: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The survival curve with Greenwood's log-log band, and the probability plot's points."""
    steps = kaplan_meier(lives.length, lives.failed, lives.entry, lives.count)
    ages, at_risk, failures, survival = (column[steps.failures > 0] for column in steps)
    before = np.r_[1.0, survival[:-1]]
    with np.errstate(all="ignore"):
        error = np.sqrt(np.cumsum(failures / at_risk / (at_risk - failures))) / -np.log(survival)
        power = np.exp(special.ndtri((1 + confidence) / 2) * error)
        low, high = survival**power, survival ** (1 / power)
    # The band is undefined once survival is 0, but it can be no higher than it was.
    low, high = np.nan_to_num(low), np.where(survival > 0, high, np.min(high[survival > 0], initial=1.0))
    curve = pd.DataFrame(
        {"age": ages, "at_risk": at_risk, "failures": failures, "survival": survival, "low": low, "high": high}
    ).astype({"at_risk": np.int64, "failures": np.int64})
    points = pd.DataFrame({"age": ages, "probability": 1 - (before + survival) / 2})[before > 0]
    return _thinned(curve), _thinned(points)


def mean_cumulative(ages: Floats, vehicles: Indices, starts: Floats, ends: Floats, confidence: float) -> pd.DataFrame:
    """Nelson's mean failures per vehicle by age, with Lawless and Nadeau's band.

    Failure i befell `vehicles[i]` at `ages[i]`. Vehicle v was watched over (`starts[v]`, `ends[v]`].
    """
    order = np.argsort(ages, kind="stable")
    steps, failures = np.unique(ages, return_counts=True)
    at_risk = number_at_risk(steps, starts, ends, np.ones(len(starts))).astype(np.int64)
    curve = pd.DataFrame({"age": steps, "at_risk": at_risk, "mean": np.cumsum(failures / at_risk)})

    # The variance sums, over vehicles, the square of each one's failures less those expected of it.
    expected = np.r_[0.0, np.cumsum(failures / at_risk**2)]
    first, last = (expected[np.searchsorted(steps, edge, side="right")] for edge in (starts, ends))
    weights, counted = np.repeat(1 / at_risk, failures), np.cumsum(failures)
    vehicles, seen, done, variances = vehicles[order], first.copy(), 0, []
    for step in _evenly_spaced(len(steps)):
        np.add.at(seen, vehicles[done : counted[step]], weights[done : counted[step]])
        done = counted[step]
        variances.append(np.square(seen - np.clip(expected[step + 1], first, last)).sum())

    curve = _thinned(curve).assign(se=np.sqrt(variances))
    factor = np.exp(special.ndtri((1 + confidence) / 2) * curve["se"] / curve["mean"]) if len(starts) > 1 else np.nan
    return curve.assign(low=curve["mean"] / factor, high=curve["mean"] * factor)


def _evenly_spaced(count: int) -> Indices:
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(np.int64)


def _thinned(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[_evenly_spaced(len(frame))].reset_index(drop=True)
