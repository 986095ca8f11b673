"""The tables that a scenario names: its rosters, and the work orders that it was fitted to."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from fleetrel.errors import InputError
from fleetrel.scenario.values.fields import Day, FileName, Flag, Name, Names, read_by
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import Quantity, parse_quantity

Measured = Annotated[Quantity, *read_by(parse_quantity, {"type": "string"})]
"""A fact of the past. It is given no `Nature`, so that no study takes it for a setting."""
_HEADERS = {"type": "object", "additionalProperties": {"type": "string"}}


class RecordedService(Section):
    """A service that was done throughout the records, and whose effect they don't measure."""

    every: Measured
    """Its interval then."""
    elements: Names
    """Those whose fitted laws may owe something to it."""


class Records(Section):
    """The work orders that a scenario was fitted to."""

    file: FileName | None = None
    """The work orders, relative to the scenario file."""
    roster: FileName | None = None
    """The table of when each of their vehicles was observed, relative to the scenario file."""
    began: Day | None = None
    """Their first day, from which the fleet is aged to meet a later file."""
    ended: Day | None = None
    """Their last day."""
    latest: dict[Name, FileName] = Field(default_factory=dict)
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


def _columns(value: object) -> tuple[tuple[str, str], ...]:
    if not (isinstance(value, Mapping) and all(isinstance(header, str | int) for header in value.values())):
        raise InputError("give each column's header in the file, as in {vehicle: EquipID, in service: InServiceDate}")
    return tuple((str(name), str(header)) for name, header in value.items())


class RosterFile(Section):
    """A table of real vehicles."""

    file: FileName
    """A CSV file or workbook, relative to the scenario file."""
    sheet: Name | None = None
    """Where the workbook has several."""
    columns: Annotated[tuple[tuple[str, str], ...], *read_by(_columns, _HEADERS)] = ()
    """The file's own headers, as in {vehicle: EquipID, odometer (mi): LTD_Meter}."""
    ignore: Names = ()
    """Columns to leave unread, such as retire on."""
    day_first: Flag | None = None
    """Whether 01/02/2024 is in February, where the dates leave it in doubt."""


def parse_roster(value: object) -> RosterFile:
    """Read the key's `value`: a file's name, or the keys of a `RosterFile`."""
    return RosterFile.read(value if isinstance(value, Mapping) else {"file": value})
