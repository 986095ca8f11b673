"""Months and dates. A month's number counts from January of the calendar's year, and may be negative."""

from math import floor

from fleetrel.kernel.rules import rule
from fleetrel.model.basics.clock import SLACK
from fleetrel.model.plan.values import Calendar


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
