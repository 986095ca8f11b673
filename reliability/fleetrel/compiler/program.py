"""A simulation made ready to run compiled, on as many threads as ask."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from fleetrel.compiler.builds import entry_for
from fleetrel.compiler.calendar import new_calendar
from fleetrel.compiler.image import pack
from fleetrel.compiler.machine import Machine
from fleetrel.kernel.processes import Simulation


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
        return self._image.words.size * (1 + len(self._idle))

    @contextmanager
    def machine(self) -> Iterator[Machine]:
        machine = None
        with suppress(IndexError):  # one step, as another thread may take the last
            machine = self._idle.pop()
        if machine is None:
            checked = bool(os.environ.get("FLEETREL_CHECK_BOUNDS"))
            entry = entry_for(self._model, features=self._image.uses_features, check_bounds=checked)
            machine = Machine(entry, self._image, self._root, self._callback)
        yield machine
        self._idle.append(machine)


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
