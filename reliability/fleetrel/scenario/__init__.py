"""The frozen, validated description of a fleet and its maintenance. It knows nothing of how it is run."""

from fleetrel.scenario.problems import Problem, ScenarioError
from fleetrel.scenario.scenario import BASELINE, Scenario, load

__all__ = ["BASELINE", "Problem", "Scenario", "ScenarioError", "load"]
