"""Searching a scenario's settings for the best."""

from fleetrel.experiments.search.optimizing import Optimum, optimize

__all__ = ["Optimum", "optimize"]
