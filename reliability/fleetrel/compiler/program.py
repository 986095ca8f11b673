"""A simulation made ready to run compiled, on as many threads as ask."""

import gc
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from fleetrel.compiler.builds import Builds, Entry
from fleetrel.compiler.calendar import new_calendar
from fleetrel.compiler.image import pack
from fleetrel.compiler.machine import Machine
from fleetrel.kernel.memo import once
from fleetrel.kernel.processes import Simulation

_LOCK = threading.Lock()
builds_of = once(Builds)


class Program:
    def __init__(self, make: Callable[[], Simulation]) -> None:
        """`make` gives the state in which each replication starts."""
        with _collector_paused():
            simulation = make()
            calendar = new_calendar(simulation)
            self._image, self._root = pack(calendar, simulation.counters()), type(calendar)
            self._model, self._callback = type(simulation), simulation.callback
            del simulation, calendar
        self._idle: list[Machine] = []

    @property
    def words(self) -> int:
        """The memory that it holds."""
        return self._image.words.size * (1 + 2 * len(self._idle))

    @contextmanager
    def machine(self) -> Iterator[Machine]:
        machine = None
        with suppress(IndexError):  # one step, as another thread may take the last
            machine = self._idle.pop()
        machine = machine or Machine(self._image, self._root, self._callback)
        yield machine
        self._idle.append(machine)

    def entry(self) -> AbstractContextManager[Entry]:
        """For `Machine.run`."""
        with _LOCK:
            builds = builds_of(self._model, bool(os.environ.get("FLEETREL_CHECK_BOUNDS")))
        return builds.entry(self._image.features)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The collector waits while a great many objects are in use, and then takes them all at once."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if collecting:
            gc.enable()
