"""The compiled engine's clock: it finds what happens next, and calls the rules for it.

Each vehicle has one alarm, kept in a tournament tree, and parcels wait in a heap. At one instant the monitor
goes first, then parts arrive, visits end, vehicles act in order, and bays and duties are given out.
"""

from dataclasses import dataclass

from fleetrel.engines.compiled.bridge import prefetch
from fleetrel.engines.compiled.parcels import Parcels, next_arrival, pop_parcel, push_parcel
from fleetrel.model import bays, duties, failures, monitor, orders, parts, start, visits
from fleetrel.model.agenda import set_due
from fleetrel.model.clock import TICKS, instant
from fleetrel.model.plan import NEVER
from fleetrel.model.rule import Bits, Buffer, rule, side_rule
from fleetrel.model.state import HELD, IN_BAY, UP, Dues, Fleet, Vehicle

_CACHED_VEHICLES = 512


@dataclass(slots=True, eq=False)
class Loop:
    fleet: Fleet
    alarms: Dues
    """By vehicle: its alarm's place in the order of events."""
    times: list[float]
    """And its alarm's time."""
    parcels: Parcels
    benches: tuple[list[float], ...]
    """By shelf, when each bench is next free."""
    parcel_at: float = NEVER
    entered: int = 0


def new_loop(fleet: Fleet) -> Loop:
    supplies = fleet.plan.supplies
    room = sum(supply.stock + supply.positions for supply in supplies)
    benches = tuple([0.0] * min(supply.benches, supply.stock + supply.positions) for supply in supplies)
    count = len(fleet.vehicles)
    return Loop(fleet, Dues.for_slots(count), [NEVER] * count, Parcels(Buffer(room), Buffer(room)), benches)


@side_rule
def advance(loop: Loop, seed: Bits, replication: Bits, budget: int) -> int:
    """Take up to `budget` steps of a replication. Returns what is left of that, or -1 if it isn't over."""
    fleet, alarms = loop.fleet, loop.alarms
    while loop.entered < len(fleet.vehicles):
        if budget <= 0:
            return -1
        budget -= _enter_next(loop, seed, replication)
    while budget > 0:
        budget -= 1
        index = alarms.slot
        time = loop.times[index]
        if time < min(fleet.monitor_at, loop.parcel_at) and time <= fleet.dispatch_at:
            fleet.now = time
            if alarms.leaves > _CACHED_VEHICLES:
                _fetch_ahead(fleet, alarms)
            _wake(loop, fleet, fleet.vehicles[index])
        elif fleet.monitor_at <= min(loop.parcel_at, fleet.dispatch_at):
            fleet.now = fleet.monitor_at
            if not monitor.observe(fleet):
                return budget
        elif loop.parcel_at <= fleet.dispatch_at:
            fleet.now = loop.parcel_at
            _unpack(loop, fleet)
        else:
            fleet.now = fleet.dispatch_at
            _dispatch(loop, fleet)
    return -1


@side_rule
def _enter_next(loop: Loop, seed: Bits, replication: Bits) -> int:
    """Returns about how many steps that was worth."""
    fleet = loop.fleet
    if loop.entered == 0:
        start.begin(fleet, seed, replication)
    vehicle = fleet.vehicles[loop.entered]
    loop.entered += 1
    start.enter(fleet, vehicle)
    _settle_apart(loop, fleet, vehicle)
    return len(vehicle.parts) * (1 if fleet.past is None else 20)


@side_rule
def _fetch_ahead(fleet: Fleet, alarms: Dues) -> None:
    """A large fleet doesn't fit in the cache. Fetch this vehicle's lists, and the vehicle likely to be next."""
    vehicle = fleet.vehicles[alarms.slot]
    prefetch(fleet.vehicles[alarms.slots[2] ^ alarms.slots[3] ^ alarms.slot], 96)
    if vehicle.stage == UP:
        prefetch(vehicle, 96)
        prefetch(vehicle.jobs, 1)
        prefetch(vehicle.deferred, 1)
        prefetch(vehicle.failures.use.at, 32)
        prefetch(vehicle.failures.use.slots, 32)
        prefetch(vehicle.parts, 16)
        prefetch(vehicle.parts[vehicle.failures.use.slot], 32)


@rule
def _wake(loop: Loop, fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.stage == IN_BAY:
        visits.end_work(fleet, vehicle)
        for job in vehicle.jobs:
            parts.restore(fleet, vehicle, job)
        visits.leave_workshop(fleet, vehicle)
    else:
        if vehicle.stage == UP:
            _act(fleet, vehicle)
        ready = vehicle.stage == HELD and visits.ready_at(fleet, vehicle) <= fleet.now
        if ready and visits.queue_for_bay(fleet, vehicle):
            visits.start_work(fleet, vehicle)
    _settle(loop, fleet, vehicle)


@rule
def _act(fleet: Fleet, vehicle: Vehicle) -> None:
    duties.read_meter(fleet, vehicle)
    failures.fail_worn_out_parts(fleet, vehicle)
    if vehicle.stopped:
        visits.stop(fleet, vehicle)
    else:
        visits.book_planned_work(fleet, vehicle)


@side_rule
def _dispatch(loop: Loop, fleet: Fleet) -> None:
    while True:
        called = bays.call_to_bay(fleet)
        if called is None:
            break
        if called.stopped or visits.stop(fleet, called):
            visits.start_work(fleet, called)
        _settle(loop, fleet, called)
    while True:
        relief = duties.give_duty(fleet)
        if relief is None:
            break
        _settle_apart(loop, fleet, relief)
    bays.plan_next_dispatch(fleet)


@side_rule
def _unpack(loop: Loop, fleet: Fleet) -> None:
    shelf, count = divmod(pop_parcel(loop.parcels), 2**32)
    loop.parcel_at = next_arrival(loop.parcels)
    for _ in range(count):
        vehicle = orders.deliver(fleet, fleet.shelves[shelf])
        if vehicle is not None:
            _settle_apart(loop, fleet, vehicle)


@rule
def _settle(loop: Loop, fleet: Fleet, vehicle: Vehicle) -> None:
    """After the rules have acted on a vehicle: set its alarm, and carry what they posted."""
    if vehicle.stage == UP:
        time = duties.next_due(fleet, vehicle)
    elif vehicle.stage == IN_BAY:
        time = vehicle.done_at
    else:
        time = visits.ready_at(fleet, vehicle) if vehicle.stage == HELD else fleet.plan.end
    loop.times[vehicle.index] = time
    set_due(loop.alarms, vehicle.index, time * (2 * TICKS) + (vehicle.stage != IN_BAY))  # visits end first
    if fleet.posted > 0:
        _carry(loop, fleet)


@side_rule
def _settle_apart(loop: Loop, fleet: Fleet, vehicle: Vehicle) -> None:
    _settle(loop, fleet, vehicle)


@side_rule
def _carry(loop: Loop, fleet: Fleet) -> None:
    for index in range(fleet.posted):
        parcel = fleet.outbox[index]
        if parcel.needs_bench:
            free_at = loop.benches[parcel.shelf]
            bench = free_at.index(min(free_at))
            arrival = instant(fleet.plan, max(fleet.now, free_at[bench]) + parcel.hours)
            free_at[bench] = arrival
        else:
            arrival = instant(fleet.plan, fleet.now + parcel.hours)
        push_parcel(loop.parcels, arrival, parcel.shelf * 2**32 + parcel.count)
    fleet.posted = 0
    loop.parcel_at = next_arrival(loop.parcels)
