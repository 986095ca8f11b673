"""Calendar time, as the running hours that it holds."""

import numpy as np
from numpy.typing import ArrayLike

from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.units import DAY, WEEK
from fleetrel.sensors.sources import Floats

_MOMENTS = 24  # in each window


def running_hours(schedule: Schedule, start: ArrayLike, hours: ArrayLike) -> Floats:
    """Within so many calendar `hours` of a `start`, which is in hours from a Monday's beginning."""

    def by(time: Floats) -> Floats:
        weeks, rest = np.divmod(time, WEEK)
        return np.asarray(weeks * schedule.weekly_hours + sum(np.clip(rest, a, b) - a for a, b in schedule.windows))

    return by(np.add(start, hours, dtype=float)) - by(np.asarray(start, dtype=float))


def hours_lost(schedule: Schedule, hours: Floats, planned: bool) -> Floats:
    """The running hours that stops of some lengths take, on average.

    A failure comes at any running moment. Planned work waits for the end of a window that is shorter than a day.
    """
    starts = [
        np.full(_MOMENTS, b) if planned and b - a < DAY else a + (b - a) * (np.arange(_MOMENTS) + 0.5) / _MOMENTS
        for a, b in schedule.windows
    ]
    weights = np.repeat([b - a for a, b in schedule.windows], _MOMENTS)
    return np.asarray(np.average(running_hours(schedule, np.concatenate(starts)[:, None], hours), 0, weights))
