"""The fixed-step monitor. At each mark it brings the figures up to date, and changes no event."""

from fleetrel.kernel.processes import clear_counters
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.books import BANDS
from fleetrel.model.accounts.categories import BAY_COST, OWNERSHIP_COST, PENALTIES
from fleetrel.model.plan.depot import Mark
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import ledger, mechanics, services, tracing, wear
from fleetrel.model.rules.ages import resale_share
from fleetrel.model.rules.downtime import accrue_coverage, accrue_waiting, accrue_work
from fleetrel.model.rules.duties import read_meter
from fleetrel.model.rules.orders import LoopError
from fleetrel.model.rules.shelves import accrue_holding
from fleetrel.model.state.fleet import Fleet, Monitor
from fleetrel.model.state.vehicles import IN_BAY, UP, Vehicle
from fleetrel.scenario.values.units import YEAR


@rule(inline=False)
def observe(fleet: Fleet, watch: Monitor) -> None:
    books, mark, last = fleet.books, fleet.plan.marks[watch.mark], watch.mark == len(fleet.plan.marks) - 1
    is_weighted = fleet.plan.counts_usage and len(fleet.plan.step_weights) > 0
    _accrue(fleet, watch.since)
    if last or watch.mark == 0 or fleet.plan.prices_failed_hours or is_weighted:
        _count_failed_hours(fleet)
    if mark.period >= 0:
        _close_period(fleet, watch, mark)
    if watch.mark == 0:
        _open_books(fleet)
    elif len(books.spent) > 0:
        _note_spending(fleet, fleet.plan.marks[watch.mark - 1].step)
    if is_weighted and watch.mark > 0:
        _weigh_usage(fleet, watch)
    watch.since = fleet.now
    watch.mark += 1
    if last:
        _close_books(fleet)
        fleet.over = True
        return
    _guard_against_runaway(fleet)
    fleet.step, fleet.year, fleet.change_outs = books.steps[mark.step], books.years[mark.year], mark.change_outs
    for group in fleet.groups:
        group.step_downtime = books.step_downtime[mark.step * len(fleet.groups) + group.duties.index]


@rule
def _guard_against_runaway(fleet: Fleet) -> None:
    failures = 0.0
    for account in fleet.books.subjects:
        failures += account.failures
    if failures > fleet.plan.most_failures:
        raise LoopError("a replication has too many failures")


@rule
def _accrue(fleet: Fleet, since: float) -> None:
    plan, overhead = fleet.plan, fleet.books.subjects[0]
    services.change_backlog(fleet, 0)
    fleet.step.up = len(fleet.vehicles)
    for group in fleet.groups:
        accrue_coverage(fleet, group)
        fleet.step.up -= group.down
    for shelf in fleet.shelves:
        accrue_holding(fleet, shelf)
    for workshop in fleet.workshops:
        if workshop.plan.paced:
            mechanics.pay_until_now(fleet, workshop)
        if ledger.is_booked(fleet, plan.bay_price):
            workshop.counters.cost += ledger.spend_since(
                fleet, fleet.nobody, overhead, BAY_COST, plan.bay_price, workshop.plan.bays / YEAR, since
            )
    for vehicle in fleet.vehicles:
        _accrue_vehicle(fleet, vehicle)
        price = vehicle.type.ownership.yearly_cost
        if ledger.is_booked(fleet, price):
            ledger.spend_since(fleet, vehicle.payer, overhead, OWNERSHIP_COST, price, 1 / YEAR, since)


@rule
def _accrue_vehicle(fleet: Fleet, vehicle: Vehicle) -> None:
    read_meter(fleet, vehicle)
    vehicle.account.running_hours += vehicle.use - vehicle.counted_use
    fleet.step.running_hours += vehicle.use - vehicle.counted_use
    vehicle.counted_use = vehicle.use
    if vehicle.stage == IN_BAY:
        accrue_work(fleet, vehicle)
    elif vehicle.stage != UP:
        accrue_waiting(fleet, vehicle)


@rule
def _note_spending(fleet: Fleet, step: int) -> None:
    subjects = fleet.books.subjects
    for index in range(len(subjects)):
        fleet.books.spent[step * len(subjects) + index].total = subjects[index].cost


@rule(inline=False)
def _weigh_usage(fleet: Fleet, watch: Monitor) -> None:
    """Add what was paid for since the last mark, at the weight of its step."""
    weight = fleet.plan.step_weights[fleet.plan.marks[watch.mark - 1].step]
    for item in range(len(fleet.books.usage)):
        usage = fleet.books.usage[item]
        usage.weighted += weight * (usage.paid - watch.paid_before[item])
        watch.paid_before[item] = usage.paid


