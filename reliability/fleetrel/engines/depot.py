"""A fleet in a SimPy environment, as a user's own processes see it and act on it."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import simpy
from simpy.events import EventPriority

from fleetrel.engines.resources import DepotWorkshop
from fleetrel.engines.vehicles import DepotVehicle
from fleetrel.errors import InputError, suggest
from fleetrel.kernel.rules import Buffer
from fleetrel.model.accounts import events
from fleetrel.model.rules import draws, ledger
from fleetrel.model.rules.clock import snap
from fleetrel.model.rules.guests import CALL_IN
from fleetrel.model.setup import Model, build_model, new_fleet
from fleetrel.model.start import monitor_watch
from fleetrel.model.state.fleet import Monitor
from fleetrel.model.state.vehicles import UP
from fleetrel.scenario import Scenario


class FleetEvent(NamedTuple):
    """What `Depot.on` passes: a row of the trace."""

    time: float
    event: str
    vehicle: DepotVehicle | None
    element: str
    position: int | None
    detail: str
    hours: float
    cost: float


def start(env: simpy.Environment, scenario: Scenario, seed: int = 1, replication: int = 0) -> "Depot":
    """Start a fleet beside your own processes.

    Args:
        env: Your environment. Its unit of time is the hour, and its present is the start of the run.
        scenario: The fleet.
        seed: Of the random numbers, as for `run`.
        replication: Which replication of that seed this is.
    """
    return Depot(env, build_model(open_to_call_ins(scenario)), seed, replication)


def open_to_call_ins(scenario: Scenario) -> Scenario:
    """With the service that stands for the visits which users' processes book."""
    changes: dict[str, object] = {f"services.{CALL_IN}": {"every": "never"}}
    for name, vehicle in scenario.fleet.items():
        if vehicle.services is not None:
            changes[f"fleet.{name}.services"] = [*vehicle.services, CALL_IN]
    return scenario if CALL_IN in scenario.services else scenario.edit(changes)


