"""Selling a vehicle, or writing it off, and putting a new one in its place."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import FOR_VEHICLE, VEHICLE_COST
from fleetrel.model.rules import (
    ages,
    bookings,
    draws,
    history,
    ledger,
    monitor,
    services,
    shelves,
    tracing,
    visits,
    wear,
)
from fleetrel.model.rules.agenda import unschedule
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.vehicles import Vehicle


@rule(inline=False)
def retire(fleet: Fleet, vehicle: Vehicle) -> None:
    """As planned: its successor was ordered in time, and takes over at once."""
    _sell(fleet, vehicle)
    take_successor(fleet, vehicle)


@rule(inline=False)
def write_off(fleet: Fleet, vehicle: Vehicle) -> None:
    """Its place is down until a successor comes."""
    tracing.note_vehicle(fleet, events.WRITE_OFF, vehicle, 0.0)
    _sell(fleet, vehicle)
    visits.leave_service(fleet, vehicle)
    vehicle.stream = draws.advance(vehicle.stream)
    visits.be_absent(
        fleet, vehicle, FOR_VEHICLE, draws.draw(vehicle.type.ownership.delivery, vehicle.stream, draws.AGE)
    )


@rule(inline=False)
def take_successor(fleet: Fleet, vehicle: Vehicle) -> None:
    vehicle.generation += 1
    vehicle.written_off = False
    vehicle.born_time, vehicle.born_use = fleet.now, vehicle.use
    vehicle.hours_before = -vehicle.use
    vehicle.km_before = -vehicle.use * vehicle.type.speed
    vehicle.band_before = -vehicle.use * vehicle.type.bands_per_hour
    history.start_new(fleet, vehicle, draws.branch(draws.branch(fleet.key, vehicle.entry.key), vehicle.generation))


@rule(inline=False)
def _sell(fleet: Fleet, vehicle: Vehicle) -> None:
    terms, payer, overhead = vehicle.type.ownership, vehicle.payer, fleet.books.subjects[0]
    cost = ledger.spend(fleet, payer, overhead, VEHICLE_COST, terms.purchase, 1.0)
    cost += ledger.spend(fleet, payer, overhead, VEHICLE_COST, terms.resale_at_new, -ages.resale_share(fleet, vehicle))
    payer.counters.capital_cost += cost
    fleet.year.capital_cost += cost
    vehicle.account.retirements += 1
    fleet.year.retirements += 1
    tracing.note(fleet, events.RETIREMENT, vehicle.index, -1, -1, -1, 0.0, cost)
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
    for line in range(len(vehicle.type.diary)):
        unschedule(vehicle.diary, line)
    vehicle.jobs.clear()
    vehicle.services.clear()
    vehicle.deferred.clear()
    vehicle.due_parts.clear()
    vehicle.missing = 0
    vehicle.stopped = vehicle.written_off
