"""The key `roster`: which table lists a type's vehicles, and how to read it."""

from collections.abc import Mapping
from typing import Annotated

from fleetrel.errors import InputError
from fleetrel.scenario.values.fields import Name, Names, parse_flag, read_by
from fleetrel.scenario.values.section import Section

_HEADERS = {"type": "object", "additionalProperties": {"type": "string"}}


def _columns(value: object) -> tuple[tuple[str, str], ...]:
    if not (isinstance(value, Mapping) and all(isinstance(header, str | int) for header in value.values())):
        raise InputError("give each column's header in the file, as in {vehicle: EquipID, in service: InServiceDate}")
    return tuple((str(name), str(header)) for name, header in value.items())


class RosterFile(Section):
    """A table of real vehicles."""

    file: Annotated[str, *read_by(str, {"type": "string"})]
    """A CSV file or workbook, relative to the scenario file."""
    sheet: Name | None = None
    """Where the workbook has several."""
    columns: Annotated[tuple[tuple[str, str], ...], *read_by(_columns, _HEADERS)] = ()
    """The file's own headers, as in {vehicle: EquipID, odometer (mi): LTD_Meter}."""
    ignore: Names = ()
    """Columns to leave unread, such as retire on."""
    day_first: Annotated[bool, *read_by(parse_flag, {"type": "boolean"})] | None = None
    """Whether 01/02/2024 is in February, where the dates leave it in doubt."""


def parse_roster(value: object) -> RosterFile:
    """Read the key's `value`: a file's name, or the keys of a `RosterFile`."""
    return RosterFile.read(value if isinstance(value, Mapping) else {"file": value})
