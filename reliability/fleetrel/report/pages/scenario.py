"""A scenario as it was understood, for a notebook."""

from fleetrel.report.digits import counted
from fleetrel.report.page import Page, input_tables
from fleetrel.scenario import Scenario, describe


def page(scenario: Scenario) -> Page:
    """The tables and notes that `fleetrel check` prints."""
    inputs, laws = describe.inputs(scenario), describe.laws(scenario)
    return Page(
        title=scenario.title,
        subtitle=counted(sum(scenario.sizes.values()), "vehicle"),
        answer=[],
        cautions=list(describe.doubts(scenario)),
        tiles=[],
        tables=input_tables(inputs, laws, most=len(inputs) + len(laws)),
        evidence=[],
        trust=[],
        footer="",
    )
