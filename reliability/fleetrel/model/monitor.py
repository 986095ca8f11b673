"""The fixed-step monitor. At each mark it brings the figures up to date, and changes nothing else."""

from fleetrel.model import ledger, tally
from fleetrel.model.downtime import accrue_coverage, accrue_downtime
from fleetrel.model.duties import read_meter
from fleetrel.model.parts import value_left
from fleetrel.model.rule import rule, side_rule
from fleetrel.model.state import UP, Fleet, Vehicle
from fleetrel.model.stock import accrue_holding


@side_rule
def observe(fleet: Fleet) -> bool:
    """Call at `fleet.monitor_at`, before anything else at that instant. False once the run is over."""
    plan = fleet.plan
    _accrue(fleet)
    if fleet.mark == len(plan.marks) - 1:
        _close_books(fleet)
        return False
    if fleet.mark == 0:
        _open_books(fleet)
    fleet.step = plan.marks[fleet.mark].step
    fleet.year = plan.marks[fleet.mark].year
    fleet.mark += 1
    fleet.monitor_at = plan.marks[fleet.mark].time
    return True


@rule
def _accrue(fleet: Fleet) -> None:
    plan, since = fleet.plan, fleet.monitored_to
    for group in fleet.groups:
        accrue_coverage(fleet, group)
    for shelf in fleet.shelves:
        accrue_holding(fleet, shelf)
    for vehicle in fleet.vehicles:
        _accrue_use(fleet, vehicle)
        if vehicle.stage != UP:
            accrue_downtime(fleet, vehicle)
        rate = vehicle.kind.cost_per_hour
        if rate > 0:
            ledger.spend_since(fleet, vehicle.account, tally.OVERHEAD, tally.VEHICLE_COST, rate, plan.calendar, since)
    if plan.bay_rate > 0:
        ledger.spend_since(fleet, -1, tally.OVERHEAD, tally.BAY_COST, plan.bay_rate, plan.calendar, since)
    fleet.monitored_to = fleet.now


@rule
def _accrue_use(fleet: Fleet, vehicle: Vehicle) -> None:
    read_meter(fleet, vehicle)
    fleet.tally[vehicle.account + tally.RUNNING] += vehicle.use - vehicle.counted_use
    fleet.tally[fleet.step + tally.STEP_RUNNING] += vehicle.use - vehicle.counted_use
    vehicle.counted_use = vehicle.use


@side_rule
def _open_books(fleet: Fleet) -> None:
    """Forget the warm-up."""
    if fleet.now > 0:
        for figure in range(len(fleet.tally)):
            fleet.tally[figure] = 0.0
        for vehicle in fleet.vehicles:
            vehicle.visit_downtime = 0.0
    fleet.tally[tally.VALUE_AT_START] = _value_in_parts(fleet)


@side_rule
def _close_books(fleet: Fleet) -> None:
    figures = fleet.tally
    figures[tally.VALUE_AT_END] = _value_in_parts(fleet)
    for shelf in fleet.shelves:
        supply = shelf.supply
        figures[tally.STOCK_VALUE] += supply.price * (supply.stock if supply.circulates else shelf.on_hand)
    for vehicle in fleet.vehicles:
        _count_use_by_band(fleet, vehicle)
        if figures[vehicle.account + tally.STOPPED] == 0:
            figures[vehicle.account + tally.FIRST_STOP] = figures[vehicle.account + tally.RUNNING]
        if vehicle.stage != UP:
            ledger.note_vehicle(fleet, ledger.STILL_DOWN, vehicle, vehicle.visit_downtime)


@side_rule
def _value_in_parts(fleet: Fleet) -> float:
    value = 0.0
    for vehicle in fleet.vehicles:
        for part in vehicle.parts:
            value += value_left(fleet, vehicle, part)
    return value


@rule
def _count_use_by_band(fleet: Fleet, vehicle: Vehicle) -> None:
    """In widths of a band."""
    end = vehicle.band_before + vehicle.use * vehicle.kind.bands_per_hour
    start = end - fleet.tally[vehicle.account + tally.RUNNING] * vehicle.kind.bands_per_hour
    for band in range(tally.BANDS):
        fleet.tally[fleet.plan.bands + tally.BAND_USE + band] += max(min(end, band + 1) - max(start, band), 0.0)
