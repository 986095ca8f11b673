"""Instants, weekly timetables and dates.

A month's number counts from January of the calendar's year, and may be negative.
"""

from bisect import bisect_right
from math import exp, expm1, floor
from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.plan.depot import Plan
from fleetrel.model.plan.values import NEVER, Calendar, Profile, Timetable
from fleetrel.scenario.values.units import WEEK

SLACK: Final = 1e-5
"""Limits within this many hours (36 ms) differ only by rounding, and are one instant."""
TICKS: Final = 36e6  # to the hour
# Adding one of these and taking it away again rounds to a whole number, or to a multiple of 2⁻³⁰.
_WHOLE: Final = 1.5 * 2.0**52
_BINARY: Final = 1.5 * 2.0**22
_FAR: Final = 1e9


@rule
def snap(time: float) -> float:
    """The nearest tenth of a millisecond, as a binary fraction.

    Thirty minutes and three times ten then meet, and SimPy's `now + delay` is exact.
    """
    ticks = time * TICKS + _WHOLE - _WHOLE
    return ticks * (1 / TICKS) + _BINARY - _BINARY


@rule
def instant(plan: Plan, time: float) -> float:
    """When something due at `time` happens. Nothing happens at the plan's end."""
    if time > plan.last_instant:
        return NEVER
    if plan.warms_up and plan.warm_up - SLACK < time < plan.warm_up:
        return plan.warm_up
    return snap(time)


@rule
def hours_until(timetable: Timetable, time: float) -> float:
    """A timetable's hours from time 0."""
    if not timetable.has_gaps:
        return time
    week = _whole(time * (1 / WEEK))
    hour = time - WEEK * week
    window = _piece(timetable.starts, timetable.by_hour, hour)
    inside = min(hour, timetable.ends[window]) - timetable.starts[window]
    return week * timetable.weekly + timetable.before[window] + inside


@rule
def hours_between(timetable: Timetable, start: float, end: float) -> float:
    return _hours_between(timetable, start, end) if timetable.has_gaps else end - start


@rule(inline=False)
def _hours_between(timetable: Timetable, start: float, end: float) -> float:
    return hours_until(timetable, end) - hours_until(timetable, start)


@rule
def time_at(timetable: Timetable, hours: float) -> float:
    """The first time by which a timetable has had so many hours."""
    if not timetable.has_gaps:
        return hours
    if hours > _FAR:
        return NEVER
    weeks = (hours - SLACK / 2) * timetable.weeks_per_hour  # a hair past a window's end is still its end
    week = _whole(weeks)
    hours -= week * timetable.weekly
    window = timetable.by_share[int((weeks - week) * WEEK)]
    while window + 1 < len(timetable.before) and timetable.before[window + 1] <= hours - SLACK / 2:
        window += 1
    return WEEK * week + min(timetable.starts[window] + hours - timetable.before[window], timetable.ends[window])


@rule
def time_after(timetable: Timetable, start: float, hours: float) -> float:
    """When a timetable has had so many more hours than at some time."""
    return time_at(timetable, hours_until(timetable, start) + hours)


@rule
def next_open(timetable: Timetable, time: float) -> float:
    """`time` itself if it is in a window, or else the start of the next."""
    if not timetable.has_gaps:
        return time
    week, window = _place(timetable.starts, timetable.by_hour, time)
    if time + SLACK < week + timetable.ends[window]:
        return time
    is_last = window + 1 == len(timetable.starts)
    return week + WEEK + timetable.starts[1] if is_last else week + timetable.starts[window + 1]


@rule(inline=False)
def shift_end(timetable: Timetable, time: float) -> float:
    """The end of the window that `time` is in, if that is shorter than a day. Else `time`."""
    week, window = _place(timetable.starts, timetable.by_hour, time)
    return max(time, week + timetable.closings[window]) if timetable.lengths[window] < 24 - SLACK else time


@rule
def next_closing(timetable: Timetable, time: float) -> float:
    """The end of the window that `time` is in, given that it is in one."""
    if not timetable.has_gaps:
        return NEVER
    week, window = _place(timetable.starts, timetable.by_hour, time)
    return week + timetable.closings[window]


