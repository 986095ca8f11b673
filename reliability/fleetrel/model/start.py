"""A replication from end to end: the processes start, used vehicles live their past, and the monitor keeps watch."""

from fleetrel.kernel.processes import ALARM, Process, process
from fleetrel.kernel.rules import rule
from fleetrel.model.life_cycle import (
    CHANGED,
    budget_year,
    demand_week,
    element_life,
    foreman_round,
    send_shipments,
    vehicle_life,
    workshop_day,
)
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import downtime, draws, duties, history, monitor, purchases, services
from fleetrel.model.rules.agenda import is_due
from fleetrel.model.state.fleet import Fleet, Monitor
from fleetrel.model.state.vehicles import DORMANT, Vehicle


@process
@rule(inline=False)
def monitor_watch(fleet: Fleet, watch: Monitor) -> Process:
    """The first process. At each mark it goes before anything else, and the last mark ends the run."""
    _begin(fleet)
    yield from _start_depot(fleet)
    past = fleet.past
    if fleet.plan.has_past and past is not None:
        past.callback_address = fleet.callback_address
        for before in past.vehicles:
            yield from _start_vehicle(past, before)
    for vehicle in fleet.vehicles:  # in order, since that is how duties go at time 0
        _take_place(fleet, vehicle)
        if vehicle.stage != DORMANT:
            yield from _enter(fleet, vehicle)
        yield from _start_vehicle(fleet, vehicle)
    while not fleet.over:
        yield watch.wait_until(fleet.plan.marks[watch.mark].time, urgent=True)
        monitor.observe(fleet, watch)


@rule
def _begin(fleet: Fleet) -> None:
    fleet.key = draws.branch(fleet.seed, fleet.replication)
    for shelf in fleet.shelves:
        shelf.stream = draws.branch(fleet.key, shelf.supply.key)


def _start_depot(fleet: Fleet) -> Process:
    yield fleet.start(foreman_round(fleet, fleet.foreman))
    for workshop in fleet.workshops:
        if workshop.plan.paced:
            yield fleet.start(workshop_day(fleet, workshop))
    for group in fleet.groups:
        if group.duties.varies:
            yield fleet.start(demand_week(fleet, group))
    if fleet.plan.capped:
        yield fleet.start(budget_year(fleet, fleet.buyer))


@rule
def _take_place(fleet: Fleet, vehicle: Vehicle) -> None:
    """Until now a copy has had its original's entry and account."""
    vehicle.entry = fleet.plan.types[vehicle.origin].entries[vehicle.number]
    vehicle.account = vehicle.payer.account = fleet.books.vehicles[vehicle.place]
    vehicle.order_for = vehicle.site = vehicle.type.home


@rule(inline=False)
def _enter(fleet: Fleet, vehicle: Vehicle) -> Process:
    """Give a vehicle its condition, its parts, its past and its duty."""
    stream = draws.branch(fleet.key, vehicle.entry.key)
    history.draw_condition(vehicle, stream)
    history.start_new(fleet, vehicle, stream)
    past = fleet.past
    if fleet.plan.has_past and past is not None:
        before = past.vehicles[vehicle.type.index]
        if history.go_back_to_new(past, before, vehicle.number, stream):
            yield from _live_past(past, before)
            history.hand_over(past, before, fleet, vehicle)
            yield from send_shipments(fleet)
    if vehicle.entry.back_in > 0:
        vehicle.stopped = True
        downtime.go_down(fleet, vehicle)
    elif duties.has_free_duty(vehicle.group):
        duties.take_duty(fleet, vehicle, 0.0)
    else:
        duties.stand_by(fleet, vehicle)
    may_wait_for_money = fleet.plan.capped and vehicle.type.retires and not vehicle.stopped
    if may_wait_for_money and is_due(fleet, vehicle, vehicle.diary, vehicle.type.retirement_line):
        purchases.join_queue(fleet, vehicle)  # before any is served, so that the most overdue goes first


@rule(inline=False)
def _start_vehicle(fleet: Fleet, vehicle: Vehicle) -> Process:
    for part in vehicle.parts:
        yield fleet.start(element_life(fleet, part))
    yield fleet.start(vehicle_life(fleet, vehicle))


def _live_past(past: Fleet, vehicle: Vehicle) -> Process:
    for known in vehicle.entry.known:
        if known.is_service:  # it is done at its known time, with all that it includes and replaces
            time = history.time_of_known_service(vehicle, known)
            yield from _live_until(past, vehicle, time)
            services.set_due(vehicle, vehicle.service_states[known.slot], NEVER, time)
    yield from _live_until(past, vehicle, 0.0)
    history.recall_known_ages(past, vehicle)


@rule(inline=False)
def _live_until(past: Fleet, vehicle: Vehicle, end: float) -> Process:
    """A past has no calendar, as its vehicles don't meet. Each alarm is rung from here."""
    yield past.tell(vehicle, CHANGED)
    while vehicle.wakes_at < end:
        past.now = vehicle.wakes_at
        yield past.tell(vehicle, ALARM)
