"""The compiled engine, which runs the model's processes as machine code."""

import threading
from collections import OrderedDict
from functools import partial

import numpy as np

import fleetrel.model.start  # noqa: F401  (its processes are what is compiled)
from fleetrel.compiler.machine import Machine
from fleetrel.compiler.program import Program
from fleetrel.engines.common import Figures, Halt, located, loop_error
from fleetrel.kernel.rules import OutOfRoom
from fleetrel.model.accounts.events import LOG_FIELDS
from fleetrel.model.rules.orders import LoopError
from fleetrel.model.setup import Model, new_fleet

_KEPT_WORDS = 10_000_000  # of programs that aren't in use
_MORE_ROOM = 4
_LOCK = threading.Lock()
_RECENT: OrderedDict[tuple[str, bool], tuple[Program, int]] = OrderedDict()
"""Models' programs and the room that each has, since a study comes back to them batch after batch."""


def replicate(model: Model, seed: int, replications: range, halt: Halt) -> Figures:
    rows, done, room = np.empty((len(replications), model.layout.size)), 0, 1
    while True:
        program, room = _program(model, room)
        with program.machine() as machine:
            had_room = _run(program, machine, model, seed, replications[done:], rows[done:], halt)
            done += machine.job.done
        if had_room:
            return rows[:done]
        room *= _MORE_ROOM


def trace(model: Model, seed: int, replication: int) -> tuple[Figures, Figures]:
    rows, room = np.empty((1, model.layout.size)), 1
    while True:
        program, room = _program(model, room, tracing=True)
        with program.machine() as machine:
            if _run(program, machine, model, seed, range(replication, replication + 1), rows, lambda: False):
                return rows[0], machine.read("simulation", "log").reshape(-1, len(LOG_FIELDS))
        room *= _MORE_ROOM


def _run(
    program: Program, machine: Machine, model: Model, seed: int, replications: range, rows: Figures, halt: Halt
) -> bool:
    """False where a replication needs more room."""
    with located(seed, lambda: replications[machine.job.done]), program.entry() as entry:
        try:
            machine.run(entry, seed, replications.start, rows, halt)
        except OutOfRoom:
            return False
        except LoopError:
            fleets = [("simulation",), ("simulation", "past")][: 1 + bool(model.plan.past)]
            stuck = max(machine.read(*fleet, "stuck") for fleet in fleets)
            raise loop_error(model, stuck, machine.read("simulation", "now")) from None
    return True


def _program(model: Model, least_room: int, tracing: bool = False) -> tuple[Program, int]:
    with _LOCK:
        program, room = _RECENT.pop((model.identity, tracing), (None, 0))
        while _RECENT and sum(each.words for each, _ in _RECENT.values()) > _KEPT_WORDS:
            _RECENT.popitem(last=False)
        if program is None or room < least_room:
            program, room = Program(partial(new_fleet, model.plan, tracing=tracing, room=least_room)), least_room
        _RECENT[model.identity, tracing] = program, room
        return program, room
