"""Counting the running hours that vehicles are down, by cause, and the duties left uncovered."""

from fleetrel.model import ledger, tally
from fleetrel.model.clock import hours_between
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.state import HELD, IN_BAY, Fleet, Group, Vehicle


@rule
def accrue_coverage(fleet: Fleet, group: Group) -> None:
    """Count the hours since the number of a type's vehicles that are down last changed."""
    kind = group.kind
    hours = hours_between(kind.runs, group.since, fleet.now)
    fleet.tally[kind.tally + group.down] += hours
    if fleet.plan.shortfall_rate > 0 and kind.size - group.down < kind.required:
        rate = (kind.required - (kind.size - group.down)) * fleet.plan.shortfall_rate
        ledger.spend_since(fleet, -1, tally.OVERHEAD, tally.SHORTFALL_COST, rate, kind.runs, group.since)
    group.since = fleet.now


@rule
def accrue_downtime(fleet: Fleet, vehicle: Vehicle) -> None:
    """Count a down vehicle's hours in its present stage."""
    if vehicle.stage == IN_BAY:
        accrue_work(fleet, vehicle)
    else:
        accrue_waiting(fleet, vehicle)


@side_rule
def accrue_waiting(fleet: Fleet, vehicle: Vehicle) -> None:
    since, figures = vehicle.accrued_to, fleet.tally
    down = _accrue(fleet, vehicle)
    figures[vehicle.blame + tally.DOWNTIME] += down
    if vehicle.stage == HELD:
        recovered = min(max(vehicle.recovered_at, since), fleet.now)
        recovering = hours_between(vehicle.kind.runs, since, recovered)
        figures[tally.IN_RECOVERY] += recovering
        figures[tally.FOR_PARTS] += down - recovering
    else:
        figures[tally.FOR_BAY] += _while_open(fleet, vehicle, since, down)
        figures[fleet.step + tally.STEP_QUEUE] += fleet.now - since


@rule
def accrue_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """Hours in a bay are shared among the order's jobs by their times."""
    since, figures = vehicle.accrued_to, fleet.tally
    if since == fleet.now:
        return
    down = _accrue(fleet, vehicle)
    working = _while_open(fleet, vehicle, since, down)
    figures[fleet.step + tally.STEP_WORKED] += hours_between(fleet.plan.open, since, fleet.now)
    for part in vehicle.jobs:
        share = part.work / vehicle.work
        figures[part.element.account + tally.DOWNTIME] += share * down
        figures[tally.CORRECTIVE if part.failed else tally.PLANNED] += share * working
    for counter in vehicle.services:
        share = counter.work / vehicle.work
        figures[counter.service.account + tally.DOWNTIME] += share * down
        figures[tally.PLANNED] += share * working


@rule
def _accrue(fleet: Fleet, vehicle: Vehicle) -> float:
    kind, since = vehicle.kind, vehicle.accrued_to
    down = hours_between(kind.runs, since, fleet.now)
    vehicle.accrued_to = fleet.now
    vehicle.visit_downtime += down
    fleet.tally[vehicle.account + tally.DOWNTIME] += down
    fleet.tally[fleet.step + tally.STEP_DOWNTIME + kind.index] += down
    if fleet.plan.downtime_rate > 0:
        rate = fleet.plan.downtime_rate
        ledger.spend_since(fleet, vehicle.account, tally.OVERHEAD, tally.DOWNTIME_COST, rate, kind.runs, since)
    return down


@rule
def _while_open(fleet: Fleet, vehicle: Vehicle, since: float, down: float) -> float:
    """The part of some downtime in which the workshop was open. The rest is counted as closed hours."""
    if fleet.plan.open.always:
        return down
    served = min(hours_between(vehicle.kind.served, since, fleet.now), down)
    fleet.tally[tally.CLOSED] += down - served
    return served
