"""The running hours that vehicles are down, by cause; the duties that this leaves unfilled; and what both cost."""

from math import floor

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import categories
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import ledger
from fleetrel.model.rules.clock import SLACK, hours_between, hours_until, next_closing, next_in_week, next_open
from fleetrel.model.state.fleet import Fleet, Workshop
from fleetrel.model.state.vehicles import HELD, IN_BAY, QUEUED, Cover, Group, Payer, PricedHours, Vehicle


@rule
def go_down(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    accrue_coverage(fleet, group)
    group.down += 1
    vehicle.accrued_to, vehicle.accrued_hours = fleet.now, hours_run(fleet, group)
    vehicle.visit_downtime = 0.0
    if fleet.plan.prices_downtime:
        vehicle.shortfall_paid, vehicle.present_shortfall_paid = group.shortfall_each, group.present_shortfall_each


@rule
def accrue_waiting(fleet: Fleet, vehicle: Vehicle) -> None:
    """Call before a vehicle that is down, and not in a bay, changes its stage."""
    if vehicle.accrued_to < fleet.now:
        _accrue_waiting(fleet, vehicle)


@rule(inline=False)
def _accrue_waiting(fleet: Fleet, vehicle: Vehicle) -> None:
    since, causes = vehicle.accrued_to, fleet.books.causes
    down = _accrue(fleet, vehicle)
    vehicle.blame.downtime_hours += down
    if vehicle.stage == QUEUED:
        cause = categories.FOR_MECHANIC if site_of(fleet, vehicle).lacks_mechanic else categories.FOR_BAY
        causes[cause].total += _while_open(fleet, vehicle, since, down)
        fleet.step.queue_hours += fleet.now - since
    elif vehicle.stage == HELD:
        recovered = min(max(vehicle.recovered_at, since), fleet.now)
        recovering = hours_between(vehicle.type.runs, since, recovered)
        causes[categories.IN_RECOVERY].total += recovering
        causes[categories.FOR_PARTS].total += down - recovering
    else:
        causes[vehicle.absence].total += down
    if fleet.plan.prices_downtime:
        _pay_for_downtime(fleet, vehicle, since)


@rule
def accrue_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """Hours in a bay are shared among the order's jobs by their times."""
    since, causes, workshop = vehicle.accrued_to, fleet.books.causes, site_of(fleet, vehicle)
    if since == fleet.now:
        return
    down, worked = _accrue(fleet, vehicle), hours_between(workshop.plan.open, since, fleet.now)
    if not workshop.plan.paced:
        working = _while_open(fleet, vehicle, since, down) if workshop.plan.open.has_gaps else down
    elif vehicle.hands > 0:
        working = down
    else:
        causes[categories.FOR_MECHANIC].total += _while_open(fleet, vehicle, since, down)
        working = worked = 0.0
    fleet.step.worked_hours += worked
    workshop.counters.worked_hours += worked
    labour = 0.0
    for job in vehicle.work:
        share = job.hours / vehicle.work_hours
        job.account.downtime_hours += share * down
        causes[categories.CORRECTIVE if job.corrective else categories.PLANNED].total += share * working
        labour += share * job.crew
    if not workshop.plan.paced:
        count_labour(fleet, vehicle.payer, workshop, labour * worked)
    if fleet.plan.prices_downtime:
        _pay_for_downtime(fleet, vehicle, since)


@rule
def count_labour(fleet: Fleet, payer: Payer, workshop: Workshop, hours: float) -> None:
    payer.counters.labour_hours += hours
    workshop.counters.labour_hours += hours
    fleet.step.labour_hours += hours


@rule
def site_of(fleet: Fleet, vehicle: Vehicle) -> Workshop:
    return fleet.workshops[vehicle.site if fleet.plan.several_workshops else 0]


@rule
def _accrue(fleet: Fleet, vehicle: Vehicle) -> float:
    until = hours_run(fleet, vehicle.group)
    down, vehicle.accrued_hours, vehicle.accrued_to = until - vehicle.accrued_hours, until, fleet.now
    vehicle.visit_downtime += down
    vehicle.account.downtime_hours += down
    vehicle.group.step_downtime.total += down
    return down


@rule(inline=False)
def _pay_for_downtime(fleet: Fleet, vehicle: Vehicle, since: float) -> None:
    group, rate = vehicle.group, fleet.plan.downtime_price.mean
    if rate > 0:
        hours, present = ledger.priced_hours(fleet, vehicle.type.runs, since)
        _charge_to_causes(fleet, vehicle, categories.DOWNTIME_COST, rate * hours, rate * present)
    if group.required > group.duties.size - group.down:
        accrue_coverage(fleet, group)
    if group.shortfall_each > vehicle.shortfall_paid:
        present = group.present_shortfall_each - vehicle.present_shortfall_paid
        _charge_to_causes(
            fleet, vehicle, categories.SHORTFALL_COST, group.shortfall_each - vehicle.shortfall_paid, present
        )
        vehicle.shortfall_paid, vehicle.present_shortfall_paid = group.shortfall_each, group.present_shortfall_each


@rule(inline=False)
def _charge_to_causes(fleet: Fleet, vehicle: Vehicle, category: int, amount: float, present: float) -> None:
    """Put a cost of being down to elements and services, as the hours are."""
    if vehicle.stage != IN_BAY:
        ledger.accrue(fleet, vehicle.payer, vehicle.blame, category, amount, present)
        if vehicle.stopped and vehicle.by_chance:
            ledger.put_down_to_chance(fleet, category, amount)
    for job in vehicle.work:
        share = job.hours / vehicle.work_hours
        ledger.accrue(fleet, vehicle.payer, job.account, category, share * amount, share * present)
        if job.by_chance:
            ledger.put_down_to_chance(fleet, category, share * amount)


@rule
def _while_open(fleet: Fleet, vehicle: Vehicle, since: float, down: float) -> float:
    """The part of some downtime in which the workshop was open. The rest is counted as closed hours."""
    if not site_of(fleet, vehicle).plan.open.has_gaps:
        return down
    served = min(hours_between(vehicle.group.duties.served[vehicle.site], since, fleet.now), down)
    fleet.books.causes[categories.CLOSED].total += down - served
    return served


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
        if _is_any_short(fleet):
            _accrue_whole_fleet(fleet)
        fleet.cover.since = fleet.now
    cover, short = group.cover, _short(group)
    until = hours_run(fleet, group)
    hours, cover.hours_since = until - cover.hours_since, until
    group.hours_down[group.down].total += hours
    is_booked = ledger.is_booked(fleet, fleet.plan.downtime_price) or (fleet.plan.prices_downtime and short > 0)
    if fleet.plan.counts_usage and is_booked and group.down > 0 and hours > 0:
        _count_usage(fleet, group, hours)
    if fleet.plan.prices_running and hours > 0:
        _sum_running_hours(fleet, group, hours)
    if short > 0:
        cover.counters.short_hours += hours
        cover.counters.shortfall_hours += short * hours
        if fleet.plan.prices_downtime or group.duties.runs.has_gaps or group.duties.varies:
            _accrue_shortfall(fleet, group, short)
    cover.since = fleet.now


@rule
def _short(group: Group) -> int:
    return group.required - (group.duties.size - group.down)


@rule
def _is_any_short(fleet: Fleet) -> bool:
    found = False
    for group in fleet.groups:
        found |= _short(group) > 0
    return found


@rule(inline=False)
def _count_usage(fleet: Fleet, group: Group, hours: float) -> None:
    """Hours down and short. What they cost is booked to each vehicle, with its downtime."""
    plan, paid, present = fleet.plan, hours, hours
    if plan.inflation != 0 or plan.discount_rate > 0:
        paid, present = ledger.priced_hours(fleet, group.duties.runs, group.cover.since)
    ledger.count(fleet, plan.downtime_price, float(group.down), hours, paid, present)
    ledger.count(fleet, plan.shortfall_price, float(max(_short(group), 0)), hours, paid, present)


@rule(inline=False)
def _sum_running_hours(fleet: Fleet, group: Group, hours: float) -> None:
    """Where unfilled duties are charged for, the vehicles that are down share them equally."""
    paid, present = ledger.priced_hours(fleet, group.duties.runs, group.cover.since)
    _add_hours(group.driven, 1.0, hours, paid, present)
    if fleet.plan.charges_unfilled and _short(group) > 0:
        _add_hours(group.unfilled, _short(group) / group.down, hours, paid, present)


@rule
def _add_hours(total: PricedHours, share: float, plain: float, paid: float, present: float) -> None:
    total.plain += share * plain
    total.paid += share * paid
    total.present += share * present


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


@rule(inline=False)
def _count_missed_days(fleet: Fleet, cover: Cover) -> None:
    """Days with a rise in demand that found its group short."""
    offset = fleet.plan.calendar.hour_of_week
    while True:
        rise, since = NEVER, max(cover.since, cover.missed_until) - SLACK
        for index in range(cover.first_group, cover.end_group):
            if _short(fleet.groups[index]) > 0:
                rise = min(rise, next_in_week(fleet.groups[index].duties.rises, since))
        if rise >= fleet.now - SLACK:
            return
        day = floor((rise + offset + SLACK) / 24)
        cover.missed_until = 24 * (day + 1) - offset
        if cover.busy_days[day % 7]:
            cover.counters.missed_days += 1
        if cover.end_group - cover.first_group == len(fleet.groups):
            fleet.books.missed_weekdays[day % 7].total += 1
            fleet.year.missed_days += cover.busy_days[day % 7]
