"""How well duties are filled: the hours short of vehicles, and the days on which a pull-out is missed."""

from bisect import bisect_right
from math import floor

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import ledger
from fleetrel.model.basics.clock import SLACK, hours_until, next_closing, next_open
from fleetrel.model.plan.depot import Duties
from fleetrel.model.plan.values import NEVER
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Cover, Group
from fleetrel.scenario.values.units import WEEK


@rule
def hours_run(fleet: Fleet, group: Group) -> float:
    """The hours of a group's schedule from time 0 until now."""
    if not group.duties.runs.has_gaps:
        return fleet.now
    if group.read_at != fleet.now:
        group.read_at, group.hours_run = fleet.now, hours_until(group.duties.runs, fleet.now)
    return group.hours_run


@rule
def accrue_coverage(fleet: Fleet, group: Group) -> None:
    """Call before the number of a group's vehicles that are down, or that are required, changes."""
    if fleet.plan.several_groups:
        _accrue_whole_fleet(fleet)
    cover, short = group.cover, _short(group)
    until = hours_run(fleet, group)
    hours, cover.hours_since = until - cover.hours_since, until
    group.hours_down[group.down].total += hours
    if fleet.plan.counts_usage and group.down > 0 and hours > 0:
        _count_usage(fleet, group, hours)
    if short > 0:
        cover.counters.short_hours += hours
        cover.counters.shortfall_hours += short * hours
        if fleet.plan.prices_downtime or group.duties.runs.has_gaps or group.duties.varies:
            _accrue_shortfall(fleet, group, short)
    cover.since = fleet.now


@rule
def _short(group: Group) -> int:
    return group.required - (group.duties.size - group.down)


@rule(inline=False)
def _count_usage(fleet: Fleet, group: Group, hours: float) -> None:
    """Hours down and short. What they cost is booked to each vehicle, with its downtime."""
    plan, paid, present = fleet.plan, hours, hours
    if plan.inflation != 0 or plan.discount_rate > 0:
        paid, present = ledger.priced_hours(fleet, group.duties.runs, group.cover.since)
    ledger.count(fleet, plan.downtime_price, float(group.down), hours, paid, present)
    ledger.count(fleet, plan.shortfall_price, float(max(_short(group), 0)), hours, paid, present)


@rule(inline=False)
def _accrue_shortfall(fleet: Fleet, group: Group, short: int) -> None:
    """The vehicles that are down share its cost equally."""
    _count_missed_days(fleet, group.cover)
    if fleet.plan.shortfall_price.mean > 0:
        rate = short * fleet.plan.shortfall_price.mean / group.down
        hours, present = ledger.priced_hours(fleet, group.duties.runs, group.cover.since)
        group.shortfall_each += rate * hours
        group.present_shortfall_each += rate * present


@rule(inline=False)
def _accrue_whole_fleet(fleet: Fleet) -> None:
    """Hours in which any group is short."""
    cover = fleet.cover
    time = cover.since
    while time < fleet.now:
        opens, closes = NEVER, NEVER
        for group in fleet.groups:
            if _short(group) > 0 and next_open(group.duties.runs, time) < opens:
                opens = next_open(group.duties.runs, time)
                closes = next_closing(group.duties.runs, opens)
        cover.counters.short_hours += max(min(closes, fleet.now) - opens, 0.0)
        time = closes
    _count_missed_days(fleet, cover)
    cover.since = fleet.now


@rule(inline=False)
def _count_missed_days(fleet: Fleet, cover: Cover) -> None:
    """Days with a rise in demand that found its group short."""
    offset = fleet.plan.calendar.hour_of_week
    while True:
        rise = NEVER
        for index in range(cover.first_group, cover.end_group):
            if _short(fleet.groups[index]) > 0:
                rise = min(rise, _next_rise(fleet.groups[index].duties, max(cover.since, cover.missed_until)))
        if rise >= fleet.now - SLACK:
            return
        day = floor((rise + offset + SLACK) / 24)
        cover.missed_until = 24 * (day + 1) - offset
        if cover.busy_days[day % 7]:
            cover.counters.missed_days += 1
        if cover.end_group - cover.first_group == len(fleet.groups):
            fleet.books.missed_weekdays[day % 7].total += 1


@rule
def _next_rise(duties: Duties, time: float) -> float:
    """At or after a time."""
    if len(duties.rises) == 0:
        return NEVER
    week = WEEK * floor((time - SLACK) / WEEK)
    place = bisect_right(duties.rises, time - SLACK - week)
    return week + (duties.rises[place] if place < len(duties.rises) else WEEK + duties.rises[0])
