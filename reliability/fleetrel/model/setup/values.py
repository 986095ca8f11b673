"""A scenario's measures, limits and schedules, in the rules' terms."""

from itertools import accumulate

from fleetrel.model.basics.clock import WEEK, snap
from fleetrel.model.plan import NEVER, Law, Limit, Timetable
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.units import DAY, Clock, Quantity


def to_law(measure: Measure | None, speed: float = 0.0, factor: float = 1.0) -> Law:
    if measure is None:
        return ZERO
    by_distance, table = measure.clock is Clock.ODOMETER, measure.sensor.table
    scale = factor * measure.scale / (speed if by_distance else 1.0)
    return Law(
        fixed=measure.sensor.fixed,
        mean=scale * measure.sensor.mean,
        scale=scale,
        on_use=measure.clock is not Clock.CALENDAR,
        by_distance=by_distance,
        cells=table.cells,
        guide=table.guide,
        knots=table.knots,
        cubics=table.cubics,
        starts=table.starts,
    )


def to_fixed_law(span: Quantity, speed: float) -> Law:
    """A known age. It has no table, so it can't be a life."""
    by_distance = span.clock is Clock.ODOMETER
    hours = span.value / speed if by_distance else span.value
    return Law(True, hours, 1.0, span.clock is not Clock.CALENDAR, by_distance, (), (), (), (), ())


ZERO = Law(True, 0.0, 1.0, False, False, (), (), (), (), ())


def to_limit(quantities: tuple[Quantity, ...], speed: float) -> Limit:
    distance, hours, time = (
        min((each.value for each in quantities if each.clock is clock), default=NEVER) for clock in Clock
    )
    return Limit(distance / speed if speed else NEVER, hours, time)


def to_timetable(schedule: Schedule) -> Timetable:
    windows = [(snap(start), snap(end)) for start, end in schedule.windows]
    spans = list(windows)
    if len(windows) > 1 and windows[0][0] == 0 and windows[-1][1] == WEEK:  # one window, cut by Sunday midnight
        spans[0], spans[-1] = (windows[-1][0] - WEEK, windows[0][1]), (windows[-1][0], WEEK + windows[0][1])
    hours = [0.0, 0.0, *accumulate(end - start for start, end in windows)]
    return Timetable(
        always=schedule.always,
        weekly=hours[-1],
        starts=(0.0, *(start for start, _ in windows)),
        ends=(0.0, *(end for _, end in windows)),
        before=tuple(hours[:-1]),
        shift_ends=(0.0, *(end if end - start < DAY - 1e-6 else 0.0 for start, end in spans)),
    )


def fixed_law(hours: float) -> Law:
    return Law(True, hours, 1.0, False, False, (), (), (), (), ())
