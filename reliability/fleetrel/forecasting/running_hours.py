"""Calendar time, as the running hours that it holds."""

import numpy as np
from numpy.typing import ArrayLike

from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.units import DAY, WEEK
from fleetrel.sensors.sources import Floats

_STARTS_PER_WINDOW = 24  # moments at which a stop is tried


def running_hours(schedule: Schedule, start: ArrayLike, hours: ArrayLike) -> Floats:
    """Within so many calendar `hours` of a `start`, which is in hours from a Monday's beginning."""

    def since_monday(time: Floats) -> Floats:
        weeks, rest = np.divmod(time, WEEK)
        return np.asarray(weeks * schedule.weekly_hours + sum(np.clip(rest, a, b) - a for a, b in schedule.windows))

    return since_monday(np.add(start, hours, dtype=float)) - since_monday(np.asarray(start, dtype=float))


def hours_lost(schedule: Schedule, hours: Floats, planned: bool) -> Floats:
    """The running hours that stops of some lengths take, on average.

    A failure comes at any running moment. Planned work waits for the end of a window that is shorter than a day.
    """
    shares = (np.arange(_STARTS_PER_WINDOW) + 0.5) / _STARTS_PER_WINDOW
    starts = [np.full_like(shares, b) if planned and b - a < DAY else a + (b - a) * shares for a, b in schedule.windows]
    weights = np.repeat([b - a for a, b in schedule.windows], _STARTS_PER_WINDOW)
    return np.asarray(np.average(running_hours(schedule, np.concatenate(starts)[:, None], hours), 0, weights))