@rule
def step_value(profile: Profile, time: float) -> float:
    return profile.values[_place(profile.starts, profile.by_hour, time)[1]]


@rule
def next_step(profile: Profile, time: float) -> float:
    """When a profile's next piece starts."""
    if len(profile.starts) == 1:
        return NEVER
    week, piece = _place(profile.starts, profile.by_hour, time)
    return week + (profile.starts[piece + 1] if piece + 1 < len(profile.starts) else WEEK)


@rule
def next_in_week(hours: tuple[float, ...], after: float) -> float:
    """The first time after another that is one of some hours of the week."""
    if len(hours) == 0:
        return NEVER
    week = _week_start(after)
    place = bisect_right(hours, after - week)
    return week + (hours[place] if place < len(hours) else WEEK + hours[0])


@rule(inline=False)
def weighted_hours(plan: Plan, rate: float, timetable: Timetable, start: float, end: float) -> float:
    """A timetable's hours between two times, each with its `weight_at`."""
    if abs(rate) < 1e-15:
        return hours_between(timetable, start, end)
    if not timetable.has_gaps:
        return _weighted_stretch(plan, rate, start, end)
    total = 0.0
    week_start = _week_start(start)
    window = _piece(timetable.starts, timetable.by_hour, start - week_start)
    while week_start + timetable.starts[window] < end:
        opens = max(week_start + timetable.starts[window], start)
        total += _weighted_stretch(plan, rate, opens, min(week_start + timetable.ends[window], end))
        window += 1
        if window == len(timetable.starts):
            window, week_start = 0, week_start + WEEK
    return total


@rule
def _weighted_stretch(plan: Plan, rate: float, start: float, end: float) -> float:
    return -weight_at(plan, rate, start) * expm1(rate * (start - end)) / rate if end > start else 0.0


@rule
def weight_at(plan: Plan, rate: float, time: float) -> float:
    """What is left of 1 that has shrunk at a continuous rate since the end of the warm-up."""
    return exp(rate * min(plan.warm_up - time, 0.0))


@rule
def _whole(number: float) -> float:
    """Like `floor`, in a third of the time, but that a whole number may give the one below."""
    return number - 0.5 + _WHOLE - _WHOLE


@rule
def _week_start(time: float) -> float:
    return WEEK * _whole(time * (1 / WEEK))


@rule
def _piece(starts: tuple[float, ...], by_hour: tuple[int, ...], hour_of_week: float) -> int:
    """The last of a week's windows or pieces to start by then."""
    piece = by_hour[int(hour_of_week)]
    while piece + 1 < len(starts) and starts[piece + 1] <= hour_of_week:
        piece += 1
    return piece


@rule
def _place(starts: tuple[float, ...], by_hour: tuple[int, ...], time: float) -> tuple[float, int]:
    """The start of an instant's week, and its `_piece`."""
    week = _week_start(time + SLACK)
    return week, _piece(starts, by_hour, time + SLACK - week)


@rule(inline=False)
def month_start(calendar: Calendar, month: int) -> float:
    years, of_year = month // 12, month % 12
    days = 365 * years + (367 * of_year + 5) // 12 - (2 if of_year > 1 else 0)
    if calendar.has_leap_years:
        days += _leap_days_before(calendar.year + years + (of_year > 1)) - _leap_days_before(calendar.year)
    return calendar.new_year + 24.0 * days


@rule(inline=False)
def month_at(calendar: Calendar, time: float) -> int:
    month = floor((time - calendar.new_year) / (730.485 if calendar.has_leap_years else 730.0)) + 1
    while month_start(calendar, month) > time + SLACK:
        month -= 1
    return month


@rule(inline=False)
def next_date(calendar: Calendar, dates: tuple[float, ...], after: float) -> float:
    """The first start of one of some yearly dates that comes after a time."""
    january = month_at(calendar, after) // 12 * 12
    while True:
        for date in dates:
            time = month_start(calendar, january + int(date)) + 24 * 32 * (date - int(date))
            if time > after + SLACK:
                return time
        january += 12


@rule
def _leap_days_before(year: int) -> int:
    return (year - 1) // 4 - (year - 1) // 100 + (year - 1) // 400