@rule(inline=False)
def _count_failed_hours(fleet: Fleet) -> None:
    for vehicle in fleet.vehicles:
        for part in vehicle.parts:
            if part.failed and not vehicle.written_off:
                wear.count_failed_hours(fleet, vehicle, part)


@rule
def _close_period(fleet: Fleet, watch: Monitor, mark: Mark) -> None:
    """A period below the promised availability costs a penalty for each point."""
    down = 0.0
    for vehicle in fleet.vehicles:
        down += vehicle.account.downtime_hours
    availability = 1 - (down - watch.downtime_before) / mark.period_hours
    watch.downtime_before = down
    fleet.books.periods[mark.period].total = availability
    points = 100 * (fleet.plan.promised - availability)
    if points <= 1e-7:
        fleet.nobody.counters.periods_met += 1
    else:
        cost = ledger.spend(fleet, fleet.nobody, fleet.books.subjects[0], PENALTIES, fleet.plan.penalty, points)
        fleet.books.costs[PENALTIES].accrued += cost


@rule(inline=False)
def _open_books(fleet: Fleet) -> None:
    """Forget the warm-up."""
    if fleet.now > 0:
        clear_counters(fleet)
    fleet.cover.missed_until = -NEVER
    for group in fleet.groups:
        group.cover.missed_until = -NEVER
    for vehicle in fleet.vehicles:
        vehicle.visit_downtime = 0.0
        vehicle.banded_to = vehicle.use
        vehicle.payer.counters.value_at_start += _value_in_parts(fleet, vehicle, False)
        if fleet.plan.counts_usage:
            asset = fleet.books.assets[vehicle.index]
            asset.used = 1.0 if vehicle.born_time < 0 else 0.0
            asset.resale_at_start = resale_share(fleet, vehicle)


@rule(inline=False)
def _close_books(fleet: Fleet) -> None:
    for shelf in fleet.shelves:
        supply = shelf.supply
        held = supply.stock if supply.circulates else shelf.on_hand
        fleet.nobody.counters.stock_value += supply.value.mean * held
        if fleet.plan.counts_usage:
            fleet.books.holdings[supply.value.item].in_stock += held
    for vehicle in fleet.vehicles:
        count_use_by_band(fleet, vehicle)
        vehicle.payer.counters.parts_value += _value_in_parts(fleet, vehicle, True)
        _note_resale_value(fleet, vehicle)
        for state in vehicle.service_states:
            services.abandon(fleet, vehicle, state)
        if vehicle.account.stopped == 0:
            vehicle.account.first_stop = vehicle.account.running_hours
        if vehicle.stage != UP:
            tracing.note_vehicle(fleet, events.STILL_DOWN, vehicle, vehicle.visit_downtime)


@rule
def _note_resale_value(fleet: Fleet, vehicle: Vehicle) -> None:
    """The successor of one that is written off has been paid for, and is new."""
    price = vehicle.type.ownership.resale_at_new
    if ledger.is_booked(fleet, price):
        share = 1.0 if vehicle.written_off else resale_share(fleet, vehicle)
        vehicle.payer.counters.resale_value += price.mean * share
        if fleet.plan.counts_usage:
            fleet.books.assets[vehicle.index].resale_at_end = share


@rule(inline=False)
def _value_in_parts(fleet: Fleet, vehicle: Vehicle, at_end: bool) -> float:
    """Each working part's price, times the share of a life that it has left."""
    value = 0.0
    for part in vehicle.parts:
        price = part.element.options[part.fitted.kind].work.price
        if not part.failed and ledger.is_booked(fleet, price):
            left = wear.life_left(fleet, vehicle, part)
            value += price.mean * left
            if fleet.plan.counts_usage and at_end:
                fleet.books.holdings[price.item].fitted_at_end += left
            elif fleet.plan.counts_usage:
                fleet.books.holdings[price.item].fitted_at_start += left
    return value


@rule(inline=False)
def count_use_by_band(fleet: Fleet, vehicle: Vehicle) -> None:
    """In widths of a band."""
    start = vehicle.band_before + vehicle.banded_to * vehicle.type.bands_per_hour
    end = vehicle.band_before + vehicle.use * vehicle.type.bands_per_hour
    vehicle.banded_to = vehicle.use
    for band in range(BANDS):
        fleet.books.bands[band].use += max(min(end, band + 1) - max(start, band), 0.0)
