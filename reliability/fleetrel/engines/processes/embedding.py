"""A fleet inside a user's own SimPy environment."""

import simpy

from fleetrel.engines.processes.depot import Depot
from fleetrel.model.setup import build_model, new_fleet
from fleetrel.scenario import Scenario


def start(env: simpy.Environment, scenario: Scenario, seed: int = 1, replication: int = 0) -> Depot:
    """Start a fleet beside your own processes. The unit of time is the hour, and now is Monday 00:00."""
    return Depot(env, new_fleet(build_model(scenario).plan), seed, replication)
