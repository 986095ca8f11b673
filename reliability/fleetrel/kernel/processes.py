"""Processes, and the four things that they yield. Each is an ordinary SimPy event.

    news = yield actor.wait()                 until another process tells it something, or its alarm rings
    news = yield actor.wait_until(time)       the same, with the alarm set
    yield simulation.tell(other, news)        the other goes on at once, and this one when the other next waits
    yield simulation.start(life(simulation, other))

A process is a generator of a simulation and an actor, the record that it is about. Whatever must outlast a wait is
kept on that record, and not in a local variable.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import Any, ClassVar, Final, cast, get_type_hints

from simpy import Environment, Event
from simpy.events import URGENT, EventPriority

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.rules import Bits, Counters, Function, PythonOnly, Serial

Process = Generator[Event, int, None]
ALARM: Final = 0
"""The news that a process gets when its alarm rings. A model numbers its own from 1."""
PROCESSES: dict[type, Callable[..., Process]] = {}
"""Each class of actor, and its process."""

_NO_ALARMS = MinTree.with_slots(1)
_FIRST_PRIORITY = 2  # SimPy's own are 0 and 1, so whatever one alarm sets off is over before the next rings
_HAND_OVERS = count(2)
_CLASS_STEP, _NOT_URGENT = 2**48, 2**56


def process(generator: Function) -> Function:
    """Mark the process of the class of actor that is its second parameter."""
    PROCESSES[list(get_type_hints(generator).values())[1]] = generator
    return generator


@dataclass(slots=True, eq=False, kw_only=True)
class Actor:
    """A record with a process of its own. Unless it is a `TimedActor`, that process only waits to be told."""

    resume_at: int = 0
    """Compiled, the wait at which the process stands."""
    simulation: PythonOnly[Any] = field(default=None, repr=False)
    waiting: PythonOnly[Any] = field(default=None, repr=False)
    """On SimPy, the event that the process waits for."""

    def wait(self) -> Event:
        event = self.waiting = Event(self.simulation.env)
        return event


@dataclass(slots=True, eq=False, kw_only=True)
class TimedActor(Actor):
    """An actor with an alarm. At one instant, urgent alarms ring first; then by the order of classes; then by rank."""

    rank: int = 0
    wakes_at: float = inf
    alarms: MinTree = _NO_ALARMS
    alarm_slot: Serial = 0
    """Compiled, its place among the `alarms` of its class."""
    copies: PythonOnly[int] = 1
    """Compiled, it stands for so many actors in a row, each with its own copy of all that only it leads to."""

    def wait(self) -> Event:
        return self.wait_until(inf)

    def wait_until(self, time: float, urgent: bool = False) -> Event:
        simulation, self.wakes_at = self.simulation, time
        event = self.waiting = Event(env := simulation.env)
        if time < inf and simulation.rings_alarms:
            event._ok, event._value = True, ALARM
            event.callbacks.append(self._ring)
            priority = simulation.priorities[type(self)] + self.rank + (0 if urgent else _NOT_URGENT)
            delay = time - (env.now - simulation.origin)
            env.schedule(event, priority, delay if delay > 0 else 0.0)
        return event

    def fetch_ahead(self: "TimedActor") -> None:
        """Compiled, in a crowd, this is called shortly before its alarm rings. It may `fetch` what it will need."""

    def _ring(self, _: Event) -> None:
        self.simulation.now = self.wakes_at


def set_alarm(actor: TimedActor, time: float, urgent: bool) -> None:
    """Move the alarm of an actor that is waiting. If it is the one that is running, its next wait overrides this."""
    abandoned = actor.waiting
    if abandoned is not None and abandoned.callbacks:
        resume = abandoned.callbacks.pop()
        abandoned.callbacks.clear()
        actor.wait_until(time, urgent).callbacks.append(resume)


@dataclass(slots=True, eq=False, kw_only=True)
class Simulation:
    """The root of a model's records."""

    ORDER: ClassVar[tuple[type[TimedActor], ...]] = ()
    """The classes of timed actors, in the order in which their alarms ring at one instant."""

    now: float = 0.0
    seed: Bits = 0
    replication: Bits = 0
    over: bool = False
    """A process of the first class in `ORDER` sets this to end a compiled run."""
    rings_alarms: bool = True
    """False where another simulation's process drives this one, by telling each actor when its time has come."""
    callback: PythonOnly[Callable[[Sequence[float]], int] | None] = None
    callback_address: int = 0
    counters_address: int = 0
    counters_size: int = 0
    env: PythonOnly[Any] = None
    origin: PythonOnly[float] = 0.0
    """The environment's time at the simulation's 0."""
    priorities: PythonOnly[dict[type, EventPriority]] = field(default_factory=dict)

    def counters(self) -> list[Counters]:
        """The records that hold results, in the order of a row of figures."""
        raise NotImplementedError

    def timed_actors(self) -> list[TimedActor]:
        """All of them. The first one's process is started for it, and starts the others."""
        raise NotImplementedError

    def attach(self, env: Environment) -> None:
        """Take the environment's present for time 0."""
        self.env, self.origin = env, env.now
        self.priorities = {cls: EventPriority(_FIRST_PRIORITY + n * _CLASS_STEP) for n, cls in enumerate(self.ORDER)}

    def start(self, life: Process) -> Event:
        """Run a process up to its first wait."""
        _, actor = cast(Any, life).gi_frame.f_locals.values()
        actor.simulation = self
        self.env.process(life)
        return self._afterwards()

    def tell(self, actor: Actor, news: int) -> Event:
        """Resume a waiting process with some news."""
        event = actor.waiting
        if event.triggered:  # it is an alarm, which will now ring for nobody
            alarm, event = event, Event(self.env)
            event.callbacks.append(alarm.callbacks.pop())
            alarm.callbacks.clear()
        event._ok, event._value = True, news
        self.env.schedule(event, URGENT)
        return self._afterwards() if isinstance(actor, TimedActor) else event

    def _afterwards(self) -> Event:
        """Fires once the process that is about to run has come to a wait. As with calls, the latest returns first."""
        event = Event(self.env)
        event._ok, event._value = True, ALARM
        self.env.schedule(event, cast(EventPriority, 1 / next(_HAND_OVERS)))
        return event


def call_back(simulation: Simulation, facts: list[float]) -> int:
    """Put a question to Python, from either engine. The answer is -1 or more."""
    assert simulation.callback is not None
    return simulation.callback(tuple(facts))


def clear_counters(simulation: Simulation) -> None:
    for record in simulation.counters():
        type(record).__init__(record)
