"""The work orders that a scenario was fitted to, and how they were read, so that it can be tested against them."""

from datetime import date
from typing import Annotated, Any

from pydantic import Field

from fleetrel.scenario.values.dates import parse_date
from fleetrel.scenario.values.fields import read_by
from fleetrel.scenario.values.section import Section


class Records(Section):
    """The work orders that a scenario was fitted to."""

    file: Annotated[str, *read_by(str, {"type": "string"})] | None = None
    """The work orders, relative to the scenario file."""
    roster: Annotated[str, *read_by(str, {"type": "string"})] | None = None
    """The table of when each of their vehicles was observed, relative to the scenario file."""
    began: Annotated[date, *read_by(parse_date, {"type": "string"})] | None = None
    """Their first day, from which the fleet is aged to meet a later file."""
    read_as: dict[str, Any] = Field(default_factory=dict)
    """Their columns and codes, as the arguments of `fit_history`."""
