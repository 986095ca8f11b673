"""From a scenario to a plan, and from a plan to the state in which a replication starts."""

from fleetrel.model.setup.first_state import new_fleet
from fleetrel.model.setup.model import Model, build_model

__all__ = ["Model", "build_model", "new_fleet"]
