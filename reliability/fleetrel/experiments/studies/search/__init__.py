"""Searching a scenario's settings for the best."""

from fleetrel.experiments.studies.search.optimizing import Optimum, optimize

__all__ = ["Optimum", "optimize"]
