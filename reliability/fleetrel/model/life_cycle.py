"""The order in which things happen: an element's life, a vehicle's day, a shipment's trip and the foreman's round.

These are SimPy processes, and the compiled engine runs the very same ones. What each step does is a rule's affair.
"""

from fleetrel.kernel.processes import ALARM, Process, process
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts.categories import DOWN_AT_START
from fleetrel.model.rules import (
    bays,
    bookings,
    demand,
    diary,
    duties,
    failures,
    jobs,
    mechanics,
    orders,
    purchases,
    retirement,
    services,
    shelves,
    visits,
    wear,
)
from fleetrel.model.rules.agenda import any_due, diary_is_due
from fleetrel.model.rules.clock import instant, next_step
from fleetrel.model.state.fleet import Buyer, Fleet, Foreman, Workshop
from fleetrel.model.state.parts import Part, Shipment
from fleetrel.model.state.vehicles import Group, Vehicle

WORN_OUT, PART_ARRIVED, JOB_DONE = 1, 2, 3
"""What a part may be told."""
CALLED_IN, CHANGED = 1, 2
"""What a vehicle may be told: to go to a workshop, or to look again at what it is waiting for."""


@process
def element_life(fleet: Fleet, part: Part) -> Process:
    """One position on a vehicle. Its part wears, fails or falls due, waits for a spare and a job, and is restored."""
    while True:
        news = yield part.wait()
        vehicle = fleet.vehicles[part.vehicle]
        if news == WORN_OUT:
            failures.fail(fleet, vehicle, part)
        elif news == PART_ARRIVED:
            orders.take_delivery(fleet, vehicle, part)
        else:
            wear.restore(fleet, vehicle, part)


@process
@rule(inline=False)
def vehicle_life(fleet: Fleet, vehicle: Vehicle) -> Process:
    if vehicle.type.starts_down and vehicle.stopped:
        visits.be_absent(fleet, vehicle, DOWN_AT_START, vehicle.entry.back_in)
        yield from _until_done(vehicle)
        visits.return_to_service(fleet, vehicle)
    while True:
        yield from _in_service(fleet, vehicle)
        if fleet.plan.is_prehistory:  # a used vehicle's past visits took no time, and waited for nothing
            yield from _work_takes_effect(fleet, vehicle)
            orders.close_order(vehicle)
        elif vehicle.type.retires and vehicle.written_off:
            retirement.write_off(fleet, vehicle)
            yield from send_shipments(fleet)
            yield from _until_done(vehicle)
            retirement.take_successor(fleet, vehicle)
        else:
            yield from _visit(fleet, vehicle)


def _in_service(fleet: Fleet, vehicle: Vehicle) -> Process:
    """Run or stand by, until the vehicle is stopped or called in. Ends with a work order, or a write-off."""
    while True:
        news = yield vehicle.wait_until(duties.next_due(fleet, vehicle))
        goes_in = news == CALLED_IN
        if news == ALARM:
            duties.read_meter(fleet, vehicle)
            if diary_is_due(fleet, vehicle):
                diary.act_on_what_is_due(fleet, vehicle)
            while any_due(fleet, vehicle, vehicle.failures):
                yield fleet.tell(failures.worn_out_part(vehicle), WORN_OUT)
            goes_in = vehicle.stopped or bookings.goes_in_now(fleet, vehicle)
        if goes_in and not (vehicle.type.retires and vehicle.written_off):
            goes_in = orders.make_order(fleet, vehicle)
        yield from send_shipments(fleet)
        if goes_in:
            return


def _visit(fleet: Fleet, vehicle: Vehicle) -> Process:
    visits.stop(fleet, vehicle)
    if vehicle.stopped and visits.ready_at(fleet, vehicle) > fleet.now:  # for its recovery, and its parts
        while (yield vehicle.wait_until(visits.ready_at(fleet, vehicle))) != ALARM:
            yield from send_shipments(fleet)
    while True:  # twice, if it finds no bay and overflows to another workshop
        if visits.sets_off(fleet, vehicle):
            yield from _until_done(vehicle)
        if not vehicle.has_bay and visits.must_queue(fleet, vehicle):
            while (yield vehicle.wait()) != CALLED_IN:
                pass
        if vehicle.has_bay:
            break
    jobs.start_work(fleet, vehicle)
    yield from _until_done(vehicle)
    yield from _work_takes_effect(fleet, vehicle)
    jobs.end_work(fleet, vehicle)
    visits.leave_bay(fleet, vehicle)
    if visits.sets_off(fleet, vehicle):
        yield from _until_done(vehicle)
    visits.return_to_service(fleet, vehicle)


def _until_done(vehicle: Vehicle) -> Process:
    while (yield vehicle.wait_until(vehicle.done_at, urgent=True)) != ALARM:
        pass


def _work_takes_effect(fleet: Fleet, vehicle: Vehicle) -> Process:
    if vehicle.type.has_services and len(vehicle.services) > 0:
        services.complete_services(fleet, vehicle)
    for part in vehicle.jobs:
        yield fleet.tell(part, JOB_DONE)


def send_shipments(fleet: Fleet) -> Process:
    """Set off whatever the rules have just ordered."""
    if fleet.plan.has_stock and len(fleet.pending_shipments) > 0:
        for shipment in fleet.pending_shipments:
            yield fleet.start(shipment_trip(fleet, shipment))
        fleet.pending_shipments.clear()


@process
@rule(inline=False)
def shipment_trip(fleet: Fleet, shipment: Shipment) -> Process:
    """Parts on their way to a shelf, from a supplier or another store, or by way of a bench."""
    if shelves.must_wait(fleet, shipment):
        yield shipment.wait()
    yield shipment.wait_until(instant(fleet.plan, fleet.now + shipment.hours), urgent=True)
    for _ in range(shipment.count):
        claim = shelves.receive(fleet, shipment)
        if claim.owner >= 0:
            yield fleet.tell(fleet.vehicles[claim.owner].parts[claim.slot], PART_ARRIVED)
            yield fleet.tell(fleet.vehicles[claim.owner], CHANGED)
    shelves.finish(fleet, shipment)


@process
def foreman_round(fleet: Fleet, foreman: Foreman) -> Process:
    """Give out bays, then duties. The rules ring the foreman's alarm when there may be any to give."""
    while True:
        yield foreman.wait_until(bays.next_round(fleet))
        called = bays.call_next(fleet)
        while called >= 0:
            yield fleet.tell(fleet.vehicles[called], CALLED_IN)
            called = bays.call_next(fleet)
        duties.give_duties(fleet)
        bays.finish_round(fleet)


@process
@rule(inline=False)
def workshop_day(fleet: Fleet, workshop: Workshop) -> Process:
    """Where mechanics matter, they are shared out afresh as each job ends and each shift changes."""
    while True:
        yield workshop.wait_until(mechanics.share_out(fleet, workshop), urgent=True)


@process
@rule(inline=False)
def demand_week(fleet: Fleet, group: Group) -> Process:
    """Where demand varies, vehicles come off duty as it falls, and the foreman sends them out as it rises."""
    demand.find_next_fall(fleet, group)
    while True:
        yield group.wait_until(instant(fleet.plan, next_step(group.duties.demand, fleet.now)))
        demand.follow_demand(fleet, group)


@process
@rule(inline=False)
def budget_year(fleet: Fleet, buyer: Buyer) -> Process:
    """Under a cap on purchases, each year's money goes first to the vehicles that are waiting for it."""
    while True:
        yield buyer.wait_until(buyer.next_year, urgent=True)
        purchases.open_year(fleet, buyer)
