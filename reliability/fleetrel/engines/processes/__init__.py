"""The SimPy engine: vehicles and their elements are processes, and bays, duties and stock are resources."""

import numpy as np
import simpy

from fleetrel.engines.common import Figures, Halt, in_replication, loop_error
from fleetrel.engines.processes.depot import Depot
from fleetrel.errors import SimulationError
from fleetrel.model.ledger import LOG_FIELDS
from fleetrel.model.orders import LoopError
from fleetrel.model.setup import Model, new_fleet
from fleetrel.model.state import Fleet

__all__ = ["Depot", "replicate", "trace"]


def replicate(model: Model, seed: int, replications: range, halt: Halt) -> Figures:
    rows = []
    for replication in replications:
        if halt():
            break
        rows.append(_run(model, seed, replication, tracing=False).tally)
    return np.array(rows).reshape(len(rows), model.layout.size)


def trace(model: Model, seed: int, replication: int) -> tuple[Figures, Figures]:
    fleet = _run(model, seed, replication, tracing=True)
    return np.array(fleet.tally), np.array(fleet.log).reshape(-1, len(LOG_FIELDS))


def _run(model: Model, seed: int, replication: int, tracing: bool) -> Fleet:
    env, fleet = simpy.Environment(), new_fleet(model.plan, log_capacity=tracing)
    try:
        env.run(until=Depot(env, fleet, seed, replication).finished)
    except LoopError:
        account = max(fleet.stuck, fleet.past.stuck if fleet.past else -1)
        raise in_replication(loop_error(model, account), seed, replication) from None
    except SimulationError as error:
        raise in_replication(error, seed, replication) from error.__cause__
    return fleet