class Depot:
    """One replication. Whatever a process asks of it takes effect at that instant, before the fleet's own events."""

    def __init__(
        self, env: simpy.Environment, model: Model, seed: int, replication: int, tracing: bool = False
    ) -> None:
        self.env, self.model = env, model
        self.fleet = fleet = new_fleet(model.plan, tracing=tracing)
        self.recorded: dict[str, float] = defaultdict(float)
        """The sums of what `record` and `charge` were given."""
        self._listeners: dict[int, list[Callable[[FleetEvent], object]]] = defaultdict(list)
        self._keeps_log = tracing
        fleet.seed, fleet.replication = seed, replication
        for simulation in filter(None, (fleet, fleet.past)):
            simulation.attach(env)
        fleet.monitor.simulation = fleet
        self.finished = env.process(monitor_watch(fleet, fleet.monitor))
        """Ends with the horizon."""

    @cached_property
    def vehicles(self) -> tuple[DepotVehicle, ...]:
        """One for each place in the fleet. It stands for each successor in turn."""
        starting = (vehicle for vehicle in self.fleet.vehicles if vehicle.index == vehicle.place)
        return tuple(DepotVehicle(self.fleet, vehicle, self._soon) for vehicle in starting)

    @cached_property
    def random(self) -> np.random.Generator:
        """For your own draws. It is seeded by the seed and the replication, so every strategy gets the same numbers."""
        return np.random.default_rng(draws.branch(self.fleet.seed, self.fleet.replication))

    @cached_property
    def workshops(self) -> dict[str, DepotWorkshop]:
        """By name, each with its `bays` and `mechanics`."""
        found = {w.plan.name: DepotWorkshop(self.fleet, w, self.vehicles, self._soon) for w in self.fleet.workshops}
        first = next(iter(found))
        self._listen(events.BAY_LENT, lambda row: found[row.detail or first].bays.grant())
        self._listen(events.MECHANIC_LENT, lambda row: found[row.detail or first].mechanics.grant())
        return found

    @property
    def bays(self) -> simpy.Resource:
        """The first workshop's. A request is granted in open hours, when no vehicle is ready for the bay."""
        return next(iter(self.workshops.values())).bays

    @property
    def mechanics(self) -> simpy.Resource:
        """The first workshop's. A request is granted when a mechanic on shift has no job."""
        return next(iter(self.workshops.values())).mechanics

    @property
    def up(self) -> int:
        """How many vehicles are running or standing by."""
        return sum(vehicle.stage == UP for vehicle in self.fleet.vehicles)

    def totals(self) -> dict[str, float]:
        """The main figures. They are final once `finished` has fired, and until then lag by up to a step."""
        names = ("failures", "visits", "downtime_hours", "running_hours", "cost")
        return {name: sum(getattr(account, name) for account in self.fleet.books.vehicles) for name in names}

    def on(self, event: str, callback: Callable[[FleetEvent], object]) -> None:
        """Have a function called at each event of a kind.

        Args:
            event: A name from the trace's `event` column, such as "failure".
            callback: Given a `FleetEvent`, at the same instant, once the step that caused it is over.
        """
        if event not in events.EVENTS:
            raise InputError(f"there is no event '{event}'; {suggest(event, events.EVENTS)}")
        self._listen(events.EVENTS.index(event), lambda row: self._later(lambda: callback(row)))

    def charge(self, amount: float, label: str = "charges") -> None:
        """Book a cost, in the category `charges`.

        Args:
            amount: In the money of the horizon's start.
            label: The name under which it is also recorded.
        """
        amount = _number("a charge", amount)
        if amount < 0:
            raise InputError(f"a charge must be 0 or more, not {amount:g}")
        if self._now == snap(self.fleet.plan.end):  # the monitor ends the run, so this can't wait for it
            self.fleet.now = self._now
            ledger.charge(self.fleet, amount)
        else:
            self._soon(lambda: ledger.charge(self.fleet, amount))
        self.record(label, amount)

    def record(self, name: str, value: float = 1.0) -> None:
        """Add to a figure of your own. Its sum over the horizon is a metric of the study.

        Args:
            name: The metric's.
            value: What to add. In the warm-up it is left out. The horizon's first and last instants both count.
        """
        counted = snap(self.fleet.plan.warm_up) <= self._now <= snap(self.fleet.plan.end)
        self.recorded[str(name)] += _number(f"the value of '{name}'", value) * counted

    @property
    def _now(self) -> float:
        """The environment's present, on the fleet's clock."""
        return snap(self.env.now - self.fleet.origin)

    def _soon(self, action: Callable[[], object]) -> None:
        """Do something to the fleet at this instant, after the monitor and between the fleet's own steps."""
        fleet, event = self.fleet, simpy.Event(self.env)

        def act(_: simpy.Event) -> None:
            if not fleet.over:
                fleet.now = max(self._now, fleet.now)
                action()

        event._ok, event._value = True, None
        event.callbacks.append(act)
        self.env.schedule(event, EventPriority(fleet.priorities[Monitor] + 1))

    def _later(self, action: Callable[[], object]) -> None:
        self.env.timeout(0).callbacks.append(lambda _: action())  # type: ignore[arg-type]

    def _listen(self, event: int, listener: Callable[[FleetEvent], object]) -> None:
        if not self._listeners:
            self.fleet.log, self.fleet.tracing = _Log(self.fleet.log, self._noted, self._keeps_log), True
        self._listeners[event].append(listener)

    def _noted(self, row: list[float]) -> None:
        time, event, vehicle, subject, position, detail, hours, cost = row
        if listeners := self._listeners.get(int(event)):
            names = (
                self.model.subjects.get(int(subject), ("", ""))[1],
                self.model.detail(int(event), int(subject), int(detail)),
            )
            who = self.vehicles[int(vehicle)] if vehicle >= 0 else None
            told = FleetEvent(
                time, events.EVENTS[int(event)], who, names[0], int(position + 1) or None, names[1], hours, cost
            )
            for listener in listeners:
                listener(told)


class _Log(Buffer[float]):
    """Passes on each row as it is completed."""

    def __init__(self, so_far: list[float], noted: Callable[[list[float]], None], keep: bool) -> None:
        self.extend(so_far)
        self._noted, self._keep = noted, keep

    def append(self, value: float) -> None:
        super().append(value)
        if len(self) % len(events.LOG_FIELDS) == 0:
            self._noted(self[-len(events.LOG_FIELDS) :])
            if not self._keep:
                self.clear()


def _number(what: str, value: Any) -> float:
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(f"{what} must be a finite number, not {value!r}")
    return float(value)
