"""The fixed-step monitor. At each mark it brings the figures up to date, and changes nothing else."""

from fleetrel.kernel.processes import clear_counters
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events, ledger
from fleetrel.model.accounts.books import BANDS
from fleetrel.model.accounts.categories import BAY_COST, OWNERSHIP_COST
from fleetrel.model.accounts.downtime import accrue_coverage, accrue_downtime
from fleetrel.model.parts.wear import value_left
from fleetrel.model.state import UP, Fleet, Monitor, Vehicle
from fleetrel.model.stock.shelves import accrue_holding
from fleetrel.model.vehicles.duties import read_meter


@rule(inline=False)
def observe(fleet: Fleet, watch: Monitor) -> None:
    books, mark = fleet.books, fleet.plan.marks[watch.mark]
    _accrue(fleet, watch.since)
    watch.since = fleet.now
    if watch.mark == 0:
        _open_books(fleet)
    watch.mark += 1
    if watch.mark == len(fleet.plan.marks):
        _close_books(fleet)
        fleet.over = True
        return
    fleet.step, fleet.year = books.steps[mark.step], books.years[mark.year]
    for group in fleet.groups:
        group.step_downtime = books.step_downtime[mark.step * len(fleet.groups) + group.type.index]


@rule
def _accrue(fleet: Fleet, since: float) -> None:
    plan, overhead = fleet.plan, fleet.books.subjects[0]
    for group in fleet.groups:
        accrue_coverage(fleet, group)
    for shelf in fleet.shelves:
        accrue_holding(fleet, shelf)
    for vehicle in fleet.vehicles:
        _accrue_use(fleet, vehicle)
        if vehicle.stage != UP:
            accrue_downtime(fleet, vehicle)
        rate = vehicle.type.cost_per_hour
        if rate > 0:
            ledger.spend_since(fleet, vehicle.payer, overhead, OWNERSHIP_COST, rate, plan.calendar, since)
    if plan.bay_rate > 0:
        ledger.spend_since(fleet, fleet.nobody, overhead, BAY_COST, plan.bay_rate, plan.calendar, since)


@rule
def _accrue_use(fleet: Fleet, vehicle: Vehicle) -> None:
    read_meter(fleet, vehicle)
    vehicle.account.running_hours += vehicle.use - vehicle.counted_use
    fleet.step.running_hours += vehicle.use - vehicle.counted_use
    vehicle.counted_use = vehicle.use


@rule(inline=False)
def _open_books(fleet: Fleet) -> None:
    """Forget the warm-up."""
    if fleet.now > 0:
        clear_counters(fleet)
        for vehicle in fleet.vehicles:
            vehicle.visit_downtime = 0.0
    for vehicle in fleet.vehicles:
        vehicle.payer.counters.value_at_start += _value_in_parts(fleet, vehicle)


@rule(inline=False)
def _close_books(fleet: Fleet) -> None:
    for shelf in fleet.shelves:
        supply = shelf.supply
        fleet.nobody.counters.stock_value += supply.price * (supply.stock if supply.circulates else shelf.on_hand)
    for vehicle in fleet.vehicles:
        _count_use_by_band(fleet, vehicle)
        vehicle.payer.counters.parts_value += _value_in_parts(fleet, vehicle)
        if vehicle.account.stopped == 0:
            vehicle.account.first_stop = vehicle.account.running_hours
        if vehicle.stage != UP:
            events.note_vehicle(fleet, events.STILL_DOWN, vehicle, vehicle.visit_downtime)


@rule(inline=False)
def _value_in_parts(fleet: Fleet, vehicle: Vehicle) -> float:
    value = 0.0
    for part in vehicle.parts:
        value += value_left(fleet, vehicle, part)
    return value


@rule
def _count_use_by_band(fleet: Fleet, vehicle: Vehicle) -> None:
    """In widths of a band."""
    end = vehicle.band_before + vehicle.use * vehicle.type.bands_per_hour
    start = end - vehicle.account.running_hours * vehicle.type.bands_per_hour
    for band in range(BANDS):
        fleet.books.bands[band].use += max(min(end, band + 1) - max(start, band), 0.0)
