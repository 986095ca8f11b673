"""The compiled engine's main loop, which rings the next alarm until a replication is over."""

from collections.abc import Callable
from typing import Any

from numba import types

from fleetrel.compiler.calendar import calendar_class
from fleetrel.compiler.primitives import copy_words, object_at, prefetch
from fleetrel.compiler.resumable import ring, translate
from fleetrel.kernel.min_tree import first_near
from fleetrel.kernel.processes import ALARM, PROCESSES, Simulation
from fleetrel.kernel.rules import rule

_STEPS_A_CALL = 500_000  # Python gets a turn after this many, to notice Ctrl-C
_FETCHED_WORDS = 200  # an actor, and the lists that lie next to it

_ADVANCE = """
def advance(calendar, budget):
    simulation = calendar.simulation
    while budget > 0:
        budget -= 1
        first = min({firsts}, {never})
        if first >= calendar.alarms_0.first:
            if first < {never}:
                opener = calendar.actors_0[calendar.alarms_0.slot]
                simulation.now = opener.wakes_at
                ring(simulation, opener, ALARM)
            if first == {never} or simulation.over:
                simulation.over = True
                break{rings}
    return budget
"""
_RING = """
        elif calendar.has_{n} and first >= calendar.alarms_{n}.first:
            alarms, slot = calendar.alarms_{n}, calendar.alarms_{n}.slot
            actor_{n} = calendar.actors_{n}[slot]
            simulation.now = actor_{n}.wakes_at
            ring(simulation, actor_{n}, ALARM)
            if calendar.crowded_{n}:  # fetch those that are likely to be 32 and 4 turns away
                prefetch(calendar.actors_{n}[first_near(alarms, slot, 5)], {words})
                fetch_for_{n}(calendar.actors_{n}[first_near(alarms, slot, 2)])"""

_WORDS = types.CPointer(types.int64)
ENTRY_SIGNATURE = types.none(_WORDS, _WORDS, _WORDS, _WORDS)


def entry_point(model: type[Simulation]) -> Callable[..., None]:
    """The function that `Machine` calls."""
    advance, calendar_in = _advance(model), object_at(calendar_class(model))
    start = translate(PROCESSES[model.ORDER[0]])[0]

    def run(memory: Any, fresh: Any, rows: Any, job: Any) -> None:
        """Go on filling `rows` with replications. `job` is laid out as `machine.Job`, whose first two fields change."""
        count, first, seed, changing, width, address, callback = job[2], job[3], job[4], job[5], job[6], job[7], job[8]
        budget = _STEPS_A_CALL
        while job[0] < count and budget > 0:
            calendar = calendar_in(memory, width)
            if not job[1]:
                copy_words(memory, 0, fresh, changing)
                simulation = calendar.simulation
                simulation.seed, simulation.replication = seed, first + job[0]
                simulation.counters_address, simulation.counters_size = address, width
                simulation.callback_address = callback
                start(simulation, calendar.opener)
                job[1] = 1
            budget = budget if calendar.simulation.over else advance(calendar, budget)
            if calendar.simulation.over:
                copy_words(rows, job[0] * width, memory, width)
                job[0] += 1
                job[1] = 0

    return run


def _advance(model: type[Simulation]) -> Callable[..., int]:
    """Written out for the model's classes, since each needs a call of its own."""
    places = range(len(model.ORDER))
    rings = "".join(_RING.format(n=n, words=_FETCHED_WORDS) for n in places[1:])
    firsts = ", ".join(f"calendar.alarms_{n}.first if calendar.has_{n} else 1e999" for n in places)
    names: dict[str, Any] = {f"fetch_for_{n}": rule(cls.fetch_ahead) for n, cls in enumerate(model.ORDER)}
    names |= {"ring": ring, "first_near": first_near, "prefetch": prefetch, "ALARM": ALARM, "__name__": __name__}
    exec(_ADVANCE.format(firsts=firsts, rings=rings, never="1e999"), names)
    advance: Callable[..., int] = rule(inline=False)(names["advance"])
    advance.__annotations__ = {"calendar": calendar_class(model), "budget": int, "return": int}
    return advance
