"""A vehicle's day and an element's life, as SimPy processes. What happens at each step is the rules' affair."""

from typing import TYPE_CHECKING

from simpy import Event
from simpy.events import ProcessGenerator

from fleetrel.engines.processes.alarms import VEHICLE_ACTS, VISIT_ENDS
from fleetrel.model import duties, failures, parts, visits
from fleetrel.model.agenda import any_due
from fleetrel.model.state import BOOKED, HELD, QUEUED, UP, Part, Vehicle

if TYPE_CHECKING:
    from fleetrel.engines.processes.depot import Depot


class ElementProcess:
    """One position on a vehicle: its part wears, fails or falls due, and is restored."""

    def __init__(self, depot: "Depot", vehicle: Vehicle, part: Part) -> None:
        self.depot, self.vehicle, self.part = depot, vehicle, part
        self.next: Event = depot.env.event()
        """The vehicle triggers this with True when the part's life is used up, and False when its job is done."""
        self.process = depot.env.process(self.live())

    def live(self) -> ProcessGenerator:
        env, fleet = self.depot.env, self.depot.fleet
        while True:
            worn_out = yield self.next
            if worn_out:
                failures.fail(fleet, self.vehicle, self.part)
                self.next = Event(env)
                yield self.next
            parts.restore(fleet, self.vehicle, self.part)
            self.next = Event(env)


class VehicleProcess:
    """A vehicle: it runs or stands by, stops, waits for what it needs, and is worked on."""

    def __init__(self, depot: "Depot", vehicle: Vehicle) -> None:
        self.depot, self.vehicle = depot, vehicle
        self.elements = [ElementProcess(depot, vehicle, part) for part in vehicle.parts]
        self.process = depot.env.process(self.live())

    def live(self) -> ProcessGenerator:
        depot, fleet, vehicle = self.depot, self.depot.fleet, self.vehicle
        while True:
            while vehicle.stage == UP:  # until a failure stops it, or it is called in
                alarm = depot.alarm(duties.next_due(fleet, vehicle), VEHICLE_ACTS + vehicle.index)
                if (yield from self.wait(alarm)):
                    yield from self.act()
            while vehicle.stage == HELD:  # for its recovery, and for the parts that stopped it
                if (yield from self.wait(depot.alarm(visits.ready_at(fleet, vehicle), VEHICLE_ACTS + vehicle.index))):
                    self.ask_for_bay()
            if vehicle.stage == QUEUED:
                yield depot.bays.wait(vehicle)
            yield depot.alarm(vehicle.done_at, VISIT_ENDS + vehicle.index)
            visits.end_work(fleet, vehicle)
            for part in vehicle.jobs:
                yield self.elements[part.slot].next.succeed(False)
            visits.leave_workshop(fleet, vehicle)
            depot.follow_up()

    def wait(self, alarm: Event) -> ProcessGenerator:
        """Wait for an alarm, or for a bay, duty or part if one comes first. Returns whether the alarm rang."""
        depot, vehicle = self.depot, self.vehicle
        requests = []
        if vehicle.booking == BOOKED:
            requests.append(depot.bays.wait(vehicle))
        if vehicle.stage == UP and not vehicle.on_duty:
            requests.append(depot.duties.wait(vehicle))
        if vehicle.awaited > 0:
            requests.append(depot.shelves.wait(vehicle))
        if not requests:
            yield alarm
            return True
        yield depot.env.any_of([alarm, *requests])
        for request in requests:
            request.cancel()
        return alarm.processed

    def act(self) -> ProcessGenerator:
        """Something has fallen due: failures first, then planned work."""
        fleet, vehicle = self.depot.fleet, self.vehicle
        duties.read_meter(fleet, vehicle)
        while any_due(fleet, vehicle, vehicle.failures):
            yield self.elements[failures.worn_out_part(vehicle).slot].next.succeed(True)
        if vehicle.stopped:
            visits.stop(fleet, vehicle)
            self.ask_for_bay()
        else:
            visits.book_planned_work(fleet, vehicle)
            self.depot.follow_up()

    def ask_for_bay(self) -> None:
        fleet, vehicle = self.depot.fleet, self.vehicle
        if visits.ready_at(fleet, vehicle) <= fleet.now and visits.queue_for_bay(fleet, vehicle):
            visits.start_work(fleet, vehicle)
        self.depot.follow_up()
