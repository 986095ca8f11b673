"""The fixed-step monitor. At each mark it brings the figures up to date, and changes no event."""

from fleetrel.kernel.processes import clear_counters
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.books import BANDS
from fleetrel.model.accounts.categories import BAY_COST, CATEGORY_COUNT, OWNERSHIP_COST, PENALTIES
from fleetrel.model.plan.depot import Mark
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import ledger, mechanics, running, services, shelves, tracing, wear
from fleetrel.model.rules.ages import resale_share
from fleetrel.model.rules.clock import hours_between
from fleetrel.model.rules.downtime import accrue_coverage, accrue_waiting, accrue_work
from fleetrel.model.rules.duties import read_meter
from fleetrel.model.rules.orders import LoopError
from fleetrel.model.state.fleet import Fleet, Monitor
from fleetrel.model.state.vehicles import DORMANT, IN_BAY, UP, Vehicle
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
    if fleet.plan.itemises_renewal and mark.year != fleet.year_number:
        _close_year(fleet, watch)
    watch.since = fleet.now
    watch.mark += 1
    if last:
        _close_books(fleet)
        fleet.over = True
        return
    if fleet.failures > fleet.plan.most_failures:
        raise LoopError("a replication has too many failures")
    fleet.step, fleet.year, fleet.change_outs = books.steps[mark.step], books.years[mark.year], mark.change_outs
    fleet.step_number, fleet.year_number = mark.step, mark.year
    for group in fleet.groups:
        group.step_downtime = books.step_downtime[mark.step * len(fleet.groups) + group.duties.index]


@rule
def _is_there(fleet: Fleet, vehicle: Vehicle) -> bool:
    return not fleet.plan.changes_types or vehicle.stage != DORMANT


@rule
def _accrue(fleet: Fleet, since: float) -> None:
    plan, overhead = fleet.plan, fleet.books.subjects[0]
    services.change_backlog(fleet, 0)
    fleet.step.up = 0.0
    for group in fleet.groups:
        accrue_coverage(fleet, group)
        fleet.step.up += group.duties.size - group.down
    for shelf in fleet.shelves:
        shelves.accrue_holding(fleet, shelf)
        shelves.count_waits(fleet, shelf)
    for workshop in fleet.workshops:
        if workshop.plan.paced:
            mechanics.pay_until_now(fleet, workshop)
        if ledger.is_booked(fleet, plan.bay_price):
            workshop.counters.cost += ledger.spend_since(
                fleet, fleet.nobody, overhead, BAY_COST, plan.bay_price, workshop.plan.bays / YEAR, since
            )
    for vehicle in fleet.vehicles:
        if _is_there(fleet, vehicle):
            accrue_vehicle(fleet, vehicle)


@rule
def accrue_vehicle(fleet: Fleet, vehicle: Vehicle) -> None:
    read_meter(fleet, vehicle)
    vehicle.account.running_hours += vehicle.use - vehicle.counted_use
    fleet.step.running_hours += vehicle.use - vehicle.counted_use
    vehicle.counted_use = vehicle.use
    if vehicle.stage == IN_BAY:
        accrue_work(fleet, vehicle)
    elif vehicle.stage != UP:
        accrue_waiting(fleet, vehicle)
    running.pay(fleet, vehicle)
    if fleet.plan.capped:
        count_overdue(fleet, vehicle)
    price = vehicle.type.ownership.yearly_cost
    if ledger.is_booked(fleet, price):
        since = max(fleet.monitor.since, vehicle.owned_since)
        ledger.spend_since(fleet, vehicle.payer, fleet.books.subjects[0], OWNERSHIP_COST, price, 1 / YEAR, since)


