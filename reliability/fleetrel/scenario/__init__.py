"""The frozen, validated description of a fleet and its maintenance. It knows nothing of how it is run.

A file becomes a document in `yaml_text` or `workbook`, and a `parts_list` adds to it. `keys` reads that section by
section, with the readers in `values`, and `checks` finds the mistakes between sections. A `roster` lists real
vehicles. `describe` puts the result in words, with any `doubts`. Studies change it by dotted `paths`, through
`settings`, `inputs` and `uncertainty`, and `reuse` makes each change cheap.
"""

from fleetrel.scenario.problems import Problem, ScenarioError
from fleetrel.scenario.scenario import BASELINE, Scenario, load

__all__ = ["BASELINE", "Problem", "Scenario", "ScenarioError", "load"]
