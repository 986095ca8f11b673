"""Instants and weekly timetables."""

from bisect import bisect_right
from math import exp, expm1, floor
from typing import Final

from fleetrel.kernel.rules import rule
from fleetrel.model.plan import NEVER, Plan, Timetable

WEEK: Final = 168.0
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
    if time > plan.end - SLACK:
        return NEVER
    if plan.warm_up - SLACK < time < plan.warm_up:
        return plan.warm_up
    return snap(time)


@rule
def hours_until(timetable: Timetable, time: float) -> float:
    """A timetable's hours from time 0."""
    return time if timetable.always else _hours_until(timetable, time)


@rule
def hours_between(timetable: Timetable, start: float, end: float) -> float:
    return hours_until(timetable, end) - hours_until(timetable, start)


@rule
def time_at(timetable: Timetable, hours: float) -> float:
    """The first time by which a timetable has had so many hours."""
    return hours if timetable.always else _time_at(timetable, hours)


@rule
def next_open(timetable: Timetable, time: float) -> float:
    """`time` itself if it is in a window, or else the start of the next."""
    return time if timetable.always else _next_open(timetable, time)


@rule(inline=False)
def shift_end(timetable: Timetable, time: float) -> float:
    """The end of the window that `time` is in, if that is shorter than a day. Else `time`."""
    monday = WEEK * floor((time + SLACK) / WEEK)
    window = _window(timetable, time + SLACK - monday)
    return max(time, monday + timetable.shift_ends[window]) if timetable.shift_ends[window] > 0 else time


@rule(inline=False)
def present_hours(plan: Plan, timetable: Timetable, start: float, end: float) -> float:
    """A timetable's hours between two times, each discounted to the end of the warm-up."""
    total = 0.0
    monday = WEEK * floor(start / WEEK)
    window = _window(timetable, start - monday)
    while monday + timetable.starts[window] < end:
        opens = max(monday + timetable.starts[window], start)
        closes = end if timetable.always else min(monday + timetable.ends[window], end)
        if closes > opens:
            total -= discount(plan, opens) * expm1(plan.discount_rate * (opens - closes))
        if closes == end:
            break
        window += 1
        if window == len(timetable.starts):
            window, monday = 0, monday + WEEK
    return total / plan.discount_rate


@rule
def discount(plan: Plan, time: float) -> float:
    return exp(plan.discount_rate * min(plan.warm_up - time, 0.0))


@rule
def _window(timetable: Timetable, hour_of_week: float) -> int:
    return max(bisect_right(timetable.starts, hour_of_week) - 1, 0)


@rule(inline=False)
def _hours_until(timetable: Timetable, time: float) -> float:
    week = floor(time * (1 / WEEK))
    hour = time - WEEK * week
    window = _window(timetable, hour)
    inside = min(hour, timetable.ends[window]) - timetable.starts[window]
    return week * timetable.weekly + timetable.before[window] + inside


@rule(inline=False)
def _time_at(timetable: Timetable, hours: float) -> float:
    if hours > _FAR:
        return NEVER
    week = floor((hours - SLACK / 2) / timetable.weekly)  # a hair past a window's end is still its end
    hours -= week * timetable.weekly
    window = max(bisect_right(timetable.before, hours - SLACK / 2) - 1, 1)
    return WEEK * week + min(timetable.starts[window] + hours - timetable.before[window], timetable.ends[window])


@rule(inline=False)
def _next_open(timetable: Timetable, time: float) -> float:
    monday = WEEK * floor((time + SLACK) / WEEK)
    window = _window(timetable, time + SLACK - monday)
    if time + SLACK < monday + timetable.ends[window]:
        return time
    if window + 1 < len(timetable.starts):
        return monday + timetable.starts[window + 1]
    return monday + WEEK + timetable.starts[1]
