"""Parts that came off because an inspection found a defect. They are no survivors: they were about to fail."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.fitting.findings import Inspected
from fleetrel.fitting.history.renewals import Runs
from fleetrel.fitting.orders.actions import Action
from fleetrel.sensors.sources import Floats

CHANCE = 0.9
"""Of finding a defect that shows. One interval can't tell this from the warning, so it is assumed."""
_REGULAR = 0.1  # of the finds, which a service must make to count as an inspection
_LEAST_PLANNED = 10
_MOSTLY = 0.8
_SPREAD = 0.2  # The quartiles' distance, as a share of the median, past which ages follow no rule.


def inspected(finds: pd.DataFrame, failures: int, visits: pd.DataFrame, use: float) -> Inspected:
    """The services that made some `finds`, and the warning at which as many `failures` get past them.

    Args:
        finds: The element's jobs after a find.
        failures: How many of its parts failed.
        visits: The services of its vehicles, each with its `name`.
        use: Of all those vehicles.
    """
    jobs = pd.concat([visits, finds]).sort_values(["vehicle", "day", "meter"], kind="stable")
    latest = jobs.groupby("vehicle")["name"].ffill()[jobs["name"].isna()].value_counts(normalize=True)
    services = sorted(latest.index[latest >= min(_REGULAR, latest.max())]) or sorted(set(visits["name"]))
    interval = use / len(visits[visits["name"].isin(services)].drop_duplicates(["vehicle", "day", "meter"]))
    missed = max(failures, 0.5) / (max(failures, 0.5) + len(finds))
    return Inspected(tuple(services), CHANCE, interval * _intervals_of_warning(missed), interval)


def _intervals_of_warning(missed: float) -> float:
    """A warning of n + f intervals meets n inspections, or with chance f one more, and a share `missed` passes all."""
    whole = math.floor(math.log(missed) / math.log(1 - CHANCE))
    return whole + (1 - missed / (1 - CHANCE) ** whole) / CHANCE


def until_defects(runs: Runs, inspection: Inspected) -> Runs:
    """Each run up to its defect: a warning before a failure, or since the last inspection before a find."""
    lives = runs.lives
    found, watched = (runs.closing == Action.FOUND) & lives.observed, lives.length - lives.entry
    in_time = lives.failed & (watched > inspection.warning)
    unseen = np.where(found, min(inspection.warning, inspection.interval), np.inf)
    unseen = np.where(found | (lives.failed & ~in_time), np.minimum(unseen, watched), 0.0)
    length = lives.length - inspection.warning * in_time
    return replace(runs, lives=replace(lives, length=length, failed=lives.failed | found, unseen=unseen))


def look_like_finds(planned_ages: Floats, at_services: float) -> bool:
    """Whether planned replacements came mostly `at_services`, a share, and at ages that follow no rule."""
    if len(planned_ages) < _LEAST_PLANNED or at_services < _MOSTLY:
        return False
    lower, median, upper = np.quantile(planned_ages, [0.25, 0.5, 0.75])
    return bool(upper - lower > _SPREAD * median)
