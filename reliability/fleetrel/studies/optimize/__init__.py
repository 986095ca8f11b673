"""Searching a scenario's settings for the best."""

from fleetrel.studies.optimize.study import Optimum, optimize

__all__ = ["Optimum", "optimize"]
