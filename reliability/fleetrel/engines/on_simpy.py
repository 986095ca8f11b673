"""The SimPy engine, which runs the model's processes as they stand."""

from collections.abc import Callable, Generator, Sequence

import numpy as np
import simpy
from simpy.events import NORMAL, ProcessGenerator

from fleetrel.engines.common import Figures, Halt, located, loop_error
from fleetrel.engines.depot import Depot
from fleetrel.errors import SimulationError
from fleetrel.model.accounts.events import LOG_FIELDS
from fleetrel.model.rules.clock import snap
from fleetrel.model.rules.orders import LoopError
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import drawing_from

UserProcess = Callable[[simpy.Environment, Depot], ProcessGenerator | None]
"""A SimPy process of a user's. One that only subscribes to events need yield nothing."""


def replicate(model: Model, seed: int, replications: range, halt: Halt) -> Figures:
    rows = []
    for replication in replications:
        if halt():
            break
        rows.append(run_depot(model, seed, replication).fleet.books.figures())
    return np.array(rows).reshape(len(rows), model.layout.size)


def trace(model: Model, seed: int, replication: int, processes: Sequence[UserProcess] = ()) -> tuple[Figures, Figures]:
    """One replication's figures, and its log. With `processes`, the scenario must be `open_to_call_ins`."""
    fleet = run_depot(model, seed, replication, tracing=True, processes=processes).fleet
    return np.array(fleet.books.figures()), np.array(fleet.log).reshape(-1, len(LOG_FIELDS))


def run_depot(
    model: Model, seed: int, replication: int, tracing: bool = False, processes: Sequence[UserProcess] = ()
) -> Depot:
    """One replication, run to its end beside a user's processes."""
    depot = Depot(simpy.Environment(), model, seed, replication, tracing)
    for process in processes:
        depot.env.process(_named(process, depot))
    with located(seed, lambda: replication), drawing_from(depot.random if processes else None):
        try:
            depot.env.run(until=depot.env.all_of([depot.finished]))  # after those who wait for the end
            if processes:
                _finish_instant(depot.env)
        except LoopError:
            fleet = depot.fleet
            raise loop_error(model, max(fleet.stuck, (fleet.past or fleet).stuck), fleet.now) from None
    return depot


def _finish_instant(env: simpy.Environment) -> None:
    """Let users' processes do what is due at the end, where a sum of timeouts has overshot it by a rounding error.

    The fleet's books are closed, so its own events, which all rank after SimPy's, are dropped.
    """
    end = env.now
    env._queue = sorted(entry for entry in env._queue if entry[1] <= NORMAL)
    while snap(env.peek()) <= end:
        env.step()


def _named(process: UserProcess, depot: Depot) -> ProcessGenerator:
    """Start it once the fleet has, and name it in any error."""
    yield depot.env.timeout(0)
    try:
        steps = process(depot.env, depot)
        if isinstance(steps, Generator):
            yield from steps
    except Exception as error:
        raise SimulationError(f"the process '{getattr(process, '__name__', process)}' raised {error!r}") from error
