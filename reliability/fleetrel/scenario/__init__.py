"""The frozen, validated description of a fleet and its maintenance. It knows nothing of how it is run.

Text becomes a document in `yaml_text`. `keys` reads that section by section, with the readers in `values`, and `checks`
finds the mistakes between sections. `describe` says the result back in `wording`, with any `doubts`. Studies change it
by dotted `paths`, through `settings`, `inputs` and `uncertainty`.
"""

from fleetrel.scenario.problems import Problem, ScenarioError
from fleetrel.scenario.scenario import BASELINE, Scenario, load

__all__ = ["BASELINE", "Problem", "Scenario", "ScenarioError", "load"]
