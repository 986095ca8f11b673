"""The ways in which an element fails."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from fleetrel.scenario.keys.options import Job, Option
from fleetrel.scenario.keys.rules import OnFailure, Policy, Rule
from fleetrel.scenario.values.fields import Chance, Interval, Name, PriceOrLaw, Split, choice
from fleetrel.scenario.values.prices import Price
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import Quantity

Effect = Annotated[str, *choice("stop", "road_call", "deferred", "hidden")]


class Mode(Section):
    """One way in which an element fails."""

    share: Split
    """Of the element's failures."""
    effect: Effect | None = None
    """In place of the element's."""
    failure_cost: PriceOrLaw | None = None
    """In place of the element's."""
    on_failure: OnFailure | None = None
    """In place of the element's."""
    damages: dict[Name, Chance] | None = None
    """In place of the element's."""
    ground_after: Interval | None = None
    """In place of the element's."""
    new: Job | None = None
    """What differs from the element's."""
    refurbished: Job | None = None
    """What differs from the element's."""
    repair: Job | None = None
    """What differs from the element's."""


class FailureMode(NamedTuple):
    """A mode, with the element's own settings filled in."""

    share: float
    effect: str
    cost: Price
    rules: tuple[Rule, ...]
    policy: Policy | None
    options: Mapping[str, Option]
    """Those that its job may use, with the mode's own price and work."""
    damages: Mapping[str, float]
    ground_after: tuple[Quantity, ...]

    def uses(self, option: str) -> bool:
        """Whether any of its rules names an option."""
        return any(option in rule.do for rule in self.rules)
