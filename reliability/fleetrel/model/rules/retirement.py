"""Selling a vehicle, or writing it off, and putting a new one in its place."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import VEHICLE_COST
from fleetrel.model.rules import (
    ages,
    bookings,
    draws,
    duties,
    history,
    ledger,
    monitor,
    purchases,
    queues,
    running,
    services,
    shelves,
    tracing,
    visits,
    wear,
)
from fleetrel.model.rules.agenda import unschedule
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import DORMANT, UP, Vehicle


@rule(inline=False)
def retire(fleet: Fleet, vehicle: Vehicle) -> None:
    """As planned: its successor was ordered in time, and takes over at once. If there is no money, it runs on."""
    if fleet.plan.capped and not vehicle.successor_is_paid:
        unschedule(vehicle.diary, vehicle.type.retirement_line)
        purchases.join_queue(fleet, vehicle)
        purchases.serve_queue(fleet)
        if not vehicle.successor_is_paid:
            return
    _sell(fleet, vehicle)
    _start_anew(fleet, vehicle, vehicle.generation + 1)
    _settle_type(fleet, vehicle)


@rule(inline=False)
def write_off(fleet: Fleet, vehicle: Vehicle) -> None:
    """Its place is down until a successor comes."""
    tracing.note_vehicle(fleet, events.WRITE_OFF, vehicle, 0.0)
    _sell(fleet, vehicle)
    visits.leave_service(fleet, vehicle)
    vehicle.stream = draws.advance(vehicle.stream)
    purchases.await_delivery(fleet, vehicle)
    if fleet.plan.capped and not vehicle.successor_is_paid:
        purchases.join_queue(fleet, vehicle)
        purchases.serve_queue(fleet)


@rule(inline=False)
def take_successor(fleet: Fleet, vehicle: Vehicle) -> None:
    """Of one that was written off."""
    _start_anew(fleet, vehicle, vehicle.generation + 1)
    visits.return_to_service(fleet, vehicle)
    _settle_type(fleet, vehicle)


@rule(inline=False)
def _start_anew(fleet: Fleet, vehicle: Vehicle, generation: int) -> None:
    vehicle.generation = generation
    vehicle.written_off = vehicle.successor_is_paid = False
    vehicle.born_time, vehicle.born_use = fleet.now, vehicle.use
    vehicle.hours_before = -vehicle.use
    vehicle.km_before = -vehicle.use * vehicle.type.speed
    vehicle.band_before = -vehicle.use * vehicle.type.bands_per_hour
    history.start_new(fleet, vehicle, draws.branch(draws.branch(fleet.key, vehicle.entry.key), generation))


@rule
def _settle_type(fleet: Fleet, vehicle: Vehicle) -> None:
    """A new vehicle is up. If it is of another type, that type's record takes over."""
    if fleet.plan.itemises_renewal and fleet.books.renewals[vehicle.place].replaced == 0:
        renewal = fleet.books.renewals[vehicle.place]
        renewal.replaced, renewal.hours = 1.0, fleet.now - fleet.plan.warm_up
        renewal.successor = vehicle.type.ownership.successor if vehicle.changes_type else vehicle.type.index
    if fleet.plan.changes_types and vehicle.changes_type:
        _hand_over(fleet, vehicle, fleet.vehicles[vehicle.heir])


@rule(inline=False)
def _hand_over(fleet: Fleet, old: Vehicle, heir: Vehicle) -> None:
    """The heir takes the place's meter, its duty or its turn for one, and its account."""
    monitor.accrue_vehicle(fleet, old)
    monitor.credit_type(fleet, old, 1.0)
    monitor.credit_type(fleet, heir, -1.0)
    running.pay(fleet, heir)  # which is nothing, and starts its count of hours
    heir.use, heir.idle, heir.read_at = old.use, old.idle, old.read_at
    heir.counted_use, heir.banded_to, heir.owned_since = old.counted_use, old.banded_to, fleet.now
    heir.stage, heir.on_duty = UP, old.on_duty
    old.stage, old.on_duty = DORMANT, False
    queues.replace(old.for_duty, heir.for_duty)
    for part in old.parts:
        wear.clear_failure(part)
    _clear_diary(old)
    heir.condition = heir.type.conditions[old.condition.index if heir.type.condition < 0 else heir.type.condition]
    _start_anew(fleet, heir, old.generation)
    duties.wake(fleet, heir)


@rule
def _clear_diary(vehicle: Vehicle) -> None:
    for line in range(len(vehicle.type.diary)):
        unschedule(vehicle.diary, line)


@rule(inline=False)
def _sell(fleet: Fleet, vehicle: Vehicle) -> None:
    """With no cap, its successor is bought at the same time."""
    bought = 0.0 if fleet.plan.capped else purchases.buy(fleet, vehicle)
    resale, share = vehicle.type.ownership.resale_at_new, ages.resale_share(fleet, vehicle)
    sold = ledger.spend(fleet, vehicle.payer, fleet.books.subjects[0], VEHICLE_COST, resale, -share)
    vehicle.payer.counters.capital_cost += sold
    fleet.year.capital_cost += sold
    vehicle.account.retirements += 1
    fleet.year.retirements += 1
    tracing.note(fleet, events.RETIREMENT, vehicle.index, -1, -1, -1, 0.0, bought + sold)
    monitor.count_use_by_band(fleet, vehicle)
    for part in vehicle.parts:
        shelves.withdraw_claim(fleet, part)
        if part.failed:
            wear.count_failed_hours(fleet, vehicle, part)
        part.is_due = False
    for state in vehicle.service_states:
        services.abandon(fleet, vehicle, state)
    for booking in vehicle.bookings:
        bookings.cancel(fleet, vehicle, booking)
    _clear_diary(vehicle)
    vehicle.jobs.clear()
    vehicle.services.clear()
    vehicle.deferred.clear()
    vehicle.due_parts.clear()
    vehicle.missing = 0
    vehicle.stopped = vehicle.written_off
