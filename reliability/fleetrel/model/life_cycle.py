"""The order in which things happen: an element's life, a vehicle's day, a shipment's trip and the foreman's round.

These are SimPy processes, and the compiled engine runs the very same ones. What each step does is a rule's affair.
"""

from fleetrel.kernel.processes import ALARM, Process, process
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import downtime
from fleetrel.model.basics.agenda import any_due
from fleetrel.model.basics.clock import instant
from fleetrel.model.parts import failures, wear
from fleetrel.model.state import Fleet, Foreman, Part, Shipment, Vehicle
from fleetrel.model.stock import shelves, shipments
from fleetrel.model.vehicles import duties
from fleetrel.model.workshop import bays, guests, orders, services, visits

WORN_OUT, PART_ARRIVED, JOB_DONE = 1, 2, 3
"""What a part may be told."""
CALLED_IN, CHANGED = 1, 2
"""What a vehicle may be told: to take a bay, or to look again at what it is waiting for."""


@process
def element_life(fleet: Fleet, part: Part) -> Process:
    """One position on a vehicle. Its part wears, fails or falls due, waits for its spare and its job, and is restored."""
    while True:
        news = yield part.wait()
        while news != JOB_DONE:
            if news == WORN_OUT:
                failures.fail(fleet, fleet.vehicles[part.vehicle], part)
            else:
                orders.take_delivery(fleet, fleet.vehicles[part.vehicle], part)
            news = yield part.wait()
        wear.restore(fleet, fleet.vehicles[part.vehicle], part)


@process
@rule(inline=False)
def vehicle_life(fleet: Fleet, vehicle: Vehicle) -> Process:
    while True:
        yield from _in_service(fleet, vehicle)
        if fleet.plan.is_prehistory:  # a used vehicle's past visits took no time, and waited for nothing
            yield from _work_takes_effect(fleet, vehicle)
            orders.close_order(vehicle)
            continue
        visits.leave_service(fleet, vehicle)
        if vehicle.stopped:
            yield from _wait_for_bay(fleet, vehicle)
        visits.start_work(fleet, vehicle)
        while (yield vehicle.wait_until(vehicle.done_at, urgent=True)) != ALARM:
            pass
        downtime.accrue_work(fleet, vehicle)
        yield from _work_takes_effect(fleet, vehicle)
        visits.return_to_service(fleet, vehicle)


def _in_service(fleet: Fleet, vehicle: Vehicle) -> Process:
    """Run or stand by until a failure stops the vehicle, or it is called in. Ends with a work order."""
    while True:
        news = yield vehicle.wait_until(duties.next_due(fleet, vehicle))
        goes_in = news == CALLED_IN
        if news == ALARM:
            duties.read_meter(fleet, vehicle)
            while any_due(fleet, vehicle, vehicle.failures):
                yield fleet.tell(failures.worn_out_part(vehicle), WORN_OUT)
            goes_in = vehicle.stopped or visits.goes_in_for_planned_work(fleet, vehicle)
        if goes_in:
            visits.cancel_booking(fleet, vehicle)
            goes_in = orders.make_order(fleet, vehicle)
        yield from send_shipments(fleet)
        if goes_in:
            return


def _wait_for_bay(fleet: Fleet, vehicle: Vehicle) -> Process:
    """A stopped vehicle waits for its recovery and for the parts that stopped it, and then queues."""
    if visits.ready_at(fleet, vehicle) > fleet.now:
        while (yield vehicle.wait_until(visits.ready_at(fleet, vehicle))) != ALARM:
            pass
    if visits.join_queue(fleet, vehicle):
        while (yield vehicle.wait()) != CALLED_IN:
            pass


def _work_takes_effect(fleet: Fleet, vehicle: Vehicle) -> Process:
    if len(vehicle.services) > 0:
        services.complete_services(fleet, vehicle)
    for part in vehicle.jobs:
        yield fleet.tell(part, JOB_DONE)


def send_shipments(fleet: Fleet) -> Process:
    """Set off whatever the rules have just ordered."""
    for shipment in fleet.pending_shipments:
        yield fleet.start(shipment_trip(fleet, shipment))
    fleet.pending_shipments.clear()


@process
@rule(inline=False)
def shipment_trip(fleet: Fleet, shipment: Shipment) -> Process:
    """Parts on their way to a shelf, from a supplier or by way of a bench."""
    if shipments.must_queue_for_bench(fleet, shipment):
        yield shipment.wait()
    yield shipment.wait_until(instant(fleet.plan, fleet.now + shipment.hours), urgent=True)
    for _ in range(shipment.count):
        part = shelves.receive(fleet, fleet.shelves[shipment.shelf])
        if part is not None:
            yield fleet.tell(fleet.vehicles[part.vehicle].parts[part.slot], PART_ARRIVED)
            yield fleet.tell(fleet.vehicles[part.vehicle], CHANGED)
    shipments.finish(fleet, shipment)


@process
@rule(inline=False)
def foreman_round(fleet: Fleet, foreman: Foreman) -> Process:
    """Give out bays, then duties. The rules ring the foreman's alarm when there may be any to give."""
    while True:
        yield foreman.wait_until(bays.next_round(fleet))
        while True:
            called = bays.call_to_bay(fleet)
            if called < 0:
                break
            yield fleet.tell(fleet.vehicles[called], CALLED_IN)
        while True:
            relief = duties.give_duty(fleet)
            if relief < 0:
                break
            yield fleet.tell(fleet.vehicles[relief], CHANGED)
        guests.lend(fleet)
