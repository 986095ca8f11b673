"""Booking costs: each to a category, a vehicle, an element or service, a step and a year.

Rules give a quantity, and its price in the money of the horizon's start. It is inflated and
discounted here. Where usage is counted, the quantity is kept too.
"""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.categories import CATEGORY_COUNT, CHARGES
from fleetrel.model.accounts.counters import SubjectAccount
from fleetrel.model.plan.values import Price, Timetable
from fleetrel.model.rules.clock import hours_between, weight_at, weighted_hours
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Payer


@rule
def spend(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, price: Price, quantity: float) -> float:
    """Pay for so much of an item now. Returns what was paid."""
    return _spend(fleet, payer, account, category, price, quantity) if is_booked(fleet, price) else 0.0


@rule
def is_booked(fleet: Fleet, price: Price) -> bool:
    return price.mean != 0 or (fleet.plan.counts_unpriced and price.item >= 0)


def charge(fleet: Fleet, amount: float) -> None:
    """Book a cost of a user's process. It is no event of the fleet's, so a trace shows it as accrued."""
    paid = spend(fleet, fleet.nobody, fleet.books.subjects[0], CHARGES, fleet.plan.charge_price, amount)
    fleet.books.costs[CHARGES].accrued += paid


@rule(inline=False)
def spend_since(
    fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, price: Price, per_hour: float, since: float
) -> float:
    """Pay for so much of an item in each calendar hour up to now. Returns what was paid."""
    paid, present = priced_hours(fleet, fleet.plan.always, since)
    count(fleet, price, per_hour, fleet.now - since, paid, present)
    rate = price.mean * per_hour
    if rate != 0:
        accrue(fleet, payer, account, category, rate * paid, rate * present)
    return rate * paid


@rule
def priced_hours(fleet: Fleet, timetable: Timetable, since: float) -> tuple[float, float]:
    """What a rate of 1 has cost for a timetable's hours up to now, and the present value of that."""
    plan = fleet.plan
    if plan.inflation == 0:
        paid = hours_between(timetable, since, fleet.now)
    else:
        paid = weighted_hours(plan, -plan.inflation, timetable, since, fleet.now)
    if plan.discount_rate == 0:
        return paid, paid
    return paid, weighted_hours(plan, plan.discount_rate - plan.inflation, timetable, since, fleet.now)


@rule
def accrue(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, paid: float, present: float) -> None:
    """Book a cost that grows with time, and so belongs to no event of a trace."""
    fleet.books.costs[category].accrued += paid
    _book(fleet, payer, account, category, paid, present)


@rule
def put_down_to_chance(fleet: Fleet, category: int, paid: float) -> None:
    """Note that a cost which has been booked comes of a failure with chance in it."""
    fleet.year.chance_cost += paid
    if fleet.plan.itemises_renewal:
        fleet.books.year_costs[fleet.year_number * CATEGORY_COUNT + category].chance_cost += paid


@rule
def count(fleet: Fleet, price: Price, quantity: float, plain: float, paid: float, present: float) -> None:
    """Add to an item's usage: a quantity, times each of three weights."""
    if fleet.plan.counts_usage:
        usage = fleet.books.usage[price.item]
        usage.plain += quantity * plain
        usage.paid += quantity * paid
        usage.present += quantity * present


@rule(inline=False)
def _spend(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, price: Price, quantity: float) -> float:
    plan, amount = fleet.plan, price.mean * quantity
    if (plan.inflation != 0 or plan.discount_rate > 0) and fleet.weighed_at != fleet.now:
        fleet.weighed_at = fleet.now
        fleet.inflated = weight_at(plan, -plan.inflation, fleet.now) if plan.inflation != 0 else 1.0
        fleet.discounted = fleet.inflated * weight_at(plan, plan.discount_rate, fleet.now)
    count(fleet, price, quantity, 1.0, fleet.inflated, fleet.discounted)
    _book(fleet, payer, account, category, amount * fleet.inflated, amount * fleet.discounted)
    return amount * fleet.inflated


@rule
def _book(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, paid: float, present: float) -> None:
    fleet.books.costs[category].total += paid
    payer.counters.present_cost += present
    payer.account.cost += paid
    account.cost += paid
    fleet.step.cost += paid
    fleet.year.cost += paid
