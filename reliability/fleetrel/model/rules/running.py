"""The cost of running, such as fuel. A group sums its hours, and each vehicle pays for those since it last did."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.categories import RUNNING_COST
from fleetrel.model.rules import ledger
from fleetrel.model.rules.downtime import accrue_coverage
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import DORMANT, UP, PricedHours, Vehicle


@rule
def pay(fleet: Fleet, vehicle: Vehicle) -> None:
    """Call before a vehicle goes on or off duty, or down, or comes back up."""
    if fleet.plan.prices_running:
        _pay(fleet, vehicle)


@rule(inline=False)
def _pay(fleet: Fleet, vehicle: Vehicle) -> None:
    accrue_coverage(fleet, vehicle.group)
    is_down = vehicle.stage != UP and vehicle.stage != DORMANT
    _catch_up(fleet, vehicle, vehicle.driven, vehicle.group.driven, vehicle.on_duty)
    _catch_up(fleet, vehicle, vehicle.unfilled, vehicle.group.unfilled, is_down)


@rule(inline=False)
def _catch_up(fleet: Fleet, vehicle: Vehicle, then: PricedHours, now: PricedHours, owes: bool) -> None:
    plain, paid, present = now.plain - then.plain, now.paid - then.paid, now.present - then.present
    then.plain, then.paid, then.present = now.plain, now.paid, now.present
    if owes and plain > 0:
        for cost in vehicle.type.ownership.running_costs:
            rate = cost.price.mean * cost.per_hour
            ledger.count(fleet, cost.price, cost.per_hour, plain, paid, present)
            ledger.accrue(fleet, vehicle.payer, fleet.books.subjects[0], RUNNING_COST, rate * paid, rate * present)
