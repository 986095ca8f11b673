"""The SimPy engine, which runs the model's processes as they stand."""

import numpy as np
import simpy

from fleetrel.engines.common import Figures, Halt, located, loop_error
from fleetrel.engines.depot import Depot
from fleetrel.model.accounts.events import LOG_FIELDS
from fleetrel.model.setup import Model
from fleetrel.model.workshop.orders import LoopError


def replicate(model: Model, seed: int, replications: range, halt: Halt) -> Figures:
    rows = []
    for replication in replications:
        if halt():
            break
        rows.append(run_depot(model, seed, replication).fleet.books.figures())
    return np.array(rows).reshape(len(rows), model.layout.size)


def trace(model: Model, seed: int, replication: int) -> tuple[Figures, Figures]:
    fleet = run_depot(model, seed, replication, tracing=True).fleet
    return np.array(fleet.books.figures()), np.array(fleet.log).reshape(-1, len(LOG_FIELDS))


def run_depot(model: Model, seed: int, replication: int, tracing: bool = False) -> Depot:
    """One replication, run to its end."""
    depot = Depot(simpy.Environment(), model, seed, replication, tracing)
    with located(seed, lambda: replication):
        try:
            depot.env.run(until=depot.finished)
        except LoopError:
            fleet = depot.fleet
            raise loop_error(model, max(fleet.stuck, (fleet.past or fleet).stuck)) from None
    return depot
