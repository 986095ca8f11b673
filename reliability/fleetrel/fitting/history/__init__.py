"""Work orders to life laws: read the orders, check the meters, derive the lives, and fit each element."""

from fleetrel.fitting.history.actions import ACTIONS
from fleetrel.fitting.history.fleet import fit_history

__all__ = ["ACTIONS", "fit_history"]
