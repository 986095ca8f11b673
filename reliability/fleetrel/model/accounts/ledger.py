"""Booking costs: each to a category, a vehicle, an element or service, a step and a year."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.counters import SubjectAccount
from fleetrel.model.basics.clock import discount, hours_between, present_hours
from fleetrel.model.plan import Timetable
from fleetrel.model.state import Fleet, Payer, Vehicle


@rule
def spend(fleet: Fleet, vehicle: Vehicle, account: SubjectAccount, category: int, amount: float) -> None:
    if amount > 0:
        spend_by(fleet, vehicle.payer, account, category, amount)


@rule(inline=False)
def spend_by(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, amount: float) -> None:
    factor = discount(fleet.plan, fleet.now) if fleet.plan.discount_rate > 0 else 1.0
    book(fleet, payer, account, category, amount, amount * factor)


@rule(inline=False)
def spend_since(
    fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, rate: float, timetable: Timetable, since: float
) -> None:
    """Spend at a rate for each of a timetable's hours up to now."""
    hours, present = priced_hours(fleet, timetable, since)
    book(fleet, payer, account, category, rate * hours, rate * present)


@rule
def priced_hours(fleet: Fleet, timetable: Timetable, since: float) -> tuple[float, float]:
    """What a rate of 1 has cost for a timetable's hours up to now, and the present value of that."""
    hours = hours_between(timetable, since, fleet.now)
    return hours, present_hours(fleet.plan, timetable, since, fleet.now) if fleet.plan.discount_rate > 0 else hours


@rule
def book(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, amount: float, present: float) -> None:
    fleet.books.costs[category].total += amount
    payer.counters.present_cost += present
    payer.account.cost += amount
    account.cost += amount
    fleet.step.cost += amount
    fleet.year.total += amount
