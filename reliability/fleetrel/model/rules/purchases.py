"""Buying a vehicle's successor. Under a cap, those that can't be afforded wait their turn for a later year."""

from math import floor
from typing import Final

from fleetrel.kernel.min_tree import set_value
from fleetrel.kernel.processes import set_alarm
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import FOR_VEHICLE, VEHICLE_COST
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import ages, draws, duties, ledger, monitor, tracing, visits
from fleetrel.model.rules.agenda import schedule
from fleetrel.model.rules.clock import SLACK, instant, snap
from fleetrel.model.state.fleet import Buyer, Fleet
from fleetrel.model.state.vehicles import Vehicle
from fleetrel.scenario.values.units import YEAR

_HEAD_START: Final = 2.0**32
"""Of write-offs in the queue: more hours than any run has."""
_ROUNDING: Final = 1e-9


@rule(inline=False)
def buy(fleet: Fleet, vehicle: Vehicle) -> float:
    """Pay for its successor, out of the account of that one's type. Returns what was paid."""
    successor, books = _bought_now(fleet, vehicle), fleet.books
    vehicle.successor_is_paid, vehicle.changes_type = True, successor.index != vehicle.index
    cost = ledger.spend(fleet, successor.payer, books.subjects[0], VEHICLE_COST, successor.type.ownership.purchase, 1.0)
    successor.payer.counters.capital_cost += cost
    fleet.year.capital_cost += cost
    if vehicle.changes_type:  # its place's account will go to the old type, up to the change
        books.type_accounts[vehicle.type.index].cost -= cost
        books.type_accounts[successor.type.index].cost += cost
    if fleet.plan.itemises_renewal:
        year = books.type_years[fleet.year_number * len(fleet.plan.types) + successor.type.index]
        year.bought += 1
        year.purchase_cost += cost
    return cost


@rule
def _bought_now(fleet: Fleet, vehicle: Vehicle) -> Vehicle:
    """The record that a successor would have, if it were bought now."""
    changes = fleet.plan.changes_types and fleet.now + SLACK >= vehicle.type.ownership.successor_from
    return fleet.vehicles[vehicle.heir] if changes else vehicle


@rule(inline=False)
def join_queue(fleet: Fleet, vehicle: Vehicle) -> None:
    """Write-offs go first, and then those that reached their limit earliest."""
    monitor.count_overdue(fleet, vehicle)
    if vehicle.written_off:
        vehicle.overdue_since, turn = NEVER, fleet.now - _HEAD_START
    else:
        by_use = fleet.now - (vehicle.use - ages.retirement_use(vehicle)) / vehicle.type.mean_use
        vehicle.overdue_since, turn = fleet.now, snap(min(by_use, ages.retirement_time(vehicle), fleet.now))
    set_value(fleet.buyer.queue, vehicle.index, turn)


@rule(inline=False)
def serve_queue(fleet: Fleet) -> None:
    """One that can't be afforded holds up those behind it."""
    buyer = fleet.buyer
    while buyer.queue.first < NEVER:
        vehicle = fleet.vehicles[buyer.queue.slot]
        price = _bought_now(fleet, vehicle).type.ownership.purchase.mean
        if price * (1 - _ROUNDING) > buyer.left:
            return
        buyer.left = max(buyer.left - price, 0.0)
        set_value(buyer.queue, vehicle.index, NEVER)
        monitor.count_overdue(fleet, vehicle)
        vehicle.overdue_since = NEVER
        tracing.note(fleet, events.PURCHASE, vehicle.index, -1, -1, -1, 0.0, buy(fleet, vehicle))
        _send_for_successor(fleet, vehicle)


@rule
def _send_for_successor(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.written_off:
        await_delivery(fleet, vehicle)
        set_alarm(vehicle, vehicle.done_at, True)
    else:
        schedule(vehicle.diary, vehicle.type.retirement_line, NEVER, fleet.now)
        duties.wake(fleet, vehicle)


@rule(inline=False)
def await_delivery(fleet: Fleet, vehicle: Vehicle) -> None:
    """The place of one that is written off is down until a successor has been paid for, and has come."""
    hours = draws.draw(vehicle.type.ownership.delivery, vehicle.stream, draws.AGE)
    visits.be_absent(fleet, vehicle, FOR_VEHICLE, hours if vehicle.successor_is_paid else NEVER)


@rule(inline=False)
def open_year(fleet: Fleet, buyer: Buyer) -> None:
    """What was left of the last one is lost. Each year of a warm-up has the first year's cap."""
    plan = fleet.plan
    year = floor((fleet.now + SLACK - plan.warm_up) / YEAR)
    cap = plan.caps[min(max(year, 0), len(plan.caps) - 1)]
    buyer.left = max(cap - plan.outlay, 0.0) if year == 0 else cap
    buyer.next_year = instant(plan, plan.warm_up + (year + 1) * YEAR)
    serve_queue(fleet)
