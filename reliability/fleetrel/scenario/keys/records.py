"""The work orders that a scenario was fitted to, and how they were read, so that it can be tested against them."""

from datetime import date
from typing import Annotated, Any

from pydantic import Field

from fleetrel.scenario.values.dates import parse_date
from fleetrel.scenario.values.fields import Name, Names, read_by
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import Quantity, parse_quantity

# A fact of the past has no nature, so that no study takes it for a setting.
Measured = Annotated[Quantity, *read_by(parse_quantity, {"type": "string"})]


class RecordedService(Section):
    """A service that was done throughout the records, and whose effect they don't measure."""

    every: Measured
    """Its interval then."""
    elements: Names
    """Those whose fitted laws may owe something to it."""


class Records(Section):
    """The work orders that a scenario was fitted to."""

    file: Annotated[str, *read_by(str, {"type": "string"})] | None = None
    """The work orders, relative to the scenario file."""
    roster: Annotated[str, *read_by(str, {"type": "string"})] | None = None
    """The table of when each of their vehicles was observed, relative to the scenario file."""
    began: Annotated[date, *read_by(parse_date, {"type": "string"})] | None = None
    """Their first day, from which the fleet is aged to meet a later file."""
    ended: Annotated[date, *read_by(parse_date, {"type": "string"})] | None = None
    """Their last day."""
    latest: dict[Name, Annotated[str, *read_by(str, {"type": "string"})]] = Field(default_factory=dict)
    """By type, its roster as of that day, relative to the scenario file. A plan starts from it."""
    level: Annotated[float, Field(gt=0, le=100)] = 1.0
    """Multiplies the fitted constant rates, in a plan or a back-test of later records."""
    level_error: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The doubt that so few years leave in all the fitted hazards at once: the standard error of their logarithm."""
    read_as: dict[str, Any] = Field(default_factory=dict)
    """Their columns and codes, as the arguments of `fit_history`."""
    services: dict[Name, RecordedService] = Field(default_factory=dict)
    """The services that the laws were measured under. No study advises doing less of one."""
    replaced_at: dict[Name, Measured] = Field(default_factory=dict)
    """By element, the age of replacement that its law was measured under. No study advises a later one."""
    mean_lives: dict[Name, Measured] = Field(default_factory=dict)
    """By element, as fitted. A life with another mean has been written afresh."""