@rule
def count_overdue(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.overdue_since < NEVER:
        hours, vehicle.overdue_since = fleet.now - vehicle.overdue_since, fleet.now
        vehicle.payer.counters.overdue_hours += hours
        fleet.books.overdue[fleet.step_number].total += hours


@rule(inline=False)
def credit_type(fleet: Fleet, vehicle: Vehicle, sign: float) -> None:
    """A type is debited with a place's account so far when it takes the place, and credited when it leaves."""
    total, account = fleet.books.type_accounts[vehicle.type.index], vehicle.account
    total.failures += sign * account.failures
    total.road_calls += sign * account.road_calls
    total.planned_replacements += sign * account.planned_replacements
    total.services += sign * account.services
    total.downtime_hours += sign * account.downtime_hours
    total.cost += sign * account.cost
    total.visits += sign * account.visits
    total.running_hours += sign * account.running_hours
    total.retirements += sign * account.retirements
    total.vehicle_hours += sign * hours_between(vehicle.type.runs, fleet.plan.warm_up, fleet.now)


@rule(inline=False)
def _close_year(fleet: Fleet, watch: Monitor) -> None:
    """A place that waits for a successor has no vehicle."""
    books = fleet.books
    for category in range(CATEGORY_COUNT):
        total = books.costs[category].total
        books.year_costs[fleet.year_number * CATEGORY_COUNT + category].total = total - watch.cost_before[category]
        watch.cost_before[category] = total
    for vehicle in fleet.vehicles:
        if _is_there(fleet, vehicle) and not vehicle.written_off:
            year = books.type_years[fleet.year_number * len(fleet.plan.types) + vehicle.type.index]
            year.vehicles += 1
            year.age_years += (fleet.now - vehicle.born_time) / YEAR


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
        if _is_there(fleet, vehicle):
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
    fleet.failures, fleet.cover.missed_until = 0, -NEVER
    for group in fleet.groups:
        group.cover.missed_until = -NEVER
    for vehicle in fleet.vehicles:
        if not _is_there(fleet, vehicle):
            continue
        vehicle.visit_downtime = 0.0
        vehicle.banded_to = vehicle.use
        vehicle.payer.counters.value_at_start += _value_in_parts(fleet, vehicle, False)


@rule(inline=False)
def _close_books(fleet: Fleet) -> None:
    for shelf in fleet.shelves:
        supply, held = shelf.supply, shelves.parts_held(shelf)
        fleet.nobody.counters.stock_value += supply.value.mean * held
        if fleet.plan.counts_unpriced:
            fleet.books.holdings[supply.value.item].in_stock += held
    ready = 0
    for vehicle in fleet.vehicles:
        if _is_there(fleet, vehicle):
            _close_vehicle(fleet, vehicle)
            ready += not vehicle.stopped
    if 0 < fleet.plan.mission_needs <= ready:
        fleet.nobody.counters.missions_met = 1.0
    _sum_systems(fleet)


@rule
def _close_vehicle(fleet: Fleet, vehicle: Vehicle) -> None:
    count_use_by_band(fleet, vehicle)
    vehicle.payer.counters.parts_value += _value_in_parts(fleet, vehicle, True)
    if not vehicle.written_off:
        _note_resale_value(fleet, vehicle, False)
    if vehicle.successor_is_paid:
        _note_resale_value(fleet, fleet.vehicles[vehicle.heir] if vehicle.changes_type else vehicle, True)
    for state in vehicle.service_states:
        services.abandon(fleet, vehicle, state)
    if vehicle.account.stopped == 0:
        vehicle.account.first_stop = vehicle.account.running_hours
    if fleet.plan.changes_types:
        credit_type(fleet, vehicle, 1.0)
    if vehicle.stage != UP:
        tracing.note_vehicle(fleet, events.STILL_DOWN, vehicle, vehicle.visit_downtime)


@rule
def _sum_systems(fleet: Fleet) -> None:
    for system in fleet.plan.systems:
        total = fleet.books.systems[system.index]
        for subject in system.subjects:
            account = fleet.books.subjects[subject]
            total.failures += account.failures
            total.road_calls += account.road_calls
            total.planned_replacements += account.planned_replacements
            total.downtime_hours += account.downtime_hours
            total.cost += account.cost


@rule
def _note_resale_value(fleet: Fleet, vehicle: Vehicle, is_new: bool) -> None:
    """Of a vehicle, or of a new one of its type that has been paid for and is yet to come."""
    price = vehicle.type.ownership.resale_at_new
    if ledger.is_booked(fleet, price):
        share = 1.0 if is_new else resale_share(fleet, vehicle)
        vehicle.payer.counters.resale_value += price.mean * share
        if fleet.plan.counts_unpriced:
            fleet.books.holdings[price.item].resale_at_end += share


@rule(inline=False)
def _value_in_parts(fleet: Fleet, vehicle: Vehicle, at_end: bool) -> float:
    """Each working part's price, times the share of a life that it has left."""
    value = 0.0
    for part in vehicle.parts:
        price = part.element.options[part.fitted.kind].work.price
        if not part.failed and ledger.is_booked(fleet, price):
            left = wear.life_left(fleet, vehicle, part)
            value += price.mean * left
            if fleet.plan.counts_unpriced and at_end:
                fleet.books.holdings[price.item].fitted_at_end += left
            elif fleet.plan.counts_unpriced:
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
