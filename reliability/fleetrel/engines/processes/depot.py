"""A fleet in a SimPy environment: its vehicles, the resources that they share, and the monitor."""

from typing import cast

import simpy
from simpy.events import ProcessGenerator

from fleetrel.engines.processes.alarms import DISPATCH, MONITOR, PARTS_ARRIVE, Alarm
from fleetrel.engines.processes.resources import Allotted, Bays
from fleetrel.engines.processes.vehicles import VehicleProcess
from fleetrel.model import bays, duties, monitor, orders, start, tally, visits
from fleetrel.model.clock import instant
from fleetrel.model.plan import NEVER
from fleetrel.model.state import UP, Fleet

_TOTALS = {
    "failures": tally.FAILURES,
    "visits": tally.VISITS,
    "downtime_hours": tally.DOWNTIME,
    "running_hours": tally.RUNNING,
}


class Depot:
    """One replication, starting at the environment's present time. The unit of time is the hour."""

    def __init__(self, env: simpy.Environment, fleet: Fleet, seed: int, replication: int) -> None:
        self.env, self.fleet, self._origin = env, fleet, env.now
        self.bays = Bays(env, fleet.plan.bays or NEVER, self._guest_came_or_went)
        self.duties = Allotted(env, sum(kind.required for kind in fleet.plan.kinds))
        self.shelves = Allotted(env)
        self.benches = [simpy.Resource(env, supply.benches or 1) for supply in fleet.plan.supplies]
        self._dispatch_set_for = NEVER
        start.begin(fleet, seed, replication)
        for vehicle in fleet.vehicles:
            start.enter(fleet, vehicle)
            self.follow_up()
        self.vehicles = [VehicleProcess(self, vehicle) for vehicle in fleet.vehicles]
        self.finished = env.process(self._monitor())
        """Ends with the horizon."""

    @property
    def up(self) -> int:
        """How many vehicles are running or standing by."""
        return sum(vehicle.stage == UP for vehicle in self.fleet.vehicles)

    def totals(self) -> dict[str, float]:
        """The main figures so far. They are whole once `finished`, and else as of the last event or step."""
        figures, vehicles = self.fleet.tally, self.fleet.vehicles
        sums = {name: sum(figures[each.account + place] for each in vehicles) for name, place in _TOTALS.items()}
        return sums | {"cost": sum(figures[: len(tally.COST_CATEGORIES)])}

    def alarm(self, time: float, rank: int) -> simpy.Event:
        """An event at a time of the fleet's. Only the monitor's can come at the very end."""
        if time >= self.fleet.plan.end and rank != MONITOR:
            return simpy.Event(self.env)
        alarm = Alarm(self.env, max(time - (self.env.now - self._origin), 0.0), rank, time)
        alarm.callbacks.append(self._set_clock)
        return alarm

    def follow_up(self) -> None:
        """After the rules have acted: carry what they posted, and see that bays and duties are given out."""
        fleet = self.fleet
        if fleet.posted:
            for parcel in fleet.outbox[: fleet.posted]:
                carry = self._refurbish if parcel.needs_bench else self._ship
                self.env.process(carry(parcel.shelf, parcel.count, parcel.hours))
            fleet.posted = 0
        if fleet.dispatch_at != self._dispatch_set_for:
            self._dispatch_set_for = fleet.dispatch_at
            self.alarm(fleet.dispatch_at, DISPATCH).callbacks.append(self._dispatch)

    def _set_clock(self, alarm: simpy.Event) -> None:
        self.fleet.now = cast(float, alarm.value)

    def _monitor(self) -> ProcessGenerator:
        while True:
            yield self.alarm(self.fleet.monitor_at, MONITOR)
            if not monitor.observe(self.fleet):
                return

    def _refurbish(self, shelf: int, count: int, hours: float) -> ProcessGenerator:
        with self.benches[shelf].request() as bench:
            yield bench
            yield from self._ship(shelf, count, hours)

    def _ship(self, shelf: int, count: int, hours: float) -> ProcessGenerator:
        fleet = self.fleet
        yield self.alarm(instant(fleet.plan, fleet.now + hours), PARTS_ARRIVE + shelf)
        for _ in range(count):
            self.shelves.grant(orders.deliver(fleet, fleet.shelves[shelf]))

    def _dispatch(self, alarm: simpy.Event) -> None:
        fleet = self.fleet
        if fleet.dispatch_at != fleet.now:  # it has been moved since this alarm was set
            return
        while vehicle := bays.call_to_bay(fleet):
            if vehicle.stopped or visits.stop(fleet, vehicle):
                visits.start_work(fleet, vehicle)
            self.bays.grant(vehicle)
            self.follow_up()
        while vehicle := duties.give_duty(fleet):
            self.duties.grant(vehicle)
        while self.bays.guests and bays.bay_is_free(fleet):
            fleet.free_bays -= 1
            fleet.wanting_bays -= 1
            self.bays.grant(self.bays.guests.pop(0))
        bays.plan_next_dispatch(fleet)
        self._dispatch_set_for = NEVER
        self.follow_up()

    def _guest_came_or_went(self, asking: int, freed: int) -> None:
        fleet = self.fleet
        fleet.free_bays += freed
        fleet.wanting_bays += asking
        fleet.dispatch_at = max(instant(fleet.plan, self.env.now - self._origin), fleet.now)
        self.follow_up()
