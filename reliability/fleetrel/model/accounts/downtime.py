"""Counting the running hours that vehicles are down, by cause, and the duties left uncovered."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import ledger
from fleetrel.model.accounts.categories import (
    CLOSED,
    CORRECTIVE,
    DOWNTIME_COST,
    FOR_BAY,
    FOR_PARTS,
    IN_RECOVERY,
    PLANNED,
    SHORTFALL_COST,
)
from fleetrel.model.basics.clock import hours_between
from fleetrel.model.state import HELD, IN_BAY, Fleet, Group, Vehicle


@rule
def accrue_coverage(fleet: Fleet, group: Group) -> None:
    """Count the hours since the number of a type's vehicles that are down last changed."""
    kind = group.type
    group.hours_down[group.down].total += hours_between(kind.runs, group.since, fleet.now)
    if fleet.plan.shortfall_rate > 0 and kind.size - group.down < kind.required:
        rate = (kind.required - (kind.size - group.down)) * fleet.plan.shortfall_rate / group.down
        hours, present = ledger.priced_hours(fleet, kind.runs, group.since)
        group.shortfall_each += rate * hours
        group.present_shortfall_each += rate * present
    group.since = fleet.now


@rule
def go_down(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    accrue_coverage(fleet, group)
    group.down += 1
    vehicle.accrued_to = fleet.now
    vehicle.visit_downtime = 0.0
    vehicle.shortfall_paid, vehicle.present_shortfall_paid = group.shortfall_each, group.present_shortfall_each


@rule
def accrue_downtime(fleet: Fleet, vehicle: Vehicle) -> None:
    """Count a down vehicle's hours in its present stage."""
    if vehicle.stage == IN_BAY:
        accrue_work(fleet, vehicle)
    else:
        accrue_waiting(fleet, vehicle)


@rule(inline=False)
def accrue_waiting(fleet: Fleet, vehicle: Vehicle) -> None:
    since, causes = vehicle.accrued_to, fleet.books.causes
    down = _accrue(fleet, vehicle)
    vehicle.blame.downtime_hours += down
    if vehicle.stage == HELD:
        recovered = min(max(vehicle.recovered_at, since), fleet.now)
        recovering = hours_between(vehicle.type.runs, since, recovered)
        causes[IN_RECOVERY].total += recovering
        causes[FOR_PARTS].total += down - recovering
    else:
        causes[FOR_BAY].total += _while_open(fleet, vehicle, since, down)
        fleet.step.queue_hours += fleet.now - since
    if fleet.plan.prices_downtime:
        _pay_for_downtime(fleet, vehicle, since)


@rule
def accrue_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """Hours in a bay are shared among the order's jobs by their times."""
    since, causes = vehicle.accrued_to, fleet.books.causes
    if since == fleet.now:
        return
    down = _accrue(fleet, vehicle)
    working = _while_open(fleet, vehicle, since, down)
    fleet.step.worked_hours += hours_between(fleet.plan.open, since, fleet.now)
    for part in vehicle.jobs:
        share = part.work / vehicle.work
        part.account.downtime_hours += share * down
        causes[CORRECTIVE if part.failed else PLANNED].total += share * working
    for state in vehicle.services:
        share = state.work / vehicle.work
        state.account.downtime_hours += share * down
        causes[PLANNED].total += share * working
    if fleet.plan.prices_downtime:
        _pay_for_downtime(fleet, vehicle, since)


@rule
def _accrue(fleet: Fleet, vehicle: Vehicle) -> float:
    down = hours_between(vehicle.type.runs, vehicle.accrued_to, fleet.now)
    vehicle.accrued_to = fleet.now
    vehicle.visit_downtime += down
    vehicle.account.downtime_hours += down
    vehicle.group.step_downtime.total += down
    return down


@rule(inline=False)
def _pay_for_downtime(fleet: Fleet, vehicle: Vehicle, since: float) -> None:
    """The vehicles that are down share the cost of a shortfall equally."""
    group, rate = vehicle.group, fleet.plan.downtime_rate
    if rate > 0:
        hours, present = ledger.priced_hours(fleet, vehicle.type.runs, since)
        _charge_to_causes(fleet, vehicle, DOWNTIME_COST, rate * hours, rate * present)
    accrue_coverage(fleet, group)
    if group.shortfall_each > vehicle.shortfall_paid:
        present = group.present_shortfall_each - vehicle.present_shortfall_paid
        _charge_to_causes(fleet, vehicle, SHORTFALL_COST, group.shortfall_each - vehicle.shortfall_paid, present)
        vehicle.shortfall_paid, vehicle.present_shortfall_paid = group.shortfall_each, group.present_shortfall_each


@rule(inline=False)
def _charge_to_causes(fleet: Fleet, vehicle: Vehicle, category: int, amount: float, present: float) -> None:
    """Put a cost of being down to elements and services, as the hours are."""
    if vehicle.stage != IN_BAY:
        ledger.book(fleet, vehicle.payer, vehicle.blame, category, amount, present)
        return
    for part in vehicle.jobs:
        share = part.work / vehicle.work
        ledger.book(fleet, vehicle.payer, part.account, category, share * amount, share * present)
    for state in vehicle.services:
        share = state.work / vehicle.work
        ledger.book(fleet, vehicle.payer, state.account, category, share * amount, share * present)


@rule
def _while_open(fleet: Fleet, vehicle: Vehicle, since: float, down: float) -> float:
    """The part of some downtime in which the workshop was open. The rest is counted as closed hours."""
    if fleet.plan.open.always:
        return down
    served = min(hours_between(vehicle.type.served, since, fleet.now), down)
    fleet.books.causes[CLOSED].total += down - served
    return served
