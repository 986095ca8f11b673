"""Timeouts that keep the model's order at one instant, where SimPy's own go by order of creation."""

from typing import Final

from simpy import Environment, Event
from simpy.events import EventPriority

_MANY: Final = 2**24
# SimPy's own events have priorities 0 and 1, so whatever one alarm sets off is over before the next rings.
MONITOR, PARTS_ARRIVE, VISIT_ENDS, VEHICLE_ACTS, DISPATCH = (2 + phase * _MANY for phase in range(5))


class Alarm(Event):
    """Rings after a delay. Of those that ring together, the lowest rank goes first."""

    def __init__(self, env: Environment, delay: float, rank: int, value: float) -> None:
        self.env = env
        self.callbacks = []
        self._value = value
        self._ok = True
        env.schedule(self, EventPriority(rank), delay)
