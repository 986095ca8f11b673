"""Booking costs: each to a category, a vehicle, an element or service, a step and a year.

Rules give amounts in the money of the horizon's start. They are inflated and discounted here.
"""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.counters import SubjectAccount
from fleetrel.model.basics.clock import weight_at, weighted_hours
from fleetrel.model.plan.values import Timetable
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Payer, Vehicle


@rule
def spend(fleet: Fleet, vehicle: Vehicle, account: SubjectAccount, category: int, amount: float) -> float:
    """Returns what was paid."""
    return spend_by(fleet, vehicle.payer, account, category, amount) if amount != 0 else 0.0


@rule(inline=False)
def spend_by(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, amount: float) -> float:
    plan = fleet.plan
    paid = amount * weight_at(plan, -plan.inflation, fleet.now) if plan.inflation != 0 else amount
    present = paid * weight_at(plan, plan.discount_rate, fleet.now) if plan.discount_rate > 0 else paid
    _book(fleet, payer, account, category, paid, present)
    return paid


@rule(inline=False)
def spend_since(
    fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, rate: float, timetable: Timetable, since: float
) -> float:
    """Spend at a rate for each of a timetable's hours up to now. Returns what was paid."""
    hours, present = priced_hours(fleet, timetable, since)
    accrue(fleet, payer, account, category, rate * hours, rate * present)
    return rate * hours


@rule
def priced_hours(fleet: Fleet, timetable: Timetable, since: float) -> tuple[float, float]:
    """What a rate of 1 has cost for a timetable's hours up to now, and the present value of that."""
    plan = fleet.plan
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
def _book(fleet: Fleet, payer: Payer, account: SubjectAccount, category: int, paid: float, present: float) -> None:
    fleet.books.costs[category].total += paid
    payer.counters.present_cost += present
    payer.account.cost += paid
    account.cost += paid
    fleet.step.cost += paid
    fleet.year.cost += paid
